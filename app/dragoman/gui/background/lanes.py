"""Questions that are answered off the window's thread."""

import threading
from collections.abc import Callable, Hashable
from functools import partial
from typing import TYPE_CHECKING, TypeVar

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QWidget
from shiboken6 import isValid

from dragoman.gui.messages import FAILURES, tell_failure, telling_failures

if TYPE_CHECKING:
    from dragoman.library.database import Library

Answer = TypeVar("Answer")
MILLISECONDS_KEPT_IDLE = 5 * 60_000  # then a process ends; starting it again takes a second or two


class Lane(QObject):
    """One thread that answers in turn. A new question on a topic takes the place of the one before."""

    _answered = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self._waiting: dict[Hashable, Callable[[], None]] = {}
        self._latest: dict[Hashable, object] = {}
        self._turn = threading.Condition()
        self._is_closed = False
        self._answered.connect(self._deliver, Qt.ConnectionType.QueuedConnection)
        self._thread = threading.Thread(target=self._serve, daemon=True)
        self._thread.start()

    @property
    def is_idle(self) -> bool:
        return not self._latest

    def close(self) -> None:
        with self._turn:
            self._is_closed = True
            self._latest.clear()
            self._turn.notify()

    def forget(self, topic: Hashable) -> None:
        self._latest.pop(topic, None)

    def _ask(
        self, asker: QWidget, topic: Hashable, work: Callable[[], Answer], then: Callable[[Answer], object]
    ) -> object:
        def answer() -> None:
            if self._latest.get(topic) is not answer:
                return
            try:
                outcome: Callable[[], object] = partial(then, work())
            except Exception as error:
                outcome = partial(_fail, asker, error)
            if not self._is_closed:
                self._answered.emit((asker, topic, answer, outcome, True))

        with self._turn:
            self._waiting[topic] = self._latest[topic] = answer
            self._turn.notify()
        return answer

    def _serve(self) -> None:
        while True:
            with self._turn:
                self._turn.wait_for(lambda: self._waiting or self._is_closed)
                if self._is_closed:
                    break
                answer = self._waiting.pop(next(iter(self._waiting)))
            answer()
        self._finish()

    def _finish(self) -> None:
        """On the lane's own thread."""

    def _deliver(self, parcel: tuple[QWidget, Hashable, object, Callable[[], object], bool]) -> None:
        asker, topic, question, outcome, is_last = parcel
        if self._latest.get(topic) is question:
            if is_last:
                del self._latest[topic]
            if isValid(asker):
                with telling_failures(asker):
                    outcome()


class Reader(Lane):
    """For queries that may be long. SQLite lets go of the interpreter while it works."""

    _library: "Library | None" = None

    def ask(
        self, asker: QWidget, topic: Hashable, work: Callable[["Library"], Answer], then: Callable[[Answer], object]
    ) -> None:
        def read() -> Answer:
            from dragoman.library.database import Library, explaining

            self._library = self._library or Library()
            with explaining(self._library.path):
                return work(self._library)

        self._ask(asker, topic, read, then)

    def close(self) -> None:
        super().close()
        self._thread.join(5)

    def _finish(self) -> None:
        if self._library:
            self._library.close()


def _fail(asker: QWidget, error: Exception) -> None:
    if not isinstance(error, FAILURES):
        raise error
    tell_failure(asker, error)
