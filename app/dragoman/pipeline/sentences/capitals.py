"""Text in capitals, which models have seldom seen and garble."""

import regex

from dragoman.text.placeholders import find_codes, find_placeholders
from dragoman.text.stretches import Stretch

_WORD = regex.compile(r"\p{L}[\p{L}\p{M}'’]*")
_AFTER_ARTICLE = regex.compile(r"(?i)(?<=\b(?:the|der|die|den|dem|le|la|el|il) )")
_VOWEL = regex.compile(r"[AEIOUY\P{ASCII}]")


def all_caps_words(plain: str) -> list[Stretch]:
    """Return the places of the words in capitals, other than those in codes and placeholders."""
    words = [word.span() for word in _WORD.finditer(plain) if word[0].isupper()]
    kept = [*find_placeholders(plain), *find_codes(plain)] if words else []
    return [word for word in words if not any(start <= word[0] < end for start, end, _, _ in kept)]


def is_all_caps(plain: str) -> bool:
    """Tell whether a text is all in capitals, but for units, and is more than an abbreviation."""
    words = [plain[start:end] for start, end in all_caps_words(plain)]
    if not any(len(word) > 3 and _VOWEL.search(word) for word in words) and len(words) < 3:
        return False
    kept = find_placeholders(plain)
    others = [word for word in _WORD.finditer(plain) if not word[0].isupper()]
    return all(
        any(start <= word.start() < end for start, end, _, _ in kept) or regex.search(r"\d\s?$", plain[: word.start()])
        for word in others
    )


def emphasised_words(plain: str, draft: str) -> list[Stretch]:
    """Return the long words in capitals that are no abbreviations or keywords, as far as a draft shows.

    The model copies those. If it tried to translate any, capitals are for emphasis, so one after an article is too.
    """
    long = [(start, end) for start, end in all_caps_words(plain) if end - start > 3]
    tried = [(start, end) for start, end in long if plain[start:end] not in draft]
    return [word for word in long if word in tried or (tried and _AFTER_ARTICLE.match(plain, word[0]))]


def lowercased(plain: str, words: list[Stretch], *, as_names: bool) -> str:
    """Return the text with these words in small letters. Its length stays the same."""
    for start, end in words:
        first = as_names or not regex.search(r"\p{L}", plain[:start])
        lowered = plain[start:end].capitalize() if first else plain[start:end].lower()
        plain = plain[:start] + (lowered if len(lowered) == end - start else plain[start:end]) + plain[end:]
    return plain


def uppercased(plain: str, language: str) -> str:
    """Return the text in capitals, but for units, in which case carries meaning: mW is not MW."""
    if language.startswith(("tr", "az")):
        plain = plain.replace("i", "İ")
    return regex.sub(r"(?<=\d\s?)([\p{L}/]{1,3}\b)|\p{L}+", lambda found: found[1] or found[0].upper(), plain)
