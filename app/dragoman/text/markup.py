"""The XML of users' files: reading it safely, and the small edits that lxml lacks."""

import re
from functools import lru_cache

from lxml import etree

from dragoman.text.decoding import as_utf8
from dragoman_messages.errors import DragomanError
from dragoman_messages.message import Message

Element = etree._Element
Tree = etree._ElementTree

XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
XML_SPACE = "{http://www.w3.org/XML/1998/namespace}space"
NOT_XML = re.compile("([\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff])")

_NO_MEMORY = 2  # libxml2 reports it as a fault of the file

# One for all, as each tree keeps its parser, which takes more memory than a slide does. A declaration is not trusted:
# a file that was saved again as UTF-8 keeps its old one, and .NET declares UTF-16 for any string.
_PARSER = etree.XMLParser(encoding="utf-8", resolve_entities=False, no_network=True, load_dtd=False, strip_cdata=False)


def parse_xml(data: bytes, name: Message | None = None) -> Tree:
    """Parse XML. `name` is what a failure calls it, where it is only a part of the user's file.

    Nothing outside it is loaded. libxml2 refuses entities that explode, and nesting beyond 256 levels.
    """
    try:
        return etree.fromstring(as_utf8(data), _PARSER).getroottree()
    except etree.XMLSyntaxError as error:
        if getattr(error, "code", None) == _NO_MEMORY:
            raise MemoryError from error
        reason = " ".join(error.msg.split())
        if name:
            raise DragomanError("text.malformed-xml-part", name=name, reason=reason) from error
        raise DragomanError("text.malformed-xml", reason=reason) from error


def serialised(root: Element) -> bytes:
    """Return the whole file, in UTF-8, which holds any translation."""
    tree = root.getroottree()
    standalone = ' standalone="yes"' if tree.docinfo.standalone else ""
    declaration = f'<?xml version="1.0" encoding="UTF-8"{standalone}?>\n'
    return declaration.encode() + etree.tostring(tree, encoding="UTF-8", xml_declaration=False)


@lru_cache(maxsize=4096)
def local(name: object) -> str:
    """Return a tag or an attribute's name without its namespace. Comments and entities have the empty name."""
    return name.rpartition("}")[2] if isinstance(name, str) else ""


def namespace(element: Element) -> str:
    """Return an element's namespace with its braces, ready for a local name to be added."""
    return element.tag[: element.tag.find("}") + 1]


def remove(element: Element | None) -> None:
    if element is not None and (parent := element.getparent()) is not None:
        parent.remove(element)


def append_text(parent: Element, text: str) -> None:
    """Add text at the end of an element, after its last child."""
    if (last := next(parent.iterchildren(reversed=True), None)) is None:
        parent.text = (parent.text or "") + text
    else:
        last.tail = (last.tail or "") + text


def move_into(parent: Element, element: Element) -> Element:
    """Append an element to a parent, without the text that followed it."""
    element.tail = None
    parent.append(element)
    return element


def text_of(element: Element | None) -> str:
    """Return all the text inside an element. A comment has none."""
    if element is None or not isinstance(element.tag, str):
        return ""
    return "".join(map(str, element.itertext())) if len(element) else element.text or ""


def xml_safe(text: str) -> str:
    """Remove the control characters that XML 1.0 cannot hold."""
    return NOT_XML.sub("", text)
