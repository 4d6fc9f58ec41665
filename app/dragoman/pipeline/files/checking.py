"""Checks and risk for a file's segments, whether the file had their translations or they were just drafted."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from dragoman.formats.document import Fault
from dragoman.formats.units import Status
from dragoman.pipeline.files.file_segments import FileSegment
from dragoman.pipeline.job import Draft
from dragoman.quality.checker import Checker
from dragoman.quality.consistency import ComparedSegment, inconsistencies
from dragoman.quality.findings import no_translation
from dragoman.quality.scoring import Scorer, TranslationToScore, scores_if_possible
from dragoman.quality.verdict import TranslationToCheck, Verdict, findings_by_unit, verdicts_on
from dragoman_messages.message import Message
from dragoman_messages.progress import Notify, Progress, no_notice, no_progress

# Gives the verdicts on translations, each of which comes with whether a machine made it.
Judge = Callable[[Sequence[tuple[TranslationToCheck, bool]]], Iterable[Verdict]]


def judge_with(checker: Checker, scorer: Scorer | None, notify: Notify = no_notice) -> Judge:
    """Return a judge for work with no pipeline."""

    def judge(items: Sequence[tuple[TranslationToCheck, bool]]) -> Iterable[Verdict]:
        scored = [TranslationToScore(subject.source, subject.target, by_machine) for subject, by_machine in items]
        return verdicts_on([each for each, _ in items], scores_if_possible(scorer, scored, notify), checker, notify)

    return judge


def check_segments(rows: Sequence[FileSegment], judge: Judge, progress: Progress = no_progress) -> None:
    """Complete every row's verdict, in its draft. Locked rows serve only for comparison."""
    due = [(row, row.unit.target) for row in rows if row.unit.target and row.is_supplied]
    items = [
        (TranslationToCheck(row.source, target, row.unit.max_length, row.unit.key), row.unit.origin.is_machine)
        for row, target in due
    ]
    task = Message("pipeline.checking")
    for done, ((row, _), verdict) in enumerate(zip(due, judge(items) if due else (), strict=True), 1):
        row.draft = Draft(None, verdict=verdict)
        progress(task, done, len(due))
    pairs = (
        ComparedSegment(row.number, row.source.plain, row.target.plain, row.unit.key) for row in rows if row.target
    )
    across = inconsistencies(pairs)
    for row in rows:
        row.draft = row.draft or Draft(None)
        if row.is_empty and not row.draft.findings:
            row.draft = replace(row.draft, verdict=Verdict((no_translation(),)))
        elif row.number in across and row.unit.status is not Status.LOCKED:
            row.draft = replace(row.draft, verdict=row.draft.verdict.renewed("consistency", across[row.number]))


def add_faults(rows: Sequence[FileSegment], faults: Iterable[Fault]) -> None:
    """Give each segment of a unit what writing the file found wrong with that unit."""
    found = findings_by_unit(faults)
    for row in rows:
        if row.draft and row.unit.address in found:
            row.draft = replace(row.draft, verdict=row.draft.verdict.renewed("file", found[row.unit.address]))
