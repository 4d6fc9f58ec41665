"""Telling Latin code pages apart by their words, where a file has too few accents for statistics."""

import re
import unicodedata
from contextlib import suppress

from dragoman.text.frequencies import is_listed

_WESTERN = "en de fr es pt it nl sv da nb fi is ca"
_CENTRAL = "en de pl cs sk hu sl sh ro"
_LANGUAGES = {
    "Windows-1252": _WESTERN, "mac-roman": _WESTERN, "cp850": _WESTERN, "Windows-1250": _CENTRAL,
    "iso8859-2": _CENTRAL, "cp852": _CENTRAL, "Windows-1254": "en tr", "Windows-1257": "en lt lv",
}  # fmt: skip
_SPECIAL_WORD = re.compile(rb"(?<![A-Za-z\x80-\xff])[A-Za-z]*+[\x80-\xff][A-Za-z\x80-\xff]*")
_LETTERS = re.compile(r"[^\W\d_]{2,}")
_LETTER_AFTER_DASH = re.compile(r"[–—][b-z]$")  # the Mac's "-ón", read as Windows
_MOST_WORDS = 60
_ROMANIAN = str.maketrans("şţ", "șț")  # its code page has only the letters with a cedilla


def code_page_by_words(data: bytes) -> str | None:
    """Name the code page that makes known words of half the words beyond ASCII, and of more than any other does."""
    special: set[bytes] = set()
    for found in _SPECIAL_WORD.finditer(data):
        special.add(found[0])
        if len(special) > _MOST_WORDS:
            return None
    readings = {}
    for name in _LANGUAGES:
        with suppress(UnicodeDecodeError):
            readings[name] = [word.decode(name) for word in special]
    whole = {name: sum(_is_word(word, name) for word in words) for name, words in readings.items()}
    best = max(whole, key=whole.__getitem__)
    if not special or 2 * whole[best] < len(special):
        return None
    for name, words in readings.items():
        if words != readings[best] and whole[name] + sum(_is_punctuated(word, name) for word in words) >= whole[best]:
            return None
    return best


def _is_word(word: str, code_page: str) -> bool:
    """It has capitals as people type them, and a plain letter, which text in another script lacks."""
    is_cased_well = word.islower() or word.istitle() or word.isupper()
    return word.isalpha() and is_cased_well and any(map(str.isascii, word)) and _is_known(word, code_page)


def _is_punctuated(word: str, code_page: str) -> bool:
    """Known words with marks between them, as in l’eau, show no code page, but keep another from being taken."""
    marks, parts = [each for each in word if not each.isalpha()], _LETTERS.findall(word)
    are_marks = bool(marks) and all(unicodedata.category(each)[0] in "PZ" for each in marks)
    return are_marks and not _LETTER_AFTER_DASH.search(word) and all(_is_known(part, code_page) for part in parts)


def _is_known(word: str, code_page: str) -> bool:
    folded = word.casefold()
    return any(
        is_listed(folded.translate(_ROMANIAN) if language == "ro" else folded, language)
        for language in _LANGUAGES[code_page].split()
    )
