"""What the services send back. A caption is a list of parts, which the window words and joins."""

from typing import NamedTuple

from dragoman.formats.units import Origin
from dragoman.memory.entries import Entry
from dragoman.operations.editor.highlights import Highlight, Line
from dragoman.text.tagged import Text


class Suggestion(NamedTuple):
    target: Text
    origin: Origin
    score: int | None
    caption: tuple[str, ...]
    source: Line | None = None  # a match's, with its differences from the segment
    entry_id: int | None = None  # in a memory


class FoundTerm(NamedTuple):
    highlight: Highlight
    source: str
    wordings: tuple[str, ...]  # the best first
    forbidden: tuple[str, ...]
    caption: tuple[str, ...]
    concept_id: int


class SegmentLookup(NamedTuple):
    segment_id: int
    matches: list[Suggestion]
    terms: list[FoundTerm]


class UsageExample(NamedTuple):
    source: Line | None  # a reference file has none
    target: Line
    caption: tuple[str, ...]
    entry_id: int | None = None  # in a memory

    @property
    def lines(self) -> list[Line]:
        return [self.source, self.target] if self.source else [self.target]


def provenance(memory: str, entry: Entry) -> tuple[str, ...]:
    """Return the memory's name, and the entry's author and date."""
    return memory, entry.author or "", f"{entry.date:%Y-%m-%d}" if entry.date else ""
