"""Queries: reading that is done off the window's thread."""

import threading
from collections.abc import Callable, Generator, Hashable
from contextlib import closing
from functools import partial
from typing import Concatenate, Generic, NamedTuple, ParamSpec, TypeVar

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QWidget
from shiboken6 import isValid

from dragoman.gui.messages import telling_failures

Arguments = ParamSpec("Arguments")
Answer = TypeVar("Answer")
Subject = TypeVar("Subject")


class Query(Generic[Answer]):
    """A question that is ready to be asked. Nothing runs until `then` says what to do with the answer."""

    def __init__(self, ask: Callable[[Callable[[Answer], object] | None, Hashable], None]) -> None:
        self._ask = ask

    def then(self, show: Callable[[Answer], object] | None, *, topic: Hashable = None) -> None:
        """Ask, and call `show` on the window's thread, unless the asker has gone or has asked anew on the topic.

        The topic is the query's function. Give another where several queries by one function must all be answered.
        """
        self._ask(show, topic)


class _Question(NamedTuple):
    asker: QWidget
    key: Hashable
    run: Callable[[], object]
    show: Callable[..., object] | None


class QueryThread(QObject, Generic[Subject]):
    """One thread that answers queries about a subject in turn. A subclass says how the subject is reached."""

    asked = Signal()
    _answered = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self._waiting: dict[Hashable, _Question] = {}
        self._latest: dict[Hashable, _Question] = {}
        self._turn = threading.Condition()
        self._is_closed = False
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
        return Query(partial(self._ask, asker, function, partial(self._call, function, *arguments, **options)))

    def forget(self, asker: QWidget, topic: Hashable) -> None:
        """Drop the asker's open query on a topic, which is its function unless it was given another."""
        self._latest.pop((asker, topic), None)

    def close(self) -> None:
        with self._turn:
            self._is_closed = True
            self._latest.clear()
            self._turn.notify()

    def _call(self, function: Callable[..., object], /, *arguments: object, **options: object) -> object:
        raise NotImplementedError

    def _release(self) -> None:
        """Let go of the subject. This is the last thing that the thread does."""
        raise NotImplementedError

    def _ask(
        self,
        asker: QWidget,
        function: Hashable,
        run: Callable[[], object],
        show: Callable[..., object] | None,
        topic: Hashable,
    ) -> None:
        key = asker, function if topic is None else topic
        with self._turn:
            self._waiting[key] = self._latest[key] = _Question(asker, key, run, show)
            self._turn.notify()
        self.asked.emit()

    def _serve(self) -> None:
        while question := self._next_question():
            if self._is_wanted(question):
                self._answer(question)
        self._release()

    def _next_question(self) -> _Question | None:
        with self._turn:
            self._turn.wait_for(lambda: self._waiting or self._is_closed)
            return None if self._is_closed else self._waiting.pop(next(iter(self._waiting)))

    def _is_wanted(self, question: _Question) -> bool:
        return self._latest.get(question.key) is question

    def _answer(self, question: _Question) -> None:
        last: Callable[[], object] | None = None
        try:
            answer = question.run()
            if isinstance(answer, Generator):
                self._pass_on_each(question, answer)
            elif question.show:
                last = partial(question.show, answer)
        except Exception as error:
            last = partial(_raise, error)
        if not self._is_closed:
            self._answered.emit((question, last, True))

    def _pass_on_each(self, question: _Question, answers: Generator[object]) -> None:
        with closing(answers):
            for answer in answers:
                if not self._is_wanted(question):
                    break
                if question.show:
                    self._answered.emit((question, partial(question.show, answer), False))

    def _deliver(self, delivery: tuple[_Question, Callable[[], object] | None, bool]) -> None:
        question, show, is_last = delivery
        if not self._is_wanted(question):
            return
        if is_last:
            del self._latest[question.key]
        if show and isValid(question.asker):
            with telling_failures(question.asker):
                show()


def _raise(error: Exception) -> None:
    raise error
