"""Word alignment: how strongly each piece of a source is linked to each piece of its translation."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating]
Integers = NDArray[np.integer]

SHARPNESS = 20.0


@dataclass(frozen=True)
class Alignment:
    """Pieces are the encoder's, as rows of start and end. Without any, nothing is known about the two texts."""

    source: str
    target: str
    source_pieces: Integers
    target_pieces: Integers
    links: Floats  # a row for each source piece and a column for each target piece, from 0 to 1

    @classmethod
    def unknown(cls, source: str, target: str) -> Self:
        return cls(source, target, np.zeros((0, 2), int), np.zeros((0, 2), int), np.zeros((0, 0)))

    @classmethod
    def of(cls, source: str, target: str, source_pieces: Integers, target_pieces: Integers, similarity: Floats) -> Self:
        """From the cosines of the pieces' vectors."""
        if not similarity.size:
            return cls.unknown(source, target)
        weights = np.exp(SHARPNESS * (similarity - 1))
        links = (weights / weights.sum(axis=0) + weights / weights.sum(axis=1, keepdims=True)) / 2
        return cls(source, target, source_pieces, target_pieces, links)
