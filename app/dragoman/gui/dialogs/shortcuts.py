"""Choosing a preset of shortcuts, and changing single keys."""

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QKeySequenceEdit, QWidget

from dragoman.gui.actions import ACTIONS, PRESETS, keys_of
from dragoman.gui.dialogs.base import InputError
from dragoman.gui.dialogs.tables import ValueTable
from dragoman.gui.language import tr
from dragoman.gui.messages import banner_of, guarded
from dragoman.gui.widgets import ValueBox, button, column, field, label, row
from dragoman.library import preferences

_TYPING_KEYS = {"Space", "Backspace", "Del", "Left", "Right", "Home", "End", "Esc"}


class ShortcutsTab(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._own_keys = preferences.SHORTCUTS.get()
        presets = {name: tr("Like {tool}", tool=name) for name in PRESETS} | {"Dragoman": tr("Dragoman's own")}
        self.preset = ValueBox(tr("Preset"), presets, preferences.SHORTCUT_PRESET.get())
        self.preset.currentIndexChanged.connect(lambda: self._show_keys())
        self.search = field(tr("Find a command"), hint=tr("Find a command or key"))
        self.search.textChanged.connect(lambda: self._show_keys())
        self.key = QKeySequenceEdit(maximumSequenceLength=1)
        self.key.setAccessibleName(tr("New key"))
        self.key.editingFinished.connect(guarded(self, self._take_key))
        widths = {tr("Command"): 0, tr("Key"): 240}
        self.table: ValueTable[str] = ValueTable(tr("Shortcuts"), widths, lambda _: self.key.setFocus())
        buttons = button(tr("No key"), lambda: self._assign("")), button(tr("Back to the preset"), self._reset)
        self.setLayout(column(row(self.search, self.preset), self.table, row(label(tr("New key")), self.key, *buttons)))
        self._show_keys()

    def save(self) -> None:
        preferences.SHORTCUT_PRESET.set(self.preset.value)
        preferences.SHORTCUTS.set(self._own_keys)

    def _show_keys(self) -> None:
        keys, wanted = keys_of(self.preset.value, self._own_keys), self.search.text().casefold()
        lines = {
            name: (ACTIONS[name].title, QKeySequence(key).toString(QKeySequence.SequenceFormat.NativeText))
            for name, key in keys.items()
        }
        found = [name for name, line in lines.items() if wanted in " ".join(line).casefold()]
        self.table.offer(found, lines.__getitem__, tr("No command has that name or key."))

    def _take_key(self) -> None:
        key = self.key.keySequence().toString().replace("Enter", "Return").replace("Num+", "")
        self.key.clear()
        if not key:
            return
        if "Ctrl+Alt+" in key and len(key.rpartition("+")[2]) <= 1:
            raise InputError(tr("{key} is how Windows reports AltGr, with which many keyboards make letters", key=key))
        if len(bare := key.removeprefix("Shift+")) == 1 or bare in _TYPING_KEYS:
            raise InputError(tr("{key} is needed for typing", key=key))
        self._assign(key)
        self.table.setFocus()

    def _assign(self, key: str) -> None:
        if name := self.table.chosen:
            for other, bound in keys_of(self.preset.value, self._own_keys).items():
                if key and bound == key and other != name:
                    self._own_keys[other] = ""
                    taken = tr("{key} is no longer the key of: {command}", key=key, command=ACTIONS[other].title)
                    banner_of(self).say(taken, brief=True)
            self._own_keys[name] = key
        self._show_keys()

    def _reset(self) -> None:
        self._own_keys = {}
        self._show_keys()
