"""Where the other side of a concordance's entry translates the phrase that was found."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from dragoman_engines.contract import Priority

if TYPE_CHECKING:
    from dragoman.alignment.aligner import Aligner

Places = list[tuple[int, int]]
_LEAST_CONFIDENCE = 0.4


class FoundPhrase(NamedTuple):
    text: str  # the side that was searched
    places: Places  # of the phrase in it
    other_side: str


def translations_of_phrases(aligner: "Aligner", found: Sequence[FoundPhrase]) -> list[Places]:
    """Return for each entry the places on its other side. Where the alignment is unsure, nothing is marked."""
    from dragoman.alignment.counterparts import target_span

    alignments = aligner.align([(each.text, each.other_side) for each in found], Priority.CURRENT)
    marked = []
    for each, alignment in zip(found, alignments, strict=True):
        spans = (target_span(alignment, *place) for place in each.places if alignment.links.size)
        marked.append(sorted({(it.start, it.end) for it in spans if it and it.confidence >= _LEAST_CONFIDENCE}))
    return marked
