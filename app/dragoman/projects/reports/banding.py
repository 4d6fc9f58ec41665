"""Finding the band of each segment of a job."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from dragoman.memory.internal import Lookalikes, internal_matches
from dragoman.memory.matches import Match
from dragoman.memory.ranking import score_against
from dragoman.projects.reports.bands import FLOORS, AnalysedSegment, Band, band_of
from dragoman.text.tagged import Text
from dragoman_messages.message import Message
from dragoman_messages.progress import Progress

if TYPE_CHECKING:
    from dragoman.memory.search import Memories
    from dragoman.pipeline.references import SeveralMemories

_USEFUL = 75


def bands_of(
    documents: Sequence[Sequence[AnalysedSegment]],
    language: str,
    memories: "Memories | SeveralMemories | None",
    progress: Progress,
) -> list[Band]:
    """Return the band of every segment, document after document."""
    total = sum(map(len, documents))
    bands: list[Band] = []
    firsts: dict[object, tuple[int, Text]] = {}  # by shape: its place and text
    lookalikes = Lookalikes[Match]()

    def best(sources: Sequence[AnalysedSegment], at: int, minimum: int) -> Match | None:
        before, after = (sources[near].text.plain if 0 <= near < len(sources) else "" for near in (at - 1, at + 1))
        text, key, _ = sources[at]
        found = memories and memories.search(text, before=before, after=after, key=key, minimum=minimum, limit=1)
        return found[0] if found else None

    def by_memory(sources: Sequence[AnalysedSegment], at: int) -> Band:
        # Once an entry is known to reach a band, only the next band up has to be searched, which is much quicker.
        text = sources[at].text
        known = score_against(text, guess) if (guess := lookalikes.of(text.plain)) else 0
        match = best(sources, at, min(floor for floor, _ in FLOORS if floor > known))
        if match and match.score < 100:
            lookalikes.add(text.plain, match)
        return band_of(match.score if match else known)

    for sources in documents:
        for at, source in enumerate(sources):
            if len(bands) % 100 == 0:
                progress(Message("projects.analysing"), len(bands), total)
            if source.locked:
                bands.append(Band.LOCKED)
            elif first := firsts.get(shape := _shape(source.text)):
                # A repeat can still be a context match, but only if its first place had an exact one.
                match = best(sources, at, 100) if bands[first[0]] in (Band.CONTEXT, Band.EXACT) else None
                bands.append(Band.CONTEXT if match and match.score > 100 else Band.REPETITIONS)
            else:
                firsts[shape] = len(bands), source.text
                bands.append(by_memory(sources, at))
    if unmatched := {text for place, text in firsts.values() if bands[place] in (Band.FUZZY_50, Band.NEW)}:
        found = internal_matches([text for _, text in firsts.values()], language, _USEFUL, progress, unmatched)
        for (place, _), is_internal in zip(firsts.values(), found, strict=True):
            bands[place] = Band.INTERNAL if is_internal else bands[place]
    progress(Message("projects.analysing"), total, total)
    return bands


def _shape(text: Text) -> object:
    return (text.plain, tuple((tag.kind, tag.offset) for tag in text.tags)) if text.tags else text.plain
