"""The inside of a job's process: it runs one task at a time, reports on it, and stops it when asked."""

import os
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack
from functools import cached_property
from queue import SimpleQueue
from typing import NamedTuple

from dragoman.library.database import Library
from dragoman_messages.errors import Cancelled, DragomanError, is_out_of_memory, message_of
from dragoman_messages.progress import Notify

_SECONDS_BETWEEN_REPORTS = 0.15


class Report(NamedTuple):
    task: str
    done: int
    total: int
    notices: list[str]


class Outcome(NamedTuple):
    result: object = None
    failure: str = ""
    stopped: bool = False


class Errand:
    """What a task is given."""

    def __init__(self) -> None:
        self.stopping = threading.Event()
        self.opened = ExitStack()
        self._step = "", 0, 0
        self._notices: SimpleQueue[str] = SimpleQueue()

    @cached_property
    def library(self) -> Library:
        return self.opened.enter_context(Library())

    def progress(self, task: str, done: int, total: int) -> None:
        if self.stopping.is_set():
            raise Cancelled
        self._step = task, done, total

    def notify(self, message: str) -> None:
        self._notices.put(message)

    def report(self) -> Report:
        return Report(*self._step, [self._notices.get() for _ in range(self._notices.qsize())])


class Errands:
    def __init__(self, notify: Notify) -> None:
        self._errand = Errand()
        give_way()

    def run(self, task: Callable[[Errand], object]) -> Iterator[Report | Outcome]:
        errand = self._errand
        with ThreadPoolExecutor(1) as pool:
            running = pool.submit(_attempt, task, errand)
            while wait([running], _SECONDS_BETWEEN_REPORTS).not_done:
                yield errand.report()
        # Made now and not at the next start, as a call to stop may overtake the call to run.
        self._errand = Errand()
        yield errand.report()
        yield running.result()

    def stop(self) -> None:
        self._errand.stopping.set()


def give_way() -> None:
    """Let the translator's typing go first, here and in the models' processes, which inherit this."""
    if hasattr(os, "nice"):
        os.nice(10)
    else:
        import psutil

        psutil.Process().nice(getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS"))  # noqa: B009  (only Windows has it)


def _attempt(task: Callable[[Errand], object], errand: Errand) -> Outcome:
    try:
        with errand.opened:
            return Outcome(task(errand))
    except Cancelled:
        return Outcome(stopped=True)
    except Exception as error:
        if isinstance(error, DragomanError | OSError) or is_out_of_memory(error):
            return Outcome(failure=message_of(error))
        return Outcome(failure=f"it failed unexpectedly ({type(error).__name__}: {error}); earlier work is safe")
