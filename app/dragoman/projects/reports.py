"""A report of a few lines and tables, saved as a page or as a workbook. Every text in it stays text."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from dragoman.formats.saving import save_bytes, saving
from dragoman_models.errors import DragomanError

_PAGES, _WORKBOOK = (".html", ".htm"), ".xlsx"
_WIDEST = 50  # characters in a workbook's column


class Quoted(NamedTuple):
    """A cell with a stretch that a page highlights."""

    text: str
    start: int = 0
    end: int = 0

    def __str__(self) -> str:
        return self.text


class Table(NamedTuple):
    name: str
    header: Sequence[str]
    rows: Sequence[Sequence[object]]
    has_total: bool = False  # as its last row


class Report(NamedTuple):
    title: str
    lines: Sequence[str]  # the first is the upshot
    tables: Sequence[Table]


def figure(cell: object) -> str:
    """A cell as it is read on a screen."""
    return f"{cell:,.1f}" if isinstance(cell, float) else f"{cell:,}" if isinstance(cell, int) else str(cell)


def check_report_name(path: Path) -> None:
    if path.suffix.lower() not in (*_PAGES, _WORKBOOK):
        raise DragomanError(f"{path}: a report's name ends in .html or .xlsx")


def save_report(report: Report, path: Path, *, replace: bool = False) -> None:
    """In the form that the path's extension names."""
    check_report_name(path)
    if path.suffix.lower() in _PAGES:
        from jinja2 import Environment

        template = Path(__file__).with_name("reports.html").read_text(encoding="utf-8")
        page = Environment(autoescape=True, trim_blocks=True).from_string(template).render(report=report, figure=figure)
        save_bytes(path, page.encode(), replace=replace)
    else:
        save_workbook(report.title, report.tables, path, [report.title, *report.lines], replace=replace)


def save_workbook(
    title: str, tables: Sequence[Table], path: Path, lines: Sequence[str] = (), *, replace: bool = False
) -> None:
    """One sheet: the lines, and then each table under its name."""
    from openpyxl import Workbook
    from openpyxl.styles import Alignment, Font

    from dragoman.text.markup import xml_safe

    book = Workbook()
    sheet = book.worksheets[0]
    sheet.title = title.partition(":")[0]
    bold, wrapped, widths = Font(bold=True), Alignment(wrap_text=True, vertical="top"), dict[str, int]()
    rows: list[tuple[Sequence[object], bool]] = [([line], at < 2) for at, line in enumerate(lines)]
    for table in tables:
        rows += [((), False)] * bool(rows) + [([table.name], True), (table.header, True)]
        rows += [(cells, table.has_total and at == len(table.rows)) for at, cells in enumerate(table.rows, 1)]
    for number, (cells, is_bold) in enumerate(rows, 1):
        for column, value in enumerate(cells, 1):
            cell = sheet.cell(number, column, value if isinstance(value, int | float) else xml_safe(str(value)))
            if isinstance(cell.value, str):
                cell.data_type = "s"  # it may begin with =
            if is_bold:
                cell.font = bold
            if len(cells) > 1:
                cell.alignment = wrapped
                widths[cell.column_letter] = max(widths.get(cell.column_letter, 0), len(str(value)))
    for letter, width in widths.items():
        sheet.column_dimensions[letter].width = min(width, _WIDEST) + 3
    with saving(path, replace=replace) as file:
        book.save(file)
