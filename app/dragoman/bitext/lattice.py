"""How likely each way of pairing two runs of sentences is, within a band that keeps the work linear.

A cell (row, column) is the point after so many source and so many target sentences. A path goes from the first cell to
the last by beads (Gale and Church's word for sentences that translate each other) and by gaps. Scores are log-odds
against the two texts having nothing to do with each other.
"""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from heapq import heappop, heappush
from typing import NamedTuple

import numpy as np

from dragoman.alignment.links import Floats

# How many source and target sentences a bead may have.
SHAPES = ((1, 1), (1, 2), (2, 1), (2, 2), (1, 3), (3, 1), (2, 3), (3, 2), (1, 4), (4, 1))
LONGEST = 4
# A missing section costs much to begin and next to nothing to go on with.
_SECTION, _SECTION_SENTENCE = -9.0, -0.05
_STRIP = 16  # rows that share their columns
_MARGIN = 12
_ANCHORS_DOUBTED = 3  # so many in a row may be wrong
_WIDEST_DRIFT = 200  # from the straight line between anchors
_MIN_PROBABILITY = 0.02


class Bead(NamedTuple):
    """Sentences that translate each other, as ranges of their places."""

    sources: range
    targets: range
    weight: float


class Strip(NamedTuple):
    rows: range
    columns: range


def heaviest_chain(beads: Iterable[Bead]) -> list[Bead]:
    """Return the beads that follow each other in both texts and have the greatest weight in all."""
    ordered = sorted(beads, key=lambda bead: bead.sources.start)
    before: list[int] = []
    waiting: list[tuple[int, int, float]] = []
    # The best chains so far. Of these, the later one ends in the target, the heavier it is.
    ends, totals, lasts = [0], [0.0], [-1]

    def admit(row: float) -> None:
        while waiting and waiting[0][0] <= row:
            _, index, total = heappop(waiting)
            at = bisect_right(ends, end := ordered[index].targets.stop)
            if total > totals[at - 1]:
                beaten = slice(at, bisect_right(totals, total))
                ends[beaten], totals[beaten], lasts[beaten] = [end], [total], [index]

    for index, bead in enumerate(ordered):
        admit(bead.sources.start)
        step = bisect_right(ends, bead.targets.start) - 1
        before.append(lasts[step])
        heappush(waiting, (bead.sources.stop, index, totals[step] + bead.weight))
    admit(np.inf)
    chain, last = [], lasts[-1]
    while last >= 0:
        chain.append(ordered[last])
        last = before[last]
    return chain[::-1]


def band(anchors: Sequence[Bead], height: int, width: int) -> list[Strip]:
    """Return the cells near a chain of likely pairs, and those between two of them."""
    rows = np.array([0, *(bead.sources.start for bead in anchors), height])
    columns = np.array([0, *(bead.targets.start for bead in anchors), width])
    strips = []
    for top in range(0, height + 1, _STRIP):
        reach = top - _MARGIN, top + _STRIP + _MARGIN
        above, below = np.searchsorted(rows, reach)
        left, right = columns[np.clip([above - 1 - _ANCHORS_DOUBTED, below + _ANCHORS_DOUBTED], 0, len(rows) - 1)]
        straight = np.interp(reach, rows, columns).astype(int)
        left = max(left - _MARGIN, straight[0] - _WIDEST_DRIFT)
        right = min(right + _MARGIN, straight[1] + _WIDEST_DRIFT)
        strips.append(Strip(range(top, min(top + _STRIP, height + 1)), range(max(left, 0), min(right, width) + 1)))
    return strips


def likely_beads(strips: Sequence[Strip], scores_of: Callable[[Strip], Floats], gap: float) -> Iterator[Bead]:
    """Yield each likely bead, with its probability over all paths as its weight.

    `scores_of` gives a table for each shape, of the beads that begin at the strip's cells. `gap` is the score of a
    sentence that is missing on its own.
    """
    columns = [strip.columns for strip in strips for _ in strip.rows]
    scores = [row for strip in strips for row in scores_of(strip).swapaxes(0, 1)]
    rest = _odds_to_end(columns, scores, gap)
    total = rest[0][0]
    arrivals = {0: np.where(np.array(columns[0]) == 0, 0, -np.inf)}
    in_section = np.full(len(columns[0]), -np.inf)
    for row, here in enumerate(columns):
        in_section = _part(in_section, columns[max(row - 1, 0)], here) + _SECTION_SENTENCE
        reached = _with_gaps(np.logaddexp(arrivals.pop(row), in_section), gap)
        in_section = np.logaddexp(in_section, reached + _SECTION)
        for (tall, wide), score in zip([*SHAPES, (1, 0)], [*scores[row], gap], strict=True):
            if row + tall < len(columns):
                there = columns[row + tall]
                arriving = _part(reached + score, here, there, -wide)
                arrivals[row + tall] = np.logaddexp(arrivals.get(row + tall, -np.inf), arriving)
                log_probabilities = arriving + rest[row + tall] - total
                for at in np.flatnonzero(log_probabilities > np.log(_MIN_PROBABILITY)) if wide else ():
                    yield Bead(
                        range(row, row + tall), range(there[at] - wide, there[at]), float(np.exp(log_probabilities[at]))
                    )


def _odds_to_end(columns: Sequence[range], scores: Sequence[Floats], gap: float) -> list[Floats]:
    """Return, for each cell, the summed odds of all paths from it to the end."""
    last = len(columns) - 1
    rest: list[Floats] = [np.empty(0)] * len(columns)
    at_the_end = np.where(np.array(columns[last]) == columns[last][-1], 0, -np.inf)
    rest[last] = in_section = _with_gaps(at_the_end[::-1], gap)[::-1]
    for row in reversed(range(last)):
        here = columns[row]
        in_section = _part(in_section, columns[row + 1], here) + _SECTION_SENTENCE
        ways = [
            score + _part(rest[row + tall], columns[row + tall], here, wide)
            for (tall, wide), score in zip([*SHAPES, (1, 0)], [*scores[row], gap], strict=True)
            if row + tall <= last
        ]
        rest[row] = _with_gaps(np.logaddexp.reduce([*ways, in_section + _SECTION])[::-1], gap)[::-1]
        in_section = np.logaddexp(in_section, rest[row])
    return rest


def _with_gaps(row: Floats, gap: float) -> Floats:
    """Add the paths that reach each cell from an earlier one of its row, by single gaps or by a section."""
    steps = np.arange(len(row))
    singly, in_one = (np.logaddexp.accumulate(row - steps * each) + steps * each for each in (gap, _SECTION_SENTENCE))
    singly[1:] = np.logaddexp(singly[1:], in_one[:-1] + _SECTION + _SECTION_SENTENCE)
    return np.asarray(singly)


def _part(values: Floats, held: range, wanted: range, shift: int = 0) -> Floats:
    """Return a row's values at other columns, which are impossible where they lie outside the band."""
    offset = wanted.start + shift - held.start
    first, end = max(-offset, 0), min(len(wanted), len(held) - offset)
    part = np.full(len(wanted), -np.inf)
    if first < end:
        part[first:end] = values[first + offset : end + offset]
    return part
