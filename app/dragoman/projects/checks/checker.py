"""The checker of a project, which also estimates risk."""

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING

from dragoman.projects.segments import Row
from dragoman.quality.checker import Checker
from dragoman.quality.checks import CheckScope, check_of
from dragoman.quality.meaning.model import CheckingModel
from dragoman.quality.scoring import Scorer, TranslationToScore, has_risk, scores_if_possible
from dragoman.quality.verdict import Score, TranslationToCheck, Verdict, verdicts_on
from dragoman_messages.message import verbatim
from dragoman_messages.progress import Notify, no_notice

if TYPE_CHECKING:
    from dragoman.alignment.aligner import Aligner


@dataclass
class ProjectChecker(Checker):
    notify: Notify = no_notice
    scoring: bool = True  # without it, a risk that is not known stays so
    rescores: bool = False  # whether a risk that is known is estimated again
    models: Sequence[str] = ()  # those that the project names
    allows_nmt: bool = True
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
            verdicts.append(replace(new, findings=(*new.findings, *standing)))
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
        scorer = Scorer(languages, self.aligner, self.notify, self._model.engine, self.terminology)
        return self._opened.enter_context(scorer)

    @cached_property
    def _model(self) -> CheckingModel:
        languages = self.source_language, self.target_language
        model = CheckingModel(languages, self.notify, self.models, is_allowed=self.allows_nmt)
        return self._opened.enter_context(model)

    def _scores(self, segments: Sequence[Row]) -> list[Score]:
        """Return the stored scores where they still hold. No model is downloaded for the others."""
        scores = {segment.id: _stored_score(segment) for segment in segments}
        due = [it for it in segments if self.scoring and has_risk(it.source, it.target, it.origin.is_machine)]
        if due and self._scorer.is_installed:
            thresholds = self._scorer.thresholds()
            if not self.rescores:
                is_behind = not all(each.is_meaning_checked for each in due)
                wants_meaning = is_behind and self._scorer.may_check_meaning and bool(self._model.installed())
                due = [each for each in due if _is_outdated(each, thresholds[each.origin.is_machine], wants_meaning)]
            items = [TranslationToScore(segment.source, segment.target, segment.origin.is_machine) for segment in due]
            fresh = zip(due, scores_if_possible(self._scorer, items, self.notify), strict=True)
            scores |= {segment.id: score for segment, score in fresh if score.risk is not None}
        return [scores[segment.id] for segment in segments]


def _stored_score(segment: Row) -> Score:
    findings = tuple(finding for finding in segment.verdict.findings if finding.check in ("risk", "meaning"))
    return Score(segment.risk, bool(findings), findings, segment.is_meaning_checked)


def _is_outdated(segment: Row, threshold: float, wants_meaning: bool) -> bool:
    """Tell whether a segment has no risk yet, was scored with no NMT model, or was flagged by another threshold."""
    if segment.risk is None or (wants_meaning and not segment.is_meaning_checked):
        return True
    # A new threshold flags a segment at once, and leaves it to the next check to find the reason.
    if any(verbatim(finding.message).code == "risk.high.threshold" for finding in segment.verdict.findings):
        return True
    checks = {finding.check for finding in segment.verdict.findings}
    return "meaning" not in checks and ("risk" in checks) != (segment.risk >= threshold)
