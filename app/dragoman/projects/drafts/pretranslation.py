"""Drafting a project's segments while the translator goes on working."""

import math
import time
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from dragoman.formats.units import Origin, Status
from dragoman.library.database import Library
from dragoman.library.rows import pack_message, update
from dragoman.library.user_data import LAST_SEGMENT
from dragoman.pipeline.job import Draft, Job
from dragoman.pipeline.pipeline import Pipeline
from dragoman.projects.changes import log_change, revision_of
from dragoman.projects.checks.checking import clause_numbers, verdict_columns
from dragoman.projects.checks.comparing import check_usage, compared_segments
from dragoman.projects.drafts.renderings import corrected_drafts, unified_drafts
from dragoman.projects.drafts.surroundings import to_draft, translated_so_far
from dragoman.projects.examples import open_sources
from dragoman.projects.filtering import Filter, segment_ids
from dragoman.projects.history import had_target, keep_first_draft
from dragoman.projects.project import Project
from dragoman.projects.resources import open_terminology
from dragoman.projects.segments import Row, rows
from dragoman.projects.steps import target_columns
from dragoman.quality.checks import is_flagging
from dragoman.quality.profiles import profile_of
from dragoman.text.tagged import Text
from dragoman_engines.contract import Priority
from dragoman_messages.message import Message
from dragoman_messages.progress import Notify, Progress, no_notice, no_progress

_SOURCES_AT_ONCE = 1000  # each batch sees the edits and confirmations made before it starts
_SOURCES_AT_FIRST = 16  # about a screenful
_SAVED_AT_ONCE = 100
_SHARE_FOR_SAVING = 0.1  # of the time; so a model's drafts are saved one by one, and a memory's in batches


@dataclass
class Drafted:
    origins: Counter[Origin] = field(default_factory=Counter)  # Origin.NONE counts those that nothing could fill
    flagged: int = 0


def open_pipeline(
    library: Library,
    project: Project,
    progress: Progress = no_progress,
    notify: Notify = no_notice,
    *,
    job: Job | None = None,
    priority: Priority = Priority.BATCH,
) -> Pipeline:
    """Open a pipeline on the project's resources. Another job may choose another engine, but not another policy."""
    memories = open_sources(library, project)
    memories.parts[0].prepare(progress)
    job = replace(job or project.job, policy=project.job.policy)
    pipeline = Pipeline(job, memories, open_terminology(library, project), progress, notify, priority)
    pipeline.know_clauses(clause_numbers(library, project.id))
    return pipeline


