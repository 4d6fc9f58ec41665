"""The reason for a high risk: the one place that a translator should read first, and what may be wrong there."""

import math
from collections.abc import Iterable, Sequence

from dragoman.alignment.aligner import Aligner
from dragoman.alignment.counterparts import target_span
from dragoman.quality.findings import Finding, Severity
from dragoman.quality.leftovers import Leftovers
from dragoman.quality.risk import Risk, RiskKind, WordScore
from dragoman.text.stretches import Stretch, overlaps
from dragoman.text.tagged import Text
from dragoman_engines.contract import Priority
from dragoman_messages.message import Message

_MUCH_LEFT = 0.25  # of a translation's words
_MOST_SPANS_SHOWN = 3
_SHORTEST_NAMED = 3  # characters
_LONGEST_ALIGNED = 2000  # characters


def reasons_for(
    risk: Risk,
    pair: tuple[Text, Text],
    surprises: Iterable[WordScore],
    leftovers: Leftovers,
    aligner: Aligner,
    priority: Priority,
) -> list[Finding]:
    """Return a warning with its place, and then a note for each other place that the risk model doubts."""
    source, target = (text.plain for text in pair)
    in_source, in_target = None, None
    if risk.fault is RiskKind.DETACHED or not (risk.omitted or risk.doubts or leftovers.longest):
        return [Finding.of(Message(risk.fault.value), Severity.WARNING)]
    if leftovers.longest and (leftovers.share >= _MUCH_LEFT or not (risk.doubts or risk.omitted)):
        in_target = leftovers.longest
        message = Message("risk.high.copied", words=target[slice(*in_target)])
    elif risk.omitted and (risk.fault is RiskKind.OMISSION or not risk.doubts):
        in_source = risk.omitted[0]
        message = Message("risk.high.omitted", words=source[slice(*in_source)])
    elif risk.doubtful and risk.fault is RiskKind.ADDITION:
        in_target = risk.doubtful[0]
        message = Message("risk.high.added", words=target[slice(*in_target)])
    else:
        in_target = _most_doubtful(risk.doubts, surprises)
        in_source, written = _original(source, target, in_target, aligner, priority), target[slice(*in_target)]
        if in_source and (said := source[slice(*in_source)]) != written:
            message = Message("risk.high.word", said=said, written=written)
        else:
            message = Message("risk.high.word.alone", written=written)
    found = [Finding.of(message, Severity.WARNING, in_target, in_source)]
    for span in _others(risk.doubtful, in_target):
        words = target[slice(*span)]
        found.append(Finding.of(Message("risk.doubtful", words=words), Severity.NOTE, span, about=words))
    for span in _others(risk.omitted, in_source):
        words = source[slice(*span)]
        found.append(Finding.of(Message("risk.omitted", words=words), Severity.NOTE, None, span, words))
    return found


def _most_doubtful(doubts: Sequence[WordScore], surprises: Iterable[WordScore]) -> Stretch:
    """Return the word that both models doubt most. Together they find the wrong one more often than either."""
    surprise_at = dict(surprises)

    def odds(word: WordScore) -> float:
        doubt = min(max(word.value, 0.01), 0.99)
        return math.log(doubt / (1 - doubt)) + math.log1p(surprise_at.get(word.span, 0))

    # A small word is often doubted for the sake of its neighbour.
    return max([word for word in doubts if word.span[1] - word.span[0] >= _SHORTEST_NAMED] or doubts, key=odds).span


def _original(source: str, target: str, span: Stretch, aligner: Aligner, priority: Priority) -> Stretch | None:
    """Return the words of the source that a span of the target stands for."""
    if max(len(source), len(target)) > _LONGEST_ALIGNED:
        return None
    (alignment,) = aligner.align([(target, source)], priority)
    found = target_span(alignment, *span)
    return (found.start, found.end) if found else None


def _others(spans: Sequence[Stretch], named: Stretch | None) -> list[Stretch]:
    return [span for span in spans if not (named and overlaps(span, named))][:_MOST_SPANS_SHOWN]
