"""The versions of a changed translation. Each must pass the checks and the risk model before it is offered."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from dragoman.pipeline.rounds import Service, Work
from dragoman.quality.checker import Checker
from dragoman.quality.findings import Finding, Severity
from dragoman.quality.scoring import TranslationToScore
from dragoman.quality.verdict import Score
from dragoman.text.tagged import Text


class TranslationToChange(NamedTuple):
    source: Text
    target: Text
    max_length: int | None = None
    key: str = ""
    dismissed: tuple[Finding, ...] = ()  # the translator has overruled these


class Version(NamedTuple):
    """A wording of the translation, with what the checks and the scorer say about it."""

    target: Text
    findings: tuple[Finding, ...]  # of the rule checks
    score: Score = Score()

    @property
    def errors(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.is_error]

    def found_by(self, check: str) -> int:
        return sum(finding.check == check for finding in self.findings)

    def is_as_clean_as(self, other: "Version") -> bool:
        return _tally(self.findings) <= _tally(other.findings)

    def is_as_safe_as(self, other: "Version", margin: float = 0) -> bool:
        """Compare the risks, in the whole percentages that are shown. Without risks, the checks alone decide."""
        if self.score.risk is None or other.score.risk is None:
            return not margin
        return round(self.score.risk + margin, 2) <= round(other.score.risk, 2)

    def may_replace(self, other: "Version") -> bool:
        return not self.errors and self.is_as_clean_as(other) and self.is_as_safe_as(other)


class VersionChecker(NamedTuple):
    """Checks and scores the wordings of one translation."""

    subject: TranslationToChange
    checker: Checker
    scorer: Service[TranslationToScore, Score] | None

    def checked(self, target: Text) -> Version:
        subject = self.subject
        overruled = [finding.key for finding in subject.dismissed]
        findings = self.checker.check(subject.source, target, subject.max_length, subject.key, thorough=True)
        return Version(target, tuple(found for found in findings if found.key not in overruled))

    def scored(self, version: Version) -> Work[Version]:
        if not self.scorer:
            return version
        score = yield from self.scorer.ask(TranslationToScore(self.subject.source, version.target, by_machine=True))
        return version._replace(score=score)


def _tally(findings: Iterable[Finding]) -> Counter[tuple[str, Severity]]:
    return Counter((finding.check, finding.severity) for finding in findings)
