"""Spending effort where it pays: one draft for every segment, and more candidates for the faulty and the risky."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from dragoman.formats.units import Origin
from dragoman.pipeline.drafts.attempts import Attempt, Translator
from dragoman.pipeline.drafts.comparing import agreement, character_grams, is_cut_or_padded, is_suspect
from dragoman.pipeline.drafts.examples import ExampleFinder
from dragoman.pipeline.drafts.steering import SegmentDrafter
from dragoman.pipeline.job import Formality, Preset, joined_reasons
from dragoman.pipeline.loaded_models import LoadedModels
from dragoman.pipeline.rounds import Service, Work, together
from dragoman.pipeline.routing import route_of
from dragoman.quality.checks import is_flagging
from dragoman.quality.flagging import BUILT_IN, scorer_name
from dragoman.quality.scoring import TranslationToScore
from dragoman.quality.verdict import Score
from dragoman.text.tagged import Text
from dragoman.text.typography import typeset
from dragoman.text.words import Word
from dragoman_engines.contract import Ability, SentencePair
from dragoman_messages.message import Message

if TYPE_CHECKING:
    from dragoman.memory.meaning import Collection
    from dragoman.pipeline.agreement.fitting import TermFitter

_CANDIDATES = {Preset.FAST: 0, Preset.BALANCED: 5, Preset.BEST: 8}
_AGREEMENT_WEIGHT = 1.0  # against risk; both run from 0 to 1
# Findings that are seldom wrong, so that even a draft which follows a match gives way to one without them.
_SURE_FAULTS = ("meaning.changed", "meaning.negation", "meaning.exchanged")
_MARGIN = 0.05  # by which a rival must be better than the first draft


class RatedDraft(NamedTuple):
    """A candidate for a segment's draft, with what the choice among candidates goes by."""

    attempt: Attempt
    origin: Origin
    reason: Message | None
    faults: tuple[bool, int]  # whether it is useless, and its errors
    score: Score
    is_provisional: bool = False  # its meaning is not yet checked


