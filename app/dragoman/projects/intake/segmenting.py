"""Where a project's segments end: by the client's own rules, if it has any."""

from bisect import bisect_left
from collections.abc import Iterable
from typing import Any

from dragoman.formats.segments import cut
from dragoman.formats.units import Origin, Status, Unit
from dragoman.library.database import Library
from dragoman.pipeline.files.file_segments import FileSegment
from dragoman.projects.edits.split_merge import source_columns
from dragoman.projects.files import FileRole, file_bytes, files_of
from dragoman.projects.project import Project
from dragoman.projects.steps import target_columns
from dragoman.text.sentences import Rules
from dragoman.text.spans import Span, Spans
from dragoman.text.tagged import TagKind, Text


class Segmenter:
    """Cuts units into a project's segments, by the client's rules or else by those of the language."""

    def __init__(self, library: Library, project: Project) -> None:
        self._project = project
        self.rules: Rules | None = None
        for stored in files_of(library, project.id, FileRole.RULES):
            from dragoman.text.splitting_rules import parse_rules

            self.rules = parse_rules(file_bytes(library, stored.id))

    def spans(self, unit: Unit) -> list[Span]:
        return [span for span, _ in cut(unit, self._project.job.source_language, self.rules)]

    def columns(self, segment: FileSegment) -> dict[str, Any]:
        """Return the columns of a segment that nobody has worked on here."""
        unit = segment.unit
        columns = source_columns(self._project.id, segment.span, segment.source, unit.key)
        if not segment.is_open:
            columns |= {"touched": True, "status": Status.DRAFT if unit.status is Status.NEW else unit.status}
            if unit.target and not unit.target.is_blank:
                columns |= target_columns(unit.target) | {"origin": unit.origin or Origin.FILE, "match": unit.match}
        return columns


def segments_at(unit: Unit, spans: Iterable[Span], first_number: int) -> list[FileSegment]:
    source = Spans(unit.source, unit.divisible)
    return [FileSegment(number, unit, span, source.segment(span)) for number, span in enumerate(spans, first_number)]


def offset_of(text: Text, position: int) -> int:
    """Turn a span's position, which counts tags too, into an offset in the plain text."""
    return position - bisect_left(range(len(text.tags)), position, key=lambda index: text.tags[index].offset + index)


def position_of(text: Text, offset: int) -> int:
    """Return where to cut before this character: after the pairs and anchors that end there, before other tags."""
    index = bisect_left(text.tags, offset, key=lambda tag: tag.offset)
    while (
        index < len(text.tags)
        and text.tags[index].offset == offset
        and text.tags[index].kind in (TagKind.CLOSE, TagKind.ANCHOR)
    ):
        index += 1
    return offset + index
