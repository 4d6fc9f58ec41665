"""Findings on stored segments, and what is still wrong before delivery."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from dragoman.formats.units import Status
from dragoman.library.database import Library
from dragoman.projects.changes import Changed, log_change, revision_of
from dragoman.projects.filtering import Filter, segment_ids
from dragoman.projects.project import Project
from dragoman.projects.segments import Row, digest, pack_findings, row, rows
from dragoman.projects.steps import step, update
from dragoman.quality.findings import Finding, Severity
from dragoman.text.tagged import Text
from dragoman_models.progress import Progress, no_progress

_CHECKED_AT_ONCE = 200


@dataclass(frozen=True, slots=True)
class Verdict:
    """What checks and the risk model said of one target."""

    segment_id: int
    target: Text
    findings: tuple[Finding, ...]
    risk: float | None = None
    flagged: bool = False  # an error flags it anyway


@dataclass(frozen=True, slots=True)
class Problems:
    """Ids in reading order. Locked segments are never among them."""

    empty: list[int]
    unconfirmed: list[int]
    faulty: list[int]  # with an error that is not dismissed


def record_verdicts(library: Library, project_id: int, verdicts: Iterable[Verdict]) -> Changed:
    """One on a target that has been edited meanwhile is dropped. This is no step to undo."""
    recorded = []
    with library.transaction(background=True) as connection:
        for verdict in verdicts:
            query = "SELECT dismissed FROM shown_segments WHERE id = ? AND digest = ?"
            if found := connection.execute(query, (verdict.segment_id, digest(verdict.target))).fetchone():
                update(library, "segments", verdict.segment_id, verdict_columns(verdict, found[0]))
                recorded.append(verdict.segment_id)
        return log_change(library, project_id, recorded) if recorded else Changed(revision_of(library, project_id))


def verdict_columns(verdict: Verdict, dismissed: str) -> dict[str, object]:
    return {
        "checked": digest(verdict.target),
        "risk": verdict.risk,
        # So that dismissing the errors takes the flag away.
        "risky": verdict.flagged and not any(finding.is_error for finding in verdict.findings),
        "findings": pack_findings(verdict.findings),
        **_counts(verdict.findings, json.loads(dismissed)),
    }


def dismiss(library: Library, segment_id: int, finding: Finding, *, again: bool = False) -> Changed:
    """It stays dismissed through edits and new checks, wherever in the target it moves. `again` brings it back."""
    with library.transaction() as connection:
        segment = row(library, segment_id)
        (packed,) = connection.execute("SELECT dismissed FROM segments WHERE id = ?", (segment_id,)).fetchone()
        key = [finding.check, finding.message]
        keys = [other for other in json.loads(packed) if other != key] + ([] if again else [key])
        with step(library, segment.project_id, "Restore finding" if again else "Dismiss finding") as edit:
            counts = _counts((*segment.findings, *segment.dismissed), keys)
            edit.update("segments", segment_id, dismissed=json.dumps(keys, ensure_ascii=False), **counts)
    return edit.changed


def check_segments(library: Library, project: Project, ids: Sequence[int], progress: Progress = no_progress) -> None:
    """Run the rule checks on these segments, and store what they find."""
    for start in range(0, len(ids), _CHECKED_AT_ONCE):
        progress("Checking", start, len(ids))
        batch = [found for found in rows(library, ids[start : start + _CHECKED_AT_ONCE]) if not found.target.is_blank]
        record_verdicts(library, project.id, [_by_the_rules(project, segment) for segment in batch])
    progress("Checking", len(ids), len(ids))


def problems(
    library: Library, project: Project, document_id: int | None = None, progress: Progress = no_progress
) -> Problems:
    """What to look at before export. Targets that were edited since their last check are checked first."""
    unlocked = frozenset(Status) - {Status.LOCKED}

    def having(wanted: Filter) -> list[int]:
        return segment_ids(library, project.id, wanted)

    check_segments(library, project, having(Filter(document_id, unlocked, unchecked=True)), progress)
    empty = having(Filter(document_id, unlocked, empty=True))
    passed_over = set(empty)
    unfinished = having(Filter(document_id, frozenset({Status.NEW, Status.DRAFT})))
    return Problems(
        empty,
        [segment_id for segment_id in unfinished if segment_id not in passed_over],
        having(Filter(document_id, unlocked, with_errors=True)),
    )


def _by_the_rules(project: Project, segment: Row) -> Verdict:
    from dragoman.quality.checks import check
    from dragoman.quality.comparison import Comparison, Side

    job = project.job
    sides = Side(segment.source, job.source_language), Side(segment.target, job.target_language)
    return Verdict(segment.id, segment.target, tuple(check(Comparison(*sides, segment.max_length))))


def _counts(findings: Iterable[Finding], dismissed: Sequence[list[str]]) -> dict[str, int]:
    standing = [found.severity for found in findings if [found.check, found.message] not in dismissed]
    return {"errors": standing.count(Severity.ERROR), "warnings": standing.count(Severity.WARNING)}
