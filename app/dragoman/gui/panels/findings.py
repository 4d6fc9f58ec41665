"""What the checks and the risk model say of the current segment."""

from typing import TYPE_CHECKING

from PySide6.QtWidgets import QStackedLayout, QWidget

from dragoman.assistance.faults import gravest
from dragoman.gui.badges import SEVERITIES, Sign
from dragoman.gui.cards import Card, Cards
from dragoman.gui.marks import Look, Mark, whole
from dragoman.gui.panels.proposals import Proposals
from dragoman.gui.widgets import button, column, label, page, row, yielding
from dragoman.projects.checks.checking import dismiss
from dragoman.projects.segments import Row
from dragoman.quality.findings import Finding

if TYPE_CHECKING:
    from dragoman.gui.workbench import Workbench

_DISMISSED = Sign("Dismissed", "muted", "eye-off-outline")


class FindingsPanel(QWidget):
    def __init__(self, bench: "Workbench") -> None:
        super().__init__()
        self._bench = bench
        self._row: Row | None = None
        self.cards: Cards[Finding] = Cards("Findings", self._select, gutter=16)
        self.cards.currentRowChanged.connect(self._name_button)
        self._risk = yielding(label(role="muted"))
        self._dismiss = button("Dismiss", self.dismiss, "quiet")
        self._fix = button("Explain and fix", self.fix, "quiet")
        self.proposals = Proposals(bench)
        self.proposals.changed.connect(lambda: self.show_row(bench.grid.current))
        foot = row(self._risk, self._fix, self._dismiss, spacing=0)
        foot.setContentsMargins(10, 0, 4, 0)
        foot.setStretch(0, 1)
        self._pages = QStackedLayout(self)
        self._pages.addWidget(page(column(self.cards, foot, spacing=0)))
        self._pages.addWidget(self.proposals)
        self.setFocusProxy(self.cards)

    def show_row(self, segment: Row | None) -> None:
        self._row = segment
        standing = sorted(segment.findings, key=lambda finding: not finding.is_error) if segment else []
        cards = [(Card([whole(each.message)], badge=SEVERITIES[each.severity]), each) for each in standing]
        dismissed = segment.dismissed if segment else ()
        cards += [(Card([whole(each.message, Look.MUTED)], badge=_DISMISSED), each) for each in dismissed]
        if not segment or segment.target.is_blank:
            verdict = "A translation is checked as you type it."
        elif not segment.is_checkable:
            verdict = "What the file locks is not checked."
        elif segment.checked:
            verdict = "The checks found nothing."
        else:
            verdict = "Checking…"
        self.cards.fill(cards, verdict)
        risk = segment and segment.risk
        self._risk.setText("" if risk is None else f"Risk {risk:.0%}")
        self._name_button()
        has_proposal = self.proposals.show_row(segment)
        self._pages.setCurrentIndex(has_proposal)
        self.setFocusProxy(self.proposals if has_proposal else self.cards)

    def fix(self) -> None:
        """The finding that is chosen, or else the gravest."""
        self._bench.session.end_typing()
        segment = self._bench.editable()
        chosen = [self.cards.value] if self.cards.value and self.cards.currentRow() >= 0 else segment.findings
        if fault := gravest([finding for finding in chosen if finding in segment.findings]):
            self.proposals.fix(fault)
        else:
            self._bench.hint(
                "There is no finding that an LLM could fix" if segment.checked else "It is not checked yet"
            )

    def dismiss(self) -> None:
        """Or bring it back."""
        if self._row and (finding := self.cards.value):
            self._bench.session.do(dismiss, self._row.id, finding, again=finding in self._row.dismissed)

    def _name_button(self) -> None:
        self._fix.setEnabled(bool(self._row and gravest(self._row.findings)))
        self._dismiss.setEnabled(bool(self.cards.values))
        self._dismiss.setText("Restore" if self._row and self.cards.value in self._row.dismissed else "Dismiss")

    def _select(self, finding: Finding) -> None:
        grid = self._bench.grid
        for cell, span in ((grid.source, finding.source_span), (grid.target, finding.target_span)):
            if span:
                cell.select(Mark(*span, Look.FOUND))
        grid.setFocus()
