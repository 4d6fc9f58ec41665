"""The translation as running text, which follows the cursor. It is the preview of formats that have no page."""

from bisect import bisect_right

from PySide6.QtCore import Qt
from PySide6.QtGui import QMouseEvent, QShowEvent, QTextBlockFormat, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QTextEdit

from dragoman.gui.editor.grid import Grid
from dragoman.gui.language import tr
from dragoman.gui.theme import theme
from dragoman.gui.typesetting import format_of, set_up
from dragoman.gui.widgets import timer
from dragoman.operations.editor.highlights import Look
from dragoman.projects.segments import rows
from dragoman_models.languages import is_right_to_left, is_unspaced

_REACH = 120  # segments set on each side of the middle; scrolling to either end moves the middle there


class ReadingView(QTextEdit):
    def __init__(self, grid: Grid) -> None:
        super().__init__(readOnly=True, undoRedoEnabled=False)
        self.setAccessibleName(tr("Preview"))
        self._grid, self._session = grid, grid.session
        self._ids: list[int] = []
        self._spans: list[tuple[int, int]] = []
        self._is_stale = True
        self._is_following = False
        self._pause = timer(self, 120, self._follow)
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        self.verticalScrollBar().valueChanged.connect(self._extend_at_ends)
        grid.moved.connect(self._follow_soon)
        grid.session.changed.connect(self._outdate_if_shown)
        grid.session.layout_changed.connect(self._outdate)
        theme.changed.connect(self._outdate)

    def showEvent(self, event: QShowEvent) -> None:
        self._follow_soon()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        if self._ids and not self.textCursor().hasSelection():
            position = self.cursorForPosition(event.position().toPoint()).position()
            self._grid.jump(self._ids[max(bisect_right(self._spans, position, key=lambda span: span[0]) - 1, 0)])

    def _outdate_if_shown(self, ids: set[int]) -> None:
        if not ids.isdisjoint(self._ids):
            self._outdate()

    def _outdate(self) -> None:
        self._is_stale = True
        self._follow_soon()

    def _follow_soon(self) -> None:
        if self.isVisible() and not self._pause.isActive():
            self._pause.start()

    def _follow(self) -> None:
        if self.isVisible() and (current := self._grid.current):
            self._show(current.id, self.viewport().height() // 3)

    def _extend_at_ends(self, value: int) -> None:
        everything, bar = self._grid.segments.all.ids, self.verticalScrollBar()
        if self._is_following or not self._ids or not everything:
            return
        for end, is_there in ((0, value == 0), (-1, value == bar.maximum())):
            if is_there and self._ids[end] != everything[end]:
                self._is_stale = True
                self._show(self._ids[end], self.cursorRect(self._cursor_over(end)).top())
                return

    def _show(self, segment_id: int, y: int) -> None:
        self._is_following = True
        if self._is_stale or segment_id not in self._ids:
            self._lay_out(self._grid.segments.all.places.get(segment_id, 0))
        if (current := self._grid.current) and current.id in self._ids:
            selection = QTextEdit.ExtraSelection()
            selection.cursor, selection.format = self._cursor_over(self._ids.index(current.id)), format_of(Look.CURRENT)
            self.setExtraSelections([selection])
        if segment_id in self._ids:
            bar = self.verticalScrollBar()
            self.document().size()  # lays it all out, so that the bar reaches that far
            bar.setValue(bar.value() + self.cursorRect(self._cursor_over(self._ids.index(segment_id))).top() - y)
        self._is_following = False

    def _lay_out(self, middle: int) -> None:
        """Lay out the segments around a place. What is not yet translated stands in grey."""
        session, ids = self._session, self._grid.segments.all.ids
        language = session.project.job.target_language
        is_turned = is_right_to_left(language) != is_right_to_left(session.project.job.source_language)
        self.clear()
        set_up(self.document(), language, theme.text_font)
        self.document().setDocumentMargin(14)
        cursor, paragraph, last = QTextCursor(self.document()), QTextBlockFormat(), None
        paragraph.setBottomMargin(8)
        cursor.beginEditBlock()
        cursor.setBlockFormat(paragraph)
        self._ids, self._spans, self._is_stale = [], [], False
        for row in rows(session.library, ids[max(middle - _REACH, 0) : middle + _REACH]):
            if last == (row.document_id, row.unit):
                cursor.insertText("" if is_unspaced(language) else " ")
            elif last:
                cursor.insertBlock(paragraph)
            start, last = cursor.position(), (row.document_id, row.unit)
            text, look = (row.source, format_of(Look.MUTED)) if row.target.is_blank else (row.target, QTextCharFormat())
            words = text.spaced().strip()
            # A source may run the other way, and is then set apart.
            cursor.insertText(f"\u2068{words}\u2069" if row.target.is_blank and is_turned else words, look)
            self._ids.append(row.id)
            self._spans.append((start, cursor.position()))
        cursor.endEditBlock()

    def _cursor_over(self, at: int) -> QTextCursor:
        cursor = QTextCursor(self.document())
        cursor.setPosition(self._spans[at][1])
        cursor.setPosition(self._spans[at][0], QTextCursor.MoveMode.KeepAnchor)
        return cursor
