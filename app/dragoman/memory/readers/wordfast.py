"""Wordfast's text memories: a header of % fields, then a line with tabs for each unit."""

import re
from collections.abc import Iterator

from dragoman.formats.reading import file_data
from dragoman.memory.entries import read_date, row_of
from dragoman.memory.readers.codes import InlineCode, linked
from dragoman.memory.readers.reading import Reading, Rows, language_of
from dragoman.text.decoding import decode
from dragoman.text.tagged import TagKind
from dragoman_messages.message import Message

_TAG = re.compile(r"&t(=(?:\\.|[^;\\])*|[^;\s]);")
_CHARACTER = re.compile(r"&'([0-9A-Fa-f]{2});")
_SPECIAL_TAGS = {
    "1": (TagKind.CONTENT, "picture"),
    "2": (TagKind.ANCHOR, "footnote"),
    "9": (TagKind.BREAK, "tab"),
    "#": (TagKind.BREAK, "line break"),
}


def read(reading: Reading) -> Rows:
    lines = re.split(r"\r*\n|\r", decode(file_data(reading.path)).text)
    header = ["", "", "", "", "", ""]
    for number, line in enumerate(lines, 1):
        if number % 1000 == 0:
            reading.advance(number, len(lines))
        cells = [cell.strip(" ") for cell in line.split("\t")]
        if line.startswith("%") and len(cells) > 5:
            header = [cell.lstrip("%") for cell in cells]
        # Wordfast marks a deleted unit with xx in place of its century.
        elif line.strip() and not line.startswith("xx"):
            if len(cells) < 7 or not cells[4] or not cells[6]:
                reading.skip(Message("memory.line", number=number), Message("memory.wordfast-fields"))
                continue
            codes = cells[3] or header[3], cells[5] or header[5]
            if len(languages := [language for code in codes if (language := language_of(code))]) < 2:
                reading.skip(
                    Message("memory.line", number=number),
                    Message("memory.not-two-languages", one=codes[0], other=codes[1]),
                )
                continue
            created = cells[1], read_date(re.sub(r"(?<=^\d{8})\D", "T", cells[0]))
            fields = [(f"x-Attribute{at}", cell) for at, cell in enumerate(cells[7:], 2) if cell]
            texts = linked(list(_codes(cells[4])), list(_codes(cells[6])))
            for _, _, pair in reading.pairs(languages, languages[0]):
                yield pair, row_of(*texts, created=created, fields=fields)


def _codes(segment: str) -> Iterator[str | InlineCode]:
    for at, piece in enumerate(_TAG.split(segment)):
        if at % 2:
            # A lettered tag may be formatting or a break. Between two words it is taken to separate them.
            kind, label = _SPECIAL_TAGS.get(piece, (TagKind.CONTENT, ""))
            yield InlineCode(kind, label, link=piece)
        else:
            yield _CHARACTER.sub(lambda found: bytes.fromhex(found[1]).decode("cp1252", "replace"), piece)
