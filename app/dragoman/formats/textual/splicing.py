"""Text that is edited in place, so that whatever is not translated stays as it was."""

import codecs
import re
from bisect import bisect_left
from collections.abc import Iterable
from operator import itemgetter

from dragoman.formats.document import Document
from dragoman.text.decoding import decode

Piece = str | slice  # new text, or a stretch of the original with the edits that lie inside it

# UTF-32's little-endian mark begins with UTF-16's.
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
    codecs.BOM_UTF8: "utf-8",
}


class Splicer:
    """A text and a list of replacements in it, which `result` applies."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.edits: list[tuple[int, int, list[Piece]]] = []
        self.line_end = found[0] if (found := re.search(r"\r*\n|\r", text)) else "\n"

    def replace(self, start: int, end: int, pieces: Iterable[Piece]) -> None:
        self.edits.append((start, end, list(pieces)))

    def insert(self, position: int, new: str) -> None:
        self.replace(position, position, [new])

    def result(self) -> str:
        # Insertions come first at their position, and an edit comes before those inside it.
        self.edits.sort(key=lambda edit: (edit[0], edit[1] > edit[0], -edit[1]))
        return self._edited(0, len(self.text), 0)

    def _edited(self, start: int, end: int, first: int) -> str:
        strings: list[str] = []
        for index in range(bisect_left(self.edits, start, first, key=itemgetter(0)), len(self.edits)):
            begins, ends, pieces = self.edits[index]
            if begins > end or (begins == end and first):
                break
            if start <= begins and ends <= end:
                strings.append(self.text[start:begins])
                strings += [
                    piece if isinstance(piece, str) else self._edited(piece.start, piece.stop, index + 1)
                    for piece in pieces
                ]
                start = ends
        return "".join([*strings, self.text[start:end]])


class SplicedFile(Splicer):
    """A file's text. It is saved as UTF-8, which holds every language, unless it has a byte-order mark."""

    def __init__(self, data: bytes) -> None:
        super().__init__(decode(data).text)
        self.mark = next((mark for mark in _MARKS if data.startswith(mark)), b"")
        self.encoding = _MARKS.get(self.mark, "utf-8")

    def encoded(self) -> bytes:
        return self.mark + self.result().encode(self.encoding)


class TextFile(Document):
    """A document that is saved by replacing stretches of its text."""

    def __init__(self, data: bytes) -> None:
        super().__init__(data)
        self.file = SplicedFile(data)

    def save(self, source_language: str, target_language: str) -> bytes:
        return self.file.encoded()
