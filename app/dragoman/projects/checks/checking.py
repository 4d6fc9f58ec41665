"""Checking a project's segments, and storing and dismissing what is found."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import nullcontext
from typing import TYPE_CHECKING

from dragoman.library.database import Library
from dragoman.library.rows import update
from dragoman.pipeline.job import Policy
from dragoman.projects.changes import Changed, log_change, revision_of
from dragoman.projects.checks.counts import count_columns
from dragoman.projects.edits.editing import edit_in_batches
from dragoman.projects.filtering import document_ids
from dragoman.projects.project import Project
from dragoman.projects.resources import attached_glossaries, open_terminology
from dragoman.projects.segments import Row, digest, pack_findings, row, rows, select_in_project
from dragoman.projects.steps import Step
from dragoman.quality.checks import all_checks, check_of, is_dismissable
from dragoman.quality.findings import Finding, Severity
from dragoman.quality.profiles import CheckProfile, profile_of
from dragoman.quality.verdict import Verdict
from dragoman.text.tagged import Text
from dragoman_messages.errors import DragomanError
from dragoman_messages.message import Message, verbatim
from dragoman_messages.progress import Notify, Progress, no_notice, no_progress

_CHECKED_AT_ONCE = 200


if TYPE_CHECKING:
    from dragoman.projects.checks.checker import ProjectChecker


def record_verdicts(library: Library, project_id: int, verdicts: Iterable[tuple[Row, Verdict]]) -> Changed:
    """Store the verdicts that are new, but for segments that were edited meanwhile. It is no step to undo."""
    new = [(segment, verdict) for segment, verdict in verdicts if not _is_stored(segment, verdict)]
    if not new:
        return Changed(revision_of(library, project_id))
    recorded = []
    with library.transaction(background=True) as connection:
        profile = profile_of(library, project_id)
        for segment, verdict in new:
            query = "SELECT dismissed FROM shown_segments WHERE id = ? AND digest = ? AND repeat = ?"
            if found := connection.execute(query, (segment.id, digest(segment.target), segment.repeat)).fetchone():
                update(library, "segments", segment.id, verdict_columns(segment.target, verdict, found[0], profile))
                recorded.append(segment.id)
        return log_change(library, project_id, recorded) if recorded else Changed(revision_of(library, project_id))


def verdict_columns(target: Text, verdict: Verdict, dismissed: str, profile: CheckProfile) -> dict[str, object]:
    """Return the columns of `segments` that hold a verdict. `dismissed` is that column as it stands."""
    return {
        "checked": digest(target),
        "risk": verdict.risk,
        "meaning_checked": verdict.is_meaning_checked,
        "findings": pack_findings(verdict.findings),
        **count_columns(verdict.findings, json.loads(dismissed), profile),
    }


def dismiss(library: Library, segment_id: int, finding: Finding, *, again: bool = False) -> Changed:
    """Dismiss a finding through all later edits and checks, wherever in the target it moves. `again` restores it."""
    return dismiss_findings(library, row(library, segment_id).project_id, [(segment_id, finding)], again=again)


def dismiss_findings(
    library: Library, project_id: int, chosen: Sequence[tuple[int, Finding]], *, again: bool = False
) -> Changed:
    """Dismiss findings, each given with its segment's id, as one step. Those that cannot be dismissed stay."""
    keys: dict[int, dict[tuple[str, ...], list[str]]] = defaultdict(dict)
    for segment_id, finding in chosen:
        if again or is_dismissable(finding):
            keys[segment_id][tuple(finding.key)] = finding.key
    if chosen and not keys:
        raise DragomanError("projects.undismissable")

    def act(edit: Step, batch: list[Row]) -> None:
        profile, query = profile_of(library, project_id), "SELECT dismissed FROM segments WHERE id = ?"
        for segment in batch:
            (packed,) = library.connection.execute(query, (segment.id,)).fetchone()
            dismissed = [other for other in json.loads(packed) if tuple(other) not in keys[segment.id]]
            if not again:
                dismissed += keys[segment.id].values()
            counts = count_columns(segment.verdict.findings, dismissed, profile)
            edit.update("segments", segment.id, dismissed=json.dumps(dismissed, ensure_ascii=False), **counts)

    label = Message("projects.step.restore-finding" if again else "projects.step.dismiss-finding")
    return edit_in_batches(library, project_id, list(keys), label, act)


