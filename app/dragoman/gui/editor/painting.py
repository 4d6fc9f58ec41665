"""Measuring and drawing the grid's rows."""

from collections.abc import Callable
from functools import lru_cache

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QFont, QFontMetrics, QPainter, QTextDocument
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from dragoman.formats.places import PlaceKind
from dragoman.formats.units import Origin, Status
from dragoman.gui import badges
from dragoman.gui.badges import BADGE_WIDTH, StateIcon, draw_badge, draw_icon
from dragoman.gui.editor.cells import CellEditor
from dragoman.gui.editor.model import GridColumn, SegmentsModel
from dragoman.gui.editor.origins import draw_origins
from dragoman.gui.editor.spaces import draw_spaces
from dragoman.gui.language import capitalised, tr, worded
from dragoman.gui.theme import theme
from dragoman.gui.typesetting import draw, typeset
from dragoman.gui.views import Index
from dragoman.library import preferences
from dragoman.operations.editor.highlights import Highlight, Line, Look, highlight_findings, highlight_marks
from dragoman.projects.filtering import SearchSide
from dragoman.projects.segments import Row

MARGIN_X, MARGIN_Y = 10, 6
ICONS_WIDTH = 60
STATE_WIDTH = 2 * BADGE_WIDTH + 68
_TITLE_HEIGHT = 26
_PLACE_OVERLAP = 3  # by which a place reaches into the margin above it
_REPEATED = StateIcon(tr("Repeated"), "muted", "repeat")
_COMMENTED = StateIcon(tr("Commented"), "accent", "comment-text-outline")
_MARKED = StateIcon(tr("Marked"), "bad", "marker")


