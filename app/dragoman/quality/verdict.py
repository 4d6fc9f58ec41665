"""The one verdict on a translation. Drafting, checking a file or a project, the editor and delivery all ask here."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, NamedTuple

from dragoman.quality.checks import CheckScope, check_of, is_flagging
from dragoman.quality.findings import Finding, Severity
from dragoman.text.tagged import Text
from dragoman_messages.progress import Notify, no_notice

if TYPE_CHECKING:
    from dragoman.formats.document import Fault
    from dragoman.quality.checker import Checker


class TranslationToCheck(NamedTuple):
    source: Text
    target: Text
    max_length: int | None = None
    key: str = ""
    notes: tuple[Finding, ...] = ()  # what the making of a draft has seen


class Score(NamedTuple):
    """What the scorer says about a translation."""

    risk: float | None = None  # None where the scorer does not know the languages
    flagged: bool = False
    findings: tuple[Finding, ...] = ()  # why, and where to look, if it is flagged
    is_meaning_checked: bool = False  # that takes an NMT model


@dataclass(frozen=True, slots=True)
class Verdict:
    """All that the checks and the scorer say about a translation."""

    findings: tuple[Finding, ...] = ()
    risk: float | None = None
    is_meaning_checked: bool = False

    @property
    def flagged(self) -> bool:
        return any(map(is_flagging, self.findings))

    def renewed(self, check: str, found: Iterable[Finding]) -> "Verdict":
        """Return the verdict with these findings in place of what that check said before."""
        kept = [finding for finding in self.findings if finding.check != check]
        return replace(self, findings=tuple(sorted([*kept, *found], key=_order)))


def verdicts_on(
    subjects: Sequence[TranslationToCheck], scores: Iterable[Score], checker: "Checker", notify: Notify = no_notice
) -> Iterator[Verdict]:
    """Run every check that a single pair allows on each subject, and add its score."""
    checker.prepare((subject.target for subject in subjects), notify)
    for subject, score in zip(subjects, scores, strict=True):
        findings = checker.check(subject.source, subject.target, subject.max_length, subject.key, thorough=True)
        erring = {finding.check for finding in findings if finding.is_error}
        notes = (note for note in dict.fromkeys(subject.notes) if not (note.is_error and note.check in erring))
        drafting = (replace(note, from_drafting=True) for note in notes)
        yield Verdict((*findings, *drafting, *score.findings), score.risk, score.is_meaning_checked)


def findings_by_unit(faults: Iterable["Fault"]) -> dict[str, list[Finding]]:
    """Return what writing a file found wrong, as findings by the units' addresses."""
    found: dict[str, list[Finding]] = {}
    for fault in dict.fromkeys(faults):
        severity = Severity.ERROR if fault.is_error else Severity.WARNING
        found.setdefault(fault.address, []).append(Finding(f"file.{fault.code}", severity, fault.message))
    return found


def _order(finding: Finding) -> str:
    """Put the findings of the whole job's checks last, by the checks' names, and leave the others as they are."""
    return finding.check if check_of(finding).scope is CheckScope.JOB else ""
