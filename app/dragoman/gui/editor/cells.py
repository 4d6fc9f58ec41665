"""The current segment's source and target, as editors that sit in the grid."""

import json
from collections.abc import Iterable, Sequence
from itertools import zip_longest
from typing import NamedTuple

from PySide6.QtCore import QEvent, QMimeData, QPoint, Qt, Signal
from PySide6.QtGui import (
    QContextMenuEvent,
    QHelpEvent,
    QInputMethodEvent,
    QKeyEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QTextCursor,
    QTextDocument,
    QWheelEvent,
)
from PySide6.QtWidgets import QTextEdit, QToolTip, QWidget

from dragoman.gui import typesetting
from dragoman.gui.keymap import Keymap, is_typing
from dragoman.gui.theme import theme
from dragoman.gui.widgets import tooltip
from dragoman.operations.editor.highlights import Highlight, Line
from dragoman.text.emphasis import Emphasis, added_emphasis
from dragoman.text.emphasising import Selected
from dragoman.text.storage import pack_tags, unpack_text
from dragoman.text.tagged import SHOWN_ADDED_TAGS, Part, Tag, TagKind, Text
from dragoman_models.languages import is_right_to_left

_TAGGED = "application/x-dragoman-text"
_COMMANDING = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier | Qt.KeyboardModifier.MetaModifier
_Move = QTextCursor.MoveOperation
_MAY_WRAP = "\u200b"
_STAND_INS = {TagKind.CONTENT: "\ufffc", TagKind.BREAK: "\n"}
_GREY_OPACITY = 0.75


class _GreyText:
    """Grey text after a cell's own. It is a document apart, so it cannot be saved, copied, searched or undone."""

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
        painter.setOpacity(_GREY_OPACITY)
        typesetting.draw(painter, self._document, 0, self._top, "muted")


class _Correction(NamedTuple):
    """The last automatic change, which can be taken back until anything else is done."""

    text: Text  # afterwards
    cursor_before: int
    cursor_after: int


