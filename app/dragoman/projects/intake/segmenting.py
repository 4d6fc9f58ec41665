"""Where a project's segments end: by the client's own rules, if it has any."""

from bisect import bisect_left
from collections.abc import Iterable
from typing import NamedTuple

from dragoman.formats.segments import cut
from dragoman.formats.units import Unit
from dragoman.library.database import Library
from dragoman.pipeline.files.file_segments import FileSegment
from dragoman.projects.files import FileRole, file_bytes, files_of
from dragoman.projects.project import Project
from dragoman.text.sentences import Rules
from dragoman.text.spans import Span, Spans
from dragoman.text.tagged import TagKind, Text


class Segmenter(NamedTuple):
    """Cuts units into segments, by a language's rules or the client's."""

    language: str
    rules: Rules | None

    def spans(self, unit: Unit) -> list[Span]:
        return [span for span, _ in cut(unit, self.language, self.rules)]

    @staticmethod
    def rows(unit: Unit, spans: Iterable[Span], first_number: int) -> list[FileSegment]:
        source = Spans(unit.source, unit.divisible)
        return [
            FileSegment(number, unit, span, source.segment(span)) for number, span in enumerate(spans, first_number)
        ]


def segmenter_of(library: Library, project: Project) -> Segmenter:
    return Segmenter(project.job.source_language, rules_of(library, project.id))


def rules_of(library: Library, project_id: int) -> Rules | None:
    """Return the project's own splitting rules, if it has any."""
    for stored in files_of(library, project_id, FileRole.RULES):
        from dragoman.text.splitting_rules import parse_rules

        return parse_rules(file_bytes(library, stored.id))
    return None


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
