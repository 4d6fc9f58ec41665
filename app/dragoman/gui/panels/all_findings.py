"""The findings of the whole project, as a list that follows the translator's edits."""

from collections import Counter
from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from dragoman.gui.badges import SEVERITIES
from dragoman.gui.dialogs import files
from dragoman.gui.dialogs.base import bind_keys
from dragoman.gui.dialogs.tables import Cells, ReadOnlyTable
from dragoman.gui.editor.grid import Grid
from dragoman.gui.keymap import ActionScope, Keymap
from dragoman.gui.language import joined, tr, tr_name
from dragoman.gui.messages import banner_of
from dragoman.gui.widgets import ValueBox, button, column, label, row, shrinkable, timer
from dragoman.operations.delivery import report_findings
from dragoman.operations.editor.edits import run_edit
from dragoman.projects.checks.checking import dismiss_findings
from dragoman.projects.checks.listing import (
    FindingsList,
    FindingsOrder,
    ListedFinding,
    WantedFindings,
    list_findings,
    unpack_listed,
)
from dragoman.projects.segments import rows
from dragoman.quality.findings import Severity

_PAUSE = 300  # milliseconds between one reading of the list and the next
_MOST_AT_ONCE = 200  # more are dismissed by a job
# The severities that are shown, and whether it is the dismissed findings.
_SHOWN = {
    (frozenset(Severity), False): tr("All severities"),
    (frozenset({Severity.ERROR}), False): tr("Errors"),
    (frozenset({Severity.ERROR, Severity.WARNING}), False): tr("Errors and warnings"),
    (frozenset({Severity.WARNING}), False): tr("Warnings"),
    (frozenset({Severity.NOTE}), False): tr("Notes"),
    (frozenset(Severity), True): tr("Dismissed"),
}


