"""How often words occur in general text."""

from array import array
from bisect import bisect_left
from collections.abc import Mapping, Sequence
from functools import cache
from itertools import chain

from dragoman_models.languages import base_language

_CODES = {"bs": "sh", "hr": "sh", "nn": "nb", "no": "nb", "sr": "sh"}
RAREST_LISTED = 1e-6


def word_frequencies(language: str) -> Mapping[str, float]:
    """Return each case-folded word's share of general text. It is empty for a language that wordfreq lacks."""
    import wordfreq

    code = _CODES.get(base_language(language), base_language(language))
    return wordfreq.get_frequency_dict(code, "small") if code in wordfreq.available_languages("small") else {}


def is_listed(word: str, language: str) -> bool:
    """Tell whether general text has this case-folded word. The language is one of wordfreq's own."""
    hashes = _hashes(language)
    at = bisect_left(hashes, hash(word))
    return at < len(hashes) and hashes[at] == hash(word)


@cache
def _hashes(language: str) -> Sequence[int]:
    """They take a twentieth of the words' memory, so twenty languages can be asked."""
    import wordfreq

    bands = wordfreq.read_cBpack(wordfreq.available_languages("small")[language])
    return array("q", sorted(map(hash, chain.from_iterable(bands))))
