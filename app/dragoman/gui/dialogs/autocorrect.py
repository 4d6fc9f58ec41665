"""The translator's AutoCorrect list, and whether quotation marks are changed as they are typed."""

from PySide6.QtWidgets import QWidget

from dragoman.gui.dialogs.base import Dialog, bind_keys
from dragoman.gui.dialogs.tables import ValueTable
from dragoman.gui.language import language_name, tr
from dragoman.gui.widgets import button, check_box, field, label, row
from dragoman.library import preferences
from dragoman.operations.editor.autocorrect import autocorrect_entries, remove_autocorrect_entry, save_autocorrect_entry
from dragoman_models.languages import base_language


class AutoCorrectDialog(Dialog):
    def __init__(self, parent: QWidget, language: str, selected: str) -> None:
        super().__init__(
            parent, tr("AutoCorrect for {language}", language=language_name(base_language(language))), 560, 460
        )
        self._language = language
        self.typed = field(tr("What you type"), hint=tr("What you type"))
        self.replacement = field(tr("What it becomes"), selected, tr("What it becomes"))
        widths = {tr("What you type"): 180, tr("What it becomes"): 0}
        self.table: ValueTable[tuple[str, str]] = ValueTable(tr("AutoCorrect"), widths, self._edit)
        bind_keys(self.table, self._delete, "Del")
        wording = tr("Change straight quotation marks and apostrophes as I type")
        self.quotes = check_box(wording, preferences.TYPOGRAPHIC_QUOTES.get())
        self.quotes.toggled.connect(preferences.TYPOGRAPHIC_QUOTES.set)
        adding = row(
            self.typed, label("→", "muted"), self.replacement, self.primary(tr("Add"), self._add, closes=False)
        )
        advice = row(button(tr("Delete"), self._delete), None, label(tr("Backspace takes a change back."), "muted"))
        self.lay_out(adding, self.table, advice, self.quotes, leave=tr("Close"))
        self._read()

    def _read(self) -> None:
        entries = sorted(autocorrect_entries(self._language).items(), key=lambda entry: entry[0].casefold())
        self.table.offer(entries, tuple, tr("Add your usual typos, and short forms for what you type often."))
        self.typed.setFocus()

    def _add(self) -> None:
        save_autocorrect_entry(self._language, self.typed.text(), self.replacement.text())
        self._edit(("", ""))
        self._read()

    def _edit(self, entry: tuple[str, str]) -> None:
        self.typed.setText(entry[0])
        self.replacement.setText(entry[1])
        self.replacement.setFocus()

    def _delete(self) -> None:
        if entry := self.table.chosen:
            remove_autocorrect_entry(self._language, entry[0])
            self._edit(entry)  # so that Add brings it back
            self._read()
