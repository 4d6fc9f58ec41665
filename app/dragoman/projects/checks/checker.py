"""The checker of a project, which also estimates risk."""

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

from dragoman.projects.segments import Row
from dragoman.quality.checker import Checker
from dragoman.quality.checks import CheckScope, check_of
from dragoman.quality.scoring import Scorer, TranslationToScore, has_risk, scores_if_possible
from dragoman.quality.verdict import Score, TranslationToCheck, Verdict, verdicts_on
from dragoman_messages.progress import Notify, no_notice

if TYPE_CHECKING:
    from dragoman.alignment.aligner import Aligner


@dataclass
class ProjectChecker(Checker):
    notify: Notify = no_notice
    scoring: bool = True  # without it, a risk that is not known stays so
    rescores: bool = False  # whether a risk that is known is estimated again
    _opened: ExitStack = field(default_factory=ExitStack)

    def verdicts(self, segments: Sequence[Row]) -> list[Verdict]:
        """Judge the segments anew. What the checks of the whole job said of an unchanged target still stands."""
        subjects = []
        for segment in segments:
            notes = tuple(finding for finding in segment.verdict.findings if finding.from_drafting)
            subjects.append(TranslationToCheck(segment.source, segment.target, segment.max_length, segment.key, notes))
        judged = verdicts_on(subjects, self._scores(segments), self, self.notify)
        verdicts = []
        for segment, new in zip(segments, judged, strict=True):
            standing = (finding for finding in segment.verdict.findings if check_of(finding).scope is CheckScope.JOB)
            verdicts.append(Verdict((*new.findings, *standing), new.risk))
        return verdicts

    def close(self) -> None:
        super().close()
        self._opened.close()

    @cached_property
    def aligner(self) -> "Aligner":
        from dragoman.alignment.aligner import Aligner

        return self._opened.enter_context(Aligner(notify=self.notify))

    @cached_property
    def _scorer(self) -> Scorer:
        languages = self.source_language, self.target_language
        return self._opened.enter_context(Scorer(languages, self.aligner, self.notify))

    def _scores(self, segments: Sequence[Row]) -> list[Score]:
        """Return the stored scores where they still hold. No model is downloaded for the others."""
        scores = {segment.id: _stored_score(segment) for segment in segments}
        due = [segment for segment in segments if self.scoring and has_risk(segment.source, segment.target)]
        if due and self._scorer.is_installed:
            thresholds = self._scorer.thresholds()
            if not self.rescores:
                due = [each for each in due if _is_outdated(each, thresholds[each.origin.is_machine])]
            items = [TranslationToScore(segment.source, segment.target, segment.origin.is_machine) for segment in due]
            fresh = zip(due, scores_if_possible(self._scorer, items, self.notify), strict=True)
            scores |= {segment.id: score for segment, score in fresh if score.risk is not None}
        return [scores[segment.id] for segment in segments]


def _stored_score(segment: Row) -> Score:
    findings = tuple(finding for finding in segment.verdict.findings if finding.check == "risk")
    return Score(segment.risk, bool(findings), findings)


def _is_outdated(segment: Row, threshold: float) -> bool:
    """Tell whether a segment has no risk yet, or was flagged by another threshold."""
    return segment.risk is None or _stored_score(segment).flagged != (segment.risk >= threshold)
