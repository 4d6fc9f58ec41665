"""A bilingual file's XML, with what vendors put in it and parsers refuse."""

import codecs
import re

from dragoman.text.decoding import decode
from dragoman.text.markup import parse_xml, serialised
from dragoman_messages.errors import DragomanError
from dragoman_messages.message import Message

# Trados and memoQ write control characters as references, which XML forbids. In the tree they are private characters.
_PRIVATE = 0x10FF00
_CONTROLS = [code for code in range(32) if chr(code) not in "\t\n\r"]
TO_TREE = {code: _PRIVATE + code for code in _CONTROLS}
FROM_TREE = {_PRIVATE + code: code for code in _CONTROLS}

_LEADING_SPACE = re.compile(rb"\A(\xef\xbb\xbf)?\s+")
_REFERENCE = re.compile(rb"&#(?:x0*([01]?[0-9A-Fa-f])|0*([12]?[0-9]|3[01]));")
_STAND_IN = re.compile(rb"\xf4\x8f\xbc([\x80-\x9f])")
# The original document, embedded, may be larger than the longest text that the parser takes.
_EMBEDDED = re.compile(rb'(?<=form="base64">)[A-Za-z0-9+/=\s]{100000,}+(?=</)')
_SET_ASIDE = re.compile(rb'(?<=form="base64">)set aside (\d+)(?=</)')


class XmlFile:
    def __init__(self, data: bytes, name: Message | None = None) -> None:
        self._mark = codecs.BOM_UTF8 if data.startswith(codecs.BOM_UTF8) else b""
        self._embedded: list[bytes] = []
        if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            data = decode(data).text.encode("utf-8-sig")
        data = _EMBEDDED.sub(self._set_aside, _LEADING_SPACE.sub(rb"\1", data))
        self._references = 0
        try:
            self.root = parse_xml(data, name).getroot()
        except DragomanError:
            data, self._references = _REFERENCE.subn(_hidden, data)
            self.root = parse_xml(data, name).getroot()

    def to_bytes(self) -> bytes:
        data = serialised(self.root)
        if self._references:
            data = _STAND_IN.sub(lambda found: b"&#x%X;" % (found[1][0] - 0x80), data)
        data = _SET_ASIDE.sub(lambda found: self._embedded[int(found[1])], data) if self._embedded else data
        return self._mark + data

    def _set_aside(self, found: re.Match[bytes]) -> bytes:
        self._embedded.append(found[0])
        return b"set aside %d" % (len(self._embedded) - 1)


def _hidden(reference: re.Match[bytes]) -> bytes:
    code = int(reference[1], 16) if reference[1] else int(reference[2])
    return b"&#x%X;" % TO_TREE[code] if code in TO_TREE else reference[0]
