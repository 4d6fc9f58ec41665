"""The measures that need more than the strings. Each gives a segment a sum and a weight, whose ratio is the score."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from typing import TYPE_CHECKING

from dragoman.evaluation.results import Metric, ReferenceSegment, System
from dragoman.evaluation.string_metrics import Counts
from dragoman.text.tagged import Text
from dragoman_engines.contract import Priority
from dragoman_messages.progress import Notify

if TYPE_CHECKING:
    from dragoman.alignment.aligner import Aligner
    from dragoman.glossary.matching import Terminology
    from dragoman.quality.scoring import Scorer

_TEXTS_A_BATCH = 256  # few enough for the encoder to remember, so that it reads each once


def term_counts(
    segments: Sequence[ReferenceSegment], systems: Sequence[System], terminology: "Terminology"
) -> Iterator[Counts]:
    """Count used and due terms as the checks do: once a segment, in any inflection, and only if enforced."""
    for at, segment in enumerate(segments):
        hits = terminology.find(segment.source)
        due = len({hit.concept.id for hit in hits if hit.enforced})
        missed = (len(terminology.find_missing(hits, system.outputs[at])) for system in systems)
        yield {Metric.TERMS: [[due - count, due] for count in missed]}


def encoder_counts(
    segments: Sequence[ReferenceSegment],
    systems: Sequence[System],
    languages: tuple[str, str],
    wanted: Sequence[Metric],
    notify: Notify,
) -> Iterator[Counts]:
    """Yield each segment's BERTScore and risk, as far as they are wanted."""
    from dragoman.alignment.aligner import Aligner
    from dragoman.quality.scoring import Scorer

    with ExitStack() as stack:
        aligner = stack.enter_context(Aligner(notify=notify))
        scorer = stack.enter_context(Scorer(languages, aligner, notify)) if Metric.RISK in wanted else None
        step = 1 + _TEXTS_A_BATCH // (len(systems) + 2)
        for start in range(0, len(segments), step):
            places = range(start, min(start + step, len(segments)))
            batch = [(segments[at], [system.outputs[at] for system in systems]) for at in places]
            pairs = [(output, one) for segment, outputs in batch for output in outputs for one in segment.references]
            bertscores = _bertscores(pairs, aligner) if Metric.BERTSCORE in wanted else {}
            risks = (
                _risks([(segment.source, one) for segment, outputs in batch for one in outputs], scorer)
                if scorer
                else {}
            )
            for segment, outputs in batch:
                counts: Counts = {}
                if bertscores:
                    best = (max(bertscores[output, one] for one in segment.references) for output in outputs)
                    counts[Metric.BERTSCORE] = [[value, 1] for value in best]
                if risks:
                    counts[Metric.RISK] = [risks[segment.source, output] for output in outputs]
                yield counts


def _bertscores(pairs: Sequence[tuple[str, str]], aligner: "Aligner") -> dict[tuple[str, str], float]:
    """Compute BERTScore's F1: each piece of either text is matched with the most similar piece of the other."""
    found = dict.fromkeys(pairs, 0.0)
    for pair, compared in zip(list(found), aligner.results("compare", list(found), Priority.BATCH), strict=True):
        if compared.cosines.size:
            precision, recall = (float(compared.cosines.max(axis).clip(0, 1).mean()) for axis in (1, 0))
            found[pair] = 2 * precision * recall / (precision + recall or 1)
    return found


def _risks(pairs: Sequence[tuple[str, str]], scorer: "Scorer") -> dict[tuple[str, str], list[float]]:
    """Estimate the risks without the engines' own probabilities, which only some have, so that all are judged alike."""
    from dragoman.quality.scoring import TranslationToScore

    found: dict[tuple[str, str], list[float]] = {pair: [1, 1] for pair in pairs}
    written = [pair for pair in found if pair[1]]
    scores = scorer.scores([TranslationToScore(Text(source), Text(output), True) for source, output in written])
    return found | {pair: [one.risk or 0, one.risk is not None] for pair, one in zip(written, scores, strict=True)}
