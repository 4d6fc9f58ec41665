"""Laying out paragraphs, tables and frames within a width."""

import math
from collections.abc import Sequence
from itertools import accumulate

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QLinearGradient, QPainterPath, QPen, QTransform

from dragoman.formats.preview.blocks import (
    Block,
    Borders,
    Frame,
    ParagraphBlock,
    Stroke,
    StyledText,
    TableBlock,
)
from dragoman.gui.preview.drawn import NO_PEN, Drawing, DrawnLines, DrawnShape
from dragoman.gui.preview.lines import SCALE, Backdrop, LineRoom, LineSetter, UnitTexts, filled

_BESIDE = 8  # between a floating frame and the text
_SHRINKING = 1, 0.85, 0.7, 0.6, 0.5
_GRID = Stroke("#dcdfe4", 0.5)


class BlockSetter:
    def __init__(self, texts: UnitTexts, fallbacks: tuple[str, ...]) -> None:
        self._texts, self._fallbacks = texts, fallbacks

    def blocks(self, blocks: Sequence[Block], width: float, backdrop: Backdrop, *, wraps: bool = True) -> Drawing:
        whole = Drawing()
        for block in blocks:
            if isinstance(block, ParagraphBlock):
                part = self._paragraph(block, width, backdrop, wraps)
            elif isinstance(block, TableBlock):
                part = self._table(block, width, backdrop)
            elif isinstance(block, Frame):
                part = self._frame(block, backdrop)
            else:
                continue
            if len(blocks) == 1:
                return part
            whole.add(part, 0, whole.height)
            whole.height += part.height
        return whole

    def _paragraph(self, block: ParagraphBlock, width: float, backdrop: Backdrop, wraps: bool) -> Drawing:
        style, drawing, inner = block.style, Drawing(), Drawing()
        backdrop = Backdrop(style.fill) if style.fill else backdrop
        room = LineRoom(
            style.end if style.is_right_to_left else style.start, max(width - style.start - style.end, 12), wraps
        )
        setter, floating, gaps = LineSetter(block, backdrop, self._fallbacks), list[Frame](), list[Drawing]()
        label = [*block.label, StyledText("\t" if style.first < 0 else " ", block.characters)] if block.label else []
        for item, segment_id, is_untranslated in filled([*label, *block.items], self._texts):
            if isinstance(item, StyledText):
                setter.add_text(item, segment_id, is_faded=is_untranslated)
            elif item.floats:
                floating.append(item)
            else:
                scale = min(room.width / item.width, 1) if item.width > 0 else 1
                gaps.append(self._frame(item, backdrop).scaled(scale))
                setter.add_gap(item.width * scale, gaps[-1].height)
        y = max(style.before, 0)
        if floating:
            floats, beside = self._floats(floating, width, backdrop, room)
            drawing.add(floats, 0, y)
            drawing.height = y + floats.height
            room, y = beside or room, y if beside else drawing.height
        lines, height, corners = setter.set(room)
        if style.fill or any(style.borders):
            area = QRectF(room.left + min(style.first, 0), 0, room.width - min(style.first, 0), height)
            _decorate(inner, area.adjusted(-2, 0, 2, 0), style.fill, style.borders)
        inner.items.append((QTransform.fromScale(1 / SCALE, 1 / SCALE), lines))
        for gap, corner in zip(gaps, corners, strict=True):
            inner.add(gap, corner.x(), corner.y())
        drawing.add(inner, 0, y)
        drawing.height = max(drawing.height, y + height + max(style.after, 0))
        return drawing

    def _floats(
        self, frames: list[Frame], width: float, backdrop: Backdrop, room: LineRoom
    ) -> tuple[Drawing, LineRoom | None]:
        """Lay out a paragraph's floating frames, and return with them the room beside them, if that is worth using."""
        drawing, top = Drawing(), min(frame.y for frame in frames)
        left, right, backdrop = width, 0.0, backdrop._replace(is_certain=backdrop.is_certain and len(frames) == 1)
        for frame in frames:
            scale = min(width / frame.width, 1) if frame.width > 0 else 1
            part, x = self._frame(frame, backdrop).scaled(scale), min(max(frame.x, 0), width - frame.width * scale)
            drawing.add(part, x, frame.y - top)
            drawing.height = max(drawing.height, frame.y - top + part.height + 2)
            left, right = min(left, x), max(right, x + frame.width * scale)
        end = room.left + room.width
        start, end = (
            (room.left, min(left - _BESIDE, end)) if left > width - right else (max(right + _BESIDE, room.left), end)
        )
        return drawing, room._replace(left=start, width=end - start) if end - start > width / 3 else None

    def _frame(self, frame: Frame, backdrop: Backdrop) -> Drawing:
        """Lay a frame out at the origin. Text that is too long runs out of it, and the drawing is then higher."""
        backdrop = Backdrop(
            frame.fill or backdrop.colour, backdrop.is_certain and not (frame.children or frame.picture)
        )
        left, top, right, bottom = frame.insets
        across, down = (frame.height, frame.width) if frame.text_rotation else (frame.width, frame.height)
        text = self._text(frame, max(across - left - right, 4), down - top - bottom, backdrop)
        height = frame.height
        if frame.grows and not frame.text_rotation:
            height = down = max(height, text.height + top + bottom)
        drawing, y = Drawing(), top + (down - top - bottom - text.height) * frame.anchor
        turning = _about(QPointF(frame.width / 2, height / 2), frame.rotation)
        segments = tuple(
            dict.fromkeys(it.segment_id for at in frame.units for it in self._texts.get(at, ()) if it.segment_id)
        )
        if frame.fill or frame.stroke or frame.picture or segments:
            shape = DrawnShape(
                _outline(frame, height), _brush(frame, height), _pen(frame.stroke), frame.picture, frame.crop, segments
            )
            drawing.items.append((_about(QPointF(frame.width / 2, height / 2), frame.rotation, frame.flips), shape))
        placing = QTransform.fromTranslate(left + (frame.width - across) / 2, y + (height - down) / 2)
        drawing.add_transformed(
            text, placing * _about(QPointF(frame.width / 2, height / 2), frame.text_rotation) * turning
        )
        is_upright = not (frame.rotation or frame.text_rotation)
        drawing.height = max(height, y + text.height if is_upright and text.items else 0)
        for child in frame.children:
            part = self._frame(child, backdrop)
            drawing.add_transformed(part, QTransform.fromTranslate(child.x, child.y) * turning)
            if child.blocks and part.height > child.height:
                drawing.height = max(drawing.height, child.y + part.height)
        return drawing

    def _text(self, frame: Frame, width: float, height: float, backdrop: Backdrop) -> Drawing:
        for scale in _SHRINKING if frame.shrinks_text else (1,):
            text = self.blocks(frame.blocks, width / scale, backdrop, wraps=frame.wraps)
            if text.height * scale <= height:
                break
        return text.scaled(scale)

    def _table(self, table: TableBlock, width: float, backdrop: Backdrop) -> Drawing:
        total = sum(table.columns)
        scale = 1 if table.is_sheet or total <= width else width / total
        xs = [*accumulate((each * scale for each in table.columns), initial=0.0)]
        heights, placed = [max(row.height, 0) for row in table.rows], []
        for at, row in enumerate(table.rows):
            for cell in row.cells:
                left, right = (xs[min(column, len(xs) - 1)] for column in (cell.column, cell.column + cell.columns))
                inner = max(right - left - cell.insets[0] - cell.insets[2], 4)
                text = self.blocks(
                    cell.blocks, inner, Backdrop(cell.fill) if cell.fill else backdrop, wraps=cell.spill is None
                )
                placed.append((cell, at, min(at + cell.rows, len(heights)), left, right, text))
        for cell, first, last, _, _, text in sorted(placed, key=lambda each: each[2] - each[1]):
            heights[last - 1] += max(text.height + cell.insets[1] + cell.insets[3] - sum(heights[first:last]), 0)
        ys = [*accumulate(heights, initial=0.0)]
        drawing, borders, texts = Drawing(height=ys[-1]), Drawing(), Drawing()
        mirror = (xs[-1] if table.is_sheet else width) if table.is_right_to_left else None
        if table.is_sheet:
            drawing.add_shape(DrawnShape(_rectangle(QRectF(0, 0, xs[-1], ys[-1])), QBrush(Qt.GlobalColor.white)))
            drawing.add_shape(_grid([mirror - x for x in xs] if mirror else xs, ys))
        for cell, first, last, left, right, text in placed:
            area = QRectF(mirror - right if mirror else left, ys[first], right - left, ys[last] - ys[first])
            is_merged = table.is_sheet and cell.columns * cell.rows > 1
            _decorate(drawing, area, cell.fill or ("white" if is_merged else ""), (None,) * 4)
            _decorate(borders, area, "", cell.borders)
            spare = area.height() - cell.insets[1] - cell.insets[3] - text.height
            corner = area.topLeft() + QPointF(cell.insets[0], cell.insets[1] + spare * cell.anchor)
            if cell.spill is not None:
                _clip(
                    text,
                    area.translated(-corner),
                    xs[min(cell.column + cell.columns + cell.spill, len(xs) - 1)] - right,
                    mirror,
                )
            texts.add(text, corner.x(), corner.y())
        drawing.items += borders.items + texts.items
        return drawing


