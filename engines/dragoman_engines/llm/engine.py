"""A local LLM, as its callers see it. llama.cpp itself runs in the worker process."""

import threading
from collections.abc import Generator, Sequence
from contextlib import suppress
from itertools import repeat
from typing import Any

from dragoman_engines.contract import Ability, Answer, Priority, Request, Task
from dragoman_engines.llm.loading import MEMORY_PLANS, UnreadableFileError
from dragoman_engines.llm.order import in_order
from dragoman_engines.worker import Worker, WorkerDiedError, resuming
from dragoman_messages.errors import DragomanError
from dragoman_messages.message import Message
from dragoman_messages.progress import Notify, no_notice
from dragoman_models.closing import Closing
from dragoman_models.hardware import require_llama
from dragoman_models.installed import InstalledModel


class LlmEngine(Closing):
    """A local LLM, which begins to load at once. A reply that is no translation is an empty, unfinished candidate."""

    abilities = frozenset(Ability)

    def __init__(self, model: InstalledModel, notify: Notify = no_notice) -> None:
        require_llama()
        self.model = model
        self._notify = notify
        self._plans = list(MEMORY_PLANS)
        self._lock = threading.Lock()
        self.worker = self._start()

    def translate(self, requests: Sequence[Request], priority: Priority = Priority.BATCH) -> Generator[Answer]:
        """Yield the answers. If the model fails even with the least memory, raise DragomanError after those it has."""

        def attempt(left: list[Request]) -> Generator[Any]:
            return self._stream("translate", left, priority=priority)

        return in_order(requests, lambda wave: resuming(wave, repeat(attempt)))

    def device(self) -> str:
        """Wait for the model to load, and return gpu or cpu."""
        return str(self._once_loaded("device"))

    def tasks(self) -> frozenset[Task]:
        """Return what it can do besides translating."""
        return frozenset(self._once_loaded("tasks"))

    def close(self) -> None:
        with self._lock:
            self._plans.clear()
            self.worker.close()

    def _once_loaded(self, method: str) -> Any:
        while True:
            with suppress(WorkerDiedError):
                return next(self._stream(method, priority=Priority.CURRENT))

    def _stream(self, method: str, *arguments: object, priority: Priority) -> Generator[Any]:
        """Stream from the worker. Any failure counts as its death, for as long as a smaller one can be started."""
        worker = self.worker
        try:
            yield from worker.stream(method, *arguments, priority=priority)
        except DragomanError as error:
            self._restart_with_less_memory(worker, error)
            raise WorkerDiedError(error.message) from error

    def _restart_with_less_memory(self, failed: Worker, error: DragomanError) -> None:
        with self._lock:
            if failed is not self.worker:
                return  # another thread has seen to it
            if not self._plans or isinstance(error, UnreadableFileError):
                name = self.model.origin or self.model.id
                raise DragomanError("engines.llm-cannot-run", model=name, cause=error) from error
            failed.close()
            self.worker = self._start()
        self._notify(Message("engines.llm-retrying", cause=error))

    def _start(self) -> Worker:
        return Worker("dragoman_engines.llm.runner:LlmRunner", self.model, self._plans.pop(0), notify=self._notify)
