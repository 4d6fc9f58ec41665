"""The translator's own checks."""

from PySide6.QtWidgets import QWidget

from dragoman.gui.badges import SEVERITIES
from dragoman.gui.dialogs.base import Dialog
from dragoman.gui.dialogs.choices import LanguageBox
from dragoman.gui.dialogs.tables import ReadOnlyTable
from dragoman.gui.language import tr
from dragoman.gui.widgets import ValueBox, button, column, field, form, label, row
from dragoman.quality.patterns import Pattern, remove_pattern, save_pattern, saved_patterns

_CONDITIONS = {False: tr("must not have"), True: tr("must have")}


class PatternsTab(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._patterns: list[Pattern] = []
        widths = {tr("Message"): 0, tr("The target"): 200, tr("If the source has"): 150, tr("Severity"): 90}
        self.table = ReadOnlyTable(tr("My checks"), widths, lambda at: self._edit(self._patterns[at]))
        new = button(tr("New check…"), lambda: self._edit(Pattern("", "")))
        advice = label(tr("Enter or a double click edits one. Changes take effect at once."), "muted")
        self.setLayout(column(self.table, row(new, button(tr("Delete"), self._delete), None, advice)))
        self._read()

    def _read(self) -> None:
        self._patterns = saved_patterns()
        lines = [(each.message, _rule(each), each.source, SEVERITIES[each.severity].name) for each in self._patterns]
        self.table.fill_with(lines, tr("Add a client's own rules as regular expressions, such as: never write e-mail."))

    def _delete(self) -> None:
        for at in self.table.selected:
            remove_pattern(self._patterns[at].message)
        self._read()

    def _edit(self, old: Pattern) -> None:
        dialog = Dialog(self, tr("A check of your own"), 600)
        message, condition = field(tr("Message"), old.message), ValueBox(tr("The target"), _CONDITIONS, old.required)
        hint = tr("A regular expression; $1 is the source's first group")
        target = field(tr("Pattern for the target"), old.target, hint)
        source = field(tr("Pattern for the source"), old.source, tr("Optional"))
        severity = ValueBox(tr("Severity"), {each: sign.name for each, sign in SEVERITIES.items()}, old.severity)
        language = LanguageBox(tr("Target language"), old.language)

        def save() -> None:
            texts = message.text(), target.text(), source.text()
            new = Pattern(*texts, condition.value, severity.value, language.optional_tag or "")
            save_pattern(new, replacing=old.message)
            self._read()

        rule = (tr("The target"), row(condition, target)), (tr("If the source has"), source)
        fields = form(message, *rule, severity, (tr("Only in"), language))
        dialog.lay_out(fields, buttons=[dialog.primary(tr("Save"), save)])
        dialog.open()


def _rule(pattern: Pattern) -> str:
    if pattern.required:
        return tr("must have {pattern}", pattern=pattern.target)
    return tr("must not have {pattern}", pattern=pattern.target)
