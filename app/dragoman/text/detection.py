"""Which language a text is in."""

import math
from collections.abc import Iterable
from functools import cache
from typing import Any, NamedTuple

from dragoman.text.abbreviations import abbreviations_of, has_own_lists
from dragoman.text.frequencies import UNLISTED, word_list
from dragoman.text.words import find_words, has_letters
from dragoman_models.languages import base_language
from dragoman_models.unpacked import unpacked

_ENOUGH_CHARACTERS = 6000
# A few words look like many languages. Then the odds decide: most jobs are in English, and nearly all in one of these.
_COMMON = {"ar", "de", "es", "fr", "it", "ja", "ko", "nl", "pl", "pt", "ru", "sv", "tr", "zh"}
_ODDS = {"en": 30} | dict.fromkeys(_COMMON, 10)
_ODDS_OF_DECLARED = 300
_CLEAR_LEAD = 1.25
_SURE = 0.8
_COMMON_WORD = 3e-4  # as a share of general text


class Lead(NamedTuple):
    """How much likelier a word is in one language than in another."""

    powers: float  # of ten; negative for a word of the other language
    is_common: bool  # as articles and prepositions are, in either language


def language_of(texts: Iterable[str], declared: str | None = None) -> str | None:
    """Return the language of a document's texts, or None where there is too little to tell.

    A document's proofing language is often only that of its author's computer, so the text can overrule it.
    """
    if not (sample := _sample(filter(has_letters, texts))):
        return declared
    expected = base_language(declared or "en")
    if _is_plainly_in(expected, sample):
        return declared or expected
    shares = language_shares(sample)
    scores = {language: share * _ODDS.get(language, 1) for language, share in shares.items()}
    best, second, *_ = sorted(scores, key=scores.__getitem__, reverse=True)
    if not declared:
        return best if scores[best] > _CLEAR_LEAD * scores[second] else None
    # A language that the identifier does not know keeps some chance, as it would be taken for a relative.
    is_wrong = shares[best] >= _SURE and scores[best] > _ODDS_OF_DECLARED * shares.get(expected, 0.02)
    return best if is_wrong else declared


def language_shares(text: str) -> dict[str, float]:
    """Return how likely each language is that the identifier knows."""
    return dict(_identifier().rank(text))


def leads_of(words: Iterable[str], language: str, other: str) -> list[Lead]:
    """Say for each word how much likelier it is in the language than in the other. Empty if either has no word list.

    The identifier goes by letters, and needs a long sentence. Whole words tell from two or three on.
    """
    here, there = word_list(language), word_list(other)
    pairs = ((here.get(word, UNLISTED), there.get(word, UNLISTED)) for word in map(str.casefold, words))
    return [Lead(math.log10(one / two), max(one, two) >= _COMMON_WORD) for one, two in pairs] if here and there else []


def _sample(texts: Iterable[str]) -> str:
    """Return enough running text to tell a document's language, taken evenly from all of it."""
    distinct = list(dict.fromkeys(texts))
    step = max(1, sum(min(len(text), 300) for text in distinct) // _ENOUGH_CHARACTERS)
    limit = 300 if step > 1 else _ENOUGH_CHARACTERS
    return " ".join(text[:limit] for text in distinct[::step])


def _is_plainly_in(language: str, sample: str) -> bool:
    """Tell whether it is full of that language's small words, which saves loading the identifier."""
    if not has_own_lists(language):
        return False
    openers, words = abbreviations_of(language).openers, find_words(sample)
    small = [word for word in (word.text.capitalize() for word in words) if word in openers]
    # Neighbouring languages share up to a dozen.
    return len(set(small)) >= 18 and len(small) >= len(words) / 5


@cache
def _identifier() -> Any:
    import py3langid
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    identifier = unpacked("model", py3langid, lambda: LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True))
    # The dialects and creoles with longer codes would claim short texts in their big neighbours.
    identifier.set_languages([code for code in identifier.labels if len(code) == 2])
    return identifier
