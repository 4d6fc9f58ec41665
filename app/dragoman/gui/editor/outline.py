"""The outline: a list of the headings, slides and sheets, to jump to one."""

from bisect import bisect_right

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QFrame

from dragoman.gui.dialogs.tables import ValueTable
from dragoman.gui.editor.grid import Grid
from dragoman.gui.keymap import ActionScope, Keymap
from dragoman.gui.language import capitalised, tr, worded
from dragoman.gui.widgets import column, field
from dragoman.operations.places import find_places
from dragoman.projects.places import OutlineEntry, outline_of, unplaced_documents

_STEPS = {Qt.Key.Key_Up: -1, Qt.Key.Key_Down: 1, Qt.Key.Key_PageUp: -10, Qt.Key.Key_PageDown: 10}
_INDENT = "\u2800" * 2  # a table folds spaces, and leaves these blanks


class OutlineCommand(QObject):
    """Opens the outline. A project of an earlier release is first given its places, out of sight."""

    def __init__(self, grid: Grid, keymap: Keymap) -> None:
        super().__init__(grid)
        self._grid, self._session = grid, grid.session
        self._is_finding = False
        keymap.handle(ActionScope.SEGMENT, show_outline=self.show)
        # Undo can bring back a document that has none.
        self._session.layout_changed.connect(self._find_places)
        self._find_places()

    def show(self) -> None:
        self._session.background.query(self._grid, outline_of, self._session.project.id).then(self._open)

    def _open(self, entries: list[OutlineEntry]) -> None:
        if entries:
            OutlinePopup(self._grid, entries).show()
        else:
            self._session.hint(tr("This document has no headings, slides or sheets"))

    def _find_places(self) -> None:
        session = self._session
        if not self._is_finding and unplaced_documents(session.library, session.project.id):
            self._is_finding = True
            job = session.background.job(self._grid, "", find_places, session.project)
            job.always(lambda: setattr(self, "_is_finding", False))


class OutlinePopup(QFrame):
    def __init__(self, grid: Grid, entries: list[OutlineEntry]) -> None:
        super().__init__(grid.window(), Qt.WindowType.Popup)
        self.setObjectName("palette")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._grid, order = grid, grid.segments.all.places
        self._entries = [entry for entry in entries if entry.segment_id in order]
        self.search = field(tr("Outline"), hint=tr("Go to a heading, a slide or a sheet"))
        self.search.textChanged.connect(self._show_matches)
        self.table: ValueTable[OutlineEntry] = ValueTable(tr("Outline"), {tr("Text"): 0, tr("Place"): -150})
        self.table.horizontalHeader().hide()
        self.table.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.table.setStyleSheet("QTableView { border: 0 }")
        self.table.clicked.connect(self._go)
        self.setLayout(column(self.search, self.table, margin=8))
        self.resize(620, 440)
        self.move(grid.mapToGlobal(grid.rect().topLeft()) + grid.viewport().pos())
        self.search.setFocus()
        self._show_matches()
        here = order[grid.current.id] if grid.current else 0
        self._choose(bisect_right(self._entries, here, key=lambda entry: order[entry.segment_id]) - 1)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._go()
        elif step := _STEPS.get(Qt.Key(event.key())) if event.key() else None:
            self._choose(self.table.currentIndex().row() + step)
        else:
            super().keyPressEvent(event)

    def _choose(self, at: int) -> None:
        if self.table.values:
            self.table.select_rows([min(max(at, 0), len(self.table.values) - 1)])
            self.table.scrollTo(self.table.currentIndex())

    def _show_matches(self) -> None:
        words = self.search.text().casefold().split()
        found = [each for each in self._entries if all(word in " ".join(_cells(each)).casefold() for word in words)]
        self.table.offer(found, _cells, tr("No heading has that"))
        self._choose(0)

    def _go(self) -> None:
        if entry := self.table.chosen:
            self.close()
            self._grid.jump(entry.segment_id)


def _cells(entry: OutlineEntry) -> tuple[str, str]:
    place = capitalised(worded(entry.place.description))
    return _INDENT * entry.depth + (entry.text or place), place if entry.text and not entry.place.sheet else ""
