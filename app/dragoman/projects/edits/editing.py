"""What a translator does to targets. Each function is one step to undo."""

import json
import time
from collections.abc import Callable, Sequence
from enum import StrEnum

from dragoman.formats.units import Origin, Status
from dragoman.library.database import GAP_SECONDS, Library
from dragoman.projects.changes import Changed, revision_of
from dragoman.projects.history import had_target
from dragoman.projects.offers import offers_of
from dragoman.projects.repeats import is_propagated, kept_drafts, outdated_translations, propagate, segments_with_source
from dragoman.projects.segments import Row, digest, row, rows
from dragoman.projects.steps import Step, segment_step, step, target_columns
from dragoman.text.emphasis import without_empty_added
from dragoman.text.tagged import Text
from dragoman_messages.errors import DragomanError
from dragoman_messages.message import Message

BATCH_SIZE = 500


class Propagation(StrEnum):
    """Which repeats take a confirmed translation. Locked and reviewed ones never do."""

    NONE = "none"  # this segment is an exception, now and when it is confirmed again
    UNTOUCHED = "untouched"  # those that no person has edited or confirmed
    ALL = "all"  # the others too, but for exceptions


def save_target(
    library: Library,
    segment_id: int,
    target: Text,
    origin: Origin = Origin.PERSON,
    match: int | None = None,
    *,
    joining: bool = True,
) -> Changed:
    """Save typing as a draft or, with its origin and score, a suggestion that the translator chose.

    Typing on in one segment stays one step; with `joining` off, a new one begins.
    """
    typing = origin is Origin.PERSON
    with library.transaction():
        segment = editable(row(library, segment_id))
        label = Message("projects.step.typing" if typing else "projects.step.apply-suggestion")
        with step(library, segment.project_id, label, segment_id if typing else None, joining=joining) as edit:
            if target != segment.target:
                # The memory offers a segment its own earlier translation too, which is no new start.
                is_edit = typing or had_target(library, segment_id, target, confirmed=True)
                write = edit.write if is_edit else edit.offer
                write(segment, target, origin, match=segment.match if typing else match)
    return edit.changed


def confirm(
    library: Library,
    segment_id: int,
    target: Text | None = None,
    *,
    propagation: Propagation | None = None,
    reviewed: bool = False,
) -> Changed:
    """Confirm the segment, with this target if one is given: it enters the memory and goes to its repeats."""
    with segment_step(library, segment_id, Message("projects.step.confirm")) as (edit, segment):
        editable(segment)
        target = without_empty_added(segment.target if target is None else target)
        if target.is_blank:
            raise DragomanError("projects.confirm-empty")
        if target != segment.target:
            edit.write(segment, target)
            segment = row(library, segment_id)
        confirm_rows(edit, [segment], Status.REVIEWED if reviewed else Status.CONFIRMED, propagation)
    return edit.changed


def confirm_segments(library: Library, project_id: int, ids: Sequence[int], *, reviewed: bool = False) -> Changed:
    """Confirm many segments as one step, passing over the empty and the locked."""
    status = Status.REVIEWED if reviewed else Status.CONFIRMED

    def act(edit: Step, batch: list[Row]) -> None:
        confirm_rows(edit, [it for it in batch if it.status is not Status.LOCKED and not it.target.is_blank], status)

    label = Message("projects.step.mark-reviewed" if reviewed else "projects.step.confirm")
    return edit_in_batches(library, project_id, ids, label, act)


def confirm_rows(edit: Step, segments: Sequence[Row], status: Status, propagation: Propagation | None = None) -> None:
    """Confirm segments within a step, and give their targets to the memory and to their repeats."""
    confirmed = []
    for segment in segments:
        exception = segment.exception if propagation is None else propagation is Propagation.NONE
        # A reviewer's approval is not undone by the translator passing through.
        kept = Status.REVIEWED if segment.status is Status.REVIEWED else status
        edit.set(segment, status=kept, exception=exception)
        confirmed.append(segment.id)
        # A context match says nothing of the repeats in other contexts.
        by_context = segment.origin is Origin.MEMORY and (segment.match or 0) > 100 and propagation is None
        if exception and not segment.exception:
            _leave_repeats_as_they_were(edit, segment)
        elif segment.repeated and not exception and not by_context:
            _propagate(edit, segment)
        if propagation is Propagation.ALL:
            for other in list(rows(edit.library, differing_repeats(edit.library, segment))):
                status_there = Status.CONFIRMED if other.is_finished else Status.DRAFT
                # Where the source was first translated, the work that went into it still counts.
                is_own_work = other.is_finished and offers_of(other)[0].origin is not Origin.REPEAT
                write = edit.write if is_own_work else edit.offer
                write(other, segment.target, Origin.REPEAT, status=status_there, match=100)
                if other.is_finished:
                    confirmed.append(other.id)
    edit.remember(confirmed)


def differing_repeats(library: Library, segment: Row) -> list[int]:
    """Return the repeats that have another translation of their own, which only Propagation.ALL would change."""
    differing = "(touched OR match > 100) AND digest != ? AND NOT exception AND status NOT IN ('reviewed', 'locked')"
    found = segments_with_source(library, segment.repeat, differing, digest(segment.target))
    return [segment_id for segment_id in found if segment_id != segment.id]


