"""LaBSE, as a runner for a worker process. It answers `compare` and `judge` as the encoder does."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from dragoman_engines.encoded_text import (
    EncodedText,
    Floats,
    Judgement,
    PieceComparison,
    compare_pieces,
    unit,
    without_shouting,
)
from dragoman_engines.onnx_session import OnnxSession
from dragoman_engines.word_pieces import WordPieces
from dragoman_messages.progress import Notify, no_notice
from dragoman_models.hardware import cores
from dragoman_models.similarity import GRAPH, VOCABULARY

_MOST_PIECES = 510
_TEXTS_KEPT = 256
_PAIRS_A_CORE = 2  # in one step, which is as long as an urgent call waits
# A piece has no counterpart if its best cosine is below the middle.
_MIDDLE, _STEEPNESS = 0.66, 25
_DETACHED_BELOW = 0.35
# The risk's logit: a bias, and a weight for each of `signs`. training/similarity.py fits them.
WEIGHTS = (-3.488, 4.001, 2.112, 1.404, 0.515)


class _Reading(NamedTuple):
    text: EncodedText
    meaning: Floats


class SimilarityRunner:
    """Its methods yield lists of results, in the order of their pairs."""

    def __init__(self, folder: Path, notify: Notify = no_notice) -> None:
        self._vocabulary = WordPieces(folder / VOCABULARY)
        self._graph = OnnxSession(folder / GRAPH)
        self._pool = ThreadPoolExecutor(cores())
        self._read = lru_cache(_TEXTS_KEPT)(self._reading)

    def compare(self, pairs: Sequence[tuple[str, str]]) -> Iterator[list[PieceComparison]]:
        return ([compare_pieces(one.text, other.text) for one, other in step] for step in self._readings(pairs))

    def judge(self, pairs: Sequence[tuple[str, str]]) -> Iterator[list[Judgement]]:
        return ([_judged(*pair) for pair in step] for step in self._readings(pairs))

    def signs(self, pairs: Sequence[tuple[str, str]]) -> Iterator[list[Floats]]:
        """Yield what the risk is made of."""
        return ([_signs(*pair)[0] for pair in step] for step in self._readings(pairs))

    def _readings(self, pairs: Sequence[tuple[str, str]]) -> Iterator[list[tuple[_Reading, _Reading]]]:
        step = _PAIRS_A_CORE * cores()
        for start in range(0, len(pairs), step):
            yield list(self._pool.map(lambda it: (self._read(it[0]), self._read(it[1])), pairs[start : start + step]))

    def _reading(self, text: str) -> _Reading:
        pieces = self._vocabulary.split(without_shouting(text), _MOST_PIECES)
        tokens = np.concatenate([[self._vocabulary.start], pieces.tokens, [self._vocabulary.end]])
        states, meaning = self._graph.run({"tokens": tokens[None]})
        return _Reading(EncodedText(pieces, states[0]), unit(meaning.ravel()))


def _signs(source: _Reading, target: _Reading) -> tuple[Floats, Floats, Floats]:
    """Return the signs of a fault, and how likely each piece of the source and of the target is to be unmatched."""
    cosines = unit(source.text.states) @ unit(target.text.states).T
    best = cosines.max(axis=1)[1:-1], cosines.max(axis=0)[1:-1]
    omitted, added = (1 / (1 + np.exp(_STEEPNESS * (each - _MIDDLE))) for each in best)
    shares = (each.sum() / (len(each) + 1) for each in (omitted, added))
    length = np.log1p(len(omitted))
    return np.array([1 - source.meaning @ target.meaning, *shares, length], np.float32), omitted, added


def _judged(source: _Reading, target: _Reading) -> Judgement:
    signs, omitted, added = _signs(source, target)
    distance, lost, invented, _ = signs
    risk = 1 / (1 + np.exp(-WEIGHTS[0] - signs @ WEIGHTS[1:]))
    faults = np.array(
        [min(lost, invented), lost - invented, invented - lost, 1 - distance < _DETACHED_BELOW], np.float32
    )
    return Judgement(float(risk), faults, source.text.pieces.spans, omitted, target.text.pieces.spans, added)