class CellEditor(QTextEdit):
    typed = Signal()
    letter_typed = Signal()  # by a key or an input method, and not pasted
    loaded = Signal()  # with a text that was not typed
    state_changed = Signal()  # the focus, the input method's letters, or whether it can be edited
    suggested = Signal()  # grey text has come, changed or gone
    grew = Signal()  # by its grey text
    left = Signal(int)  # by the arrow keys, or with 2 and -2 by the page
    typed_read_only = Signal(str)  # letters for a cell that cannot take them
    menu_wanted = Signal(object)

    def __init__(self, parent: QWidget, name: str, language: str, keymap: Keymap) -> None:
        super().__init__(parent, acceptRichText=False, tabChangesFocus=True)
        self.setObjectName("cell")
        self.setAccessibleName(name)
        self._language, self._keymap, self._is_mirrored = language, keymap, is_right_to_left(language)
        self.allowed: Sequence[Tag] = ()  # a pasted tag that the segment does not have is left out
        self.addable = Emphasis.NONE  # and likewise added formatting that its place cannot hold
        self.takes_lines = False
        self.grey = Text()  # a suggestion, shown after the text
        self._typeset_grey: _GreyText | None = None
        self._grey_height = 0.0
        self._is_loading = False
        self._correction: _Correction | None = None
        self._emphasis = typesetting.EmphasisHighlighter(self.document())
        self._highlights: dict[str, list[QTextEdit.ExtraSelection]] = {}
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.viewport().setAutoFillBackground(False)
        self.textChanged.connect(lambda: None if self._is_loading else self.typed.emit())

    @property
    def text(self) -> Text:
        return typesetting.read(self.document())

    @property
    def selection(self) -> Text:
        cursor = self.textCursor()
        return typesetting.read(self.document(), cursor.selectionStart(), cursor.selectionEnd())

    @property
    def selected(self) -> Selected:
        """The whole text, with the selection's two ends counted in characters and tags."""
        cursor = self.textCursor()
        heads = (typesetting.read(self.document(), 0, at) for at in (cursor.selectionStart(), cursor.selectionEnd()))
        return Selected(self.text, *(len(head.plain) + len(head.tags) for head in heads))

    @property
    def before_cursor(self) -> str:
        """The text up to the cursor, with a character for each tag that stands for a word or a break."""
        parts = typesetting.read(self.document(), 0, self.textCursor().position()).parts()
        return "".join(part if isinstance(part, str) else _STAND_INS.get(part.kind, "") for part in parts)

    @property
    def offset(self) -> int:
        """The offset of the cursor, or of the selection's start, in the plain text."""
        return len(typesetting.read(self.document(), 0, self.textCursor().selectionStart()).plain)

    @property
    def under_cursor(self) -> QPoint:
        """The place on the screen for a menu about the cursor."""
        return self.mapToGlobal(self.cursorRect().bottomLeft())

    @property
    def is_composing(self) -> bool:
        """Whether an input method has letters here that are not yet part of the text."""
        return bool(self.textCursor().block().layout().preeditAreaText())

    @property
    def text_height(self) -> float:
        """The height that the text needs. Room that grey text has taken is kept, or the rows below would jump."""
        return max(self.document().size().height(), self._grey_height)

    def suggest(self, grey: Text) -> None:
        """Show grey text after the cell's own."""
        if grey.is_blank and self.grey.is_blank:
            return
        self.grey = grey
        self._typeset_grey = None if grey.is_blank else _GreyText(grey, self._language, self.document())
        self.viewport().update()
        self.suggested.emit()
        if self._typeset_grey and self._typeset_grey.bottom > self._grey_height:
            self._grey_height = self._typeset_grey.bottom
            self.grew.emit()

    def load(self, text: Text) -> None:
        """Replace the text, in a way that counts as no typing and cannot be undone."""
        self._is_loading = True
        self._highlights.clear()
        self._correction = None
        self.setExtraSelections([])
        self.clear()
        typesetting.set_up(self.document(), self._language, theme.text_font)
        cursor = QTextCursor(self.document())
        cursor.beginEditBlock()  # so that the formatting is worked out once
        typesetting.insert(cursor, text.parts())
        cursor.endEditBlock()
        self.document().clearUndoRedoStacks()
        self.moveCursor(_Move.Start)
        self._is_loading, self._grey_height = False, 0
        self.loaded.emit()

    def set_editable(self, editable: bool) -> None:
        flags = Qt.TextInteractionFlag
        readable = flags.TextSelectableByMouse | flags.TextSelectableByKeyboard
        self.setReadOnly(not editable)
        self.setTextInteractionFlags(flags.TextEditorInteraction if editable else readable)
        self.state_changed.emit()

    def highlight(self, kind: str, highlights: Iterable[Highlight]) -> None:
        """Replace the highlights of one kind. They move with the text as it is edited."""
        text, selections = self.text, []
        for highlight in highlights:
            selection = QTextEdit.ExtraSelection()
            selection.cursor = typesetting.cursor_over(self.document(), text, highlight)
            selection.format = typesetting.format_of(highlight.look)
            selections.append(selection)
        if selections or self._highlights.get(kind):
            self._highlights[kind] = selections
            self.setExtraSelections([each for some in self._highlights.values() for each in some])

    def show_line(self, line: Line) -> None:
        if line.text != self.text and not self.is_composing:
            # The next key must still do what was meant, such as replace all that is selected.
            old, cursor = self.toPlainText(), self.textCursor()
            ends = cursor.anchor(), cursor.position()
            self.load(line.text)
            new = self.toPlainText()
            self._select_between(*(_carried_over(end, old, new, is_start=end < max(ends)) for end in ends))
        self.highlight("stored", line.highlights)

    def place_cursor(self, position: int) -> None:
        """Put the cursor at a position of the document, or at the end if the text is shorter."""
        cursor = self.textCursor()
        cursor.setPosition(min(position, self.document().characterCount() - 1))
        self.setTextCursor(cursor)

    def select(self, highlight: Highlight) -> None:
        self.setTextCursor(typesetting.cursor_over(self.document(), self.text, highlight))

    def put(self, parts: Iterable[Part]) -> None:
        """Insert text and tags in place of the selection, as one edit."""
        if self.isReadOnly():
            return
        cursor = self.textCursor()
        cursor.beginEditBlock()
        cursor.removeSelectedText()
        typesetting.insert(cursor, parts)
        cursor.endEditBlock()
        self.setTextCursor(cursor)

    def replace_plain(self, start: int, end: int, new: str) -> None:
        """Replace a stretch of the plain text. Its tags stay round the new words, and the cursor goes after them."""
        text = self.text.replaced(start, end, new)
        self.selectAll()
        self.put(text.parts())
        cursor = self.textCursor()
        cursor.setPosition(typesetting.position_of(text, start + len(new), after_tags=False))
        self.setTextCursor(cursor)

    def rewrite(self, selected: Selected) -> None:
        """Replace the whole text as one edit, and select in the new one."""
        if selected.text != self.text:
            self.selectAll()
            self.put(selected.text.parts())
        atoms = "".join(part if isinstance(part, str) else " " for part in selected.text.parts())
        self._select_between(typesetting.size_of(atoms[: selected.start]), typesetting.size_of(atoms[: selected.end]))

    def correct(self, corrected: str) -> None:
        """Change what stands before the cursor, unless a tag is in the way. Backspace or undo takes it back."""
        typed, cursor = self.before_cursor, self.textCursor()
        differing = (at for at, pair in enumerate(zip_longest(typed, corrected)) if pair[0] != pair[1])
        kept, before = next(differing, len(typed)), cursor.position()
        cursor.setPosition(max(before - typesetting.size_of(typed[kept:]), 0), QTextCursor.MoveMode.KeepAnchor)
        if typesetting.read(self.document(), cursor.position(), before) == Text(typed[kept:]):
            self.setTextCursor(cursor)
            self.put([corrected[kept:]])
            self._correction = _Correction(self.text, before, self.textCursor().position())

    def undo(self) -> None:
        correction, self._correction = self._fresh_correction(), None
        super().undo()
        if correction:
            self.place_cursor(correction.cursor_before)

    def inputMethodEvent(self, event: QInputMethodEvent) -> None:
        super().inputMethodEvent(event)
        # A dead key's quotation mark comes this way.
        if len(event.commitString()) == 1 and not self.is_composing and not self.isReadOnly():
            self.letter_typed.emit()

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent):
            action = self._keymap.action_for(event, mirrored=self._is_mirrored)
            if event.type() is QEvent.Type.ShortcutOverride and (action or is_typing(event)):
                event.accept()
                return True
            # With nothing to take, those keys move the cursor as ever.
            is_idle = self.grey.is_blank and action in map(self._keymap.actions.get, ("take_word", "take_rest"))
            if event.type() is QEvent.Type.KeyPress and action and not is_idle:
                action.trigger()
                return True
        is_handled = super().event(event)
        if event.type() in (QEvent.Type.FocusIn, QEvent.Type.FocusOut, QEvent.Type.InputMethod):
            self.state_changed.emit()
        return is_handled

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self._typeset_grey:
            with QPainter(self.viewport()) as painter:
                self._typeset_grey.draw(painter)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if event.size().width() != event.oldSize().width():
            self._grey_height = 0
            self.suggest(self.grey)

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() is QEvent.Type.ToolTip and isinstance(event, QHelpEvent):
            # Qt would show a tag's label as markup.
            label = self.document().documentLayout().formatAt(event.pos()).toCharFormat().toolTip()
            QToolTip.showText(event.globalPos(), label and tooltip(label), self)
            return True
        return super().viewportEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, modifiers = event.key(), event.modifiers() & ~Qt.KeyboardModifier.KeypadModifier
        is_letter = event.text() and event.text().isprintable() and (not modifiers & _COMMANDING or is_typing(event))
        if key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            # A stray Enter must not put a line break into the client's file.
            if self.takes_lines or modifiers == Qt.KeyboardModifier.ShiftModifier:
                self.put(["\n"])
        elif key == Qt.Key.Key_Backspace and not modifiers and self._fresh_correction():
            self.undo()
        elif is_letter and self.isReadOnly():
            self.typed_read_only.emit(event.text())
        elif key in (Qt.Key.Key_PageUp, Qt.Key.Key_PageDown):
            self.left.emit(2 if key == Qt.Key.Key_PageDown else -2)
        elif key in (Qt.Key.Key_Up, Qt.Key.Key_Down) and not modifiers and self._is_at_edge(key == Qt.Key.Key_Down):
            self.left.emit(1 if key == Qt.Key.Key_Down else -1)
        else:
            before = self.textCursor().position()
            super().keyPressEvent(event)
            if is_letter:
                self._correction = None
                self.letter_typed.emit()
            # Pressed again, these go beyond the line, as Ctrl with them leaves the segment.
            if key in (Qt.Key.Key_Home, Qt.Key.Key_End) and self.textCursor().position() == before:
                is_selecting = modifiers == Qt.KeyboardModifier.ShiftModifier
                mode = QTextCursor.MoveMode.KeepAnchor if is_selecting else QTextCursor.MoveMode.MoveAnchor
                self.moveCursor(_Move.Start if key == Qt.Key.Key_Home else _Move.End, mode)
        event.accept()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if event.reason() is QContextMenuEvent.Reason.Mouse and not self.textCursor().hasSelection():
            self.setTextCursor(self.cursorForPosition(event.pos()))
        self.menu_wanted.emit(event.globalPos())

    def createMimeDataFromSelection(self) -> QMimeData:
        data, selection = QMimeData(), self.selection
        data.setText(selection.spaced())
        data.setData(_TAGGED, json.dumps([selection.plain, pack_tags(selection)]).encode())
        return data

    def canInsertFromMimeData(self, source: QMimeData) -> bool:
        """Accept text, and leave dropped files to the window."""
        is_file = any(url.isLocalFile() for url in source.urls())
        return source.hasFormat(_TAGGED) or (source.hasText() and not is_file)

    def insertFromMimeData(self, source: QMimeData) -> None:
        if source.hasFormat(_TAGGED):
            self.put(self.fitted(unpack_text(*json.loads(bytes(source.data(_TAGGED).data())))))
        else:
            lines = source.text().splitlines()
            self.put(["\n".join(lines) if self.takes_lines else " ".join(line for line in lines if line)])

    def fitted(self, text: Text) -> list[Part]:
        """Return a pasted text with this segment's own tags, and without the tags that it lacks."""
        added = {shown: tag for shown, tag in SHOWN_ADDED_TAGS.items() if added_emphasis(tag) in self.addable}
        own = added | {str(tag): tag for tag in self.allowed}
        return [part if isinstance(part, str) else own.get(str(part), "") for part in text.parts()]

    def _select_between(self, anchor: int, position: int) -> None:
        cursor = self.textCursor()
        cursor.setPosition(anchor)
        cursor.setPosition(position, QTextCursor.MoveMode.KeepAnchor)
        self.setTextCursor(cursor)

    def _fresh_correction(self) -> _Correction | None:
        last, cursor = self._correction, self.textCursor()
        if not last or cursor.hasSelection() or not self.document().isUndoAvailable():
            return None
        return last if (last.cursor_after, last.text) == (cursor.position(), self.text) else None

    def _is_at_edge(self, below: bool) -> bool:
        cursor = self.textCursor()
        cursor.clearSelection()
        top = self.cursorRect(cursor).top()
        return not cursor.movePosition(_Move.Down if below else _Move.Up) or self.cursorRect(cursor).top() == top


def _carried_over(position: int, old: str, new: str, *, is_start: bool) -> int:
    """Return where an end of a selection, or the cursor, is in a new text. A selection takes in what was changed."""
    from rapidfuzz.distance import Levenshtein

    # Qt counts in UTF-16.
    before, after = (memoryview(text.encode("utf-16-le", "surrogatepass")).cast("H").tolist() for text in (old, new))
    if not position or position >= len(before):
        return position and len(after)
    block = next(each for each in Levenshtein.opcodes(before, after) if position < each.src_end)
    if block.tag == "equal":
        return block.dest_start + position - block.src_start
    return block.dest_start if is_start or position == block.src_start else block.dest_end
