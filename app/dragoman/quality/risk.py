"""The built-in risk model: how likely a translation is to be wrong, in what way, and where."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from dragoman.alignment.aligner import Aligner
from dragoman.alignment.links import Floats, Integers
from dragoman.text.stretches import Stretch, overlaps
from dragoman.text.tagged import Text
from dragoman.text.words import find_words, has_letters
from dragoman_engines.contract import Priority
from dragoman_messages.message import Message
from dragoman_models.catalogue import LABSE
from dragoman_models.languages import base_language, language_name

if TYPE_CHECKING:
    from dragoman_engines.encoded_text import Judgement


# The languages that the encoder was trained to compare, and two more that the risk model learnt.
_KNOWN = frozenset(
    "ar bg ca cs da de el en es et fa fi fr gl gu he hi hr hu hy id it ja ka ko ku lt lv mk mn mr ms my nb nl no pl "
    "pt ro ru sk sl sq sr sv th tr uk ur vi zh ne si".split()
)
# Those of LaBSE, by its makers.
_KNOWN_TO_LABSE = _KNOWN.union(
    "af am as az be bn bo bs ceb co cy eo eu fil fy ga gd ha haw hmn ht ig is jv kk km kn ky la lb lo mg mi ml mt nn "
    "ny or pa rw sm sn so st su sw ta te tg tk tl tt ug uz wo xh yi yo zu".split()
)
DOUBTFUL_FROM = 0.35
OMITTED_FROM = 0.4
# What the engine's mean log-probability adds to the risk's logit, for each unit that it lies below a usual one.
USUAL_LOG_PROBABILITY = -0.3
LOG_PROBABILITY_WEIGHT = 1.2
_LOWEST_LOG_PROBABILITY = -1.5
# A word or two give the model no context, and it doubts right labels and headings as a result.
_ONE_WORD_DISCOUNT = 1.4
_TERMS_DISCOUNT = 1.0  # where all that the model doubts is a term of the glossary
# The logarithm of the NMT model's surprise at a usual draft, and its weight in the logit: for a sentence, and for the
# least likely word.
_USUAL_SURPRISE, _SURPRISE_WEIGHT = 2.8, 1.0
_USUAL_PEAK, _PEAK_WEIGHT = 1.0, 0.85
_FAULT_WEIGHT = 0.7  # for a fault of meaning that is certain
_DAMPING = 0.33  # of logits above 0, as a free translation surprises both models
_LEFTOVERS_WEIGHT = 3.0


class RiskKind(StrEnum):
    """The kinds of error that the model tells apart, in the order of its outputs. Each value is a message's code."""

    MISTRANSLATION = "risk.high.mistranslation"
    OMISSION = "risk.high.omission"
    ADDITION = "risk.high.addition"
    DETACHED = "risk.high.detached"


class WordScore(NamedTuple):
    span: Stretch  # in the plain text
    value: float


@dataclass(frozen=True, slots=True)
class Risk:
    """The model's estimate for one translation. Spans are offsets into the plain texts, the most doubtful first."""

    value: float  # from 0 to 1
    fault: RiskKind = RiskKind.MISTRANSLATION  # the likeliest, if there is one at all
    doubtful: tuple[Stretch, ...] = ()  # in the target
    omitted: tuple[Stretch, ...] = ()  # in the source
    doubts: tuple[WordScore, ...] = ()  # for each word of the target, from 0 to 1

    def sparing(self, approved: Sequence[tuple[Stretch, Stretch]]) -> "Risk":
        """Return the risk with no doubt about approved terms, which are given by their places in the two texts."""

        def apart(spans: Sequence[Stretch], side: int) -> tuple[Stretch, ...]:
            return tuple(span for span in spans if not any(overlaps(span, places[side]) for places in approved))

        omitted, doubtful = apart(self.omitted, 0), apart(self.doubtful, 1)
        was_all = bool(self.doubtful or self.omitted) and not (doubtful or omitted)
        is_excused = was_all and self.fault is not RiskKind.DETACHED
        value = _shifted(self.value, -_TERMS_DISCOUNT) if is_excused else self.value
        return Risk(value, self.fault, doubtful, omitted, tuple(it for it in self.doubts if apart([it.span], 1)))


def knows_language(language: str) -> bool:
    """Tell whether the risk model can judge a language."""
    return base_language(language) in _KNOWN


def unknown_languages(*languages: str) -> Message | None:
    """Return a notice if the risks of these languages would mean little."""
    names = [language_name(language) for language in languages if not knows_language(language)]
    code = "quality.risk-needs-labse" if labse_knows(*languages) else "quality.risk-languages-unknown"
    return Message(code, languages=names, model=LABSE) if names else None


