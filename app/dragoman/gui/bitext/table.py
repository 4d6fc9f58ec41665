"""The rows of an alignment, with each sentence on its own line. A row is measured only when it comes near the view."""

from functools import lru_cache

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QFontMetrics, QPainter, QResizeEvent, QTextDocument
from PySide6.QtWidgets import (
    QAbstractItemView,
    QHeaderView,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
)

from dragoman.bitext.pairs import AlignedPair, Bitext, PairState, as_one, numbered_through
from dragoman.gui.badges import StateIcon, draw_icon
from dragoman.gui.language import joined, language_name, tr, worded
from dragoman.gui.theme import theme
from dragoman.gui.typesetting import draw, typeset
from dragoman.gui.views import Index, RowsModel, selected_rows
from dragoman.gui.widgets import timer, tooltip
from dragoman.operations.editor.highlights import Line

_STATE_COLUMN, _STATE_WIDTH = 2, 230
_MARGIN_X, _MARGIN_Y = 10, 6
_MEASURED_AROUND = 30
_ICONS = {
    PairState.SURE: StateIcon("", "muted", "link-variant"),
    PairState.DOUBTFUL: StateIcon("", "caution", "help-circle"),
    PairState.CONFIRMED: StateIcon(tr("Confirmed"), "good", "check-bold"),
    PairState.UNPAIRED: StateIcon(tr("Unpaired"), "muted", "link-variant-off"),
}


def _remark(pair: AlignedPair) -> str:
    return ". ".join(map(worded, pair.doubts)) if pair.state is PairState.DOUBTFUL else _ICONS[pair.state].name


class _Rows(RowsModel):
    """The table's model. Its texts serve only screen readers and tooltips, as the cells are painted."""

    def __init__(self, parent: QTableView, bitext: Bitext) -> None:
        sides = zip(bitext.languages, bitext.names, strict=True)
        super().__init__(parent, [*(joined(language_name(language), name) for language, name in sides), tr("State")])
        self._pairs = bitext.pairs

    def count(self) -> int:
        return len(self._pairs)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> object:
        pair, is_state = self._pairs[index.row()], index.column() == _STATE_COLUMN
        if role == Qt.ItemDataRole.DisplayRole:
            return (_remark(pair) or tr("Paired")) if is_state else str(as_one(pair.cells[index.column()]))
        return tooltip(_remark(pair)) if role == Qt.ItemDataRole.ToolTipRole and is_state and pair.doubts else None


