"""Cells, the text that flows between them, and an index of them by place."""

from bisect import bisect_left, bisect_right
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass
from operator import itemgetter
from typing import NamedTuple

from dragoman.formats.spreadsheets.areas import Area

_MOST_LISTED = 500  # cells of one entry that are indexed one by one


class Computed(NamedTuple):
    """Text that cannot be foreseen, with an area whose text goes into it whole."""

    part: Area | None = None


# All that a formula's result may say: the text of any cell in an area, a string of its own, or something else.
Flow = frozenset[Area | str | Computed]
NO_TEXT: Flow = frozenset()
UNFORESEEN: Flow = frozenset({Computed()})


@dataclass(slots=True, eq=False)
class Cell:
    """A cell with typed text, or one with a formula and its last result. Equal cells may be one that covers an area."""

    area: Area
    text: str = ""
    flow: Flow | None = None  # None for typed text
    holder: Hashable = None  # where the file keeps the text; cells may share that
    is_plain: bool = True  # nothing within the text is formatted, so that another cell's translation would fit it
    stays: bool = False  # it must not be translated
    max_length: int | None = None
    target: str | None = None  # what it says in the translated file, where that differs


class DisjointSets:
    """Disjoint sets (union-find). Anything is alone in its set until it is joined to another."""

    def __init__(self) -> None:
        self._parents: dict[Hashable, Hashable] = {}

    def find(self, member: Hashable) -> Hashable:
        parents = self._parents
        while member in parents:
            parent = parents[member]
            parents[member] = parents.get(parent, parent)
            member = parents[member]
        return member

    def join(self, member: Hashable, other: Hashable) -> None:
        """Merge two members' sets. That of `other` keeps its representative."""
        if (first := self.find(member)) != (second := self.find(other)):
            self._parents[first] = second


class CellIndex:
    def __init__(self, cells: Iterable[Cell]) -> None:
        self._large: dict[str, list[Cell]] = {}
        places: dict[tuple[str, int], list[tuple[int, Cell]]] = {}
        for cell in cells:
            sheet, top, left, bottom, right = cell.area
            if top == bottom and left == right:
                places.setdefault((sheet, left), []).append((top, cell))
            elif cell.area.size > _MOST_LISTED:
                self._large.setdefault(sheet, []).append(cell)
            else:
                for column in range(left, right + 1):
                    places.setdefault((sheet, column), []).extend((row, cell) for row in range(top, bottom + 1))
        self._keys = sorted(places)
        columns = [sorted(places[key], key=itemgetter(0)) for key in self._keys]
        self._rows = [[row for row, _ in column] for column in columns]
        self._cells = [[cell for _, cell in column] for column in columns]

    def within(self, area: Area, passed: dict[int, dict[int, int]] | None = None) -> Iterator[Cell]:
        """Yield the cells in an area.

        With `passed`, cells that an earlier call gave together are stood for by one of them. So a long column costs
        little however many formulas look at it, also when each looks at one row more than the last.
        """
        sheet, top, left, bottom, right = area
        for column in range(bisect_left(self._keys, (sheet, left)), bisect_right(self._keys, (sheet, right))):
            rows, cells = self._rows[column], self._cells[column]
            at, end = bisect_left(rows, top), bisect_right(rows, bottom)
            if passed is None:
                yield from (cells[index] for index in range(at, end))
                continue
            jumps = passed.setdefault(column, {})  # from a cell to a later one of its stretch
            stops: list[int] = []
            while at < end:
                yield cells[at]
                while at in jumps:
                    stops.append(at)
                    at = jumps[at]
                stops.append(at)
                at += 1
            jumps.update(dict.fromkeys(stops[:-1], at - 1))
        yield from (cell for cell in self._large.get(sheet, ()) if cell.area.overlaps(area))

    def has_any(self, area: Area) -> bool:
        return bool(self._keys or self._large) and next(self.within(area), None) is not None