def labse_knows(*languages: str) -> bool:
    return _KNOWN_TO_LABSE.issuperset(map(base_language, languages))


def assess(pairs: Sequence[tuple[Text, Text]], aligner: Aligner, priority: Priority = Priority.BATCH) -> Iterator[Risk]:
    """Yield the risk of each source and target, in order, as each is ready."""
    obvious = [_obvious(*pair) for pair in pairs]
    read = [
        (source.spaced(), target.spaced()) for (source, target), risk in zip(pairs, obvious, strict=True) if not risk
    ]
    judgements = aligner.results("judge", read, priority)
    for pair, risk in zip(pairs, obvious, strict=True):
        yield risk or _risk(*pair, next(judgements))


def with_log_probability(risk: float, log_probability: float) -> float:
    """Return a risk as the engine's mean log-probability for a token raises or lowers it."""
    surprise = USUAL_LOG_PROBABILITY - max(_LOWEST_LOG_PROBABILITY, log_probability)
    return _shifted(risk, LOG_PROBABILITY_WEIGHT * surprise)


def with_leftovers(risk: float, share: float) -> float:
    """Return a risk as it rises with the share of words that are still in the source language."""
    return _shifted(risk, _LEFTOVERS_WEIGHT * share)


def with_reading(risk: float, surprise: float, peak: float, fault: float) -> float:
    """Return a risk in the light of the NMT model's reading.

    That is its negative log-probability for a sentence and for the worst word, and how likely a fault that it found is.
    """
    risk = _shifted(risk, _FAULT_WEIGHT * fault)
    risk = _shifted(risk, _SURPRISE_WEIGHT * (math.log1p(surprise) - _USUAL_SURPRISE))
    risk = _shifted(risk, _PEAK_WEIGHT * (math.log1p(peak) - _USUAL_PEAK))
    return risk if risk <= 0.5 else 1 / (1 + ((1 - risk) / risk) ** _DAMPING)


def _shifted(risk: float, logit: float) -> float:
    return risk / (risk + (1 - risk) * math.exp(-logit))


def _obvious(source: Text, target: Text) -> Risk | None:
    """Return the risk where there are no words to compare. Numbers and symbols are left to the rule checks."""
    if not has_letters(source.plain):
        return Risk(0)
    return None if target.plain.strip() else Risk(1, RiskKind.OMISSION, omitted=((0, len(source.plain)),))


def _risk(source: Text, target: Text, judged: "Judgement") -> Risk:
    words = min(len(find_words(source.plain)), len(judged.source_spans))
    value = _shifted(judged.risk, -_ONE_WORD_DISCOUNT / max(words, 1) ** 2)
    doubts = _by_word(target, judged.target_spans, judged.wrong)
    return Risk(
        value,
        list(RiskKind)[judged.faults.argmax()],
        _runs(target, doubts, DOUBTFUL_FROM),
        _runs(source, _by_word(source, judged.source_spans, judged.omitted), OMITTED_FROM),
        doubts,
    )


def _by_word(text: Text, pieces: Integers, scores: Floats) -> tuple[WordScore, ...]:
    """Return the mean score of each word's characters."""
    # The model read the spaced text, which differs from the plain one only in spaces.
    spaced = text.spaced()
    characters = np.zeros(len(spaced))
    for (start, end), score in zip(pieces.tolist(), scores.tolist(), strict=True):
        characters[start:end] = score
    plain = np.zeros(len(text.plain))
    plain[_visible(text.plain)] = characters[_visible(spaced)]
    sums = [0.0, *plain.cumsum().tolist()]
    spans = (word[:2] for word in find_words(text.plain))
    return tuple(WordScore((start, end), (sums[end] - sums[start]) / (end - start)) for start, end in spans)


def _runs(text: Text, words: Sequence[WordScore], least: float) -> tuple[Stretch, ...]:
    """Return the runs of words that score at least so much, the highest first."""
    runs: list[tuple[float, int, int]] = []
    for (start, end), score in words:
        if score >= least:
            if runs and text.plain[runs[-1][2] : start].strip() in ("", "-"):
                best, first, _ = runs.pop()
                runs.append((max(best, score), first, end))
            else:
                runs.append((score, start, end))
    return tuple((start, end) for _, start, end in sorted(runs, reverse=True))


def _visible(string: str) -> list[int]:
    return [offset for offset, character in enumerate(string) if not character.isspace()]
