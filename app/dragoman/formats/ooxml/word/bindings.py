"""Texts that Word keeps outside the body, and from which it fills controls and fields anew.

They are the document's properties and variables, and custom XML. Each takes the translation of a control or a field
that shows it. One that nothing shows as it stands, since the field is out of date, is a unit of its own.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from lxml import etree

from dragoman.formats.elements import attribute, set_text_at, text_at
from dragoman.formats.ooxml.package import OfficePackage
from dragoman.formats.ooxml.word.fields import classify
from dragoman.formats.ooxml.word.outline import Outline, Source, shown_text
from dragoman.text.markup import Element, local, namespace, remove
from dragoman.text.tagged import TagKind
from dragoman.text.words import has_letters

_PROPERTIES = {
    "{6C3C8BC8-F283-45AE-878A-BAB7291924A1}": ("core-properties",),
    "{6668398D-A668-4E3E-A5EB-62B293D839F1}": ("extended-properties", "extendedProperties"),
}
# These store a key or a date, and not the text that they show.
_NOT_TEXT = {"dropDownList", "date", "checkbox", "picture", "repeatingSection"}
# The built-in properties that hold wording, and what fields call them.
_WORDED = {
    "title": "title", "subject": "subject", "description": "comments", "keywords": "keywords", "category": "category",
    "contentStatus": "content status", "Company": "company",
}  # fmt: skip
_PLAIN_PATH = re.compile(r"(?:/@?[\w:.-]+(?:\[\d+\])?)+")
_PREFIX = re.compile(r"""xmlns:([\w.-]+)=["']([^"']+)""")


class StoredText(NamedTuple):
    part: str
    element: Element
    name: str | None = None  # of the attribute, if that holds the text

    @property
    def text(self) -> str:
        return text_at(self.element, self.name)


class Bindings:
    def __init__(self, package: OfficePackage, main: str, stories: Iterable[Element], outline: Outline) -> None:
        self._package, self._main = package, main
        self.named = dict(self._named())
        self._shown: dict[StoredText, dict[Element, str]] = defaultdict(dict)  # what each control or field showed of it
        self._rich: dict[Element, str] = {}  # bindings that we cannot store to, and what their controls showed
        for binding in (each for story in stories for each in story.iter("{*}dataBinding")):
            self._add_control(binding)
        for field in outline.fields.values():
            if field.is_shown and (stored := self.named.get(field.source)):
                is_offered = classify(field.instruction)[0] is TagKind.OPEN
                self._shown[stored][field.element] = field.text if is_offered else ""
        self._unshown = {
            stored
            for stored, texts in self._shown.items()
            if has_letters(stored.text) and not any(text.split() == stored.text.split() for text in texts.values())
        }

    def places(self) -> Iterator[tuple[StoredText, str, bool]]:
        """Yield each text that is shown, its path in its part, and whether it needs a translation of its own."""
        for stored in self._shown:
            path = stored.element.getroottree().getpath(stored.element)
            yield stored, f"{path}/@{local(stored.name)}" if stored.name else path, stored in self._unshown

    def store(self, outline: Outline) -> Iterator[tuple[Element, str]]:
        """Store the translations. Yield each control that Word will fill with other words than its own, and those."""
        for binding, before in self._rich.items():
            if _shown_by(binding) != before:
                remove(binding)  # left bound, it would show the source again
        for stored, texts in self._shown.items():
            original = stored.text
            if stored in self._unshown:
                continue
            now = {
                element: outline.fields[element].text if element in outline.fields else _shown_by(element)
                for element, before in texts.items()
                if before.split() == original.split() or (element not in outline.fields and not has_letters(original))
            }
            if new := next((text for element, text in now.items() if text != texts[element]), None):
                set_text_at(stored.element, stored.name, new)
                self._package.edited.add(stored.part)
                others = (element for element, text in now.items() if text != new and element not in outline.fields)
                yield from ((element, new) for element in others)

    def _named(self) -> Iterator[tuple[Source, StoredText]]:
        package = self._package
        for part in package.related("", "custom-properties", "customProperties"):
            for element in package.root(part).iter("{*}lpwstr", "{*}lpstr", "{*}bstr"):
                yield ("property", attribute(element.getparent(), "name").casefold()), StoredText(part, element)
        for part in package.related("", *(kind for kinds in _PROPERTIES.values() for kind in kinds)):
            for element in package.root(part):
                if name := _WORDED.get(local(element.tag)):
                    yield ("property", name), StoredText(part, element)
        for part in package.related(self._main, "settings"):
            for element in package.root(part).iter("{*}docVar"):
                stored = StoredText(part, element, namespace(element) + "val")
                yield ("variable", attribute(element, "name").casefold()), stored

    def _add_control(self, binding: Element) -> None:
        settings = {local(each.tag): each for each in binding.iterfind("../{*}*")}
        if not _NOT_TEXT.isdisjoint(settings):
            return
        is_empty = "showingPlcHdr" in settings
        if "microsoft" in namespace(binding) or not _PLAIN_PATH.fullmatch(attribute(binding, "xpath")):
            if not is_empty:
                self._rich[binding] = _shown_by(binding)
        elif stored := self._bound_to(binding):
            keys = {attribute(item, "value") for item in binding.iterfind("../{*}comboBox/{*}listItem")}
            if stored.text not in keys and (stored.text or not is_empty):
                self._shown[stored][binding] = _shown_by(binding)

    def _bound_to(self, binding: Element) -> StoredText | None:
        prefixes = dict(_PREFIX.findall(attribute(binding, "prefixMappings")))
        holder, _, name = attribute(binding, "xpath").partition("/@")
        for part in self._stores(attribute(binding, "storeItemID").upper()):
            try:
                found = etree.XPath(holder, namespaces=prefixes)(self._package.root(part))
            except etree.XPathError:
                return None
            for element in found[:1] if isinstance(found, list) else ():
                assert isinstance(element, Element)
                key = next((str(key) for key in element.attrib if local(key) == name.split(":")[-1]), None)
                return StoredText(part, element, key) if key or not name else None
        return None

    def _stores(self, store_id: str) -> list[str]:
        if store_id in _PROPERTIES:
            return self._package.related("", *_PROPERTIES[store_id])
        return [
            part
            for part in self._package.related(self._main, "customXml")
            for properties in self._package.related(part, "customXmlProps")
            if store_id in ("", attribute(self._package.root(properties), "itemID").upper())
        ]


def _shown_by(binding: Element) -> str:
    control = next(binding.iterancestors("{*}sdt"), binding)
    return shown_text(control.iterfind("{*}sdtContent//*")).removeprefix("\n")
