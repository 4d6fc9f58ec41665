"""Words and characters as a quote counts them."""

import regex

from dragoman.text.tagged import Text
from dragoman.text.words import UNSPACED

# As in a word processor, what stands between spaces is one word: well-known, 12.5% and a URL each count once.
_BILLED = regex.compile(rf"[{UNSPACED}]\p{{M}}*|[\p{{L}}\p{{N}}][^\s{UNSPACED}—]*")


def count_words(text: Text) -> int:
    """Count the words, without tags and lone punctuation marks. In Chinese, Japanese and Thai each character is one."""
    return len(_BILLED.findall(text.spaced()))


def count_characters(text: Text) -> int:
    """Count the characters, without spaces."""
    return sum(map(len, text.plain.split()))
