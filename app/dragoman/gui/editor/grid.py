"""The grid: every segment in one scroll. A row is measured only when it comes into view."""

from PySide6.QtCore import QItemSelection, QItemSelectionModel, Qt, Signal
from PySide6.QtGui import QGuiApplication, QMouseEvent, QPaintEvent, QResizeEvent, QTextCursor
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTableView

from dragoman.formats.units import Status
from dragoman.gui.editor.cells import CellEditor
from dragoman.gui.editor.model import GridColumn, SegmentsModel
from dragoman.gui.editor.painting import ICONS_WIDTH, MARGIN_X, MARGIN_Y, STATE_WIDTH, RowPainter
from dragoman.gui.keymap import Keymap
from dragoman.gui.language import tr, worded
from dragoman.gui.theme import theme
from dragoman.gui.views import Index, draw_placeholder, selected_rows
from dragoman.projects.edits.editing import editable
from dragoman.projects.filtering import Filter
from dragoman.projects.history import successor_of
from dragoman.projects.segments import Row
from dragoman_messages.errors import DragomanError

_MEASURED_ABOVE = 4  # so that scrolling up meets rows of their true height
_ROOMY = 700  # pixels; with fewer, the badges make room for the texts
_Select = QItemSelectionModel.SelectionFlag


class Grid(QTableView):
    moved = Signal()  # to another segment, or to none
    typed = Signal()
    current_edited = Signal()  # the current segment has changed in the library
    hidden_segment_wanted = Signal()  # the filter must be cleared at once

    def __init__(self, segments: SegmentsModel, keymap: Keymap) -> None:
        super().__init__(showGrid=False)
        self.setObjectName("grid")
        self.setAccessibleName(tr("Segments"))
        self.setAutoScroll(False)
        self.segments, self.session, self.origins = segments, segments.session, segments.origins
        self.at = self._anchor = -1
        self._is_fitting = False
        job = self.session.project.job
        self.source = CellEditor(self.viewport(), tr("Source"), job.source_language, keymap)
        self.target = CellEditor(self.viewport(), tr("Target"), job.target_language, keymap)
        self.source.set_editable(False)
        self._painter = RowPainter(self, segments, self.source, self.target)
        self.setModel(segments)
        self.setItemDelegate(self._painter)
        self.setFocusProxy(self.target)
        self.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setVerticalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.verticalScrollBar().setSingleStep(24)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(44)
        header = self.horizontalHeader()
        header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        header.setSectionsClickable(False)
        # With the grid's own selection, painting a heading would ask of every selected row whether it is selected.
        header.setSelectionModel(QItemSelectionModel(segments, header))

        self.source.typed_read_only.connect(self._type_in_target)
        self.target.typed.connect(self._take_typing)
        self.target.document().documentLayout().documentSizeChanged.connect(self.fit)
        self.target.grew.connect(self.fit)
        for cell in (self.source, self.target):
            cell.left.connect(self._step)
            cell.cursorPositionChanged.connect(lambda cell=cell: self._follow_cursor(cell))
        self.origins.changed.connect(self.viewport().update)
        self.session.changed.connect(self._show_changes)
        self.session.layout_changed.connect(segments.read_again)
        self.session.busy_changed.connect(lambda: self._show_current())
        self.session.step_starting.connect(self._end_typing)
        segments.modelReset.connect(self._find_place)
        theme.changed.connect(self._restyle)

    @property
    def current(self) -> Row | None:
        return self.segments.row_at(self.at)

    @property
    def cell(self) -> CellEditor:
        """The side that the translator is in, or was in last."""
        return self.source if self.focusWidget() is self.source else self.target

    @property
    def selected(self) -> list[int]:
        return [self.segments.shown.ids[at] for at in selected_rows(self)]

    @property
    def in_view(self) -> list[int]:
        last = self.rowAt(self.viewport().height() - 1)
        return self.segments.shown.ids[max(self.rowAt(0), 0) : None if last < 0 else last + 1]

    def is_current(self, segment_id: int) -> bool:
        return self.current is not None and self.current.id == segment_id

    def insert(self, words: str) -> None:
        """Insert words at the target's cursor, as though they had been typed."""
        self.require_editable()
        self.target.put([words])
        self.setFocus()

    def show_spaces(self, are_shown: bool) -> None:
        self._painter.shows_spaces = are_shown
        self.viewport().update()

    def require_current(self) -> Row:
        """Return the current segment, or fail if none is shown."""
        if current := self.current:
            return current
        raise DragomanError("editor.no-segment")

    def require_editable(self) -> Row:
        """Return the current segment, or fail with the reason that it cannot be edited."""
        self.session.check_not_busy()
        return editable(self.require_current())

    def jump(self, segment_id: int) -> None:
        """Go to a segment and focus it, even if the filter hides it."""
        if segment_id not in self.segments.shown.places:
            self.hidden_segment_wanted.emit()
        self.go(self.segments.shown.places.get(segment_id, self.at))
        self.setFocus()

    def go(self, at: int, *, extending: bool = False, adding: bool = False) -> None:
        """Make the row at a place current. The options extend the selection, or add to it."""
        at = min(max(at, 0), len(self.segments.shown.ids) - 1)
        segment_id = self.segments.shown.ids[at] if at >= 0 else None
        is_another = segment_id != self._painter.current
        if is_another and self._painter.current is not None:
            self.session.end_typing()
            # Saving may have brought in another program's changes.
            at = self.segments.shown.places.get(segment_id or 0, min(at, len(self.segments.shown.ids) - 1))
        self.at, self._anchor = at, self._anchor if extending else at
        self._painter.current = self.segments.shown.ids[at] if at >= 0 else None
        self.select_rows(self._anchor, at, adding=adding)
        self.selectionModel().setCurrentIndex(self.segments.index(at, GridColumn.TARGET), _Select.NoUpdate)
        self._show_current(afresh=is_another)
        self.reveal()
        if is_another:
            self.moved.emit()

    def select_rows(self, one: int, other: int, *, adding: bool = False) -> None:
        first, last = self.segments.index(min(one, other), 0), self.segments.index(max(one, other), len(GridColumn) - 1)
        self.selectionModel().select(QItemSelection(first, last), _Select.Select if adding else _Select.ClearAndSelect)

    def reveal(self) -> None:
        """Scroll so that the current row shows, with some of its context."""
        if self.at < 0:
            return
        bar, height = self.verticalScrollBar(), self.viewport().height()
        at, measured = self.at, 0
        while at >= 0 and measured < height:
            measured, at = measured + self._measure(at), at - 1
        self.updateGeometries()
        top, size = self.verticalHeader().sectionPosition(self.at), self.rowHeight(self.at)
        spare = max(height - size, 0)
        if not bar.value() - height <= top <= bar.value() + 2 * height:
            bar.setValue(top - spare // 3)
        bar.setValue(min(max(bar.value(), top - spare * 2 // 3), top - spare // 8))
        self.fit()

    def fit(self) -> None:
        """Give the rows in view their true heights, without moving the one at the top."""
        if self._is_fitting:
            return
        self._is_fitting = True
        try:
            bar, header = self.verticalScrollBar(), self.verticalHeader()
            top, is_at_end = max(self.rowAt(0), 0), 0 < bar.maximum() == bar.value()
            count, offset = len(self.segments.shown.ids), bar.value() - header.sectionPosition(top)
            at, bottom = top, -offset
            while at < count and bottom < self.viewport().height():
                at, bottom = at + 1, bottom + self._measure(at)
            for above in range(max(top - _MEASURED_ABOVE, 0), top):
                self._measure(above)
            self.updateGeometries()
            bar.setValue(bar.maximum() if is_at_end else header.sectionPosition(top) + offset)
            self._place_cells()
        finally:
            self._is_fitting = False
        if is_at_end and self.rowAt(0) < top - _MEASURED_ABOVE:
            self.fit()

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        super().scrollContentsBy(dx, dy)
        self.fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        # A message or a panel that opens must not cover the row that is being edited.
        was_in_view = 0 <= self.rowViewportPosition(self.at) < event.oldSize().height()
        super().resizeEvent(event)
        self._set_widths()
        if was_in_view and self.rowViewportPosition(self.at) + self.rowHeight(self.at) > event.size().height():
            self.reveal()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self.segments.shown.ids:
            advice = tr("No segment passes the filter.\nPress Esc to show them all.")
            is_filtered = self.segments.filter != Filter()
            draw_placeholder(self, advice if is_filtered else tr("Drop a file here to add it to the project."))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        index, held = self.indexAt(event.position().toPoint()), event.modifiers()
        if not index.isValid():
            return
        cell = self.source if index.column() == GridColumn.SOURCE else self.target
        within = event.position().toPoint() - self.visualRect(index).topLeft()
        if event.button() is Qt.MouseButton.LeftButton or not self.selectionModel().isSelected(index):
            extending, adding = held & Qt.KeyboardModifier.ShiftModifier, held & Qt.KeyboardModifier.ControlModifier
            self.go(index.row(), extending=bool(extending), adding=bool(adding))
            if index.column() in (GridColumn.SOURCE, GridColumn.TARGET):
                point = within + self.visualRect(index).topLeft() - cell.pos()
                cell.setTextCursor(cell.cursorForPosition(point))
        cell.setFocus()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        at = self.rowAt(round(event.position().y()))
        if event.buttons() & Qt.MouseButton.LeftButton and at >= 0 and self.columnAt(round(event.position().x())) == 0:
            self.select_rows(self._anchor, at)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        """Do nothing, where Qt would select again."""

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def currentChanged(self, current: Index, previous: Index) -> None:
        super().currentChanged(current, previous)
        if current.isValid() and current.row() != self.at:
            self.go(current.row())  # a screen reader has moved it

    def _measure(self, at: int) -> int:
        if not (row := self.segments.row_at(at)):
            return self.rowHeight(at)
        if at == self.at:
            text = round(max(cell.text_height for cell in (self.source, self.target)))
        else:
            text = self._painter.text_height(row)
        height = text + 2 * MARGIN_Y + 1 + self._painter.head_height(at)
        if height != self.rowHeight(at):
            self.setRowHeight(at, height)
            self.viewport().update()
        return height

    def _place_cells(self) -> None:
        for cell, column in ((self.source, GridColumn.SOURCE), (self.target, GridColumn.TARGET)):
            top = MARGIN_Y + self._painter.head_height(self.at)
            # Far out of view they wait just beyond its edge, as they must keep the focus.
            y = min(max(self.rowViewportPosition(self.at), -self.rowHeight(self.at)), self.viewport().height())
            x, width = self.columnViewportPosition(column) + MARGIN_X, self.columnWidth(column) - 2 * MARGIN_X
            cell.setGeometry(x, y + top if self.at >= 0 else -100, width, max(self.rowHeight(self.at) - top - 2, 1))
            cell.verticalScrollBar().setValue(0)

    def _set_widths(self) -> None:
        number = self.fontMetrics().horizontalAdvance("0" * max(len(str(len(self.segments.all.ids))) + 1, 2)) + 28
        state = STATE_WIDTH if self.viewport().width() >= _ROOMY else ICONS_WIDTH
        text = max(self.viewport().width() - number - state, 160)
        for column, width in zip(GridColumn, (number, text // 2, text - text // 2, state), strict=True):
            self.setColumnWidth(column, width)
        self._place_cells()
        self.fit()

    def _show_current(self, *, afresh: bool = False) -> None:
        row = self.current
        self.target.set_editable(bool(row and row.status is not Status.LOCKED and not self.session.is_busy))
        if row:
            self.target.allowed = (*row.target.tags, *row.source.tags)
            self.target.addable = row.place.formatting
            self.target.setAccessibleDescription(worded(row.place.description))
            self.target.takes_lines = "\n" in row.source.plain
            for cell, column in ((self.source, GridColumn.SOURCE), (self.target, GridColumn.TARGET)):
                line = self._painter.line_of(row, column)
                if afresh:
                    cell.load(line.text)
                if afresh or row.id not in self.session.unsaved:
                    cell.show_line(line)
        self.viewport().update()

    def _show_changes(self, ids: set[int]) -> None:
        if self._painter.current in ids:
            self._show_current()
            self.current_edited.emit()
        self.fit()
        self.viewport().update()

    def _find_place(self) -> None:
        """Stay on the current segment, also in a new version of its document. If it is hidden, go to the nearest."""
        everything, at = self.segments.all, self.at
        current, cursor = self._painter.current or 0, self.target.textCursor().position()
        if is_replaced := current not in everything.places:
            current = successor_of(self.session.library, current) or 0
        if current in everything.places:
            at = self.segments.row_near(current)
        self.at = -1
        self._set_widths()
        self.go(at)
        if is_replaced and self.is_current(current):
            self.target.place_cursor(cursor)

    def _take_typing(self) -> None:
        row, text = self.current, self.target.text
        if row and text != self.session.target_of(row):
            self.session.type(row.id, text)
            self.viewport().update(self.visualRect(self.segments.index(self.at, GridColumn.TARGET)))  # for the origins
            self.typed.emit()

    def _type_in_target(self, letters: str) -> None:
        self.target.put([letters])
        self.target.letter_typed.emit()
        self.target.setFocus()

    def _end_typing(self) -> None:
        if self.target.is_composing:
            QGuiApplication.inputMethod().commit()
        self.target.document().clearUndoRedoStacks()

    def _step(self, way: int) -> None:
        cell = self.cell
        page = max(self.viewport().height() // max(self.verticalHeader().defaultSectionSize(), 1) - 2, 1)
        self.go(self.at + (way if abs(way) == 1 else page * way // 2))
        if way == -1 and cell.document().lineCount() > 1:
            cell.moveCursor(QTextCursor.MoveOperation.End)
            cell.moveCursor(QTextCursor.MoveOperation.StartOfLine)

    def _follow_cursor(self, cell: CellEditor) -> None:
        """Scroll to the cursor, in a row that has been scrolled away or is taller than the window."""
        if cell.hasFocus() and self.at >= 0 and not self._is_fitting:
            bar, line = self.verticalScrollBar(), cell.cursorRect()
            top = self.verticalHeader().sectionPosition(self.at) + self._painter.head_height(self.at) + line.top()
            lowest = top + line.height() + 2 * MARGIN_Y - self.viewport().height()
            bar.setValue(min(max(bar.value(), lowest), top))

    def _restyle(self) -> None:
        self.session.end_typing()
        self._painter.forget()
        self._show_current(afresh=True)
        self.fit()
        self.moved.emit()
