"""A runner in a process of its own, so that a crash or a long computation never takes the caller with it."""

import itertools
import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, suppress
from queue import Empty, SimpleQueue
from typing import Any, TypeVar

from dragoman_engines.contract import Priority
from dragoman_engines.host import STATUS_OUT_OF_MEMORY, ReplyKind, WorkerCall
from dragoman_messages.errors import DragomanError, is_out_of_memory
from dragoman_messages.progress import Notify, no_notice
from dragoman_models.closing import Closing

Item = TypeVar("Item")
Result = TypeVar("Result")
# Sends items to a worker, and yields batches of results, each with its item's position among those sent.
Attempt = Callable[[list[Item]], Generator[Iterable[tuple[int, Result]]]]

SECONDS_IDLE_WHEN_HUNG = 60.0
# How long it may compute without answering. Waiting for a busy machine hardly counts, and a larger model gets longer.
SECONDS_BUSY_WHEN_HUNG = 120.0
SECONDS_BUSY_FOR_A_GIGABYTE = 300.0


class WorkerDiedError(DragomanError):
    """The process crashed, hung or was killed. The worker's next call starts a new one."""


def resuming(items: Sequence[Item], attempts: Iterable[Attempt[Item, Result]]) -> Generator[tuple[int, Result]]:
    """Yield each item's index and result. When a worker dies, the next attempt gets the items that are left."""
    left = dict(enumerate(items))
    for attempt in attempts:
        indexes = list(left)
        try:
            with closing(attempt(list(left.values()))) as batches:
                for position, result in itertools.chain.from_iterable(batches):
                    del left[indexes[position]]
                    yield indexes[position], result
            return
        except WorkerDiedError as error:
            death = error
    raise death


class Worker(Closing):
    """Runs `runner(*arguments, notify=...)` in a process of its own, which starts loading at once.

    The runner is a class, or "module:Class" where its module loads a runtime that the caller is to be spared.

    Any thread may call it. Arguments and results are pickled. `patience` multiplies the time for which it may compute
    without answering, for a runner whose steps grow with the user's data. `environment` has further variables.
    """

    def __init__(
        self,
        runner: type | str,
        *arguments: object,
        notify: Notify = no_notice,
        patience: float = 1,
        environment: Mapping[str, str] | None = None,
    ) -> None:
        name = runner if isinstance(runner, str) else f"{runner.__module__}:{runner.__name__}"
        self._runner = name, arguments
        self._notify = notify
        self._numbers = itertools.count(1)
        self._lock = threading.Lock()
        self._closed = False
        self._environment = {**_ENVIRONMENT, **(environment or {})}
        self._process = _Process(self._runner, notify, patience, self._environment)

    @property
    def pid(self) -> int:
        return self._process.popen.pid

    def call(self, method: str, *arguments: object, priority: Priority = Priority.BATCH) -> Any:
        """Return the result of a method that returns one value."""
        results = list(self.stream(method, *arguments, priority=priority))
        return results[0] if results else None

    def stream(self, method: str, *arguments: object, priority: Priority = Priority.BATCH) -> Generator[Any]:
        """Yield the items of a method that returns an iterator. Closing this cancels the rest."""
        with self._lock:
            if self._closed:
                raise DragomanError("engines.closed")
            if self._process.ended:
                self._process.stop()
                self._process = _Process(self._runner, self._notify, self._process.patience, self._environment)
            process, number = self._process, next(self._numbers)
        process.begin(WorkerCall(number, method, arguments, priority))
        try:
            while (reply := process.next_reply(number))[0] is ReplyKind.ITEM:
                yield reply[1]
            if reply[0] is ReplyKind.FAILURE:
                raise reply[1]
        finally:
            process.end(number)

    def each(
        self, method: str, items: Sequence[object], *arguments: object, priority: Priority = Priority.BATCH
    ) -> Iterator[Any]:
        """Yield each item's result, from a method that yields them in lists. If the process dies, one more resumes."""

        def attempt(left: list[object]) -> Generator[list[tuple[int, Any]]]:
            positions = itertools.count()
            with closing(self.stream(method, left, *arguments, priority=priority)) as batches:
                for batch in batches:
                    yield [(next(positions), result) for result in batch]

        with closing(resuming(items, [attempt, attempt])) as results:
            yield from (result for _, result in results)

    def close(self) -> None:
        with self._lock:
            self._closed = True
            self._process.stop()


class LazyWorker:
    """A worker that starts when it is first needed, and again after it was closed. Any thread may call it."""

    def __init__(self, make: Callable[[], Worker]) -> None:
        self._make = make
        self._lock = threading.Lock()
        self._worker: Worker | None = None

    def start(self) -> Worker:
        with self._lock:
            if self._worker is None:
                self._worker = self._make()
            return self._worker

    def close(self) -> None:
        with self._lock:
            if self._worker:
                self._worker.close()
            self._worker = None


