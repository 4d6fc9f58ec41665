"""The inside of a worker process: one runner, whose calls take turns by priority.

A method that returns an iterator is advanced one item at a time, so an urgent call waits for one step at most, and a
cancelled one stops at its next. An item of None gives such a turn away without answering.
"""

import gc
import os
import pickle
import threading
from collections.abc import Generator, Iterator
from enum import Enum, auto
from importlib import import_module
from queue import SimpleQueue
from typing import Any, BinaryIO, NamedTuple

from dragoman_messages.errors import DragomanError, is_out_of_memory

STATUS_OUT_OF_MEMORY = 12


class WorkerCall(NamedTuple):
    number: int
    method: str  # empty to cancel the call of this number
    arguments: tuple[object, ...] = ()
    priority: int = 0


class ReplyKind(Enum):
    ITEM = auto()
    END = auto()
    FAILURE = auto()
    NOTICE = auto()


def serve() -> None:
    """Make the runner, and answer the parent's calls until the parent goes."""
    gc.set_threshold(100_000)  # as in the application, and for the same reason
    # Native libraries print to standard output, so the replies move to a descriptor of their own.
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    # So do the calls: on Windows, loading numpy hangs while a thread is reading standard input.
    requests = os.fdopen(os.dup(0), "rb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    calls: SimpleQueue[Any] = SimpleQueue()
    threading.Thread(target=_listen, args=(requests, calls), daemon=True).start()

    def reply(number: int, kind: ReplyKind, value: object = None) -> None:
        replies.write(pickle.dumps((number, kind, value), pickle.HIGHEST_PROTOCOL))
        replies.flush()

    target, arguments = calls.get()
    runner: object = None
    failure: DragomanError | None = None
    try:
        module, _, name = target.partition(":")
        runner = getattr(import_module(module), name)(*arguments, notify=lambda line: reply(0, ReplyKind.NOTICE, line))
    except Exception as error:
        failure = _reportable(error)

    running: dict[int, tuple[int, Generator[object]]] = {}
    while True:
        while not running or not calls.empty():
            call: WorkerCall = calls.get()
            if failure:
                reply(call.number, ReplyKind.FAILURE, failure)
            elif call.method:
                running[call.number] = call.priority, _steps(runner, call)
            elif call.number in running:
                running.pop(call.number)[1].close()
        number = min(running, key=lambda number: (running[number][0], number))
        try:
            if (item := next(running[number][1])) is not None:
                reply(number, ReplyKind.ITEM, item)
            continue
        except StopIteration:
            reply(number, ReplyKind.END)
        except Exception as error:
            reply(number, ReplyKind.FAILURE, _reportable(error))
        del running[number]


def _steps(runner: object, call: WorkerCall) -> Generator[object]:
    result = getattr(runner, call.method)(*call.arguments)
    yield from result if isinstance(result, Iterator) else [result]


def _listen(requests: BinaryIO, calls: SimpleQueue[Any]) -> None:
    try:
        while True:
            calls.put(pickle.load(requests))
    except Exception as error:
        # Most often the parent has gone, and nobody wants what is being computed.
        os._exit(STATUS_OUT_OF_MEMORY if is_out_of_memory(error) else 0)


def _reportable(error: Exception) -> DragomanError:
    # A runtime is not to be trusted after that, and callers answer a death with a new process and smaller batches.
    if is_out_of_memory(error):
        os._exit(STATUS_OUT_OF_MEMORY)
    if isinstance(error, DragomanError):
        return error
    return DragomanError("engines.failed", cause=f"{type(error).__name__}: {' '.join(str(error).split())[:300]}")


if __name__ == "__main__":
    # By its own name, so that the parent can unpickle ReplyKind.
    import_module("dragoman_engines.host").serve()
