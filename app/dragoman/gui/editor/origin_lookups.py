"""Asking what the drafts in view were made from, a few at a time."""

from dragoman.assistance.word_origins import DraftSources
from dragoman.formats.units import Status
from dragoman.gui.background.services import ServiceProcess
from dragoman.gui.editor.grid import Grid
from dragoman.gui.widgets import timer
from dragoman.library import preferences
from dragoman.operations.editor.lookups import LookupService

_PAUSE = 150  # milliseconds, so that the current segment's matches come first
_AT_ONCE = 4  # those matches wait for one such batch at most
_MOST_KEPT = 2000


class OriginLookups:
    def __init__(self, grid: Grid, service: ServiceProcess[LookupService]) -> None:
        self._grid, self._service = grid, service
        self._asked: set[int] = set()  # and not changed since
        self._pause = timer(grid, _PAUSE, self._ask)
        bar = grid.verticalScrollBar()
        for signal in (grid.moved, grid.segments.modelReset, bar.valueChanged, bar.rangeChanged):
            signal.connect(lambda *_: self._pause.start())
        grid.session.changed.connect(self._ask_again)
        for signal in (grid.session.layout_changed, grid.session.term_saved):
            signal.connect(lambda *_: self.restart())

    def restart(self) -> None:
        """Ask anew for everything. The marks in view stay until the answers come."""
        self._asked.clear()
        self._service.forget(self._grid, LookupService.draft_sources)
        self._grid.origins.keep_only(self._grid.in_view if preferences.WORD_ORIGINS.get() else [])
        self._pause.start()

    def _ask_again(self, ids: set[int]) -> None:
        self._asked -= ids
        # Drafts that keep coming in must not put the asking off.
        if not self._pause.isActive():
            self._pause.start()

    def _ask(self) -> None:
        if len(self._asked) > _MOST_KEPT:
            self.restart()
        rows = (self._grid.session.row(each) for each in self._grid.in_view if each not in self._asked)
        ids = [row.id for row in rows if row and row.status is Status.DRAFT][:_AT_ONCE]
        if ids and not self._service.is_idle:
            self._pause.start()
        elif ids and preferences.WORD_ORIGINS.get():
            self._asked.update(ids)
            self._service.query(self._grid, LookupService.draft_sources, ids).then(self._take)

    def _take(self, sources: dict[int, DraftSources | None]) -> None:
        self._grid.origins.take(sources)
        self._ask()
