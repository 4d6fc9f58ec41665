"""Reading XML from users' files, safely."""

import re

from lxml import etree

from dragoman_models.errors import DragomanError

Element = etree._Element
Tree = etree._ElementTree

XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
XML_SPACE = "{http://www.w3.org/XML/1998/namespace}space"

# A file that was saved again as UTF-8 keeps its old declaration, and .NET declares UTF-16 for any string.
_UTF_8_ANYWAY = re.compile(rb"\xef\xbb\xbf|<\?xml[^>]*encoding=.utf-16", re.IGNORECASE)
_FORBIDDEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def parse_xml(data: bytes, name: str = "it") -> Tree:
    """Nothing outside the file is loaded. libxml2 refuses entities that explode and nesting beyond 256 levels."""
    encoding = "utf-8" if _UTF_8_ANYWAY.match(data) else None
    parser = etree.XMLParser(
        encoding=encoding, resolve_entities=False, no_network=True, load_dtd=False, strip_cdata=False
    )
    try:
        return etree.fromstring(data, parser).getroottree()
    except etree.XMLSyntaxError as error:
        raise DragomanError(f"{name} is not well-formed XML: {' '.join(error.msg.split())}") from error


def text_of(element: Element | None) -> str:
    """All the text inside it. A comment has none."""
    if element is None or not isinstance(element.tag, str):
        return ""
    return "".join(map(str, element.itertext())) if len(element) else element.text or ""


def xml_safe(text: str) -> str:
    """Without the control characters that XML 1.0 cannot hold."""
    return _FORBIDDEN.sub("", text)
