"""The menus and their actions, with the keys that the user has chosen and the functions that they call."""

from collections.abc import Callable
from enum import Enum, auto
from functools import partial

from PySide6.QtCore import QKeyCombination, Qt
from PySide6.QtGui import QAction, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu

from dragoman.gui.actions import ACTIONS, MENUS, keys_of
from dragoman.gui.messages import banner_of, guarded
from dragoman.gui.theme import theme
from dragoman.library import preferences
from dragoman_messages.errors import DragomanError

_ALT_GR = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier
# Elsewhere in the window these keys have work of their own.
_ONLY_IN_THE_GRID = ("Return", "Tab", "Ctrl+Right", "Ctrl+Shift+Right", "Alt+Down")
_MIRRORED = {Qt.Key.Key_Left: Qt.Key.Key_Right, Qt.Key.Key_Right: Qt.Key.Key_Left}


class ActionScope(Enum):
    """When an action can be used."""

    WINDOW = auto()  # always
    PROJECT = auto()  # while a project is open, and no job is rewriting it
    SEGMENT = auto()  # likewise; its failure is shown briefly, as a key often does not apply to the current segment


class Keymap:
    def __init__(self, window: QMainWindow) -> None:
        self.actions: dict[str, QAction] = {}
        self._window = window
        self._keys: dict[str, QKeySequence] = {}
        self._handlers: dict[str, tuple[ActionScope, Callable[[], object]]] = {}
        submenus: dict[str, QMenu] = {}
        for title, groups in MENUS.items():
            menu = window.menuBar().addMenu(title)
            for group in groups:
                menu.addSeparator()
                for action in group:
                    made = self.actions[action.name] = QAction(action.title, window)
                    made.triggered.connect(guarded(window, partial(self._run, action.name)))
                    if action.submenu and action.submenu not in submenus:
                        submenus[action.submenu] = menu.addMenu(action.submenu)
                    submenus.get(action.submenu, menu).addAction(made)
                    if action.icon:
                        theme.set_icon(made, action.icon)
        self.bind()

    def handle(self, scope: ActionScope, /, **handlers: Callable[[], object]) -> None:
        """Give actions their functions, by the names that they have in actions.py."""
        assert handlers.keys() <= ACTIONS.keys(), handlers.keys() - ACTIONS.keys()
        self._handlers |= {name: (scope, handler) for name, handler in handlers.items()}

    def forget_project(self) -> None:
        """Drop the functions of a project that has been closed."""
        self._handlers = {name: handler for name, handler in self._handlers.items() if handler[0] is ActionScope.WINDOW}
        self.enable(has_project=False)

    def bind(self) -> None:
        """Give the actions the keys that the settings name."""
        for name, key in keys_of(preferences.SHORTCUT_PRESET.get(), preferences.SHORTCUTS.get()).items():
            action, title = self.actions[name], ACTIONS[name].title
            self._keys[name] = QKeySequence(key)
            action.setShortcut("" if key in _ONLY_IN_THE_GRID else key)
            action.setText(f"{title}\t{self.key(name)}" if key in _ONLY_IN_THE_GRID else title)
            action.setToolTip(title.rstrip("…") + (f" ({self.key(name)})" if key else ""))

    def key(self, name: str) -> str:
        """Return an action's key, named as on the keyboard."""
        return self._keys[name].toString(QKeySequence.SequenceFormat.NativeText).replace("Return", "Enter")

    def enable(self, *, has_project: bool) -> None:
        """Turn on the actions that have a function and can be used now."""
        usable = {name for name, (scope, _) in self._handlers.items() if has_project or scope is ActionScope.WINDOW}
        for name, action in self.actions.items():
            action.setEnabled(name in usable)

    def action_for(self, event: QKeyEvent, *, mirrored: bool = False) -> QAction | None:
        """Return the action of a key. `mirrored` is for right-to-left text, in which the left arrow goes forwards."""
        # A composed letter comes with no key at all.
        if is_typing(event) or not event.key():
            return None
        key = Qt.Key.Key_Return if event.key() == Qt.Key.Key_Enter else Qt.Key(event.key())
        key = _MIRRORED.get(key, key) if mirrored else key
        pressed = QKeySequence(QKeyCombination(event.modifiers() & ~Qt.KeyboardModifier.KeypadModifier, key))
        if pressed.toString() == "Ctrl+Shift+Z" and pressed not in self._keys.values():
            return self.actions["redo"]
        return next((self.actions[name] for name, bound in self._keys.items() if bound == pressed), None)

    def _run(self, name: str) -> None:
        scope, handler = self._handlers[name]
        try:
            handler()
        except DragomanError as error:
            banner_of(self._window).say(error.message, failure=True, brief=scope is ActionScope.SEGMENT)


def is_typing(event: QKeyEvent) -> bool:
    """Tell whether a key makes a letter with AltGr, or with Option on a Mac. That outranks any shortcut."""
    text = event.text()
    held = event.modifiers() & _ALT_GR
    is_made = held == _ALT_GR or (held == Qt.KeyboardModifier.AltModifier and not text.isalnum())
    return bool(text) and text.isprintable() and is_made
