"""What the helpers' processes send back. Reading it needs none of the heavy modules that made it."""

from typing import TYPE_CHECKING, NamedTuple

from dragoman.formats.units import Origin
from dragoman.gui.marks import Line, Mark
from dragoman.gui.wording import joined
from dragoman.text.tagged import Text

if TYPE_CHECKING:
    from dragoman.memory.entries import Entry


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
    source: Line | None  # a reference file has none
    target: Line
    caption: str

    @property
    def lines(self) -> list[Line]:
        return [self.source, self.target] if self.source else [self.target]


def provenance(memory: str, entry: "Entry") -> str:
    return joined(memory, entry.author, entry.date and f"{entry.date:%Y-%m-%d}")
