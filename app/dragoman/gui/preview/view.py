"""One document's preview in a scroll. Only the strips in view are laid out, a few milliseconds at a time."""

import time
from bisect import bisect_right
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import accumulate

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QResizeEvent, QTextDocument, QWheelEvent
from PySide6.QtWidgets import QAbstractScrollArea

from dragoman.formats.preview.blocks import WHITE, Caption, Frame, PageKind, TableBlock
from dragoman.formats.preview.strips import DocumentPreview, PreviewStrip
from dragoman.gui.editor.session import Session
from dragoman.gui.language import tr, worded
from dragoman.gui.preview.boxes import BlockSetter
from dragoman.gui.preview.drawn import Drawing
from dragoman.gui.preview.lines import Backdrop
from dragoman.gui.preview.painting import paint
from dragoman.gui.preview.pictures import DocumentPictures
from dragoman.gui.theme import theme
from dragoman.gui.typesetting import set_up
from dragoman.gui.widgets import timer
from dragoman.projects.segments import Row
from dragoman.projects.unit_texts import unit_texts

_SECONDS_AT_ONCE = 0.015
_STRIPS_KEPT = 400
_PAPER_MARGIN, _REACH = 36, 14  # points; a click this near to a segment goes there
_EDGE, _CAPTION, _GAP = 10, 24, 10  # pixels
_ZOOM_STEP = 1.2


@dataclass(slots=True)
class _LaidStrip:
    strip: PreviewStrip
    drawing: Drawing
    segments: frozenset[int]
    is_stale: bool = False


