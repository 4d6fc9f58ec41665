"""What is compared, by which measures, and how it came out."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

from dragoman.pipeline.job import Job
from dragoman_messages.message import Message, verbatim

DEFAULT_SIZE, DEFAULT_SEED = 200, 1  # of a held-out sample
SIGNIFICANCE = 0.05
LONGEST_SEGMENT = 5000  # characters; TER's time and memory grow with the square of it


class Metric(StrEnum):
    """The measures of a translation, in the order in which they are trusted to name the winner."""

    CHRF = "chrf"
    BLEU = "bleu"
    TER = "ter"
    BERTSCORE = "bertscore"
    TERMS = "terms"
    RISK = "risk"

    @property
    def label(self) -> Message:
        return Message(_LABEL_CODES[self]) if self in _LABEL_CODES else verbatim(_NAMES[self])

    @property
    def meaning(self) -> Message:
        return Message(_MEANING_CODES[self])

    @property
    def sign(self) -> int:
        """1 where higher is better, and -1 where lower is."""
        return -1 if self in (Metric.TER, Metric.RISK) else 1


_NAMES = {Metric.CHRF: "chrF", Metric.BLEU: "BLEU", Metric.TER: "TER", Metric.BERTSCORE: "BERTScore"}
_LABEL_CODES = {Metric.TERMS: "evaluation.term-use", Metric.RISK: "evaluation.risk"}
_MEANING_CODES = {
    Metric.CHRF: "evaluation.chrf-means",
    Metric.BLEU: "evaluation.bleu-means",
    Metric.TER: "evaluation.ter-means",
    Metric.BERTSCORE: "evaluation.bertscore-means",
    Metric.TERMS: "evaluation.term-use-means",
    Metric.RISK: "evaluation.risk-means",
}


@dataclass(frozen=True)
class ComparisonPlan:
    """Which models to compare, on how much of which memories."""

    job: Job  # its languages, preset and brief count
    memories: Sequence[str]  # files or names
    glossaries: Sequence[str]
    routes: Sequence[tuple[str, ...]]  # each a model, or two through English
    size: int
    seed: int
    metrics: Sequence[Metric] = ()


class ReferenceSegment(NamedTuple):
    """A segment to be translated, with its human translations."""

    number: int  # its line in the references, or its place in the sample
    source: str  # empty where it is not known
    references: tuple[str, ...]


@dataclass(frozen=True)
class System:
    """A file of outputs, or a model's run."""

    name: str
    outputs: Sequence[str]
    models: tuple[str, ...] = ()  # as a job names them
    adapted: bool = False
    words_per_second: float | None = None
    loading_seconds: float | None = None

    @cached_property
    def label(self) -> Message:
        return Message("evaluation.adapted", system=self.name) if self.adapted else verbatim(self.name)


class Estimate(NamedTuple):
    value: float
    low: float  # of the 95% confidence interval
    high: float
    p: float  # of the paired test against the leader

    def __str__(self) -> str:
        return f"{self.value:.1f} ±{(self.high - self.low) / 2:.1f}"


@dataclass(frozen=True)
class SystemScores:
    """One system's row in the results."""

    system: System
    estimates: Mapping[Metric, Estimate]
    by_segment: Sequence[float]  # of the deciding metric


@dataclass(frozen=True)
class Evaluation:
    languages: tuple[str, str]  # either is empty where it is not known
    segments: Sequence[ReferenceSegment]
    ranking: Sequence[SystemScores]  # the leader first
    verdict: Message
    winner: int | None  # the place of the one to choose, if there is any reason to
    signatures: Mapping[Metric, str]  # sacreBLEU's settings
    failures: Mapping[Message, Message] = field(default_factory=dict)  # why, for each system that gave nothing

    @property
    def metrics(self) -> list[Metric]:
        """The metrics that were measured, the deciding one first."""
        return list(self.ranking[0].estimates)

    @property
    def is_timed(self) -> bool:
        return self.ranking[0].system.words_per_second is not None

    @property
    def legend(self) -> Message:
        """The sentences that explain the table."""
        from dragoman_models.languages import pair_name  # it loads babel

        if all(self.languages):
            sentences = [
                Message("evaluation.legend-with-pair", count=len(self.segments), pair=pair_name(*self.languages))
            ]
        else:
            sentences = [Message("evaluation.legend", count=len(self.segments))]
        if lower := [metric.label for metric in self.metrics if metric.sign < 0]:
            sentences.append(Message("evaluation.lower-is-better", metrics=lower))
        if len(self.ranking) > 1:
            sentences.append(Message("evaluation.meaning-of-p", significance=SIGNIFICANCE))
        return Message("evaluation.sentences", sentences=sentences)

    def table(self) -> list[list[str]]:
        """Return the figures as every front shows them, with the header first."""
        is_paired = len(self.ranking) > 1
        header: list[str] = [Message("evaluation.system"), *(metric.label for metric in self.metrics)]
        if is_paired:
            header.append("p")
        if self.is_timed:
            header += [Message("evaluation.speed"), Message("evaluation.loading-time")]
        rows = [header]
        for place, scores in enumerate(self.ranking):
            system = scores.system
            row = [system.label, *map(str, scores.estimates.values())]
            if is_paired:
                row.append(f"{scores.estimates[self.metrics[0]].p:.3f}" if place else "")
            if self.is_timed:
                row += [f"{system.words_per_second:,.0f}", Message("evaluation.seconds", time=system.loading_seconds)]
            rows.append(row)
        return rows

    def spread(self, at: int) -> float:
        """Return how far apart the systems are on one segment."""
        scores = [scores.by_segment[at] for scores in self.ranking]
        return max(scores) - min(scores)
