"""The texts that terms are taken from."""

import heapq
import textwrap
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import count
from random import Random
from typing import NamedTuple, TypeVar

from dragoman.library.policies import NO_PROVENANCE, Provenance

Item = TypeVar("Item")

# What matters in a larger memory is frequent in this much of it too.
MOST_SEGMENTS = 20_000
_LONGEST_SEGMENT = 3000  # characters


class CorpusSegment(NamedTuple):
    source: str
    target: str = ""
    id: int = 0  # in its project, if it has one
    provenance: Provenance = NO_PROVENANCE


@dataclass
class Corpus:
    source_language: str
    target_language: str | None
    segments: Sequence[CorpusSegment]

    def __post_init__(self) -> None:
        self.segments = [piece for segment in self.segments for piece in _pieces(segment)]

    @property
    def is_translated(self) -> bool:
        return any(segment.target for segment in self.segments)


def _pieces(segment: CorpusSegment) -> list[CorpusSegment]:
    """Cut up a segment that is too long to align or to show as an example, and drop its translation."""
    if max(len(segment.source), len(segment.target)) <= _LONGEST_SEGMENT:
        return [segment]
    return [segment._replace(source=piece, target="") for piece in textwrap.wrap(segment.source, _LONGEST_SEGMENT)]


def sampled(items: Iterable[Item], most: int = MOST_SEGMENTS) -> tuple[list[Item], int]:
    """Return a seeded random sample in its original order, and how many items there were. No more are ever held."""
    random, numbers = Random(0).random, count()
    chosen = heapq.nsmallest(most, ((random(), next(numbers), item) for item in items))
    return [item for _, _, item in sorted(chosen, key=lambda each: each[1])], next(numbers)