class AllFindingsPanel(QWidget):
    finding_chosen = Signal(object)  # its segment is the current one by then

    def __init__(self, grid: Grid, keymap: Keymap) -> None:
        super().__init__()
        self._grid, self._session = grid, grid.session
        self.listed: list[ListedFinding] = []
        self._shown = WantedFindings()
        self._is_outdated = True
        self._typed_in: int | None = None
        self.severity = ValueBox(tr("Severity"), _SHOWN)
        self.kind = ValueBox(tr("Kind"), {"": tr("All kinds")})
        self.kind.setSizeAdjustPolicy(ValueBox.SizeAdjustPolicy.AdjustToContents)
        self.summary = shrinkable(label(role="muted"))
        widths = {tr("No."): -68, tr("Severity"): 88, tr("Kind"): 104, tr("Message"): 380, tr("Source"): 0}
        self.table = ReadOnlyTable(tr("All findings"), widths | {tr("Target"): 0}, self._go_to)
        header = self.table.horizontalHeader()
        header.setSectionsClickable(True)
        header.setSortIndicatorShown(True)
        header.setSortIndicator(0, Qt.SortOrder.AscendingOrder)
        self._dismiss = button(tr("Dismiss"), self.dismiss, "quiet")
        save = button(tr("Save report…"), keymap.actions["save_findings"].trigger, "quiet")
        head = row(self.severity, self.kind, self.summary, self._dismiss, save, margin=(8, 4, 4, 4), stretch=[0, 0, 1])
        self.setLayout(column(head, self.table, spacing=0))
        self.setFocusProxy(self.table)
        bind_keys(self.table, self.dismiss, "Del")
        keymap.handle(ActionScope.PROJECT, save_findings=self.save_report)
        self._reading = timer(self, _PAUSE, self._read_if_outdated)
        self._is_reading = False
        for changed in (self.severity.currentIndexChanged, self.kind.currentIndexChanged, header.sortIndicatorChanged):
            changed.connect(lambda: self._read())
        self._session.changed.connect(self._follow)
        self._session.layout_changed.connect(self._read_soon)

    @property
    def wanted(self) -> WantedFindings:
        (severities, dismissed), header = self.severity.value, self.table.horizontalHeader()
        order = list(FindingsOrder)[header.sortIndicatorSection()]
        is_descending = header.sortIndicatorOrder() is Qt.SortOrder.DescendingOrder
        return WantedFindings(severities, self.kind.value, dismissed, None, order, is_descending)

    def dismiss(self) -> None:
        """Dismiss the selected findings as one step, or restore them if the list is of dismissed ones."""
        self._session.check_not_busy()
        chosen = [unpack_listed(self.listed[at]) for at in self.table.selected]
        edit = partial(
            dismiss_findings, project_id=self._session.project.id, chosen=chosen, again=self._shown.dismissed
        )
        if len(chosen) > _MOST_AT_ONCE:
            self._session.bulk_job(self._dismiss.text(), run_edit, edit)
        elif chosen:
            self._session.do(edit)
            self._read()

    def save_report(self) -> None:
        """Check the whole project, and save the list as it is narrowed and sorted."""
        project, kinds = self._session.project, tr("Excel workbooks (*.xlsx);;Web pages (*.html)")
        name = tr("{project} findings", project=project.name)
        if path := files.choose_new_file(self, tr("Save the report"), f"{name}.xlsx", kinds):
            self._session.begin_step()
            wanted = self.wanted if self.isVisible() else WantedFindings()
            job = self._session.background.job(
                self, tr("Checking"), report_findings, project, path, wanted, replace=True
            )
            job.then(lambda _: banner_of(self).say(tr("Saved {path}", path=path), brief=True))

    def showEvent(self, event: QShowEvent) -> None:
        # It is also shown for a moment as the panels are put in their places.
        self._reading.start(0)

    def _follow(self, ids: set[int]) -> None:
        """Read the list again, unless this is only more typing in a segment that waits to be checked."""
        current, before = self._grid.current, self._typed_in
        is_typing = current and ids == {current.id} and current.is_checkable and not current.checked
        self._typed_in = current.id if current and is_typing else None
        if not is_typing or self._typed_in != before:
            self._read_soon()

    def _read_soon(self) -> None:
        self._is_outdated = True
        # A new query would replace the one that is running, and a stream of drafts would let none of them end.
        if not (self._is_reading or self._reading.isActive()):
            self._reading.start(_PAUSE)

    def _read_if_outdated(self) -> None:
        if self._is_outdated and self.isVisible():
            self._read()

    def _read(self) -> None:
        self._is_outdated, self._is_reading, wanted = False, True, self.wanted
        query = self._session.background.query(self, list_findings, self._session.project.id, wanted)
        query.then(partial(self._show, wanted))

    def _show(self, wanted: WantedFindings, found: FindingsList) -> None:
        self._is_reading = False
        self._reading.start(_PAUSE)
        is_same_view, before = wanted == self._shown, self.listed
        selected = {before[at] for at in self.table.selected} if is_same_view else set()
        segments = {segment_id for segment_id, _, _ in selected}  # a number is quicker to look up than a finding
        self.listed, self._shown = found.listed, wanted
        self.table.fill(range(len(self.listed)), self._cells, tr("No findings to show."))
        if not is_same_view and self.listed:
            self.table.select_rows([0])
            self.table.scrollToTop()
        elif places := [at for at, each in enumerate(self.listed) if each[0] in segments and each in selected]:
            # Rows have come and gone, and Delete must not meet another finding than the one that was chosen.
            self.table.select_rows(places)
        self._dismiss.setText(tr("Restore") if wanted.dismissed else tr("Dismiss"))
        self._dismiss.setEnabled(bool(self.listed))
        self._show_counts(found)

    def _show_counts(self, found: FindingsList) -> None:
        errors, warnings, notes = map(found.count_of, Severity)
        self.summary.setText(
            joined(
                tr("{count:# error|# errors}", count=errors),
                tr("{count:# warning|# warnings}", count=warnings),
                tr("{count:# note|# notes}", count=notes),
                found.unchecked and tr("{count:,} not checked yet", count=found.unchecked),
            )
        )
        # The chosen kind stays on offer when its last finding goes.
        counts = Counter({self.kind.value: 0})
        for (check, severity), count in found.counts.items():
            counts[check] += count * (severity in self._shown.severities)
        kinds = {
            check: tr("{title} ({count})", title=tr_name(check), count=count) if count else tr_name(check)
            for check, count in sorted(counts.items())
        }
        if self._shown.dismissed:
            kinds = {check: tr_name(check) for check in kinds}
        if not self.kind.view().isVisible():
            self.kind.offer({"": ""} | kinds | {"": tr("All kinds")}, self.kind.value)

    def _cells(self, places: Sequence[int]) -> dict[int, Cells]:
        found = {at: unpack_listed(self.listed[at]) for at in places}
        segments = {it.id: it for it in rows(self._session.library, [each for each, _ in found.values()])}
        cells: dict[int, Cells] = {}
        for at, (segment_id, finding) in found.items():
            if segment := segments.get(segment_id):
                number = self._grid.segments.number_of(segment_id)
                kind = SEVERITIES[finding.severity].name, tr_name(finding.check)
                cells[at] = number, *kind, finding.message, segment.source, segment.target
        return cells

    def _go_to(self, at: int) -> None:
        segment_id, finding = unpack_listed(self.listed[at])
        self._grid.jump(segment_id)
        self.finding_chosen.emit(finding)
