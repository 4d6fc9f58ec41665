"""One text as the gaps between its characters: what lies on either side of each, and how well a tag would sit there."""

from functools import cached_property
from typing import Any

import numpy as np
import regex
from numpy.typing import NDArray

from dragoman.alignment.links import Floats, Integers
from dragoman.text.words import UNSPACED

# Scores are in links: a piece that is surely on the right side of a cut is worth 1.
INSIDE_CHARACTER = -100.0
INSIDE_PIECE = -8.0
INSIDE_WORD = -2.5
AT_SEAM = -0.7  # where digits meet letters, or a capital follows a small letter
AT_JOINER = -0.5
# Articles, prepositions and particles are the commonest pieces in any language, so no lists of them are needed.
SMALL_WORD_RANK = 3000

# Words, unspaced words, digits, spaces, joiners, quotes, opening and closing brackets.
_KINDS = regex.compile(
    rf"(?P<u>[{UNSPACED}][{UNSPACED}\p{{M}}]*)|(?P<w>[[\p{{L}}\p{{M}}\u00ad\u200c\u200d]--[{UNSPACED}]]+)"
    r"|(?P<d>\p{N}+)|(?P<s>[\s\x1c-\x1f]+)"
    r"|(?P<j>(?<=\w)['’](?=[\p{Latin}\p{Cyrillic}])|(?<=\w)[-‐‑_](?=\w)|(?<=\d)[.,](?=\d))"
    r"|(?P<q>[\"'«»‹›‘’‚“”„「」『』《》])|(?P<o>\p{Ps})|(?P<c>\p{Pe})",
    regex.VERSION1,
)
_ALIKE = str.maketrans("。．！？：；，、،؛؟।–—‑‐", "..!?:;,,,;?.----")
_SEAM = regex.compile(r"(?<=\p{Ll})(?=\p{Lu})|(?<=[\p{Ll}\p{Lu}])(?=\p{N})|(?<=\p{N})(?=[\p{Ll}\p{Lu}])")
_ELISION = regex.compile(r"(?<=\w['’])(?=\w\w\w)|(?<=\w)(?=['’]\w\w\w)")
_LOAN_WORD = regex.compile(r"(?<=[\p{Katakana}ー])(?=[\p{Katakana}ー])")
_CHARACTER = regex.compile(r"(?=[\p{M}\p{Emoji_Modifier}\u200d])|(?<=\u200d)")


def kinds_of(text: str) -> str:
    """Return a letter for the kind of each character. Other punctuation stands for itself, in its Western form."""
    return _KINDS.sub(lambda found: str(found.lastgroup) * len(found[0]), text).translate(_ALIKE)


def characters_of(text: str) -> NDArray[np.str_]:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<U1")


def _among(kinds: NDArray[np.str_], wanted: str) -> NDArray[np.bool_]:
    return np.asarray(np.strings.find(wanted, kinds) >= 0)


class Gaps:
    """The gaps of one text. Arrays have an entry for each, from before the first character to after the last."""

    def __init__(self, text: str, pieces: Integers) -> None:
        self.text = text
        self._pieces = pieces[:, :2]
        kinds = characters_of(f"S{kinds_of(text)}E")
        self.left, self.right = kinds[:-1], kinds[1:]
        self.is_visible = kinds[1:-1] != "s"
        self.seen = _running_sum(self.is_visible)  # how many characters other than spaces lie before each gap
        self._first, self._last = self.seen[self._pieces].T
        self._sizes = np.maximum(self._last - self._first, 1)
        self.progress = self.seen / max(self.seen[-1], 1)
        edges = np.where(_among(kinds, "wud"), "w", kinds)[kinds != "s"]
        # The kinds of the nearest characters that are not spaces, with every part of a word as "w".
        self.before, self.after = edges[self.seen], edges[self.seen + 1]
        self.is_before_lower_case = np.strings.islower(characters_of(f"{text} "))

        # How many there are up to each gap.
        self.open_brackets = (self.left == "o").cumsum() - (self.left == "c").cumsum()
        self.quotes = (self.left == "q").cumsum()
        self.enclosers = _among(self.left, "qoc").cumsum()
        self.stops = _among(self.left, ",.:;!?").cumsum()

        self.cut_scores = self._cut_scores()
        # For each character that is not a space, the number of its word.
        self.word_numbers = (self.cut_scores[:-1][self.is_visible] > INSIDE_WORD).cumsum()

        starts, ends, ranks = pieces.T
        is_word = (self.cut_scores[starts] == 0) & (self.cut_scores[ends] == 0) & _among(self.right[starts], "wu")
        # From 0 to 1: how surely each piece, and the word on either side of each gap, is a small word.
        self.smallness = is_word * (np.log(SMALL_WORD_RANK / ranks) / 2).clip(0, 1)
        self.small_before, self.small_after = np.zeros((2, len(self.seen)))
        self.small_before[ends] = self.small_after[starts] = self.smallness

    @cached_property
    def piece_words(self) -> Integers:
        """The number of each piece's word."""
        return np.asarray(self.word_numbers[self._first.clip(0, len(self.word_numbers) - 1)])

    @cached_property
    def word_shares(self) -> Floats:
        """Each piece's share of its word, so that a long word counts as one. Punctuation has none."""
        is_word = _among(self.right[self._pieces[:, 0]], "wud")
        return np.asarray(is_word / np.bincount(self.piece_words)[self.piece_words])

    def _cut_scores(self) -> Floats:
        left, right = self.left, self.right
        scores = AT_JOINER * ((left == "j") | (right == "j"))
        scores[self._found(_ELISION)] = 0
        scores[self._found(_LOAN_WORD)] = INSIDE_WORD
        spelt = _among(left, "wd") & _among(right, "wd")
        scores[spelt] = INSIDE_WORD
        within = spelt | (left == "u") & (right == "u")
        within[self._pieces.ravel()] = False
        scores[within] = INSIDE_PIECE
        scores[self._found(_SEAM)] = AT_SEAM
        scores[self._found(_CHARACTER)] = INSIDE_CHARACTER
        return np.asarray(scores)

    def _found(self, pattern: regex.Pattern[str]) -> list[int]:
        return [found.start() for found in pattern.finditer(self.text)]

    def shares(self, start: int, end: int) -> Floats:
        """Return how much of each piece lies in the stretch."""
        inside = np.minimum(self._last, self.seen[end]) - np.maximum(self._first, self.seen[start])
        return np.asarray(np.maximum(inside, 0) / self._sizes)

    def running(self, values: Floats) -> Floats:
        """Return, for each gap, the sum of the pieces' values up to it.

        A value is spread over its piece's characters.
        """
        each, size = values / self._sizes, self.seen[-1] + 1
        characters = (np.bincount(self._first, each, size) - np.bincount(self._last, each, size)).cumsum()
        return np.asarray(_running_sum(characters)[self.seen])


def _running_sum(values: NDArray[Any]) -> NDArray[Any]:
    return np.concatenate([[0], values.cumsum()])
