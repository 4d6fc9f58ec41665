"""The scorecard and the effort report."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QDoubleSpinBox

from dragoman.gui.background import tasks
from dragoman.gui.dialogs import files
from dragoman.gui.dialogs.base import Dialog
from dragoman.gui.dialogs.tables import Table
from dragoman.gui.widgets import Choice, label, row
from dragoman.projects.reports.effort import HEADER, METHOD, Effort, effort_report
from dragoman.projects.reports.scorecard import COUNTS_HEADER, Scope, Scorecard, keep_pass_mark, pass_mark_of, scorecard
from dragoman.projects.reports.tables import Report, figure

if TYPE_CHECKING:
    from dragoman.gui.workbench import Workbench

_SCOPES = {Scope.REVIEWED: "Reviewed or marked segments", Scope.ALL: "All translated segments"}


class _ReportDialog(Dialog):
    def __init__(self, bench: "Workbench", title: str, width: int, height: int) -> None:
        super().__init__(bench, title, width, height)
        bench.session.end_typing()
        self._bench = bench
        self._report: Report | None = None
        self.summary = label("Counting…", "strong", wrap=True)
        self._save = self.primary("Save…", self._save_report, closes=False)
        self._save.setEnabled(False)

    def _keep(self, report: Report) -> None:
        self._report = report
        self._save.setEnabled(True)

    def _save_report(self) -> None:
        name = f"{self._bench.session.project.name} {self.windowTitle().lower()}.html"
        kinds = "Web pages (*.html);;Excel workbooks (*.xlsx)"
        task = tasks.Call("dragoman.projects.reports.tables:save_report", report=self._report)
        files.save_as(self, self._bench.desk.jobs, "Save the report", name, kinds, task)


class ScorecardDialog(_ReportDialog):
    def __init__(self, bench: "Workbench") -> None:
        super().__init__(bench, "Scorecard", 1040, 660)
        self.card: Scorecard | None = None
        names: dict[int | None, str] = {document.id: document.name for document in bench.session.documents.values()}
        self.document: Choice[int | None] = Choice("Document", {None: "All documents", **names})
        self.scope = Choice("Evaluated", _SCOPES)
        self.pass_mark = QDoubleSpinBox(maximum=100, singleStep=0.5)
        self.pass_mark.setKeyboardTracking(False)
        self.pass_mark.setAccessibleName("Pass mark")
        self.pass_mark.setValue(pass_mark_of(bench.session.project))
        self._basis = label(role="muted", wrap=True)
        self.counts = Table("Errors by category", dict(zip(COUNTS_HEADER, (0, *[-90] * 5), strict=True)))
        widths = {"No.": -56, "Category": 190, "Severity": 80, "Marked": 0, "Note": 0, "Target now": 0}
        self.errors = Table("Errors", widths, self._go_to)
        choices = row(label("Evaluated"), self.scope, label("Pass mark"), self.pass_mark, None, self.document)
        advice = label("Enter or a double click on an error goes to its segment.", "muted")
        body = self.summary, self._basis, choices, self.counts, self.errors, advice
        self.lay_out(*body, buttons=[self._save], leave="Close")
        self.document.setVisible(len(names) > 1)
        self.errors.setFocus()
        for changed in (self.document.currentIndexChanged, self.scope.activated, self.pass_mark.valueChanged):
            changed.connect(lambda: self._count(self.scope.value))
        self.pass_mark.valueChanged.connect(partial(keep_pass_mark, bench.session.project))
        self._count(None)

    def _count(self, scope: Scope | None) -> None:
        project, document_id, pass_mark = self._bench.session.project, self.document.value, self.pass_mark.value()
        count = partial(scorecard, project=project, document_id=document_id, scope=scope, pass_mark=pass_mark)
        self._bench.desk.reader.ask(self, "scorecard", count, self._show)

    def _show(self, card: Scorecard) -> None:
        self.card = card
        self._keep(card.report())
        self.scope.choose(card.scope)
        self.summary.setText(card.verdict)
        self._basis.setText(card.basis)
        self.counts.fill_with(_shown(card.counts()))
        lines = [
            (error.number, mark.category.name, mark.severity.capitalize(), mark.wording, mark.note, error.target)
            for error in card.errors
            for mark in [error.mark]
        ]
        self.errors.fill_with(lines, "No error has been marked.")

    def _go_to(self, at: int) -> None:
        if self.card:
            self.accept()
            self._bench.jump(self.card.errors[at].segment_id)
            self._bench.panels.show_marks(focus=False)


class EffortDialog(_ReportDialog):
    def __init__(self, bench: "Workbench") -> None:
        super().__init__(bench, "Effort", 1040, 520)
        self._efforts: list[Effort] = []
        self.document: Choice[int] = Choice("Document", {})
        self.document.currentIndexChanged.connect(lambda: self._show())
        headings = ["\n".join(heading.split(" ", 1)) for heading in HEADER]
        self.table = Table("Effort by origin", dict(zip(headings, (0, *[-94] * 8), strict=True)))
        head = row(self.summary, self.document)
        head.setStretch(0, 1)
        self.lay_out(head, self.table, label(METHOD, "muted", wrap=True), buttons=[self._save], leave="Close")
        self.document.hide()
        task = tasks.Call("dragoman.projects.reports.effort:measure_effort", project=bench.session.project)
        bench.desk.jobs.ask(self, "Effort", task, self._take)

    def _take(self, efforts: list[Effort]) -> None:
        self._efforts = efforts
        self._keep(effort_report(self._bench.session.project, efforts))
        self.document.offer({at: each.table().name for at, each in enumerate(efforts)})
        self.document.setVisible(len(efforts) > 1)
        self._show()

    def _show(self) -> None:
        effort = self._efforts[self.document.value]
        self.summary.setText(effort.summary)
        self.table.fill_with(_shown(effort.table().rows))


def _shown(rows: Sequence[Sequence[object]]) -> list[list[str]]:
    return [list(map(figure, cells)) for cells in rows]
