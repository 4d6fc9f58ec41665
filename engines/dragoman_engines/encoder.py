"""The multilingual encoder, as a runner for a worker process."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TypeVar

import numpy as np

from dragoman_engines.judging import Judgement, judged
from dragoman_engines.onnx_session import Session
from dragoman_engines.pieces import END, START, Pieces, Vocabulary
from dragoman_engines.readings import Comparison, Floats, Reading, compared, unit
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
    """Its methods yield lists of results, in the order of their items."""

    def __init__(self, folder: Path, notify: Notify = no_notice) -> None:
        self._folder = folder
        self._pool = ThreadPoolExecutor(cores())
        self._vocabulary = Vocabulary(folder / VOCABULARY)
        self._words = Session(folder / WORDS)
        self._read_short = lru_cache(_TEXTS_KEPT)(self._read)
        self._judged_lately = lru_cache(_TEXTS_KEPT)(self._judged)

    def compare(self, pairs: Sequence[tuple[str, str]]) -> Iterator[list[Comparison]]:
        return self._each(lambda pair: compared(*map(self.read, pair)), pairs)

    def judge(self, pairs: Sequence[tuple[str, str]]) -> Iterator[list[Judgement]]:
        """A steered draft comes twice, for its omissions and for its risk, so the latest judgements are kept."""
        session = self._risk_model
        return self._each(lambda pair: self._judged_lately(session, *pair), pairs)

    def meanings(self, texts: Sequence[str]) -> Iterator[list[Floats]]:
        """These come in bulk and once, so they are not kept: they would push out the texts in hand."""
        return self._each(lambda text: self._meaning(self._read(text)), texts)

    def read(self, text: str) -> Reading:
        return self._read_short(text) if len(text) <= _LONGEST_KEPT else self._read(text)

    def _each(self, work: Callable[[Item], Result], items: Sequence[Item]) -> Iterator[list[Result]]:
        step = _ITEMS_A_CORE * cores()
        for start in range(0, len(items), step):
            yield list(self._pool.map(work, items[start : start + step]))

    def _judged(self, session: Session, source: str, target: str) -> Judgement:
        return judged(session, self.read(source), self.read(target))

    def _read(self, text: str) -> Reading:
        """A long text is read in overlapping windows, and each piece takes its state from well inside one."""
        # The vocabulary breaks a word in capitals into letters.
        is_shouted = text.isupper() and len(text.lower()) == len(text)
        whole = self._vocabulary.split(text.lower() if is_shouted else text)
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

    @cached_property
    def _risk_model(self) -> Session:
        return Session(ensure_risk_graph(self._folder))

    def _meaning(self, reading: Reading) -> Floats:
        windows = np.array_split(reading.states, 1 + (len(reading.states) - 1) // (WINDOW + 2))
        return unit(np.sum([self._upper_layers.run({"states": window[None]})[0] for window in windows], axis=0))
