"""What the tables and lists have in common."""

from collections.abc import Sequence

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, QPersistentModelIndex, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QAbstractItemView

from dragoman.gui.theme import theme

Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()


class RowsModel(QAbstractTableModel):
    """Numbered rows under headings."""

    def __init__(self, parent: QObject, headings: Sequence[str]) -> None:
        super().__init__(parent)
        self._headings = headings

    def count(self) -> int:
        raise NotImplementedError

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else self.count()

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(self._headings)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole) -> object:
        if role != Qt.ItemDataRole.DisplayRole:
            return None
        return self._headings[section] if orientation is Qt.Orientation.Horizontal else section + 1


def selected_rows(view: QAbstractItemView) -> list[int]:
    """Return the selected rows. They are read from the ranges, as Qt's own list asks the model about every cell."""
    ranges = view.selectionModel().selection().toList()
    return sorted({at for each in ranges for at in range(each.top(), each.bottom() + 1)})


def draw_placeholder(view: QAbstractItemView, text: str) -> None:
    """Draw a hint in the middle of an empty view."""
    with QPainter(view.viewport()) as painter:
        painter.setPen(theme.colour("muted"))
        flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
        painter.drawText(view.viewport().rect().adjusted(20, 0, -20, 0), flags, text)
