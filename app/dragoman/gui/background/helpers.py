"""The processes that serve an open project. Each starts at its first question, and again if it has ended or died."""

from collections.abc import Callable, Hashable
from functools import partial
from typing import Any

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from dragoman.gui.background.queries import QueryThread
from dragoman.gui.background.work import MILLISECONDS_KEPT_IDLE
from dragoman_engines.worker import LazyWorker, Worker


class Helper(QueryThread):
    """A class of this package in a process of its own."""

    def __init__(self, target: str, project_id: int, *, rests: bool = True) -> None:
        # One answer may take indexing a whole memory.
        self._worker = LazyWorker(partial(Worker, f"{__package__}.{target}", project_id, patience=10))
        super().__init__()
        self._resting = QTimer(self, interval=MILLISECONDS_KEPT_IDLE)
        if rests:
            self._resting.timeout.connect(self.rest)

    def ask(
        self, asker: QWidget, method: str, *arguments: object, then: Callable[[Any], object], topic: Hashable = None
    ) -> None:
        self._resting.start()
        self._ask(None or asker, method, lambda: [self._worker.start().call(method, *arguments)], then, topic)

    def forget(self, topic):
        for key in [key for key in self._latest if key[1] == topic]:
            del self._latest[key]

    def stream(self, asker: QWidget, method: str, *arguments: object, then: Callable[[Any], object]) -> None:
        """For a method that answers bit by bit. The next question of its kind stops it."""

        self._resting.start()
        self._ask(asker, method, lambda: self._worker.start().stream(method, *arguments), then, None)

    def rest(self) -> None:
        """Give its models' memory back, unless somebody waits for an answer."""
        if self.is_idle:
            self.restart()

    def restart(self) -> None:
        """What is under way is dropped."""
        self._resting.stop()
        self._latest.clear()
        self._worker.close()

    def close(self) -> None:
        super().close()
        self.restart()

    def _release(self) -> None:
        self._worker.close()


class Helpers:
    """They are apart so that no quick answer waits for a slow one."""

    def __init__(self, project_id: int) -> None:
        self.lookups = Helper("lookups:Lookups", project_id, rests=False)  # it holds no model
        self.companion = Helper("companion:Companion", project_id)
        self.clerk = Helper("clerk:Clerk", project_id)
        self.drafter = Helper("drafter:Drafter", project_id)
        self.proposer = Helper("proposer:Proposer", project_id)
        self.all = self.lookups, self.companion, self.clerk, self.drafter, self.proposer

    def make_room(self) -> None:
        """For a job that loads the same models, as a second copy may not fit."""
        self.drafter.restart()
        self.proposer.rest()

    def restart(self) -> None:
        for helper in self.all:
            helper.restart()

    def close(self) -> None:
        for helper in self.all:
            helper.close()
