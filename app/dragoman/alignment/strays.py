"""A closer look at the best few places for a pair of tags, which mostly differ by a word at either edge.

Every piece of a translation is linked to something, so links alone let a pair take in a word that the translator added,
as in "the option Enable SAML". The cosines behind the links tell more of that.
"""

import numpy as np

from dragoman.alignment.gaps import AT_JOINER, INSIDE_WORD, Gaps
from dragoman.alignment.links import Floats, Integers

# What a candidate gains or loses, in links.
LIKE_OWN_WORDS = 2.8  # for each word, by how much more it resembles the pair's words than the others
OWN_WORD_FOUND = 3.2  # for each of the pair's words, by how much worse its best match inside is than outside
LINKED_BEFORE = 0.6  # a word left out before it, by the share of its links that the pair's words have
ADDED_WORD = -0.35
CUT_AT_HYPHEN = -0.6
OPENS_WITH_A_MARK = -3.0
CUT_IN_WORD = -1.2
OPENS_SENTENCE = -0.7
LABEL_WITHOUT_CAPITAL = -1.5  # a label is a pair that opens with a capital inside a sentence
LABEL_AFTER_NOUN = 1.0
ENCLOSED = 0.5  # in quotes or brackets

_SMALL_WORD_DISCOUNT = 0.5
_MOST_ADDED_WORDS = 3
_SENTENCE_EDGES = list("S.!?")


class StrayWords:
    """Scores candidates in one pair of texts by the words that they wrongly take in or leave out."""

    def __init__(self, source: Gaps, target: Gaps, cosines: Floats, links: Floats) -> None:
        self._source, self._target, self._cosines, self._links = source, target, cosines, links
        self._all_links = links.sum(axis=0) + 1e-6
        # Where a translation has many more capitals than its source, they mark its nouns.
        self._capitalises_nouns = _share_of_capitals(target.text) > _share_of_capitals(source.text)

    def scores(self, start: int, end: int, starts: Integers, ends: Integers) -> Floats:
        """Return what to add to each candidate's score, for the source's stretch from `start` to `end`."""
        shares = self._source.shares(start, end)
        scores = self._by_edges(start, end, starts, ends)
        return scores + self._by_likeness(shares, starts, ends) if self._cosines.size and shares.any() else scores

    def _by_likeness(self, shares: Floats, starts: Integers, ends: Integers) -> Floats:
        source, target, own = self._source, self._target, shares > 0
        held = np.array([target.shares(start, end) for start, end in zip(starts, ends, strict=True)])
        columns = np.flatnonzero(held.any(axis=0))
        held, cosines = held[:, columns], self._cosines[:, columns]
        likeness = cosines[own].max(axis=0, initial=0) - cosines[~own].max(axis=0, initial=0)
        inside = np.array([cosines[own][:, pieces > 0].max(axis=1, initial=0) for pieces in held])
        missed = inside - self._cosines[own].max(axis=1)
        linked = target.word_shares * (shares[own] @ self._links[own]) / self._all_links
        by_word = np.bincount(target.piece_words, linked, target.word_numbers[-1] + 1)
        previous = target.word_numbers[target.seen[starts]] - 1
        return np.asarray(
            LIKE_OWN_WORDS
            * held
            @ (likeness * (target.word_shares * (1 - _SMALL_WORD_DISCOUNT * target.smallness))[columns])
            + OWN_WORD_FOUND * missed @ source.word_shares[own]
            + LINKED_BEFORE * by_word[previous] * (previous > 0) * (target.left[starts] != "u")
        )

    def _by_edges(self, start: int, end: int, starts: Integers, ends: Integers) -> Floats:
        source, target = self._source, self._target
        is_label = source.text[start].isupper() and source.before[start] not in [*_SENTENCE_EDGES, ":"]
        is_enclosed = np.isin(np.char.add(target.before[starts], target.after[ends]), ["qq", "oc"])
        words = np.array([len(target.text[first:last].split()) for first, last in zip(starts, ends, strict=True)])
        scores = ADDED_WORD * (words - len(source.text[start:end].split())).clip(0, _MOST_ADDED_WORDS)
        scores += ENCLOSED * is_enclosed
        for own, cuts in (start, starts), (end, ends):
            scores += CUT_AT_HYPHEN * (target.cut_scores[cuts] == AT_JOINER) * (source.cut_scores[own] == 0)
            scores += CUT_IN_WORD * (target.cut_scores[cuts] <= INSIDE_WORD) * (source.cut_scores[own] > INSIDE_WORD)
        if source.after[start] == "w":
            scores += OPENS_WITH_A_MARK * np.isin(target.after[starts], list("j,.:;"))
        if source.before[start] not in _SENTENCE_EDGES:
            scores += OPENS_SENTENCE * np.isin(target.before[starts], _SENTENCE_EDGES)
        if is_label:
            scores += LABEL_WITHOUT_CAPITAL * (target.is_before_lower_case[starts] & ~is_enclosed)
            scores += LABEL_AFTER_NOUN * np.array([self._follows_a_noun(first) for first in starts])
        return np.asarray(scores)

    def _follows_a_noun(self, gap: int) -> bool:
        """Tell whether a capital follows a noun, as a label does in "der Schalter Tasten verzögern"."""
        text = self._target.text
        before = text[max(gap - 40, 0) : gap].split(" ")
        is_noun = len(before) > 2 and not before[-1] and before[-2].istitle() and before[-2][-1].isalpha()
        return self._capitalises_nouns and is_noun and text[gap].isupper()


def _share_of_capitals(text: str) -> float:
    words = text.split()
    return sum(word[0].isupper() for word in words[1:]) / max(len(words), 1)
