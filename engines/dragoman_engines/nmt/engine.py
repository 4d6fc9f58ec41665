"""NMT models, as their callers see them. CTranslate2 itself runs in the worker process."""

from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass

from dragoman_engines.contract import Ability, Candidate, Priority, Request
from dragoman_engines.worker import Worker, WorkerDiedError
from dragoman_messages.progress import Notify, no_notice
from dragoman_models.installed import InstalledModel


def nmt_worker(models: Sequence[InstalledModel], notify: Notify = no_notice) -> Worker:
    """One process for all of a job's NMT models, which begin to load at once."""
    return Worker("dragoman_engines.nmt.runner:NmtRunner", tuple(models), notify=notify)


@dataclass(frozen=True)
class NmtEngine:
    worker: Worker
    model: InstalledModel
    abilities = frozenset({Ability.EXAMPLES, Ability.TERMS, Ability.PREFIX, Ability.CANDIDATES})

    def translate(
        self, requests: Sequence[Request], priority: Priority = Priority.BATCH
    ) -> Iterator[tuple[int, list[Candidate]]]:
        left = dict(enumerate(requests))
        # A process that dies has most often run out of memory, so the next one gets smaller batches.
        for share in (1.0, 0.25, 0.0):
            indexes = list(left)
            batches = self.worker.stream("translate", self.model.id, list(left.values()), share, priority=priority)
            try:
                with closing(batches):
                    for position, candidates in (answer for batch in batches for answer in batch):
                        del left[indexes[position]]
                        yield indexes[position], candidates
                return
            except WorkerDiedError:
                if not share:
                    raise

    def score(self, requests: Sequence[Request], priority: Priority = Priority.BATCH) -> list[float]:
        """For each request, the log-probability that the output begins with its prefix."""
        return list(self.worker.each("score", requests, self.model.id, priority=priority))

    def complete(self, request: Request, words: Sequence[str], terms: Sequence[str]) -> Generator[Candidate]:
        return self.worker.stream("complete", self.model.id, request, words, terms, priority=Priority.CURRENT)

    def alternatives(self, request: Request) -> list[Candidate]:
        return list(self.worker.call("alternatives", self.model.id, request, priority=Priority.CURRENT))