class _Painter(QStyledItemDelegate):
    def __init__(self, view: QTableView, bitext: Bitext) -> None:
        super().__init__(view)
        self._view, self._bitext = view, bitext
        self._typeset = lru_cache(600)(lambda line, width: typeset(line, theme.text_font, width))

    def height(self, at: int) -> int:
        cells = [self._documents(at, side) for side in (0, 1)]
        texts = (sum(round(each.size().height()) + 2 * _MARGIN_Y for each in cell) for cell in cells)
        return max(*texts, QFontMetrics(theme.text_font).height() + 2 * _MARGIN_Y) + 1

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        at, column, cell = index.row(), index.column(), option.rect
        pair = self._bitext.pairs[at]
        painter.save()
        painter.setClipRect(cell)
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(cell, theme.colour("current"))
        elif pair.state is PairState.DOUBTFUL:
            painter.fillRect(cell, theme.colour("caution", 0.09))
        if column == _STATE_COLUMN:
            self._draw_state(painter, cell, pair)
        elif pair.cells[column]:
            self._draw_sentences(painter, cell, at, column)
        else:
            painter.fillRect(cell, theme.colour("muted", 0.12))
        painter.fillRect(cell.x(), cell.bottom(), cell.width(), 1, theme.colour("border"))
        painter.fillRect(cell.x(), cell.y(), 1, cell.height(), theme.colour("line"))
        if at == self._view.currentIndex().row() and column == min(self._view.currentIndex().column(), 1):
            painter.setPen(theme.colour("accent"))
            painter.drawRect(cell.adjusted(0, 0, -1, -1))
        painter.restore()

    def _draw_sentences(self, painter: QPainter, cell: QRect, at: int, side: int) -> None:
        top, colour = cell.y(), "muted" if self._bitext.pairs[at].state is PairState.UNPAIRED else "text"
        for document in self._documents(at, side):
            if top > cell.y():
                painter.fillRect(cell.x() + _MARGIN_X, top, 48, 1, theme.colour("muted"))
            draw(painter, document, cell.x() + _MARGIN_X, top + _MARGIN_Y, colour)
            top += round(document.size().height()) + 2 * _MARGIN_Y

    def _draw_state(self, painter: QPainter, cell: QRect, pair: AlignedPair) -> None:
        sign, metrics = _ICONS[pair.state], painter.fontMetrics()
        middle = cell.y() + _MARGIN_Y + QFontMetrics(theme.text_font).height() // 2
        draw_icon(painter, sign, cell.x() + _MARGIN_X, middle)
        room = cell.adjusted(_MARGIN_X + 24, middle - cell.y() - metrics.height() // 2, -4, 0)
        lines = max(room.height() // metrics.height(), 1)
        remark = metrics.elidedText(_remark(pair), Qt.TextElideMode.ElideRight, room.width() * lines - 30 * (lines - 1))
        painter.setPen(theme.colour(sign.colour))
        painter.drawText(room, Qt.TextFlag.TextWordWrap, remark)

    def _documents(self, at: int, side: int) -> list[QTextDocument]:
        language, width = self._bitext.languages[side], self._view.columnWidth(side) - 2 * _MARGIN_X
        texts = numbered_through(self._bitext.pairs[at].cells[side])
        return [self._typeset(Line(text, language), width) for text in texts]


class PairTable(QTableView):
    def __init__(self, bitext: Bitext) -> None:
        super().__init__(showGrid=False, cornerButtonEnabled=False)
        self.setTabKeyNavigation(False)
        self.setStyleSheet("QTableCornerButton::section { background: transparent; border: 0; }")
        self.setAccessibleName(tr("Aligned sentences"))
        self._rows, self._painter = _Rows(self, bitext), _Painter(self, bitext)
        self.setModel(self._rows)
        self.setItemDelegate(self._painter)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignTop)
        header = self.horizontalHeader()
        header.setSectionsClickable(False)
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        header.setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        header.setSectionResizeMode(_STATE_COLUMN, QHeaderView.ResizeMode.Fixed)
        header.resizeSection(_STATE_COLUMN, _STATE_WIDTH)
        # A column is said to be resized before it has its new width.
        measuring = timer(self, 0, lambda: self._measure(self.verticalScrollBar().value()))
        header.sectionResized.connect(lambda: measuring.start())
        self.verticalScrollBar().valueChanged.connect(self._measure)
        self.selectionModel().currentChanged.connect(lambda: self.viewport().update())
        self.setCurrentIndex(self._rows.index(0, 1))

    @property
    def at(self) -> int:
        return max(self.currentIndex().row(), 0)

    @property
    def side(self) -> int:
        """0 while the cursor is in the source, and 1 in the target."""
        return int(self.currentIndex().column() > 0)

    @property
    def selected(self) -> list[int]:
        return selected_rows(self) or [self.at]

    def go(self, at: int) -> None:
        """Show the rows as they are now, with this one current and its neighbours in view."""
        side, top = self.side, self.verticalScrollBar().value()
        self._rows.beginResetModel()
        self._rows.endResetModel()
        last = self._rows.rowCount() - 1
        at = min(at, last)
        self._measure(at)
        self.updateGeometries()
        self.verticalScrollBar().setValue(top)
        self._measure(top)
        for near in max(at - 1, 0), min(at + 1, last):
            self.scrollTo(self._rows.index(near, side))
        self.setCurrentIndex(self._rows.index(at, side))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.horizontalHeader().resizeSection(_STATE_COLUMN, min(_STATE_WIDTH, self.width() // 5))
        self._measure(self.verticalScrollBar().value())

    def _measure(self, around: int) -> None:
        below = max(_MEASURED_AROUND, self.height() // 24)
        for at in range(max(around - _MEASURED_AROUND, 0), min(around + below, self._rows.rowCount())):
            self.setRowHeight(at, self._painter.height(at))
