"""The whole document as a strip beside the scroll bar, showing where the trouble lies."""

from collections.abc import Iterable

from PySide6.QtCore import Qt
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from dragoman.gui.editor.grid import Grid
from dragoman.gui.language import tr
from dragoman.gui.theme import theme

_WIDTH = 14
_REACH = 4  # pixels within which a click is on a mark


class RiskStrip(QWidget):
    """Draws a full bar for a risky segment, and half a bar for one with a warning."""

    def __init__(self, grid: Grid) -> None:
        super().__init__()
        self.setAccessibleName(tr("Risky segments in the document"))
        self.setToolTip(tr("Risky segments and warnings"))
        self._grid = grid
        self.risky: list[int] = []  # places among the rows that are shown
        self.warned: list[int] = []
        # The marks' heights, with the scale that they are for. The strip is painted again at every move.
        self._marks: tuple[tuple[int, float], set[int], set[int]] | None = None
        self.setFixedWidth(_WIDTH)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        grid.moved.connect(self.update)

    def show_ids(self, risky: Iterable[int], warned: Iterable[int]) -> None:
        shown = self._grid.segments.shown
        self.risky, self.warned = ([shown.places[at] for at in ids if at in shown.places] for ids in (risky, warned))
        self._marks = None
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self._marks or self._marks[0] != self._scale():
            self._marks = self._scale(), self._heights(self.warned), self._heights(self.risky)
        _, warned, risky = self._marks
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), theme.colour("window"))
            painter.fillRect(0, 0, 1, self.height(), theme.colour("line"))
            for heights, name, width in ((warned, "caution", 5), (risky, "bad", _WIDTH - 4)):
                colour = theme.colour(name)
                for y in heights:
                    painter.fillRect(3, y - 1, width, 3, colour)
            for y in self._heights([self._grid.at] if self._grid.at >= 0 else []):
                painter.fillRect(1, y, _WIDTH, 1, theme.colour("accent"))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        top, step = self._scale()
        at = int((event.position().y() - top) / step)
        nearest = min((*self.risky, *self.warned), key=lambda place: abs(place - at), default=at)
        self._grid.go(nearest if abs(nearest - at) * step <= _REACH else at)
        self._grid.setFocus()

    def _scale(self) -> tuple[int, float]:
        top = self._grid.horizontalHeader().height()
        return top, max(self.height() - top, 1) / max(len(self._grid.segments.shown.ids), 1)

    def _heights(self, places: Iterable[int]) -> set[int]:
        top, step = self._scale()
        return {int(top + (place + 0.5) * step) for place in places}
