"""Tables as people save them: with titles, repeated headers, stray spaces, and empty rows and columns."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import PurePath
from typing import NamedTuple

from dragoman.text.decoding import decode
from dragoman.text.headings import MAX_TITLE_ROWS, SOURCE, TARGET, Heading, header_row, parse_headings
from dragoman.text.rows import SAMPLE_ROWS, Numbered, check_size, text_rows, visible_sheets
from dragoman.text.words import has_letters
from dragoman_messages.errors import DragomanError
from dragoman_models.languages import find_language

WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xls", ".ods")

_INVISIBLE = "\0\x1a\ufeff\u200b "
# Spreadsheets run a cell that begins like this as a formula, so programs write an apostrophe before it.
_FORMULA = re.compile(r"'*[=+\-@]")
# What Excel calls the columns of a table that it makes.
_COLUMN_NUMBER = re.compile(r"(?:(?:Column|Spalte|Colonne|Columna|Colonna|Coluna|Kolom|Столбец|列) ?\d+)+")


class NumberedRow(NamedTuple):
    number: int  # as a spreadsheet or an editor shows it
    cells: list[str]


@dataclass(frozen=True)
class Table:
    """A sheet or a text file without its empty rows and columns. All rows are equally wide."""

    sheet: str  # empty in a text file
    header: list[str]  # empty if there is none
    rows: list[NumberedRow]
    has_comments: bool = False  # in its third column, as in the glossaries that OmegaT writes
    overlong: tuple[int, ...] = ()  # rows that were left out, as a stray separator has shifted their cells

    @property
    def width(self) -> int:
        return len(self.header or self.rows[0].cells)

    def sample(self, column: int) -> list[str]:
        """Return the column's first cells that are not empty."""
        return list(islice(filter(None, (row.cells[column] for row in self.rows)), SAMPLE_ROWS))

    def holds_words(self, column: int) -> bool:
        """Tell whether most of a column's cells are words, rather than numbers or ids."""
        cells = self.sample(column)
        worded = sum(has_letters(cell) and not re.fullmatch(r"\S*\d\S*", cell) for cell in cells)
        return bool(cells) and 2 * worded >= len(cells)

    def headings(self) -> list[Heading]:
        cells = self.header or [""] * self.width
        headings = parse_headings(cells)
        plain = [each.language for each in headings if each.language and not each.label and not each.doubtful]
        named = set(plain) - {SOURCE, TARGET}

        def is_other_word(at: int, heading: Heading) -> bool:
            if heading.doubtful:
                return not self.holds_words(at) or (at == 0 and len(set(plain)) > 1)
            # Beside the languages, "Source" says where a term was found.
            is_spare = len(named) > 1 or (cells[at].casefold() == SOURCE and plain.count(SOURCE) > 1)
            return heading.language in (SOURCE, TARGET) and not heading.label and is_spare

        return [Heading(None, cells[at]) if is_other_word(at, each) else each for at, each in enumerate(headings)]


def read_tables(name: str, data: bytes, *, header: bool | None = None) -> list[Table]:
    """Return a table for each visible sheet that has rows. `header` says whether there is one, if that is known."""
    suffix = PurePath(name).suffix.lower()
    if data.startswith((b"PK\3\4", b"\xd0\xcf\x11\xe0")):
        tables = [_table(sheet, rows, header) for sheet, rows in visible_sheets(data)]
    else:
        text = decode(data).text if data else ""
        tables = [_table("", _unguarded(text_rows(text)), header, has_comments=suffix in (".tab", ".txt", ".utf8"))]
    if not (filled := [table for table in tables if table.rows]):
        raise DragomanError("text.empty-table")
    return filled


def as_text(cell: str) -> str:
    """Guard a CSV cell with an apostrophe, so that no spreadsheet runs it as a formula. Reading removes it."""
    return f"'{cell}" if _FORMULA.match(cell) else cell


def _table(sheet: str, raw: Iterable[Numbered], header: bool | None, *, has_comments: bool = False) -> Table:
    cleaned = (NumberedRow(number, [_clean(cell) for cell in cells]) for number, cells in raw)
    rows = [row for row in cleaned if any(row.cells)]
    if rows and not header and _COLUMN_NUMBER.fullmatch("".join(rows[0].cells)):
        del rows[0]
    if not header and _ends_in_codes(rows[:SAMPLE_ROWS]):
        names = ["Source", "Target", "Source language", "Target language"]
    elif header is False or (at := header_row(row.cells for row in rows)) is None:
        # A title is a lone cell above rows of several.
        first = next((at for at, row in enumerate(rows[:MAX_TITLE_ROWS]) if _filled(row) > 1), 0)
        names, rows = (rows[first].cells, rows[first + 1 :]) if header and rows else ([], rows[first:])
    else:
        names, rows = rows[at].cells, rows[at + 1 :]
    # A header is repeated where files were joined, or for printing.
    rows = [row for row in rows if row.cells != names and not (_filled(row) == 1 and row.cells[0].startswith("# "))]
    overlong: tuple[int, ...] = ()
    if names and not sheet and not has_comments:
        overlong = tuple(row.number for row in rows if any(row.cells[len(names) :]))
        rows = [row for row in rows if not any(row.cells[len(names) :])]
    used = sorted({at for cells in (names, *(row.cells for row in rows)) for at, cell in enumerate(cells) if cell})
    check_size(len(used) * len(rows))
    names, *cells = ([each[at] if at < len(each) else "" for at in used] for each in (names, *(r.cells for r in rows)))
    rows = [NumberedRow(row.number, each) for row, each in zip(rows, cells, strict=True)]
    return Table(sheet, names if any(names) else [], rows, has_comments, overlong)


def _ends_in_codes(rows: Sequence[NumberedRow]) -> bool:
    """Tell whether each row has two texts and then their languages, as DeepL's glossaries do."""
    codes = [",".join(row.cells[2:]) for row in rows]
    if len(set(codes)) == len(codes) or not all(re.fullmatch(r"\w\w(-\w+)?,\w\w(-\w+)?", each) for each in codes):
        return False
    return all(map(find_language, rows[0].cells[2:]))


def _filled(row: NumberedRow) -> int:
    return sum(map(bool, row.cells))


def _clean(cell: str) -> str:
    return unicodedata.normalize("NFC", cell.replace("\r\n", "\n").strip().strip(_INVISIBLE))


def _unguarded(rows: Iterable[Numbered]) -> Iterator[Numbered]:
    for number, cells in rows:
        yield number, [cell[1:] if cell[:1] == "'" and _FORMULA.match(cell) else cell for cell in cells]
