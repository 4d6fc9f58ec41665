"""Long work in other processes, with progress, the time left and a way to stop it."""

import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, Any, TypeVar

from PySide6.QtCore import QObject, Qt, QTimer, Signal
from PySide6.QtWidgets import QDialog, QWidget
from shiboken6 import isValid

from dragoman.gui.background.lanes import MILLISECONDS_KEPT_IDLE
from dragoman.gui.messages import banner_of, telling_failures
from dragoman.gui.widgets import label, progress_bar, row, timer, tool
from dragoman.gui.wording import joined, time_left
from dragoman_messages.errors import DragomanError

if TYPE_CHECKING:
    from dragoman.gui.background.errands import Errand, Outcome, Report
    from dragoman_engines.worker import Worker

Result = TypeVar("Result")
_MILLISECONDS_TO_STOP = 3000  # then its process is ended, which the library survives


class Job(QObject):
    reported = Signal(object)
    ended = Signal(object)
    _heard = Signal(object)

    def __init__(self, title: str, task: Callable[["Errand"], object], worker: "Worker") -> None:
        super().__init__()
        self.title, self.worker, self.is_stopping = title, worker, False
        self.subject: object = None  # by which whoever started it finds it again
        self.is_wanted = True  # its outcome
        self._has_ended = False
        self._heard.connect(self._pass_on, Qt.ConnectionType.QueuedConnection)
        self._patience = QTimer(self, singleShot=True, interval=_MILLISECONDS_TO_STOP)
        self._patience.timeout.connect(worker.close)
        threading.Thread(target=self._listen, args=(task,), daemon=True).start()

    def stop(self) -> None:
        # Once it has ended, its process may be another job's.
        if not (self.is_stopping or self._has_ended):
            self.is_stopping = True
            self._patience.start()
            threading.Thread(target=self._ask_to_stop, daemon=True).start()

    def _ask_to_stop(self) -> None:
        from dragoman_engines.contract import Priority

        with suppress(DragomanError):
            self.worker.call("stop", priority=Priority.CURRENT)

    def _listen(self, task: Callable[["Errand"], object]) -> None:
        from dragoman.gui.background.errands import Outcome

        try:
            for event in self.worker.stream("run", task):
                self._heard.emit(event)
        except DragomanError:
            cause = (
                f"{self.title or 'A job'} stopped unexpectedly, perhaps for lack of memory. What it had saved is kept."
            )
            self._heard.emit(Outcome(stopped=True) if self.is_stopping else Outcome(failure=cause))

    def _pass_on(self, event: "Report | Outcome") -> None:
        from dragoman.gui.background.errands import Outcome

        if isinstance(event, Outcome):
            self._has_ended = True
            self._patience.stop()
            self.ended.emit(event)
        else:
            self.reported.emit(event)


class Jobs(QObject):
    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self.running: list[Job] = []
        self._window = window
        self._asked: dict[QDialog, Job] = {}
        self._spare: Worker | None = None
        self._resting = timer(window, MILLISECONDS_KEPT_IDLE, self._end_spare)

    def start(
        self,
        asker: QWidget,
        title: str,
        task: Callable[["Errand"], Result],
        then: Callable[[Result], object] = lambda _: None,
        *,
        always: Callable[[], object] = lambda: None,
        shown: bool = True,
    ) -> Job:
        """The task must be picklable. It goes on when its asker closes, and then only its messages are shown."""
        from dragoman_engines.worker import Worker

        worker, self._spare = self._spare or Worker("dragoman.gui.background.errands:Errands"), None
        job = Job(title, task, worker)
        self.running.append(job)

        def listener() -> QWidget:
            return asker if isValid(asker) else self._window

        def reported(report: "Report") -> None:
            for notice in report.notices:
                banner_of(listener()).say(notice)

        def ended(outcome: "Outcome") -> None:
            if job not in self.running:
                return
            self.running.remove(job)
            if self._spare or job.is_stopping:
                worker.close()
            else:
                self._spare = worker
                self._resting.start()
            if not job.is_wanted:
                return
            with telling_failures(listener()):
                if isValid(asker):
                    always()
                if outcome.failure:
                    raise DragomanError(outcome.failure)
                if isValid(asker) and not outcome.stopped:
                    result: Any = outcome.result
                    then(result)

        job.reported.connect(reported)
        job.ended.connect(ended)
        for window in dict.fromkeys([self._window, asker.window()]) if shown else ():
            if isinstance(bar := getattr(window, "job_bar", None), JobBar):
                bar.follow(job)
        return job

    def ask(
        self,
        asker: QDialog,
        title: str,
        task: Callable[["Errand"], Result],
        then: Callable[[Result], object],
        *,
        always: Callable[[], object] = lambda: None,
    ) -> None:
        """A job that only finds something out. It ends with its dialog, or when the dialog asks another."""
        self.forget(asker)
        self._asked[asker] = self.start(asker, title, task, then, always=always)
        asker.finished.connect(lambda: self.forget(asker))

    def forget(self, asker: QDialog) -> None:
        if job := self._asked.pop(asker, None):
            job.is_wanted = False
            job.stop()

    def close(self) -> None:
        for job in self.running:
            job.worker.close()
        self.running = []
        self._end_spare()

    def _end_spare(self) -> None:
        if self._spare:
            self._spare.close()
        self._spare = None


class JobBar(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._row = row(spacing=16)
        self.setLayout(self._row)

    def follow(self, job: Job) -> None:
        self._row.addWidget(_Gauge(job))


class _Gauge(QWidget):
    def __init__(self, job: Job) -> None:
        super().__init__()
        self._title = job.title
        self._began = "", 0.0, 0
        self._text, self._bar = label(f"{job.title}…"), progress_bar(job.title, 110)
        self._bar.setMaximum(0)
        self.setLayout(row(self._text, self._bar, tool("stop-circle-outline", "Stop", job.stop), spacing=6))
        job.reported.connect(self._show)
        job.ended.connect(self.deleteLater)

    def _show(self, report: "Report") -> None:
        task, done, total, _ = report
        now = time.monotonic()
        if task != self._began[0] or done < self._began[2]:
            self._began = task, now, done
        _, began, done_then = self._began
        # Results come in batches, so the first seconds say little about the rate.
        is_telling = now - began > 2 and done_then < done < total
        left = time_left((now - began) * (total - done) / (done - done_then)) if is_telling else ""
        name = self.fontMetrics().elidedText(task or self._title, Qt.TextElideMode.ElideMiddle, 240)
        self._text.setText(joined(name, left))
        self._bar.setMaximum(1000 if total else 0)
        self._bar.setValue(1000 * done // max(total, 1))
