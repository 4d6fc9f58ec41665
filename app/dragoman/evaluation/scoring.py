"""Scoring systems' outputs against references, and ranking them with the bootstrap's intervals and paired test."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from dragoman.evaluation.meaning_metrics import encoder_counts, term_counts
from dragoman.evaluation.results import Estimate, Evaluation, Metric, ReferenceSegment, System, SystemScores
from dragoman.evaluation.string_metrics import Counts, StringMetrics
from dragoman.evaluation.verdict import verdict
from dragoman_messages.errors import DragomanError
from dragoman_messages.message import Message
from dragoman_messages.progress import Notify, Progress, no_notice, no_progress
from dragoman_models.catalogue import ENCODER
from dragoman_models.installed import find_installed

if TYPE_CHECKING:
    from dragoman.glossary.matching import Terminology

Floats = NDArray[np.float64]

RESAMPLES = 1000
_SEED = 12345
_DRAWS_AT_ONCE = 2_000_000


def evaluate(
    segments: Sequence[ReferenceSegment],
    systems: Sequence[System],
    languages: tuple[str, str],
    terminology: "Terminology | None" = None,
    metrics: Sequence[Metric] = (),
    progress: Progress = no_progress,
    notify: Notify = no_notice,
) -> Evaluation:
    """Score and rank the systems, by the metrics that are named or else by all that can be had."""
    wanted = list(metrics or Metric)
    strings = StringMetrics(languages[1], wanted)

    def gathered(task: Message, counted: Iterator[Counts]) -> dict[Metric, Floats]:
        columns = defaultdict(list)
        for done, segment in enumerate(counted, 1):
            progress(task, done, len(segments))
            for metric, rows in segment.items():
                columns[metric].append(rows)
        return {metric: np.array(rows, np.float64) for metric, rows in columns.items()}

    def score(metric: Metric, sums: list[float]) -> float:
        if metric in strings.metrics:
            return strings.score(metric, sums)
        return 100 * sums[0] / sums[1] if sums[1] else math.nan

    texts = [(segment.references, [system.outputs[at] for system in systems]) for at, segment in enumerate(segments)]
    counts = gathered(Message("evaluation.scoring"), strings.count_all(texts))
    if terminology and Metric.TERMS in wanted:
        counts |= gathered(Message("evaluation.counting-terms"), term_counts(segments, systems, terminology))
        if not counts[Metric.TERMS].any():
            notify(Message("evaluation.no-terms"))
            del counts[Metric.TERMS]
    try:
        if by_encoder := _by_encoder(wanted, segments, languages, notify):
            counted = encoder_counts(segments, systems, languages, by_encoder, notify)
            counts |= gathered(Message("evaluation.comparing-meanings"), counted)
    except DragomanError as error:
        notify(Message("evaluation.encoder-failed", cause=error))
    if lacking := [metric for metric in metrics if metric not in counts]:
        codes = {Metric.TERMS: "evaluation.unmeasured-terms", Metric.RISK: "evaluation.unmeasured-risk"}
        message = Message(codes.get(lacking[0], "evaluation.unmeasured"), metric=lacking[0].label)
        if not counts:
            raise DragomanError(message)
        notify(message)

    samples = {name: resampled_scores(counts[name], partial(score, name)) for name in Metric if name in counts}
    deciding = next(iter(samples))
    order = sorted(range(len(systems)), key=lambda at: -deciding.sign * samples[deciding][at, 0])
    ranking = [
        SystemScores(
            systems[at],
            {name: _estimate(scores[at], scores[order[0]]) for name, scores in samples.items()},
            np.nan_to_num([score(deciding, sums) for sums in counts[deciding][:, at].tolist()]).tolist(),
        )
        for at in order
    ]
    ranked = samples[deciding][order]
    words, winner = verdict(ranking, lambda one, other: paired_p(ranked[one], ranked[other]))
    signatures = strings.signatures(max(len(segment.references) for segment in segments))
    return Evaluation(languages, segments, ranking, words, winner, signatures)


def _by_encoder(
    wanted: Sequence[Metric], segments: Sequence[ReferenceSegment], languages: tuple[str, str], notify: Notify
) -> list[Metric]:
    """Return those of the metrics that the encoder can give. Scoring is no reason to download it."""
    possible: list[Metric] = [metric for metric in wanted if metric is Metric.BERTSCORE]
    if Metric.RISK in wanted and all(languages) and all(segment.source for segment in segments):
        from dragoman.quality.risk import knows_language

        if all(map(knows_language, languages)):
            possible.append(Metric.RISK)
        else:
            notify(Message("evaluation.risk-unknown-languages"))
    if possible and not find_installed(ENCODER):
        raise DragomanError("evaluation.encoder-absent", encoder=ENCODER)
    return possible


def _estimate(scores: Floats, leaders: Floats) -> Estimate:
    return Estimate(float(scores[0]), *interval(scores), paired_p(scores, leaders))


def resampled_scores(counts: Floats, score: Callable[[list[float]], float]) -> Floats:
    """Return each system's score on all segments, and then on each bootstrap resample, which is the same for all.

    `counts` has a row for each segment and a column for each system.
    """
    size, systems, _ = counts.shape
    flat, random = counts.reshape(size, -1), np.random.default_rng(_SEED)
    sums, step = [flat.sum(axis=0, keepdims=True)], 1 + _DRAWS_AT_ONCE // size
    for start in range(0, RESAMPLES, step):
        draws = random.integers(size, size=(min(step, RESAMPLES - start), size))
        sums.append(np.array([np.bincount(drawn, minlength=size) for drawn in draws], np.float64) @ flat)
    by_system = np.concatenate(sums).reshape(1 + RESAMPLES, systems, -1).swapaxes(0, 1)
    return np.array([list(map(score, samples)) for samples in by_system.tolist()])


def interval(scores: Floats) -> tuple[float, float]:
    """Return the 95% confidence interval. A resample with no score, such as one without a term, is left out."""
    ordered = np.sort(scores[1:][~np.isnan(scores[1:])])
    tail = len(ordered) // 40
    return float(ordered[tail]), float(ordered[-1 - tail])


def paired_p(one: Floats, other: Floats) -> float:
    """Return the two-sided p: twice the share of resamples in which the difference vanishes or turns round."""
    differences = (one - other)[1:]
    differences = differences[~np.isnan(differences)]
    against = min(np.count_nonzero(differences <= 0), np.count_nonzero(differences >= 0))
    return min(1.0, 2 * (int(against) + 1) / (len(differences) + 1))
