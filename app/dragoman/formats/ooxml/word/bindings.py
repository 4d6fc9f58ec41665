"""Controls and fields that Word fills anew from a document property or from custom XML."""

import re
from collections.abc import Iterable, Sequence

from lxml import etree

from dragoman.formats.ooxml.elements import attribute
from dragoman.formats.ooxml.package import Package
from dragoman.formats.ooxml.word.fields import PROPERTY
from dragoman.formats.runs.paragraphs import Paragraph
from dragoman.formats.runs.passages import Mark, Piece, Words
from dragoman.text.markup import Element, local, namespace, remove, text_of
from dragoman.text.tagged import TagKind

_PROPERTIES = {
    "{6C3C8BC8-F283-45AE-878A-BAB7291924A1}": ("core-properties",),
    "{6668398D-A668-4E3E-A5EB-62B293D839F1}": ("extended-properties", "extendedProperties"),
}
# These store a key or a date, or nothing as yet, and not the text that they show.
_NOT_TEXT = {"showingPlcHdr", "dropDownList", "comboBox", "date", "checkbox", "picture", "repeatingSection"}
_WORDED = ("title", "subject", "description", "keywords", "category", "contentStatus", "Company", "lpwstr")
_PLAIN_PATH = re.compile(r"(?:/@?[\w:.-]+(?:\[\d+\])?)+")
_PREFIX = re.compile(r"""xmlns:([\w.-]+)=["']([^"']+)""")


class BoundControl:
    """Made before the paragraphs are rebuilt, and stored after."""

    def __init__(self, binding: Element) -> None:
        self._binding = binding
        self._before = self._shown()

    def store(self, package: Package, main: str) -> None:
        text, path = self._shown(), attribute(self._binding, "xpath")
        settings = [*self._binding.itersiblings(), *self._binding.itersiblings(preceding=True)]
        if text == self._before or any(local(each.tag) in _NOT_TEXT for each in settings):
            return
        is_rich_text = "microsoft" in namespace(self._binding)
        if is_rich_text or not _PLAIN_PATH.fullmatch(path):
            # Left bound, it would show the source again.
            remove(self._binding)
            return
        for part in _stores(package, main, attribute(self._binding, "storeItemID").upper()):
            prefixes = dict(_PREFIX.findall(attribute(self._binding, "prefixMappings")))
            holder, _, name = path.partition("/@")
            try:
                found = etree.XPath(holder, namespaces=prefixes)(package.root(part))
            except etree.XPathError:
                return
            for element in found[:1] if isinstance(found, list) else ():
                assert isinstance(element, Element)
                if name:
                    element.attrib.update({key: text for key in element.attrib if local(key) == name.split(":")[-1]})
                else:
                    element.text = text
                package.edited.add(part)

    def _shown(self) -> str:
        control = next(self._binding.iterancestors("{*}sdt"), self._binding)
        marks = {"p": "\n", "br": "\n", "tab": "\t", "noBreakHyphen": "\u2011"}
        found = (each for each in control.iterfind("{*}sdtContent//*") if not attribute(each, "pos"))
        shown = (text_of(each) if local(each.tag) == "t" else marks.get(local(each.tag), "") for each in found)
        return "".join(shown).removeprefix("\n")


def store_properties(paragraphs: Iterable[Paragraph], package: Package) -> None:
    """Give the properties that fields show, such as the title, the translation of those fields."""
    translations: dict[str | None, str] = {}
    for paragraph in paragraphs:
        if before := _shown_properties(paragraph.original):
            after = _shown_properties(paragraph.pieces())
            translations |= {text: after[mark] for mark, text in before.items() if text != after[mark]}
    kinds = ["custom-properties", *(kind for kinds in _PROPERTIES.values() for kind in kinds)]
    for part in package.related("", *kinds) if translations else ():
        for element in package.root(part).iter(*(f"{{*}}{name}" for name in _WORDED)):
            if element.text in translations:
                element.text = translations[element.text]
                package.edited.add(part)


def _shown_properties(pieces: Sequence[Piece]) -> dict[Mark, str]:
    results: dict[Mark, str] = {}
    inside = None
    for piece in pieces:
        if isinstance(piece, Words):
            if inside:
                results[inside] += piece.text
        elif piece.label == PROPERTY:
            inside = piece if piece.kind is TagKind.OPEN else None
            if inside:
                results[inside] = ""
    return results


def _stores(package: Package, main: str, store_id: str) -> list[str]:
    if store_id in _PROPERTIES:
        return package.related("", *_PROPERTIES[store_id])
    return [
        part
        for part in package.related(main, "customXml")
        for properties in package.related(part, "customXmlProps")
        if store_id in ("", attribute(package.root(properties), "itemID").upper())
    ]