def _clip(text: Drawing, area: QRectF, further: float, mirror: float | None) -> None:
    """Cut the text of a sheet's cell off where the next cell with text begins."""
    area = area.adjusted(-further, 0, 0, 0) if mirror else area.adjusted(0, 0, further, 0)
    for transform, item in text.items:
        if isinstance(item, DrawnLines):
            item.clip = transform.inverted()[0].mapRect(area)


def _about(centre: QPointF, degrees: float, flips: tuple[bool, bool] = (False, False)) -> QTransform:
    transform = QTransform.fromTranslate(centre.x(), centre.y()).rotate(degrees)
    return transform.scale(-1 if flips[0] else 1, -1 if flips[1] else 1).translate(-centre.x(), -centre.y())


def _rectangle(area: QRectF) -> QPainterPath:
    path = QPainterPath()
    path.addRect(area)
    return path


def _grid(xs: list[float], ys: list[float]) -> DrawnShape:
    path = QPainterPath()
    for start, end in [*(((x, 0), (x, ys[-1])) for x in xs), *(((xs[0], y), (xs[-1], y)) for y in ys)]:
        path.moveTo(*start)
        path.lineTo(*end)
    return DrawnShape(path, pen=_pen(_GRID))


def _decorate(drawing: Drawing, area: QRectF, fill: str, borders: Borders) -> None:
    if fill and QColor(fill).isValid():
        drawing.add_shape(DrawnShape(_rectangle(area), QBrush(QColor(fill))))
    if any(borders):
        corners = area.bottomLeft(), area.topLeft(), area.topRight(), area.bottomRight(), area.bottomLeft()
        paths: dict[Stroke, QPainterPath] = {}
        for at, stroke in enumerate(borders):
            if stroke:
                paths.setdefault(stroke, QPainterPath()).moveTo(corners[at])
                paths[stroke].lineTo(corners[at + 1])
        for stroke, path in paths.items():
            drawing.add_shape(DrawnShape(path, pen=_pen(stroke)))


