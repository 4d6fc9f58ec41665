"""Findings on stored segments, and what is still wrong before delivery."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from dragoman.formats.units import Origin, Status
from dragoman.library.database import Library
from dragoman.pipeline.job import Formality
from dragoman.projects.changes import Changed, log_change, revision_of
from dragoman.projects.filtering import Filter, document_ids, segment_ids
from dragoman.projects.project import Project
from dragoman.projects.resources import attached_glossaries, open_terminology
from dragoman.projects.segments import Row, digest, pack_findings, row, rows
from dragoman.projects.steps import step, update
from dragoman.quality.findings import Finding, Severity
from dragoman.text.tagged import Text
from dragoman_models.progress import Progress, no_progress

if TYPE_CHECKING:
    from dragoman.quality.checker import Checker

_CHECKED_AT_ONCE = 200
_OF_THE_STANDARD = ("terms", "formality")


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


def check_segments(
    library: Library,
    project: Project,
    ids: Sequence[int],
    progress: Progress = no_progress,
    checker: "Checker | None" = None,
) -> None:
    """Run the rule checks on these segments, and store what they find. For many small calls, keep a checker."""
    if not ids:
        return
    checker = checker or checker_of(library, project)
    for start in range(0, len(ids), _CHECKED_AT_ONCE):
        progress("Checking", start, len(ids))
        batch = [found for found in rows(library, ids[start : start + _CHECKED_AT_ONCE]) if not found.target.is_blank]
        record_verdicts(library, project.id, list(filter(None, (_verdict(checker, segment) for segment in batch))))
    progress("Checking", len(ids), len(ids))


def checker_of(library: Library, project: Project) -> "Checker":
    from dragoman.pipeline.tidying import clause_numbers_of
    from dragoman.quality.checker import Checker

    query = "SELECT source FROM segments WHERE document_id = ? AND source GLOB '[0-9]*' ORDER BY unit, span_start"
    documents = (library.connection.execute(query, (each,)) for each in document_ids(library, project.id))
    clauses = frozenset[str]().union(*(clause_numbers_of(plain for (plain,) in sources) for sources in documents))
    terminology = open_terminology(library, project) if attached_glossaries(library, project.id) else None
    job = project.job
    return Checker(job.source_language, job.target_language, terminology, job.brief.formality, clauses)


def problems(
    library: Library, project: Project, document_id: int | None = None, progress: Progress = no_progress
) -> Problems:
    """What to look at before export.

    Targets that were edited since their last check are checked first, and all are if the terms or the brief changed.
    """
    unlocked = frozenset(Status) - {Status.LOCKED}

    def having(wanted: Filter) -> list[int]:
        return segment_ids(library, project.id, wanted)

    standard = _standard(library, project)
    query = "SELECT checked_against IS ? FROM projects WHERE id = ?"
    (is_current,) = library.connection.execute(query, (standard, project.id)).fetchone()
    due = Filter(document_id, unlocked, unchecked=True) if is_current else Filter(statuses=unlocked)
    check_segments(library, project, having(due), progress)
    if not is_current:
        with library.transaction(background=True):
            update(library, "projects", project.id, {"checked_against": standard})
    empty = having(Filter(document_id, unlocked, empty=True))
    passed_over = set(empty)
    unfinished = having(Filter(document_id, frozenset({Status.NEW, Status.DRAFT})))
    return Problems(
        empty,
        [segment_id for segment_id in unfinished if segment_id not in passed_over],
        having(Filter(document_id, unlocked, with_errors=True)),
    )


def _standard(library: Library, project: Project) -> str | None:
    """What the findings depend on, apart from the texts."""
    glossaries = [glossary.id for glossary in attached_glossaries(library, project.id)]
    revisions = open_terminology(library, project).revision() if glossaries else ()
    formality = project.job.brief.formality
    return json.dumps([glossaries, revisions, formality]) if glossaries or formality is not Formality.ANY else None


def _verdict(checker: "Checker", segment: Row) -> Verdict | None:
    """None where the stored one still holds."""
    if segment.checked and not segment.touched and segment.origin in (Origin.COPY, Origin.PSEUDO):
        return None
    findings = checker.check(segment.source, segment.target, segment.max_length)
    if not segment.checked:
        return Verdict(segment.id, segment.target, tuple(findings))
    # The rest stands, as some of it only the pipeline could know.
    stored = (*segment.findings, *segment.dismissed)
    findings = [
        *(finding for finding in stored if finding.check not in _OF_THE_STANDARD),
        *(finding for finding in findings if finding.check in _OF_THE_STANDARD),
    ]
    is_risky = segment.flagged and not any(finding.is_error for finding in segment.findings)
    is_same = set(findings) == set(stored)
    return None if is_same else Verdict(segment.id, segment.target, tuple(findings), segment.risk, is_risky)


def _counts(findings: Iterable[Finding], dismissed: Sequence[list[str]]) -> dict[str, int]:
    standing = [found.severity for found in findings if [found.check, found.message] not in dismissed]
    return {"errors": standing.count(Severity.ERROR), "warnings": standing.count(Severity.WARNING)}
