"""Splitting and merging segments, within their paragraph."""

from dragoman.formats.units import Origin, Unit
from dragoman.library.database import Library
from dragoman.projects.changes import Changed
from dragoman.projects.corrected_sources import divide_correction, join_corrections, offset_in_file, wording_columns
from dragoman.projects.counting import count_words
from dragoman.projects.documents import stored_units
from dragoman.projects.edits.editing import editable
from dragoman.projects.history import history_of
from dragoman.projects.offers import merge_offers, offers_of, pack_offers, split_offers
from dragoman.projects.segments import Row, neighbour
from dragoman.projects.steps import Step, segment_step
from dragoman.text.spans import Span, Spans
from dragoman.text.tagged import Tag, TagKind, Text
from dragoman_messages.errors import DragomanError
from dragoman_messages.message import Message


def split_segment(library: Library, segment_id: int, offset: int) -> Changed:
    """Cut before the character at this offset of the source's plain text. The target stays with the first part."""
    with segment_step(library, segment_id, Message("projects.step.split")) as (edit, segment):
        unit = _unit(library, editable(segment))
        spans = Spans(unit.source, unit.divisible)
        parts = spans.between([spans.position(segment.span, offset_in_file(library, segment, offset))], segment.span)
        if len(parts) != 2:
            raise DragomanError("projects.cannot-split")
        first, second = (source_columns(segment.project_id, span, spans.segment(span), unit.key) for span in parts)
        target = _renumbered(segment.target, unit, segment.span, parts[0])
        head, tail = map(pack_offers, split_offers(offers_of(segment), count_words(spans.segment(parts[0]))))
        # The second part gets a letter, or else the numbers that an earlier merge took in.
        numbers = _numbers_taken(library, segment)
        _reshape(edit, segment, first | {"offered": head, "numbers": min(numbers, 1)}, target, Origin.PERSON)
        place = {"document_id": segment.document_id, "unit": segment.unit}
        second_id = edit.insert("segments", place | second | {"offered": tail, "numbers": max(numbers - 1, 0)})
        second_start = len(segment.source.plain) - len(spans.segment(parts[1]).plain)
        for mark in segment.marks:
            if mark.in_source and (span := mark.span_in(segment.source.plain)) and span[0] >= second_start:
                edit.update("marks", mark.id, segment_id=second_id)
        divide_correction(edit, segment, offset, second_id)
    return edit.changed


def merge_with_next(library: Library, segment_id: int) -> Changed:
    """Merge a segment with the next. Their targets are joined, and so are their comments, marks and history."""
    with segment_step(library, segment_id, Message("projects.step.merge")) as (edit, first):
        second = neighbour(library, editable(first), after=True)
        unit = _unit(library, first)
        if second is None or second.unit != first.unit:
            raise DragomanError("projects.cannot-merge")
        editable(second)
        spans = Spans(unit.source, unit.divisible)
        (span,) = spans.between([], Span(first.span.start, second.span.end))
        origin = first.origin if first.origin is second.origin else Origin.PERSON
        columns = source_columns(first.project_id, span, spans.segment(span), unit.key)
        columns["offered"] = pack_offers(merge_offers(offers_of(first), offers_of(second)))
        columns["numbers"] = _numbers_taken(library, first) + _numbers_taken(library, second)
        target = _with_tags_as_before(library, first, spans.segment(span), _joined(unit, span, first, second))
        _reshape(edit, first, columns, target, origin)
        edit.write(second, Text())
        for table in ("comments", "marks", "history"):
            query = f"SELECT id FROM {table} WHERE segment_id = ?"
            for (moved,) in library.connection.execute(query, (second.id,)).fetchall():
                edit.update(table, moved, segment_id=first.id)
        edit.delete("drafts", second.id)
        edit.delete("segments", second.id)
        join_corrections(edit, first, second)
    return edit.changed


def source_columns(project_id: int, span: Span, source: Text, key: str) -> dict[str, object]:
    """Return the columns of `segments` that follow from a source."""
    return {"span_start": span.start, "span_end": span.end, **wording_columns(project_id, source, key)}


def _unit(library: Library, segment: Row) -> Unit:
    unit = stored_units(library, segment.document_id, segment.unit)[segment.unit]
    if unit.fixed:
        raise DragomanError("projects.fixed-bounds")
    return unit


def _numbers_taken(library: Library, segment: Row) -> int:
    return int(library.connection.execute("SELECT numbers FROM segments WHERE id = ?", (segment.id,)).fetchone()[0])


def _reshape(edit: Step, segment: Row, columns: dict[str, object], target: Text, origin: Origin) -> None:
    fresh = {"match": None, "checked": None, "exception": False, "touched": not target.is_blank}
    edit.write(segment, target, Origin.NONE if target.is_blank else origin, **columns | fresh)
    edit.delete("drafts", segment.id)
    edit.layout = True


def _joined(unit: Unit, merged: Span, first: Row, second: Row) -> Text:
    if first.target.is_blank or second.target.is_blank:
        only = second if first.target.is_blank else first
        return _renumbered(only.target, unit, only.span, merged)
    # With the merged source taken for a paragraph, the spaces and tags between the two come back as at export.
    spans = Spans(unit.source, unit.divisible)
    divisible = {shown for own, shown in _numbers(unit, merged).items() if own in unit.divisible}
    inside = [atom for atom in spans.atoms[merged.start : merged.end] if isinstance(atom, Tag)]
    closed, opened = ({tag.number for tag in inside if tag.kind is kind} for kind in (TagKind.CLOSE, TagKind.OPEN))
    shift = len(closed - opened) - merged.start
    targets = {Span(part.span.start + shift, part.span.end + shift): part.target for part in (first, second)}
    return Spans(spans.segment(merged), divisible).assemble(targets)


def _with_tags_as_before(library: Library, first: Row, source: Text, target: Text) -> Text:
    """Return the target with the tags that a split took from it, if its wording is still the same."""
    wanted = {(tag.kind, tag.number) for tag in (*source.tags, *(it for it in target.tags if it.is_added))}
    earlier = (each.target for each in history_of(library, first.id) if each.target.plain == target.plain)
    return next((text for text in (target, *earlier) if {(it.kind, it.number) for it in text.tags} == wanted), target)


def _renumbered(target: Text, unit: Unit, old: Span, new: Span) -> Text:
    """Give a target's tags the numbers that they have in the new span, and drop those that it lacks."""
    now = _numbers(unit, new)
    numbers = {shown: now[own] for own, shown in _numbers(unit, old).items() if own in now}
    numbers |= {tag.number: tag.number for tag in target.tags if tag.is_added}
    return Text(
        target.plain, tuple(tag._replace(number=numbers[tag.number]) for tag in target.tags if tag.number in numbers)
    )


def _numbers(unit: Unit, span: Span) -> dict[int, int]:
    """Return the number that the translator sees for each of the unit's tags in the span."""
    marked = Text(unit.source.plain, tuple(tag._replace(label=str(tag.number)) for tag in unit.source.tags))
    return {int(tag.label): tag.number for tag in Spans(marked, unit.divisible).segment(span).tags}
