"""A segment's draft, made alone and then corrected by its document where it needs that."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import replace

from dragoman.formats.units import Origin
from dragoman.pipeline.context import labels, pronouns
from dragoman.pipeline.context.address import FormOfAddress
from dragoman.pipeline.drafts.attempts import Attempt, Translator
from dragoman.pipeline.drafts.choosing import DraftChooser, RatedDraft
from dragoman.pipeline.job import Draft, Formality, Neighbour, Preset, Segment, joined_reasons
from dragoman.pipeline.loaded_models import LoadedModels
from dragoman.pipeline.rounds import Service, Work, together
from dragoman.pipeline.sentences.model_input import ModelInput
from dragoman.quality.findings import Finding, Severity
from dragoman.quality.register import address_words
from dragoman.text.tagged import Text
from dragoman_engines.contract import Ability, SentencePair
from dragoman_messages.message import Message

# Dearer than any model, so it answers only when every other segment is drafted or is waiting here too.
_OTHER_DRAFTS: Service[None, None] = Service(enumerate, cost=1000)
_LONGEST_CHAIN = 4  # of sentences that each wait for the pronoun of the one before
_LONGEST_PREVIOUS = 500  # characters


class ContextDrafter:
    """Drafts segments with a chooser, and fits them to their neighbours and to the job's form of address."""

    def __init__(self, models: LoadedModels, remembered: Callable[[int], Iterable[SentencePair]]) -> None:
        self._models, self._job = models, models.job
        self.address = FormOfAddress(self._job.languages, remembered)
        self._drafts: dict[Text, str] = {}  # by source
        self._reused: dict[Text, Text] = {}
        self._unsettled: set[Text] = set()  # the sources whose pronouns may still change

    def key(self, segment: Segment) -> Hashable:
        """Return what two repeats must have in common to share a draft."""
        refers_back = self._job.uses_models and pronouns.refers_back(segment.source.plain, self._job.source_language)
        previous = (segment.before, segment.before_target) if refers_back else None
        return segment.is_speech, segment.is_software, segment.preceding, segment.following, previous

    def note(self, segment: Segment, draft: Draft) -> None:
        """Take note of a finished draft. One from the memory is context for its neighbours too."""
        if draft.origin is Origin.MEMORY and draft.target:
            self._reused[segment.source] = draft.target

    def draft(
        self, chooser: DraftChooser, segment: Segment, plain: str, matches: Sequence[SentencePair]
    ) -> Work[RatedDraft]:
        """Return the best draft of a segment, whose text as a model reads it is `plain`."""
        keeps_form = self._job.brief.formality is Formality.ANY and not segment.is_speech
        form = self.address.given if keeps_form else Formality.ANY
        refers_back = pronouns.refers_back(plain, self._job.source_language)
        for_llm = self._previous_for_llm(segment, refers_back)
        choice = yield from chooser.draft(plain, matches, for_llm, self._unless_matched(form, matches))
        self._drafts[segment.source] = choice.attempt.text
        if keeps_form and form is Formality.ANY and address_words(plain, choice.attempt.text, *self._job.languages):
            self.address.drafts.add(SentencePair(plain, choice.attempt.text))
            yield from _OTHER_DRAFTS.ask(None)
            form = self.address.of_most_drafts
            if self._other_form(form, plain, choice.attempt.text):
                choice = yield from chooser.draft(plain, matches, for_llm, self._unless_matched(form, matches))
        if choice.attempt.request and not choice.attempt.adapted:
            if segment.neighbours and self._job.preset is not Preset.FAST:
                attempt = yield from self._label(segment, plain, choice)
                choice = self._replaced(choice, plain, attempt, "pipeline.reason-neighbours")
            elif refers_back and segment.before and choice.origin is Origin.NMT:
                attempt = yield from self._pronoun(segment, choice.attempt)
                choice = self._replaced(choice, plain, attempt, "pipeline.reason-pronoun")
        self._drafts[segment.source] = choice.attempt.text
        if word := self._other_form(form, plain, choice.attempt.text):
            code = "formality.mixed.informal" if form is Formality.FORMAL else "formality.mixed.formal"
            note = Finding.of(Message(code, word=word), Severity.WARNING, about=word)
            choice = choice._replace(attempt=choice.attempt.with_notes(note))
        return choice

    def _label(self, segment: Segment, plain: str, choice: RatedDraft) -> Work[Attempt]:
        """Draft a label among its neighbours, unless the client's terms or examples have settled it."""
        draft, context, terms = choice.attempt, labels.context_of(segment), self._models.checker.terminology
        assert draft.request
        is_settled = draft.request.examples or draft.request.terms or (terms and terms.find(plain))
        translator = self._translator(choice.origin)
        if is_settled or not context.neighbours or not translator:
            return draft
        yield from _OTHER_DRAFTS.ask(None)
        pairs = yield from together(self._translated(translator, each) for each in context.neighbours)
        shown = tuple(pair for pair in pairs if pair.target)
        if choice.origin is Origin.NMT:
            return (yield from labels.redrafted(translator, plain, draft, context, shown))
        again = (yield from translator.again(draft, replace(draft.request, context=shown, expected="")))[0]
        if plain[:1].isupper():
            again = replace(again, text=again.text[:1].upper() + again.text[1:])
        return again if again.text != plain and labels.is_sound(plain, draft, again, shown) else draft

    def _pronoun(self, segment: Segment, draft: Attempt) -> Work[Attempt]:
        translator, before = self._translator(Origin.NMT), segment.before
        if not translator or Ability.EXAMPLES not in translator.abilities or not before:
            return draft
        has_gender = pronouns.gendered_openings(draft.source, draft.text, translator.languages)
        if not has_gender or not 0 < len(before.plain) <= _LONGEST_PREVIOUS:
            return draft
        self._unsettled.add(segment.source)
        for _ in range(0 if segment.before_target else _LONGEST_CHAIN):
            yield from _OTHER_DRAFTS.ask(None)
            if before not in self._unsettled:
                break
        previous = yield from self._translated(translator, Neighbour(before, segment.before_target))
        if previous.target:
            draft = yield from pronouns.agreeing(translator, draft, previous)
        self._unsettled.discard(segment.source)
        return draft

    def _translator(self, origin: Origin) -> Translator | None:
        """Return the model that made a draft. Two models through English cannot be shown a context."""
        legs = self._models.nmt if origin is Origin.NMT else [self._models.llm]
        return legs[0] if len(legs) == 1 else None

    def _translated(self, translator: Translator, neighbour: Neighbour) -> Work[SentencePair]:
        """Return a neighbour with its own translation, or its draft in this job, or else a quick one made now."""
        model_input, target = ModelInput(neighbour.source), neighbour.target or self._reused.get(neighbour.source)
        source = model_input.plain
        if target and not target.is_blank and not self._models.withholds(neighbour.source, target):
            return SentencePair(source, model_input.plain_of(target))
        if neighbour.source in self._drafts or not source:
            return SentencePair(source, self._drafts.get(neighbour.source, ""))
        (quick,) = yield from translator.attempt(source, replace(translator.request(source), beam=2))
        return SentencePair(source, "" if quick.is_useless else quick.text)

    def _previous_for_llm(self, segment: Segment, refers_back: bool) -> tuple[SentencePair, ...]:
        """Return the segment before. Waiting for the LLM's draft of that pays in a paragraph, and for a pronoun."""
        before, target = segment.before, segment.before_target
        if before and target and self._models.withholds(before, target):
            target = None
        if before is None or not (target or segment.continues or (refers_back and not before.is_blank)):
            return ()
        model_input = ModelInput(before)
        return (SentencePair(model_input.plain, model_input.plain_of(target or Text())),)

    def _replaced(self, choice: RatedDraft, plain: str, attempt: Attempt, reason: str) -> RatedDraft:
        """Put an attempt in the draft's place, unless it has the glossary's terms less well."""
        if attempt.text == choice.attempt.text:
            return choice
        old, new = (self._models.checker.check(Text(plain), Text(each.text)) for each in (choice.attempt, attempt))
        if _steering_faults(new) > _steering_faults(old):
            return choice
        return choice._replace(attempt=attempt, reason=joined_reasons(choice.reason, Message(reason)))

    def _unless_matched(self, form: Formality, matches: Sequence[SentencePair]) -> Formality:
        """Return the form to ask for. A match in the other one keeps its wording, and the draft gets a warning."""
        return Formality.ANY if matches and self._other_form(form, *matches[0]) else form

    def _other_form(self, form: Formality, source: str, target: str) -> str:
        """Return a word of the target that is not in this form, if it has one."""
        found = address_words(source, target, *self._job.languages) if form is not Formality.ANY else {}
        return next((word[0].strip() for other, word in found.items() if other != form), "")


def _steering_faults(findings: Iterable[Finding]) -> int:
    return sum(finding.check in ("terms", "formality") for finding in findings)
