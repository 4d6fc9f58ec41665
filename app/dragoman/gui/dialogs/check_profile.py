"""The profile of checks of a project's client: which are off, and which have another severity."""

from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QGridLayout, QScrollArea, QWidget

from dragoman.gui.dialogs.base import Dialog
from dragoman.gui.editor.session import Session
from dragoman.gui.language import tr, tr_name
from dragoman.gui.widgets import ValueBox, button, label, page
from dragoman.operations.quality import change_check_profile
from dragoman.projects.checks.profiles import read_profile
from dragoman.quality.checks import all_checks
from dragoman.quality.profiles import FIXED_CHECKS, CheckLevel

_LEVELS = {
    CheckLevel.DEFAULT: tr("Default"),
    CheckLevel.OFF: tr("Off"),
    CheckLevel.NOTE: tr("Note"),
    CheckLevel.WARNING: tr("Warning"),
    CheckLevel.ERROR: tr("Error"),
}


class CheckProfileDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        project = session.project
        super().__init__(parent, tr("Checks for {name}", name=project.client or project.name), 780, 640)
        self._session, self._profile = session, read_profile(session.library, project)
        self.levels: dict[str, ValueBox[CheckLevel]] = {}
        lines = QGridLayout()
        lines.setHorizontalSpacing(14)
        lines.setColumnStretch(2, 1)
        for at, check in enumerate(sorted(all_checks(), key=lambda it: (it.name in FIXED_CHECKS, tr_name(it.name)))):
            name, is_fixed = tr_name(check.name), check.name in FIXED_CHECKS
            offered = {CheckLevel.DEFAULT: tr("Always on")} if is_fixed else _LEVELS
            level = self.levels[check.name] = _LevelBox(name, offered, self._profile.level_of(check.name))
            level.setEnabled(not is_fixed)
            for place, part in enumerate((label(name), level, label(tr_name(check.summary), "muted", wrap=True))):
                lines.addWidget(part, at, place)
        scrolled = QScrollArea(widgetResizable=True)
        scrolled.setWidget(page(lines))
        whose = tr("This holds for all of this client's projects.")
        if not project.client:
            whose = tr("This project has no client, so this holds for it alone.")
        meaning = tr("An error flags its segment. By default, a check gives each finding the severity that fits it.")
        buttons = [button(tr("All to default"), self._reset), self.primary(tr("Save"), self._save)]
        self.lay_out(label(f"{whose} {meaning}", "muted", wrap=True), scrolled, buttons=buttons)

    def _reset(self) -> None:
        for level in self.levels.values():
            level.choose(CheckLevel.DEFAULT)

    def _save(self) -> None:
        changes = {name: it.value for name, it in self.levels.items() if it.value is not self._profile.level_of(name)}
        if changes:
            self._session.bulk_job(tr("Flagging"), change_check_profile, self._session.project, changes)


class _LevelBox(ValueBox[CheckLevel]):
    def wheelEvent(self, event: QWheelEvent) -> None:
        """Leave the wheel to the list, or scrolling down it would turn checks off unseen."""
        event.ignore()
