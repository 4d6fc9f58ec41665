"""Word alignment: how strongly each piece of a source is linked to each piece of its translation."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating]
Integers = NDArray[np.integer]

SHARPNESS = 20.0
_BALANCING_ROUNDS = 3
# How likely the other text is to move by so many pieces as this one moves on by one: mostly by one, or not at all.
_REACH = 8
_MOVES = np.arange(-_REACH, _REACH + 1)
_NEAR = np.exp(-abs(_MOVES) / 2) / 4 + (_MOVES == 1) + (_MOVES == 0) / 2
_FAR = 0.3


@dataclass(frozen=True)
class Alignment:
    """Pieces are the encoder's, as rows of start, end and rank, where common pieces have low ranks.

    Without any pieces, nothing is known about the two texts.
    """

    source: str
    target: str
    source_pieces: Integers
    target_pieces: Integers
    links: Floats  # a row for each source piece and a column for each target piece, from 0 to 1

    @classmethod
    def unknown(cls, source: str, target: str) -> Self:
        return cls(source, target, np.zeros((0, 3), int), np.zeros((0, 3), int), np.zeros((0, 0)))

    @classmethod
    def of(cls, source: str, target: str, source_pieces: Integers, target_pieces: Integers, cosines: Floats) -> Self:
        if not cosines.size:
            return cls.unknown(source, target)
        weights = np.exp(SHARPNESS * (cosines - 1))
        # Balancing rows and columns keeps one piece from drawing the links of all that resemble it.
        for _ in range(_BALANCING_ROUNDS):
            weights /= weights.sum(axis=1, keepdims=True)
            weights /= weights.sum(axis=0)
        return cls(source, target, source_pieces, target_pieces, (_in_context(weights) + _in_context(weights.T).T) / 2)


def _in_context(weights: Floats) -> Floats:
    """Each row's probabilities over the columns, given that neighbours tend to link to neighbours.

    It is a hidden Markov model. Cosines alone cannot tell two occurrences of a word apart, and are vague about many.
    """
    both = _arrivals(weights) * weights * _arrivals(weights[::-1, ::-1])[::-1, ::-1]
    return np.asarray(both / both.sum(axis=1, keepdims=True))


def _arrivals(weights: Floats) -> Floats:
    """For each row, how likely each column is in the light of the rows before it."""
    arrivals = np.empty_like(weights)
    columns = weights.shape[1]
    belief = np.eye(1, columns)[0]
    for row, evidence in enumerate(weights):
        arrivals[row] = np.convolve(belief, _NEAR)[_REACH:-_REACH] + _FAR / columns
        belief = arrivals[row] * evidence
        belief /= belief.sum()
    return arrivals
