"""Wording of slides, drawings and charts that lies outside their paragraphs."""

import re
from collections.abc import Collection, Iterator

from dragoman.formats.document import Skipped
from dragoman.formats.ooxml.package import OfficePackage
from dragoman.text.markup import Element, local, text_of
from dragoman.text.words import has_letters
from dragoman_messages.message import Message

_FORMAT_LITERAL = re.compile(r'\[[^\]]*\]|[_*].|"([^"]*)"|((?:\\.)+)')
_WORD = re.compile(r"[^\W\d_]{4}")
_PROPERTIES = {
    "title": "office.title-property", "subject": "office.subject-property", "description": "office.comments-property",
    "keywords": "office.keywords-property", "category": "office.category-property",
}  # fmt: skip
# PowerPoint gives this title to every file whose first slide has none.
_DEFAULT_TITLE = re.compile(r"(?:\w+ )?PowerPoint(?:[ -]\w+)?|Slide 1")


def other_wording(root: Element) -> Iterator[tuple[Element, str | None]]:
    """Yield the places to translate, each as an element and the attribute if that holds the text.

    They are the tips of links on shapes, the titles of zooms, and the names of trend lines.
    """
    for element in root.iter("{*}cNvPr", "{*}trendline", "{*}summaryZmObj"):
        if local(element.tag) == "cNvPr":
            yield from ((link, "tooltip") for link in element if link.get("tooltip"))
        elif local(element.tag) == "trendline":
            yield from ((name, None) for name in element.iterchildren("{*}name"))
        else:
            yield from ((element, name) for name in ("title", "descr") if element.get(name))


def count_unoffered(root: Element, skipped: Skipped) -> None:
    """Report the wording that is left as it is."""
    codes = {each.get("formatCode") or each.text or "" for each in root.iter("{*}numFmt", "{*}formatCode")}
    skipped.count("office.number-formats", sum(map(format_has_words, codes)))
    skipped.count("office.equations", sum(bool(_WORD.search(text_of(each))) for each in root.iter("{*}oMath")))


def note_properties(package: OfficePackage, skipped: Skipped, shown: Collection[Element] = ()) -> None:
    """Report the file's properties that hold wording, but for those that are translated where its text shows them."""
    worded = [
        Message(_PROPERTIES[local(element.tag)])
        for part in package.related("", "core-properties")
        for element in package.root(part)
        if local(element.tag) in _PROPERTIES and element not in shown
        if has_letters(element.text or "") and not _DEFAULT_TITLE.fullmatch(element.text or "")
    ]
    if worded:
        skipped.add(Message("office.properties", names=worded))


def format_has_words(code: str) -> bool:
    """Tell whether a number format shows letters of its own, as 0 "pieces" does."""
    return any(has_letters(quoted or escaped) for quoted, escaped in _FORMAT_LITERAL.findall(code))
