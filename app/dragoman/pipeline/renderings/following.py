"""Bringing drafts in line with the translator's corrections, the memory's usual renderings, and each other."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from functools import cached_property

import regex

from dragoman.formats.units import Origin
from dragoman.glossary.concepts import Concept, Term
from dragoman.glossary.hits import TermHit
from dragoman.pipeline import rounds
from dragoman.pipeline.agreement.fitting import TermFitter
from dragoman.pipeline.agreement.grammar import grammar_of
from dragoman.pipeline.context.pronouns import refers_back
from dragoman.pipeline.drafts.attempts import Attempt, Translator
from dragoman.pipeline.job import Draft, Segment
from dragoman.pipeline.loaded_models import LoadedModels
from dragoman.pipeline.renderings.choosing import RenderingChange, RenderingChooser, ScoreOpening
from dragoman.pipeline.renderings.linked_pair import LinkedPair
from dragoman.pipeline.renderings.phrases import PhraseReader
from dragoman.pipeline.renderings.reasons import FOLLOWS_TRANSLATOR, followed_in, with_renderings
from dragoman.pipeline.renderings.rewording import Reworded, Reworder
from dragoman.pipeline.renderings.translations import PastTranslation, StandingDraft
from dragoman.pipeline.renderings.uses import FindUses, uses_in_job, uses_in_memory
from dragoman.pipeline.rounds import Service, Work
from dragoman.pipeline.routing import route_of
from dragoman.quality.checker import Checker
from dragoman.quality.findings import Finding, Severity
from dragoman.quality.usage.precedents import Witness
from dragoman.text.spans import Span
from dragoman.text.tagged import Text
from dragoman_engines.contract import Request
from dragoman_messages.errors import DragomanError
from dragoman_messages.message import Message

# Gives a draft its verdict, with what its making has seen.
JudgeDraft = Callable[[Segment, Draft, tuple[Finding, ...]], Work[Draft]]

_REASONS = {
    Witness.PEOPLE: FOLLOWS_TRANSLATOR,
    Witness.MEMORY: "pipeline.reason-rendering-memory",
    Witness.DRAFTS: "pipeline.reason-rendering-drafts",
}
_DOUBTS = ("agreement.doubtful", "agreement.next", "steering.sense")
_AT_ONCE = 64
_SCORES_KEPT = 1 << 15
_TOKEN = regex.compile(r"\w+|.", regex.DOTALL)


class RenderingFollower:
    """Changes the words of drafts, on a job's models. Each method yields only the drafts that change, by index."""

    def __init__(self, models: LoadedModels, checker: Checker, judge: JudgeDraft) -> None:
        self._models, self._checker, self._judge = models, checker, judge
        self.reader = PhraseReader(models.job.languages)
        self._fitter = TermFitter(models.memories)
        self._scores: dict[tuple[str, str], float] = {}
        self._aligned: dict[tuple[str, str], LinkedPair] = {}

    def unified(
        self, drafts: Sequence[StandingDraft], others: Iterable[PastTranslation] = ()
    ) -> Iterator[tuple[int, Draft]]:
        """Give each term the memory's usual rendering, or else that which most of the job's translations have."""
        models, witnesses = self._models, dict[Witness, FindUses]()
        if models.memories:
            witnesses[Witness.MEMORY] = uses_in_memory(self.reader, models.memories, models.may_see)
        witnesses[Witness.DRAFTS] = uses_in_job(self.reader, others)
        try:
            yield from self._all(drafts, witnesses) if drafts and self._nmt else ()
        except DragomanError as error:
            models.notify(Message("pipeline.unifying-failed", cause=error))

    def corrected(
        self, drafts: Sequence[StandingDraft], confirmed: Iterable[PastTranslation]
    ) -> Iterator[tuple[int, Draft]]:
        """Make the changes that the translator made in the confirmed segments, which come the latest first."""
        return self._all(drafts, {Witness.PEOPLE: uses_in_job(self.reader, confirmed)})

    def corrections(self, confirmed: Sequence[PastTranslation]) -> set[tuple[str, str]]:
        """Return the key of each phrase that a person has rendered anew in these segments, with its rendering."""
        chooser = self._chooser(None)
        edited = [past for past in confirmed if past.target != past.draft]
        return {
            (said.key, words.text)
            for at, pair in rounds.run([chooser.pair(*past[:2]) for past in edited])
            for said in self.reader.phrases(edited[at].source)
            if (words := pair.rendering(said)) and self.reader.lacks(edited[at].draft, words.text)
        }

    def latest_uses(self, sources: Iterable[str], confirmed: Iterable[PastTranslation]) -> list[PastTranslation]:
        """Return the latest corrected segment that has each phrase of these sources."""
        find = uses_in_job(self.reader, (past for past in confirmed if past.target != past.draft))
        return list({use.past for source in sources for said in self.reader.phrases(source) for use in find(said)[:1]})

    def _chooser(self, score: ScoreOpening | None) -> RenderingChooser:
        def may_show(past: PastTranslation) -> bool:
            return not self._models.withholds(Text(past.source), Text(past.target))

        return RenderingChooser(self.reader, self._models.align, score, may_show, self._aligned)

    @cached_property
    def _nmt(self) -> Translator | None:
        """The job's NMT model, if it has one that translates directly."""
        legs = self._models.nmt if Origin.NMT in route_of(self._models)[:2] else ()
        return legs[0] if len(legs) == 1 and legs[0].score else None

    def _all(
        self, drafts: Sequence[StandingDraft], witnesses: Mapping[Witness, FindUses]
    ) -> Iterator[tuple[int, Draft]]:
        task = Message("pipeline.unifying-terms")
        for start in range(0, len(drafts), _AT_ONCE):
            self._models.progress(task, start, len(drafts))
            for at, draft in rounds.run([self._work(each, witnesses) for each in drafts[start : start + _AT_ONCE]]):
                if draft:
                    yield start + at, draft

    def _work(self, standing: StandingDraft, witnesses: Mapping[Witness, FindUses]) -> Work[Draft | None]:
        segment, draft, shown = standing
        assert draft.target
        source, target, terminology = segment.source.plain, draft.target, self._checker.terminology
        score = self._score if self._nmt else None
        chooser = self._chooser(score)
        reworder = Reworder(self.reader, score, self._agree, grammar_of(self._models.job.target_language) is not None)
        terms = [hit.span for hit in terminology.find(source) if hit.enforced] if terminology else []
        reasons, notes = list[Message](), _own_notes(draft)
        for change in reversed((yield from chooser.changes(source, target.plain, witnesses, terms))):
            if not _can_be_made(change, target) or not (
                made := (yield from reworder.reworded(source, target.plain, change))
            ):
                continue
            reworded = _with_tags(target, change, made)
            if self._faults(segment, reworded) <= self._faults(segment, target):
                code = _REASONS[change.witness]
                reasons.insert(
                    0, Message(code, said=change.said.text, usual=made.form, example=change.examples[0].words.text)
                )
                target, notes = reworded, [*notes, *made.notes, *self._doubts(segment, change)]
        if target == shown:
            return None
        changed = replace(draft, target=target, reason=with_renderings(draft.reason, reasons))
        return (yield from self._judge(segment, changed, tuple(notes)))

    def _doubts(self, segment: Segment, change: RenderingChange) -> Iterator[Finding]:
        """Yield what the translator must check after an exchange."""
        usual, source_language = change.examples[0].words, self._models.job.source_language
        if change.may_change_sense:
            message = Message("steering.sense", said=change.said.text, usual=usual.text, written=change.written.text)
            yield Finding.of(message, Severity.WARNING, about=usual.text)
        if segment.after and refers_back(segment.after.plain, source_language) and self.reader.is_noun(usual):
            yield Finding.of(Message("agreement.next", term=usual.text), Severity.WARNING, about=usual.text)

    def _faults(self, segment: Segment, target: Text) -> set[tuple[str, str]]:
        """Return a target's errors, and what the glossary has against it. A change may add to neither."""
        found = self._checker.check(segment.source, target, segment.max_length, segment.key)
        return {(each.code, each.about) for each in found if each.is_error or each.check in ("terms", "doubled")}

    def _score(self, source: str, prefix: str) -> Work[float]:
        if (score := self._scores.get((source, prefix))) is None:
            nmt = self._nmt
            assert nmt
            assert nmt.score
            score = yield from nmt.score.ask(nmt.hidden(replace(nmt.template, source=source, prefix=prefix))[1])
            if len(self._scores) >= _SCORES_KEPT:
                self._scores.clear()
            self._scores[source, prefix] = score
        return score

    def _agree(
        self, source: str, text: str, change: RenderingChange, form: str
    ) -> Work[tuple[str, tuple[Finding, ...]]]:
        """Mend the words around a rendering, as those around a glossary's term are."""
        languages, words = self._models.job.languages, self.reader.target_words(form)
        said = Term(change.said.text, languages[0])
        term = Term(words[0].entry.base if len(words) == 1 else form, languages[1])
        concept = Concept((said, term))
        hit = TermHit(Span(*change.said[:2]), said, concept, term, (), (), (), False, None, (concept,))
        translator = self._nmt or Translator(Service(lambda _: ()), Request("", *languages))

        def unaided(_: str) -> Work[Attempt]:
            yield from ()
            return Attempt("")

        fitted = yield from self._fitter.fitted(source, Attempt(text, source=source), [hit], translator, unaided)
        return fitted.text, fitted.notes


