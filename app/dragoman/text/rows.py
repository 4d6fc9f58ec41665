"""The cells of a text file or a workbook, row by row."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime, time
from itertools import islice

from dragoman.text.headings import header_row
from dragoman_messages.errors import DragomanError

Numbered = tuple[int, list[str]]  # a row's number, as a spreadsheet or an editor shows it, and its cells

MAX_CELLS = 20_000_000
SAMPLE_ROWS = 200

_SEPARATORS = "\t;,|"


def text_rows(text: str) -> list[Numbered]:
    """Split at the separator that it declares, or else at the one that fits."""
    if declared := re.match(r'"?sep=(.)"?[^\S\r\n]*(?=[\r\n])', text):
        text, separator = text[declared.end() :], declared[1]
    else:
        separator = max(_SEPARATORS, key=lambda each: _fit(text[:100_000], each))
    check_size(text.count(separator) + text.count("\n"))
    with suppress(DragomanError):
        return list(_parse(text, separator, strict=True))
    try:
        # The reader refuses spaces after a closing quotation mark.
        return list(_parse(re.sub(rf'(?<!")" +(?=[{re.escape(separator)}\r\n]|\Z)', '"', text), separator, strict=True))
    except DragomanError:
        if separator != "\t":
            raise
        # Most programs that write tabs give quotation marks no meaning.
        return [(number, line.split("\t")) for number, line in enumerate(re.split(r"\r\n?|\n", text), 1)]


def visible_sheets(data: bytes) -> Iterator[tuple[str, Iterator[Numbered]]]:
    """Yield the name and the rows of each visible sheet of a workbook."""
    import python_calamine as calamine

    can_merge = b"application/vnd.oasis.opendocument" not in data[:100]
    try:
        workbook = calamine.CalamineWorkbook.from_filelike(io.BytesIO(data))
        for about in workbook.sheets_metadata:
            if about.visible != calamine.SheetVisibleEnum.Visible or about.typ != calamine.SheetTypeEnum.WorkSheet:
                continue
            sheet = workbook.get_sheet_by_name(about.name, load_merged_cells=can_merge)
            if sheet.height * sheet.width > MAX_CELLS:
                raise DragomanError("text.sheet-too-large", sheet=about.name, most=MAX_CELLS)
            rows, (top, left) = [[*map(_shown, row)] for row in sheet.to_python()], sheet.start or (0, 0)
            # A cell that is merged downwards stands for each of its rows, as a term beside its translations does.
            for (first, column), (last, _) in sheet.merged_cell_ranges if can_merge else ():
                if first >= top and 0 <= column - left < sheet.width:
                    for row in rows[first - top + 1 : last - top + 1]:
                        row[column - left] = rows[first - top][column - left]
            yield about.name, enumerate(rows, top + 1)
    except calamine.PasswordError as error:
        raise DragomanError("formats.encrypted") from error
    except calamine.CalamineError as error:
        raise DragomanError("text.not-a-spreadsheet", reason=error) from error


def check_size(cells: int) -> None:
    if cells > MAX_CELLS:
        raise DragomanError("text.table-too-large", most=MAX_CELLS)


def _parse(text: str, separator: str, *, strict: bool) -> Iterator[Numbered]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, strict=strict)
    number = 1
    try:
        for cells in reader:
            yield number, cells
            number = reader.line_num + 1
    except csv.Error as error:
        raise DragomanError("text.unclosed-quotation", line=number) from error


def _fit(text: str, separator: str) -> tuple[bool, float]:
    """Score a separator by the first rows: whether it gives a header, and how many have the usual width."""
    rows = [cells for _, cells in islice(_parse(text, separator, strict=False), SAMPLE_ROWS) if any(cells)]
    widths = Counter(len(cells) for cells in rows if len(cells) > 1)
    # Commas and semicolons may be part of the text; tabs hardly ever are.
    regular = widths.total() if separator == "\t" else (widths.total() + max(widths.values(), default=0)) / 2
    return header_row(rows) is not None, regular


def _shown(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.15g}"
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    return str(value).upper() if isinstance(value, bool) else str(value)
