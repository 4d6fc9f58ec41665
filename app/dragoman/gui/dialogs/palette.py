"""Finding a command: the palette, which takes a few of its letters, and the About dialog with the steps of a job."""

from importlib.metadata import version

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QFrame, QWidget

from dragoman.gui.actions import ACTIONS, MENUS, Action
from dragoman.gui.dialogs.base import Dialog
from dragoman.gui.dialogs.tables import ValueTable
from dragoman.gui.keymap import Keymap
from dragoman.gui.language import joined, tr
from dragoman.gui.widgets import column, field, form, label

_MENU_OF = {each.name: menu.replace("&", "") for menu, groups in MENUS.items() for group in groups for each in group}
_STEPS = {
    tr("Open the client's files"): "open_files",
    tr("Quote"): "analyse",
    tr("Draft"): "pretranslate",
    tr("Edit, and confirm"): "confirm",
    tr("Read the risky ones"): "next_risky",
    tr("Check"): "check_all",
    tr("Have it reviewed"): "send_for_review",
    tr("Take the changes in"): "take_review",
    tr("Deliver"): "deliver",
}


class CommandPalette(QFrame):
    def __init__(self, window: QWidget, keymap: Keymap) -> None:
        super().__init__(window, Qt.WindowType.Popup)
        self.setObjectName("palette")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._keymap = keymap
        self.search = field(tr("Command"), hint=tr("Type a command"))
        self.search.textChanged.connect(self._show_matches)
        self.table: ValueTable[Action] = ValueTable(tr("Commands"), {tr("Command"): 0, tr("Menu"): 90, tr("Key"): -170})
        self.table.horizontalHeader().hide()
        self.table.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.table.setStyleSheet("QTableView { border: 0 }")
        self.table.clicked.connect(self._run)
        self.setLayout(column(self.search, self.table, margin=8))
        self.resize(620, 400)
        top_left = window.mapToGlobal(window.rect().topLeft())
        self.move(top_left.x() + (window.width() - self.width()) // 2, top_left.y() + 70)
        self.search.setFocus()
        self._show_matches()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._run()
        elif event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            at = self.table.currentIndex().row() + (1 if event.key() == Qt.Key.Key_Down else -1)
            self.table.selectRow(at % max(len(self.table.values), 1))
        else:
            super().keyPressEvent(event)

    def _show_matches(self) -> None:
        words = self.search.text().casefold().split()
        found = [
            action
            for name, action in ACTIONS.items()
            if self._keymap.actions[name].isEnabled() and (words or not action.number)
            if all(word in f"{action.title} {name} {_MENU_OF[name]}".casefold() for word in words)
        ]
        found.sort(key=lambda action: not action.title.casefold().startswith(" ".join(words)))
        key_of = self._keymap.key
        self.table.offer(
            found, lambda each: (each.title, _MENU_OF[each.name], key_of(each.name)), tr("No such command")
        )
        self.table.selectRow(0)

    def _run(self) -> None:
        if action := self.table.chosen:
            self.close()
            self._keymap.actions[action.name].trigger()


def show_about(parent: QWidget, keymap: Keymap) -> None:
    def command(name: str) -> str:
        return joined(f"{_MENU_OF[name]} > {ACTIONS[name].title.rstrip('…')}", keymap.key(name))

    dialog = Dialog(parent, f"Dragoman {version('dragoman')}", 520)
    steps = form(*((step, label(command(name), "muted")) for step, name in _STEPS.items()))
    note = tr("Open a document together with its memory and glossary. There is no Save: what you type is kept at once.")
    dialog.lay_out(steps, label(note, wrap=True), leave=tr("Close"))
    dialog.open()
