"""Splitting and merging any segment. An SDLXLIFF sets its own bounds, so there the file is changed and read again."""

from collections.abc import Callable, Sequence
from functools import partial

from dragoman.formats.reading import read_bytes
from dragoman.formats.tracking import with_decisions
from dragoman.formats.units import Origin, Status, Unit
from dragoman.library.database import Library
from dragoman.pipeline.files.file_segments import segments_of
from dragoman.projects.changes import Changed, revision_of
from dragoman.projects.corrected_sources import (
    divided_wording,
    joined_wording,
    offset_in_file,
    reworded,
    wording_columns,
)
from dragoman.projects.documents import ProjectDocument, list_documents, stored_units
from dragoman.projects.edits import split_merge
from dragoman.projects.edits.editing import editable
from dragoman.projects.filtering import Filter, segment_ids
from dragoman.projects.history import successor_of
from dragoman.projects.intake.adding import read_again, replace_original
from dragoman.projects.intake.segmenting import Segmenter
from dragoman.projects.intake.versions import (
    Columns,
    EarlierVersion,
    NewSegment,
    NewVersion,
    OldSegment,
    with_same_source,
)
from dragoman.projects.project import get_project
from dragoman.projects.review.decisions import decisions_of
from dragoman.projects.segments import Row, neighbour, row
from dragoman.projects.steps import target_columns
from dragoman.text.spreading import seam
from dragoman.text.tagged import Part, Tag, TagKind, Text
from dragoman_messages.errors import DragomanError
from dragoman_messages.message import Message

CUT_IN_THE_FILE = "SDLXLIFF"


def split(library: Library, segment_id: int, offset: int) -> Changed:
    """Cut before the character at this offset of the source's plain text. The target stays with the first part."""
    segment = editable(row(library, segment_id))
    if _document_of(library, segment).format != CUT_IN_THE_FILE:
        return split_merge.split_segment(library, segment_id, offset)
    from dragoman.formats.xliff.recutting import split_in_file

    cut = partial(split_in_file, offset=offset_in_file(library, segment, offset))
    wordings = divided_wording(library, segment, offset)
    return _recut(library, segment, cut, lambda _: wordings, Message("projects.step.split"), 1, 2)


def merge(library: Library, segment_id: int) -> Changed:
    """Merge a segment with the next of its paragraph."""
    segment = editable(row(library, segment_id))
    if _document_of(library, segment).format != CUT_IN_THE_FILE:
        return split_merge.merge_with_next(library, segment_id)
    from dragoman.formats.xliff.recutting import merge_in_file

    if not (following := neighbour(library, segment, after=True)):
        raise DragomanError("projects.cannot-merge")
    joined = partial(joined_wording, library, segment, editable(following))
    return _recut(library, segment, merge_in_file, lambda plain: [joined(plain)], Message("projects.step.merge"), 2, 1)


def _document_of(library: Library, segment: Row) -> ProjectDocument:
    return next(each for each in list_documents(library, segment.project_id) if each.id == segment.document_id)


