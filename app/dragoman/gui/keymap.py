"""The table's actions as Qt's, with the keys that the user has chosen."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QKeyCombination, Qt
from PySide6.QtGui import QAction, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QMainWindow

from dragoman.gui.actions import ACTIONS, MENUS, Action, Owner, keys_of
from dragoman.gui.messages import guarded
from dragoman.gui.theme import theme
from dragoman.library import preferences

_ALT_GR = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier
_SUBMENUS = {"apply": "Apply suggestion", "insert_term": "Insert term"}
# Elsewhere in the window these keys have work of their own.
_ONLY_IN_THE_GRID = ("Return", "Tab", "Ctrl+Right", "Ctrl+Shift+Right", "Alt+Down")
_MIRRORED = {Qt.Key.Key_Left: Qt.Key.Key_Right, Qt.Key.Key_Right: Qt.Key.Key_Left}


class Keymap:
    def __init__(self, window: QMainWindow, run: Callable[[Action], None]) -> None:
        self.actions: dict[str, QAction] = {}
        self._keys: dict[str, QKeySequence] = {}
        for title, groups in MENUS.items():
            menu = window.menuBar().addMenu(title)
            submenus = {}
            for group in groups:
                menu.addSeparator()
                for action in group:
                    made = self.actions[action.name] = QAction(action.title, window)
                    made.triggered.connect(guarded(window, partial(run, action)))
                    if action.number == 1:
                        submenus[action.method] = menu.addMenu(_SUBMENUS[action.method])
                    (submenus[action.method] if action.number else menu).addAction(made)
                    if action.icon:
                        theme.adorn(made, action.icon)
        self.bind()

    def bind(self) -> None:
        for name, key in keys_of(preferences.SHORTCUT_PRESET.get(), preferences.SHORTCUTS.get()).items():
            action, title = self.actions[name], ACTIONS[name].title
            self._keys[name] = QKeySequence(key)
            action.setShortcut("" if key in _ONLY_IN_THE_GRID else key)
            action.setText(f"{title}\t{self.key(name)}" if key in _ONLY_IN_THE_GRID else title)
            action.setToolTip(title.rstrip("…") + (f" ({self.key(name)})" if key else ""))

    def key(self, name: str) -> str:
        """As the keyboard has it."""
        return self._keys[name].toString(QKeySequence.SequenceFormat.NativeText).replace("Return", "Enter")

    def enable(self, *, has_project: bool) -> None:
        for name, action in self.actions.items():
            action.setEnabled(has_project or ACTIONS[name].owner is Owner.WINDOW)

    def action_for(self, event: QKeyEvent, *, mirrored: bool = False) -> QAction | None:
        """`mirrored` is for right-to-left text, in which the left arrow goes forwards."""
        # A composed letter comes with no key at all.
        if is_typing(event) or not event.key():
            return None
        key = Qt.Key.Key_Return if event.key() == Qt.Key.Key_Enter else Qt.Key(event.key())
        key = _MIRRORED.get(key, key) if mirrored else key
        pressed = QKeySequence(QKeyCombination(event.modifiers() & ~Qt.KeyboardModifier.KeypadModifier, key))
        if pressed.toString() == "Ctrl+Shift+Z" and pressed not in self._keys.values():
            return self.actions["redo"]
        return next((self.actions[name] for name, bound in self._keys.items() if bound == pressed), None)


def is_typing(event: QKeyEvent) -> bool:
    """A letter made with AltGr, or with Option on a Mac, outranks any shortcut."""
    text = event.text()
    held = event.modifiers() & _ALT_GR
    is_made = held == _ALT_GR or (held == Qt.KeyboardModifier.AltModifier and not text.isalnum())
    return bool(text) and text.isprintable() and is_made
