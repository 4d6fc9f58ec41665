"""The stretch or the point of a translation that corresponds to one of its source."""

import re
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dragoman.alignment.gaps import AT_SEAM, Gaps
from dragoman.alignment.links import Alignment, Floats, Integers

# In links, like the scores of cuts.
SAME_INNER_EDGE = 0.5
SAME_OUTER_EDGE = 0.3
ADDED_QUOTE = 0.3
UNBALANCED = -1.0
VERBATIM = 1.0
LENGTH = 0.3
SHIFT = 0.1
RIVAL = 2.0
OUTSIDE = 1.0

DOUBTFUL_BELOW = 0.5
_ENDS_TRIED = 16
_NEVER = -1e6


class Counterpart(NamedTuple):
    start: int
    end: int
    confidence: float  # from 0 to 1

    @property
    def is_doubtful(self) -> bool:
        return self.confidence < DOUBTFUL_BELOW


def target_span(alignment: Alignment, start: int, end: int) -> Counterpart | None:
    """The words of the translation that stand for source[start:end]. None if either is blank."""
    return Search(alignment).span(start, end, np.ones(len(alignment.target) + 1, int))


class Search:
    """Searches in one pair of texts. `rooms` numbers the target's gaps: a result's ends share a number, above 0."""

    def __init__(self, alignment: Alignment) -> None:
        self.source = Gaps(alignment.source, alignment.source_pieces)
        self.target = Gaps(alignment.target, alignment.target_pieces)
        self._links = alignment.links

    def span(self, start: int, end: int, rooms: Integers, rivals: Floats | None = None) -> Counterpart | None:
        """The stretch with most links from the source's and fewest from the rest, and with edges most like its own.

        `rivals` is the share of each source piece that this or another search will claim.
        """
        source, target = self.source, self.target
        stretch = source.text[start:end]
        start, end = end - len(stretch.lstrip()), start + len(stretch.rstrip())
        if start >= end or not target.seen[-1]:
            return None
        inside = source.shares(start, end)
        outside = OUTSIDE * (1 - inside) + (0 if rivals is None else RIVAL * (rivals - inside).clip(0))
        won, lost = target.running(inside @ self._links), target.running(outside @ self._links)
        opening, closing = self._edge_scores(start, end)
        opening = np.where((rooms > 0) & np.r_[target.is_visible, False], opening - won + lost, _NEVER)
        closing = np.where((rooms > 0) & np.r_[False, target.is_visible], closing + won - lost, _NEVER)

        copies = self._copies(start, end)
        starts, ends = np.r_[copies, _likely_spans(opening + target.cut_scores, closing + target.cut_scores)].T
        cuts = target.cut_scores[starts] + target.cut_scores[ends]
        if source.cut_scores[[start, end]].min() <= AT_SEAM:
            # A copy may lie inside a word if the original does, as the 2 of CO2.
            cuts[: len(copies)] *= 0.05
        scores = opening[starts] + closing[ends] + cuts + self._shape_scores(start, end, starts, ends)
        scores[: len(copies)] += VERBATIM
        scores[rooms[starts] != rooms[ends]] = _NEVER
        if not scores.size or scores.max() < _NEVER / 2:
            return None
        first, last = int(starts[scores.argmax()]), int(ends[scores.argmax()])
        agreement = (won[last] - won[first]) / max(won[-1] + lost[last] - lost[first], 1e-6)
        return Counterpart(first, last, float(agreement))

    def point(self, offset: int, rooms: Integers, divides: bool) -> Counterpart:
        """One that `divides` the text goes where the fewest links cross it. Any other stays with its word."""
        source, target = self.source, self.target
        earlier = source.shares(0, offset)
        crossed = (earlier @ self._links).sum() - target.running((2 * earlier - 1) @ self._links)
        follows_word = source.left[offset] != "s"
        beside = self._beside(source.seen[offset] - 1, ending=True), self._beside(source.seen[offset], ending=False)
        near = (beside[0] + beside[1]) / 2 if divides else 2 * beside[not follows_word] + beside[follows_word] / 2
        alike = np.sum([target.before == source.before[offset], target.after == source.after[offset]], axis=0)
        scores = near - crossed * (1 if divides else 0.1) + target.cut_scores + SAME_INNER_EDGE * alike
        scores -= abs(target.progress - source.progress[offset]) / 2
        if divides:
            scores += (target.left == "s") | (target.right == "s") | (target.right == "u")
        # Of the gaps around a space, take the one on the side that the source has.
        scores -= 0.01 * ((target.left == "s") == follows_word)
        best = int(np.where(rooms > 0, scores, _NEVER).argmax())
        confidence = 1 / (1 + crossed[best] / 4) if divides else near[best]
        return Counterpart(best, best, float(np.clip(confidence, 0, 1)) if self._links.size else 0)

    def _beside(self, character: int, ending: bool) -> Floats:
        """For each gap, how well the word that ends or starts there is linked to that of a visible source character."""
        source, target = self.source, self.target
        if not 0 <= character < source.seen[-1]:
            return np.zeros(len(target.seen))
        word = np.flatnonzero(source.is_visible)[source.word_numbers == source.word_numbers[character]]
        shares = source.shares(word[0], word[-1] + 1)
        linked = np.diff(target.running(shares @ self._links / max(shares.sum(), 1e-6)))
        words = np.bincount(target.word_numbers, linked[target.is_visible])[target.word_numbers]
        return np.asarray((np.r_[0, words] if ending else np.r_[words, 0])[target.seen])

    def _copies(self, start: int, end: int) -> Integers:
        pattern = r"\s*".join(map(re.escape, self.source.text[start:end].split()))
        spans = [found.span() for found in re.finditer(pattern, self.target.text, re.IGNORECASE)]
        return np.array(spans, int).reshape(-1, 2)

    def _edge_scores(self, start: int, end: int) -> tuple[Floats, Floats]:
        """For opening and for closing at each gap: is the punctuation there as it is in the source?"""
        source, target = self.source, self.target
        return (
            _likeness(target.after, target.before, source.after[start], source.before[start], "o"),
            _likeness(target.before, target.after, source.before[end], source.after[end], "c"),
        )

    def _shape_scores(self, start: int, end: int, starts: Integers, ends: Integers) -> Floats:
        source, target = self.source, self.target
        brackets = target.brackets[ends] - target.brackets[starts] != source.brackets[end] - source.brackets[start]
        quotes = (target.quotes[ends] - target.quotes[starts] + source.quotes[end] - source.quotes[start]) % 2
        expected = (source.progress[end] - source.progress[start]) * target.seen[-1]
        length = abs(np.log((target.seen[ends] - target.seen[starts] + 1) / (expected + 1)))
        shift = abs(target.progress[starts] - source.progress[start])
        return np.asarray(UNBALANCED * (brackets + quotes) - LENGTH * length - SHIFT * shift)


def _likeness(inner: NDArray[np.str_], outer: NDArray[np.str_], own_inner: str, own_outer: str, bracket: str) -> Floats:
    same_outside = (outer == own_outer) & (own_outer != "w")
    # Translators often put a label or a title in quotes.
    quoted = ((outer == "q") | (outer == bracket)) & (own_outer not in ("q", bracket))
    return np.asarray(SAME_INNER_EDGE * (inner == own_inner) + SAME_OUTER_EDGE * same_outside + ADDED_QUOTE * quoted)


def _likely_spans(opening: Floats, closing: Floats) -> Integers:
    """The spans worth a closer look, found in linear time."""
    best_from = opening[:-1] + np.maximum.accumulate(closing[:0:-1])[::-1]
    best_to = closing[1:] + np.maximum.accumulate(opening[:-1])
    starts, ends = np.meshgrid(np.argsort(-best_from)[:_ENDS_TRIED], np.argsort(-best_to)[:_ENDS_TRIED] + 1)
    return np.stack([starts[starts < ends], ends[starts < ends]], axis=1)
