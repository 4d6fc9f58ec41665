"""An NMT model together with what it has learnt from a job's memories."""

import threading
from collections import defaultdict
from collections.abc import Callable, Generator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field
from typing import TypeVar

from dragoman.memory.learnt import LearntModel
from dragoman.memory.likeness import Likeness
from dragoman_engines.contract import Answer, Candidate, Priority, Request, TokenScores
from dragoman_engines.nmt.engine import NmtEngine
from dragoman_messages.message import Message
from dragoman_messages.progress import Notify

Result = TypeVar("Result")


@dataclass(frozen=True)
class LearntEngine(NmtEngine):
    """Gives each sentence to the learnt model whose memory it is most like, or to the model as it came if to none.

    It asks anew at each call which models there are, so that an open project takes up a new one and lets go of an
    erased one. Only its own thread may ask the library, so calls from others go by the last answer.
    """

    learnt: Callable[[], Sequence[LearntModel]]
    notify: Notify
    _likenesses: dict[LearntModel, Likeness | None] = field(default_factory=dict, compare=False)
    _thread: int = field(default_factory=threading.get_ident)

    def __post_init__(self) -> None:
        self._refresh()

    def translate(self, requests: Sequence[Request], priority: Priority = Priority.BATCH) -> Generator[Answer]:
        for engine, indexes in self._shared_out(requests):
            with closing(engine.translate([requests[index] for index in indexes], priority)) as answers:
                yield from ((indexes[at], candidates) for at, candidates in answers)

    def score(self, requests: Sequence[Request], priority: Priority = Priority.BATCH) -> list[float]:
        return self._in_order(NmtEngine.score, requests, priority)

    def read(self, requests: Sequence[Request], priority: Priority = Priority.BATCH) -> list[TokenScores]:
        return self._in_order(NmtEngine.read, requests, priority)

    def complete(self, request: Request, words: Sequence[str], terms: Sequence[str]) -> Generator[Candidate]:
        return self._shared_out([request])[0][0].complete(request, words, terms)

    def alternatives(self, request: Request) -> list[Candidate]:
        return self._shared_out([request])[0][0].alternatives(request)

    def _in_order(
        self,
        ask: Callable[[NmtEngine, Sequence[Request], Priority], list[Result]],
        requests: Sequence[Request],
        priority: Priority,
    ) -> list[Result]:
        results: dict[int, Result] = {}
        for engine, indexes in self._shared_out(requests):
            results.update(zip(indexes, ask(engine, [requests[index] for index in indexes], priority), strict=True))
        return [results[index] for index in range(len(requests))]

    def _shared_out(self, requests: Sequence[Request]) -> list[tuple[NmtEngine, list[int]]]:
        """Return each model that is needed, with the indexes of its requests."""
        if threading.get_ident() == self._thread:
            self._refresh()
        usable = [(each, found) for each, found in list(self._likenesses.items()) if found]
        shares: dict[LearntModel | None, list[int]] = defaultdict(list)
        for index, request in enumerate(requests):
            margins = {each: likeness.margin(request.source) for each, likeness in usable}
            best = max(margins, key=margins.__getitem__, default=None)
            shares[best if best and margins[best] >= 0 else None].append(index)
        return [
            (NmtEngine(self.worker, each.as_installed(self.model) if each else self.model), indexes)
            for each, indexes in shares.items()
        ]

    def _refresh(self) -> None:
        current = {each for each in self.learnt() if each.is_of(self.model)}
        for gone in self._likenesses.keys() - current:
            del self._likenesses[gone]
        for new in current - self._likenesses.keys():
            self._likenesses[new] = None
            with suppress(OSError):  # it may be erased at this very moment
                self._likenesses[new] = None if new.is_damaged() else Likeness.read(new.weights)
            if not self._likenesses[new]:
                self.notify(Message("learning.damaged"))
