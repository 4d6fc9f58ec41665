"""Text as XLM-R's pieces, which the encoder and the COMET models share, and the encoder's results.

The application imports this module to unpickle those results, so it must not import ONNX Runtime.
"""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from sentencepiece import SentencePieceProcessor

START, END, UNKNOWN = 0, 2, 3
STOPS = (5, 30, 32, 38, 125)  # . 。 ? ! ।

Floats = NDArray[np.float32]


class Pieces(NamedTuple):
    tokens: NDArray[np.int64]  # without START and END
    spans: NDArray[np.int32]  # rows of start and end in the text, without spaces; empty for a piece that is a space


class XlmrVocabulary:
    """Splits text by SentencePiece, which loads in a fraction of the time and memory that tokenizer.json takes."""

    def __init__(self, path: Path) -> None:
        # From bytes, as it cannot open every path on Windows.
        self._processor = SentencePieceProcessor(model_proto=path.read_bytes())

    def split(self, text: str, most_pieces: int) -> Pieces:
        found = self._processor.encode(text.encode(errors="replace").decode(), out_type="offset_mapping")
        # XLM-R numbers its pieces from one higher, to make room for padding.
        tokens = np.array([token + 1 if token else UNKNOWN for token in found["ids"][:most_pieces]], np.int64)
        spans = [(end - len(text[start:end].lstrip()), end) for start, end in found["offsets"][:most_pieces]]
        return Pieces(tokens, np.array(spans, np.int32).reshape(-1, 2))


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


class Judgement(NamedTuple):
    risk: float
    faults: Floats  # how likely each is: mistranslation, omission, addition, detached
    source_spans: NDArray[np.int32]
    omitted: Floats  # for each piece of the source, from 0 to 1
    target_spans: NDArray[np.int32]
    wrong: Floats  # for each piece of the target


def without_shouting(text: str) -> str:
    """Return a text that is all in capitals in small letters, at the same offsets. Vocabularies break such words up."""
    return text.lower() if text.isupper() and len(text.lower()) == len(text) else text


def unit(vectors: Floats) -> Floats:
    """Scale each vector to length 1."""
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(1e-6))


def compare_pieces(source: EncodedText, target: EncodedText) -> PieceComparison:
    """Return the cosine between each piece of the source and each piece of the target."""
    spans, vectors = [], []
    for (tokens, pieces), states in source, target:
        visible = pieces[:, 0] < pieces[:, 1]
        spans.append(np.c_[pieces, tokens][visible])
        vectors.append(unit(states[1:-1][visible]))
    return PieceComparison(spans[0], spans[1], vectors[0] @ vectors[1].T)
