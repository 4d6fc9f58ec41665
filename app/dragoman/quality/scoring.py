"""Risks and flags for one pair of languages, from the scorer that the user has chosen."""

from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from dragoman.quality import flagging
from dragoman.quality.calibration import TRANSLATOR_THRESHOLD_WITH_LABSE
from dragoman.quality.comet import Comet, CometRisk
from dragoman.quality.verdict import Score
from dragoman.text.pseudo_letters import pseudo_word
from dragoman.text.tagged import Text
from dragoman_engines.contract import Priority
from dragoman_messages.errors import DragomanError
from dragoman_messages.message import Message
from dragoman_messages.progress import Notify, no_notice
from dragoman_models.catalogue import ENCODER, LABSE
from dragoman_models.closing import Closing
from dragoman_models.installed import find_installed
from dragoman_models.languages import pair_name

if TYPE_CHECKING:
    from dragoman.alignment.aligner import Aligner
    from dragoman.glossary.matching import Terminology
    from dragoman.quality.meaning.segments import SegmentMeaning
    from dragoman.quality.risk import Risk
    from dragoman.text.stretches import Stretch
    from dragoman_engines.nmt.engine import NmtEngine

_RISKS_KEPT = 20_000
_SCORED_AT_ONCE = 96  # fewer than the texts that the encoder remembers
_WEIGHT_OF_MEANING = 0.5


class TranslationToScore(NamedTuple):
    source: Text
    target: Text
    by_machine: bool = False  # text of unknown origin counts as a person's
    is_candidate: bool = False  # it is scored to choose among drafts, and not for a verdict
    log_probability: float | None = None  # a candidate's, if its engine gave one
    is_provisional: bool = False  # the check of meaning is left out, as it is slow and only makes a score worse


class _Estimates(NamedTuple):
    risk: "Risk | CometRisk"
    meaning: "SegmentMeaning | None"
    is_meaning_checked: bool  # even if there was nothing that the check could read


class Scorer(Closing):
    """Estimates risks with the model that the user has chosen, and checks meaning where `nmt` gives a model.

    The caller closes the aligner and that model.
    """

    def __init__(
        self,
        languages: tuple[str, str],
        aligner: "Aligner",
        notify: Notify = no_notice,
        nmt: "Callable[[], NmtEngine | None] | None" = None,
        terminology: "Terminology | None" = None,
    ) -> None:
        from dragoman.quality.risk import unknown_languages

        self._languages, self._aligner, self._notify, self._terminology = languages, aligner, notify, terminology
        self._comet = _chosen_comet(notify)
        self._known: dict[tuple[str, ...], _Estimates] = {}
        self._unknown = None if self._comet else unknown_languages(*languages)
        self._labse = _labse(languages, notify) if self._unknown else None
        if self._labse:
            self._aligner, self._unknown = self._labse, None
            notify(Message("quality.meaning-languages-unknown", pair=pair_name(*languages)))
        elif self._unknown:
            notify(self._unknown)
        # The check of meaning needs the encoder too, which is not downloaded for the sake of it.
        lacks_encoder = unknown_languages(*languages) or (self._comet and not find_installed(ENCODER))
        self._nmt = None if lacks_encoder else nmt

    @property
    def may_check_meaning(self) -> bool:
        return self._nmt is not None

    @property
    def is_installed(self) -> bool:
        """Whether it can score without a download."""
        return bool(self._unknown or self._labse) or has_risk_model()

    def start(self) -> None:
        """Have the model load beside other work."""
        if not self._unknown:
            (self._comet or self._aligner).start()

    def thresholds(self) -> dict[bool, float]:
        """Return the risk from which a translation is flagged, by whether a machine made it."""
        name = self._comet.model.id if self._comet else flagging.BUILT_IN
        for_drafts = flagging.draft_threshold(self._languages, flagging.missed_share(), name)
        for_people = TRANSLATOR_THRESHOLD_WITH_LABSE if self._labse else flagging.usual_threshold(False, name)
        return {True: for_drafts, False: for_people}

    def scores(self, items: Sequence[TranslationToScore], priority: Priority = Priority.BATCH) -> Iterator[Score]:
        """Yield the score of each item, in order, as each is ready."""
        if self._unknown:
            yield from (Score() for _ in items)
            return
        thresholds = self.thresholds()
        for start in range(0, len(items), _SCORED_AT_ONCE):
            some = items[start : start + _SCORED_AT_ONCE]
            for item, estimates in zip(some, self._estimates(some, priority), strict=True):
                yield self._score(item, estimates, thresholds[item.by_machine], priority) if estimates else Score()

    def close(self) -> None:
        if own := self._comet or self._labse:
            own.close()

    def _score(self, item: TranslationToScore, estimates: _Estimates, threshold: float, priority: Priority) -> Score:
        from dragoman.quality.leftovers import leftovers_of
        from dragoman.quality.reasons import reasons_for
        from dragoman.quality.risk import Risk, RiskKind, with_leftovers, with_log_probability

        risk, meaning, is_meaning_checked = estimates
        findings, pair = meaning.findings if meaning else (), (item.source, item.target)
        if not isinstance(risk, Risk):
            if risk.value >= threshold and not findings:
                findings = tuple(risk.findings(*pair))
            return Score(risk.value, bool(findings), findings, is_meaning_checked)
        approved = self._approved(item)
        risk = risk.sparing(approved) if approved else risk
        if item.is_candidate:
            # The NMT model would always prefer its own candidate to one that follows the memory, and the share of
            # copied words one that translates a name. So neither takes part in the choice.
            known = item.log_probability
            value = risk.value if known is None else with_log_probability(risk.value, known)
            if meaning and findings:
                value = 1 - (1 - value) * (1 - _WEIGHT_OF_MEANING * meaning.probability)
            return Score(value, value >= threshold or bool(findings), findings, is_meaning_checked)
        leftovers = leftovers_of(*pair, self._languages, [term for _, term in approved])
        value = _with_meaning(with_leftovers(risk.value, leftovers.share), meaning)
        # A fault that the check of meaning has named says more than a doubt, unless nothing at all is right.
        if value >= threshold and (risk.fault is RiskKind.DETACHED or not findings):
            surprises = meaning.surprises if meaning else ()
            findings = tuple(reasons_for(risk, pair, surprises, leftovers, self._aligner, priority))
        return Score(value, bool(findings), findings, is_meaning_checked)

    def _approved(self, item: TranslationToScore) -> "list[tuple[Stretch, Stretch]]":
        from dragoman.quality.terms import approved_terms

        return approved_terms(self._terminology, item.source.plain, item.target.plain)

    def _estimates(self, items: Sequence[TranslationToScore], priority: Priority) -> list[_Estimates | None]:
        """Ask the models about each pair once, as a draft that was chosen by its risk comes again for its verdict."""
        from dragoman.quality.risk import assess

        if len(self._known) > _RISKS_KEPT:
            self._known = {}
        keys = [self._key(item) if has_risk(*item[:3]) else None for item in items]
        due = [(key, item) for key, item in zip(keys, items, strict=True) if key]
        if new := {key: item[:2] for key, item in due if key not in self._known}:
            pairs = list(new.values())
            risks = self._comet.assess(pairs, priority) if self._comet else assess(pairs, self._aligner, priority)
            self._known.update(zip(new, [_Estimates(risk, None, False) for risk in risks], strict=True))
        unread = {key: it[:2] for key, it in due if not (it.is_provisional or self._known[key].is_meaning_checked)}
        for key, meaning in zip(unread, self._meanings(list(unread.values()), priority), strict=False):
            self._known[key] = _Estimates(self._known[key].risk, meaning, True)
        return [self._known[key] if key else None for key in keys]

    def _key(self, item: TranslationToScore) -> tuple[str, ...]:
        """Return all that the estimates depend on. The glossary may change while an editor keeps its scorer."""
        source, target = item.source, item.target
        return source.plain, source.spaced(), target.plain, target.spaced(), str(self._approved(item))

    def _meanings(self, pairs: Sequence[tuple[Text, Text]], priority: Priority) -> "list[SegmentMeaning | None]":
        """Check the meaning of each pair, or of none. If the NMT model fails, risks are still worth having."""
        try:
            if pairs and self._nmt and (engine := self._nmt()):
                from dragoman.quality.meaning.checker import MeaningChecker
                from dragoman.quality.meaning.segments import check_meaning

                checker = MeaningChecker(self._languages, self._aligner, engine, priority)
                return check_meaning(checker, pairs, self._terminology)
        except DragomanError as error:
            self._nmt = None
            self._notify(Message("quality.meaning-failed", cause=error))
        return []


