"""What TBX and MultiTerm XML have in common: streaming the entries, and text with inline markup."""

import copy
from collections.abc import Collection, Iterator, Mapping
from typing import BinaryIO

from lxml import etree

from dragoman.glossary.concepts import Native
from dragoman.text.markup import XML_LANG, Element, parse_xml, xml_safe
from dragoman_messages.errors import DragomanError
from dragoman_models.languages import find_language


def stream(file: BinaryIO, entries: Collection[str]) -> Iterator[Element]:
    """Yield each entry of a file in UTF-8, which is freed afterwards, and last the root with what remains."""
    tags = [f"{{*}}{name}" for name in entries]
    parser = etree.iterparse(
        file, tag=tags, encoding="utf-8", resolve_entities="internal", remove_comments=True, remove_pis=True
    )
    previous = None
    try:
        for _, entry in parser:
            # The parser may still be adding to the tail of the current one.
            _remove(previous)
            yield entry
            previous = entry
    except etree.XMLSyntaxError as error:
        raise DragomanError("glossary.malformed-xml", cause=" ".join(error.msg.split())) from error
    _remove(previous)
    yield parser.root


def name_of(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def text_of(element: Element) -> str:
    return ("".join(map(str, element.itertext())) if len(element) else element.text or "").strip()


def language_from(*spellings: str) -> str:
    """Return the language that one of the spellings names, or else a private tag that no job has."""
    if language := next(filter(None, map(find_language, filter(None, spellings))), None):
        return language
    letters = "".join(letter for letter in "".join(spellings[:1]).lower() if letter.isascii() and letter.isalnum())
    return f"und-x-{letters[:8]}" if letters else "und"


def attributes_of(element: Element, *, but: Collection[str] = ("type",)) -> dict[str, str]:
    return {str(name): str(value) for name, value in element.items() if name not in but}


def native_of(family: str, element: Element, **around: Element | None) -> dict[str, Mapping[str, str]]:
    """Return an element's attributes and inline markup, and the attributes of the elements around it."""
    native: dict[str, Mapping[str, str]] = {family: attributes_of(element)}
    if len(element):
        markup = etree.tostring(without_namespaces(element), encoding="unicode", with_tail=False)
        native[f"{family} markup"] = {"xml": markup}
    for role, other in around.items():
        if other is not None:
            native[f"{family} {role}"] = attributes_of(other, but=(XML_LANG,))
    return {key: value for key, value in native.items() if value}


def add_text(parent: Element, name: str, kind: str, text: str, family: str, native: Native) -> Element:
    """Add an element as it was imported. Its inline markup is dropped if its text has been edited."""
    element = etree.SubElement(parent, name, {**({"type": xml_safe(kind)} if kind else {}), **native.get(family, {})})
    element.text = xml_safe(text)
    if markup := native.get(f"{family} markup"):
        original = parse_xml(markup["xml"].encode()).getroot()
        if text_of(original).split() == text.split():
            element.text = original.text or ""
            element.extend(original)
    return element


def without_namespaces(element: Element) -> Element:
    plain = copy.deepcopy(element)
    for each in plain.iter("*"):
        each.tag = name_of(each)
    etree.cleanup_namespaces(plain)
    return plain


def serialised(element: Element) -> bytes:
    return etree.tostring(element, encoding="utf-8", pretty_print=True)


def _remove(element: Element | None) -> None:
    if element is not None and (parent := element.getparent()) is not None:
        element.clear()
        parent.remove(element)
