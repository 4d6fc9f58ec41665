"""The translator's own checks."""

from PySide6.QtWidgets import QWidget

from dragoman.gui.badges import SEVERITIES
from dragoman.gui.dialogs.base import Dialog
from dragoman.gui.dialogs.choices import LanguageBox
from dragoman.gui.dialogs.tables import Table
from dragoman.gui.widgets import Choice, button, column, field, form, label, row
from dragoman.quality.patterns import Pattern, remove_pattern, save_pattern, saved_patterns

_DEMANDS = {False: "must not have", True: "must have"}


class Patterns(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._patterns: list[Pattern] = []
        widths = {"Message": 0, "The target": 200, "If the source has": 150, "Severity": 90}
        self.table = Table("My checks", widths, lambda at: self._edit(self._patterns[at]))
        new = button("New check…", lambda: self._edit(Pattern("", "")))
        advice = label("Enter or a double click edits one. Changes take effect at once.", "muted")
        self.setLayout(column(self.table, row(new, button("Delete", self._delete), None, advice)))
        self._read()

    def _read(self) -> None:
        self._patterns = saved_patterns()
        lines = [
            (each.message, f"{_DEMANDS[each.required]} {each.target}", each.source, SEVERITIES[each.severity].name)
            for each in self._patterns
        ]
        self.table.fill_with(lines, "Add a client's own rules as regular expressions, such as: never write e-mail.")

    def _delete(self) -> None:
        for at in self.table.selected:
            remove_pattern(self._patterns[at].message)
        self._read()

    def _edit(self, old: Pattern) -> None:
        dialog = Dialog(self, "A check of your own", 600)
        message, demand = field("Message", old.message), Choice("The target", _DEMANDS, old.required)
        target = field("Pattern for the target", old.target, "A regular expression; $1 is the source's first group")
        source = field("Pattern for the source", old.source, "Optional")
        severity = Choice("Severity", {each: sign.name for each, sign in SEVERITIES.items()}, old.severity)
        language = LanguageBox("Target language", old.language)

        def save() -> None:
            only = language.tag if language.currentText().strip() else ""
            save_pattern(Pattern(message.text(), target.text(), source.text(), demand.value, severity.value, only))
            if old.message not in ("", message.text()):
                remove_pattern(old.message)
            self._read()

        fields = form(
            ("Message", message),
            ("The target", row(demand, target)),
            ("If the source has", source),
            ("Severity", severity),
            ("Only in", language),
        )
        dialog.lay_out(fields, buttons=[dialog.primary("Save", save)])
        dialog.open()
