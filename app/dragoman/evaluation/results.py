"""What is compared, by which measures, and how it came out."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from dragoman.pipeline.job import Job

USUAL_SIZE, USUAL_SEED = 200, 1  # of a held-out sample
SIGNIFICANCE = 0.05
LONGEST_SEGMENT = 5000  # characters; TER's time and memory grow with the square of it


class Metric(StrEnum):
    """In the order in which they are trusted to name the winner."""

    CHRF = "chrf"
    BLEU = "bleu"
    TER = "ter"
    BERTSCORE = "bertscore"
    TERMS = "terms"
    RISK = "risk"

    @property
    def label(self) -> str:
        return _ABOUT[self][0]

    @property
    def meaning(self) -> str:
        return f"{_ABOUT[self][1]}; {'higher' if self.sign > 0 else 'lower'} is better"

    @property
    def sign(self) -> int:
        return -1 if self in (Metric.TER, Metric.RISK) else 1


_ABOUT = {
    Metric.CHRF: ("chrF", "runs of letters shared with the reference"),
    Metric.BLEU: ("BLEU", "runs of words shared with the reference"),
    Metric.TER: ("TER", "edits needed for each 100 words of the reference"),
    Metric.BERTSCORE: ("BERTScore", "how close the words are in meaning to the reference's"),
    Metric.TERMS: ("Term use", "per cent of the glossary's terms that are used"),
    Metric.RISK: ("Risk", "the risk model's mean estimate, in per cent"),
}


@dataclass(frozen=True)
class Contest:
    job: Job  # its languages, preset and brief count
    memories: Sequence[str]  # files or names
    glossaries: Sequence[str]
    entrants: Sequence[tuple[str, ...]]  # each a model, or two through English
    size: int
    seed: int
    metrics: Sequence[Metric] = ()


class Case(NamedTuple):
    """A segment to be translated, and what people made of it."""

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

    @property
    def label(self) -> str:
        return self.name + ", adapted" * self.adapted


class Estimate(NamedTuple):
    value: float
    low: float  # of the 95% confidence interval
    high: float
    p: float  # of the paired test against the leader

    def __str__(self) -> str:
        return f"{self.value:.1f} ±{(self.high - self.low) / 2:.1f}"


@dataclass(frozen=True)
class Standing:
    system: System
    estimates: Mapping[Metric, Estimate]
    by_segment: Sequence[float]  # of the deciding metric


@dataclass(frozen=True)
class Evaluation:
    languages: tuple[str, str]  # either is empty where it is not known
    cases: Sequence[Case]
    standings: Sequence[Standing]  # the leader first
    verdict: str
    winner: int | None  # the place of the one to choose, if there is any reason to
    signatures: Mapping[Metric, str]  # sacreBLEU's settings
    failures: Mapping[str, str] = field(default_factory=dict)  # why, for each system that gave nothing

    @property
    def metrics(self) -> list[Metric]:
        """The deciding one first."""
        return list(self.standings[0].estimates)

    @property
    def is_timed(self) -> bool:
        return self.standings[0].system.words_per_second is not None

    @property
    def legend(self) -> str:
        from dragoman_models.languages import language_name

        pair = f", {' to '.join(map(language_name, self.languages))}" if all(self.languages) else ""
        lower = " and ".join(metric.label for metric in self.metrics if metric.sign < 0)
        return (
            f"On {len(self.cases):,} segment{'s' * (len(self.cases) > 1)}{pair}; ± is a 95% confidence interval."
            + f" Lower is better for {lower}." * bool(lower)
            + f" With a p of {SIGNIFICANCE} or more, the gap to the first row may be chance."
            * (len(self.standings) > 1)
        )

    def table(self) -> list[list[str]]:
        """With its header, as every front shows it."""
        is_paired = len(self.standings) > 1
        extras = ["p"] * is_paired + ["Words/s", "Loading"] * self.is_timed
        rows = [["System", *(metric.label for metric in self.metrics), *extras]]
        for place, standing in enumerate(self.standings):
            system, p = standing.system, standing.estimates[self.metrics[0]].p
            chance = [f"{p:.3f}" if place else ""] * is_paired
            timings = [f"{system.words_per_second:,.0f}", f"{system.loading_seconds:.1f} s"] if self.is_timed else []
            rows.append([system.label, *map(str, standing.estimates.values()), *chance, *timings])
        return rows

    def spread(self, at: int) -> float:
        """How far apart the systems are on one segment."""
        scores = [standing.by_segment[at] for standing in self.standings]
        return max(scores) - min(scores)
