"""Sources in which the translator has corrected a slip.

A correction stands only in the segment. Its unit keeps the file's wording, which is what a delivery writes back and
what a new version of the document is compared with.
"""

from collections.abc import Mapping
from typing import Any

from rapidfuzz.distance import Levenshtein

from dragoman.formats.units import Unit
from dragoman.library.database import Library
from dragoman.projects.counting import count_words
from dragoman.projects.documents import stored_units
from dragoman.projects.segments import SHOWN_TAG, Row, relabelled, repeat_of, row
from dragoman.projects.steps import Step
from dragoman.text.spans import Span, Spans
from dragoman.text.storage import pack_tags, unpack_text
from dragoman.text.tagged import Text

Columns = dict[str, Any]


def source_in_file(library: Library, segment: Row) -> Text:
    """Return a segment's source as the client's file has it."""
    unit = stored_units(library, segment.document_id, segment.unit)[segment.unit]
    return Spans(unit.source, unit.divisible).segment(segment.span)


def wording_columns(project_id: int, source: Text, key: str) -> Columns:
    """Return the columns of `segments` that follow from a source's wording."""
    repeat, words = repeat_of(project_id, source, key), count_words(source)
    return {"source": source.plain, "source_tags": pack_tags(source), "repeat": repeat, "words": words}


def parse_with_tags(typed: str, like: Text) -> Text:
    """Read a text that was typed with <1> for its tags. What looks like a tag that `like` lacks is text."""
    known = {str(tag): tag for tag in like.tags}
    return Text.of(known.get(piece, piece) for piece in SHOWN_TAG.split(typed))


def set_correction_aside(columns: Columns, unit: Unit, project_id: int) -> Columns:
    """Give a stored segment's columns the file's wording again. Return what they had instead, if it was corrected."""
    if columns["source"] == unit.source.plain and not unit.source.tags:
        return {}
    in_file = Spans(unit.source, unit.divisible).segment(Span(columns["span_start"], columns["span_end"]))
    if in_file.plain == columns["source"]:
        return {}
    wording = wording_columns(project_id, in_file, unit.key)
    correction = {name: columns[name] for name in wording}
    columns |= wording
    return correction


def with_correction(fresh: Columns, correction: Mapping[str, Any]) -> Columns:
    """Return a new version's columns for a segment, with the correction that its earlier version had."""
    if not correction:
        return fresh
    corrected, source = (unpack_text(each["source"], each["source_tags"]) for each in (correction, fresh))
    return {**fresh, **correction, "source_tags": pack_tags(relabelled(corrected, source))}


def offset_in_file(library: Library, segment: Row, offset: int) -> int:
    """Return the offset in the file's wording that an offset in the segment's own stands for."""
    return offset_in(source_in_file(library, segment).plain, segment.source.plain, offset)


def offset_in(other: str, own: str, offset: int) -> int:
    """Return the offset in another wording of a text that an offset in its own stands for."""
    for _, start, end, other_start, other_end in Levenshtein.opcodes(own, other).as_list() if offset > 0 else ():
        if start <= offset < end:
            return min(other_start + offset - start, other_end)
    return len(other) if offset > 0 else 0


def divided_wording(library: Library, segment: Row, offset: int) -> list[str]:
    """Return the wordings of the two parts of a corrected segment that is split at this offset, or else none."""
    plain = segment.source.plain
    return [] if plain == source_in_file(library, segment).plain else [plain[:offset].rstrip(), plain[offset:].lstrip()]


def joined_wording(library: Library, first: Row, second: Row, merged: str) -> str:
    """Return the file's wording of two segments that are merged, with the corrections of both."""
    head, tail = (source_in_file(library, part).plain for part in (first, second))
    if (head, tail) == (first.source.plain, second.source.plain):
        return merged
    return first.source.plain + merged[len(head) : len(merged) - len(tail)] + second.source.plain


def divide_correction(edit: Step, segment: Row, offset: int, second_id: int) -> None:
    """Give the two parts of a segment that was just split at this offset their shares of its correction."""
    for part_id, plain in zip((segment.id, second_id), divided_wording(edit.library, segment, offset), strict=False):
        _reword(edit, row(edit.library, part_id), plain)


def join_corrections(edit: Step, first: Row, second: Row) -> None:
    """Give a segment that was just merged with the next the corrections of both."""
    merged = row(edit.library, first.id)
    _reword(edit, merged, joined_wording(edit.library, first, second, merged.source.plain))


def reworded(source: Text, plain: str) -> Text:
    """Return a source in this wording, with its tags at the same words. A blank wording changes nothing."""
    if not plain.strip():
        return source
    for kind, start, end, new_start, new_end in reversed(Levenshtein.opcodes(source.plain, plain).as_list()):
        if kind != "equal":
            source = source.replaced(start, end, plain[new_start:new_end])
    return source


def _reword(edit: Step, segment: Row, plain: str) -> None:
    if (source := reworded(segment.source, plain)) != segment.source:
        edit.update("segments", segment.id, **wording_columns(segment.project_id, source, segment.key))
