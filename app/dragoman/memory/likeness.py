"""How much a sentence is like a memory: whether its words are commoner there than in general text."""

import json
import math
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean
from typing import NamedTuple, Self

from dragoman.text.frequencies import UNLISTED, word_frequencies
from dragoman.text.words import find_words, has_letters

LIKENESS_FILE = "words.json"
_GENERAL_SHARE = 0.15  # of the words in a client's text that could be in anybody's
_MOST_TELLING = 50  # times commoner; one name must not outweigh a whole sentence
_UNLIKE_SHARE = 0.01  # of the memory's own sentences that may count as unlike it
_SAMPLE = 2000


class Likeness(NamedTuple):
    weights: dict[str, float]  # the logarithm of how much likelier a word is in the client's text
    least: float  # the mean weight of a sentence that is just like enough

    @classmethod
    def of(cls, sources: Sequence[str], language: str) -> Self:
        counts, general = Counter(word for source in sources for word in _words(source)), word_frequencies(language)

        def weight(word: str, count: int) -> float:
            ratio = min(count / total / general.get(word, UNLISTED), _MOST_TELLING)
            return math.log(_GENERAL_SHARE + (1 - _GENERAL_SHARE) * ratio)

        # Without a list for the language every known word counts in favour, so the memory's own sentences set the bar.
        total, sample = counts.total(), filter(None, map(_words, sources[:: len(sources) // _SAMPLE + 1]))
        own = sorted(fmean(weight(word, counts[word] - 1) for word in words) for words in sample if len(words) > 7)
        least = max(0, own[int(_UNLIKE_SHARE * len(own))]) if own else 0
        return cls({word: round(weight(word, count), 2) for word, count in counts.items()}, least)

    @classmethod
    def read(cls, folder: Path) -> Self:
        return cls(*json.loads((folder / LIKENESS_FILE).read_bytes()))

    def save(self, folder: Path) -> None:
        (folder / LIKENESS_FILE).write_text(json.dumps(self), encoding="utf-8")

    def margin(self, source: str) -> float:
        """Return by how much a sentence is like the memory. It is below zero for one that is not."""
        weights = [self.weights.get(word, math.log(_GENERAL_SHARE)) for word in _words(source)]
        return fmean(weights) - self.least if weights else -math.inf


def _words(plain: str) -> list[str]:
    """Return the words, less lone letters and what has digits, as stand-ins do. A character of Chinese is a word."""
    words = (word.text for word in find_words(plain.casefold()) if len(word.text) > 1 or word.text > "\u0e00")
    return [word for word in words if has_letters(word) and not any(map(str.isdigit, word))]
