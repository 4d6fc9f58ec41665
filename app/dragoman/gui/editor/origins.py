"""Showing where a draft's words came from: a frame around the model's own, and a bar under the glossary's terms.

They are drawn behind the text, so they change no line's length, and leave its underlines to findings and spelling.
"""

from collections.abc import Iterator
from functools import lru_cache

from PySide6.QtCore import QObject, QRectF, Qt, Signal
from PySide6.QtGui import QPainter, QTextDocument

from dragoman.assistance.word_origins import DraftSources, OriginSpan, WordOrigin, word_origins
from dragoman.formats.units import Status
from dragoman.gui.editor.session import Session
from dragoman.gui.language import joined, tr
from dragoman.gui.theme import theme
from dragoman.gui.typesetting import position_of
from dragoman.projects.segments import Row
from dragoman.text.tagged import Text

_origins = lru_cache(400)(word_origins)


class DraftOrigins(QObject):
    """Holds what the drafts in view were made from. Their words' origins follow from that at each keystroke."""

    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self._sources: dict[int, DraftSources | None] = {}

    def take(self, sources: dict[int, DraftSources | None]) -> None:
        self._sources |= sources
        self.changed.emit()

    def keep_only(self, ids: list[int]) -> None:
        self._sources = {each: self._sources[each] for each in ids if each in self._sources}
        self.changed.emit()

    def of(self, row: Row) -> list[OriginSpan]:
        sources = self._sources.get(row.id) if row.status is Status.DRAFT else None
        return _origins(self._session.target_of(row).plain, sources) if sources else []

    def marked(self, row: Row) -> list[OriginSpan]:
        """Return the spans to draw. Where the model wrote all the words, a frame would say nothing."""
        follows_match = (sources := self._sources.get(row.id)) and sources.match
        shown = (WordOrigin.GLOSSARY, WordOrigin.MODEL) if follows_match else (WordOrigin.GLOSSARY,)
        return [span for span in self.of(row) if span.origin in shown]

    def legend(self, row: Row) -> str:
        """Say what the marks in this segment mean."""
        origins = {span.origin for span in self.marked(row)}
        return joined(
            tr("Framed words are new") if WordOrigin.MODEL in origins else "",
            tr("Terms are underlined in blue") if WordOrigin.GLOSSARY in origins else "",
        )


def draw_origins(painter: QPainter, document: QTextDocument, text: Text, spans: list[OriginSpan]) -> None:
    """Draw the marks for a document whose top left corner is the painter's origin."""
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    for span in spans:
        start, end = position_of(text, span.start), position_of(text, span.end, after_tags=False)
        for box in _boxes(document, start, end):
            if span.origin is WordOrigin.MODEL:
                painter.setPen(theme.colour("muted", 0.55))
                painter.setBrush(theme.colour("muted", 0.08))
                painter.drawRoundedRect(box.adjusted(-1.5, 0.5, 1.5, -0.5), 3, 3)
            else:
                painter.setPen(Qt.PenStyle.NoPen)
                painter.fillRect(box, theme.colour("accent", 0.12))
                painter.fillRect(QRectF(box.left(), box.bottom(), box.width(), 1), theme.colour("accent"))


def _boxes(document: QTextDocument, start: int, end: int) -> Iterator[QRectF]:
    """Yield a box for each line that has some of the text between two positions, in whole pixels."""
    block = document.findBlock(start)
    while block.isValid() and block.position() < end:
        corner, layout = document.documentLayout().blockBoundingRect(block).topLeft(), block.layout()
        for line in map(layout.lineAt, range(layout.lineCount())):
            first = max(start - block.position(), line.textStart())
            last = min(end - block.position(), line.textStart() + line.textLength())
            # The glyphs show the place in text of either direction, which the cursor's positions do not.
            runs = [run.boundingRect() for run in line.glyphRuns(first, last - first)] if first < last else []
            if runs:
                left, right = min(run.left() for run in runs), max(run.right() for run in runs)
                right = min(right, line.naturalTextRect().right())
                yield QRectF(QRectF(left, line.y(), right - left, line.height()).translated(corner).toRect())
        block = block.next()