def _pen(stroke: Stroke | None) -> QPen:
    return QPen(QColor(stroke.colour), max(stroke.width, 0.5)) if stroke else NO_PEN


def _brush(frame: Frame, height: float) -> QBrush:
    if not frame.gradient:
        return QBrush(QColor(frame.fill)) if QColor(frame.fill).isValid() else QBrush()
    angle, centre = math.radians(frame.gradient_angle), QPointF(frame.width / 2, height / 2)
    reach = QPointF(centre.x() * math.cos(angle), centre.y() * math.sin(angle))
    gradient = QLinearGradient(centre - reach, centre + reach)
    for position, colour in frame.gradient:
        gradient.setColorAt(min(max(position, 0), 1), QColor(colour))
    return QBrush(gradient)


def _outline(frame: Frame, height: float) -> QPainterPath:
    path, area = QPainterPath(), QRectF(0, 0, frame.width, height)
    if frame.outline == "ellipse":
        path.addEllipse(area)
    elif isinstance(frame.outline, str):
        radius = min(frame.width, height) / 6 if frame.outline == "rounded" else 0
        path.addRoundedRect(area, radius, radius)
    else:
        is_lifted = True
        for step in frame.outline:
            points = [QPointF(x * frame.width, y * height) for x, y in zip(step[::2], step[1::2], strict=False)]
            if len(points) == 3:
                path.cubicTo(*points)
            elif points:
                (path.moveTo if is_lifted else path.lineTo)(points[0])
            is_lifted = not points
    return path
