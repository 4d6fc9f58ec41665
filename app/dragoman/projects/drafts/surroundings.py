"""What the pipeline is told of a project's other segments, so that a draft fits its document."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace

from dragoman.library.database import Library
from dragoman.pipeline.context.address import SAMPLE, TranslatedSoFar
from dragoman.pipeline.context.surroundings import REACH, PlacedSegment, among, is_label, is_speech
from dragoman.pipeline.job import Segment
from dragoman.projects.segments import CONFIRMED_SQL, Row, in_contexts, select_in_project
from dragoman.text.as_you_type import SOFTWARE_FORMATS
from dragoman.text.storage import unpack_text
from dragoman_engines.contract import SentencePair

_IS_TRANSLATED = "origin NOT IN ('pseudo', 'copy')"
_UNITS = """
SELECT u.document_id, u.number, u.address, u.source, d.format FROM json_each(?)
CROSS JOIN units AS u ON u.document_id = json_extract(value, '$[0]') AND u.number = json_extract(value, '$[1]')
CROSS JOIN documents AS d ON d.id = u.document_id
"""
_BESIDE = f"""
SELECT u.address, s.source, s.source_tags, iif({_IS_TRANSLATED}, s.target, NULL), s.target_tags FROM shown_segments AS s
CROSS JOIN units AS u ON u.document_id = s.document_id AND u.number = s.unit
WHERE s.document_id = ? AND (s.unit, s.span_start) {{0}} (?, ?) ORDER BY s.unit {{1}}, s.span_start {{1}} LIMIT {REACH}
"""


def to_draft(library: Library, segments: Sequence[Row]) -> list[Segment]:
    """Return the segments as the pipeline drafts them: labels with their neighbours, and speech marked as such."""
    wanted = json.dumps(list({(row.document_id, row.unit) for row in segments}))
    units = {(document, unit): rest for document, unit, *rest in library.connection.execute(_UNITS, (wanted,))}
    placed = []
    for row, segment in zip(segments, in_contexts(library, segments), strict=True):
        address, paragraph, format_name = units.get((row.document_id, row.unit), ("", "", ""))
        if is_label(row.source):
            before, after = _beside(library, row, "<", "DESC")[::-1], _beside(library, row, ">", "ASC")
            segment = among(segment, address, before, after)
        is_spoken = is_speech(row.source.plain, paragraph, row.span.end, format_name)
        placed.append(replace(segment, is_speech=is_spoken, is_software=format_name in SOFTWARE_FORMATS))
    return placed


def translated_so_far(library: Library, project_id: int) -> TranslatedSoFar:
    """Return samples of the project's confirmed segments and of its drafts. Each is read only if it is asked for."""

    def sample(condition: str) -> Iterator[SentencePair]:
        limited = f"{condition} AND digest LIMIT {SAMPLE}"
        found = select_in_project(library, project_id, "s.source, s.target", limited, table="segments").fetchall()
        yield from map(SentencePair._make, found)

    return TranslatedSoFar(sample(CONFIRMED_SQL), sample(f"NOT {CONFIRMED_SQL} AND {_IS_TRANSLATED}"))


def _beside(library: Library, row: Row, comparison: str, order: str) -> list[PlacedSegment]:
    found = library.connection.execute(_BESIDE.format(comparison, order), (row.document_id, row.unit, row.span.start))
    return [
        PlacedSegment(address, unpack_text(source, source_tags), unpack_text(target, tags) if target else None)
        for address, source, source_tags, target, tags in found
    ]
