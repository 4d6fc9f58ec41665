"""A report of a few lines and tables, saved as a page or as a workbook. Every text in it stays text."""

from collections.abc import Sequence
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from dragoman.formats.reports import as_page
from dragoman.formats.saving import save_bytes, saving
from dragoman_messages.errors import DragomanError

if TYPE_CHECKING:
    from openpyxl.worksheet.worksheet import Worksheet

SUFFIXES = (".html", ".htm", ".xlsx")
_WIDEST = 50  # characters in a workbook's column


class HighlightedCell(NamedTuple):
    """A cell with a stretch that a page highlights."""

    text: str
    start: int = 0
    end: int = 0

    def __str__(self) -> str:
        return self.text


class ChangedCell(NamedTuple):
    """A cell with insertions and deletions. Each stretch comes after "ins", "del" or, if it is unchanged, nothing."""

    stretches: Sequence[tuple[str, str]]

    def __str__(self) -> str:
        return "".join(
            {"ins": "{{+{}+}}", "del": "[-{}-]", "": "{}"}[kind].format(text) for kind, text in self.stretches
        )


class ReportTable(NamedTuple):
    name: str
    header: Sequence[str]
    rows: Sequence[Sequence[object]]
    has_total: bool = False  # as its last row


class Report(NamedTuple):
    title: str
    lines: Sequence[str]  # the first is the upshot
    tables: Sequence[ReportTable]


def figure(cell: object) -> str:
    """Return a cell as it is read on a screen."""
    if isinstance(cell, float):
        return f"{cell:,.1f}"
    return f"{cell:,}" if isinstance(cell, int) else str(cell)


def save_report(report: Report, path: Path, *, replace: bool = False) -> None:
    """Save a report as a page or a workbook, as the path's extension says."""
    if path.suffix.lower() not in SUFFIXES:
        raise DragomanError("projects.report-extension", path=path)
    if path.suffix.lower() != ".xlsx":
        page = as_page(Path(__file__).with_suffix(".html"), report.title, report=report, figure=figure)
        save_bytes(path, page, replace=replace)
    else:
        save_workbook(
            report.title.partition(":")[0], report.tables, path, [report.title, *report.lines], replace=replace
        )


def save_workbook(
    name: str, tables: Sequence[ReportTable], path: Path, lines: Sequence[str] = (), *, replace: bool = False
) -> None:
    """Save the lines and the first table on a sheet of that name. A table with other columns begins a new sheet."""
    from openpyxl import Workbook

    book = Workbook()
    book.remove(book.worksheets[0])
    for at, (_, group) in enumerate(groupby(tables, lambda table: table.header)):
        alike = list(group)
        _fill(book.create_sheet(alike[0].name if at else name), () if at else lines, alike)
    with saving(path, replace=replace) as file:
        book.save(file)


def _fill(sheet: "Worksheet", lines: Sequence[str], tables: Sequence[ReportTable]) -> None:
    from openpyxl.styles import Alignment, Font
    from openpyxl.utils import get_column_letter

    from dragoman.text.markup import xml_safe

    rows: list[tuple[Sequence[object], bool]] = [([line], at < 2) for at, line in enumerate(lines)]
    for table in tables:
        if rows:
            rows.append(((), False))
        rows += [([table.name], True), (table.header, True)]
        rows += [(cells, table.has_total and at == len(table.rows)) for at, cells in enumerate(table.rows, 1)]
    columns = list(zip(*(cells for cells, _ in rows if len(cells) > 1), strict=True))
    sides = ["right" if isinstance(column[-1], int | float) else "left" for column in columns]
    alignments = [Alignment(side, "top", wrap_text=True, indent=1) for side in sides]
    bold = Font("Calibri", 11, bold=True)
    for number, (cells, is_bold) in enumerate(rows, 1):
        for at, value in enumerate(cells):
            cell = sheet.cell(number, at + 1, value if isinstance(value, int | float) else xml_safe(str(value)))
            if isinstance(cell.value, str):
                cell.data_type = "s"  # it may begin with =
            if is_bold:
                cell.font = bold
            if len(cells) > 1:
                cell.alignment = alignments[at]
    for at, column in enumerate(columns, 1):
        sheet.column_dimensions[get_column_letter(at)].width = min(max(len(str(it)) for it in column), _WIDEST) + 5
