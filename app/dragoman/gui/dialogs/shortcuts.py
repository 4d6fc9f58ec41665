"""Choosing a preset of shortcuts, and changing single keys."""

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QKeySequenceEdit, QWidget

from dragoman.gui.actions import ACTIONS, PRESETS, keys_of
from dragoman.gui.dialogs.tables import Table
from dragoman.gui.messages import banner_of, guarded
from dragoman.gui.widgets import Choice, button, column, field, label, row
from dragoman.library import preferences
from dragoman_messages.errors import DragomanError

_TYPING_KEYS = {"Space", "Backspace", "Del", "Left", "Right", "Home", "End", "Esc"}


class Shortcuts(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._own = preferences.SHORTCUTS.get()
        self._names: list[str] = []
        self.preset = Choice("Preset", {name: f"Like {name}" for name in PRESETS} | {"Dragoman": "Dragoman's own"})
        self.preset.choose(preferences.SHORTCUT_PRESET.get())
        self.preset.currentIndexChanged.connect(lambda: self._list())
        self.search = field("Find a command", hint="Find a command or key")
        self.search.textChanged.connect(lambda: self._list())
        self.key = QKeySequenceEdit(maximumSequenceLength=1)
        self.key.setAccessibleName("New key")
        self.key.editingFinished.connect(guarded(self, self._take_key))
        self.table = Table("Shortcuts", {"Command": 0, "Key": 240}, lambda _: self.key.setFocus())
        self.table.setSelectionMode(Table.SelectionMode.SingleSelection)
        buttons = button("No key", lambda: self._give("")), button("Back to the preset", self._reset)
        self.setLayout(column(row(self.search, self.preset), self.table, row(label("New key"), self.key, *buttons)))
        self._list()

    def save(self) -> None:
        preferences.SHORTCUT_PRESET.set(self.preset.value)
        preferences.SHORTCUTS.set(self._own)

    def _list(self) -> None:
        keys, wanted = keys_of(self.preset.value, self._own), self.search.text().casefold()
        lines = {
            name: (ACTIONS[name].title, QKeySequence(key).toString(QKeySequence.SequenceFormat.NativeText))
            for name, key in keys.items()
        }
        self._names = [name for name, line in lines.items() if wanted in " ".join(line).casefold()]
        self.table.fill_with([lines[name] for name in self._names], "No command has that name or key.")

    def _take_key(self) -> None:
        key = self.key.keySequence().toString().replace("Enter", "Return").replace("Num+", "")
        self.key.clear()
        if not key:
            return
        if "Ctrl+Alt+" in key and len(key.rpartition("+")[2]) <= 1:
            raise DragomanError(f"{key} is how Windows reports AltGr, with which many keyboards make letters")
        if len(bare := key.removeprefix("Shift+")) == 1 or bare in _TYPING_KEYS:
            raise DragomanError(f"{key} is needed for typing")
        self._give(key)
        self.table.setFocus()

    def _give(self, key: str) -> None:
        for name in (self._names[at] for at in self.table.selected):
            for other, bound in keys_of(self.preset.value, self._own).items():
                if key and bound == key and other != name:
                    self._own[other] = ""
                    banner_of(self).say(f"{key} is no longer the key of: {ACTIONS[other].title}", brief=True)
            self._own[name] = key
        self._list()

    def _reset(self) -> None:
        self._own = {}
        self._list()
