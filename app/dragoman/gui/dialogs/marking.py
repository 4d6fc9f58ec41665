"""Choosing an error's category and severity, in a few keys."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication, QWidget

from dragoman.gui.dialogs.base import Dialog, InputError
from dragoman.gui.dialogs.tables import ValueTable
from dragoman.gui.language import tr, tr_name
from dragoman.gui.widgets import ValueBox, field, form, label, shrinkable
from dragoman.quality.mqm import Category, MqmSeverity, categories_like

_DIGITS = {str(digit): severity for digit, severity in enumerate(MqmSeverity)}
ERROR_SEVERITIES = {
    MqmSeverity.NEUTRAL: tr("Neutral"),
    MqmSeverity.MINOR: tr("Minor"),
    MqmSeverity.MAJOR: tr("Major"),
    MqmSeverity.CRITICAL: tr("Critical"),
}
_MOVING = (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown)


class MarkDialog(Dialog):
    """Asks for an error's category and severity. Letters narrow the categories, and a digit sets the severity."""

    def __init__(
        self,
        parent: QWidget,
        title: str,
        wording: str,
        save: Callable[[Category, MqmSeverity, str], object],
        category: Category,
        severity: MqmSeverity = MqmSeverity.MINOR,
        note: str = "",
    ) -> None:
        super().__init__(parent, title, 560, 540)
        self._save = save
        self.search = field(tr("Category"), hint=tr("Type a category's first letters, and 0 to 3 for the severity"))
        widths = {tr("Category"): 0, tr("Dimension"): 200}
        self.table: ValueTable[Category] = ValueTable(tr("Categories"), widths, lambda _: self._button.click())
        self.table.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        levels = {}
        for key, level in _DIGITS.items():
            name = ERROR_SEVERITIES[level]
            levels[level] = tr("{key}  {name} ({penalty:# point|# points})", key=key, name=name, penalty=level.penalty)
        self.severity = ValueBox(tr("Severity"), levels, severity)
        self.note = field(tr("Note"), note, tr("Optional"))
        self._button = self.primary(tr("Save"), self._finish)
        quoted = shrinkable(label(f"“{' '.join(wording.split())}”", "strong"))
        self.lay_out(quoted, self.search, self.table, form(self.note, self.severity), buttons=[self._button])
        self.search.textEdited.connect(self._narrow)
        self.search.installEventFilter(self)
        self._narrow("")
        self.table.selectRow(self.table.values.index(category))
        self.search.setFocus()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() is QEvent.Type.KeyPress and isinstance(event, QKeyEvent):
            if event.text() in _DIGITS:
                self.severity.choose(_DIGITS[event.text()])
                return True
            if event.key() in _MOVING:
                QApplication.sendEvent(self.table, event)
                return True
        return False

    def _narrow(self, typed: str) -> None:
        found, when_empty = categories_like(typed, tr_name), tr("No category begins like that.")
        self.table.offer(found, lambda each: (tr_name(each.name), tr_name(each.dimension)), when_empty)
        self.table.selectRow(0)

    def _finish(self) -> None:
        if not (category := self.table.chosen):
            raise InputError(tr("Choose a category"))
        self._save(category, self.severity.value, self.note.text())
