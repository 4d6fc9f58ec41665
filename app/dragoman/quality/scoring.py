"""Risks and flags for one pair of languages, from the scorer that the user has chosen."""

from collections.abc import Iterator, Sequence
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
    from dragoman.quality.risk import Risk


_RISKS_KEPT = 20_000


class TranslationToScore(NamedTuple):
    source: Text
    target: Text
    by_machine: bool = False  # text of unknown origin counts as a person's
    log_probability: float | None = None  # it helps to choose among drafts, and has no part in a verdict


class Scorer(Closing):
    """Estimates risks with the model that the user has chosen. The caller closes the aligner."""

    def __init__(self, languages: tuple[str, str], aligner: "Aligner", notify: Notify = no_notice) -> None:
        from dragoman.quality.risk import unknown_languages

        self._aligner = aligner
        self._comet = _chosen_comet(notify)
        self._languages = languages
        self._known: dict[tuple[str, ...], Risk | CometRisk] = {}
        self._unknown = None if self._comet else unknown_languages(*languages)
        if self._unknown:
            notify(self._unknown)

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
        from dragoman.quality.risk import with_log_probability

        if self._unknown:
            yield from (Score() for _ in items)
            return
        thresholds = self.thresholds()
        for item, risk in zip(items, self._risks(items, priority), strict=True):
            if risk is None:
                yield Score()
                continue
            value = risk.value
            if item.log_probability is not None and not self._comet:
                value = with_log_probability(value, item.log_probability)
            flagged = value >= thresholds[item.by_machine]
            yield Score(value, flagged, tuple(risk.findings(item.source, item.target)) if flagged else ())

    def close(self) -> None:
        if self._comet:
            self._comet.close()

    def _risks(self, items: Sequence[TranslationToScore], priority: Priority) -> "Iterator[Risk | CometRisk | None]":
        """Ask the model about each pair once, as a draft that was chosen by its risk comes again for its verdict."""
        from dragoman.quality.risk import assess

        if len(self._known) > _RISKS_KEPT:
            self._known = {}
        known = self._known
        keys = [(it.source.plain, it.source.spaced(), it.target.plain, it.target.spaced()) for it in items]
        new = {key: it[:2] for key, it in zip(keys, items, strict=True) if key not in known and has_risk(*it[:2])}
        pairs = list(new.values())
        risks: Iterator[Risk | CometRisk] = (
            self._comet.assess(pairs, priority) if self._comet else assess(pairs, self._aligner, priority)
        )
        for key in keys:
            if new.pop(key, None):
                known[key] = next(risks)
            yield known.get(key)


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
