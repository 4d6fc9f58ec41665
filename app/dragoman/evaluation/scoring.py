"""Scoring systems' outputs against references, and ranking them."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from dragoman.evaluation.bootstrap import Floats, interval, paired_p, resampled_scores
from dragoman.evaluation.judging import encoder_counts, term_counts
from dragoman.evaluation.overlap import Counts, Overlap
from dragoman.evaluation.results import Estimate, Evaluation, Metric, ReferenceSegment, Standing, System
from dragoman.evaluation.verdict import verdict
from dragoman_messages.errors import DragomanError
from dragoman_messages.message import Message
from dragoman_messages.progress import Notify, Progress, no_notice, no_progress
from dragoman_models.catalogue import ENCODER
from dragoman_models.installed import find_installed

if TYPE_CHECKING:
    from dragoman.glossary.matching import Terminology


def evaluate(
    cases: Sequence[ReferenceSegment],
    systems: Sequence[System],
    languages: tuple[str, str],
    terminology: "Terminology | None" = None,
    metrics: Sequence[Metric] = (),
    progress: Progress = no_progress,
    notify: Notify = no_notice,
) -> Evaluation:
    """Score and rank the systems, by the metrics that are named or else by all that can be had."""
    wanted = list(metrics or Metric)
    overlap = Overlap(languages[1], wanted)

    def gathered(task: Message, counted: Iterator[Counts]) -> dict[Metric, Floats]:
        columns = defaultdict(list)
        for done, segment in enumerate(counted, 1):
            progress(task, done, len(cases))
            for metric, rows in segment.items():
                columns[metric].append(rows)
        return {metric: np.array(rows, np.float64) for metric, rows in columns.items()}

    def score(metric: Metric, sums: list[float]) -> float:
        if metric in overlap.metrics:
            return overlap.score(metric, sums)
        return 100 * sums[0] / sums[1] if sums[1] else math.nan

    texts = [(case.references, [system.outputs[at] for system in systems]) for at, case in enumerate(cases)]
    counts = gathered(Message("evaluation.scoring"), overlap.count_all(texts))
    if terminology and Metric.TERMS in wanted:
        counts |= gathered(Message("evaluation.counting-terms"), term_counts(cases, systems, terminology))
        if not counts[Metric.TERMS].any():
            notify(Message("evaluation.no-terms"))
            del counts[Metric.TERMS]
    try:
        if by_encoder := _by_encoder(wanted, cases, languages, notify):
            counted = encoder_counts(cases, systems, languages, by_encoder, notify)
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
    standings = [
        Standing(
            systems[at],
            {name: _estimate(scores[at], scores[order[0]]) for name, scores in samples.items()},
            np.nan_to_num([score(deciding, sums) for sums in counts[deciding][:, at].tolist()]).tolist(),
        )
        for at in order
    ]
    ranked = samples[deciding][order]
    words, winner = verdict(standings, lambda one, other: paired_p(ranked[one], ranked[other]))
    signatures = overlap.signatures(max(len(case.references) for case in cases))
    return Evaluation(languages, cases, standings, words, winner, signatures)


def _by_encoder(
    wanted: Sequence[Metric], cases: Sequence[ReferenceSegment], languages: tuple[str, str], notify: Notify
) -> list[Metric]:
    """Return those of the metrics that the encoder can give. Scoring is no reason to download it."""
    possible: list[Metric] = [metric for metric in wanted if metric is Metric.BERTSCORE]
    if Metric.RISK in wanted and all(languages) and all(case.source for case in cases):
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
