"""NMT models, as their callers see them. CTranslate2 itself runs in the worker process."""

from collections.abc import Generator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from dragoman_engines.contract import Ability, Answer, Candidate, Priority, Request, TokenScores
from dragoman_engines.worker import Worker, resuming
from dragoman_messages.progress import Notify, no_notice
from dragoman_models.installed import InstalledModel


def nmt_worker(models: Sequence[InstalledModel], notify: Notify = no_notice) -> Worker:
    """Start one process for all of a job's NMT models, which begin to load at once."""
    return Worker("dragoman_engines.nmt.runner:NmtRunner", tuple(models), notify=notify)


@dataclass(frozen=True)
class NmtEngine:
    worker: Worker
    model: InstalledModel
    abilities = frozenset({Ability.EXAMPLES, Ability.TERMS, Ability.PREFIX})

    def translate(self, requests: Sequence[Request], priority: Priority = Priority.BATCH) -> Generator[Answer]:
        def attempt(share: float, left: list[Request]) -> Generator[Any]:
            return self.worker.stream("translate", self.model, left, share, priority=priority)

        # A process that dies has most often run out of memory, so the next one gets smaller batches.
        return resuming(requests, [partial(attempt, share) for share in (1.0, 0.25, 0.0)])

    def score(self, requests: Sequence[Request], priority: Priority = Priority.BATCH) -> list[float]:
        """Return, for each request, the log-probability that the output begins with its prefix."""
        return list(self.worker.each("score", requests, self.model, priority=priority))

    def read(self, requests: Sequence[Request], priority: Priority = Priority.BATCH) -> list[TokenScores]:
        """Return how likely the model finds each request's `expected` as its translation, token by token."""
        return list(self.worker.each("read", requests, self.model, priority=priority)) if requests else []

    def complete(self, request: Request, words: Sequence[str], terms: Sequence[str]) -> Generator[Candidate]:
        return self.worker.stream("complete", self.model, request, words, terms, priority=Priority.CURRENT)

    def alternatives(self, request: Request) -> list[Candidate]:
        return list(self.worker.call("alternatives", self.model, request, priority=Priority.CURRENT))

    def device(self) -> str:
        """Wait for the model to load, and return gpu or cpu."""
        return "gpu" if self.worker.call("device", self.model) == "cuda" else "cpu"
