"""A new XLIFF 1.2 file, in which any project can go to another tool and come back."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from lxml import etree

from dragoman.formats.elements import set_attributes
from dragoman.formats.units import Status, Translation
from dragoman.formats.xliff.codes import ALONE, Code, Token, write_tokens
from dragoman.formats.xliff.labels import OWN_TYPE
from dragoman.formats.xliff.version1 import OWN_DATATYPE, add_notes, qualifier_of, state_of
from dragoman.text.markup import XML_SPACE, Element, xml_safe
from dragoman.text.nesting import well_nested
from dragoman.text.tagged import Text

_NAMESPACE = "urn:oasis:names:tc:xliff:document:1.2"
# It stands in a file's category, which is free text that other tools keep.
_POLICY_MARK = "x-dragoman-policy:"
_XLIFF = f"{{{_NAMESPACE}}}"


class ExchangeSegment(NamedTuple):
    """A segment to send out. Its id reads back as the unit's key, and its comments as notes."""

    id: str
    source: Text
    translation: Translation  # with an empty text where there is none yet
    max_length: int | None = None


def new_xliff(
    files: Mapping[str, Iterable[ExchangeSegment]], source_language: str, target_language: str, policy: str = ""
) -> bytes:
    """Make an XLIFF file with a file element for each named document, and a trans-unit for each of its rows."""
    root = etree.Element(f"{_XLIFF}xliff", version="1.2", nsmap={None: _NAMESPACE})  # type: ignore[dict-item]
    for name, rows in files.items():
        languages = {"source-language": source_language, "target-language": target_language}
        file = etree.SubElement(root, f"{_XLIFF}file", languages, original=xml_safe(name), datatype=OWN_DATATYPE)
        if policy:
            file.set("category", _POLICY_MARK + policy)
        body = etree.SubElement(file, f"{_XLIFF}body")
        root.text = file.tail = body.text = "\n"
        for row in rows:
            _add_unit(body, row)
    return etree.tostring(root, encoding="utf-8", xml_declaration=True)


def states_policy(data: bytes, policy: str) -> bool:
    """Tell whether a file is one of ours that carries this policy."""
    return (_POLICY_MARK + policy).encode() in data


def _add_unit(body: Element, row: ExchangeSegment) -> None:
    translation = row.translation
    unit = etree.SubElement(body, f"{_XLIFF}trans-unit", {"id": row.id, "resname": row.id, XML_SPACE: "preserve"})
    unit.tail = "\n"
    if translation.status is Status.LOCKED:
        unit.set("translate", "no")
    if row.max_length:
        set_attributes(unit, {"maxwidth": str(row.max_length), "size-unit": "char"})
    _add_text(unit, "source", row.source)
    if not translation.text.is_blank:
        target = _add_text(unit, "target", translation.text)
        set_attributes(target, {"state": state_of(translation.status), "state-qualifier": qualifier_of([translation])})
    add_notes(unit, translation.comments)


def _add_text(unit: Element, name: str, text: Text) -> Element:
    tokens: list[Token] = []
    for part in well_nested(text, text.tags, {tag.number for tag in text.tags}).parts():
        if isinstance(part, str):
            tokens.append(xml_safe(part))
            continue
        family, kind = ("g", "open") if part.is_paired else ("x", part.kind)
        details = {"id": str(part.number), "ctype": OWN_TYPE + kind, "equiv-text": xml_safe(part.label)}
        node = unit.makeelement(f"{_XLIFF}{family}", details)
        edge = part.kind if part.is_paired else ALONE
        tokens.append(Code(edge, family, details["id"], (node,), wraps=part.is_paired))
    element = etree.SubElement(unit, f"{_XLIFF}{name}")
    write_tokens(element, tokens, code_points=False)
    return element
