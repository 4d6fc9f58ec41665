"""Checking a text as its reader will see it, where it has character entities such as &nbsp; and &#8230;."""

import html
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import wraps

import regex

from dragoman.quality.comparison import Comparison, Side
from dragoman.quality.findings import Finding
from dragoman.text.stretches import spliced
from dragoman.text.tagged import Text

# Read as characters, &lt; and &gt; would make tags of what only looks like them.
_ENTITY = regex.compile(r"&(?![lg]t;)(?:[a-zA-Z][a-zA-Z0-9]{1,30}|#\d{1,7}|#[xX][0-9a-fA-F]{1,6});")


def reading_entities(check: Callable[[Comparison], Iterable[Finding]]) -> Callable[[Comparison], Iterator[Finding]]:
    """Make a check see each entity as its character. Its findings still point into the text as it is written."""

    @wraps(check)
    def run(comparison: Comparison) -> Iterator[Finding]:
        if "&" not in comparison.source.text.plain and "&" not in comparison.target.text.plain:
            yield from check(comparison)
            return
        source, target = _Reading(comparison.source), _Reading(comparison.target)
        for found in check(replace(comparison, source=source.side, target=target.side)):
            spans = source.as_written(found.source_span), target.as_written(found.target_span)
            yield replace(found, source_span=spans[0], target_span=spans[1])

    return run


class _Reading:
    """One side with its entities read, and the way back to its offsets."""

    def __init__(self, side: Side) -> None:
        self._places: list[int] = []  # of the characters that were entities
        self._saved = [0]  # by how much the text has shrunk after so many of them
        edits = []
        for entity in _ENTITY.finditer(side.text.plain):
            if len(character := html.unescape(entity[0])) == 1:
                edits.append((*entity.span(), character))
                self._places.append(entity.start() - self._saved[-1])
                self._saved.append(self._saved[-1] + len(entity[0]) - 1)
        starts = [start for start, _, _ in edits]
        tags = (tag.at(max(tag.offset - self._saved[bisect_left(starts, tag.offset)], 0)) for tag in side.text.tags)
        self.side = Side(Text(spliced(side.text.plain, edits), tuple(tags)), side.language) if starts else side

    def as_written(self, span: tuple[int, int] | None) -> tuple[int, int] | None:
        if span is None:
            return None
        start, end = (at + self._saved[bisect_left(self._places, at)] for at in span)
        return start, end
