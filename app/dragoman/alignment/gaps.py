"""One text as the gaps between its characters: what lies on either side of each, and how well a tag would sit there."""

from typing import Any

import numpy as np
import regex
from numpy.typing import NDArray

from dragoman.alignment.links import Floats, Integers
from dragoman.text.words import UNSPACED

# Scores are in links: a piece that is surely on the right side of a cut is worth 1.
INSIDE_PIECE = -8.0
INSIDE_WORD = -2.5
AT_SEAM = -0.7  # where digits meet letters, or a capital follows a small letter
AT_JOINER = -0.1

# Words, unspaced words, digits, spaces, joiners, quotes, opening and closing brackets.
_KINDS = regex.compile(
    rf"(?P<u>[{UNSPACED}][{UNSPACED}\p{{M}}]*)|(?P<w>[[\p{{L}}\p{{M}}\u00ad\u200c\u200d]--[{UNSPACED}]]+)"
    r"|(?P<d>\p{N}+)|(?P<s>[\s\x1c-\x1f]+)"
    r"|(?P<j>(?<=\w)['’](?=[\p{Latin}\p{Cyrillic}])|(?<=\w)[-‐‑_](?=\w)|(?<=\d)[.,](?=\d))"
    r"|(?P<q>[\"'«»‹›‘’‚“”„「」『』《》])|(?P<o>\p{Ps})|(?P<c>\p{Pe})",
    regex.VERSION1,
)
_ALIKE = str.maketrans("。．！？：；，、،؛؟।–—‑‐", "..!?:;,,,;?.----")
_CAPITAL_WITHIN = regex.compile(r"(?<=\p{Ll})\p{Lu}")
_INSIDE_CHARACTER = regex.compile(r"[\p{M}\p{Emoji_Modifier}\u200d]|(?<=\u200d).")


def kinds_of(text: str) -> str:
    """A letter for the kind of each character. Other punctuation stands for itself, in its Western form."""
    return _KINDS.sub(lambda found: str(found.lastgroup) * len(found[0]), text).translate(_ALIKE)


def running_sum(values: NDArray[Any]) -> NDArray[Any]:
    return np.concatenate([[0], np.cumsum(values)])


class Gaps:
    """Arrays have an entry for each gap, from before the first character to after the last."""

    def __init__(self, text: str, pieces: Integers) -> None:
        self.text = text
        self._pieces = pieces
        kinds = np.array(list(f"S{kinds_of(text)}E"))
        self.left, self.right = kinds[:-1], kinds[1:]
        self.is_visible = kinds[1:-1] != "s"
        self.seen = running_sum(self.is_visible)
        self.progress = self.seen / max(self.seen[-1], 1)
        edges = np.where(_among(kinds, "wudj"), "w", kinds)[kinds != "s"]
        # The kinds of the nearest characters that are not spaces, with every part of a word as "w".
        self.before, self.after = edges[self.seen], edges[self.seen + 1]
        self.brackets = np.cumsum((self.left == "o").astype(int) - (self.left == "c"))
        self.quotes = np.cumsum(self.left == "q")
        self.cut_scores = self._cut_scores()
        # For each character that is not a space, the number of its word.
        self.word_numbers = np.cumsum(self.cut_scores[:-1][self.is_visible] > INSIDE_WORD)

    def _cut_scores(self) -> Floats:
        left, right = self.left, self.right
        between_pieces = np.zeros(len(left), bool)
        between_pieces[self._pieces.ravel()] = True
        spelt = _among(left, "wd") & _among(right, "wd")
        seams = spelt & (left != right)
        seams[[found.start() for found in _CAPITAL_WITHIN.finditer(self.text)]] = True
        scores = np.select(
            [seams, (spelt | (left == "u") & (right == "u")) & ~between_pieces, spelt, (left == "j") | (right == "j")],
            [AT_SEAM, INSIDE_PIECE, INSIDE_WORD, AT_JOINER],
        )
        scores[[found.start() for found in _INSIDE_CHARACTER.finditer(self.text)]] = 10 * INSIDE_PIECE
        return scores

    def shares(self, start: int, end: int) -> Floats:
        """How much of each piece lies in the stretch."""
        inside, whole = (np.diff(self.seen[pieces])[:, 0] for pieces in (self._pieces.clip(start, end), self._pieces))
        return np.asarray(inside / whole.clip(1))

    def running(self, values: Floats) -> Floats:
        """For each gap, the sum of the pieces' values up to it. A piece's value is spread over its characters."""
        first, last = self.seen[self._pieces].T
        each, size = values / (last - first).clip(1), self.seen[-1] + 1
        return np.asarray(
            running_sum(np.cumsum(np.bincount(first, each, size) - np.bincount(last, each, size)))[self.seen]
        )


def _among(kinds: NDArray[np.str_], wanted: str) -> NDArray[np.bool_]:
    return np.asarray(np.logical_or.reduce([kinds == kind for kind in wanted]))
