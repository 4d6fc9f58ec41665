"""What the helpers' processes send back. Reading it needs none of the heavy modules that made it."""

from typing import NamedTuple

from dragoman.formats.units import Origin
from dragoman.gui.marks import Line, Mark
from dragoman.text.tagged import Text


class Suggestion(NamedTuple):
    target: Text
    origin: Origin
    score: int | None
    caption: str
    source: Line | None = None  # a match's, with its differences from the segment


class TermFound(NamedTuple):
    mark: Mark
    source: str
    wordings: tuple[str, ...]  # the best first
    forbidden: tuple[str, ...]
    caption: str
    concept_id: int


class Found(NamedTuple):
    segment_id: int
    matches: list[Suggestion]
    terms: list[TermFound]


class Example(NamedTuple):
    source: Line
    target: Line
    caption: str
