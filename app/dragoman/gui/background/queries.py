"""Queries: reading that is done off the window's thread."""

import threading
from collections.abc import Callable, Generator, Hashable
from contextlib import closing
from functools import partial
from queue import SimpleQueue
from typing import Any, Concatenate, Generic, ParamSpec, TypeVar

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QWidget
from shiboken6 import isValid

from dragoman.gui.messages import telling_failures

Arguments = ParamSpec("Arguments")
Answer = TypeVar("Answer")
Subject = TypeVar("Subject")


class Query(Generic[Answer]):
    """A question that is ready to be asked. Nothing runs until `then` says what to do with the answer."""

    def __init__(self, thread: "QueryThread[Any]", asker: QWidget, topic: Hashable, run: Callable[[], object]) -> None:
        self._thread, self.asker, self.topic, self.run = thread, asker, topic, run
        self.show: Callable[[Answer], object] | None = None

    def then(self, show: Callable[[Answer], object] | None, *, topic: Hashable = None) -> None:
        """Ask, and call `show` on the window's thread, unless the asker has gone or has asked anew on the topic.

        The topic is the query's function. Give another where several queries by one function must all be answered.
        """
        self.show = show
        if topic is not None:
            self.topic = topic
        self._thread.ask(self)


class QueryThread(QObject, Generic[Subject]):
    """One thread that answers queries about a subject in turn. A subclass says how the subject is reached."""

    asked = Signal()
    _answered = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self._waiting: SimpleQueue[Query[Any] | None] = SimpleQueue()  # None ends the thread
        self._latest: dict[tuple[QWidget, Hashable], Query[Any]] = {}
        self._answered.connect(self._deliver, Qt.ConnectionType.QueuedConnection)
        self._thread = threading.Thread(target=self._serve, daemon=True)
        self._thread.start()

    @property
    def is_idle(self) -> bool:
        return not self._latest

    def query(
        self,
        asker: QWidget,
        function: Callable[Concatenate[Subject, Arguments], Answer],
        /,
        *arguments: Arguments.args,
        **options: Arguments.kwargs,
    ) -> Query[Answer]:
        """Prepare to call `function(subject, *arguments, **options)`. A failure is shown in the asker's banner."""
        return Query(self, asker, function, partial(self._call, function, *arguments, **options))

    def ask(self, query: Query[Any]) -> None:
        self._latest[query.asker, query.topic] = query
        self._waiting.put(query)
        self.asked.emit()

    def forget(self, asker: QWidget, topic: Hashable) -> None:
        """Drop the asker's open query on a topic, which is its function unless it was given another."""
        self._latest.pop((asker, topic), None)

    def close(self) -> None:
        self._latest.clear()
        self._waiting.put(None)

    def _call(self, function: Callable[..., object], /, *arguments: object, **options: object) -> object:
        raise NotImplementedError

    def _release(self) -> None:
        """Let go of the subject. This is the last thing that the thread does."""
        raise NotImplementedError

    def _is_wanted(self, query: Query[Any]) -> bool:
        return self._latest.get((query.asker, query.topic)) is query

    def _serve(self) -> None:
        while query := self._waiting.get():
            if self._is_wanted(query):
                self._answer(query)
        self._release()

    def _answer(self, query: Query[Any]) -> None:
        last: Callable[[], object] | None = None
        try:
            answer = query.run()
            if isinstance(answer, Generator):
                self._pass_on_each(query, answer)
            elif query.show:
                last = partial(query.show, answer)
        except Exception as error:
            last = partial(_raise, error)
        if self._is_wanted(query):
            self._answered.emit((query, last, True))

    def _pass_on_each(self, query: Query[Any], answers: Generator[object]) -> None:
        with closing(answers):
            for answer in answers:
                if not self._is_wanted(query):
                    break
                if query.show:
                    self._answered.emit((query, partial(query.show, answer), False))

    def _deliver(self, delivery: tuple[Query[Any], Callable[[], object] | None, bool]) -> None:
        query, show, is_last = delivery
        if not self._is_wanted(query):
            return
        if is_last:
            self.forget(query.asker, query.topic)
        if show and isValid(query.asker):
            with telling_failures(query.asker):
                show()


def _raise(error: Exception) -> None:
    raise error
