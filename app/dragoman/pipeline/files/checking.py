"""Checks and risk for the translations that a bilingual file already has."""

from collections.abc import Sequence

from dragoman.formats.units import Status
from dragoman.pipeline.files.sheet import Row
from dragoman.pipeline.job import Draft
from dragoman.quality.checker import Checker
from dragoman.quality.consistency import Pair, inconsistencies
from dragoman.quality.findings import Finding, Severity
from dragoman.quality.scoring import Score, Scored, Scorer, scores_if_possible
from dragoman_models.progress import Notify, Progress, no_notice, no_progress

_EMPTY = Finding("empty", Severity.ERROR, "There is no translation")


def check_rows(
    rows: Sequence[Row],
    checker: Checker,
    scorer: Scorer | None,
    progress: Progress = no_progress,
    notify: Notify = no_notice,
) -> None:
    """Give each row a draft that holds its own target and what was found. Locked rows serve only for comparison."""
    for row in rows:
        row.draft = Draft(None, findings=(_EMPTY,), flagged=True) if row.is_open else Draft(None)
    translated = [(row, row.target) for row in rows if row.target and not row.is_open]
    across = inconsistencies(Pair(row.number, row.source.plain, it.plain, row.unit.key) for row, it in translated)
    due = [(row, target) for row, target in translated if row.status is not Status.LOCKED]
    items = list(dict.fromkeys(Scored(row.source, target, row.unit.origin.is_machine) for row, target in due))
    scores, known = scores_if_possible(scorer, items, notify), dict[Scored, Score]()
    checker.tell_if_spelling_is_unchecked(notify)
    checker.prepare((target for _, target in due), notify)
    for done, (row, target) in enumerate(due):
        progress("Checking", done, len(due))
        findings = checker.check(row.source, target, row.unit.max_length, row.unit.key, thorough=True)
        if (item := Scored(row.source, target, row.unit.origin.is_machine)) not in known:
            known[item] = next(scores)
        risk, is_risky, reasons = known[item]
        flagged = is_risky or any(finding.is_error for finding in findings)
        findings += [*across.get(row.number, ()), *reasons]
        row.draft = Draft(target, findings=tuple(findings), risk=risk, flagged=flagged)
    progress("Checking", len(due), len(due))
