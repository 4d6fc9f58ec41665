"""Risks and flags for one pair of languages, from the scorer that the user has chosen."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from dragoman.quality import flagging
from dragoman.quality.findings import Finding
from dragoman.text.tagged import Text
from dragoman_engines.contract import Priority
from dragoman_models.closing import Closing
from dragoman_models.errors import DragomanError
from dragoman_models.progress import Notify, no_notice

if TYPE_CHECKING:
    from dragoman.alignment.aligner import Aligner
    from dragoman.quality.comet import Comet, CometRisk
    from dragoman.quality.risk import Risk


class Scored(NamedTuple):
    source: Text
    target: Text
    by_machine: bool = False  # text of unknown origin counts as a person's
    log_probability: float | None = None


class Score(NamedTuple):
    risk: float | None = None  # None where the scorer does not know the languages
    flagged: bool = False
    findings: tuple[Finding, ...] = ()  # why, and where to look, if it is flagged


class Scorer(Closing):
    """The aligner stays its owner's to close."""

    def __init__(self, languages: tuple[str, str], aligner: "Aligner", notify: Notify = no_notice) -> None:
        from dragoman.quality.risk import unknown_languages

        self._aligner = aligner
        self._comet = _chosen_comet(notify)
        self._languages = languages
        self._unknown = "" if self._comet else unknown_languages(*languages)
        if self._unknown:
            notify(self._unknown)

    @property
    def is_installed(self) -> bool:
        """Whether it can score without a download."""
        from dragoman_models.catalogue import ENCODER
        from dragoman_models.installed import find_installed

        return bool(self._comet or self._unknown or find_installed(ENCODER))

    def start(self) -> None:
        """Have the model load beside other work."""
        if not self._unknown:
            (self._comet or self._aligner).start()

    def scores(self, items: Sequence[Scored], priority: Priority = Priority.BATCH) -> Iterator[Score]:
        """In order, as each is ready."""
        if self._unknown:
            yield from (Score() for _ in items)
            return
        name = self._comet.model.id if self._comet else flagging.BUILT_IN
        for_drafts = flagging.draft_threshold(self._languages, flagging.missed_share(), name)
        for item, risk in zip(items, self._risks(items, priority), strict=True):
            flagged = risk.value >= (for_drafts if item.by_machine else flagging.usual_threshold(False, name))
            yield Score(risk.value, flagged, tuple(risk.findings(item.source, item.target)) if flagged else ())

    def close(self) -> None:
        if self._comet:
            self._comet.close()

    def _risks(self, items: Sequence[Scored], priority: Priority) -> "Iterator[Risk | CometRisk]":
        from dragoman.quality.risk import assess

        pairs = [item[:2] for item in items]
        if self._comet:
            return self._comet.assess(pairs, priority)
        return assess(pairs, self._aligner, [item.log_probability for item in items], priority)


def _chosen_comet(notify: Notify) -> "Comet | None":
    if (name := flagging.scorer_name()) == flagging.BUILT_IN:
        return None
    from dragoman.quality.comet import Comet

    try:
        return Comet(flagging.comet_model(name), notify)
    except DragomanError as error:
        notify(f"The built-in risk model is used instead of the chosen one. {error}")
        return None


def scores_if_possible(
    scorer: Scorer | None, items: Sequence[Scored], notify: Notify, priority: Priority = Priority.BATCH
) -> Iterator[Score]:
    """One for each item. Where the model cannot be had or fails, the rule checks are still worth having."""
    given = 0
    try:
        for score in scorer.scores(items, priority) if scorer else ():
            given += 1
            yield score
    except DragomanError as error:
        notify(f"Risk is not estimated, so only the rule checks flag segments. {error}")
    yield from (Score() for _ in items[given:])
