"""A sheet of any format as a table, with its column letters and row numbers."""

from collections.abc import Mapping
from itertools import pairwise

from dragoman.formats.preview.blocks import CellBlock, CellRow, CharacterStyle, TableBlock, plain_block

MOST_COLUMNS = 256
COLUMN_WIDTH, ROW_HEIGHT = 54, 15
_HEADING = CharacterStyle(size=8, colour="#616a78")
_EMPTY_ROWS = 2  # that are shown between two with cells


def sheet_table(
    cells: Mapping[int, list[CellBlock]],
    widths: Mapping[int, float],
    heights: Mapping[int, float],
    *,
    is_mirrored: bool,
) -> TableBlock:
    """`cells` are by row, and rows and columns count from 1. A row or a column of no size is hidden."""
    filled = [(row, cell) for row, each in cells.items() for cell in each if cell.blocks]
    last_row = max((row + cell.rows - 1 for row, cell in filled), default=1)
    last = min(max((cell.column + cell.columns for _, cell in filled), default=0) + 2, MOST_COLUMNS)
    columns = [30.0, *(widths.get(column, COLUMN_WIDTH) for column in range(1, last + 1))]
    listed = sorted({0, *(row for row in cells if row <= last_row)})
    numbers = [row for before, at in pairwise(listed) for row in range(max(before + 1, at - _EMPTY_ROWS), at + 1)]
    rows = [CellRow([_heading(column, _letters(column)) for column in range(last + 1) if columns[column]], ROW_HEIGHT)]
    for row in numbers:
        if height := heights.get(row, ROW_HEIGHT):
            shown = [cell for cell in cells.get(row, ()) if 0 < cell.column <= last]
            shown = [cell for cell in shown if any(columns[cell.column : cell.column + cell.columns])]
            _let_spill([cell for cell in shown if cell.blocks], last)
            rows.append(CellRow([_heading(0, str(row)), *shown], height))
    return TableBlock(columns, rows, is_mirrored, is_sheet=True)


def _let_spill(cells: list[CellBlock], last: int) -> None:
    for cell, following in zip(cells, [*(each.column for each in cells[1:]), last + 1], strict=False):
        if cell.spill is not None and cell.columns == 1:
            cell.spill = following - cell.column - 1


def _heading(column: int, text: str) -> CellBlock:
    return CellBlock(
        column, [plain_block(text, _HEADING, align="centre")], fill="#eef0f3", insets=(0, 0, 0, 0), anchor=0.5
    )


def _letters(column: int) -> str:
    return _letters((column - 1) // 26) + chr(65 + (column - 1) % 26) if column else ""
