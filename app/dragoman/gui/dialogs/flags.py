"""What a flag is to mean: the scorer, the share of bad drafts that may go unflagged, and the reading that it costs."""

from typing import TYPE_CHECKING

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from dragoman.gui.background.work import Background
from dragoman.gui.dialogs.base import Dialog
from dragoman.gui.dialogs.tables import Cells, ValueTable
from dragoman.gui.editor.session import Session
from dragoman.gui.language import tr, worded
from dragoman.gui.widgets import ValueBox, button, form, label, row
from dragoman.operations.delivery import check_project
from dragoman.operations.quality import FlagChoices, adapt_flags, draw_sample, flag_choices
from dragoman.quality import flagging
from dragoman_models.catalogue import ModelKind
from dragoman_models.installed import installed_models

if TYPE_CHECKING:
    from dragoman.projects.checks.sampling import ReadingCost

_MEANING = tr(
    "A draft is seriously wrong if 30% of it or more has to be edited. Choose how many of those may go unflagged. "
    "The figures are for this project's untouched drafts, and the choice holds for all projects."
)
_SAMPLE = tr("Unflagged rows get less attention, so the flags learn only from a random sample that you read closely.")


class FlagsDialog(Dialog):
    sample_drawn = Signal(int)  # the number of its unread segments

    def __init__(self, parent: QWidget, background: Background, session: Session) -> None:
        super().__init__(parent, tr("Risk flags"), 720, 510)
        self._parent, self._background, self._session = parent, background, session
        scorers = {flagging.BUILT_IN: tr("The built-in risk model")} | {
            each.id: each.id if each.commercial else tr("{model}, not for paid work", model=each.id)
            for each in installed_models(ModelKind.COMET)
        }
        self.scorer = ValueBox(tr("Scorer"), scorers, flagging.scorer_name())
        figures = {tr("Flagged"): -90, tr("Of all"): -80, tr("Words to read"): -120}
        widths = {tr("Seriously wrong drafts left unflagged"): 0} | figures
        self.table: ValueTable[ReadingCost] = ValueTable(tr("Choices"), widths)
        self.basis = label(wrap=True)
        sample = row(label(_SAMPLE, "muted", wrap=True), button(tr("Read a sample"), self._draw_sample), stretch=[1])
        body = form(self.scorer), label(_MEANING, "muted", wrap=True), self.table, self.basis, sample
        self.lay_out(*body, buttons=[self.primary(tr("Save"), self._save)])
        background.query(self, flag_choices, session.project).then(self._show)

    def _show(self, choices: FlagChoices) -> None:
        def cells(cost: "ReadingCost") -> Cells:
            name = tr("At most {share:.0%}", share=cost.missed) if cost.missed else tr("The default")
            return name, f"{cost.flagged:,}", f"{cost.share:.0%}", f"{cost.words:,}"

        self.table.offer(choices.costs, cells)
        self.table.selectRow(choices.chosen)
        self.basis.setText(worded(choices.calibration.summary))

    def _save(self) -> None:
        if cost := self.table.chosen:
            flagging.set_missed_share(cost.missed)
        if self.scorer.value == flagging.scorer_name():
            self._background.job(self._parent, tr("Flagging"), adapt_flags, self._session.project)
        else:
            flagging.choose_scorer(self.scorer.value)
            self._background.job(self._parent, tr("Flagging"), check_project, self._session.project, rescore=True)
        self._session.settings_changed.emit()

    def _draw_sample(self) -> None:
        def show(unread: list[int]) -> None:
            self._save()
            self.accept()
            self.sample_drawn.emit(len(unread))

        self._background.job(self, tr("Drawing"), draw_sample, self._session.project).then(show)