def check_segments(
    library: Library,
    project: Project,
    ids: Sequence[int],
    progress: Progress = no_progress,
    checker: "ProjectChecker | None" = None,
) -> None:
    """Check these segments and store what is found. Risk is estimated only with a checker, as its model must load."""
    if not ids:
        return
    with nullcontext(checker) if checker else checker_of(library, project, scoring=False) as judge:
        for start in range(0, len(ids), _CHECKED_AT_ONCE):
            progress(Message("projects.checking"), start, len(ids))
            if batch := [each for each in rows(library, ids[start : start + _CHECKED_AT_ONCE]) if each.is_checkable]:
                record_verdicts(library, project.id, zip(batch, judge.verdicts(batch), strict=True))
    progress(Message("projects.checking"), len(ids), len(ids))


def record_job_findings(
    library: Library,
    project_id: int,
    documents: Sequence[int],
    check: str,
    found: Mapping[int, Sequence[Finding]],
    only: Collection[int] | None = None,
) -> Changed:
    """Store what a check of the whole job says of these documents' segments, or of some, in place of what it said."""
    query = """
        SELECT id FROM shown_segments
        WHERE document_id IN (SELECT value FROM json_each(?)) AND is_checked AND instr(findings, ?)
    """
    earlier = [each for (each,) in library.connection.execute(query, (json.dumps(documents), f'["{check}.'))]
    ids = [each for each in {*earlier, *found} if only is None or each in only]
    due = (each for each in rows(library, ids) if each.checked and each.is_checkable)
    return record_verdicts(library, project_id, ((it, it.verdict.renewed(check, found.get(it.id, ()))) for it in due))


def checker_of(
    library: Library, project: Project, notify: Notify = no_notice, *, scoring: bool = True
) -> "ProjectChecker":
    """Return the project's checker, to be kept for many calls and closed. It starts no process until one is needed."""
    from dragoman.projects.checks.checker import ProjectChecker

    terminology = open_terminology(library, project) if attached_glossaries(library, project.id) else None
    job, clauses = project.job, clause_numbers(library, project.id)
    return ProjectChecker(
        *job.languages, terminology, job.brief.formality, clauses,
        notify=notify, scoring=scoring, models=job.models, allows_nmt=job.policy is not Policy.NO_MACHINE,
    )  # fmt: skip


def clause_numbers(library: Library, project_id: int) -> frozenset[str]:
    """Return the numbers with which clauses of the project's documents begin."""
    from dragoman.pipeline.sentences.tidying import clause_numbers_of

    query = "SELECT source FROM segments WHERE document_id = ? AND source GLOB '[0-9]*' ORDER BY unit, span_start"
    documents = (library.connection.execute(query, (each,)) for each in document_ids(library, project_id))
    return frozenset[str]().union(*(clause_numbers_of(plain for (plain,) in sources) for sources in documents))


def failures_by_check(library: Library, project_id: int) -> dict[str, list[int]]:
    """Return the segments with an undismissed error, warning or misspelling by check, the commonest first."""
    failing = """is_checked AND findings != '[]'
        AND (errors OR s.warnings OR EXISTS (SELECT 1 FROM json_each(?) WHERE instr(findings, value)))"""
    openings = [f'["{check.name}.' for check in all_checks() if check.notes_need_a_look]
    ids = [each for (each,) in select_in_project(library, project_id, "s.id", failing, json.dumps(openings))]
    failures = defaultdict(list)
    for segment in rows(library, ids):
        for check in {each.check for each in to_look_at(segment)}:
            failures[check].append(segment.id)
    return dict(sorted(failures.items(), key=lambda failure: (-len(failure[1]), failure[0])))


def to_look_at(segment: Row) -> list[Finding]:
    """Return a segment's errors, warnings and misspellings, the gravest first."""
    due = (each for each in segment.findings if each.severity is not Severity.NOTE or check_of(each).notes_need_a_look)
    return sorted(due, key=lambda finding: list(Severity).index(finding.severity))


def _is_stored(segment: Row, verdict: Verdict) -> bool:
    def coded(findings: Iterable[Finding]) -> set[tuple[Finding, str]]:
        # The English of an earlier format equals the message with a code, which is to replace it.
        return {(finding, verbatim(finding.message).code) for finding in findings}

    has_score = (verdict.risk, verdict.is_meaning_checked) == (segment.risk, segment.is_meaning_checked)
    return segment.checked and has_score and coded(verdict.findings) == coded(segment.verdict.findings)
