"""Content controls that Word fills, each time it opens the file, from a document property or from custom XML."""

import re

from lxml import etree

from dragoman.formats.ooxml.elements import attribute, local, namespace, remove, text_of
from dragoman.formats.ooxml.package import Package
from dragoman.text.markup import Element

_PROPERTIES = {
    "{6C3C8BC8-F283-45AE-878A-BAB7291924A1}": ("core-properties",),
    "{6668398D-A668-4E3E-A5EB-62B293D839F1}": ("extended-properties", "extendedProperties"),
}
# These store a key or a date, or nothing as yet, and not the text that they show.
_NOT_TEXT = {"showingPlcHdr", "dropDownList", "comboBox", "date", "checkbox", "picture", "repeatingSection"}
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


def _stores(package: Package, main: str, store_id: str) -> list[str]:
    if store_id in _PROPERTIES:
        return package.related("", *_PROPERTIES[store_id])
    return [
        part
        for part in package.related(main, "customXml")
        for properties in package.related(part, "customXmlProps")
        if store_id in ("", attribute(package.root(properties), "itemID").upper())
    ]
