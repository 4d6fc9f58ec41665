"""A file's segments and their targets, held in memory for work that needs no project."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import TYPE_CHECKING

from dragoman.formats.reading import Original
from dragoman.formats.segments import cut, joined
from dragoman.formats.units import Origin, Status, Translation, Unit
from dragoman.pipeline.context.surroundings import REACH, PlacedSegment, among, is_label, is_speech
from dragoman.pipeline.job import Draft, PreviousSegment, Segment, segment_record
from dragoman.quality.findings import Finding
from dragoman.text.as_you_type import SOFTWARE_FORMATS
from dragoman.text.spans import Span
from dragoman.text.tagged import Text

if TYPE_CHECKING:
    from dragoman.text.sentences import Rules


@dataclass(slots=True)
class FileSegment:
    """A segment of a file, with its draft once it has one."""

    number: int
    unit: Unit
    span: Span
    source: Text
    draft: Draft | None = None
    is_speech: bool = False
    is_software: bool = False

    @property
    def target(self) -> Text | None:
        return self.draft.target if self.draft and self.draft.target is not None else self.unit.target

    @property
    def status(self) -> Status:
        return self.draft.status if self.draft and self.is_open else self.unit.status

    @property
    def origin(self) -> Origin:
        drafted = self.draft.origin if self.draft else Origin.NONE
        return drafted or self.unit.origin or (Origin.FILE if self.unit.target else Origin.NONE)

    @property
    def is_open(self) -> bool:
        """Whether the segment may be drafted. What the file has translated or locked stays as it is."""
        target = self.unit.target
        return (target is None or target.is_blank) and self.unit.status is not Status.LOCKED

    @property
    def is_empty(self) -> bool:
        return self.is_open and (self.draft is None or self.draft.target is None)

    def renew(self, check: str, found: Iterable[Finding]) -> None:
        """Put these findings in place of what that check said of the segment's draft before."""
        if self.draft:
            self.draft = replace(self.draft, verdict=self.draft.verdict.renewed(check, found))

    def record(self) -> dict[str, object]:
        """Return the segment as --json and reports show it."""
        unit, draft = self.unit, self.draft or Draft(None)
        return segment_record(
            self.number,
            self.status,
            self.source,
            self.target,
            key=unit.key,
            place=unit.place,
            origin=self.origin,
            reason=draft.reason,
            match=unit.match if draft.match is None else draft.match,
            risk=draft.risk,
            flagged=draft.flagged,
            findings=draft.findings if self.draft else None,
        )


def segments_of(original: Original, language: str, rules: "Rules | None" = None) -> list[FileSegment]:
    """Cut a file's units into segments."""
    cuts = ((unit, *found) for unit in original.units for found in cut(unit, language, rules))
    segments = [FileSegment(number, *found) for number, found in enumerate(cuts, 1)]
    for each in segments:
        each.is_speech = is_speech(each.source.plain, each.unit.source.plain, each.span.end, original.format.name)
        each.is_software = original.format.name in SOFTWARE_FORMATS
    return segments


def open_segments(segments: Sequence[FileSegment]) -> Iterator[tuple[FileSegment, Segment]]:
    """Yield each of a file's segments that may be drafted, with what the pipeline is given for it."""
    for at, segment in enumerate(segments):
        if segment.is_open:
            previous = segments[at - 1]
            before = PreviousSegment(previous.source, previous.target, previous.unit is segment.unit) if at else None
            after = segments[at + 1].source if at + 1 < len(segments) else None
            due = Segment.in_context(segment.source, segment.unit.key, segment.unit.max_length, before, after)
            if is_label(segment.source):
                sides = segments[max(0, at - REACH) : at], segments[at + 1 : at + 1 + REACH]
                near = ([PlacedSegment(each.unit.address, each.source, each.target) for each in side] for side in sides)
                due = among(due, segment.unit.address, *near)
            yield segment, replace(due, is_speech=segment.is_speech, is_software=segment.is_software)


def translations_of(segments: Sequence[FileSegment]) -> dict[str, Translation]:
    """Join the segments' drafts into the translations of their units, by address."""
    translations: dict[str, Translation] = {}
    for address, group in groupby(segments, lambda segment: segment.unit.address):
        parts = list(group)
        if translation := joined(parts[0].unit, [(part.span, _translation(part.draft)) for part in parts]):
            translations[address] = translation
    return translations


def _translation(draft: Draft | None) -> Translation | None:
    if draft is None or draft.target is None:
        return None
    match = draft.match if draft.origin is Origin.MEMORY else None
    return Translation(draft.target, draft.status, draft.origin, match)
