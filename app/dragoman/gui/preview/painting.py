"""Painting what has been laid out."""

from collections.abc import Callable

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QImage, QPainter, QPen

from dragoman.formats.preview.blocks import GREY
from dragoman.gui.preview.drawn import Drawing, DrawnLines, DrawnShape

# A page keeps its own colours in both themes.
_CURRENT, _CURRENT_EDGE, _NO_PICTURE = QColor(64, 140, 255, 72), QColor("#2563c9"), QColor("#eef0f3")


def paint(
    painter: QPainter, drawing: Drawing, current: int | None, picture: Callable[[str], QImage], slide: QRectF | None
) -> None:
    """Paint a drawing, and mark the current segment. Shapes end at a slide's edge, but text is seen to run over it."""
    base, seen = painter.transform(), QRectF(painter.viewport())
    for transform, item in drawing.items:
        own = item.layout.boundingRect() if isinstance(item, DrawnLines) else item.path.controlPointRect()
        if not (transform * base).mapRect(own).adjusted(-400, -4, 400, 4).intersects(seen):
            continue
        painter.save()
        if slide and isinstance(item, DrawnShape):
            painter.setClipRect(slide)
        painter.setTransform(transform * base)
        if isinstance(item, DrawnLines):
            _paint_lines(painter, item, current)
        else:
            _paint_shape(painter, item, current, picture)
        painter.restore()


def _paint_lines(painter: QPainter, lines: DrawnLines, current: int | None) -> None:
    if lines.clip:
        painter.setClipRect(lines.clip)
    lines.layout.draw(painter, QPointF())
    if any(each.segment_id == current for each in lines.segments):
        for area in (area for segment_id, area in lines.areas() if segment_id == current):
            painter.fillRect(area, _CURRENT)


def _paint_shape(painter: QPainter, shape: DrawnShape, current: int | None, picture: Callable[[str], QImage]) -> None:
    area, brush, pen = shape.path.boundingRect(), shape.brush, shape.pen
    if shape.picture and (image := picture(shape.picture)).isNull():
        brush, pen = QBrush(_NO_PICTURE), QPen(QColor(GREY), 0.5)
    elif shape.picture:
        left, top, right, bottom = shape.crop
        across, down = area.width() / max(1 - left - right, 0.01), area.height() / max(1 - top - bottom, 0.01)
        painter.fillPath(shape.path, brush)
        painter.save()
        painter.setClipPath(shape.path, Qt.ClipOperation.IntersectClip)
        painter.drawImage(QRectF(area.left() - left * across, area.top() - top * down, across, down), image)
        painter.restore()
        brush = QBrush()
    painter.setBrush(brush)
    painter.setPen(pen)
    painter.drawPath(shape.path)
    if current in shape.segments:
        painter.setBrush(_CURRENT)
        painter.setPen(QPen(_CURRENT_EDGE, 1.5))
        painter.drawRect(area)
