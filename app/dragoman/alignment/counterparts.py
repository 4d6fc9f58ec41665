"""The stretch or the point of a translation that corresponds to one of its source."""

import re
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dragoman.alignment.gaps import AT_SEAM, Gaps
from dragoman.alignment.links import Alignment, Floats, Integers
from dragoman.alignment.strays import StrayWords

# What a candidate gains or loses, in links, like the scores of cuts.
SAME_INNER_EDGE = 0.5
SAME_OUTER_EDGE = 0.3
ADDED_QUOTE = 0.3
ENCLOSED = 1.0
SAME_SEAM = 1.0
VERBATIM = 0.5
ADDED_SMALL_WORD = -1.5
LOST_CAPITAL = -0.8
UNBALANCED = -1.0
OTHER_PUNCTUATION = -0.3
OTHER_LENGTH = -0.8
OTHER_PLACE = -0.1
COVERAGE = 0.3

# Small words often have no counterpart, so their links say less.
SMALL_WORD_DISCOUNT = 0.4
DOUBTFUL_BELOW = 0.55
_ENDS_TRIED = 16
_LOOKED_AT, _FAR_BEHIND = 12, 4.0
_NEVER = -1e6


class Counterpart(NamedTuple):
    """A stretch of the target, or a point if it is empty."""

    start: int
    end: int
    confidence: float  # from 0 to 1

    @property
    def is_doubtful(self) -> bool:
        return self.confidence < DOUBTFUL_BELOW


def target_span(alignment: Alignment, start: int, end: int) -> Counterpart | None:
    """Return the words of the translation that stand for source[start:end]. None if either is blank."""
    return CounterpartSearch(alignment).span(start, end, np.ones(len(alignment.target) + 1, int))


