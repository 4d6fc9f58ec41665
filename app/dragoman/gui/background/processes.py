"""The inside of the background processes. Nothing here imports Qt."""

import os
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from queue import SimpleQueue
from typing import NamedTuple

from dragoman.operations.context import JobContext
from dragoman_engines.contract import Priority
from dragoman_engines.worker import Worker
from dragoman_messages.errors import Cancelled, DragomanError, is_out_of_memory, message_of
from dragoman_messages.message import Message
from dragoman_messages.progress import Notify

_SECONDS_BETWEEN_REPORTS = 0.15


class JobProgress(NamedTuple):
    task: str
    done: int
    total: int
    notices: list[Message]


class JobOutcome(NamedTuple):
    result: object = None
    failure: DragomanError | None = None
    stopped: bool = False


class Invocation:
    """A function with all its arguments but the first, which the process that runs it supplies."""

    def __init__(self, function: Callable[..., object], /, *arguments: object, **options: object) -> None:
        self._function, self._arguments, self._options = function, arguments, options

    def __call__(self, first: object) -> object:
        return self._function(first, *self._arguments, **self._options)


class JobHost:
    """Runs one job at a time, reports its progress, and stops it when asked."""

    def __init__(self, notify: Notify) -> None:
        self._stopping = threading.Event()
        self._step: tuple[str, int, int] = "", 0, 0
        self._notices: SimpleQueue[Message] = SimpleQueue()
        lower_priority()

    def run(self, invocation: Invocation) -> Iterator[JobProgress | JobOutcome]:
        self._step = "", 0, 0
        with ThreadPoolExecutor(1) as pool:
            running = pool.submit(self._attempt, invocation)
            while wait([running], _SECONDS_BETWEEN_REPORTS).not_done:
                yield self._report()
        # Cleared now and not at the next start, as a call to stop may overtake the call to run.
        self._stopping.clear()
        yield self._report()
        yield running.result()

    def stop(self) -> None:
        self._stopping.set()

    def _attempt(self, invocation: Invocation) -> JobOutcome:
        try:
            with JobContext(self._progress, self._notices.put) as context:
                return JobOutcome(invocation(context))
        except Cancelled:
            return JobOutcome(stopped=True)
        except Exception as error:
            return JobOutcome(failure=_explained(error))

    def _progress(self, task: Message, done: int, total: int) -> None:
        if self._stopping.is_set():
            raise Cancelled
        self._step = task, done, total

    def _report(self) -> JobProgress:
        return JobProgress(*self._step, [self._notices.get() for _ in range(self._notices.qsize())])


class ServiceHost:
    """Keeps one of a project's services, and runs its methods."""

    def __init__(self, service: Callable[[int], object], project_id: int, is_urgent: bool, notify: Notify) -> None:
        if not is_urgent:
            lower_priority()
        self._service = service(project_id)

    def run(self, invocation: Invocation) -> object:
        return invocation(self._service)


def _explained(error: Exception) -> DragomanError:
    if isinstance(error, OSError) or is_out_of_memory(error):
        return DragomanError(message_of(error))
    if isinstance(error, DragomanError):
        return error
    return DragomanError("editor.job-failed", kind=type(error).__name__, error=error)


def start_process(host: type[JobHost | ServiceHost], *arguments: object, patience: float = 1) -> Worker:
    return Worker(f"{host.__module__}:{host.__name__}", *arguments, patience=patience)


def ask_to_stop(job_process: Worker) -> None:
    with suppress(DragomanError):
        job_process.call("stop", priority=Priority.CURRENT)


def lower_priority() -> None:
    """Let the translator's typing go first, here and in the models' processes, which inherit the priority."""
    if hasattr(os, "nice"):
        os.nice(10)
    else:
        import psutil

        psutil.Process().nice(getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS"))  # noqa: B009  (only Windows has it)
