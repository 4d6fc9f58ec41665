"""Units as they read at this moment, with the place of each segment in them."""

import json
from collections.abc import Collection, Iterator, Mapping
from itertools import groupby
from typing import NamedTuple

from dragoman.formats.units import Status, Unit
from dragoman.library.database import Library
from dragoman.projects.documents import stored_units
from dragoman.projects.segments import Row, rows
from dragoman.text.nesting import well_nested, with_required_tags
from dragoman.text.spans import Spans
from dragoman.text.tagged import Part, Text

_START = "\U000dfff3"  # no text holds this, as Unicode has no characters in its plane


class UnitPart(NamedTuple):
    part: Part
    segment_id: int | None = None  # none between segments
    is_untranslated: bool = False


def unit_texts(
    library: Library, document_id: int, numbers: Collection[int], typed: Mapping[int, Text]
) -> dict[int, list[UnitPart]]:
    """Return these units with their targets, and the sources of segments that have none. `typed` is not saved yet."""
    if not numbers:
        return {}
    query = """
        SELECT s.id FROM json_each(?) AS wanted CROSS JOIN segments AS s ON s.document_id = ? AND s.unit = wanted.value
        ORDER BY s.unit, s.span_start
    """
    ids = [found for (found,) in library.connection.execute(query, (json.dumps(list(numbers)), document_id))]
    segments = {number: list(group) for number, group in groupby(rows(library, ids), lambda row: row.unit)}
    return {
        number: list(_parts(unit, segments.get(number, []), typed))
        for number in numbers
        for unit in stored_units(library, document_id, number).values()
    }


def _parts(unit: Unit, segments: list[Row], typed: Mapping[int, Text]) -> Iterator[UnitPart]:
    targets = [typed.get(row.id, row.target) for row in segments]
    texts = [row.source if target.is_blank else target for row, target in zip(segments, targets, strict=True)]
    marked = {row.span: Text.of([_START, *text.parts()]) for row, text in zip(segments, texts, strict=True)}
    # A translation that came with the file may have tags that its source lacks.
    allowed = [*unit.source.tags, *(tag for text in texts if unit.fixed for tag in text.tags if not tag.is_added)]
    whole = well_nested(Spans(unit.source, unit.divisible).assemble(marked), allowed, unit.divisible)
    following = zip(segments, targets, texts, strict=True)
    owner, left = UnitPart(""), 0  # the segment that is being read, and how many characters it still has
    for part in with_required_tags(whole, unit.source, unit.divisible).parts():
        if not isinstance(part, str):
            yield owner._replace(part=part)
            continue
        for at, piece in enumerate(part.split(_START)):
            if at and (found := next(following, None)):
                row, target, text = found
                owner, left = UnitPart("", row.id, target.is_blank and row.status is not Status.LOCKED), len(text.plain)
            if inside := piece[:left]:
                yield owner._replace(part=inside)
            if outside := piece[left:]:
                owner = UnitPart("")
                yield UnitPart(outside)
            left -= len(inside)
