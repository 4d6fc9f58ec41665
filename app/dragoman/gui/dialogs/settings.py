"""The user's own settings."""

from PySide6.QtWidgets import QLineEdit, QSpinBox, QTabWidget, QWidget

from dragoman.gui.background.work import Background
from dragoman.gui.dialogs.base import Dialog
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
from dragoman.pipeline.server import has_key, store_server, stored_server

_THEMES = {"": tr("As the system"), "light": tr("Light"), "dark": tr("Dark")}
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
        pages = {
            tr("General"): self._general(),
            tr("Shortcuts"): self.shortcuts,
            tr("Spelling"): self.spelling,
            tr("My checks"): self.patterns,
            tr("Model server"): self._server(),
        }
        self.tabs = QTabWidget()
        self.tabs.setAccessibleName(tr("Settings"))
        for title, each in pages.items():
            self.tabs.addTab(each, title)
            each.setContentsMargins(0, 14, 0, 0)

        self.lay_out(self.tabs, buttons=[self.primary(tr("Save"), self._save)])

    def show_shortcuts(self) -> None:
        self.tabs.setCurrentWidget(self.shortcuts)

    def show_spelling(self) -> None:
        self.tabs.setCurrentWidget(self.spelling)

    def _general(self) -> QWidget:
        self.author, self.theme = (
            field(tr("Your name"), author()),
            ValueBox(tr("Theme"), _THEMES, preferences.THEME.get()),
        )
        self.text_size = QSpinBox(suffix=tr(" pt"), minimum=TEXT_SIZES[0], maximum=TEXT_SIZES[-1])
        self.text_size.setAccessibleName(tr("Text size"))
        self.text_size.setValue(theme.text_font.pointSize())
        self.minimum = QSpinBox(suffix="%", minimum=40, maximum=100)
        self.minimum.setAccessibleName(tr("Weakest match"))
        self.minimum.setValue(preferences.MINIMUM_MATCH.get())
        self.live = check_box(
            tr("Draft the current segment, and refresh drafts as I confirm"), preferences.LIVE_DRAFTS.get()
        )
        self.by_meaning = check_box(
            tr("Show examples near in meaning, and index for them"), preferences.EXAMPLES_BY_MEANING.get()
        )
        self.completion = check_box(tr("Continue what I type, in grey"), preferences.COMPLETION.get())
        self.aligned = check_box(tr("Light up what the word at the cursor stands for"), preferences.ALIGNED_WORDS.get())
        fields = form(
            (tr("Your name"), self.author),
            (tr("Theme"), self.theme),
            (tr("Text size"), self.text_size),
            (tr("Weakest match shown"), self.minimum),
            (tr("Machine translation"), self.live),
            (tr("Completion"), self.completion),
            (tr("Aligned words"), self.aligned),
            (tr("With no match"), self.by_meaning),
        )
        return page(column(fields, None))

    def _server(self) -> QWidget:
        self._stored = stored = stored_server()
        self.address = field(tr("Address"), stored.address if stored else "", "http://localhost:8080")
        self.model = field(tr("Model"), stored.model if stored else "", tr("Needed only where the server has several"))
        self.key = field(tr("Key"), _STORED_KEY if has_key() else "", tr("Optional"))
        self.key.setEchoMode(QLineEdit.EchoMode.Password)
        fields = form((tr("Address"), self.address), (tr("Model"), self.model), (tr("Key"), self.key))
        return page(column(label(_SERVER, "muted", wrap=True), fields, None, spacing=14))

    def _save(self) -> None:
        self._save_server()
        preferences.AUTHOR.set(self.author.text().strip())
        preferences.THEME.set(self.theme.value)
        preferences.TEXT_SIZE.set(self.text_size.value())
        preferences.MINIMUM_MATCH.set(self.minimum.value())
        preferences.LIVE_DRAFTS.set(self.live.isChecked())
        preferences.COMPLETION.set(self.completion.isChecked())
        preferences.ALIGNED_WORDS.set(self.aligned.isChecked())
        preferences.EXAMPLES_BY_MEANING.set(self.by_meaning.isChecked())
        self.shortcuts.save()
        self.spelling.save()
        self._keymap.bind()
        theme.apply()

    def _save_server(self) -> None:
        server, keep_key = None, self.key.text() == _STORED_KEY
        if address := self.address.text().strip():
            from dragoman_engines.llm.server import Server

            key = "" if keep_key else self.key.text().replace(_STORED_KEY[0], "").strip()
            server = Server(address, self.model.text().strip(), key, self._stored.style if self._stored else "")
            str(server)  # refuses what is no address
        store_server(server, banner_of(self.parentWidget() or self).say, keep_key=keep_key)
        # A running pre-translation would go on sending text to a server that the status line no longer names.
        for job in self._background.running:
            if job.subject and server != self._stored:
                job.stop()
