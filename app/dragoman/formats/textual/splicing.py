"""Text files that are edited in place, so that whatever is not translated stays as it was."""

import codecs
from collections.abc import Iterable
from typing import NamedTuple

from dragoman.formats.document import Document
from dragoman.text.decoding import decode

# UTF-32's little-endian mark begins with UTF-16's.
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
    codecs.BOM_UTF8: "utf-8",
}


class Edit(NamedTuple):
    start: int
    end: int
    new: str


def spliced(text: str, edits: Iterable[Edit], start: int = 0, end: int | None = None) -> str:
    """text[start:end] with the edits made. An edit inside an earlier one is that one's business."""
    pieces: list[str] = []
    for edit in sorted(edits, key=lambda edit: (edit.start, edit.end > edit.start, -edit.end)):
        if edit.start >= start:
            pieces += text[start : edit.start], edit.new
            start = edit.end
    return "".join([*pieces, text[start:end]])


class TextFile(Document):
    """A file with a byte-order mark keeps its encoding. Any other is written as UTF-8, which holds every language."""

    def __init__(self, data: bytes) -> None:
        super().__init__(data)
        self.text = decode(data).text
        self.edits: list[Edit] = []
        self._mark = next((mark for mark in _MARKS if data.startswith(mark)), b"")
        self.encoding = _MARKS.get(self._mark, "utf-8")

    def save(self, source_language: str, target_language: str) -> bytes:
        return self._mark + spliced(self.text, self.edits).encode(self.encoding)
