"""An imported COMET model, as a runner for a worker process."""

import json
import math
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dragoman_engines.encoded_text import END, START, Pieces, XlmrVocabulary
from dragoman_engines.onnx_session import OnnxSession
from dragoman_messages.progress import Notify, no_notice
from dragoman_models.comet import DESIGN, ESTIMATOR, GRAPH, CometDesign
from dragoman_models.encoder import VOCABULARY
from dragoman_models.hardware import cores

Error = tuple[int, int, str]  # a span of the translation, and how grave it is
Estimate = tuple[float, float, list[Error]]  # COMET's own score, a risk from 0 to 1, and the errors

_PAIRS_A_CORE = 2  # in one step, which is as long as an urgent call waits
_TEXTS_KEPT = 1024
# xCOMET mixes its score with a count of its errors.
_PENALTIES = {"minor": 1, "major": 5, "critical": 10}
_MOST_PENALTY = 25
_SHARE_OF_ERRORS = 0.22


class CometRunner:
    def __init__(self, folder: Path, notify: Notify = no_notice) -> None:
        self._design = CometDesign(**json.loads((folder / DESIGN).read_bytes()))
        self._vocabulary = XlmrVocabulary(folder / VOCABULARY)
        self._graph = OnnxSession(folder / GRAPH)
        self._estimator = OnnxSession(folder / ESTIMATOR) if self._design.reads_apart else None
        self._pool = ThreadPoolExecutor(cores())
        # A source is scored again with each candidate, and after each edit.
        self._meaning = lru_cache(_TEXTS_KEPT)(lambda text: self._run(START, *self._split(text).tokens, END)[0])

    def estimate(self, pairs: Sequence[tuple[str, str]]) -> Iterator[list[Estimate]]:
        """Yield lists of estimates, in the order of the sources and translations."""
        step = _PAIRS_A_CORE * cores()
        for start in range(0, len(pairs), step):
            yield list(self._pool.map(lambda pair: self._estimate(*pair), pairs[start : start + step]))

    def _estimate(self, source: str, translation: str) -> Estimate:
        errors: list[Error] = []
        if self._estimator:
            meanings = {"source": self._meaning(source), "translation": self._meaning(translation)}
            (result,) = self._estimator.run(meanings)
        else:
            pieces = self._split(translation)
            result, *labels = self._run(START, *pieces.tokens, END, END, *self._split(source).tokens, END)
            errors = list(self._errors(labels[0][0], pieces)) if labels else []
        score = float(result.item())
        if self._design.counts_errors:
            penalty = min(sum(_PENALTIES[gravity] for _, _, gravity in errors), _MOST_PENALTY)
            score = (1 - _SHARE_OF_ERRORS) * min(score, 1) + _SHARE_OF_ERRORS * (1 - penalty / _MOST_PENALTY)
        # A standard score's 0 is an average translation, which on the other scale is about 0.8.
        quality = 0.5 + math.tanh(score + 0.7) / 2 if self._design.is_standard_score else score
        return score, min(max(1 - quality, 0), 1), errors

    def _errors(self, logits: NDArray[np.float32], pieces: Pieces) -> Iterator[Error]:
        """Yield the error spans as unbabel-comet does: by a run's first label, and only if the run ends before </s>."""
        labels = logits[: len(pieces.tokens) + 2].argmax(axis=1)
        spans = [(0, 0), *pieces.spans.tolist()]
        for is_wrong, run in groupby(range(len(labels)), lambda at: labels[at] > 0):
            if is_wrong and (places := list(run))[-1] < len(spans):
                yield spans[places[0]][0], spans[places[-1]][1], self._design.gravities[labels[places[0]] - 1]

    def _split(self, text: str) -> Pieces:
        return self._vocabulary.split(text, self._design.most_tokens - 4)

    def _run(self, *tokens: Any) -> list[NDArray[np.float32]]:
        return self._graph.run({"tokens": np.array([tokens[: self._design.most_tokens]], np.int64)})
