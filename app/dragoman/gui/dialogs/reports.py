"""The scorecard and the effort report."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QDoubleSpinBox, QWidget

from dragoman.gui.background.work import Background
from dragoman.gui.dialogs import files
from dragoman.gui.dialogs.base import Dialog
from dragoman.gui.dialogs.marking import ERROR_SEVERITIES
from dragoman.gui.dialogs.tables import Cells, ReadOnlyTable, ValueTable
from dragoman.gui.editor.session import Session
from dragoman.gui.language import tr, tr_name, worded
from dragoman.gui.widgets import ValueBox, label, row
from dragoman.operations.reports import measure_effort, save_report
from dragoman.projects.reports.effort import Effort, effort_report
from dragoman.projects.reports.scorecard import (
    CountedError,
    Scorecard,
    ScorecardScope,
    keep_pass_mark,
    pass_mark_of,
    scorecard,
)
from dragoman.projects.reports.tables import Report, figure

_SCOPES = {
    ScorecardScope.REVIEWED: tr("Reviewed or marked segments"),
    ScorecardScope.ALL: tr("All translated segments"),
}
_EFFORT_FIGURES = (
    tr("Segments"),
    tr("Words"),
    tr("Unchanged\nsegments"),
    tr("Unchanged\nwords"),
    tr("Character\nedits"),
    tr("Characters\nedited %"),
    tr("Word\nedits"),
    tr("Words\nedited %"),
)
_EFFORT_METHOD = tr(
    "Confirmed segments, against the text that each began as. Words are those of the source. An edit is one "
    "insertion, deletion or replacement in the target, and its share is of the longer of the two texts. "
    "Tags do not count."
)


class _ReportDialog(Dialog):
    def __init__(self, parent: QWidget, background: Background, session: Session, title: str, height: int) -> None:
        super().__init__(parent, title, 1040, height)
        session.end_typing()
        self._background, self._session = background, session
        self._report: Report | None = None
        self.summary = label(tr("Counting…"), "strong", wrap=True)
        self._save = self.primary(tr("Save…"), self._save_report, closes=False)
        self._save.setEnabled(False)

    def _keep(self, report: Report, name: str) -> None:
        """Allow saving this report, by default under this name."""
        self._report, self._file_name = report, f"{name}.html"
        self._save.setEnabled(True)

    def _save_report(self) -> None:
        kinds = tr("Web pages (*.html);;Excel workbooks (*.xlsx)")
        if self._report and (path := files.choose_new_file(self, tr("Save the report"), self._file_name, kinds)):
            job = self._background.job(self, tr("Saving"), save_report, self._report, path, replace=True)
            job.then(lambda _: self.say_saved(path))


class ScorecardDialog(_ReportDialog):
    segment_chosen = Signal(int)

    def __init__(self, parent: QWidget, background: Background, session: Session) -> None:
        super().__init__(parent, background, session, tr("Scorecard"), 660)
        names: dict[int | None, str] = {document.id: document.name for document in session.documents.values()}
        self.document: ValueBox[int | None] = ValueBox(tr("Document"), {None: tr("All documents"), **names})
        self.scope = ValueBox(tr("Evaluated"), _SCOPES)
        self.pass_mark = QDoubleSpinBox(maximum=100, singleStep=0.5)
        self.pass_mark.setKeyboardTracking(False)
        self.pass_mark.setAccessibleName(tr("Pass mark"))
        self.pass_mark.setValue(pass_mark_of(session.project))
        self._basis = label(role="muted", wrap=True)
        figures = dict.fromkeys([*ERROR_SEVERITIES.values(), tr("Penalty")], -90)
        self.counts = ReadOnlyTable(tr("Errors by category"), {tr("Category"): 0} | figures)
        widths = {tr("No."): -56, tr("Category"): 190, tr("Severity"): 80}
        widths |= {tr("Marked"): 0, tr("Note"): 0, tr("Target now"): 0}
        self.errors = ValueTable(tr("Errors"), widths, self._go_to)
        choices = row(label(tr("Evaluated")), self.scope, label(tr("Pass mark")), self.pass_mark, None, self.document)
        advice = label(tr("Enter or a double click on an error goes to its segment."), "muted")
        body = self.summary, self._basis, choices, self.counts, self.errors, advice
        self.lay_out(*body, buttons=[self._save], leave=tr("Close"))
        self.document.setVisible(len(names) > 1)
        self.errors.setFocus()
        for changed in (self.document.currentIndexChanged, self.scope.activated, self.pass_mark.valueChanged):
            changed.connect(lambda: self._count(self.scope.value))
        self.pass_mark.valueChanged.connect(partial(keep_pass_mark, session.project))
        self._count(None)

    def _count(self, scope: ScorecardScope | None) -> None:
        choices = self._session.project, self.document.value, scope, self.pass_mark.value()
        self._background.query(self, scorecard, *choices).then(self._show)

    def _show(self, card: Scorecard) -> None:
        def cells(error: CountedError) -> Cells:
            mark, severity = error.mark, ERROR_SEVERITIES[error.mark.severity]
            return error.number, tr_name(mark.category.name), severity, mark.wording, mark.note, error.target

        self._keep(card.report(), tr("{project} scorecard", project=self._session.project.name))
        self.scope.choose(card.scope)
        self.summary.setText(worded(card.verdict))
        self._basis.setText(worded(card.basis))
        self.counts.fill_with(_shown(card.counts()))
        self.errors.offer(card.errors, cells, tr("No error has been marked."))

    def _go_to(self, error: CountedError) -> None:
        self.accept()
        self.segment_chosen.emit(error.segment_id)


class EffortDialog(_ReportDialog):
    def __init__(self, parent: QWidget, background: Background, session: Session) -> None:
        super().__init__(parent, background, session, tr("Effort"), 520)
        self._efforts: list[Effort] = []
        self.document: ValueBox[int] = ValueBox(tr("Document"), {})
        self.document.currentIndexChanged.connect(lambda: self._show())
        self.table = ReadOnlyTable(tr("Effort by origin"), {tr("Origin"): 0} | dict.fromkeys(_EFFORT_FIGURES, -94))
        head, method = row(self.summary, self.document, stretch=[1]), label(_EFFORT_METHOD, "muted", wrap=True)
        self.lay_out(head, self.table, method, buttons=[self._save], leave=tr("Close"))
        self.document.hide()
        background.job(self, tr("Effort"), measure_effort, session.project).then(self._take).tied_to(self)

    def _take(self, efforts: list[Effort]) -> None:
        self._efforts, project = efforts, self._session.project
        self._keep(effort_report(project, efforts), tr("{project} effort", project=project.name))
        self.document.offer({at: each.document or tr("All documents") for at, each in enumerate(efforts)})
        self.document.setVisible(len(efforts) > 1)
        self._show()

    def _show(self) -> None:
        effort = self._efforts[self.document.value]
        self.summary.setText(worded(effort.summary))
        self.table.fill_with(_shown(effort.table().rows))


def _shown(rows: Sequence[Sequence[object]]) -> list[list[str]]:
    return [[tr_name(cell) if isinstance(cell, str) else figure(cell) for cell in cells] for cells in rows]
