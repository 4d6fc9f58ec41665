"""Grey text after a cell's own. It is a document apart, so it cannot be saved, copied, searched or undone."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QTextCursor, QTextDocument

from dragoman.gui import typesetting
from dragoman.gui.theme import theme
from dragoman.operations.editor.marks import Line
from dragoman.text.tagged import Text

_MAY_WRAP = "\u200b"
_OPACITY = 0.75


class GreyText:
    def __init__(self, text: Text, language: str, after: QTextDocument) -> None:
        """Lay the text out so that its first line goes on from the last line of `after`."""
        width, block = after.textWidth(), after.lastBlock()
        top = after.documentLayout().blockBoundingRect(block).top()
        last = block.layout().lineAt(block.layout().lineCount() - 1)
        # Only the cursor's place shows a trailing space.
        end: float = last.cursorToX(block.length() - 1)[0]  # type: ignore[index]
        is_mirrored = after.defaultTextOption().textDirection() is Qt.LayoutDirection.RightToLeft
        line = Line(Text.of([_MAY_WRAP, *text.parts()]), language)
        self._document = typesetting.typeset(line, theme.text_font, width)
        cursor = QTextCursor(self._document)
        indented = cursor.blockFormat()
        indented.setTextIndent(min(max(last.naturalTextWidth(), width - end if is_mirrored else end), width - 1))
        cursor.setBlockFormat(indented)
        height = self._document.size().height()
        self._top = top + last.y() + last.ascent() - self._document.firstBlock().layout().lineAt(0).ascent()
        self.bottom = self._top + height

    def draw(self, painter: QPainter) -> None:
        painter.setOpacity(_OPACITY)
        typesetting.draw(painter, self._document, 0, self._top, "muted")
