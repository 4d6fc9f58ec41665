"""The text that a segment's target began as. It follows edits, splits and merges, so that effort can be measured."""

import json
from collections.abc import Sequence
from typing import NamedTuple

from dragoman.formats.units import Origin
from dragoman.memory.entries import to_json
from dragoman.projects.segments import Row


class OfferedText(NamedTuple):
    """A text that work on a segment began from. A merged segment has one for each of its parts."""

    text: str  # plain; empty where the translator began with nothing
    origin: Origin
    match: int | None
    words: int  # of the source
    # After a split, the text is still that of the whole, and only a stretch of it is for this segment.
    cut_at_start: bool = False
    cut_at_end: bool = False


def offers_of(row: Row) -> list[OfferedText]:
    """Return the texts that the work on a segment began from."""
    came_with_file = row.touched and row.edited is None
    return read_offers(row.offered, row.target.plain, row.origin, row.match, row.words, came_with_file)


def read_offers(
    packed: str | None, target: str, origin: str, match: int | None, words: int, came_with_file: bool
) -> list[OfferedText]:
    """Unpack a segment's offers. Until a person acts on it, none is stored, and its target is the offer."""
    if packed:
        return [OfferedText(text, Origin(made), *rest) for text, made, *rest in json.loads(packed)]
    if origin in (Origin.NONE, Origin.PERSON) and not (came_with_file and target):
        return [OfferedText("", Origin.PERSON, None, words)]
    # Whatever a bilingual file says of its targets, they were not drafted here.
    return [OfferedText(target, Origin.FILE if came_with_file else Origin(origin), match, words)]


def pack_offers(offers: Sequence[OfferedText]) -> str:
    return to_json(offers)


def split_offers(offers: Sequence[OfferedText], words: int) -> tuple[list[OfferedText], list[OfferedText]]:
    """Divide the offers between the two parts of a source that is cut after so many words."""
    at = 0
    while at < len(offers) - 1 and offers[at].words <= words:
        words -= offers[at].words
        at += 1
    if at and not words:
        return list(offers[:at]), list(offers[at:])
    head = offers[at]._replace(words=words, cut_at_end=True)
    tail = offers[at]._replace(words=max(offers[at].words - words, 0), cut_at_start=True)
    return [*offers[:at], head], [tail, *offers[at + 1 :]]


def merge_offers(first: Sequence[OfferedText], second: Sequence[OfferedText]) -> list[OfferedText]:
    """Join the offers of two segments. An offer that a split cut in two becomes whole again."""
    head, tail = first[-1], second[0]
    if head.text == tail.text and (not head.text or (head.cut_at_end and tail.cut_at_start)):
        return [*first[:-1], head._replace(words=head.words + tail.words, cut_at_end=tail.cut_at_end), *second[1:]]
    return [*first, *second]
