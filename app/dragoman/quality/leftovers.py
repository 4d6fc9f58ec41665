"""Words of the source language that a translation has only copied."""

from collections.abc import Sequence
from typing import NamedTuple

from dragoman.quality.comparison import Side
from dragoman.text.frequencies import RAREST_LISTED, word_frequencies
from dragoman.text.stretches import Stretch, overlaps
from dragoman.text.tagged import Text
from dragoman_models.languages import base_language
from dragoman_models.unpacked import lemmas

# How much commoner a word must be in the source language. Names and loan words are about as common in both.
_OF_ONE_LANGUAGE = 5


class Leftovers(NamedTuple):
    share: float = 0  # of the target's words
    longest: Stretch | None = None  # the longest run of them in the target


def leftovers_of(source: Text, target: Text, languages: tuple[str, str], approved: Sequence[Stretch] = ()) -> Leftovers:
    """Find the copied words. A name may be made of such words too, so they only add to a risk."""
    originals = {word.casefold() for word in Side(source, languages[0]).words}
    words = Side(target, languages[1]).located_words
    runs: list[list[Stretch]] = []
    for start, end, word in words:
        is_copy = word.casefold() in originals and not any(overlaps((start, end), term) for term in approved)
        if is_copy and _belongs_to_source(word, languages):
            if not runs or target.plain[runs[-1][-1][1] : start].strip() not in ("", "-"):
                runs.append([])
            runs[-1].append((start, end))
    if not runs:
        return Leftovers()
    longest = max(runs, key=len)
    # One word alone is most often a name or a label that stays.
    return Leftovers(sum(map(len, runs)) / (len(words) + 1), (longest[0][0], longest[-1][1]))


def _belongs_to_source(word: str, languages: tuple[str, str]) -> bool:
    if len(word) < 3 or not word.isalpha():
        return False
    here, there = map(word_frequencies, languages)
    own, other = (lemmas(base_language(language)) for language in languages)
    if not (here and there) or not (word.lower() in own or (languages[0].startswith("de") and word in own)):
        return False
    if word.casefold() not in there:
        return word.lower() not in other and word.capitalize() not in other
    return here.get(word.casefold(), RAREST_LISTED) >= _OF_ONE_LANGUAGE * there[word.casefold()]
