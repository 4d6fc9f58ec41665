"""How often words occur in general text."""

from collections.abc import Mapping
from functools import cache
from itertools import chain

from dragoman_models.languages import base_language

_CODES = {"bs": "sh", "hr": "sh", "nn": "nb", "no": "nb", "sr": "sh"}
RAREST_LISTED = 1e-6
UNLISTED = 4e-7  # the share that a word is taken to have if its language's list lacks it


def word_frequencies(language: str) -> Mapping[str, float]:
    """Return each case-folded word's share of general text, in a language or else in its close relative."""
    return word_list(_CODES.get(base_language(language), base_language(language)))


@cache
def word_list(code: str) -> Mapping[str, float]:
    """Return wordfreq's list for just this code. It is empty for a language that wordfreq lacks."""
    import wordfreq

    return wordfreq.get_frequency_dict(code, "small") if code in wordfreq.available_languages("small") else {}


@cache
def words_beyond_ascii(languages: str) -> str:
    """Return the case-folded words of these languages of wordfreq's that are not plain ASCII, between spaces."""
    import wordfreq

    lists = (wordfreq.read_cBpack(wordfreq.available_languages("small")[each]) for each in languages.split())
    words = " ".join(word for bands in lists for word in chain.from_iterable(bands) if not word.isascii())
    return f" {words} ".replace("ș", "ş").replace("ț", "ţ")  # Romanian's code pages have only the cedilla
