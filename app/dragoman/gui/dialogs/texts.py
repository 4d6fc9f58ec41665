"""Editing stored texts, with their tags written as <1>: a memory's entry, and a segment's source."""

from collections.abc import Callable

from PySide6.QtWidgets import QPlainTextEdit, QWidget

from dragoman.gui.dialogs.base import Dialog, bind_keys
from dragoman.gui.language import language_name, tr
from dragoman.gui.widgets import button, form, label, text_box
from dragoman.memory.entries import Entry
from dragoman.projects.corrected_sources import parse_with_tags
from dragoman.text.tagged import Text


class MemoryEntryDialog(Dialog):
    def __init__(self, parent: QWidget, entry: Entry, save: Callable[[Text, Text], object], note: str = "") -> None:
        super().__init__(parent, tr("Memory entry"), 680, 380)
        texts, like = (entry.source, entry.target), Text("", entry.source.tags + entry.target.tags)
        self.source, self.target = boxes = text_box(tr("Source"), str(texts[0])), text_box(tr("Target"), str(texts[1]))
        saving = self.primary(tr("Save"), lambda: save(*map(_typed, boxes, texts, (like, like))))
        names = map(language_name, (entry.source_language, entry.target_language))
        notes = [label(note, "muted", wrap=True)] if note else []
        self.lay_out(*notes, form(*zip(names, boxes, strict=True)), buttons=[saving])
        bind_keys(self, saving.click, "Ctrl+Return", "Ctrl+Enter")
        self.target.setFocus()


class SourceDialog(Dialog):
    def __init__(
        self, parent: QWidget, source: Text, in_file: Text, offset: int, save: Callable[[Text], object]
    ) -> None:
        """`offset` is where the cursor is to be, in the plain text."""
        super().__init__(parent, tr("Correct the source"), 680, 300)
        self.source = text_box(tr("Source"), str(source))
        cursor = self.source.textCursor()
        before = Text(source.plain[:offset], tuple(tag for tag in source.tags if tag.offset < offset))
        cursor.setPosition(min(len(str(before).encode("utf-16-le")) // 2, self.source.document().characterCount() - 1))
        self.source.setTextCursor(cursor)

        def restore() -> None:
            save(in_file)
            self.accept()

        saving = self.primary(tr("Save"), lambda: save(_typed(self.source, source, source)))
        note = tr("Matches, drafts and the memory use your wording. The client's source stays as it is.")
        buttons = [saving]
        if in_file != source:
            note = "\n".join([note, tr("The file says: {text}", text=str(in_file))])
            buttons.insert(0, button(tr("Use the file's wording"), restore))
        self.lay_out(label(note, "muted", wrap=True), self.source, buttons=buttons)
        bind_keys(self, saving.click, "Ctrl+Return", "Ctrl+Enter")
        self.source.setFocus()


def _typed(box: QPlainTextEdit, text: Text, like: Text) -> Text:
    """Return what a box holds. Qt's plain text would have ordinary spaces for the no-break ones."""
    if not box.document().isModified():
        return text
    return parse_with_tags(box.document().toRawText().replace("\u2029", "\n").replace("\u2028", "\n"), like)
