"""What the checks and the risk model say of the current segment."""

import regex
from PySide6.QtWidgets import QStackedLayout, QWidget

from dragoman.gui.background.services import ServiceProcess
from dragoman.gui.badges import SEVERITIES, StateIcon
from dragoman.gui.cards import Card, CardList
from dragoman.gui.editor.grid import Grid
from dragoman.gui.keymap import ActionScope, Keymap
from dragoman.gui.language import tr, worded
from dragoman.gui.panels.proposals import ProposalView
from dragoman.gui.widgets import button, column, label, page, row, shrinkable
from dragoman.operations.editor.highlights import Highlight, Line, Look, highlight_findings, styled_line
from dragoman.operations.editor.revision import RevisionService
from dragoman.projects.checks.checking import dismiss
from dragoman.projects.edits.corrections import apply_correction
from dragoman.projects.segments import Row
from dragoman.quality.checks import most_worth_fixing
from dragoman.quality.findings import Finding
from dragoman.text.tagged import Text

_DISMISSED = StateIcon(tr("Dismissed"), "muted", "eye-off-outline")
_WORD_BEFORE, _WORD_AFTER = regex.compile(r"(?r)\S{0,20}\s?"), regex.compile(r"\s?\S{0,20}")


class FindingsPanel(QWidget):
    def __init__(self, grid: Grid, revision: ServiceProcess[RevisionService], keymap: Keymap) -> None:
        super().__init__()
        self._grid, self._session, self._keymap = grid, grid.session, keymap
        keymap.handle(
            ActionScope.SEGMENT, fix=self.fix, apply_correction=self.correct, dismiss_finding=self._dismiss_first
        )
        self._row: Row | None = None
        self.cards: CardList[Finding] = CardList(tr("Findings"), self._select, gutter=16)
        self.cards.currentRowChanged.connect(self._follow_choice)
        self._risk = shrinkable(label(role="muted"))
        self._dismiss = button(tr("Dismiss"), self.dismiss, "quiet")
        self._fix = button(tr("Explain and fix"), self.fix, "quiet")
        self._correct = button(tr("Correct"), self.correct, "quiet")
        self.proposals = ProposalView(grid, revision, keymap)
        self.proposals.changed.connect(lambda: self.show_segment(grid.current))
        foot = row(self._risk, self._correct, self._fix, self._dismiss, margin=(10, 0, 4, 0), spacing=0, stretch=[1])
        self._pages = QStackedLayout(self)
        self._pages.addWidget(page(column(self.cards, foot, spacing=0)))
        self._pages.addWidget(self.proposals)
        self.setFocusProxy(self.cards)

    def show_segment(self, segment: Row | None) -> int:
        self._row = segment
        standing = sorted(segment.findings, key=lambda finding: not finding.is_error) if segment else []
        cards = [(self._card(it, segment), it) for it in standing] if segment else []
        dismissed = segment.dismissed if segment else ()
        cards += [(Card([styled_line(worded(it.message), Look.MUTED)], badge=_DISMISSED), it) for it in dismissed]
        if not segment or segment.target.is_blank:
            verdict = tr("A translation is checked as you type it.")
        elif not segment.is_checkable:
            verdict = tr("What the file locks is not checked.")
        elif segment.checked:
            verdict = tr("The checks found nothing.")
        else:
            verdict = tr("Checking…")
        self.cards.fill(cards, verdict)
        risk = segment.risk if segment else None
        self._risk.setText("" if risk is None else tr("Risk {risk:.0%}", risk=risk))
        self._follow_choice()
        has_proposal = self.proposals.show_segment(segment)
        self._pages.setCurrentIndex(has_proposal)
        self.setFocusProxy(self.proposals if has_proposal else self.cards)
        return len(standing)

    def fix(self) -> None:
        """Have the LLM fix the finding that is chosen, or else the gravest."""
        self._session.end_typing()
        segment = self._grid.require_editable()
        chosen = [self.cards.value] if self.cards.value and self.cards.currentRow() >= 0 else segment.findings
        if fault := most_worth_fixing([finding for finding in chosen if finding in segment.findings]):
            self.proposals.fix(fault)
        elif segment.checked:
            self._session.hint(tr("There is no finding that an LLM could fix"))
        else:
            self._session.hint(tr("It is not checked yet"))

    def correct(self) -> None:
        """Apply the suggestion of the finding that is chosen, or else of the first that has one."""
        finding = self._correctable()
        self._session.end_typing()
        segment = self._grid.require_editable()
        if finding:
            self._session.do(apply_correction, segment.id, finding)
        else:
            self._session.hint(
                tr("There is no correction to apply") if segment.checked else tr("It is not checked yet")
            )

    def choose(self, finding: Finding) -> None:
        """Choose one of the current segment's findings, and select its words."""
        if finding in self.cards.values:
            self.cards.setCurrentRow(self.cards.values.index(finding))
            self._select(finding)

    def dismiss(self) -> None:
        """Dismiss the chosen finding, or restore it if it is dismissed."""
        if self._row and (finding := self.cards.value):
            self._session.do(dismiss, self._row.id, finding, again=finding in self._row.dismissed)

    def _dismiss_first(self) -> None:
        if self._grid.require_current().findings:
            self.cards.setCurrentRow(0)
            self.dismiss()

    def _card(self, finding: Finding, segment: Row) -> Card:
        """Make a finding's card. A suggestion shows with the words beside it, as it may be only a space or a mark."""
        lines = [styled_line(worded(finding.message))]
        if not (finding.suggestion and finding.target_span):
            return Card(lines, badge=SEVERITIES[finding.severity])
        (start, end), plain = finding.target_span, segment.target.plain
        before, after = _WORD_BEFORE.findall(plain, 0, start)[0], _WORD_AFTER.findall(plain, end)[0]
        added = Highlight(len(before), len(before) + len(finding.suggestion), Look.ADDED)
        language = self._session.project.job.target_language
        lines.append(Line(Text(before + finding.suggestion + after), language, (added,)))
        key = self._keymap.key("apply_correction")
        return Card(lines, key and tr("{key} corrects it", key=key), SEVERITIES[finding.severity])

    def _correctable(self) -> Finding | None:
        standing = self._row.findings if self._row else ()
        chosen = [self.cards.value] if self.cards.currentRow() >= 0 else self.cards.values
        return next((it for it in chosen if it and it in standing and it.suggestion and it.target_span), None)

    def _follow_choice(self) -> None:
        """Mark the chosen finding's words on both sides, and offer what can be done with it."""
        is_chosen = self._row and self._row.id not in self._session.unsaved and self.cards.currentRow() >= 0
        chosen = [self.cards.value] if is_chosen and self.cards.value else []
        for cell in (self._grid.source, self._grid.target):
            spans = highlight_findings(chosen, in_target=cell is self._grid.target)
            cell.highlight("finding", [span._replace(look=Look.FOUND) for span in spans])
        self._correct.setVisible(bool(self._correctable()))
        self._fix.setEnabled(bool(self._row and most_worth_fixing(self._row.findings)))
        self._dismiss.setEnabled(bool(self.cards.values))
        self._dismiss.setText(tr("Restore") if self._row and self.cards.value in self._row.dismissed else tr("Dismiss"))

    def _select(self, finding: Finding) -> None:
        grid = self._grid
        for cell, span in ((grid.source, finding.source_span), (grid.target, finding.target_span)):
            if span:
                cell.select(Highlight(*span, Look.FOUND))
        grid.setFocus()
