"""The one table of the panels. A new panel is a widget's class, and a row here."""

from functools import partial

from PySide6.QtWidgets import QMainWindow

from dragoman.gui.background.services import Services
from dragoman.gui.editor.grid import Grid
from dragoman.gui.keymap import ActionScope, Keymap
from dragoman.gui.language import tr
from dragoman.gui.panels.concordance import ConcordancePanel
from dragoman.gui.panels.docks import Docks, PanelPlace, PanelRow, raise_panel
from dragoman.gui.panels.documents import DocumentsPanel
from dragoman.gui.panels.findings import FindingsPanel
from dragoman.gui.panels.marks import MarksPanel
from dragoman.gui.panels.matches import MatchesPanel
from dragoman.gui.panels.notes import CommentsPanel, HistoryPanel
from dragoman.gui.panels.reading import ReadingPanel
from dragoman.gui.panels.terms import TermsPanel
from dragoman.library import preferences
from dragoman.operations.editor.answers import SegmentLookup
from dragoman.operations.editor.lookups import LookupService


class Panels:
    def __init__(self, host: QMainWindow, grid: Grid, services: Services, keymap: Keymap) -> None:
        self._grid, self._lookups = grid, services.lookups
        # This is connected before the docks are, so that the memories are searched while the other panels fill.
        grid.moved.connect(self._move)
        grid.session.relaid.connect(self._move)
        self.matches = MatchesPanel(grid, services.completion, keymap)
        self.terms = TermsPanel(grid, keymap)
        self.findings = FindingsPanel(grid, services.revision, keymap)
        self.comments = CommentsPanel(grid)
        self.marks = MarksPanel(grid, keymap)
        self.history = HistoryPanel(grid, keymap)
        self.documents = DocumentsPanel(grid, keymap)
        self.concordance = ConcordancePanel(grid, services.lookups, keymap)
        self.reading = ReadingPanel(grid, keymap)
        top, middle, bottom, under = PanelPlace
        rows = [
            PanelRow("Matches", tr("Matches"), self.matches, top, "show_matches"),
            PanelRow("Terms", tr("Terms"), self.terms, middle, "show_terms"),
            PanelRow("Findings", tr("Findings"), self.findings, bottom, "show_findings", self.findings.show_row,
                     tally=lambda row: len(row.findings)),
            PanelRow("Comments", tr("Comments"), self.comments, bottom, "show_comments", self.comments.show_row,
                     tally=lambda row: row.comments + len(row.notes)),
            PanelRow("Marks", tr("Marks"), self.marks, bottom, "show_marks", self.marks.show_row,
                     tally=lambda row: len(row.marks)),
            PanelRow("History", tr("History"), self.history, middle, "show_history", self.history.show_row),
            PanelRow("Documents", tr("Documents"), self.documents, middle, "show_documents"),
            PanelRow("Concordance", tr("Concordance"), self.concordance, under),
            PanelRow("Reading view", tr("Reading view"), self.reading, under),
        ]  # fmt: skip
        self.docks = Docks(host, grid, keymap, rows)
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

    def _show_found(self, found: SegmentLookup) -> None:
        if (row := self._grid.current) and row.id == found.segment_id:
            self.matches.show_matches(found.matches)
            self.terms.show_terms(found.terms)
