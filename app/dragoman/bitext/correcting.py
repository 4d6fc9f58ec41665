"""Correcting an alignment by hand. No sentence is lost by any step but an edit, and each can be undone."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from dragoman.bitext.pairs import AlignedPair, Cell, PairState, numbered_through
from dragoman.text.nesting import well_nested
from dragoman.text.tagged import Text
from dragoman_messages.errors import DragomanError
from dragoman_messages.message import Message

_SHOWN_TAG = re.compile(r"(</?\d+/?>)")
_LINE_END = "↵"  # stands for one inside a sentence, as each sentence is edited on a line of its own


class CorrectionStep(NamedTuple):
    at: int
    old: list[AlignedPair]
    new: list[AlignedPair]


class Corrections:
    """Edits a list of pairs in place. Each method returns the row to go on from. A side is 0 or 1."""

    def __init__(self, pairs: list[AlignedPair]) -> None:
        self.pairs = pairs
        self._done: list[CorrectionStep] = []
        self._undone: list[CorrectionStep] = []

    @property
    def latest(self) -> CorrectionStep | None:
        """The last step that stands. It is the very same object whenever the rows are the same again."""
        return self._done[-1] if self._done else None

    def join(self, rows: Sequence[int]) -> int:
        """Join one row with the next, or several rows, which need not be neighbours, in the place of the first."""
        rows = sorted(rows) if len(rows) > 1 else [rows[0], rows[0] + 1]
        if rows[-1] == len(self.pairs):
            raise DragomanError("bitext.no-row-below")
        sources, targets = (tuple(text for at in rows for text in self.pairs[at].cells[side]) for side in (0, 1))
        between = [self.pairs[at] for at in sorted(set(range(rows[0], rows[-1])).difference(rows))]
        return self._replace(rows[0], rows[-1] + 1, [*_rearranged((sources, targets)), *between])

    def split(self, at: int) -> int:
        """Keep the first sentence of each side, and make a new row of the others."""
        sources, targets = self.pairs[at].cells
        if max(len(sources), len(targets)) < 2:
            raise DragomanError("bitext.nothing-to-split")
        return self._replace(at, at + 1, _rearranged((sources[:1], targets[:1]), (sources[1:], targets[1:])))

    def move_up(self, at: int, side: int) -> int:
        """Move the cell's first sentence to the end of the cell above."""
        cell, above = self._filled(at, side), self.pairs[at - 1] if at else AlignedPair((), ())
        new = _with(above, side, above.cells[side] + cell[:1]), _with(self.pairs[at], side, cell[1:])
        return self._replace(max(at - 1, 0), at + 1, _rearranged(*new))

    def move_down(self, at: int, side: int) -> int:
        """Move the cell's last sentence to the start of the cell below."""
        cell, below = self._filled(at, side), self.pairs[at + 1] if at + 1 < len(self.pairs) else AlignedPair((), ())
        new = _rearranged(_with(self.pairs[at], side, cell[:-1]), _with(below, side, cell[-1:] + below.cells[side]))
        return self._replace(at, at + 2, new) + len(new) - 1

    def unpair(self, rows: Sequence[int]) -> int:
        chosen, first, end = set(rows), min(rows), max(rows) + 1
        new: list[AlignedPair] = []
        for at, pair in enumerate(self.pairs[first:end], first):
            new += _rearranged((pair.sources, ()), ((), pair.targets)) if at in chosen else [pair]
        return self._replace(first, end, new)

    def confirm(self, rows: Sequence[int]) -> int:
        if not (chosen := {at for at in rows if self.pairs[at].state is not PairState.UNPAIRED}):
            raise DragomanError("bitext.cannot-confirm")
        first, end = min(chosen), max(chosen) + 1
        stretch = enumerate(self.pairs[first:end], first)
        self._replace(first, end, [pair._replace(is_confirmed=True) if at in chosen else pair for at, pair in stretch])
        return end - 1

    def edit(self, at: int, typed: Sequence[str]) -> int:
        """Replace a row with each side's typed lines, in the form that `as_lines` gives, and confirm it."""
        sources, targets = map(_from_lines, typed, self.pairs[at].cells)
        if not (sources or targets):
            raise DragomanError("bitext.both-sides-empty")
        return self._replace(at, at + 1, [AlignedPair(sources, targets, is_confirmed=True)])

    def undo(self) -> int:
        if not self._done:
            raise DragomanError("bitext.nothing-to-undo")
        step = self._done.pop()
        self._undone.append(step)
        self.pairs[step.at : step.at + len(step.new)] = step.old
        return step.at

    def redo(self) -> int:
        if not self._undone:
            raise DragomanError("bitext.nothing-to-redo")
        step = self._undone.pop()
        self._done.append(step)
        self.pairs[step.at : step.at + len(step.old)] = step.new
        return step.at

    def next_in(self, state: PairState, at: int, step: int = 1) -> int | None:
        """Return the next row in this state, going round at the ends. A run of unpaired rows counts once."""
        for row in ((at + step * count) % len(self.pairs) for count in range(1, len(self.pairs) + 1)):
            goes_on = state is PairState.UNPAIRED and row > 0 and self.pairs[row - 1].state is state
            if self.pairs[row].state is state and not goes_on:
                return row
        return None

    def _filled(self, at: int, side: int) -> Cell:
        if not (cell := self.pairs[at].cells[side]):
            raise DragomanError("bitext.nothing-to-move")
        return cell

    def _replace(self, first: int, end: int, new: list[AlignedPair]) -> int:
        if new != self.pairs[first:end]:
            self._undone = [CorrectionStep(first, self.pairs[first:end], new)]
            self.redo()
        return first


def as_lines(cell: Cell) -> str:
    """Return a cell as text to edit: a sentence on each line, with its tags shown."""
    return "\n".join(str(text).replace("\n", _LINE_END) for text in numbered_through(cell))


def _from_lines(typed: str, cell: Cell) -> Cell:
    if typed == as_lines(cell):
        return cell
    tags = {str(tag): tag for text in numbered_through(cell) for tag in text.tags}
    lines = (line.strip().replace(_LINE_END, "\n") for line in typed.split("\n"))
    texts = (Text.of(tags.get(piece, piece) for piece in _SHOWN_TAG.split(line)) for line in lines)
    return tuple(well_nested(text, tags.values()) for text in texts if text.plain.strip())


def _with(pair: AlignedPair, side: int, cell: Cell) -> tuple[Cell, Cell]:
    return (pair.sources, cell) if side else (cell, pair.targets)


def _rearranged(*rows: tuple[Cell, Cell]) -> list[AlignedPair]:
    return [
        AlignedPair(sources, targets, (Message("bitext.doubt-rearranged"),) if sources and targets else ())
        for sources, targets in rows
        if sources or targets
    ]
