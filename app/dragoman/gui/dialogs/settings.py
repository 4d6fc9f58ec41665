"""The user's own settings."""

from PySide6.QtWidgets import QLineEdit, QSpinBox, QTabWidget, QWidget

from dragoman.gui.desk import Desk
from dragoman.gui.dialogs.base import Dialog
from dragoman.gui.dialogs.patterns import Patterns
from dragoman.gui.dialogs.shortcuts import Shortcuts
from dragoman.gui.dialogs.spelling import Spelling
from dragoman.gui.messages import banner_of
from dragoman.gui.theme import TEXT_SIZES, theme
from dragoman.gui.widgets import Choice, column, field, form, label, page, tick
from dragoman.library import preferences
from dragoman.library.preferences import author
from dragoman.pipeline.server import has_key, store_server, stored_server

_THEMES = {"": "As the system", "light": "Light", "dark": "Dark"}
_SERVER = (
    "An LLM on a llama-server, vLLM or Ollama of your own. It is off while the address is empty. A server on another "
    "machine gets a project's text only if that project's settings allow it, and the status line then says so."
)
# Stands in the field for the stored key, so that opening the settings never asks to unlock the keyring.
_STORED_KEY = "•" * 12


class Settings(Dialog):
    def __init__(self, parent: QWidget, desk: Desk, tab: str, language: str) -> None:
        super().__init__(parent, "Settings", 820, 580)
        self._desk = desk
        self.shortcuts, self.spelling, self.patterns = Shortcuts(), Spelling(desk, language), Patterns()
        pages = {
            "General": self._general(),
            "Shortcuts": self.shortcuts,
            "Spelling": self.spelling,
            "My checks": self.patterns,
            "Model server": self._server(),
        }
        self.tabs = QTabWidget()
        self.tabs.setAccessibleName("Settings")
        for title, each in pages.items():
            self.tabs.addTab(each, title)
            each.setContentsMargins(0, 14, 0, 0)
        self.tabs.setCurrentWidget(pages[tab])
        self.lay_out(self.tabs, buttons=[self.primary("Save", self._save)])

    def _general(self) -> QWidget:
        self.author, self.theme = field("Your name", author()), Choice("Theme", _THEMES, preferences.THEME.get())
        self.text_size = QSpinBox(suffix=" pt", minimum=TEXT_SIZES[0], maximum=TEXT_SIZES[-1])
        self.text_size.setAccessibleName("Text size")
        self.text_size.setValue(theme.text_font.pointSize())
        self.minimum = QSpinBox(suffix="%", minimum=40, maximum=100)
        self.minimum.setAccessibleName("Weakest match")
        self.minimum.setValue(preferences.MINIMUM_MATCH.get())
        self.live = tick("Draft the current segment, and refresh drafts as I confirm", preferences.LIVE_DRAFTS.get())
        self.by_meaning = tick(
            "Show examples near in meaning, and index for them", preferences.EXAMPLES_BY_MEANING.get()
        )
        self.completion = tick("Continue what I type, in grey", preferences.COMPLETION.get())
        self.aligned = tick("Light up what the word at the cursor stands for", preferences.ALIGNED_WORDS.get())
        fields = form(
            ("Your name", self.author),
            ("Theme", self.theme),
            ("Text size", self.text_size),
            ("Weakest match shown", self.minimum),
            ("Machine translation", self.live),
            ("Completion", self.completion),
            ("Aligned words", self.aligned),
            ("With no match", self.by_meaning),
        )
        return page(column(fields, None))

    def _server(self) -> QWidget:
        self._stored = stored = stored_server()
        self.address = field("Address", stored.address if stored else "", "http://localhost:8080")
        self.model = field("Model", stored.model if stored else "", "Needed only where the server has several")
        self.key = field("Key", _STORED_KEY if has_key() else "", "Optional")
        self.key.setEchoMode(QLineEdit.EchoMode.Password)
        fields = form(("Address", self.address), ("Model", self.model), ("Key", self.key))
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
        self._desk.keymap.bind()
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
        for job in self._desk.jobs.running if server != self._stored else ():
            if job.subject:
                job.stop()
