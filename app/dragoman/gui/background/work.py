"""The window's ways to the library: a job, a query, or its own connection for what is quick.

The library and the processes are imported late, so that the window is on the screen before they load.
"""

from collections.abc import Callable, Hashable
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, Concatenate, ParamSpec, TypeVar

from PySide6.QtWidgets import QDialog, QWidget

from dragoman.gui.background.jobs import BackgroundJob, JobBar
from dragoman.gui.background.queries import Query, QueryThread
from dragoman.gui.widgets import timer
from dragoman.library.file import explaining_errors

if TYPE_CHECKING:
    from dragoman.library.database import Library
    from dragoman.operations.context import JobContext
    from dragoman_engines.worker import Worker

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")
MILLISECONDS_KEPT_IDLE = 5 * 60_000  # then a process ends; starting it again takes a second or two


class Background:
    def __init__(self, window: QWidget) -> None:
        self.running: list[BackgroundJob[Any]] = []
        self.window = window
        self._spare: Worker | None = None  # the process of the last job, kept for the next
        self._resting = timer(window, MILLISECONDS_KEPT_IDLE, self._end_spare)

    @cached_property
    def library(self) -> "Library":
        """The connection for edits and short reads, on the window's own thread."""
        from dragoman.library.database import Library

        library = Library()
        # The window must not freeze behind a long writer, such as a purge. Typing is kept, and saved again later.
        library.patience = 2
        return library

    @property
    def is_idle(self) -> bool:
        return not self.running and self._queries.is_idle

    def job(
        self,
        asker: QWidget,
        title: str,
        operation: Callable[Concatenate["JobContext", Arguments], Result],
        /,
        *arguments: Arguments.args,
        **options: Arguments.kwargs,
    ) -> BackgroundJob[Result]:
        """Start an operation in another process. Its arguments and result are pickled. Without a title it is unseen."""
        from dragoman.gui.background.processes import Invocation, JobHost, start_process

        worker, self._spare = self._spare or start_process(JobHost), None
        invocation = Invocation(operation, *arguments, **options)
        job: BackgroundJob[Result] = BackgroundJob(asker, self.window, title, invocation, worker)
        self.running.append(job)
        job.ended.connect(partial(self._take_back_process, job))
        job.tied.connect(partial(self.discard_job, sparing=job))
        for window in {self.window, asker.window()}:
            if title and isinstance(bar := getattr(window, "job_bar", None), JobBar):
                bar.follow(job)
        return job

    def query(
        self,
        asker: QWidget,
        function: Callable[Concatenate["Library", Arguments], Result],
        /,
        *arguments: Arguments.args,
        **options: Arguments.kwargs,
    ) -> Query[Result]:
        """Prepare to call a function that reads the library, on another thread. `then` starts it."""
        return self._queries.query(asker, function, *arguments, **options)

    def forget_query(self, asker: QWidget, topic: Hashable) -> None:
        self._queries.forget(asker, topic)

    def discard_job(self, dialog: QDialog, *, sparing: BackgroundJob[Any] | None = None) -> None:
        """Stop the job that is tied to a dialog, and show nothing of it."""
        for job in self.running:
            if job.dialog is dialog and job is not sparing:
                job.discard()

    def close(self) -> None:
        """Stop all work and let go of the library. It opens again when it is next needed."""
        for job in self.running:
            job.kill()
        self.running = []
        self._end_spare()
        for name in ("_queries", "library"):
            if opened := vars(self).pop(name, None):
                opened.close()

    @cached_property
    def _queries(self) -> "_LibraryQueries":
        return _LibraryQueries()

    def _take_back_process(self, job: BackgroundJob[Any]) -> None:
        if job not in self.running:
            return
        self.running.remove(job)
        if self._spare or job.is_stopping:
            job.worker.close()
        else:
            self._spare = job.worker
            self._resting.start()

    def _end_spare(self) -> None:
        if self._spare:
            self._spare.close()
        self._spare = None


class _LibraryQueries(QueryThread["Library"]):
    """A thread is enough for these, as SQLite lets go of the interpreter while it works."""

    _library: "Library | None" = None

    def close(self) -> None:
        super().close()
        self._thread.join(5)

    def _call(self, function: Callable[..., object], /, *arguments: object, **options: object) -> object:
        from dragoman.library.database import Library

        self._library = self._library or Library()
        with explaining_errors(self._library.path):
            return function(self._library, *arguments, **options)

    def _release(self) -> None:
        if self._library:
            self._library.close()
