"""One try at translating a sentence: hide what the model would damage, decode, restore, mend and check."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, replace

from dragoman.pipeline.rounds import Service, Work
from dragoman.pipeline.stand_ins import StandIns, Stretch
from dragoman.pipeline.tidying import tidied
from dragoman.quality.checks import check
from dragoman.quality.comparison import Comparison
from dragoman.quality.findings import Finding, Severity
from dragoman_engines.contract import Candidate, Request

# Warnings that a person may have meant, and a model has not.
_FAULTS_IN_A_DRAFT = {"codes", "length", "numbers", "placeholders", "symbols"}


@dataclass(frozen=True)
class Attempt:
    text: str
    log_probability: float | None = None
    findings: tuple[Finding, ...] = ()  # of the rule checks, on the plain text
    notes: tuple[Finding, ...] = ()  # what only the drafting could see
    prompt: str = ""

    @property
    def faults(self) -> list[Finding]:
        return [found for found in (*self.findings, *self.notes) if found.is_error or found.check in _FAULTS_IN_A_DRAFT]

    @property
    def badness(self) -> tuple[bool, int, int]:
        faults = self.faults
        useless = any(found.is_error and found.check in ("empty", "repetition", "untranslated") for found in faults)
        return useless, sum(found.is_error for found in faults), len(faults)


def least_bad(attempts: Iterable[Attempt]) -> Attempt:
    """The first, where several are equal."""
    return min(attempts, key=lambda attempt: attempt.badness)


@dataclass(frozen=True)
class Translator:
    """A model, for one direction."""

    service: Service[Request, list[Candidate]]
    source_language: str
    target_language: str
    beam: int = 1
    lacking: Callable[[str], set[str]] = lambda text: set()
    clause_numbers: Collection[str] = ()

    def request(self, source: str) -> Request:
        return Request(source, self.source_language, self.target_language, beam=self.beam)

    def attempt(
        self,
        source: str,
        request: Request | None = None,
        *,
        hide: Iterable[Stretch] = (),
        numeric: bool = False,
        finish: Callable[[str], str] = str,
    ) -> Work[list[Attempt]]:
        """The candidates for a request, whose text may be a variation of the source, judged against the source.

        `hide` names more of the request's text to hide, and `finish` works on the output while that is hidden.
        """
        request = request or self.request(source)
        stand_ins = StandIns(self.lacking, request.source + request.prefix, numeric)
        hidden = replace(request, source=stand_ins.hide(request.source, hide))
        hidden = replace(hidden, prefix=stand_ins.hide_again(request.prefix))
        attempts: list[Attempt] = []
        for candidate in (yield from self.service.ask(hidden)):
            notes = (
                [] if candidate.finished else [Finding("length", Severity.ERROR, "The model did not come to an end")]
            )
            notes += [
                Finding("placeholders", Severity.ERROR, f"The model dropped or doubled {text}")
                for text in stand_ins.lost(hidden.source, candidate.text)
            ]
            judged = self.judged(source, stand_ins.restore(finish(candidate.text)), candidate.log_probability)
            attempts.append(replace(judged, notes=tuple(notes), prompt=candidate.prompt))
        return attempts

    def judged(self, source: str, target: str, log_probability: float | None = None) -> Attempt:
        target = tidied(self.comparison(source, target))
        return Attempt(target, log_probability, tuple(check(self.comparison(source, target))))

    def comparison(self, source: str, target: str) -> Comparison:
        comparison = Comparison.of_strings(source, target, self.source_language, self.target_language)
        return replace(comparison, clause_numbers=self.clause_numbers)
