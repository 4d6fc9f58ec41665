"""All the panels of a project's window. A new panel is a widget's class, and a call of `add` here."""

from functools import partial

from PySide6.QtWidgets import QMainWindow

from dragoman.gui.background.services import Services
from dragoman.gui.editor.grid import Grid
from dragoman.gui.keymap import ActionScope, Keymap
from dragoman.gui.language import tr
from dragoman.gui.panels.all_findings import AllFindingsPanel
from dragoman.gui.panels.concordance import ConcordancePanel
from dragoman.gui.panels.docks import Docks, PanelPlace, raise_panel
from dragoman.gui.panels.documents import DocumentsPanel
from dragoman.gui.panels.findings import FindingsPanel
from dragoman.gui.panels.look_up import LookUpPanel
from dragoman.gui.panels.marks import MarksPanel
from dragoman.gui.panels.matches import MatchesPanel
from dragoman.gui.panels.notes import CommentsPanel, HistoryPanel
from dragoman.gui.panels.preview import PreviewPanel
from dragoman.gui.panels.terms import TermsPanel
from dragoman.library import preferences
from dragoman.operations.editor.answers import SegmentLookup
from dragoman.operations.editor.lookups import LookupService
from dragoman.quality.findings import Finding


class Panels:
    def __init__(self, host: QMainWindow, grid: Grid, services: Services, keymap: Keymap) -> None:
        self._grid, self._lookups = grid, services.lookups
        # This is connected before the docks are, so that the memories are searched while the other panels fill.
        grid.moved.connect(self._move)
        grid.session.layout_changed.connect(self._move)
        self.docks = Docks(host, grid, keymap)
        add, (top, middle, bottom, under) = self.docks.add, PanelPlace
        self.matches = add(MatchesPanel(grid, services.completion, keymap), "Matches", tr("Matches"), top)
        self.terms = add(TermsPanel(grid, keymap), "Terms", tr("Terms"), middle)
        self.findings = add(FindingsPanel(grid, services.revision, keymap), "Findings", tr("Findings"), bottom)
        self.comments = add(CommentsPanel(grid), "Comments", tr("Comments"), bottom)
        self.marks = add(MarksPanel(grid, keymap), "Marks", tr("Marks"), bottom)
        self.history = add(HistoryPanel(grid, keymap), "History", tr("History"), middle)
        self.documents = add(DocumentsPanel(grid, keymap), "Documents", tr("Documents"), middle)
        self.concordance = add(ConcordancePanel(grid, services, keymap), "Concordance", tr("Concordance"), under)
        self.look_ups = add(LookUpPanel(grid, self._lookups, keymap), "Look-up", tr("Look-up"), under)
        self.preview = add(PreviewPanel(grid, keymap), "Reading view", tr("Preview"), under)
        self.all_findings = add(AllFindingsPanel(grid, keymap), "All findings", tr("All findings"), under)
        self.all_findings.finding_chosen.connect(self._show_finding)
        keymap.handle(ActionScope.SEGMENT, comment=partial(raise_panel, self.comments))

    def look_up(self) -> None:
        """Ask for the current segment's matches and terms, which come in one answer."""
        if row := self._grid.current:
            minimum = preferences.MINIMUM_MATCH.get()
            self._lookups.query(self._grid, LookupService.look_up, row.id, minimum).then(self._show_found)

    def _move(self) -> None:
        self.look_up()
        self.matches.forget()
        self.terms.fill([])

    def _show_finding(self, finding: Finding) -> None:
        raise_panel(self.findings, focus=False)
        self.findings.choose(finding)

    def _show_found(self, found: SegmentLookup) -> None:
        if self._grid.is_current(found.segment_id):
            self.matches.show_matches(found.matches)
            self.terms.show_terms(found.terms)
