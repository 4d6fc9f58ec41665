"""Words, in scripts with spaces and without."""

from typing import NamedTuple

import regex

SOFT_HYPHEN = "\u00ad"
HAN_AND_KANA = r"\p{Han}\p{Hiragana}\p{Katakana}ー"
# Each character of these scripts counts as a word, as nothing marks where their words end.
UNSPACED = HAN_AND_KANA + r"\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"

_LETTERS = rf"[[\p{{L}}\p{{M}}\p{{N}}_\u00ad\u200c\u200d]--[{UNSPACED}]]+"
_WORD = regex.compile(
    rf"{_LETTERS}(?:(?:['’](?=\p{{L}})|(?<=\d)[.,](?=\d)){_LETTERS})*|[{UNSPACED}]\p{{M}}*", regex.VERSION1
)
_LETTER = regex.compile(r"\p{L}")


class Word(NamedTuple):
    start: int
    end: int
    text: str


def find_words(plain: str) -> list[Word]:
    """Find words and numbers. A hyphen separates words; an apostrophe or a decimal mark does not."""
    return [Word(*found.span(), found[0]) for found in _WORD.finditer(plain)]


def word_at(plain: str, offset: int) -> Word | None:
    """Return the word that a cursor touches, or else the next, or else the last."""
    words = find_words(plain)
    inside = (word for word in words if word.start <= offset < word.end)
    return next(inside, None) or next((word for word in words if offset <= word.end), words[-1] if words else None)


def has_letters(plain: str) -> bool:
    return _LETTER.search(plain) is not None
