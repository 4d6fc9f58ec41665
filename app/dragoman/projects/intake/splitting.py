"""Where a project's segments end: by the client's own rules, if it has any."""

from collections.abc import Callable, Iterable

from dragoman.formats.segments import cut
from dragoman.formats.units import Unit
from dragoman.library.database import Library
from dragoman.pipeline.files import sheet
from dragoman.projects.files import Role, file_bytes, files_of
from dragoman.text.sentences import Rules
from dragoman.text.spans import Span, Spans


def rules_of(library: Library, project_id: int) -> Rules | None:
    for stored in files_of(library, project_id, Role.RULES):
        from dragoman.text.splitting_rules import parse_rules

        return parse_rules(file_bytes(library, stored.id))
    return None


def rows_of(
    units: Iterable[Unit], language: str, rules: Rules | None, bounds: Callable[[Unit], list[Span] | None] | None = None
) -> list[sheet.Row]:
    """`bounds` gives the segments of a unit for which they are settled already."""
    rows: list[sheet.Row] = []
    for unit in units:
        settled = bounds(unit) if bounds else None
        if settled and not unit.fixed:
            spans = Spans(unit.source, unit.divisible)
            segments = [(span, spans.segment(span)) for span in settled]
        else:
            segments = cut(unit, language, rules)
        rows += [sheet.Row(number, unit, *segment) for number, segment in enumerate(segments, len(rows) + 1)]
    return rows