def unconfirm(library: Library, project_id: int, ids: Sequence[int]) -> Changed:
    def act(edit: Step, segment: Row) -> None:
        if segment.status in (Status.CONFIRMED, Status.REVIEWED):
            edit.set(segment, status=Status.DRAFT)

    return edit_each(library, project_id, ids, Message("projects.step.mark-draft"), act)


def copy_source(library: Library, project_id: int, ids: Sequence[int]) -> Changed:
    def act(edit: Step, segment: Row) -> None:
        if segment.status is not Status.LOCKED and segment.target != segment.source:
            edit.write(segment, segment.source, Origin.COPY, match=None)

    return edit_each(library, project_id, ids, Message("projects.step.copy-source"), act)


def clear_targets(library: Library, project_id: int, ids: Sequence[int]) -> Changed:
    """Empty the targets. They stay so until a person or a new pre-translation fills them."""

    def act(edit: Step, segment: Row) -> None:
        if segment.status is not Status.LOCKED and not segment.target.is_blank:
            edit.write(segment, Text(), Origin.NONE, match=None)

    return edit_each(library, project_id, ids, Message("projects.step.clear"), act)


def lock(library: Library, project_id: int, ids: Sequence[int]) -> Changed:
    def act(edit: Step, segment: Row) -> None:
        if segment.status is not Status.LOCKED:
            edit.set(segment, status=Status.LOCKED, unlocked_status=segment.status)

    return edit_each(library, project_id, ids, Message("projects.step.lock"), act)


def unlock(library: Library, project_id: int, ids: Sequence[int]) -> Changed:
    """Take the translator's lock off the segments. What the client's file locks stays locked."""

    def act(edit: Step, segment: Row) -> None:
        if segment.unlocked_status:
            edit.set(segment, status=segment.unlocked_status, unlocked_status=None)

    return edit_each(library, project_id, ids, Message("projects.step.unlock"), act)


def editable(segment: Row) -> Row:
    """Return the segment, or refuse it if it is locked."""
    if segment.status is Status.LOCKED:
        raise DragomanError("projects.locked" if segment.unlocked_status else "projects.locked-in-file")
    return segment


def edit_each(
    library: Library, project_id: int, ids: Sequence[int], label: Message, act: Callable[[Step, Row], None]
) -> Changed:
    """Call `act` on each of the segments, as one step to undo."""

    def act_on_all(edit: Step, batch: list[Row]) -> None:
        for segment in batch:
            act(edit, segment)

    return edit_in_batches(library, project_id, ids, label, act_on_all)


def _propagate(edit: Step, segment: Row) -> None:
    columns = target_columns(segment.target)
    if not is_propagated(edit.library, segment.repeat, columns["digest"]):
        edit.keep("propagated", segment.repeat)
        propagate(edit.library, edit.project_id, segment.repeat, columns)
        edit.repeats.add(segment.repeat)
        # They would show again if this translation were taken back.
        for overruled in kept_drafts(edit.library, segment.repeat):
            edit.drop_draft(overruled)


def _leave_repeats_as_they_were(edit: Step, segment: Row) -> None:
    """Let the repeats keep, as their own, a translation that they had only from this new exception."""
    outdated = outdated_translations(edit.library, [segment.repeat])
    if outdated and not outdated[0].successor and outdated[0].suspended_by in (None, segment.id):
        edit.leave_to_repeats(segment.repeat)


def edit_in_batches(
    library: Library, project_id: int, ids: Sequence[int], label: Message, act: Callable[[Step, list[Row]], None]
) -> Changed:
    """Call `act` on the segments batch by batch, so that typing in a window can be saved in between.

    It is one step to undo, unless another edit comes in between.
    """
    batches = _batches(library, project_id, ids)
    changed: list[int] = []
    earlier = None
    for batch in batches:
        if batch is not batches[0]:
            time.sleep(GAP_SECONDS)
        with step(library, project_id, label) as edit:
            if earlier:
                edit.go_on_from(earlier)
            act(edit, list(rows(library, batch)))
        if edit.changed.segments:
            earlier = edit
            changed += edit.changed.segments
    return Changed(edit.changed.revision if batches else revision_of(library, project_id), tuple(changed))


def _batches(library: Library, project_id: int, ids: Sequence[int]) -> list[list[int]]:
    """Divide the segments into batches. Repeats stay together, as confirming one changes what the others show."""
    query = """
        SELECT s.id, repeat, project_id FROM json_each(?) AS wanted
        CROSS JOIN segments AS s ON s.id = wanted.value CROSS JOIN documents AS d ON d.id = s.document_id
    """
    found = library.connection.execute(query, (json.dumps(list(dict.fromkeys(ids))),)).fetchall()
    batches: list[list[int]] = []
    batch_of: dict[int, list[int]] = {}
    for segment_id, repeat, owner in found:
        if owner != project_id:
            raise DragomanError("projects.other-projects-segment", segment_id=segment_id)
        if repeat not in batch_of:
            if not batches or len(batches[-1]) >= BATCH_SIZE:
                batches.append([])
            batch_of[repeat] = batches[-1]
        batch_of[repeat].append(segment_id)
    return batches
