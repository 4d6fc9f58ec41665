"""Rectangles of cells, and the addresses that name them."""

import re
from functools import cache, lru_cache
from typing import NamedTuple, Self

LAST_ROW = 1 << 20
LAST_COLUMN = 1 << 14

_CELL = re.compile(r"\$?([A-Za-z]{1,3})\$?([0-9]{1,7})")
_CORNER = re.compile(r"(?:(\$?)([A-Za-z]{1,3}))?(?:(\$?)([0-9]{1,7}))?")


class Area(NamedTuple):
    """Rows and columns count from 1, and both ends are included."""

    sheet: str  # its name, case-folded
    top: int = 1
    left: int = 1
    bottom: int = LAST_ROW
    right: int = LAST_COLUMN

    @property
    def size(self) -> int:
        return (self.bottom - self.top + 1) * (self.right - self.left + 1)

    def column(self, index: int) -> Self:
        return self._replace(left=self.left + index, right=self.left + index)

    def row(self, index: int) -> Self:
        return self._replace(top=self.top + index, bottom=self.top + index)

    def overlaps(self, other: "Area") -> bool:
        return (
            self.sheet == other.sheet
            and max(self.top, other.top) <= min(self.bottom, other.bottom)
            and max(self.left, other.left) <= min(self.right, other.right)
        )

    def spanning(self, other: "Area") -> "Area":
        """Return the smallest area that holds both."""
        top, left = min(self.top, other.top), min(self.left, other.left)
        return Area(self.sheet, top, left, max(self.bottom, other.bottom), max(self.right, other.right))


class Site(NamedTuple):
    """The cells that a formula applies to. Its relative references are written as the anchor cell sees them."""

    cells: Area
    anchor: Area | None  # None for a defined name, which any cell may use

    @classmethod
    def of(cls, cells: Area) -> Self:
        return cls(cells, cells)

    @property
    def is_single(self) -> bool:
        """Whether the formula is in one cell, so that each reference means just what it says."""
        cells, anchor = self
        return cells.top == cells.bottom and cells.left == cells.right and cells == anchor

    @property
    def corner(self) -> "Site":
        """The same site, reduced to its first cell."""
        first = self.cells.row(0).column(0)
        return Site(first, self.anchor or first)


def area_of(address: str, sheet: str, site: Site | None = None) -> Area | None:
    """Parse B7, $A$1:C9, A:A or 3:4. With a site, the result is all that the address means in any of its cells."""
    if site is not None and not site.is_single:
        return _area_in(address, sheet, site)
    # Most addresses are of one cell, in the formula of one cell.
    if cell := _CELL.fullmatch(address):
        row, column = int(cell[2]), _column_number(cell[1])
        return Area(sheet, row, column, row, column) if column <= LAST_COLUMN else None
    return _area_in(address, sheet, None)


@lru_cache(maxsize=1024)  # each formula of a column names the same ranges
def _area_in(address: str, sheet: str, site: Site | None) -> Area | None:
    corners = [_CORNER.fullmatch(corner) for corner in address.split(":")]
    rows: list[int] = []
    columns: list[int] = []
    for corner in corners:
        if not corner or not corner[0] or (len(corners) == 1 and not (corner[2] and corner[4])):
            return None
        if corner[2] and _column_number(corner[2]) > LAST_COLUMN:
            return None
        rows += _lines(int(corner[4] or 0), None if corner[3] else site, 1, LAST_ROW)
        columns += _lines(_column_number(corner[2] or ""), None if corner[1] else site, 2, LAST_COLUMN)
    return Area(sheet, min(rows), min(columns), max(rows), max(columns))


def _lines(number: int, site: Site | None, axis: int, last: int) -> tuple[int, int]:
    """Return the first and last row or column that a number stands for. `axis` is the index of `top` or `left`."""
    if number and site is None:
        return number, number
    if not number or site is None or site.anchor is None:
        return 1, last
    shift = number - int(site.anchor[axis])
    first, final = int(site.cells[axis]) + shift, int(site.cells[axis + 2]) + shift
    # A relative reference that leaves the sheet comes in again at its other end.
    return (first, min(final, last)) if 0 < first <= last else (1, last)


@cache
def _column_number(letters: str) -> int:
    return sum((ord(letter) - 64) * 26**power for power, letter in enumerate(reversed(letters.upper())))
