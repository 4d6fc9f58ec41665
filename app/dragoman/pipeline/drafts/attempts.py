"""One try at translating a sentence: hide what the model would damage, decode, restore, mend and check."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import TYPE_CHECKING, TypeAlias

from dragoman.pipeline.rounds import Service, Work
from dragoman.pipeline.sentences.stand_ins import MissingCharacters, StandIns, nothing_lacking
from dragoman.pipeline.sentences.tidying import tidied
from dragoman.quality.checks import check, check_of
from dragoman.quality.comparison import Comparison
from dragoman.quality.findings import Finding, Severity
from dragoman.text.stretches import Stretch
from dragoman.text.tagged import Text
from dragoman.text.typography import widened
from dragoman_engines.contract import Ability, Candidate, CompletingEngine, Request, SentencePair
from dragoman_messages.message import Message

if TYPE_CHECKING:
    from dragoman.alignment.links import Alignment
    from dragoman.glossary.hits import TermHit
    from dragoman.glossary.matching import Terminology

# Aligns the words of a source and its translation.
WordAligner: TypeAlias = "Service[tuple[str, str], Alignment]"
# Puts a source's tags on a target, and gives the numbers of those whose place is doubtful.
TagPlacer = Service[tuple[Text, Text], tuple[Text, Sequence[int]]]


def unchanged(text: str) -> str:
    return text


@dataclass(frozen=True)
class Attempt:
    """One translation that a model made, with what is wrong with it."""

    text: str
    log_probability: float | None = None
    findings: tuple[Finding, ...] = ()  # of the rule checks, on the plain text
    notes: tuple[Finding, ...] = ()  # what only the drafting could see
    inherited: tuple[Finding, ...] = ()  # those of the notes that are about the English that it was made from
    prompt: str = ""
    adapted: bool = False  # it follows a memory match
    # How it was made, for another try along the same lines. Through English, the source is the English.
    source: str = ""
    request: Request | None = None
    finish: Callable[[str], str] = unchanged

    def with_notes(self, *notes: Finding) -> "Attempt":
        return replace(self, notes=(*self.notes, *notes))

    @property
    def faults(self) -> list[Finding]:
        """The findings that are worth another try."""
        return [found for found in (*self.findings, *self.notes) if _is_worth_another_try(found)]

    @property
    def badness(self) -> tuple[bool, int, int]:
        """Whether it is useless, and its numbers of errors and of faults. Less is better."""
        faults = self.faults
        errors = [found for found in faults if found.is_error]
        return any(check_of(error).errors_void_draft for error in errors), len(errors), len(faults)

    @property
    def is_useless(self) -> bool:
        return self.badness[0]


def _is_worth_another_try(finding: Finding) -> bool:
    row = check_of(finding)
    return (finding.is_error or row.warnings_redraft) and finding.code not in row.never_redraft


def term_pairs(hits: Sequence["TermHit"]) -> tuple[SentencePair, ...]:
    """Return the terms that a model is shown: those that are enforced throughout and have one preferred translation."""
    doubtful = {hit.concept.id for hit in hits if not hit.enforced}
    pairs = (
        SentencePair(hit.source.wording, hit.preferred.wording)
        for hit in hits
        if hit.concept.id not in doubtful and hit.preferred and not hit.rivals
    )
    return tuple(dict.fromkeys(pairs))


def least_bad(attempts: Iterable[Attempt]) -> Attempt:
    """Return the best attempt, and the first where several are equal."""
    return min(attempts, key=lambda attempt: attempt.badness)


@dataclass(frozen=True)
class Translator:
    """One model in one direction: it makes requests, decodes them, and checks what comes back."""

    service: Service[Request, list[Candidate]]
    template: Request  # what every request has: the languages, the beam and, for an LLM, the brief and context
    abilities: frozenset[Ability] = frozenset()
    score: Service[Request, float] | None = None  # of a request's prefix
    lacking: MissingCharacters = nothing_lacking  # asked of source text
    terminology: "Terminology | None" = None
    clause_numbers: Collection[str] = ()
    most_examples: int = 1
    most_candidates: int = 4
    # A small LLM with no example writes fluent nonsense, which is worse than a match that is flagged as unrepaired.
    is_reliable_unprimed: bool = True
    completing: CompletingEngine | None = None
    styles: tuple[str, ...] = ("code", "number")  # of stand-in, the one that the model copies best first
    unwritable: MissingCharacters = nothing_lacking  # asked of target text

    @property
    def source_language(self) -> str:
        return self.template.source_language

    @property
    def target_language(self) -> str:
        return self.template.target_language

    @property
    def languages(self) -> tuple[str, str]:
        return self.source_language, self.target_language

    def request(self, source: str) -> Request:
        """Return the request for a sentence, with its terms."""
        hits = self.terminology.find(source) if self.terminology else []
        forbidden = tuple(dict.fromkeys(term.wording for hit in hits for term in hit.forbidden))
        # Terms make the request longer, and settle some of what a wider beam would have searched for.
        shown = hits if Ability.TERMS in self.abilities else []
        beam = min(self.template.beam, 3) if shown else self.template.beam
        return replace(self.template, source=source, terms=term_pairs(shown), forbidden=forbidden, beam=beam)

    def attempt(
        self,
        source: str,
        request: Request | None = None,
        *,
        hide: Iterable[Stretch] = (),
        finish: Callable[[str], str] = unchanged,
    ) -> Work[list[Attempt]]:
        """Decode a request, whose text may be a variation of the source, and judge its candidates against the source.

        `hide` names more of the request's text to hide, and `finish` works on the output while that is hidden.
        """
        request = request or self.request(source)
        stand_ins, hidden = self.hidden(request, hide)
        plain_request = replace(request, prefix="", candidates=1)
        attempts: list[Attempt] = []
        for candidate in (yield from self.service.ask(hidden)):
            notes = [] if candidate.finished else [Finding.of(Message("length.unfinished"), Severity.ERROR)]
            notes += [
                Finding.of(Message("placeholders.dropped", text=text), Severity.ERROR, about=text)
                for text in stand_ins.lost(hidden.source, candidate.text)
            ]
            text = stand_ins.restore(widened(hidden.source, finish(candidate.text), self.target_language))
            judged = self.judged(source, text, candidate.log_probability)
            made = replace(judged, prompt=candidate.prompt, source=source, request=plain_request, finish=finish)
            attempts.append(made.with_notes(*notes))
        return attempts

    def primed(self, source: str, examples: Sequence[SentencePair]) -> Work[Attempt]:
        """Translate after some examples. They leave little for a wider beam to find, and double its cost."""
        shown, beam = tuple(examples[: self.most_examples]), min(self.template.beam, 2)
        return (yield from self.attempt(source, replace(self.request(source), examples=shown, beam=beam)))[0]

    def again(self, earlier: Attempt, request: Request, hide: Iterable[Stretch] = ()) -> Work[list[Attempt]]:
        """Try the same sentence again. What was doubtful about the earlier try's match and source still is."""
        attempts = yield from self.attempt(earlier.source, request, hide=hide, finish=earlier.finish)
        doubts = [note for note in earlier.notes if note.check == "match" or note in earlier.inherited]
        return [
            replace(one.with_notes(*doubts), inherited=earlier.inherited, adapted=earlier.adapted) for one in attempts
        ]

    def hidden(self, request: Request, hide: Iterable[Stretch] = ()) -> tuple[StandIns, Request]:
        """Return the request with stand-ins for what the model would damage, and the means to restore them."""
        context = " ".join(chain([request.source, request.prefix], *request.examples, *request.terms))
        stand_ins = StandIns(self.lacking, context, self.styles, self.unwritable)
        source = stand_ins.hide(request.source, hide)
        examples, terms = (
            tuple(SentencePair(stand_ins.hide(pair.source), stand_ins.hide_again(pair.target)) for pair in pairs)
            for pairs in (request.examples, request.terms)
        )
        prefix, expected = stand_ins.hide_again(request.prefix), stand_ins.hide_again(request.expected)
        return stand_ins, replace(
            request, source=source, examples=examples, terms=terms, prefix=prefix, expected=expected
        )

    def judged(self, source: str, target: str, log_probability: float | None = None) -> Attempt:
        """Tidy a translation and run the quick checks on it."""
        target = tidied(self.comparison(source, target))
        return Attempt(target, log_probability, tuple(check(self.comparison(source, target))))

    def comparison(self, source: str, target: str) -> Comparison:
        return replace(Comparison.of_strings(source, target, *self.languages), clause_numbers=self.clause_numbers)
