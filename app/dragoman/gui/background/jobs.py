"""Jobs: work in another process, with its progress, the time left and a way to stop it."""

import threading
import time
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Generic, Self, TypeVar

from PySide6.QtCore import QObject, Qt, QTimer, Signal
from PySide6.QtWidgets import QDialog, QWidget
from shiboken6 import isValid

from dragoman.gui.language import joined, time_left, tr, worded
from dragoman.gui.messages import banner_of, telling_failures
from dragoman.gui.widgets import label, progress_bar, row, tool
from dragoman.library import preferences
from dragoman_messages.errors import DragomanError
from dragoman_messages.message import Message, verbatim

if TYPE_CHECKING:
    from dragoman.gui.background.processes import Invocation, JobOutcome, JobProgress
    from dragoman_engines.worker import Worker

Result = TypeVar("Result")
Failure = TypeVar("Failure", bound=DragomanError)
_MILLISECONDS_TO_STOP = 3000  # then its process is ended, which the library survives


class BackgroundJob(QObject, Generic[Result]):
    """A job that has started. It goes on when its asker closes, and then only its messages are shown."""

    reported = Signal(object)
    ended = Signal()
    tied = Signal(object)  # to this dialog, whose earlier job it replaces
    _heard = Signal(object)
    _finished = Signal(object)

    def __init__(self, asker: QWidget, window: QWidget, title: str, invocation: "Invocation", worker: "Worker") -> None:
        super().__init__()
        self.title, self.worker, self.is_stopping = title, worker, False
        self.subject: object = None  # by which whoever started it finds it again
        self.dialog: QDialog | None = None
        self._asker, self._window = asker, window
        self._show: Callable[[Result], object] | None = None
        self._clean_ups: list[Callable[[], object]] = []
        self._handlers: dict[type[DragomanError], Callable[[Any], object]] = {}
        self._is_wanted, self._has_ended = True, False
        self._heard.connect(self._report, Qt.ConnectionType.QueuedConnection)
        self._finished.connect(self._finish, Qt.ConnectionType.QueuedConnection)
        self._patience = QTimer(self, singleShot=True, interval=_MILLISECONDS_TO_STOP)
        self._patience.timeout.connect(worker.close)
        threading.Thread(target=self._listen, args=(invocation,), daemon=True).start()

    def then(self, show: Callable[[Result], object]) -> Self:
        """Call this with the result, unless the job fails or is stopped."""
        self._show = show
        return self

    def catching(self, kind: type[Failure], handle: Callable[[Failure], object]) -> Self:
        """Call this with a failure of that kind, which is then not shown."""
        self._handlers[kind] = handle
        return self

    def always(self, clean_up: Callable[[], object]) -> Self:
        """Call this first, however the job ends."""
        self._clean_ups.append(clean_up)
        return self

    def tied_to(self, dialog: QDialog) -> Self:
        """Discard the job when the dialog closes or ties another. This suits a job that only finds something out."""
        self.dialog = dialog
        dialog.finished.connect(self.discard)
        self.tied.emit(dialog)
        return self

    def stop(self) -> None:
        from dragoman.gui.background.processes import ask_to_stop

        # Once it has ended, its process may be another job's.
        if not (self.is_stopping or self._has_ended):
            self.is_stopping = True
            self._patience.start()
            threading.Thread(target=ask_to_stop, args=(self.worker,), daemon=True).start()

    def discard(self) -> None:
        """Stop the job, and show nothing of how it ends."""
        self._is_wanted = False
        self.stop()

    def kill(self) -> None:
        """End the job's process at once, and show nothing."""
        self._is_wanted = False
        self.worker.close()

    @property
    def _listener(self) -> QWidget:
        return self._asker if isValid(self._asker) else self._window

    def _listen(self, invocation: "Invocation") -> None:
        from dragoman.gui.background.processes import JobOutcome

        event = None
        try:
            for event in self.worker.stream("run", invocation):
                (self._finished if isinstance(event, JobOutcome) else self._heard).emit(event)
        except DragomanError:
            if isinstance(event, JobOutcome):  # the window has closed the process of a job that had ended
                return
            failure = DragomanError("editor.job-died", title=self.title or tr("A job"))
            self._finished.emit(JobOutcome(stopped=True) if self.is_stopping else JobOutcome(failure=failure))

    def _report(self, progress: "JobProgress") -> None:
        for notice in progress.notices:
            if not _was_advised_before(notice):
                banner_of(self._listener).say(notice)
        self.reported.emit(progress)

    def _finish(self, outcome: "JobOutcome") -> None:
        self._has_ended = True
        self._patience.stop()
        self.ended.emit()
        if not self._is_wanted:
            return
        with telling_failures(self._listener):
            for clean_up in self._clean_ups if isValid(self._asker) else ():
                clean_up()
            if outcome.failure:
                self._handle(outcome.failure)
            elif self._show and isValid(self._asker) and not outcome.stopped:
                result: Any = outcome.result
                self._show(result)

    def _handle(self, failure: DragomanError) -> None:
        for kind, handle in self._handlers.items():
            if isinstance(failure, kind) and isValid(self._asker):
                handle(failure)
                return
        raise failure


def _was_advised_before(notice: Message) -> bool:
    """Tell whether a notice advises a better model that has been advised before, and note it if it is new."""
    if verbatim(notice).code != "models.better-model":
        return False
    given, advice = preferences.ADVICE_GIVEN.get(), " ".join([*notice.values["used"], *notice.values["ids"]])
    if advice not in given:
        preferences.ADVICE_GIVEN.set([*given, advice])
    return advice in given


class JobBar(QWidget):
    """Shows the running jobs of the window that has it as its `job_bar`."""

    def __init__(self) -> None:
        super().__init__()
        self._row = row(spacing=16)
        self.setLayout(self._row)

    def follow(self, job: BackgroundJob[Any]) -> None:
        self._row.addWidget(_JobGauge(job))


class _JobGauge(QWidget):
    def __init__(self, job: BackgroundJob[Any]) -> None:
        super().__init__()
        self._title = job.title
        self._began = "", 0.0, 0  # the task, when it was first reported, and how much was done by then
        self._text, self._bar = label(f"{job.title}…"), progress_bar(job.title, 110)
        self._bar.setMaximum(0)
        self.setLayout(row(self._text, self._bar, tool("stop-circle-outline", tr("Stop"), job.stop), spacing=6))
        job.reported.connect(self._show)
        job.ended.connect(self.deleteLater)

    def _show(self, progress: "JobProgress") -> None:
        task, done, total, _ = progress
        now = time.monotonic()
        if task != self._began[0] or done < self._began[2]:
            self._began = task, now, done
        _, began, done_then = self._began
        # Results come in batches, so the first seconds say little about the rate.
        has_rate = now - began > 2 and done_then < done < total
        left = time_left((now - began) * (total - done) / (done - done_then)) if has_rate else ""
        name = self.fontMetrics().elidedText(worded(task) or self._title, Qt.TextElideMode.ElideMiddle, 240)
        self._text.setText(joined(name, left))
        self._bar.setMaximum(1000 if total else 0)
        self._bar.setValue(1000 * done // max(total, 1))
