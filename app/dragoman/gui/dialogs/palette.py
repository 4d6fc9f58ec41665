"""The command palette, which finds any action by a few of its letters."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QFrame, QWidget

from dragoman.gui.actions import MENUS, Action
from dragoman.gui.dialogs.tables import ReadOnlyTable
from dragoman.gui.keymap import Keymap
from dragoman.gui.language import tr
from dragoman.gui.widgets import column, field


class CommandPalette(QFrame):
    def __init__(self, window: QWidget, keymap: Keymap) -> None:
        super().__init__(window, Qt.WindowType.Popup)
        self.setObjectName("palette")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._keymap = keymap
        self._found: list[Action] = []
        self.search = field(tr("Command"), hint=tr("Type a command"))
        self.search.textChanged.connect(self._show_matches)
        self.table = ReadOnlyTable(tr("Commands"), {tr("Command"): 0, tr("Menu"): 90, tr("Key"): -170})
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
            self.table.selectRow(at % max(len(self._found), 1))
        else:
            super().keyPressEvent(event)

    def _show_matches(self) -> None:
        words = self.search.text().casefold().split()
        found = [
            (action, menu.replace("&", ""))
            for menu, groups in MENUS.items()
            for action in (action for group in groups for action in group)
            if self._keymap.actions[action.name].isEnabled() and (words or not action.number)
            if all(word in f"{action.title} {action.name} {menu.replace('&', '')}".casefold() for word in words)
        ]
        found.sort(key=lambda each: not each[0].title.casefold().startswith(" ".join(words)))
        self._found = [action for action, _ in found]
        self.table.fill_with(
            [(each.title, menu, self._keymap.key(each.name)) for each, menu in found], tr("No such command")
        )
        self.table.selectRow(0)

    def _run(self) -> None:
        if self._found:
            self.close()
            self._keymap.actions[self._found[self.table.currentIndex().row()].name].trigger()
