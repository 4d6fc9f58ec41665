"""Writing the translator's comments for the client as Word's own."""

from bisect import bisect_left
from collections.abc import Callable, Collection, Iterator, Sequence
from datetime import UTC, datetime
from functools import cached_property
from typing import NamedTuple

from lxml import etree

from dragoman.formats.elements import attribute, relationship_id
from dragoman.formats.ooxml.package import OfficePackage
from dragoman.formats.units import Remark
from dragoman.text.markup import XML_SPACE, Element, local, namespace, xml_safe

_CONTENT_TYPE = "application/vnd.openxmlformats-officedocument.wordprocessingml.comments+xml"
_PLACES = {
    "hdr": "the header", "ftr": "the footer", "comments": "a comment", "glossaryDocument": "a building block",
    "numbering": "a list label", "chartSpace": "a chart", "userShapes": "a chart", "dataModel": "a diagram",
    "txbxContent": "a text box", "docPr": "alternative text", "cNvPr": "alternative text", "fldChar": "a field",
    "fldSimple": "a field", "ffData": "a form field", "hyperlink": "a link's tip", "sdtPr": "a content control",
    "footnotes": "a footnote", "endnotes": "an endnote", "pict": "a shape",
}  # fmt: skip
_QUOTED_LENGTH = 80


class CommentedText(NamedTuple):
    part: str
    element: Element  # the paragraph, or whatever else holds the text
    text: str
    remarks: Sequence[Remark]


class CommentWriter:
    """Writes comments. Word allows them in the body and in notes, so any other goes nearby and names its place."""

    def __init__(
        self, package: OfficePackage, main: str, unfit: Collection[Element], next_id: Callable[[], str]
    ) -> None:
        """`unfit` are the paragraphs that begin or end within a field's instruction."""
        self._package, self._main, self._unfit, self._next_id = package, main, unfit, next_id
        self._document = package.root(main)
        self._w = namespace(self._document)

    def write(self, commented: CommentedText) -> None:
        paragraph = self._anchor(commented)
        about = "" if paragraph is commented.element else _about(commented)
        for remark in commented.remarks:
            number = self._next_id()
            self._add_comment(number, remark, about + remark.text)
            marks = {self._w + "id": number}
            start = etree.SubElement(paragraph, self._w + "commentRangeStart", marks)
            paragraph.insert(int(paragraph[0].tag == self._w + "pPr"), start)
            etree.SubElement(paragraph, self._w + "commentRangeEnd", marks)
            etree.SubElement(etree.SubElement(paragraph, self._w + "r"), self._w + "commentReference", marks)

    def _add_comment(self, number: str, remark: Remark, text: str) -> None:
        w, author = self._w, xml_safe(remark.author).strip() or "Translator"
        comment = etree.SubElement(self._comments, w + "comment", {w + "id": number, w + "author": author})
        if remark.created is not None:
            comment.set(w + "date", datetime.fromtimestamp(remark.created, UTC).strftime("%Y-%m-%dT%H:%M:%SZ"))
        comment.set(w + "initials", "".join(name[0] for name in author.split()[:3]))
        for index, line in enumerate(text.splitlines() or [""]):
            paragraph = etree.SubElement(comment, w + "p")
            if not index:
                etree.SubElement(etree.SubElement(paragraph, w + "r"), w + "annotationRef")
            run = etree.SubElement(paragraph, w + "r")
            etree.SubElement(run, w + "t", {XML_SPACE: "preserve"}).text = xml_safe(line)

    @cached_property
    def _comments(self) -> Element:
        part = next(iter(self._package.related(self._main, "comments")), None)
        if part is None:
            root = etree.Element(self._w + "comments", nsmap={"w": self._w.strip("{}")})
            part = self._package.add(self._main, "comments", _CONTENT_TYPE, root)
        self._package.edited.add(part)
        return self._package.root(part)

    def _anchor(self, commented: CommentedText) -> Element:
        element = commented.element
        is_note = commented.part in self._package.related(self._main, "footnotes", "endnotes")
        if commented.part != self._main and not is_note:
            element = self._shown_at(commented)
        around = [each for each in (element, *element.iterancestors()) if each.tag == self._w + "p"]
        if around and self._allows(around[-1]):
            return around[-1]
        positions, allowed = self._body
        following = bisect_left(allowed, positions.get(element, 0), key=positions.__getitem__)
        return allowed[min(following, len(allowed) - 1)]

    def _allows(self, paragraph: Element) -> bool:
        """Tell whether a paragraph can take a comment: not in a text box, nor in a control whose text Word replaces."""
        for each in paragraph.iterancestors(self._w + "txbxContent", self._w + "sdt"):
            settings = {local(setting.tag) for setting in each.iterfind("{*}sdtPr/*")}
            if local(each.tag) != "sdt" or settings & {"text", "dataBinding", "date", "dropDownList", "comboBox"}:
                return False
        return paragraph not in self._unfit

    @cached_property
    def _body(self) -> tuple[dict[Element, int], list[Element]]:
        """The position of every element, and the paragraphs that can take a comment."""
        allowed = list(filter(self._allows, self._document.iter(self._w + "p")))
        if not allowed:
            body = next(self._document.iter(self._w + "body"), self._document)
            allowed.append(etree.Element(self._w + "p"))
            body.insert(len(body) - len(body.findall(self._w + "sectPr")), allowed[0])
        return {element: at for at, element in enumerate(self._document.iter())}, allowed

    def _shown_at(self, commented: CommentedText) -> Element:
        """Return the place in the body that another part belongs to."""
        for comment in commented.element.iterancestors(self._w + "comment"):
            marks = self._document.iter(self._w + "commentReference")
            return next((mark for mark in marks if attribute(mark, "id") == attribute(comment, "id")), self._document)
        return next((place for part, place in self._related_places() if part == commented.part), self._document)

    def _related_places(self) -> Iterator[tuple[str, Element]]:
        """Yield each chart or diagram with its frame, and each header or footer with its section's first paragraph."""
        parts = self._package.relationships(self._main)
        names = ("p", "sectPr", "headerReference", "footerReference", "chart", "relIds")
        first = latest = self._document
        is_new_section = True
        for element in self._document.iter(*(f"{{*}}{name}" for name in names)):
            name = local(element.tag)
            if name == "p":
                if is_new_section:
                    first, is_new_section = element, False
            elif name == "sectPr":
                latest, is_new_section = first, True
            elif found := parts.get(relationship_id(element) or attribute(element, "dm")):
                yield found.part, latest if name.endswith("Reference") else element


def _about(commented: CommentedText) -> str:
    names = [local(each.tag) for each in (commented.element, *commented.element.iterancestors())]
    place = next((_PLACES[name] for name in names if name in _PLACES), "")
    text = " ".join(commented.text.split())
    text = text if len(text) <= _QUOTED_LENGTH else f"{text[:_QUOTED_LENGTH]}…"
    return f"About “{text}” in {place}: " if place else f"About “{text}”: "
