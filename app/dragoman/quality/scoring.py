"""Risks and flags for one pair of languages, from the scorer that the user has chosen."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from dragoman.quality.calibration import default_threshold
from dragoman.quality.findings import Finding
from dragoman.text.tagged import Text
from dragoman_engines.contract import Priority
from dragoman_models.progress import Notify, no_notice

if TYPE_CHECKING:
    from dragoman.alignment.aligner import Aligner


class Scored(NamedTuple):
    source: Text
    target: Text
    by_machine: bool = False  # text of unknown origin counts as a person's
    log_probability: float | None = None


class Score(NamedTuple):
    risk: float | None = None  # None where the scorer does not know the languages
    flagged: bool = False
    findings: tuple[Finding, ...] = ()  # why, and where to look, if it is flagged


class Scorer:
    """`threshold` replaces the default one for machine drafts."""

    def __init__(
        self, languages: tuple[str, str], aligner: "Aligner", notify: Notify = no_notice, threshold: float | None = None
    ) -> None:
        from dragoman.quality.risk import unknown_languages

        self._aligner, self._threshold = aligner, threshold
        self._unknown = unknown_languages(*languages)
        if self._unknown:
            notify(self._unknown)

    def scores(self, items: Sequence[Scored], priority: Priority = Priority.BATCH) -> Iterator[Score]:
        """In order, as each is ready."""
        from dragoman.quality.risk import assess

        if self._unknown:
            yield from (Score() for _ in items)
            return
        pairs, log_probabilities = [item[:2] for item in items], [item.log_probability for item in items]
        for item, risk in zip(items, assess(pairs, self._aligner, log_probabilities, priority), strict=True):
            chosen = self._threshold if item.by_machine else None
            flagged = risk.value >= (default_threshold(item.by_machine) if chosen is None else chosen)
            yield Score(risk.value, flagged, tuple(risk.findings(item.source, item.target)) if flagged else ())