class RowPainter(QStyledItemDelegate):
    def __init__(self, view: QTableView, segments: SegmentsModel, source: CellEditor, target: CellEditor) -> None:
        super().__init__(view)
        self._view, self._segments, self._target = view, segments, target
        self._editors = {GridColumn.SOURCE: source, GridColumn.TARGET: target}
        self.shows_spaces = preferences.VISIBLE_SPACES.get()
        self.current: int | None = None  # the segment whose texts are drawn by its editors
        self.with_changes: Callable[[Row, Line], Line] = lambda row, line: line  # marks a target's tracked changes
        self._typeset = lru_cache(400)(lambda line, width: typeset(line, theme.text_font, width))

    def forget(self) -> None:
        self._typeset.cache_clear()

    def line_of(self, row: Row, column: int) -> Line:
        session, wanted, in_target = self._segments.session, self._segments.filter, column == GridColumn.TARGET
        text, job = session.target_of(row) if in_target else row.source, session.project.job
        highlights = highlight_findings(row.findings, in_target=in_target) if row.id not in session.unsaved else []
        highlights += highlight_marks(row.marks, text, in_target=in_target)
        if wanted.search and wanted.side in (SearchSide.BOTH, SearchSide.TARGET if in_target else SearchSide.SOURCE):
            highlights += [Highlight(*found.span(), Look.FOUND) for found in wanted.search.finder()(text.plain)]
        line = Line(text, job.target_language if in_target else job.source_language, tuple(highlights))
        return self.with_changes(row, line) if in_target else line

    def text_height(self, row: Row) -> int:
        columns = GridColumn.SOURCE, GridColumn.TARGET
        return round(max(self._document(row, column).size().height() for column in columns))

    def head_height(self, at: int) -> int:
        """Return the room over a row's texts, for its document's name and its place."""
        return self._title_height(at) + self._place_height(at)

    def _place_height(self, at: int) -> int:
        """A paragraph's place stands over the first of its segments that is shown."""
        row = self._segments.row_at(at)
        if not row or not row.place.description:
            return 0
        before = self._segments.row_at(at - 1)
        goes_on = before and (before.document_id, before.unit) == (row.document_id, row.unit)
        return 0 if goes_on else QFontMetrics(_caption_font(theme.text_font.pointSizeF())).height() - _PLACE_OVERLAP

    def _title_height(self, at: int) -> int:
        """Return the room for a document's name, which stands over its first row if the project has several."""
        if len(self._segments.session.documents) < 2:
            return 0
        row, before = self._segments.row_at(at), self._segments.row_at(at - 1)
        return _TITLE_HEIGHT if row and (not before or before.document_id != row.document_id) else 0

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        at, column = index.row(), index.column()
        if not (row := self._segments.row_at(at)):
            return
        cell, is_current = option.rect, row.id == self.current
        if title := self._title_height(at):
            self._draw_title(painter, QRect(cell.x(), cell.y(), cell.width(), title), row, column)
            cell = cell.adjusted(0, title, 0, 0)
        if is_current or option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(cell, theme.colour("current"))
        elif row.status is Status.LOCKED:
            painter.fillRect(cell, theme.colour("window"))
        painter.fillRect(cell.x(), cell.bottom(), cell.width(), 1, theme.colour("line"))
        whole, place = cell, self._place_height(at)
        if place and column == GridColumn.SOURCE:
            _draw_place(painter, cell.adjusted(MARGIN_X, MARGIN_Y - _PLACE_OVERLAP, -MARGIN_X, 0), row)
        cell = cell.adjusted(0, place, 0, 0)
        middle = cell.y() + MARGIN_Y + QFontMetrics(theme.text_font).height() // 2
        if column == GridColumn.NUMBER:
            self._draw_number(painter, whole, middle, row)
        elif column == GridColumn.STATE:
            _draw_state(painter, cell.x() + MARGIN_X - 2, middle, row, with_badges=cell.width() >= STATE_WIDTH)
        elif is_current and column == GridColumn.TARGET and row.status is not Status.LOCKED:
            painter.setPen(theme.colour("accent"))
            painter.fillRect(whole.adjusted(0, 0, 0, -1), theme.colour("paper"))
            painter.drawRect(whole.adjusted(0, 0, -1, -1))
            if not self._target.is_composing:
                self._draw_origins(painter, cell, row, self._target.document())
        elif not is_current:
            if column == GridColumn.TARGET:
                painter.fillRect(whole.x(), whole.y(), 1, whole.height(), theme.colour("line"))
                self._draw_origins(painter, cell, row, self._document(row, column))
            colour = "muted" if row.status is Status.LOCKED else "text"
            draw(painter, self._document(row, column), cell.x() + MARGIN_X, cell.y() + MARGIN_Y, colour)
        if self.shows_spaces and column in self._editors:
            document = self._editors[GridColumn(column)].document() if is_current else self._document(row, column)
            draw_spaces(painter, document, cell.x() + MARGIN_X, cell.y() + MARGIN_Y)

    def _document(self, row: Row, column: int) -> QTextDocument:
        return self._typeset(self.line_of(row, column), self._view.columnWidth(column) - 2 * MARGIN_X)

    def _draw_origins(self, painter: QPainter, cell: QRect, row: Row, document: QTextDocument) -> None:
        if spans := self._segments.origins.marked(row):
            painter.save()
            painter.translate(cell.x() + MARGIN_X, cell.y() + MARGIN_Y)
            draw_origins(painter, document, self._segments.session.target_of(row), spans)
            painter.restore()

    def _draw_title(self, painter: QPainter, strip: QRect, row: Row, column: int) -> None:
        painter.fillRect(strip, theme.colour("hover"))
        if column == GridColumn.SOURCE and (document := self._segments.session.documents.get(row.document_id)):
            inside = strip.adjusted(MARGIN_X, 0, 0, 0)
            name = painter.fontMetrics().elidedText(document.name, Qt.TextElideMode.ElideMiddle, inside.width())
            painter.setPen(theme.colour("text"))
            painter.drawText(inside, Qt.AlignmentFlag.AlignVCenter, name)

    def _draw_number(self, painter: QPainter, cell: QRect, middle: int, row: Row) -> None:
        if row.id == self.current:
            painter.fillRect(cell.x(), cell.y(), 3, cell.height() - 1, theme.colour("accent"))
        if row.marks:
            draw_icon(painter, _MARKED, cell.x() + 7, middle)
        elif row.comments or row.notes or row.repeated:
            draw_icon(painter, _COMMENTED if row.comments or row.notes else _REPEATED, cell.x() + 7, middle)
        painter.setPen(theme.colour("accent" if row.id == self.current else "muted"))
        place, align = QRect(cell.x(), middle - 12, cell.width() - 4, 24), Qt.AlignmentFlag
        painter.drawText(place, align.AlignRight | align.AlignVCenter, self._segments.number_of(row.id))


@lru_cache(4)
def _caption_font(text_size: float) -> QFont:
    font = QFont(theme.text_font)
    font.setPointSizeF(text_size * 0.74)
    return font


def _draw_place(painter: QPainter, room: QRect, row: Row) -> None:
    painter.save()
    painter.setFont(_caption_font(theme.text_font.pointSizeF()))
    painter.setPen(theme.colour("accent" if row.place.kind in (PlaceKind.TITLE, PlaceKind.HEADING) else "muted"))
    words = capitalised(worded(row.place.description))
    painter.drawText(room, painter.fontMetrics().elidedText(words, Qt.TextElideMode.ElideMiddle, room.width()))
    painter.restore()


def _draw_state(painter: QPainter, x: int, middle: int, row: Row, *, with_badges: bool) -> None:
    draw_icon(painter, badges.STATUSES[row.status], x, middle)
    shown = []
    if not row.target.is_blank and (row.match or row.origin is not Origin.PERSON):
        shown.append(badges.origin_badge(row.origin))
    if row.match and not row.target.is_blank and row.origin not in (Origin.REPEAT, Origin.COPY):
        shown.append(badges.match_badge(row.match))
    for at, badge in enumerate(shown if with_badges else ()):
        draw_badge(painter, badge, x + 44 + at * (BADGE_WIDTH + 4), middle)
    if icon := badges.gravest_icon(row):
        draw_icon(painter, icon, x + 21, middle)