_ENVIRONMENT = {
    "OPENBLAS_NUM_THREADS": "1",  # numpy's own threads would only compete with the model's
    # glibc would hand each batch's tables back to the system, and fetching them anew costs a third of a reading.
    "MALLOC_MMAP_THRESHOLD_": str(32 << 20),
    "MALLOC_TRIM_THRESHOLD_": str(64 << 20),
    "MALLOC_TOP_PAD_": str(8 << 20),
}


class _Process:
    def __init__(self, runner: object, notify: Notify, patience: float, environment: Mapping[str, str]) -> None:
        self.popen = subprocess.Popen(
            [sys.executable, "-P", "-m", "dragoman_engines.host"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            # Native libraries chatter, and may quote the document.
            stderr=None if os.environ.get("DRAGOMAN_DEBUG") else subprocess.DEVNULL,
            # Ctrl+C is the parent's to handle.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            env={**environment, **os.environ},
        )
        self.ended = False
        self.patience = patience
        self._reply_count = 0  # replies so far, to any call
        self._cause = "engines.crashed"  # the code of the failure, should the process end
        self._unsent: SimpleQueue[bytes] = SimpleQueue()
        self._replies: dict[int, SimpleQueue[tuple[ReplyKind, Any]]] = {}
        self._send(runner)
        threading.Thread(target=self._write_calls, daemon=True).start()
        threading.Thread(target=self._read_replies, args=(notify,), daemon=True).start()

    def begin(self, call: WorkerCall) -> None:
        self._replies[call.number] = SimpleQueue()
        if self.ended:
            self._replies[call.number].put(self._death())
        self._send(call)

    def end(self, number: int) -> None:
        del self._replies[number]
        self._send(WorkerCall(number, ""))

    def next_reply(self, number: int) -> tuple[ReplyKind, Any]:
        """Wait for a call's next reply. End the process if it stands still, or computes too long without answering."""
        period = SECONDS_IDLE_WHEN_HUNG / 2
        used = idle = busy = 0.0
        reply_count = self._reply_count
        while True:
            # Short waits, as Windows delivers Ctrl+C only between them. They are counted, as the machine may sleep.
            for _ in range(max(1, round(period / 0.25))):
                with suppress(Empty):
                    return self._replies[number].get(timeout=0.25)
            before, (used, gigabytes) = used, self._usage()
            idle = idle + period if used == before else 0
            # A process that only polls a stuck thread is never quite idle, so waiting counts a little too.
            busy = busy + min(period, max(period / 10, used - before)) if reply_count == self._reply_count else 0
            reply_count = self._reply_count
            allowed = self.patience * (SECONDS_BUSY_WHEN_HUNG + SECONDS_BUSY_FOR_A_GIGABYTE * gigabytes)
            if idle >= SECONDS_IDLE_WHEN_HUNG or busy >= allowed:
                self._cause = "engines.hung"
                # In case the machine is only very slow, the next process gets longer.
                if busy >= allowed:
                    self.patience *= 3
                self.popen.kill()

    def stop(self) -> None:
        self.popen.kill()
        self.popen.wait()
        self._unsent.put(b"")

    def _usage(self) -> tuple[float, float]:
        """Return the processor's seconds so far, and the gigabytes of memory now."""
        import psutil

        with suppress(psutil.Error):
            # On Windows, a virtual environment's python.exe is a launcher, and its child does the work.
            process = psutil.Process(self.popen.pid)
            members = process, *process.children()
            seconds = sum(sum(member.cpu_times()[:2]) for member in members)
            return seconds, sum(member.memory_info().rss for member in members) / 1e9
        return 0.0, 0.0

    def _send(self, message: object) -> None:
        self._unsent.put(pickle.dumps(message, pickle.HIGHEST_PROTOCOL))

    def _write_calls(self) -> None:
        """Write on a thread of its own, as writing to a frozen process never ends. The reader reports a death."""
        assert self.popen.stdin
        with suppress(OSError), self.popen.stdin as calls:
            while data := self._unsent.get():
                calls.write(data)
                calls.flush()

    def _read_replies(self, notify: Notify) -> None:
        assert self.popen.stdout
        is_short_of_memory = False
        try:
            with self.popen.stdout as replies:
                while True:
                    number, kind, value = pickle.load(replies)
                    self._reply_count += 1
                    if kind is ReplyKind.NOTICE:
                        notify(value)
                    elif waiting := self._replies.get(number):
                        waiting.put((kind, value))
        except EOFError:
            with suppress(subprocess.TimeoutExpired):
                is_short_of_memory = self.popen.wait(1) == STATUS_OUT_OF_MEMORY
        except Exception as error:  # whatever ends the listening, those who wait must hear of it
            is_short_of_memory = is_out_of_memory(error)
        if is_short_of_memory:
            self._cause = "system.out-of-memory"
        self.ended = True
        for waiting in list(self._replies.values()):
            waiting.put(self._death())

    def _death(self) -> tuple[ReplyKind, Any]:
        return ReplyKind.FAILURE, WorkerDiedError(self._cause)
