"""Checks and risk for a file's segments, whether the file had their translations or they were just drafted."""

from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING

from dragoman.formats.document import Fault
from dragoman.formats.reading import Original
from dragoman.formats.units import Origin, Status
from dragoman.pipeline.files.file_segments import FileSegment
from dragoman.pipeline.job import Draft
from dragoman.quality.checker import Checker
from dragoman.quality.consistency import ComparedSegment, inconsistencies
from dragoman.quality.findings import no_translation
from dragoman.quality.fit import fit_findings
from dragoman.quality.scoring import Scorer, TranslationToScore, scores_if_possible
from dragoman.quality.verdict import TranslationToCheck, Verdict, findings_by_unit, verdicts_on
from dragoman_messages.message import Message
from dragoman_messages.progress import Notify, Progress, no_notice, no_progress

if TYPE_CHECKING:
    from dragoman.quality.usage.checker import UsageChecker

# Gives the verdicts on translations, each of which comes with whether a machine made it.
Judge = Callable[[Sequence[tuple[TranslationToCheck, bool]]], Iterable[Verdict]]


def judge_with(checker: Checker, scorer: Scorer | None, notify: Notify = no_notice) -> Judge:
    """Return a judge for work with no pipeline."""

    def judge(items: Sequence[tuple[TranslationToCheck, bool]]) -> Iterable[Verdict]:
        scored = [TranslationToScore(subject.source, subject.target, by_machine) for subject, by_machine in items]
        return verdicts_on([each for each, _ in items], scores_if_possible(scorer, scored, notify), checker, notify)

    return judge


def check_segments(
    segments: Sequence[FileSegment], judge: Judge, usage: "UsageChecker | None", progress: Progress = no_progress
) -> None:
    """Complete every segment's verdict, in its draft. Locked segments serve only for comparison."""
    due, items = [], []
    for segment in segments:
        unit = segment.unit
        if unit.target and not segment.is_open and unit.status is not Status.LOCKED:
            due.append(segment)
            subject = TranslationToCheck(segment.source, unit.target, unit.max_length, unit.key)
            items.append((subject, unit.origin.is_machine))
    task = Message("pipeline.checking")
    for done, (segment, verdict) in enumerate(zip(due, judge(items) if due else (), strict=True), 1):
        segment.draft = Draft(None, verdict=verdict)
        progress(task, done, len(due))
    compared = [
        ComparedSegment(each.number, each.source.plain, each.target.plain, each.unit.key, _is_draft(each))
        for each in segments
        if each.target
    ]
    across = {"consistency": inconsistencies(compared), "usage": usage.findings(compared) if usage else {}}
    for segment in segments:
        segment.draft = segment.draft or Draft(None)
        if segment.is_empty and not segment.draft.findings:
            segment.renew("empty", [no_translation()])
        elif segment.unit.status is not Status.LOCKED:
            for check, found in across.items():
                if segment.number in found:
                    segment.renew(check, found[segment.number])


def _is_draft(segment: FileSegment) -> bool:
    return segment.origin.is_machine and segment.status in (Status.NEW, Status.DRAFT)


def add_overflows(segments: Sequence[FileSegment], original: Original, translated: bytes, notify: Notify) -> None:
    """Give each segment of a paragraph what the check of fit says of it. A trial is not measured."""
    if all(segment.origin in (Origin.PSEUDO, Origin.COPY, Origin.NONE) for segment in segments):
        return
    found = fit_findings(original.data, translated, original.format.name, original.name, notify)
    for segment in segments:
        if segment.unit.address in found:
            segment.renew("fit", found[segment.unit.address])


def add_faults(segments: Sequence[FileSegment], faults: Iterable[Fault]) -> None:
    """Give each segment of a unit what writing the file found wrong with that unit."""
    found = findings_by_unit(faults)
    for segment in segments:
        if segment.unit.address in found:
            segment.renew("file", found[segment.unit.address])