def _with_meaning(risk: float, meaning: "SegmentMeaning | None") -> float:
    """Return a risk with all that the NMT model has said."""
    from dragoman.quality.risk import with_reading

    if not meaning:
        return risk
    peak = max((word.value for word in meaning.surprises), default=0)
    return with_reading(risk, meaning.surprise, peak, meaning.probability if meaning.findings else 0)


def has_risk(source: Text, target: Text, by_machine: bool) -> bool:
    """Tell whether a risk is estimated. Pseudo-text and a person's copy of the source are left to the rules."""
    is_copy = target.plain == source.plain
    return bool(target.plain.strip()) and (by_machine if is_copy else not pseudo_word(source.plain, target.plain))


def has_risk_model() -> bool:
    """Tell whether the encoder, or the COMET model that the user has chosen, is installed."""
    return bool(find_installed(ENCODER) or find_installed(flagging.scorer_name()))


def _labse(languages: tuple[str, str], notify: Notify) -> "Aligner | None":
    """Return LaBSE, if it knows the languages and the user has installed it. It is too large to download unasked."""
    from dragoman.alignment.aligner import Aligner
    from dragoman.quality.risk import labse_knows

    model = find_installed(LABSE) if labse_knows(*languages) else None
    return Aligner(notify=notify, similarity=model) if model else None


def _chosen_comet(notify: Notify) -> Comet | None:
    if (name := flagging.scorer_name()) == flagging.BUILT_IN:
        return None
    try:
        return Comet(flagging.comet_model(name), notify)
    except DragomanError as error:
        notify(Message("quality.comet-replaced", cause=error))
        return None


def scores_if_possible(
    scorer: Scorer | None, items: Sequence[TranslationToScore], notify: Notify, priority: Priority = Priority.BATCH
) -> Iterator[Score]:
    """Yield a score for each item, an empty one where the model fails. The rule checks are still worth having."""
    given = 0
    try:
        for score in scorer.scores(items, priority) if scorer else ():
            given += 1
            yield score
    except DragomanError as error:
        notify(Message("quality.risk-failed", cause=error))
    yield from (Score() for _ in items[given:])
