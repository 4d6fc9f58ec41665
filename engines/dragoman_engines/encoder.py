"""The multilingual encoder, as a runner for a worker process."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TypeVar

import numpy as np

from dragoman_engines.encoded_text import (
    END,
    START,
    EncodedText,
    Floats,
    Judgement,
    PieceComparison,
    XlmrVocabulary,
    compare_pieces,
    unit,
    without_shouting,
)
from dragoman_engines.judging import judge_pair
from dragoman_engines.onnx_session import OnnxSession
from dragoman_messages.progress import Notify, no_notice
from dragoman_models.encoder import MEANING, VOCABULARY, WORDS, ensure_risk_graph
from dragoman_models.hardware import cores

Item = TypeVar("Item")
Result = TypeVar("Result")

# The encoder was trained on 128 tokens, and its states are much worse beyond them.
WINDOW = 126
# The rest of a longer text is not read. The table of two texts' similarities grows with the square of this.
MOST_PIECES = 4096
_OVERLAP = 32
_TEXTS_KEPT = 1024
_LONGEST_KEPT = 600  # characters
_ITEMS_A_CORE = 8  # in one step, which is as long as an urgent call waits


class Encoder:
    """Compares, judges and embeds texts. Its methods yield lists of results, in the order of their items."""

    def __init__(self, folder: Path, notify: Notify = no_notice) -> None:
        self._folder = folder
        self._pool = ThreadPoolExecutor(cores())
        self._vocabulary = XlmrVocabulary(folder / VOCABULARY)
        self._words = OnnxSession(folder / WORDS)
        self._read_short = lru_cache(_TEXTS_KEPT)(self._read)
        self._judged_lately = lru_cache(_TEXTS_KEPT)(self._judged)

    def compare(self, pairs: Sequence[tuple[str, str]]) -> Iterator[list[PieceComparison]]:
        return self._each(lambda pair: compare_pieces(*map(self.read, pair)), pairs)

    def judge(self, pairs: Sequence[tuple[str, str]]) -> Iterator[list[Judgement]]:
        """Run the risk model on each pair. The latest results are kept, as a steered draft is asked about twice."""
        session = self._risk_model
        return self._each(lambda pair: self._judged_lately(session, *pair), pairs)

    def meanings(self, texts: Sequence[str]) -> Iterator[list[Floats]]:
        """Embed each text. They come in bulk and once, so caching them would only push out the texts in hand."""
        return self._each(lambda text: self._meaning(self._read(text)), texts)

    def meanings_in_hand(self, texts: Sequence[str]) -> Iterator[list[Floats]]:
        """Embed texts that may just have been compared or judged."""
        return self._each(lambda text: self._meaning(self.read(text)), texts)

    def read(self, text: str) -> EncodedText:
        return self._read_short(text) if len(text) <= _LONGEST_KEPT else self._read(text)

    def _each(self, work: Callable[[Item], Result], items: Sequence[Item]) -> Iterator[list[Result]]:
        step = _ITEMS_A_CORE * cores()
        for start in range(0, len(items), step):
            yield list(self._pool.map(work, items[start : start + step]))

    def _judged(self, session: OnnxSession, source: str, target: str) -> Judgement:
        return judge_pair(session, self.read(source), self.read(target))

    def _read(self, text: str) -> EncodedText:
        """Encode a text, in overlapping windows if it is long. Each piece takes its state from well inside one."""
        pieces = self._vocabulary.split(without_shouting(text), MOST_PIECES)
        parts: list[Floats] = []
        for start in range(0, max(len(pieces.tokens) - _OVERLAP, 1), WINDOW - _OVERLAP):
            tokens = np.concatenate([[START], pieces.tokens[start : start + WINDOW], [END]])
            states = self._words.run({"tokens": tokens[None]})[0][0]
            if parts:
                parts[-1], states = parts[-1][: -1 - _OVERLAP // 2], states[1 + _OVERLAP // 2 :]
            parts.append(states)
        return EncodedText(pieces, np.concatenate(parts))

    @cached_property
    def _upper_layers(self) -> OnnxSession:
        return OnnxSession(self._folder / MEANING)

    @cached_property
    def _risk_model(self) -> OnnxSession:
        return OnnxSession(ensure_risk_graph(self._folder))

    def _meaning(self, text: EncodedText) -> Floats:
        windows = np.array_split(text.states, 1 + (len(text.states) - 1) // (WINDOW + 2))
        return unit(np.sum([self._upper_layers.run({"states": window[None]})[0] for window in windows], axis=0))
