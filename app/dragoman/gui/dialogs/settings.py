"""The user's own settings."""

from PySide6.QtWidgets import QLineEdit, QSpinBox, QWidget

from dragoman.gui.background.work import Background
from dragoman.gui.dialogs.base import Dialog, tabs
from dragoman.gui.dialogs.look_up import LookUpTab
from dragoman.gui.dialogs.patterns import PatternsTab
from dragoman.gui.dialogs.shortcuts import ShortcutsTab
from dragoman.gui.dialogs.spelling import SpellingTab
from dragoman.gui.keymap import Keymap
from dragoman.gui.language import tr
from dragoman.gui.messages import banner_of
from dragoman.gui.theme import TEXT_SIZES, theme
from dragoman.gui.widgets import ValueBox, check_box, column, field, form, label, page
from dragoman.library import preferences
from dragoman.library.preferences import author
from dragoman.operations.models import save_server
from dragoman.pipeline.server import has_key, stored_server

_THEMES = {"": tr("As the system"), "light": tr("Light"), "dark": tr("Dark")}
_SWITCHES = (
    (
        preferences.LIVE_DRAFTS,
        tr("Machine translation"),
        tr("Draft the current segment, and refresh drafts as I confirm"),
    ),
    (preferences.COMPLETION, tr("Completion"), tr("Continue what I type, in grey")),
    (preferences.ALIGNED_WORDS, tr("Aligned words"), tr("Light up what the word at the cursor stands for")),
    (preferences.WORD_ORIGINS, tr("In drafts"), tr("Frame the words that the match lacks, and mark glossary terms")),
    (preferences.EXAMPLES_BY_MEANING, tr("With no match"), tr("Show examples near in meaning, and index for them")),
)
_SERVER = tr(
    "An LLM on a llama-server, vLLM or Ollama of your own. It is off while the address is empty. A server on another "
    "machine gets a project's text only if that project's settings allow it, and the status line then says so."
)
# Stands in the field for the stored key, so that opening the settings never asks to unlock the keyring.
_STORED_KEY = "•" * 12


class SettingsDialog(Dialog):
    def __init__(self, parent: QWidget, background: Background, keymap: Keymap, language: str) -> None:
        super().__init__(parent, tr("Settings"), 820, 580)
        self._background, self._keymap = background, keymap
        self.shortcuts, self.spelling, self.patterns = ShortcutsTab(), SpellingTab(background, language), PatternsTab()
        self.look_up = LookUpTab(background)
        pages = {
            tr("General"): self._general(),
            tr("Shortcuts"): self.shortcuts,
            tr("Spelling"): self.spelling,
            tr("My checks"): self.patterns,
            tr("Look-up"): self.look_up,
            tr("Model server"): self._server(),
        }
        self.tabs = tabs(tr("Settings"), pages)
        self.lay_out(self.tabs, buttons=[self.primary(tr("Save"), self._save)])

    def show_shortcuts(self) -> None:
        self.tabs.setCurrentWidget(self.shortcuts)

    def show_spelling(self) -> None:
        self.tabs.setCurrentWidget(self.spelling)

    def _general(self) -> QWidget:
        self.author = field(tr("Your name"), author())
        self.theme = ValueBox(tr("Theme"), _THEMES, preferences.THEME.get())
        self.text_size = QSpinBox(suffix=tr(" pt"), minimum=TEXT_SIZES[0], maximum=TEXT_SIZES[-1])
        self.text_size.setAccessibleName(tr("Text size"))
        self.text_size.setValue(theme.text_font.pointSize())
        self.minimum = QSpinBox(suffix="%", minimum=40, maximum=100)
        self.minimum.setAccessibleName(tr("Weakest match shown"))
        self.minimum.setValue(preferences.MINIMUM_MATCH.get())
        fields = form(self.author, self.theme, self.text_size, self.minimum)
        self._switches = []
        for preference, title, text in _SWITCHES:
            box = check_box(text, preference.get())
            fields.addRow(title, box)
            self._switches.append((preference, box))
        return page(column(fields, None))

    def _server(self) -> QWidget:
        stored = stored_server()
        self.address = field(tr("Address"), stored.address if stored else "", "http://localhost:8080")
        self.model = field(tr("Model"), stored.model if stored else "", tr("Needed only where the server has several"))
        self.key = field(tr("Key"), _STORED_KEY if has_key() else "", tr("Optional"))
        self.key.setEchoMode(QLineEdit.EchoMode.Password)
        fields = form(self.address, self.model, self.key)
        return page(column(label(_SERVER, "muted", wrap=True), fields, None, spacing=14))

    def _save(self) -> None:
        self.look_up.save()
        self._save_server()
        preferences.AUTHOR.set(self.author.text().strip())
        preferences.THEME.set(self.theme.value)
        preferences.TEXT_SIZE.set(self.text_size.value())
        preferences.MINIMUM_MATCH.set(self.minimum.value())
        for preference, box in self._switches:
            preference.set(box.isChecked())
        self.shortcuts.save()
        self.spelling.save()
        self._keymap.bind()
        theme.apply()

    def _save_server(self) -> None:
        key = None if self.key.text() == _STORED_KEY else self.key.text().replace(_STORED_KEY[0], "")
        if save_server(self.address.text(), self.model.text(), key, banner_of(self.parentWidget() or self).say):
            # A running pre-translation would go on sending text to a server that the status line no longer names.
            for job in self._background.running:
                if job.subject:
                    job.stop()