class CounterpartSearch:
    """Finds counterparts in one pair of texts.

    `regions` numbers the target's gaps: a result's ends share a number, above 0.
    """

    def __init__(self, alignment: Alignment, *, exact: bool = False) -> None:
        """`exact` takes more care over the edges, where a word too many would show, as in a tag."""
        self.source = Gaps(alignment.source, alignment.source_pieces)
        self.target = Gaps(alignment.target, alignment.target_pieces)
        smallness = np.maximum.outer(self.source.smallness, self.target.smallness)
        self._links = alignment.links * (1 - SMALL_WORD_DISCOUNT * smallness)
        self._all_links = self.target.running(self._links.sum(axis=0))
        self._strays = StrayWords(self.source, self.target, alignment.cosines, self._links) if exact else None

    def span(self, start: int, end: int, regions: Integers) -> Counterpart | None:
        """Return the stretch with most links from the source's, fewest from the rest, and edges most like its own."""
        source, target = self.source, self.target
        stretch = source.text[start:end]
        start, end = end - len(stretch.lstrip()), start + len(stretch.rstrip())
        if start >= end or not target.seen[-1]:
            return None
        won = target.running(self._links_from(source.shares(start, end)))
        lost = self._all_links - won
        opening = np.where(
            (regions > 0) & np.append(target.is_visible, False), self._openings(start) - won + lost, _NEVER
        )
        closing = np.where(
            (regions > 0) & np.append(False, target.is_visible), self._closings(end) + won - lost, _NEVER
        )

        copies = self._copies(start, end)
        likely = _likely_spans(opening + target.cut_scores, closing + target.cut_scores)
        starts, ends = np.concatenate([copies, likely]).T
        cuts = target.cut_scores[starts] + target.cut_scores[ends]
        if source.cut_scores[[start, end]].min() <= AT_SEAM:
            # A copy may lie inside a word if the original does, as the first letter of a name.
            cuts[: len(copies)] *= 0.05
        gained = (won[ends] - won[starts]).clip(0)
        scores = opening[starts] + closing[ends] + cuts + self._shapes(start, end, starts, ends)
        scores += COVERAGE * np.log(gained + 0.05)
        scores[: len(copies)] += VERBATIM
        scores[regions[starts] != regions[ends]] = _NEVER
        if not scores.size or scores.max() < _NEVER / 2:
            return None
        if self._strays:
            few = np.argsort(-scores, kind="stable")[:_LOOKED_AT]
            few = few[scores[few] > scores.max() - _FAR_BEHIND]
            changes = self._strays.scores(start, end, starts[few], ends[few])
            # The others stay behind them all.
            scores[few] += changes - changes.min()
        best = scores.argmax()
        first, last = int(starts[best]), int(ends[best])
        # Confidence needs most links of either stretch to join the two, and a clear lead over the next candidate.
        agreement = gained[best] / max(won[-1] + lost[last] - lost[first], 1e-6)
        lead = scores[best] - scores[(starts != first) | (ends != last)].max(initial=_NEVER)
        is_only_copy = best == 0 and len(copies) == 1
        return Counterpart(first, last, float(np.sqrt(max(agreement, is_only_copy) * (1 - np.exp(-lead - 0.3)))))

    def point(self, offset: int, regions: Integers, divides: bool) -> Counterpart:
        """Place a point: where the fewest links cross it if it `divides` the text, and otherwise beside its word."""
        source, target = self.source, self.target
        earlier = target.running(source.shares(0, offset) @ self._links)
        crossed = (earlier[-1] - earlier) + (self._all_links - earlier)
        follows_word = source.left[offset] != "s"
        ending = self._beside(source.seen[offset] - 1, ending=True)
        starting = self._beside(source.seen[offset], ending=False)
        if divides:
            near = (ending + starting) / 2
        else:
            near = 2 * ending + starting / 2 if follows_word else 2 * starting + ending / 2
        alike = np.sum([target.before == source.before[offset], target.after == source.after[offset]], axis=0)
        scores = near - crossed * (1 if divides else 0.1) + target.cut_scores + SAME_INNER_EDGE * alike
        scores -= abs(target.progress - source.progress[offset]) / 2
        if divides:
            scores += (target.left == "s") | (target.right == "s") | (target.right == "u")
        # Of the gaps around a space, take the one on the side that the source has.
        scores -= 0.01 * ((target.left == "s") == follows_word)
        best = int(np.where(regions > 0, scores, _NEVER).argmax())
        confidence = 1 / (1 + crossed[best] / 4) if divides else near[best]
        return Counterpart(best, best, float(np.clip(confidence, 0, 1)) if self._links.size else 0)

    def _links_from(self, shares: Floats) -> Floats:
        rows = np.flatnonzero(shares)
        return np.asarray(shares[rows] @ self._links[rows])

    def _beside(self, character: int, ending: bool) -> Floats:
        """Return, for each gap, how well the word that ends or starts there is linked to this source character's."""
        source, target = self.source, self.target
        if not 0 <= character < source.seen[-1]:
            return np.zeros(len(target.seen))
        word = np.flatnonzero(source.is_visible)[source.word_numbers == source.word_numbers[character]]
        shares = source.shares(word[0], word[-1] + 1)
        linked = np.diff(target.running(self._links_from(shares) / max(shares.sum(), 1e-6)))
        words = np.bincount(target.word_numbers, linked[target.is_visible])[target.word_numbers]
        return np.asarray((np.append(0, words) if ending else np.append(words, 0))[target.seen])

    def _copies(self, start: int, end: int) -> Integers:
        """Return the spans of the target that repeat the source's stretch word for word."""
        words, target = self.source.text[start:end].split(), self.target.text
        # Few stretches are copied, and a pattern is slow to compile.
        is_likely = all(map(target.casefold().__contains__, map(str.casefold, words)))
        copies = re.finditer(r"\s*".join(map(re.escape, words)), target, re.IGNORECASE) if is_likely else ()
        return np.array([found.span() for found in copies], int).reshape(-1, 2)

    def _openings(self, start: int) -> Floats:
        """Return how like the source's opening each gap is."""
        source, target = self.source, self.target
        return np.asarray(
            _likeness(target.after, target.before, source.after[start], source.before[start], "o")
            + ADDED_SMALL_WORD * (target.small_after - source.small_after[start]).clip(0)
            + SAME_SEAM * (target.cut_scores == AT_SEAM) * (source.cut_scores[start] <= AT_SEAM)
            + LOST_CAPITAL * target.is_before_lower_case * source.text[start].isupper()
        )

    def _closings(self, end: int) -> Floats:
        source, target = self.source, self.target
        return np.asarray(
            _likeness(target.before, target.after, source.before[end], source.after[end], "c")
            + ADDED_SMALL_WORD * (target.small_before - source.small_before[end]).clip(0)
            + SAME_SEAM * (target.cut_scores == AT_SEAM) * (source.cut_scores[end] <= AT_SEAM)
        )

    def _shapes(self, start: int, end: int, starts: Integers, ends: Integers) -> Floats:
        """Return how like the source's stretch each candidate is as a whole."""
        source, target = self.source, self.target

        def surplus(own: Integers, other: Integers) -> Integers:
            return np.asarray(abs(other[ends] - other[starts] - own[end] + own[start]))

        enclosers = surplus(source.enclosers, target.enclosers).clip(0, 2)
        outside = np.char.add(target.before[starts], target.after[ends])
        expected = (source.progress[end] - source.progress[start]) * target.seen[-1]
        return np.asarray(
            ENCLOSED * ((outside == "qq") | (outside == "oc")) * (enclosers == 0)
            + UNBALANCED * (surplus(source.open_brackets, target.open_brackets) > 0)
            + UNBALANCED * (surplus(source.quotes, target.quotes) % 2)
            + OTHER_PUNCTUATION * (enclosers + surplus(source.stops, target.stops).clip(0, 2))
            + OTHER_LENGTH * abs(np.log((target.seen[ends] - target.seen[starts] + 1) / (expected + 1)))
            + OTHER_PLACE * abs(target.progress[starts] - source.progress[start])
        )


def _likeness(inner: NDArray[np.str_], outer: NDArray[np.str_], own_inner: str, own_outer: str, bracket: str) -> Floats:
    same_outside = (outer == own_outer) & (own_outer not in ("w", "j"))
    # Translators often put a label or a title in quotes.
    quoted = ((outer == "q") | (outer == bracket)) & (own_outer not in ("q", bracket))
    return np.asarray(SAME_INNER_EDGE * (inner == own_inner) + SAME_OUTER_EDGE * same_outside + ADDED_QUOTE * quoted)


def _best(scores: Floats) -> Integers:
    return np.argpartition(-scores, min(_ENDS_TRIED, len(scores)) - 1)[:_ENDS_TRIED]


def _likely_spans(opening: Floats, closing: Floats) -> Integers:
    """Return the spans worth a closer look, found in linear time."""
    best_from = opening[:-1] + np.maximum.accumulate(closing[:0:-1])[::-1]
    best_to = closing[1:] + np.maximum.accumulate(opening[:-1])
    starts, ends = _best(best_from), _best(best_to) + 1
    rows, columns = np.nonzero(starts < ends[:, None])
    return np.array([starts[columns], ends[rows]]).T
