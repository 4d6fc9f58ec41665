"""A quick guess at what a source resembles, from the last few that were worth keeping."""

from collections import deque
from typing import Generic, TypeVar

from rapidfuzz import fuzz, process

Kept = TypeVar("Kept")

_KEPT = 40
_ALIKE_IN_LETTERS = 65


class Lookalikes(Generic[Kept]):
    """Recent texts to try first. Where many sentences come from a few templates, that saves comparing them all."""

    def __init__(self) -> None:
        self._plains: deque[str] = deque(maxlen=_KEPT)
        self._kept: deque[Kept] = deque(maxlen=_KEPT)

    def add(self, plain: str, kept: Kept) -> None:
        self._plains.append(plain)
        self._kept.append(kept)

    def of(self, plain: str) -> Kept | None:
        found = process.extractOne(plain, self._plains, scorer=fuzz.ratio, score_cutoff=_ALIKE_IN_LETTERS)
        return self._kept[found[2]] if found else None