class DraftChooser:
    """Drafts segments on the job's engines, and chooses among the candidates."""

    def __init__(self, models: LoadedModels, by_meaning: "Callable[[], Sequence[Collection]] | None" = None) -> None:
        self._models, self._example_finder = models, None
        if by_meaning and models.job.preset is not Preset.FAST:
            self._example_finder = ExampleFinder(models, by_meaning)
        self._route = route_of(models)
        # The fast preset looks for lost words only where the encoder runs anyway, for the risks.
        has_encoder = models.job.preset is not Preset.FAST or (models.scoring and scorer_name() == BUILT_IN)
        self._omissions = Service(self._left_out) if has_encoder else None

    def draft(
        self, plain: str, matches: Sequence[SentencePair], context: tuple[SentencePair, ...], formality: Formality
    ) -> Work[RatedDraft]:
        """Return the best draft of a segment, after more candidates or the other engine if the first is in doubt.

        `formality` is the form of address to keep to if the brief has none.
        """
        route, count = self._route, _CANDIDATES[self._models.job.preset]
        first = self._drafter(route.first, context, formality)
        examples = None
        if self._example_finder and not matches and Ability.EXAMPLES in first.whole.abilities:
            examples = yield from self._example_finder.service.ask(plain)
        best = yield from self._rated(plain, first.draft(plain, matches, examples), route.first, route.reason)
        if examples and examples.were_followed:
            best = best._replace(reason=joined_reasons(route.reason, Message("pipeline.reason-example")))
        had_errors = any(best.faults)
        rivals = [best]
        if count and route.first is Origin.NMT and _wants_more(best):
            others = first.alternatives(plain, count)
            reason = Message("pipeline.reason-best-of-several")
            found = yield from together(
                self._rated(plain, it, route.first, reason, is_provisional=True) for it in others
            )
            rivals += (one for one in found if not _stops_after_terms(first.whole, plain, one.attempt, best.attempt))
            best = yield from self._chosen(plain, rivals)
        if route.second and (any(best.faults) or (route.second_for_risk and _wants_more(best))):
            other = self._drafter(route.second, context, formality, best.attempt.text).draft(plain, matches, examples)
            code = "pipeline.reason-first-erred" if had_errors else "pipeline.reason-first-risky"
            cause = Message(code, engine=route.first.upper())
            rivals.append((yield from self._rated(plain, other, route.second, cause)))
            best = yield from self._chosen(plain, rivals)
        return best

    def _drafter(
        self, origin: Origin, context: tuple[SentencePair, ...], formality: Formality, expected: str = ""
    ) -> SegmentDrafter:
        """Set up one engine. An LLM verifies the `expected` words several at a time, where it would write them too."""
        models, brief = self._models, self._models.job.brief
        if brief.formality is Formality.ANY:
            brief = replace(brief, formality=formality)
        if origin is Origin.LLM:
            template = replace(models.llm.template, context=context, expected=expected, brief=str(brief))
            legs = [replace(models.llm, template=template)]
        else:
            legs = models.nmt
        terms, formality = models.checker.terminology, brief.formality
        return SegmentDrafter(legs, models.place, models.align, terms, formality, self._omissions, self._fitter)

    @cached_property
    def _fitter(self) -> "TermFitter | None":
        if not self._models.checker.terminology:
            return None
        from dragoman.pipeline.agreement.fitting import TermFitter

        return TermFitter(self._models.memories)

    def _left_out(self, pairs: Sequence[tuple[str, str]]) -> Iterator[tuple[int, dict[Word, float]]]:
        from dragoman.quality.risk import knows_language

        models = self._models
        is_known = all(map(knows_language, models.job.languages))
        return enumerate(models.aligner.omissions(pairs, models.priority) if is_known else ({} for _ in pairs))

    def _chosen(self, plain: str, rivals: list[RatedDraft]) -> Work[RatedDraft]:
        """Return the best rival. Only one that would win has its meaning checked, and may then lose after all."""
        while (best := _best_of(rivals)).is_provisional:
            rivals[rivals.index(best)] = yield from self._scored(plain, best.attempt, best.origin, best.reason)
        return best

    def _rated(
        self, plain: str, work: Work[Attempt], origin: Origin, reason: Message | None, *, is_provisional: bool = False
    ) -> Work[RatedDraft]:
        # Asked for first, so that it loads beside the drafting.
        has_scorer = self._models.scorer is not None
        return (yield from self._scored(plain, (yield from work), origin, reason, is_provisional and has_scorer))

    def _scored(
        self, plain: str, attempt: Attempt, origin: Origin, reason: Message | None, is_provisional: bool = False
    ) -> Work[RatedDraft]:
        models, source = self._models, Text(plain)
        # A rival with no doubt about its grammar has most often just dropped the article.
        notes = (note for note in attempt.notes if note.check != "agreement")
        findings = (*models.checker.check(source, Text(attempt.text)), *notes)
        # The risk model is calibrated on NMT's log-probabilities, and those of an output that was not steered.
        known = attempt.log_probability if origin is Origin.NMT and not attempt.adapted else None
        # As it will be delivered, so that its verdict need not ask the models again.
        target = Text(attempt.text if attempt.adapted else typeset(plain, attempt.text, models.job.target_language))
        candidate = TranslationToScore(
            source, target, by_machine=True, is_candidate=True, log_probability=known, is_provisional=is_provisional
        )
        score = (yield from models.scorer.ask(candidate)) if models.scorer else Score()
        errors = sum(map(is_flagging, (*findings, *(each for each in score.findings if each.code in _SURE_FAULTS))))
        return RatedDraft(attempt, origin, reason, (attempt.is_useless, errors), score, is_provisional)


def _stops_after_terms(translator: Translator, plain: str, rival: Attempt, first: Attempt) -> bool:
    """Tell whether a rival stops early after the terms. Such beams agree, and would outvote the whole draft."""
    is_doubtful = is_suspect(translator, plain, rival) and is_cut_or_padded(plain, rival, first)
    return is_doubtful and bool(translator.request(plain).terms)


def _wants_more(draft: RatedDraft) -> bool:
    """Tell whether to try further. A match's own wording is often freer than the risk model likes, and stays."""
    return any(draft.faults) or (draft.score.flagged and not draft.attempt.adapted)


def _best_of(drafts: Sequence[RatedDraft]) -> RatedDraft:
    """Choose by checks, then by risk and by agreement: what many candidates share is seldom the error."""
    counted = [character_grams(draft.attempt.text) for draft in drafts]

    def penalty(at: int) -> tuple[tuple[bool, int], float]:
        shared = sum(agreement(counted[at], other) for other in counted) / len(counted)
        handicap = _MARGIN if at else 0
        return drafts[at].faults, (drafts[at].score.risk or 0) - _AGREEMENT_WEIGHT * shared + handicap

    return drafts[min(range(len(drafts)), key=penalty)]
