"""Signs for the characters that do not show: spaces of each kind, tabs, line ends and direction marks."""

import re

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QTextDocument

from dragoman.gui.theme import theme
from dragoman.gui.typesetting import size_of

_WIDE = {" ": "·", "\u00a0": "°", "\u202f": "°", "\u2009": "·", "\u3000": "□", "\t": "→"}
# These have no width, and get a flag that points the way that they make the text run.
_FLAGS = dict.fromkeys("\u200e\u202a\u202d\u2066", 1) | dict.fromkeys("\u200f\u061c\u202b\u202e\u2067", -1)
_FLAGS |= dict.fromkeys("\u202c\u2068\u2069\u200b\u00ad\u2060", 0)
_UNSEEN = re.compile(f"[{''.join([*_WIDE, *_FLAGS])}]")
_CENTRED = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip


def draw_spaces(painter: QPainter, document: QTextDocument, left: float, top: float) -> None:
    painter.save()
    painter.setFont(theme.text_font)
    painter.setPen(theme.colour("accent"))
    block = document.begin()
    while block.isValid():
        layout, text = block.layout(), block.text()
        corner = layout.position() + QPointF(left, top)
        for found in _UNSEEN.finditer(text):
            at = size_of(text[: found.start()])
            if not (line := layout.lineForTextPosition(at)).isValid():
                continue
            start, end = (line.cursorToX(at, edge)[0] for edge in (line.Edge.Leading, line.Edge.Trailing))  # type: ignore[index]
            box = QRectF(start, line.y(), end - start, line.height()).normalized().translated(corner)
            if found[0] in _WIDE:
                painter.drawText(box, _CENTRED, _WIDE[found[0]])
            else:
                painter.drawLine(box.topLeft(), box.bottomLeft())
                painter.fillRect(
                    QRectF(box.left(), box.top(), 5 * _FLAGS[found[0]], 3).normalized(), theme.colour("accent")
                )
        if block.next().isValid() and layout.lineCount():
            last = layout.lineAt(layout.lineCount() - 1)
            painter.drawText(corner + QPointF(last.naturalTextRect().right(), last.y() + last.ascent()), "↵")
        block = block.next()
    painter.restore()