def _recut(
    library: Library,
    segment: Row,
    cut: Callable[[bytes, str, str], bytes],
    corrected: Callable[[str], Sequence[str]],
    label: Message,
    before: int,
    after: int,
) -> Changed:
    """Replace the document by one in which so many segments, from this one on, have become so many.

    `corrected` is given the file's wording of the first of those, and returns their sources with the corrections.
    """
    project = get_project(library, segment.project_id)
    source_language, language = project.job.languages
    document, original = read_again(library, project, _document_of(library, segment))
    segment = row(library, successor_of(library, segment.id) or 0) if document.id != segment.document_id else segment
    address = stored_units(library, document.id, segment.unit)[segment.unit].address
    at = [unit.address for unit in original.units].index(address)
    recut = read_bytes(document.name, cut(original.data, language, address), language, as_format=original.format)
    decisions = decisions_of(library, document)
    may_renumber = after == 2 and segment.source.tags and not all(decisions.values())
    # Tags that the source lacks are numbered by their order in the file, which a rejection must not change.
    if may_renumber and _own_tags(with_decisions(recut, decisions, language).units[at]) != _own_tags(recut.units[at]):
        raise DragomanError("revising.split-after-rejection")
    segments, segmenter = segments_of(recut, source_language), Segmenter(library, project)

    def match(earlier: EarlierVersion) -> NewVersion:
        olds, fresh = earlier.segments, list(map(segmenter.columns, segments))
        for place, plain in enumerate(corrected(segments[at].source.plain), at):
            fresh[place] |= wording_columns(
                project.id, reworded(segments[place].source, plain), segments[place].unit.key
            )
        staying = zip([*olds[:at], *olds[at + before :]], [*fresh[:at], *fresh[at + after :]], strict=True)
        carried = [with_same_source(old, columns | old.numbering, is_same_file=True) for old, columns in staying]
        parts = olds[at : at + before]
        numbers = sum(old.columns["numbers"] for old in parts)
        first = _with_work(fresh[at], parts, original.units[at : at + before], segments[at].unit)
        first |= {"first_id": parts[0].known_as, "numbers": numbers if after == 1 else min(numbers, 1)}
        made = [NewSegment(first, parts, changed=True, displaced=True, keeps_decisions=True)]
        if after == 2:
            made[0].marks, later = _divided_marks(row(library, segment.id), len(fresh[at + 1]["source"]))
            made.append(NewSegment(fresh[at + 1] | {"numbers": max(numbers - 1, 0)}, marks=later))
        carried[at:at] = made
        return NewVersion(segments, carried)

    done = replace_original(library, project, document, recut, match, label)
    ids = segment_ids(library, project.id, Filter(done.document.id))[at : at + after]
    return Changed(revision_of(library, project.id), tuple(ids), layout=True)


def _own_tags(unit: Unit) -> list[Tag]:
    of_source = {tag.number for tag in unit.source.tags}
    return [tag.at(0) for tag in (unit.target.tags if unit.target else ()) if tag.number not in of_source]


def _divided_marks(segment: Row, second_length: int) -> tuple[list[int], list[int]]:
    """Return the ids of the marks for each part of a split."""
    plain = segment.source.plain
    spans = {mark.id: mark.span_in(plain) for mark in segment.marks if mark.in_source}
    later = [mark_id for mark_id, span in spans.items() if span and span[0] >= len(plain) - second_length]
    return [mark.id for mark in segment.marks if mark.id not in later], later


def _with_work(fresh: Columns, olds: Sequence[OldSegment], units: Sequence[Unit], new: Unit) -> Columns:
    """Return the columns of the first part, or of the merged segment, with the targets as they are now."""
    if all(old.target == (unit.target or Text()) for old, unit in zip(olds, units, strict=True)):
        return fresh
    first, *others = (
        _renumbered(old.target, unit, new, is_second=old is not olds[0]) for old, unit in zip(olds, units, strict=True)
    )
    parts: list[Part] = list(first.parts())
    for second in others:
        if parts and not second.is_blank:
            tags = new.source.tags
            between = tags[len(units[0].source.tags) : len(tags) - len(units[1].source.tags)]
            is_spaced = first.plain[-1:].isspace() or second.plain[:1].isspace()
            parts += [*between, "" if is_spaced else seam(first.plain, second.plain)]
        parts += second.parts()
    target = Text.of(parts)
    origins = {old.columns["origin"] or Origin.REPEAT for old in olds if not old.target.is_blank}
    work = {name: olds[0].columns[name] for name in ("author", "edited")}
    work |= {"touched": True, "revision": max(1, *(old.columns["revision"] for old in olds)), "match": None}
    if target.is_blank:
        return fresh | work | target_columns(target) | {"status": Status.NEW, "origin": Origin.NONE}
    origin = origins.pop() if len(origins) == 1 else Origin.PERSON
    return fresh | work | target_columns(target) | {"status": Status.DRAFT, "origin": origin}


def _renumbered(target: Text, old: Unit, new: Unit, *, is_second: bool) -> Text:
    """Give a target's tags the numbers that they have in the new unit. One that neither of its sides has is dropped.

    The file keeps tags in their order, so the old unit's are the first of the new one's, or else the last.
    """
    sides = [(old.source, new.source)]
    if old.target and new.target and old.status is not Status.NEW:
        sides.append((old.target, new.target))
    now: dict[tuple[TagKind, int], Tag] = {}
    way = -1 if is_second else 1
    for before, after in sides:
        now |= {
            (one.kind, one.number): other for one, other in zip(before.tags[::way], after.tags[::way], strict=False)
        }
    return Text.of(
        part if isinstance(part, str) or part.is_added else now.get((part.kind, part.number), "")
        for part in target.parts()
    )