def pretranslate(
    library: Library,
    project: Project,
    progress: Progress = no_progress,
    notify: Notify = no_notice,
    *,
    ids: Sequence[int] | None = None,
    job: Job | None = None,
    redo: bool = False,
    first: int | None = None,
) -> Drafted:
    """Fill the segments, of these or of all, that are empty or hold a trial's text. `redo` adds the untouched drafts.

    Drafts are saved as they come, so after a stop it goes on where it was. `first` is the segment at which a
    translator is waiting: work begins there, in small batches, as a model finishes a batch in no useful order.
    """
    if first is not None:
        order = segment_ids(library, project.id)
        ids = _from(first, order if ids is None else ids, order)
    wanted = open_segments(library, replace(project, job=job or project.job), ids, redo=redo)
    batches = list(_batches(wanted, _SOURCES_AT_ONCE if first is None else _SOURCES_AT_FIRST))
    total = sum(size for _, size in batches)
    drafted, done, size = Drafted(), 0, 0
    translating = Message("pipeline.translating")

    def overall(task: Message, part: int, whole: int) -> None:
        if task.code == translating.code:
            progress(task, done + size * part // max(whole, 1), total)
        elif done:
            # Each batch prepares again, which would start the estimate of the time left afresh.
            progress(translating, done, total)
        else:
            progress(task, part, whole)

    if batches:
        with open_pipeline(library, project, overall, notify, job=job) as pipeline:
            for batch, size in batches:
                progress(translating, done, total)
                _draft(library, project, pipeline, batch, drafted, redo)
                drafted.flagged += replace_drafts(library, project, corrected_drafts(library, project, pipeline, batch))
                done += size
            due = [segment_id for batch, _ in batches for segment_id in batch]
            drafted.flagged += _unify(library, project, pipeline, due, is_watched=first is not None)
            if drafted.origins.total() > drafted.origins[Origin.NONE] and (usage := pipeline.usage_checker()):
                changed = check_usage(library, project, usage, compared_segments(library, project), set(due))
                for row in rows(library, changed.segments):
                    drafted.flagged += {finding.check for finding in row.findings if is_flagging(finding)} == {"usage"}
    return drafted


def open_segments(
    library: Library, project: Project, ids: Sequence[int] | None, *, redo: bool = False
) -> Iterator[Row]:
    """Return the segments, of these or of all, that a pre-translation would draft."""
    if ids is None:
        ids = segment_ids(library, project.id, Filter(statuses=frozenset({Status.NEW, Status.DRAFT})))
    return (row for row in rows(library, ids) if _is_open(row, project.job, redo))


def redraft(library: Library, project: Project, pipeline: Pipeline, ids: Sequence[int]) -> Drafted:
    """Draft these again with a pipeline that stays open, unless a person has touched them by now."""
    drafted = Drafted()
    _draft(library, project, pipeline, [row.id for row in rows(library, ids) if not row.touched], drafted, redo=True)
    unified = unified_drafts(library, project, pipeline, ids, with_each_other=False)
    drafted.flagged += replace_drafts(library, project, unified, is_first=True)
    drafted.flagged += replace_drafts(library, project, corrected_drafts(library, project, pipeline, ids))
    return drafted


def follow_translator(
    library: Library, project: Project, pipeline: Pipeline, ids: Sequence[int], until: float = math.inf
) -> dict[int, Draft]:
    """Bring these untouched drafts in line with what is confirmed now, and return those that this changes.

    One that is ready only after the time `until` is not stored, as somebody may be reading the draft by then.
    """
    changed = {}
    for row, draft in corrected_drafts(library, project, pipeline, ids):
        changed[row.id] = draft
        if time.time() < until:
            replace_drafts(library, project, [(row, draft)])
    return changed


def _unify(library: Library, project: Project, pipeline: Pipeline, ids: Sequence[int], *, is_watched: bool) -> int:
    """Give each term one rendering, but leave a draft that the editor is on. Return how many more are flagged."""
    unified = list(unified_drafts(library, project, pipeline, ids, with_each_other=True))
    being_read = LAST_SEGMENT.get(project.uid) if is_watched and unified else None
    unified = [(row, draft) for row, draft in unified if row.id != being_read]
    flagged = replace_drafts(library, project, unified, is_first=True)
    changed = [row.id for row, _ in unified]
    return flagged + replace_drafts(library, project, corrected_drafts(library, project, pipeline, changed))


def replace_drafts(
    library: Library, project: Project, drafts: Iterable[tuple[Row, Draft]], *, is_first: bool = False
) -> int:
    """Store drafts in place of standing ones, and return how many more are flagged than before."""
    flagged = 0
    for row, draft in drafts:
        counted = Drafted()
        _save(library, project, [(row, draft)], counted, is_first)
        flagged += counted.flagged - row.flagged * counted.origins.total()
    return flagged


def _is_open(row: Row, job: Job, redo: bool) -> bool:
    if row.is_finished:
        return False
    if row.target.is_blank:
        return True
    is_stand_in = _is_trial(row.origin, row.reason) and row.origin.value != job.engine.value
    if row.origin is Origin.PSEUDO and is_stand_in:
        return True
    return not row.touched and row.origin is not Origin.REPEAT and (redo or is_stand_in)


def _is_trial(origin: Origin, reason: str) -> bool:
    """Tell whether a draft is a trial's stand-in. A copy that is meant as the translation has a reason."""
    return origin is Origin.PSEUDO or (origin is Origin.COPY and not reason)


def _from(first: int, ids: Sequence[int], order: list[int]) -> list[int]:
    """Put the ids in reading order, beginning at `first` and going round the end."""
    at, wanted = order.index(first) if first in order else 0, set(ids)
    return [segment_id for segment_id in order[at:] + order[:at] if segment_id in wanted]


def _batches(segments: Iterable[Row], count: int) -> Iterator[tuple[list[int], int]]:
    """Yield batches of ids with their number of characters. Repeats stay together, so that they are translated once."""
    repeats: dict[int, tuple[list[int], int]] = {}
    for row in segments:
        repeats.setdefault(row.repeat, ([], len(row.source.plain)))[0].append(row.id)
    groups = list(repeats.values())
    while batch := groups[:count]:
        groups, count = groups[count:], min(6 * count, _SOURCES_AT_ONCE)
        yield [segment_id for ids, _ in batch for segment_id in ids], sum(size for _, size in batch)


def _draft(
    library: Library, project: Project, pipeline: Pipeline, ids: Sequence[int], drafted: Drafted, redo: bool
) -> None:
    segments = [row for row in rows(library, ids) if _is_open(row, pipeline.job, redo)]
    unsaved: list[tuple[Row, Draft]] = []
    began, spent_saving = time.monotonic(), 0.0
    try:
        for index, draft in pipeline.draft(to_draft(library, segments), translated_so_far(library, project.id)):
            unsaved.append((segments[index], draft))
            now = time.monotonic()
            if len(unsaved) >= _SAVED_AT_ONCE or spent_saving <= _SHARE_FOR_SAVING * (now - began):
                batch, unsaved = unsaved, []
                _save(library, project, batch, drafted)
                spent_saving += time.monotonic() - now
    finally:
        _save(library, project, unsaved, drafted)


def _save(
    library: Library, project: Project, drafts: Sequence[tuple[Row, Draft]], drafted: Drafted, is_first: bool = True
) -> None:
    saved = []
    with library.transaction(background=True) as connection:
        revision, profile = revision_of(library, project.id) + 1, profile_of(library, project.id)
        for row, draft in drafts:
            query = "SELECT dismissed FROM segments WHERE id = ? AND revision = ?"
            unchanged = connection.execute(query, (row.id, row.revision)).fetchone()
            if not unchanged:
                continue
            if draft.target is None or draft.target.is_blank:
                if _is_trial(row.origin, row.reason):
                    empty = {"status": Status.NEW, "origin": Origin.NONE, "touched": False, "revision": revision}
                    update(library, "segments", row.id, target_columns(Text()) | empty)
                    saved.append(row.id)
                if row.target.is_blank or _is_trial(row.origin, row.reason):
                    drafted.origins[Origin.NONE] += 1
                continue
            checked = verdict_columns(draft.target, draft.verdict, unchanged[0], profile)
            # The client's profile decides whether it is flagged, and so whether a context match is confirmed.
            shown = replace(draft, verdict=replace(draft.verdict, findings=profile.applied(draft.findings)))
            _store(library, row.id, shown, draft.target, revision, checked)
            if is_first:
                keep_first_draft(library, row.id, draft.target, shown)
            saved.append(row.id)
            drafted.origins[draft.origin] += 1
            drafted.flagged += shown.flagged
        if saved:
            log_change(library, project.id, saved)


def _store(
    library: Library, segment_id: int, draft: Draft, target: Text, revision: int, checked: dict[str, object]
) -> None:
    columns = target_columns(target) | checked
    if _is_trial(draft.origin, draft.reason):
        columns["checked"] = None
    columns |= {"status": draft.status, "origin": draft.origin, "match": draft.match}
    columns["reason"] = pack_message(draft.reason)
    if had_target(library, segment_id, target):
        # A person has cleared this very text, so only a person may confirm it again.
        columns["status"] = Status.DRAFT
    columns |= {"touched": False, "revision": revision, "author": "", "edited": time.time()}
    update(library, "segments", segment_id, columns)
