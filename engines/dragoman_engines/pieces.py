"""The vocabulary of XLM-R, which the encoder and the COMET models share."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from sentencepiece import SentencePieceProcessor

START, END, UNKNOWN = 0, 2, 3
STOPS = (5, 30, 32, 38, 125)  # . 。 ? ! ।


class Pieces(NamedTuple):
    tokens: NDArray[np.int64]  # without START and END
    spans: NDArray[np.int32]  # rows of start and end in the text, without spaces; empty for a piece that is a space


class XlmrVocabulary:
    """Splits text by SentencePiece, which loads in a fraction of the time and memory that tokenizer.json takes."""

    def __init__(self, path: Path) -> None:
        # From bytes, as it cannot open every path on Windows.
        self._processor = SentencePieceProcessor(model_proto=path.read_bytes())

    def split(self, text: str) -> Pieces:
        found = self._processor.encode(text.encode(errors="replace").decode(), out_type="offset_mapping")
        # XLM-R numbers its pieces from one higher, to make room for padding.
        tokens = np.array([token + 1 if token else UNKNOWN for token in found["ids"]], np.int64)
        spans = [(end - len(text[start:end].lstrip()), end) for start, end in found["offsets"]]
        return Pieces(tokens, np.array(spans, np.int32).reshape(-1, 2))
