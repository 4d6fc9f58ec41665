"""Findings on stored segments, and what is still wrong before delivery."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from dragoman.formats.units import Origin, Status
from dragoman.library.database import Library
from dragoman.library.rows import update
from dragoman.library.settings import setting
from dragoman.pipeline.job import Formality
from dragoman.projects.changes import Changed, log_change, revision_of
from dragoman.projects.filtering import Filter, document_ids, segment_ids
from dragoman.projects.project import Project
from dragoman.projects.resources import attached_glossaries, open_terminology
from dragoman.projects.segments import Row, digest, pack_findings, row, rows
from dragoman.projects.steps import step
from dragoman.quality.findings import Finding, Severity
from dragoman.text.tagged import Text
from dragoman_models.progress import Notify, Progress, no_notice, no_progress

if TYPE_CHECKING:
    from dragoman.projects.checks.checker import ProjectChecker
    from dragoman.quality.scoring import Score

_CHECKED_AT_ONCE = 200
_OF_THE_STANDARD = {"terms", "formality", "patterns"}
_SLOW = {"language", "spelling"}
_UNLOCKED = frozenset(Status) - {Status.LOCKED}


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
        "findings": pack_findings(verdict.findings),
        **_counts(verdict.findings, json.loads(dismissed), verdict.flagged),
    }


def dismiss(library: Library, segment_id: int, finding: Finding, *, again: bool = False) -> Changed:
    """It stays dismissed through edits and new checks, wherever in the target it moves. `again` brings it back."""
    with library.transaction() as connection:
        segment = row(library, segment_id)
        query = "SELECT dismissed, risky FROM segments WHERE id = ?"
        packed, is_risky = connection.execute(query, (segment_id,)).fetchone()
        key = [finding.check, finding.message]
        keys = [other for other in json.loads(packed) if other != key] + ([] if again else [key])
        with step(library, segment.project_id, "Restore finding" if again else "Dismiss finding") as edit:
            counts = _counts((*segment.findings, *segment.dismissed), keys, is_risky)
            edit.update("segments", segment_id, dismissed=json.dumps(keys, ensure_ascii=False), **counts)
    return edit.changed


def check_segments(
    library: Library,
    project: Project,
    ids: Sequence[int],
    progress: Progress = no_progress,
    checker: "ProjectChecker | None" = None,
) -> None:
    """Check these segments and store what is found. With a checker, the slow checks run too, and risk is estimated."""
    if not ids:
        return
    is_thorough, checker = checker is not None, checker or checker_of(library, project)
    for start in range(0, len(ids), _CHECKED_AT_ONCE):
        progress("Checking", start, len(ids))
        batch = [found for found in rows(library, ids[start : start + _CHECKED_AT_ONCE]) if _is_checkable(found)]
        scores: dict[int, Score] = {}
        if is_thorough:
            checker.prepare((segment.target for segment in batch), checker.notify)
            scores = checker.scores([segment for segment in batch if segment.risk is None or checker.rescores])
        verdicts = (_verdict(checker, segment, scores.get(segment.id), is_thorough) for segment in batch)
        record_verdicts(library, project.id, list(filter(None, verdicts)))
    progress("Checking", len(ids), len(ids))


def check_consistency(library: Library, project: Project) -> Changed:
    """Across all documents. It reads every target, so call it after a pause and not after each segment."""
    from dragoman.quality.consistency import Pair, inconsistencies

    query = """
        SELECT s.id, s.source, target, key, iif(is_checked AND status != 'locked', findings, NULL)
        FROM documents AS d CROSS JOIN shown_segments AS s ON s.document_id = d.id
        CROSS JOIN units AS u ON u.document_id = d.id AND u.number = s.unit
        WHERE d.project_id = ? AND d.shown AND digest ORDER BY d.position, unit, span_start
    """
    stored = library.connection.execute(query, (project.id,)).fetchall()
    found = inconsistencies(Pair(*columns[:4]) for columns in stored)
    due = {
        segment_id: target
        for segment_id, _, target, _, packed in stored
        if packed and (segment_id in found or '["consistency"' in packed)
    }
    verdicts = (
        _renewed(segment, {"consistency"}, found.get(segment.id, ()))
        for segment in rows(library, list(due))
        if segment.checked and segment.target.plain == due[segment.id]
    )
    return record_verdicts(library, project.id, list(filter(None, verdicts)))


def check_project(
    library: Library,
    project: Project,
    progress: Progress = no_progress,
    notify: Notify = no_notice,
    *,
    rescore: bool = False,
) -> None:
    """Every check on every segment. `rescore` also replaces the risks that are known, as after a change of scorer."""
    with checker_of(library, project, notify) as checker:
        checker.rescores = rescore
        checker.tell_if_spelling_is_unchecked(notify)
        check_segments(
            library, project, segment_ids(library, project.id, Filter(statuses=_UNLOCKED)), progress, checker
        )
    check_consistency(library, project)


def checker_of(library: Library, project: Project, notify: Notify = no_notice) -> "ProjectChecker":
    """Keep it for many calls, and close it. It starts no process until one is needed."""
    from dragoman.pipeline.sentences.tidying import clause_numbers_of
    from dragoman.projects.checks.checker import ProjectChecker

    query = "SELECT source FROM segments WHERE document_id = ? AND source GLOB '[0-9]*' ORDER BY unit, span_start"
    documents = (library.connection.execute(query, (each,)) for each in document_ids(library, project.id))
    clauses = frozenset[str]().union(*(clause_numbers_of(plain for (plain,) in sources) for sources in documents))
    terminology = open_terminology(library, project) if attached_glossaries(library, project.id) else None
    job = project.job
    return ProjectChecker(
        job.source_language, job.target_language, terminology, job.brief.formality, clauses, notify=notify
    )


def problems(
    library: Library, project: Project, document_id: int | None = None, progress: Progress = no_progress
) -> Problems:
    """What to look at before export.

    Targets that were edited since their last check are checked first, and all are if terms, brief or patterns changed.
    """

    def having(wanted: Filter) -> list[int]:
        return segment_ids(library, project.id, wanted)

    standard = _standard(library, project)
    query = "SELECT checked_against IS ? FROM projects WHERE id = ?"
    (is_current,) = library.connection.execute(query, (standard, project.id)).fetchone()
    due = Filter(document_id, _UNLOCKED, unchecked=True) if is_current else Filter(statuses=_UNLOCKED)
    check_segments(library, project, having(due), progress)
    if not is_current:
        with library.transaction(background=True):
            update(library, "projects", project.id, {"checked_against": standard})
    empty = having(Filter(document_id, _UNLOCKED, empty=True))
    passed_over = set(empty)
    unfinished = having(Filter(document_id, frozenset({Status.NEW, Status.DRAFT})))
    return Problems(
        empty,
        [segment_id for segment_id in unfinished if segment_id not in passed_over],
        having(Filter(document_id, _UNLOCKED, with_errors=True)),
    )


def _standard(library: Library, project: Project) -> str | None:
    """What the findings depend on, apart from the texts."""
    glossaries = [glossary.id for glossary in attached_glossaries(library, project.id)]
    revisions = open_terminology(library, project).revision() if glossaries else ()
    formality, patterns = project.job.brief.formality, setting("patterns", list[object]())
    is_plain = not glossaries and not patterns and formality is Formality.ANY
    return None if is_plain else json.dumps([glossaries, revisions, formality, patterns])


def _is_checkable(segment: Row) -> bool:
    is_stand_in = segment.checked and not segment.touched and segment.origin in (Origin.COPY, Origin.PSEUDO)
    return not segment.target.is_blank and not is_stand_in


def _verdict(checker: "ProjectChecker", segment: Row, score: "Score | None", is_thorough: bool) -> Verdict | None:
    """None where the stored one still holds."""
    findings = checker.check(segment.source, segment.target, segment.max_length, segment.key, thorough=is_thorough)
    if segment.checked:
        # The rest stands, as some of it only the pipeline could know.
        names = _OF_THE_STANDARD | (_SLOW if is_thorough else set())
        return _renewed(segment, names, [finding for finding in findings if finding.check in names], score)
    risk, is_risky, reasons = score or (None, False, ())
    return Verdict(segment.id, segment.target, (*findings, *reasons), risk, is_risky)


def _renewed(segment: Row, checks: set[str], new: Iterable[Finding], score: "Score | None" = None) -> Verdict | None:
    """With these findings in place of what those checks said before. None where that changes nothing."""
    stored = (*segment.findings, *segment.dismissed)
    # A flag that neither an error nor the risk explains is the pipeline's own.
    explained = any(finding.is_error or finding.check == "risk" for finding in stored)
    is_flagged = segment.flagged and (not explained or any(finding.check == "match" for finding in segment.findings))
    findings = (
        *(found for found in stored if found.check not in checks and not (score and found.check == "risk")),
        *new,
    )
    findings += score.findings if score else ()
    risk = score.risk if score else segment.risk
    is_same = set(findings) == set(stored) and risk == segment.risk
    return None if is_same else Verdict(segment.id, segment.target, findings, risk, is_flagged)


def _counts(findings: Sequence[Finding], dismissed: Sequence[list[str]], flagged: bool) -> dict[str, int]:
    """Dismissing the errors, or the word of risk, takes their flag away."""
    standing = [found for found in findings if [found.check, found.message] not in dismissed]
    if any(map(_tells_of_risk, findings)):
        is_risky = any(map(_tells_of_risk, standing))
    else:
        is_risky = flagged and not any(finding.is_error for finding in findings)
    severities = [finding.severity for finding in standing]
    return {
        "errors": severities.count(Severity.ERROR),
        "warnings": severities.count(Severity.WARNING),
        "risky": is_risky,
    }


def _tells_of_risk(finding: Finding) -> bool:
    return finding.check == "risk" and finding.severity is Severity.WARNING