class PreviewView(QAbstractScrollArea):
    segment_clicked = Signal(int)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setAccessibleName(tr("Preview"))
        self.setFrameShape(self.Shape.NoFrame)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        for bar in (self.verticalScrollBar(), self.horizontalScrollBar()):
            bar.setSingleStep(24)
        self._session, self._document_id = session, 0
        self.preview: DocumentPreview | None = None
        self._pictures: DocumentPictures | None = None
        self._heights: list[float] = []
        self._laid: dict[int, _LaidStrip] = {}
        self._top, self._offset = 0, 0.0  # the first strip in view, and how many points of it are above the view
        self._current: Row | None = None
        self._zoom = self._chosen_zoom = 1.0  # pixels to a point, and the user's factor in that
        self._fallbacks: tuple[str, ...] = ()
        self._is_moving_bars = False
        self._filling = timer(self, 0, self._fill)

    @property
    def is_complete(self) -> bool:
        """Whether all that is in view is laid out with its present text."""
        return self.preview is not None and all(self._is_fresh(at) for at, _ in self._in_view())

    def show_document(self, document_id: int, preview: DocumentPreview | None) -> None:
        """Show a document, or with no preview, that it is being laid out."""
        self.preview, self._document_id, self._current = preview, document_id, None
        self._heights, self._laid, self._top, self._offset = list(preview.heights if preview else ()), {}, 0, 0
        self._pictures = DocumentPictures(self, self._session.background, document_id, self.viewport().update)
        set_up(sample := QTextDocument(), self._session.project.job.target_language, theme.text_font)
        self._fallbacks = tuple(sample.defaultFont().families()[1:])
        self.rescale()

    def outdate(self, ids: set[int] | None = None) -> bool:
        """Note that these segments have changed, or all. Return whether any was laid out."""
        stale = [each for each in self._laid.values() if ids is None or not each.segments.isdisjoint(ids)]
        for each in stale:
            each.is_stale = True
        return bool(stale)

    def follow(self, current: Row, *, scrolls: bool = True) -> None:
        """Mark a segment and bring it into view, and lay out again what has changed."""
        self._current = current
        if scrolls and self.preview and current.unit in self.preview.strip_of:
            # A text that stands in several places is followed in the one that is in view.
            near = (at for at, _ in self._in_view() if at in self._laid and current.id in self._laid[at].segments)
            self._reveal(next(near, self.preview.strip_of[current.unit]), current.id)
        self._fill()

    def area_of(self, segment_id: int) -> QRectF | None:
        """Return where a segment is in the viewport, if its strip is in view."""
        for at, y in self._in_view():
            if at in self._laid and (area := self._laid[at].drawing.area_of(segment_id)) is not None:
                corner = QPointF(self._left(self._laid[at].strip), y)
                return QRectF(corner + area.topLeft() * self._zoom, area.size() * self._zoom)
        return None

    def rescale(self) -> None:
        """Choose the scale: a slide is seen whole, and paper no wider than the view or larger than the grid's text."""
        if preview := self.preview:
            width, height = self.viewport().width() - 2 * _EDGE, self.height() - _CAPTION - _GAP
            zoom = theme.text_font.pointSizeF() / 11 * self.logicalDpiY() / 72
            if preview.kind is not PageKind.SHEETS:
                zoom = min(width / max(preview.width, 1), height / preview.height if preview.height > 0 else zoom)
            self._zoom = max(zoom, 0.05) * self._chosen_zoom
            self._laid = {at: each for at, each in self._laid.items() if not isinstance(each.strip.block, Caption)}
        self._fill()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.rescale()

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        bar = self.verticalScrollBar()
        if self._is_moving_bars:
            return
        if dy and (bar.isSliderDown() or abs(dy) > self.viewport().height() or bar.value() in (0, bar.maximum())):
            tops = [*accumulate(self._heights, initial=0.0)]
            self._top = max(min(bisect_right(tops, bar.value() / self._zoom), len(self._heights)) - 1, 0)
            self._offset = bar.value() / self._zoom - tops[self._top]
        elif dy:
            self._offset -= dy / self._zoom
        self._fill()

    def wheelEvent(self, event: QWheelEvent) -> None:
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self._zoom_by(_ZOOM_STEP ** (event.angleDelta().y() / 120))
        else:
            super().wheelEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        factors = {"+": _ZOOM_STEP, "=": _ZOOM_STEP, "-": 1 / _ZOOM_STEP, "0": 1 / self._chosen_zoom}
        if event.text() in factors:
            self._zoom_by(factors[event.text()])
        else:
            super().keyPressEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        for at, y in self._in_view() if event.button() is Qt.MouseButton.LeftButton else ():
            if (laid := self._laid.get(at)) and y <= event.position().y() < y + self._heights[at] * self._zoom:
                point = (event.position() - QPointF(self._left(laid.strip), y)) / self._zoom
                if segment_id := laid.drawing.segment_at(point, _REACH):
                    self.segment_clicked.emit(segment_id)
                return

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            painter.fillRect(event.rect(), theme.colour("hover"))
            painter.setPen(theme.colour("muted"))
            if not (self.preview and self._pictures):
                painter.drawText(self.viewport().rect(), Qt.AlignmentFlag.AlignCenter, tr("Laying the document out…"))
                return
            shown = [(self._laid[at], y) for at, y in self._in_view() if at in self._laid]
            for laid, y in shown:
                self._paint_ground(painter, laid, y, self.preview)
            painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
            for laid, y in shown:
                block = laid.strip.block
                painter.resetTransform()
                painter.translate(self._left(laid.strip), y)
                painter.scale(self._zoom, self._zoom)
                slide = QRectF(0, 0, block.width, block.height) if isinstance(block, Frame) else None
                paint(painter, laid.drawing, self._current.id if self._current else None, self._pictures.get, slide)

    def _paint_ground(self, painter: QPainter, laid: _LaidStrip, y: float, preview: DocumentPreview) -> None:
        area = QRectF(self._left(None), y, preview.width * self._zoom, laid.drawing.height * self._zoom)
        if laid.strip.is_on_paper:
            painter.fillRect(area.adjusted(0, 0, 0, 1), WHITE)
        elif isinstance(laid.strip.block, Caption):
            area.setLeft(max(area.left(), _EDGE))
            painter.drawText(
                area, Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextDontClip, worded(laid.strip.block.text)
            )

    def _zoom_by(self, factor: float) -> None:
        self._chosen_zoom = min(max(self._chosen_zoom * factor, 0.3), 6)
        self.rescale()
        if self._current:
            self.follow(self._current)

    def _left(self, strip: PreviewStrip | None) -> float:
        """Return where a strip begins in the viewport, or with none, where the paper does."""
        is_centred = self.preview and self.preview.kind is not PageKind.SHEETS
        spare = self.viewport().width() - self.preview.width * self._zoom if self.preview and is_centred else 0
        margin = _PAPER_MARGIN * self._zoom if strip and strip.is_on_paper else 0
        return max(spare / 2, _EDGE) + margin - self.horizontalScrollBar().value()

    def _in_view(self) -> Iterator[tuple[int, float]]:
        """Yield each strip in view with its top in the viewport. The caller may change a strip's height meanwhile."""
        at, y = self._top, -self._offset * self._zoom
        while at < len(self._heights) and y < self.viewport().height():
            yield at, y
            at, y = at + 1, y + self._heights[at] * self._zoom

    def _is_fresh(self, at: int) -> bool:
        return at in self._laid and not self._laid[at].is_stale

    def _lay_out(self, at: int) -> _LaidStrip:
        if not self._is_fresh(at):
            assert self.preview
            strip = self._laid[at].strip if at in self._laid else self.preview.strip(at)
            texts = unit_texts(self._session.library, self._document_id, strip.units, self._session.unsaved)
            width = self.preview.width - 2 * _PAPER_MARGIN
            drawing = BlockSetter(texts, self._fallbacks).blocks([strip.block], width, Backdrop())
            if isinstance(strip.block, Caption):
                drawing.height = (_CAPTION if strip.block.text else _GAP) / self._zoom
            segments = frozenset(each.segment_id for parts in texts.values() for each in parts if each.segment_id)
            self._laid[at], self._heights[at] = _LaidStrip(strip, drawing, segments), drawing.height
        return self._laid[at]

    def _reveal(self, at: int, segment_id: int) -> None:
        laid, height = self._lay_out(at), self.viewport().height() / self._zoom
        area = laid.drawing.area_of(segment_id) or QRectF()
        top = next((y / self._zoom for each, y in self._in_view() if each == at), None)
        is_slide = isinstance(laid.strip.block, Frame)
        if is_slide and area.bottom() < height - _CAPTION / self._zoom:
            self._top, self._offset = at, -_CAPTION / self._zoom
        elif top is None or top + area.top() < 0 or top + area.bottom() > height * 0.9:
            self._top, self._offset = at, area.top() - max(min(height / 3, height - area.height()), 0)
        self._settle()
        self._set_bars()
        bar, width = self.horizontalScrollBar(), self.viewport().width()
        left = self._left(laid.strip) + area.left() * self._zoom
        if left < 0 or left + area.width() * self._zoom > width:
            with self._moving_bars():
                bar.setValue(round(bar.value() + left - max(width - area.width() * self._zoom, 0) / 2))

    def _settle(self) -> None:
        """Make the first strip the one that the top of the view lies in."""
        while self._offset < 0 and self._top > 0:
            self._top -= 1
            self._offset += self._lay_out(self._top).drawing.height
        while self._top < len(self._heights) - 1 and self._offset >= self._heights[self._top]:
            self._top, self._offset = self._top + 1, self._offset - self._heights[self._top]
        self._offset = max(self._offset, 0)

    def _fill(self) -> None:
        """Lay out what is in view. If that takes long, let the window answer keys, and then go on."""
        deadline = time.perf_counter() + _SECONDS_AT_ONCE
        self._settle()
        for at, _ in self._in_view():
            if not self._is_fresh(at) and time.perf_counter() > deadline:
                self._filling.start()
                break
            self._lay_out(at)
        if len(self._laid) > _STRIPS_KEPT:
            self._laid = {at: self._laid[at] for at, _ in self._in_view() if at in self._laid}
        self._set_bars()
        self.viewport().update()

    def _set_bars(self) -> None:
        tables = (each.strip.block for each in self._laid.values() if isinstance(each.strip.block, TableBlock))
        widest = max([self.preview.width if self.preview else 0, *(sum(it.columns) for it in tables if it.is_sheet)])
        above = (sum(self._heights[: self._top]) + self._offset) * self._zoom
        vertical, horizontal = self.verticalScrollBar(), self.horizontalScrollBar()
        for bar, whole, seen in (
            (
                vertical,
                max(sum(self._heights) * self._zoom, above + self.viewport().height()),
                self.viewport().height(),
            ),
            (horizontal, widest * self._zoom + 2 * _EDGE - 1, self.viewport().width()),
        ):
            with self._moving_bars():
                bar.setRange(0, round(min(max(whole - seen, 0), 2e9)))
                bar.setPageStep(seen)
        if not vertical.isSliderDown():
            with self._moving_bars():
                vertical.setValue(round(min(above, 2e9)))

    @contextmanager
    def _moving_bars(self) -> Iterator[None]:
        self._is_moving_bars = True
        try:
            yield
        finally:
            self._is_moving_bars = False
