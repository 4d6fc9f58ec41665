"""Word alignment: how strongly each piece of a source is linked to each piece of its translation."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from dragoman.text.words import Word

Floats = NDArray[np.floating]
Integers = NDArray[np.integer]

SHARPNESS = 20.0
_BALANCING_ROUNDS = 3
# How likely the other text is to move by so many pieces as this one moves on by one: mostly by one, or not at all.
_REACH = 8
_MOVES = np.arange(_REACH, -_REACH - 1, -1)
_NEAR = np.exp(-abs(_MOVES) / 2) / 4 + (_MOVES == 1) + (_MOVES == 0) / 2
_FAR = 0.3


@dataclass(frozen=True)
class Alignment:
    """The links between two texts' pieces, which are the encoder's tokens, as rows of start, end and rank.

    Common pieces have low ranks. Without any pieces, nothing is known about the two texts.
    """

    source: str
    target: str
    source_pieces: Integers
    target_pieces: Integers
    links: Floats  # a row for each source piece and a column for each target piece, from 0 to 1
    cosines: Floats  # likewise, from which the links were made

    @classmethod
    def unknown(cls, source: str, target: str) -> Self:
        return cls(source, target, np.zeros((0, 3), int), np.zeros((0, 3), int), np.zeros((0, 0)), np.zeros((0, 0)))

    @classmethod
    def of(cls, source: str, target: str, source_pieces: Integers, target_pieces: Integers, cosines: Floats) -> Self:
        if not cosines.size:
            return cls.unknown(source, target)
        weights = np.exp(SHARPNESS * (cosines - 1))
        # Balancing rows and columns keeps one piece from drawing the links of all that resemble it.
        for _ in range(_BALANCING_ROUNDS):
            weights /= weights.sum(axis=1, keepdims=True)
            weights /= weights.sum(axis=0)
        links = (_in_context(weights) + _in_context(weights.T).T) / 2
        return cls(source, target, source_pieces, target_pieces, links, cosines)

    def between(self, sources: Sequence[Word], targets: Sequence[Word]) -> Floats:
        """Return how strongly these words are linked, with a row for each source word, per piece of the shorter."""
        rows, columns = pieces_in(sources, self.source_pieces), pieces_in(targets, self.target_pieces)
        fewest = np.minimum.outer(rows.sum(axis=1), columns.sum(axis=1)).clip(1)
        return np.asarray(rows @ self.links @ columns.T / fewest)


def pieces_in(words: Sequence[Word], pieces: Integers) -> Floats:
    """Return a row for each word, with 1 for each piece that has some of it."""
    spans = np.array([word[:2] for word in words]).reshape(-1, 2)
    return np.asarray((pieces[:, 0] < spans[:, 1:]) & (pieces[:, 1] > spans[:, :1]), float)


def _in_context(weights: Floats) -> Floats:
    """Return each row's probabilities over the columns, given that neighbours tend to link to neighbours.

    It is a hidden Markov model. Cosines alone cannot tell two occurrences of a word apart, and are vague about many.
    """
    rows, columns = weights.shape
    # Calls to numpy are the cost, so both passes run side by side, with a margin that no move crosses.
    passes = np.zeros((rows, 2, columns + _REACH))
    passes[:, 0, :columns], passes[:, 1, :columns] = weights, weights[::-1, ::-1]
    forwards, backwards = _arrivals(passes, _FAR / columns)[:, :, :columns].swapaxes(0, 1)
    both = forwards * weights * backwards[::-1, ::-1]
    return np.asarray(both / both.sum(axis=1, keepdims=True), weights.dtype)


def _arrivals(passes: Floats, far: float) -> Floats:
    """Return, for each row of each pass, how likely each column is in the light of the rows before it."""
    arrivals = np.empty_like(passes)
    belief = np.zeros_like(passes[0])
    belief[:, 0] = 1
    for arrival, evidence in zip(arrivals, passes, strict=True):
        np.add(np.correlate(belief.ravel(), _NEAR, "same"), far, out=arrival.ravel())
        belief = arrival * evidence
        belief /= np.add.reduce(belief, axis=1, keepdims=True)
    return arrivals
