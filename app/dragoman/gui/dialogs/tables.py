"""Tables of plain text, whose rows are read only when they come into view."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import groupby
from typing import Generic, TypeVar

from PySide6.QtCore import QItemSelection, QItemSelectionModel, QModelIndex, Qt, Signal
from PySide6.QtGui import QKeyEvent, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTableView

from dragoman.gui.language import worded
from dragoman.gui.messages import telling_failures
from dragoman.gui.views import Index, RowsModel, draw_placeholder, selected_rows
from dragoman.gui.widgets import tooltip

Value = TypeVar("Value")
Cells = Sequence[object]
Load = Callable[[Sequence[int]], Mapping[int, Cells]]  # reads the rows that have these ids
_PAGE = 100
_MINIMUM_STRETCHED_WIDTH = 320  # pixels


class _Rows(RowsModel):
    def __init__(self, parent: QTableView, headings: Sequence[str], numeric: Sequence[int]) -> None:
        super().__init__(parent, headings)
        self._numeric = numeric
        self.ids: Sequence[int] = []
        self._load: Load = lambda ids: {}
        self._loaded: dict[int, Cells] = {}

    def fill(self, ids: Sequence[int], load: Load) -> None:
        self.beginResetModel()
        self.ids, self._load, self._loaded = ids, load, {}
        self.endResetModel()

    def count(self) -> int:
        return len(self.ids)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole) -> object:
        is_alignment = role == Qt.ItemDataRole.TextAlignmentRole
        return self._alignment(section) if is_alignment else super().headerData(section, orientation, role)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> object:
        if role == Qt.ItemDataRole.TextAlignmentRole:
            return self._alignment(index.column())
        if role not in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.ToolTipRole):
            return None
        if (key := self.ids[index.row()]) not in self._loaded:
            first = index.row() - index.row() % _PAGE
            page = self.ids[first : first + _PAGE]
            self._loaded |= dict.fromkeys(page, ()) | dict(self._load(page))
        cells = self._loaded[key]
        cell = cells[index.column()] if index.column() < len(cells) else ""
        text = worded(cell) if isinstance(cell, str) else str(cell)
        if role == Qt.ItemDataRole.DisplayRole:
            return " ".join(text.split())
        return tooltip(text) if len(text) > 30 else None

    def _alignment(self, column: int) -> Qt.AlignmentFlag:
        side = Qt.AlignmentFlag.AlignRight if column in self._numeric else Qt.AlignmentFlag.AlignLeft
        return side | Qt.AlignmentFlag.AlignVCenter


class ReadOnlyTable(QTableView):
    """A read-only table. `take` is given the id of a row on Enter or a double click.

    `widths` has each column's heading and width. A width of 0 shares the spare room; a negative one marks figures.
    """

    def __init__(self, name: str, widths: Mapping[str, int], take: Callable[[int], object] | None = None) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self.setAccessibleName(name)
        self.setTabKeyNavigation(False)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 11)
        self.when_empty, self._take = "", take
        self.set_columns(widths)
        self.activated.connect(self._activate)

    def set_columns(self, widths: Mapping[str, int]) -> None:
        """Empty the table, and give it these columns and a new selection model."""
        self._widths = list(widths.values())
        self._rows = _Rows(self, list(widths), [at for at, width in enumerate(self._widths) if width < 0])
        self.setModel(self._rows)
        header, modes = self.horizontalHeader(), QHeaderView.ResizeMode
        header.setSectionsClickable(False)
        header.setSelectionModel(QItemSelectionModel(self._rows, header))
        for at, width in enumerate(self._widths):
            header.setSectionResizeMode(at, modes.Interactive if width else modes.Stretch)
            header.resizeSection(at, abs(width))

    @property
    def ids(self) -> Sequence[int]:
        return self._rows.ids

    @property
    def selected(self) -> list[int]:
        return [self.ids[at] for at in selected_rows(self)]

    def fill(self, ids: Sequence[int], load: Load, when_empty: str = "") -> None:
        """Show the rows with these ids, keeping the current row and the scroll position."""
        at, scrolled, self.when_empty = self.currentIndex().row(), self.verticalScrollBar().value(), when_empty
        self._rows.fill(ids, load)
        if ids:
            self.select_rows([min(max(at, 0), len(ids) - 1)])
        self.verticalScrollBar().setValue(scrolled)

    def select_rows(self, places: Sequence[int]) -> None:
        """Select the rows at these places, which are in order, and make the first current without scrolling to it.

        Qt's own selectRow would extend or toggle the selection if the user happened to hold Shift or Ctrl.
        """
        selection, index, flags = QItemSelection(), self._rows.index, QItemSelectionModel.SelectionFlag
        for _, run in groupby(enumerate(places), lambda each: each[1] - each[0]):
            adjacent = [place for _, place in run]
            selection.select(index(adjacent[0], 0), index(adjacent[-1], len(self._widths) - 1))
        scrolled = self.verticalScrollBar().value()
        self.selectionModel().setCurrentIndex(index(places[0], 0), flags.NoUpdate)
        self.selectionModel().select(selection, flags.ClearAndSelect)
        self.verticalScrollBar().setValue(scrolled)

    def fill_with(self, rows: Sequence[Cells], when_empty: str = "") -> None:
        """Show rows that are already in memory. Each row's id is its index."""
        self.fill(range(len(rows)), lambda ids: {at: rows[at] for at in ids}, when_empty)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        super().keyPressEvent(event)
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self._take:
            event.accept()  # or the dialog's own button would be pressed too

    def resizeEvent(self, event: QResizeEvent) -> None:
        """Narrow the fixed text columns where room is short, as the stretched ones matter most."""
        super().resizeEvent(event)
        texts = sum(width for width in self._widths if width > 0)
        figures = sum(-width for width in self._widths if width < 0)
        shared = _MINIMUM_STRETCHED_WIDTH * self._widths.count(0)
        if shared and event.size().width() != event.oldSize().width():
            scale = min(max(event.size().width() - figures, 0) / (texts + shared), 1)
            for at, width in enumerate(self._widths):
                if width > 0:
                    self.setColumnWidth(at, max(round(width * scale), min(width, 80)))

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self.ids:
            draw_placeholder(self, self.when_empty)

    def _activate(self, index: QModelIndex) -> None:
        with telling_failures(self):
            if self._take:
                self._take(self.ids[index.row()])


class ValueTable(ReadOnlyTable, Generic[Value]):
    """A table with a row for each of some values, of which one is chosen at a time. `take` is given a value."""

    choice_changed = Signal()

    def __init__(self, name: str, widths: Mapping[str, int], take: Callable[[Value], object] | None = None) -> None:
        super().__init__(name, widths, (lambda at: take(self.values[at])) if take else None)
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.values: list[Value] = []

    @property
    def chosen(self) -> Value | None:
        return next((self.values[at] for at in self.selected), None)

    def offer(self, values: Iterable[Value], cells_of: Callable[[Value], Cells], when_empty: str = "") -> None:
        self.values = list(values)
        self.fill_with(list(map(cells_of, self.values)), when_empty)

    def selectionChanged(self, selected: QItemSelection, deselected: QItemSelection) -> None:
        super().selectionChanged(selected, deselected)
        self.choice_changed.emit()
