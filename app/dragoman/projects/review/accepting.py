"""Taking a reviewer's changes into the project."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from dragoman.formats.units import Status
from dragoman.library.database import Library
from dragoman.projects.edits.comments import insert_comment
from dragoman.projects.edits.editing import Propagation, confirm_rows
from dragoman.projects.numbering import Numbering
from dragoman.projects.repeats import segments_with_source
from dragoman.projects.review.changes import Change
from dragoman.projects.segments import Row, row, rows
from dragoman.projects.steps import Step, step
from dragoman_messages.errors import DragomanError
from dragoman_messages.message import Message


class Accepted(NamedTuple):
    changes: int
    repeats_changed: int  # other segments, which took a change because the user asked for that
    differing: tuple[str, ...]  # the numbers of the repeats that now differ from a segment that was changed
    leaders: tuple[int, ...]  # the ids of the segments that they differ from, for change_repeats


def accept(library: Library, project_id: int, changes: Iterable[Change], *, repeats: bool = False) -> Accepted:
    """Apply changes as one step. Their targets are confirmed, so the memory gets them. Comments become private ones.

    No other segment changes, unless `repeats` gives each new target to those with the same source too.
    """
    chosen = [(_checked(library, change), change) for change in changes]
    rewritten = {segment.id: change for segment, change in chosen if change.target is not None or change.finished}
    counts = Counter(change.number for _, change in chosen if change.target is not None)
    if twice := [number for number, count in counts.items() if count > 1]:
        raise DragomanError("projects.two-translations", number=twice[0])
    with step(library, project_id, Message("projects.step.accept-changes")) as edit:
        segments = [_checked(library, change) for change in rewritten.values()]
        # Otherwise they would follow the new wording, or lose the old one with it.
        for other in _repeats_of(library, segments):
            if not other.touched:
                edit.set(other)
        for segment, change in chosen:
            if change.target is not None:
                edit.write(segment, change.target, reason=Message("projects.changed-in-review"))
            for comment in change.comments:
                insert_comment(edit, segment.id, comment)
        finished = [segment.id for segment, change in chosen if change.finished]
        confirm_rows(edit, list(rows(library, finished)), Status.CONFIRMED)
        changed = [segment.id for segment, change in chosen if change.target is not None and segment.repeated]
        return _outcome(edit, len(chosen), changed, repeats=repeats)


def change_repeats(library: Library, project_id: int, leaders: Sequence[int]) -> Accepted:
    """Give the targets of these segments to their repeats, as one step."""
    with step(library, project_id, Message("projects.step.change-repeats")) as edit:
        return _outcome(edit, 0, leaders, repeats=True)


def _checked(library: Library, change: Change) -> Row:
    """Return a change's segment as it is now, or refuse the change if that differs from what it was compared with."""
    if change.segment is None:
        raise DragomanError("projects.change-without-segment")
    now, then = row(library, change.segment.id), change.segment
    lock_changed = (now.status is Status.LOCKED) != (then.status is Status.LOCKED)
    if lock_changed or (now.target, now.source) != (then.target, then.source):
        raise DragomanError("projects.changed-since-read", number=change.number)
    return now


def _repeats_of(library: Library, segments: Sequence[Row]) -> list[Row]:
    sources = {segment.repeat for segment in segments if segment.repeated}
    found = {segment_id for repeat in sources for segment_id in segments_with_source(library, repeat)}
    return list(rows(library, sorted(found - {segment.id for segment in segments})))


def _outcome(edit: Step, changes: int, changed: Sequence[int], *, repeats: bool) -> Accepted:
    library = edit.library
    by_source = defaultdict(list)
    for segment in rows(library, changed):
        by_source[segment.repeat].append(segment)
    leaders, differing, repeats_changed = [], [], 0
    for segments in by_source.values():
        wordings = {str(segment.target) for segment in segments}
        others = [other for other in _repeats_of(library, segments) if str(other.target) not in wordings]
        # Where the reviewer gave one source two translations, there is none to pass on.
        can_lead = len(wordings) == 1 and segments[0].is_finished and segments[0].status is not Status.LOCKED
        if repeats and can_lead and others:
            confirm_rows(edit, segments[:1], Status.CONFIRMED, Propagation.ALL)
            left = [it for it in rows(library, [other.id for other in others]) if str(it.target) not in wordings]
            repeats_changed, others = repeats_changed + len(others) - len(left), left
        elif can_lead and others:
            leaders.append(segments[0].id)
        differing += [other.id for other in others]
    numbering = Numbering(library, edit.project_id) if differing else None
    numbers = tuple(numbering.number_of(its) for its in sorted(differing)) if numbering else ()
    return Accepted(changes, repeats_changed, numbers, tuple(leaders))
