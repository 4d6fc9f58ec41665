"""An analysis as a spreadsheet for the client."""

from collections.abc import Sequence
from pathlib import Path

from openpyxl import Workbook
from openpyxl.styles import Font

from dragoman.formats.saving import saving
from dragoman.projects.analysis import TABLE_HEADER, Analysis, Rates, combined
from dragoman.text.markup import xml_safe


def save_analysis(analyses: Sequence[Analysis], rates: Rates, path: Path, *, replace: bool = False) -> None:
    """One sheet: all files together, if there are several, and then each file."""
    book = Workbook()
    sheet = book.worksheets[0]
    sheet.title = "Analysis"
    line = 1
    for analysis in [combined(analyses), *analyses] if len(analyses) > 1 else analyses:
        table = [(xml_safe(analysis.name),), TABLE_HEADER, *analysis.table(rates)]
        for at, values in enumerate(table):
            for column, value in enumerate(values, 1):
                cell = sheet.cell(line + at, column, value)  # type: ignore[call-overload]
                cell.font = Font(bold=at in (0, 1, len(table) - 1))
                if isinstance(value, str):
                    cell.data_type = "s"  # a file's name may begin with =
        line += len(table) + 1
    for letter in "ABCDEF":
        sheet.column_dimensions[letter].width = 20 if letter == "A" else 16
    with saving(path, replace=replace) as file:
        book.save(file)
