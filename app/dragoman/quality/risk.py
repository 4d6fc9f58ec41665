"""The built-in risk model: how likely a translation is to be wrong, in what way, and where."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import TYPE_CHECKING

import numpy as np

from dragoman.alignment.aligner import Aligner
from dragoman.alignment.links import Floats, Integers
from dragoman.quality.findings import Finding, Severity
from dragoman.text.tagged import Text
from dragoman.text.words import find_words, has_letters
from dragoman_engines.contract import Priority
from dragoman_models.languages import base_language, language_name

if TYPE_CHECKING:
    from dragoman_engines.judging import Judgement

Span = tuple[int, int]

# The languages that the encoder was trained to compare, and two more that the risk model learnt.
_KNOWN = frozenset(
    "ar bg ca cs da de el en es et fa fi fr gl gu he hi hr hu hy id it ja ka ko ku lt lv mk mn mr ms my nb nl no pl "
    "pt ro ru sk sl sq sr sv th tr uk ur vi zh ne si".split()
)
DOUBTFUL_FROM = 0.35
OMITTED_FROM = 0.4
# What the engine's mean log-probability adds to the risk's logit, for each unit that it lies below a usual one.
USUAL_LOG_PROBABILITY = -0.3
LOG_PROBABILITY_WEIGHT = 1.2
_LOWEST_LOG_PROBABILITY = -1.5
# A word or two give the model no context, and it doubts right labels and headings as a result.
_ONE_WORD_DISCOUNT = 1.4
_MOST_SPANS_SHOWN = 3


class Fault(StrEnum):
    MISTRANSLATION = "mistranslation"
    OMISSION = "omission"
    ADDITION = "addition"
    DETACHED = "detached"


_MESSAGES = {
    Fault.MISTRANSLATION: "Something may be mistranslated",
    Fault.OMISSION: "Part of the source may be left out",
    Fault.ADDITION: "The translation may say more than the source",
    Fault.DETACHED: "The translation seems to have little to do with the source",
}


@dataclass(frozen=True, slots=True)
class Risk:
    """Spans are offsets into the plain texts, the most doubtful first."""

    value: float  # from 0 to 1
    fault: Fault = Fault.MISTRANSLATION  # the likeliest, if there is one at all
    doubtful: tuple[Span, ...] = ()  # in the target
    omitted: tuple[Span, ...] = ()  # in the source

    def findings(self, source: Text, target: Text) -> list[Finding]:
        """Why a flagged segment is flagged, and where to look."""
        found = [Finding("risk.high", Severity.WARNING, f"{_MESSAGES[self.fault]}.")]
        if self.fault is Fault.DETACHED:
            return found
        for span in self.doubtful[:_MOST_SPANS_SHOWN]:
            words = target.plain[slice(*span)]
            found.append(Finding("risk.doubtful", Severity.NOTE, f"“{words}” is doubtful.", span, about=words))
        for span in self.omitted[:_MOST_SPANS_SHOWN]:
            words = source.plain[slice(*span)]
            found.append(Finding("risk.omitted", Severity.NOTE, f"“{words}” may be left out.", None, span, words))
        return found


def knows(language: str) -> bool:
    return base_language(language) in _KNOWN


def unknown_languages(*languages: str) -> str:
    """A notice if the risks of these languages would mean little, or else nothing."""
    names = " or ".join(language_name(language) for language in languages if not knows(language))
    return names and f"The risk model does not know {names}, so only the rule checks flag segments."


def assess(
    pairs: Sequence[tuple[Text, Text]],
    aligner: Aligner,
    log_probabilities: Sequence[float | None] | None = None,
    priority: Priority = Priority.BATCH,
) -> Iterator[Risk]:
    """For each source and target, in order, as each is ready. A log-probability is the engine's mean for a token."""
    obvious = [_obvious(*pair) for pair in pairs]
    read = [
        (source.spaced(), target.spaced()) for (source, target), risk in zip(pairs, obvious, strict=True) if not risk
    ]
    judgements = aligner.results("judge", read, priority)
    for pair, risk, log_probability in zip(pairs, obvious, log_probabilities or [None] * len(pairs), strict=True):
        yield risk or _risk(*pair, next(judgements), log_probability)


def with_log_probability(risk: float, log_probability: float) -> float:
    surprise = USUAL_LOG_PROBABILITY - max(_LOWEST_LOG_PROBABILITY, log_probability)
    return _shifted(risk, LOG_PROBABILITY_WEIGHT * surprise)


def _shifted(risk: float, logit: float) -> float:
    return risk / (risk + (1 - risk) * math.exp(-logit))


def _obvious(source: Text, target: Text) -> Risk | None:
    """Where there are no words to compare. Numbers and symbols are for the rule checks."""
    if not has_letters(source.plain):
        return Risk(0)
    return None if target.plain.strip() else Risk(1, Fault.OMISSION, omitted=((0, len(source.plain)),))


def _risk(source: Text, target: Text, judged: "Judgement", log_probability: float | None) -> Risk:
    words = min(len(find_words(source.plain)), len(judged.source_spans))
    value = _shifted(judged.risk, -_ONE_WORD_DISCOUNT / max(words, 1) ** 2)
    return Risk(
        value if log_probability is None else with_log_probability(value, log_probability),
        list(Fault)[judged.faults.argmax()],
        _marked(target, judged.target_spans, judged.wrong, DOUBTFUL_FROM),
        _marked(source, judged.source_spans, judged.omitted, OMITTED_FROM),
    )


def _marked(text: Text, pieces: Integers, scores: Floats, least: float) -> tuple[Span, ...]:
    """The runs of words whose pieces score this much on average."""
    if not (scores >= least).any():
        return ()
    # The model read the spaced text, which differs from the plain one only in spaces.
    spaced = text.spaced()
    characters = np.zeros(len(spaced))
    for (start, end), score in zip(pieces, scores, strict=True):
        characters[start:end] = score
    plain = np.zeros(len(text.plain))
    plain[_visible(text.plain)] = characters[_visible(spaced)]
    runs: list[tuple[float, int, int]] = []
    for start, end, _ in find_words(text.plain):
        if (score := plain[start:end].mean()) >= least:
            joins = runs and text.plain[runs[-1][2] : start].strip() in ("", "-")
            best, first, _ = runs.pop() if joins else (score, start, end)
            runs.append((max(best, score), first, end))
    return tuple((start, end) for _, start, end in sorted(runs, reverse=True))


def _visible(string: str) -> list[int]:
    return [offset for offset, character in enumerate(string) if not character.isspace()]