def _own_notes(draft: Draft) -> list[Finding]:
    """Return what the making of a draft has seen, less any doubt about a rendering that it followed before."""
    followed = " ".join(each.example.casefold() for each in followed_in(draft.reason))
    return [
        replace(each, target_span=None)
        for each in draft.findings
        if each.from_drafting and not (each.code in _DOUBTS and each.about.casefold()[:4] in followed)
    ]


def _can_be_made(change: RenderingChange, target: Text) -> bool:
    """Tell whether the words still stand there, whole, with no tag or access key among them."""
    start, end, text = change.written[:3]
    is_cut = regex.search(r"\w&$", target.plain[:start]) or regex.match(r"&\w", target.plain[end:])
    return (
        target.plain[start:end].casefold() == text.casefold()
        and not is_cut
        and not any(start < tag.offset < end for tag in target.tags)
    )


def _with_tags(target: Text, change: RenderingChange, made: Reworded) -> Text:
    """Make a change in a text with tags, word by word, so that each tag stays with its words."""
    target = target.replaced(change.written.start, change.written.end, made.form)
    old, new = _TOKEN.findall(target.plain), _TOKEN.findall(made.text)
    for kind, first, last, *added in reversed(SequenceMatcher(None, old, new, autojunk=False).get_opcodes()):
        if kind != "equal":
            start, end = (len("".join(old[:at])) for at in (first, last))
            target = target.replaced(start, end, "".join(new[slice(*added)]))
    return target
