"""What the encoder's lower layers make of a text, and how two such readings compare."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dragoman_engines.pieces import Pieces

Floats = NDArray[np.float32]


class EncodedText(NamedTuple):
    pieces: Pieces
    states: Floats  # a row for START, for each piece and for END

    def part(self, start: int, end: int) -> "EncodedText":
        """Return these pieces as though they were the whole text."""
        pieces = Pieces(self.pieces.tokens[start:end], self.pieces.spans[start:end])
        return EncodedText(pieces, self.states[np.r_[0, start + 1 : end + 1, -1]])


class PieceComparison(NamedTuple):
    """The start, end and token of both texts' pieces, but for mere spaces, and the cosines between them."""

    source_pieces: NDArray[np.int64]
    target_pieces: NDArray[np.int64]
    cosines: Floats


def unit(vectors: Floats) -> Floats:
    """Scale each vector to length 1."""
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(1e-6))


def compared(source: EncodedText, target: EncodedText) -> PieceComparison:
    """Return the cosine between each piece of the source and each piece of the target."""
    spans, vectors = [], []
    for (tokens, pieces), states in source, target:
        visible = pieces[:, 0] < pieces[:, 1]
        spans.append(np.c_[pieces, tokens][visible])
        vectors.append(unit(states[1:-1][visible]))
    return PieceComparison(spans[0], spans[1], vectors[0] @ vectors[1].T)
