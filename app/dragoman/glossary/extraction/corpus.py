"""The texts that terms are taken from."""

import heapq
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from random import Random
from typing import NamedTuple, TypeVar

Item = TypeVar("Item")

# What matters in a larger memory is frequent in this much of it too.
MOST_SEGMENTS = 20_000


class Segment(NamedTuple):
    source: str
    target: str = ""
    id: int = 0  # in its project, if it has one


@dataclass(frozen=True)
class Corpus:
    source_language: str
    target_language: str | None
    segments: Sequence[Segment]

    @property
    def is_translated(self) -> bool:
        return any(segment.target for segment in self.segments)


def sampled(items: Iterable[Item], most: int = MOST_SEGMENTS) -> tuple[list[Item], int]:
    """A random choice in its own order, the same each time, and how many there were. No more are ever held."""
    random, total = Random(0).random, 0
    chosen = heapq.nsmallest(most, ((random(), total := total + 1, item) for item in items))
    return [item for _, _, item in sorted(chosen, key=lambda each: each[1])], total
