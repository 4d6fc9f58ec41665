"""Joining lines into one text, and spreading its translation back over as many lines."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import accumulate

import regex

from dragoman.text.words import HAN_AND_KANA, UNSPACED

_SEAMLESS = regex.compile(rf"[{UNSPACED}\u3001-\u303f\uff00-\uff60]{{2}}")
# Chinese and Japanese lines may end between any two characters, but none begins with a closing mark or a small kana.
_GAP = regex.compile(
    rf"(?<=[^ ]) +(?![ !?:;»])(?<!« )(?=.)"
    rf"|(?<=[{HAN_AND_KANA}、。，！？])(?![ーっッゃゅょャュョ])(?=[{HAN_AND_KANA}「（])"
)
_PAUSES = ".!?…,;:。！？、，；：،؟।"


def seam(before: str, after: str) -> str:
    """Return what joins two lines of a sentence: a space, but nothing in Chinese or Japanese."""
    return "" if _SEAMLESS.match(before[-1:] + after[:1]) else " "


def word_gaps(plain: str) -> list[tuple[int, int]]:
    """Return the places at which a line may end."""
    return [found.span() for found in _GAP.finditer(plain)]


def spread(
    plain: str, lengths: Sequence[int], pull: float = 0, gaps: list[tuple[int, int]] | None = None
) -> list[tuple[int, int]]:
    """Return the gaps that cut the text into parts in proportion to these lengths; fewer if it has too few words.

    A gap after punctuation wins when it is within `pull` times a part's length of the nearest gap. `gaps` are those to
    choose from, if not all that lie between words.
    """
    gaps = word_gaps(plain) if gaps is None else gaps
    if len(gaps) < len(lengths):
        return gaps
    scale = (len(plain) + 1) / (sum(lengths) + len(lengths))
    cuts: list[tuple[int, int]] = []
    first = 0
    for index, reached in enumerate(accumulate(length + 1 for length in lengths[:-1])):
        ideal, reach = reached * scale - 1, pull * scale * min(lengths[index : index + 2])
        last = len(gaps) - (len(lengths) - 1 - index)
        low = min(max(first, bisect_left(gaps, (ideal - reach,)) - 1), last)
        high = max(low, min(last, bisect_left(gaps, (ideal + reach,))))
        costs = [
            (abs(gaps[at][0] - ideal) - reach * (plain[gaps[at][0] - 1] in _PAUSES), at) for at in range(low, high + 1)
        ]
        first = min(costs)[1] + 1
        cuts.append(gaps[first - 1])
    return cuts
