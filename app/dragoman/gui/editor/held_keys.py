"""Keeping what is typed while a short job holds the segments, and typing it once the job has ended."""

from collections import deque
from typing import Any

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QInputMethodEvent, QKeyEvent
from PySide6.QtWidgets import QApplication

from dragoman.gui.background.jobs import BackgroundJob
from dragoman.gui.editor.grid import Grid
from dragoman.gui.keymap import Keymap
from dragoman.projects.history import successor_of


class HeldKeys(QObject):
    def __init__(self, grid: Grid, keymap: Keymap) -> None:
        super().__init__(grid)
        self._grid, self._keymap = grid, keymap
        self._held: deque[tuple[int | None, QEvent]] = deque()  # the first typed in a segment has its id
        self._segment_id: int | None = None

    def during(self, job: BackgroundJob[Any]) -> None:
        grid = self._grid
        self._segment_id = grid.current.id if grid.current and self._held else None
        for cell in (grid.source, grid.target):
            cell.installEventFilter(self)
        job.always(self._replay)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() is QEvent.Type.KeyPress:
            if (action := self._keymap.action_for(event)) and action.isEnabled():
                return False
            copy: QEvent = QKeyEvent(event.type(), event.key(), event.modifiers(), event.text())
        elif isinstance(event, QInputMethodEvent) and event.commitString():
            copy = composed = QInputMethodEvent()
            composed.setCommitString(event.commitString())
        else:
            return False
        current = self._grid.current.id if self._grid.current else None
        self._held.append((None if current == self._segment_id else current, copy))
        self._segment_id = current
        return True

    def _replay(self) -> None:
        grid = self._grid
        for cell in (grid.source, grid.target):
            cell.removeEventFilter(self)
        if self._held:
            grid.cell.setFocus()
        # A key may start another job, which the rest then wait for.
        while self._held and not grid.session.is_busy:
            segment_id, event = self._held.popleft()
            if segment_id and (now := successor_of(grid.session.library, segment_id)) and not grid.is_current(now):
                grid.jump(now)
            QApplication.sendEvent(grid.window().focusWidget() or grid.cell, event)
