"""What has been laid out and is ready to be painted. Lengths are in points."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QPainterPath, QPen, QTextLayout, QTransform

from dragoman.formats.preview.blocks import Sides

NO_PEN = QPen(Qt.PenStyle.NoPen)


class SegmentRange(NamedTuple):
    segment_id: int
    start: int  # in the layout's own positions
    end: int


@dataclass(slots=True)
class DrawnLines:
    layout: QTextLayout
    segments: list[SegmentRange]
    clip: QRectF | None = None

    def areas(self) -> Iterator[tuple[int, QRectF]]:
        """Yield each segment's id with its part of each line."""
        for segment_id, start, end in self.segments:
            first, last = (self.layout.lineForTextPosition(at).lineNumber() for at in (start, end - 1))
            for line in map(self.layout.lineAt, range(first, last + 1)):
                stop = line.textStart() + line.textLength()
                runs = line.glyphRuns(max(start, line.textStart()), min(end, stop) - max(start, line.textStart()))
                for run in runs:
                    area = QRectF(run.boundingRect().left(), line.y(), run.boundingRect().width(), line.height())
                    if self.clip and not area.intersects(self.clip):
                        # What a sheet's cell cuts off is marked at that cell's edge.
                        area.moveLeft(
                            self.clip.right() - 24 if area.left() > 0 else self.clip.left() + 24 - area.width()
                        )
                    yield segment_id, area & self.clip if self.clip else area


@dataclass(slots=True)
class DrawnShape:
    path: QPainterPath
    brush: QBrush = field(default_factory=QBrush)
    pen: QPen = field(default_factory=lambda: NO_PEN)
    picture: str = ""
    crop: Sides = 0, 0, 0, 0
    segments: tuple[int, ...] = ()  # of its alternative text

    def areas(self) -> Iterator[tuple[int, QRectF]]:
        return ((segment_id, self.path.boundingRect()) for segment_id in self.segments)


@dataclass(slots=True)
class Drawing:
    """Lines and shapes from back to front, each with the transform that puts it in its place."""

    items: list[tuple[QTransform, DrawnLines | DrawnShape]] = field(default_factory=list)
    height: float = 0

    def add(self, other: "Drawing", x: float, y: float) -> None:
        self.add_transformed(other, QTransform.fromTranslate(x, y))

    def add_transformed(self, other: "Drawing", transform: QTransform) -> None:
        self.items += [(own * transform, item) for own, item in other.items]

    def scaled(self, factor: float) -> "Drawing":
        drawing = Drawing(height=self.height * factor)
        drawing.add_transformed(self, QTransform.fromScale(factor, factor))
        return drawing

    def add_shape(self, shape: DrawnShape) -> None:
        self.items.append((QTransform(), shape))

    def area_of(self, segment_id: int) -> QRectF | None:
        """Return the rectangle around the first place where a segment shows."""
        for transform, item in self.items:
            ids = item.segments if isinstance(item, DrawnShape) else [each.segment_id for each in item.segments]
            if segment_id in ids:
                whole = QRectF()
                for area in (area for each, area in item.areas() if each == segment_id):
                    whole |= transform.mapRect(area)
                return whole
        return None

    def segment_at(self, point: QPointF, reach: float) -> int | None:
        """Return the segment whose text is nearest to a point and within reach, or else that of the picture there."""
        found: list[tuple[float, int]] = []
        for transform, item in reversed(self.items):
            for segment_id, own in item.areas():
                area = transform.mapRect(own)
                across = max(area.left() - point.x(), point.x() - area.right(), 0)
                distance = across + max(area.top() - point.y(), point.y() - area.bottom(), 0)
                if isinstance(item, DrawnLines) and distance <= reach:
                    found.append((distance, segment_id))
                elif not distance:
                    found.append((reach / 2, segment_id))
        return min(found, key=lambda each: each[0])[1] if found else None
