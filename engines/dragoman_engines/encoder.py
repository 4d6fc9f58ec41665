"""The multilingual encoder, as a runner for a worker process."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from dragoman_engines.onnx_session import Session
from dragoman_engines.pieces import END, START, Pieces, Vocabulary
from dragoman_models.encoder import MEANING, VOCABULARY, WORDS
from dragoman_models.hardware import cores
from dragoman_models.progress import Notify, no_notice

Floats = NDArray[np.float32]
Item = TypeVar("Item")
Result = TypeVar("Result")

WINDOW = 510
# The rest of a longer text is not read. The table of two texts' similarities grows with the square of this.
MOST_PIECES = 4096
_OVERLAP = 64
_TEXTS_KEPT = 1024
_LONGEST_KEPT = 600  # characters
_ITEMS_A_CORE = 8  # in one step, which is as long as an urgent call waits


class Reading(NamedTuple):
    pieces: Pieces
    states: Floats  # a row for START, for each piece and for END


class Comparison(NamedTuple):
    """The start, end and token of both texts' pieces, but for mere spaces, and the cosines between them."""

    source_pieces: NDArray[np.int64]
    target_pieces: NDArray[np.int64]
    cosines: Floats


class Encoder:
    """Its methods yield lists of results, in the order of their items."""

    def __init__(self, folder: Path, notify: Notify = no_notice) -> None:
        self._folder = folder
        self._pool = ThreadPoolExecutor(cores())
        self._vocabulary = Vocabulary(folder / VOCABULARY)
        self._words = Session(folder / WORDS)
        self._read_short = lru_cache(_TEXTS_KEPT)(self._read)

    def compare(self, pairs: Sequence[tuple[str, str]]) -> Iterator[list[Comparison]]:
        return self._each(lambda pair: _compared(*map(self.read, pair)), pairs)

    def meanings(self, texts: Sequence[str]) -> Iterator[list[Floats]]:
        return self._each(lambda text: self._meaning(self.read(text)), texts)

    def read(self, text: str) -> Reading:
        return self._read_short(text) if len(text) <= _LONGEST_KEPT else self._read(text)

    def _each(self, work: Callable[[Item], Result], items: Sequence[Item]) -> Iterator[list[Result]]:
        step = _ITEMS_A_CORE * cores()
        for start in range(0, len(items), step):
            yield list(self._pool.map(work, items[start : start + step]))

    def _read(self, text: str) -> Reading:
        """A long text is read in overlapping windows, and each piece takes its state from well inside one."""
        whole = self._vocabulary.split(text)
        pieces = Pieces(whole.tokens[:MOST_PIECES], whole.spans[:MOST_PIECES])
        parts: list[Floats] = []
        for start in range(0, max(len(pieces.tokens) - _OVERLAP, 1), WINDOW - _OVERLAP):
            tokens = np.concatenate([[START], pieces.tokens[start : start + WINDOW], [END]])
            states = self._words.run({"tokens": tokens[None]})[0][0]
            if parts:
                parts[-1], states = parts[-1][: -1 - _OVERLAP // 2], states[1 + _OVERLAP // 2 :]
            parts.append(states)
        return Reading(pieces, np.concatenate(parts))

    @cached_property
    def _upper_layers(self) -> Session:
        return Session(self._folder / MEANING)

    def _meaning(self, reading: Reading) -> Floats:
        windows = np.array_split(reading.states, 1 + (len(reading.states) - 1) // (WINDOW + 2))
        return unit(np.sum([self._upper_layers.run({"states": window[None]})[0] for window in windows], axis=0))


def unit(vectors: Floats) -> Floats:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(1e-6))


def _compared(source: Reading, target: Reading) -> Comparison:
    spans, vectors = [], []
    for (tokens, pieces), states in source, target:
        visible = pieces[:, 0] < pieces[:, 1]
        spans.append(np.c_[pieces, tokens][visible])
        vectors.append(unit(states[1:-1][visible]))
    return Comparison(spans[0], spans[1], vectors[0] @ vectors[1].T)
