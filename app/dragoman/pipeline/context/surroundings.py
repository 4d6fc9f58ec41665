"""What a segment needs of its document: the neighbours of a label, and whether a sentence is somebody's speech."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import regex

from dragoman.pipeline.job import Neighbour, Segment
from dragoman.text.tagged import Text

REACH = 6  # segments on either side of a label
_SUBTITLES = ("SRT", "WebVTT")
_MOST_PLACES = 3
_WORD = r"\p{L}[\p{L}\p{M}'’-]*+"
# One or two words, and perhaps a unit in brackets or a colon. Three words are context enough for each other.
LABEL = regex.compile(rf"(?P<words>(?=.{{3}}){_WORD}(?: {_WORD})?)(?P<rest>(?: ?[(\[][^()\[\]]{{1,12}}[)\]])?\s?:?)")
# A quotation that is not closed runs to the paragraph's end.
_QUOTATION = regex.compile(
    r"""“[^”]*”?|„[^“”]*[“”]?|«[^»]*»?|»[^«]*«?|「[^」]*」?|(?<!\w)"[^"]*"?
    |(?<![\w.,!?])[‘'](?=\p{Lu})(?:[^’']|['’](?=\w))*+['’]?|^\s*[—―].*""",
    regex.VERBOSE | regex.DOTALL,
)
# Quotation marks also stand around the names of buttons, which are short and end in no punctuation.
_SPOKEN = regex.compile(r"(?s)[.,!?…。！？]\s?.$|\w\s+\w\S*\s+\w")


class PlacedSegment(NamedTuple):
    """A segment of a document, with its unit's address."""

    address: str
    source: Text
    target: Text | None


def is_label(source: Text) -> bool:
    """Tell whether a segment is so short that only its neighbours can show its sense."""
    return len(source.plain) < 60 and LABEL.fullmatch(source.plain.strip()) is not None


def among(segment: Segment, address: str, before: Sequence[PlacedSegment], after: Sequence[PlacedSegment]) -> Segment:
    """Give a label its neighbours, which come in reading order. Those on another slide or in a header do not count."""

    def same_part(others: Sequence[PlacedSegment]) -> tuple[Neighbour, ...]:
        return tuple(Neighbour(each.source, each.target) for each in others if _part(each.address) == _part(address))

    return replace(segment, preceding=same_part(before), following=same_part(after))


def is_speech(source: str, paragraph: str = "", span_end: int | None = None, format_name: str = "") -> bool:
    """Tell whether a segment has words that somebody says to another, and not the writer to the reader."""
    # A span counts tags too, so the segment ends there or a little earlier.
    start, speeches = max(0, paragraph.rfind(source, 0, span_end)), _speeches(paragraph or source)
    begun = bisect_left(speeches, (start + len(source), 0))
    return format_name in _SUBTITLES or (begun > 0 and speeches[begun - 1][1] > start)


def with_shared_neighbours(segments: Sequence[Segment]) -> list[Segment]:
    """Give the repeats of a label the neighbours of its first, so that they get one translation.

    Only a label that stands in two or three places with no neighbour in common may have a sense for each.
    """
    places: dict[Text, list[tuple[set[str], Segment]]] = defaultdict(list)
    firsts: dict[int, Segment] = {}
    for index, segment in enumerate(segments):
        if segment.neighbours and len(known := places[segment.source]) <= _MOST_PLACES:
            near = {each.source.plain for each in segment.neighbours} - {segment.source.plain}
            firsts[index] = next((first for seen, first in known if seen & near or not near), segment)
            if firsts[index] is segment:
                known.append((near, segment))
    shared = list(segments)
    for index, segment in enumerate(segments):
        if segment.neighbours:
            known = places[segment.source]
            first = known[0][1] if len(known) > _MOST_PLACES else firsts[index]
            shared[index] = replace(segment, preceding=first.preceding, following=first.following)
    return shared


def _part(address: str) -> str:
    """Return the name of the file within a package, with which an address begins, or nothing."""
    name, mark, _ = address.partition("#")
    return name if mark else ""


@lru_cache(1)
def _speeches(paragraph: str) -> list[tuple[int, int]]:
    return [found.span() for found in _QUOTATION.finditer(paragraph) if _SPOKEN.search(found[0])]
