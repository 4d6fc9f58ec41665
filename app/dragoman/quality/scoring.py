"""Risks and flags for one pair of languages, from the scorer that the user has chosen."""

from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from dragoman.quality import flagging
from dragoman.quality.comet import Comet, CometRisk
from dragoman.quality.verdict import Score
from dragoman.text.pseudo_letters import pseudo_word
from dragoman.text.tagged import Text
from dragoman_engines.contract import Priority
from dragoman_messages.errors import DragomanError
from dragoman_messages.message import Message
from dragoman_messages.progress import Notify, no_notice
from dragoman_models.catalogue import ENCODER
from dragoman_models.closing import Closing
from dragoman_models.installed import find_installed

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
        if self._unknown:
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
        return bool(self._unknown) or has_risk_model()

    def start(self) -> None:
        """Have the model load beside other work."""
        if not self._unknown:
            (self._comet or self._aligner).start()

    def thresholds(self) -> dict[bool, float]:
        """Return the risk from which a translation is flagged, by whether a machine made it."""
        name = self._comet.model.id if self._comet else flagging.BUILT_IN
        for_drafts = flagging.draft_threshold(self._languages, flagging.missed_share(), name)
        return {True: for_drafts, False: flagging.usual_threshold(False, name)}

    def scores(self, items: Sequence[TranslationToScore], priority: Priority = Priority.BATCH) -> Iterator[Score]:
        """Yield the score of each item, in order, as each is ready."""
        if self._unknown:
            yield from (Score() for _ in items)
            return
        thresholds = self.thresholds()
        for start in range(0, len(items), _SCORED_AT_ONCE):
            some = items[start : start + _SCORED_AT_ONCE]
            for item, estimates in zip(some, self._estimates(some, priority), strict=True):
                yield self._score(item, estimates, thresholds[item.by_machine]) if estimates else Score()

    def close(self) -> None:
        if self._comet:
            self._comet.close()

    def _score(self, item: TranslationToScore, estimates: _Estimates, threshold: float) -> Score:
        from dragoman.quality.risk import Risk, RiskKind, with_log_probability, with_surprise

        risk, meaning, is_meaning_checked = estimates
        value, findings = risk.value, meaning.findings if meaning else ()
        if isinstance(risk, Risk):
            risk = risk.sparing(self._approved(item)) if value and self._terminology else risk
            value = risk.value
            if item.log_probability is not None:
                value = with_log_probability(value, item.log_probability)
            # The model would always prefer its own candidate to one that follows the memory.
            elif meaning and not item.is_candidate:
                value = with_surprise(value, meaning.surprise)
            if meaning and findings:
                value = 1 - (1 - value) * (1 - _WEIGHT_OF_MEANING * meaning.probability)
        # A fault with a name and a place makes the general warning needless, unless nothing at all is right.
        is_detached = isinstance(risk, Risk) and risk.fault is RiskKind.DETACHED
        if value >= threshold and (is_detached or not findings):
            findings = tuple(risk.findings(item.source, item.target))
        return Score(value, bool(findings), findings, is_meaning_checked)

    def _approved(self, item: TranslationToScore) -> "list[tuple[Stretch, Stretch]]":
        from dragoman.quality.terms import approved_terms

        return approved_terms(self._terminology, item.source.plain, item.target.plain)

    def _estimates(self, items: Sequence[TranslationToScore], priority: Priority) -> list[_Estimates | None]:
        """Ask the models about each pair once, as a draft that was chosen by its risk comes again for its verdict."""
        from dragoman.quality.risk import assess

        if len(self._known) > _RISKS_KEPT:
            self._known = {}
        keys = [self._key(item) for item in items]
        new = {key: it[:2] for key, it in zip(keys, items, strict=True) if key not in self._known and has_risk(*it[:2])}
        if pairs := list(new.values()):
            risks: list[Risk | CometRisk] = list(
                self._comet.assess(pairs, priority) if self._comet else assess(pairs, self._aligner, priority)
            )
            meanings = self._meanings(pairs, priority)
            for key, risk, meaning in zip(new, risks, meanings or [None] * len(pairs), strict=True):
                self._known[key] = _Estimates(risk, meaning, bool(meanings))
        return [self._known.get(key) for key in keys]

    def _key(self, item: TranslationToScore) -> tuple[str, ...]:
        """Return all that the estimates depend on. The glossary may change while an editor keeps its scorer."""
        source, target = item.source, item.target
        return source.plain, source.spaced(), target.plain, target.spaced(), str(self._approved(item))

    def _meanings(self, pairs: Sequence[tuple[Text, Text]], priority: Priority) -> "list[SegmentMeaning | None]":
        """Check the meaning of each pair, or of none. If the NMT model fails, risks are still worth having."""
        try:
            if self._nmt and (engine := self._nmt()):
                from dragoman.quality.meaning.checker import MeaningChecker
                from dragoman.quality.meaning.segments import check_meaning

                checker = MeaningChecker(self._languages, self._aligner, engine, priority)
                return check_meaning(checker, pairs, self._terminology)
        except DragomanError as error:
            self._nmt = None
            self._notify(Message("quality.meaning-failed", cause=error))
        return []


def has_risk(source: Text, target: Text) -> bool:
    """Tell whether a risk is estimated. Copies and pseudo-text would seem faithful, so they are left to the rules."""
    return bool(target.plain.strip()) and target.plain != source.plain and not pseudo_word(source.plain, target.plain)


def has_risk_model() -> bool:
    """Tell whether the encoder, or the COMET model that the user has chosen, is installed."""
    return bool(find_installed(ENCODER) or find_installed(flagging.scorer_name()))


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
