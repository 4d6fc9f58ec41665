"""A local LLM, as its callers see it. llama.cpp itself runs in the worker process."""

import threading
from collections.abc import Sequence
from contextlib import closing
from typing import Any

from dragoman_engines.contract import Ability, Priority, Request
from dragoman_engines.llm.loading import LOADS, UnreadableFileError
from dragoman_engines.llm.order import Answers, in_order
from dragoman_engines.llm.tasks import Task
from dragoman_engines.worker import Worker
from dragoman_messages.errors import DragomanError
from dragoman_messages.progress import Notify, no_notice
from dragoman_models.closing import Closing
from dragoman_models.hardware import require_llama
from dragoman_models.installed import InstalledModel


class LlmEngine(Closing):
    """Begins to load the model at once. A reply that is no translation comes as an empty, unfinished candidate."""

    abilities = frozenset(Ability)

    def __init__(self, model: InstalledModel, notify: Notify = no_notice) -> None:
        require_llama()
        self.model = model
        self._notify = notify
        self._loads = list(LOADS)
        self._lock = threading.Lock()
        self.worker = self._start()

    def translate(self, requests: Sequence[Request], priority: Priority = Priority.BATCH) -> Answers:
        """Raises DragomanError, after the answers that it has, if the model fails even with the least memory."""
        return in_order(requests, lambda wave: self._translate(wave, priority))

    def device(self) -> str:
        """Once the model has loaded: gpu or cpu."""
        return str(self._once_loaded("device"))

    def tasks(self) -> frozenset[Task]:
        """What it can do besides translating."""
        return frozenset(self._once_loaded("tasks"))

    def close(self) -> None:
        with self._lock:
            self._loads.clear()
            self.worker.close()

    def _once_loaded(self, method: str) -> Any:
        while True:
            worker = self.worker
            try:
                return worker.call(method, priority=Priority.CURRENT)
            except DragomanError as error:
                self._make_do_with_less(worker, error)

    def _translate(self, requests: Sequence[Request], priority: Priority) -> Answers:
        left = dict(enumerate(requests))
        while left:
            worker, indexes = self.worker, list(left)
            try:
                with closing(worker.stream("translate", list(left.values()), priority=priority)) as steps:
                    for position, candidates in (answer for step in steps for answer in step):
                        del left[indexes[position]]
                        yield indexes[position], candidates
            except DragomanError as error:
                self._make_do_with_less(worker, error)

    def _make_do_with_less(self, failed: Worker, error: DragomanError) -> None:
        with self._lock:
            if failed is not self.worker:
                return  # another thread has seen to it
            if not self._loads or isinstance(error, UnreadableFileError):
                raise DragomanError(f"The LLM {self.model.origin or self.model.id} cannot run: {error}") from error
            failed.close()
            self.worker = self._start()
        self._notify(f"The LLM failed ({error}). Trying again with less memory.")

    def _start(self) -> Worker:
        return Worker("dragoman_engines.llm.runner:LlmRunner", self.model, self._loads.pop(0), notify=self._notify)
