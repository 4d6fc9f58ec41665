"""The processes that serve an open project. Each starts at its first query, and again if it has ended or died."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Concatenate, ParamSpec, TypeVar

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from dragoman.gui.background.processes import Invocation, ServiceHost, start_process
from dragoman.gui.background.queries import Query, QueryThread
from dragoman.gui.background.work import MILLISECONDS_KEPT_IDLE
from dragoman.operations.editor.checking import CheckingService
from dragoman.operations.editor.completion import CompletionService
from dragoman.operations.editor.drafting import DraftingService
from dragoman.operations.editor.lookups import LookupService
from dragoman.operations.editor.revision import RevisionService
from dragoman_engines.worker import LazyWorker

Arguments = ParamSpec("Arguments")
Answer = TypeVar("Answer")
Service = TypeVar("Service")


class ServiceProcess(QueryThread[Service]):
    """Runs queries on a service in another process: `process.query(self, LookupService.look_up, ...).then(show)`."""

    def __init__(
        self, service: Callable[[int], Service], project_id: int, *, is_urgent: bool = False, holds_models: bool = True
    ) -> None:
        # It is given patience, as one answer may take indexing a whole memory.
        self._worker = LazyWorker(partial(start_process, ServiceHost, service, project_id, is_urgent, patience=10))
        super().__init__()
        self._idling = QTimer(self, interval=MILLISECONDS_KEPT_IDLE)
        if holds_models:
            self._idling.timeout.connect(self.stop_if_idle)
        self.asked.connect(lambda: self._idling.start())

    def query_each(
        self,
        asker: QWidget,
        method: Callable[Concatenate[Service, Arguments], Iterator[Answer]],
        /,
        *arguments: Arguments.args,
        **options: Arguments.kwargs,
    ) -> Query[Answer]:
        """Prepare a query whose answers are shown one by one. The next query on its topic stops it."""
        invocation = Invocation(method, *arguments, **options)
        return Query(self, asker, method, lambda: self._worker.start().stream("run", invocation))

    def stop_if_idle(self) -> None:
        """Give the models' memory back, unless somebody waits for an answer."""
        if self.is_idle:
            self.stop()

    def stop(self) -> None:
        """End the process, and drop the open queries. The next query starts another."""
        self._idling.stop()
        self._latest.clear()
        self._worker.close()

    def close(self) -> None:
        super().close()
        self.stop()

    def _call(self, function: Callable[..., object], /, *arguments: object, **options: object) -> object:
        return self._worker.start().call("run", Invocation(function, *arguments, **options))

    def _release(self) -> None:
        self._worker.close()


class Services:
    """A project's services. Each has its own process, so that no quick answer waits for a slow one."""

    def __init__(self, project_id: int) -> None:
        self.lookups = ServiceProcess(LookupService, project_id, is_urgent=True, holds_models=False)
        self.completion = ServiceProcess(CompletionService, project_id, is_urgent=True)
        self.checking = ServiceProcess(CheckingService, project_id)
        self.drafting = ServiceProcess(DraftingService, project_id)
        self.revision = ServiceProcess(RevisionService, project_id)
        self.all = self.lookups, self.completion, self.checking, self.drafting, self.revision

    def make_room(self) -> None:
        """Unload the models that a pre-translation will load, as a second copy may not fit."""
        self.drafting.stop()
        self.revision.stop_if_idle()

    def stop(self) -> None:
        for process in self.all:
            process.stop()

    def close(self) -> None:
        for process in self.all:
            process.close()
