"""The panels as docks that keep their places, and the commands that act on them."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QByteArray, Qt
from PySide6.QtWidgets import QApplication, QDockWidget, QTabWidget, QWidget

from dragoman.gui.background.answers import Found
from dragoman.gui.panels.concordance import ConcordancePanel
from dragoman.gui.panels.documents import DocumentsPanel
from dragoman.gui.panels.findings import FindingsPanel
from dragoman.gui.panels.matches import MatchesPanel
from dragoman.gui.panels.notes import CommentsPanel, HistoryPanel
from dragoman.gui.panels.reading import ReadingPanel
from dragoman.gui.panels.review import MarksPanel
from dragoman.gui.panels.terms import TermsPanel
from dragoman.gui.widgets import timer
from dragoman.library import preferences
from dragoman.projects.history import first_draft

if TYPE_CHECKING:
    from dragoman.gui.workbench import Workbench

_Area = Qt.DockWidgetArea


class Panels:
    def __init__(self, bench: "Workbench") -> None:
        self._bench = bench
        self.matches, self.terms, self.findings = MatchesPanel(bench), TermsPanel(bench), FindingsPanel(bench)
        self.comments, self.history, self.documents = CommentsPanel(bench), HistoryPanel(bench), DocumentsPanel(bench)
        self.examples, self.reading = ConcordancePanel(bench), ReadingPanel(bench)
        self.marks = MarksPanel(bench)
        self._docks: dict[QWidget, QDockWidget] = {}
        self._retitling = timer(bench, 0, self._retitle)
        for title, panel in (
            ("Matches", self.matches),
            ("Terms", self.terms),
            ("Findings", self.findings),
            ("Comments", self.comments),
            ("Marks", self.marks),
            ("History", self.history),
            ("Documents", self.documents),
            ("Concordance", self.examples),
            ("Reading view", self.reading),
        ):
            panel.setObjectName("panel")
            panel.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
            dock = self._docks[panel] = QDockWidget(title, bench)
            dock.setObjectName(title)
            dock.setWidget(panel)
            dock.visibilityChanged.connect(lambda _: self._retitling.start())
            dock.dockLocationChanged.connect(lambda _: self._retitling.start())
        bench.setTabPosition(_Area.AllDockWidgetAreas, QTabWidget.TabPosition.North)
        bench.setDockOptions(bench.DockOption.AllowTabbedDocks | bench.DockOption.GroupedDragging)
        bench.setCorner(Qt.Corner.BottomRightCorner, _Area.RightDockWidgetArea)
        self._docks[self.history].visibilityChanged.connect(lambda _: self.show_row())
        bench.grid.moved.connect(self._move)
        bench.grid.rewritten.connect(self.show_row)
        bench.session.relaid.connect(self._move)

    def restore(self) -> None:
        self.reset_panels()
        self._bench.restoreState(QByteArray.fromBase64(preferences.PANEL_LAYOUT.get().encode()))

    def remember(self) -> None:
        preferences.PANEL_LAYOUT.set(bytes(self._bench.saveState().toBase64().data()).decode())

    def look_up(self) -> None:
        if row := self._bench.grid.current:
            minimum = preferences.MINIMUM_MATCH.get()
            self._bench.helpers.lookups.ask(self._bench, "look_up", row.id, minimum, then=self._show_found)

    def show_row(self) -> None:
        row = self._bench.grid.current
        self.findings.show_row(row)
        self.comments.show_row(row)
        self.marks.show_row(row)
        self.history.show_row(row if not self.history.visibleRegion().isEmpty() else None)
        counts = {self.findings: row and len(row.findings), self.comments: row and row.comments + len(row.notes)}
        counts[self.marks] = row and len(row.marks)
        for panel, count in counts.items():
            dock = self._docks[panel]
            if (title := dock.objectName() + f" ({count})" * bool(count)) != dock.windowTitle():
                dock.setWindowTitle(title)

    def apply(self, number: int) -> None:
        if number <= len(self.matches.suggestions):
            self.matches.apply(self.matches.suggestions[number - 1])

    def apply_best(self) -> None:
        self.apply(max(self.matches.currentRow(), 0) + 1)

    def apply_machine(self) -> None:
        if draft := next((each for each in self.matches.suggestions if each.origin.is_machine), None):
            self.matches.apply(draft)
        else:
            self._bench.hint("There is no machine draft for this segment")

    def insert_term(self, number: int = 0) -> None:
        if not number:
            self.terms.choose()
        elif number <= len(self.terms.values):
            self.terms.insert(self.terms.values[number - 1])

    def add_term(self) -> None:
        from dragoman.gui.dialogs.terms import add_selected_term

        add_selected_term(self._bench, self._bench.session, self._bench.grid, asking=False)

    def describe_term(self) -> None:
        from dragoman.gui.dialogs.terms import add_selected_term

        add_selected_term(self._bench, self._bench.session, self._bench.grid, asking=True)

    def edit_term(self, concept_id: int) -> None:
        from dragoman.gui.dialogs.terms import edit_found_term

        edit_found_term(self._bench, self._bench.session, concept_id)

    def concordance(self) -> None:
        grid = self._bench.grid
        phrase = grid.cell.selection.spaced().strip()
        if not phrase and self.examples.phrase.hasFocus():
            self._docks[self.examples].hide()
            grid.setFocus()
            return
        self._raise(self.examples, focus=not phrase)
        if phrase:
            self.examples.phrase.setText(phrase)
            self.examples.side.choose(grid.cell is grid.target)
            self.examples.search()

    def comment(self) -> None:
        self.show_comments()

    def mark_error(self) -> None:
        self.marks.add()

    def dismiss_finding(self) -> None:
        if self._bench.current().findings:
            self.findings.cards.setCurrentRow(0)
            self.findings.dismiss()

    def fix(self) -> None:
        self.findings.fix()

    def rewrite(self) -> None:
        self.findings.proposals.choose_rewrite()

    def accept_proposal(self) -> None:
        self.findings.proposals.accept()

    def reject_proposal(self) -> None:
        self.findings.proposals.reject()

    def show_prompt(self) -> None:
        from dragoman.gui.dialogs.base import show_text

        draft = first_draft(self._bench.session.library, self._bench.current().id)
        if draft and draft.prompt:
            show_text(self._bench, "The prompt for this segment's draft", draft.prompt)
        else:
            self._bench.hint("This segment has no draft from an LLM, so there was no prompt")

    def next_panel(self) -> None:
        stops = [self._bench.grid, *(panel for panel, dock in self._docks.items() if not dock.isHidden())]
        focus = QApplication.focusWidget()
        at = next((at for at, stop in enumerate(stops) if focus and stop.isAncestorOf(focus)), -1)
        following = stops[(at + 1) % len(stops)]
        if following in self._docks:
            self._raise(following)
        else:
            following.activateWindow()
            following.setFocus()

    def show_matches(self) -> None:
        self._raise(self.matches)

    def show_terms(self) -> None:
        self._raise(self.terms)

    def show_findings(self, *, focus: bool = True) -> None:
        self._raise(self.findings, focus=focus)

    def show_comments(self, *, focus: bool = True) -> None:
        self._raise(self.comments, focus=focus)

    def show_marks(self, *, focus: bool = True) -> None:
        self._raise(self.marks, focus=focus)

    def show_history(self) -> None:
        self._raise(self.history)

    def show_documents(self, *, focus: bool = True) -> None:
        self._raise(self.documents, focus=focus)

    def toggle_reading(self) -> None:
        if self.reading.visibleRegion().isEmpty():
            self._raise(self.reading, focus=False)
        else:
            self._docks[self.reading].hide()

    def close_panel(self) -> None:
        """The one with the focus, or else those under the grid."""
        focus = QApplication.focusWidget()
        focused = [dock for dock in self._docks.values() if focus and dock.isAncestorOf(focus)]
        for dock in focused or [self._docks[self.examples], self._docks[self.reading]]:
            dock.hide()
        self._bench.grid.setFocus()

    def reset_panels(self) -> None:
        bench = self._bench
        matches, terms, findings, comments, marks, history, documents, examples, reading = self._docks.values()
        for dock in self._docks.values():
            dock.setFloating(False)
        for dock in (matches, terms, findings):
            bench.addDockWidget(_Area.RightDockWidgetArea, dock)
        for before, dock in ((findings, comments), (comments, marks), (terms, history), (history, documents)):
            bench.tabifyDockWidget(before, dock)
        bench.addDockWidget(_Area.BottomDockWidgetArea, examples)
        bench.tabifyDockWidget(examples, reading)
        for dock in self._docks.values():
            dock.setVisible(dock not in (examples, reading))
        terms.raise_()
        findings.raise_()
        bench.resizeDocks([matches], [_usual_width(bench.window().width())], Qt.Orientation.Horizontal)
        bench.resizeDocks([matches, terms, findings], [470, 220, 310], Qt.Orientation.Vertical)

    def follow_width(self, old: int, new: int) -> None:
        """Qt would let the grid take all of a change, and never give back what it has squeezed out of the panels."""
        dock, usual = self._docks[self.matches], _usual_width(new)
        if (new > old and dock.width() < usual) or (new < old and dock.width() > max(usual, new // 3)):
            self._bench.resizeDocks([dock], [usual], Qt.Orientation.Horizontal)

    def _raise(self, panel: QWidget, *, focus: bool = True) -> None:
        dock = self._docks[panel]
        if dock.isHidden():
            dock.show()
            if self._bench.dockWidgetArea(dock) is _Area.BottomDockWidgetArea:
                self._bench.resizeDocks([dock], [self._bench.height() // 3], Qt.Orientation.Vertical)
        dock.raise_()
        if focus:
            panel.activateWindow()
            panel.setFocus()

    def _retitle(self) -> None:
        """A tab names its panel, and can drag it, so a title under it would only take room."""
        for dock in self._docks.values():
            has_tab = not dock.isHidden() and any(not each.isHidden() for each in self._bench.tabifiedDockWidgets(dock))
            if has_tab != bool(old := dock.titleBarWidget()):
                dock.setTitleBarWidget(QWidget() if has_tab else None)  # type: ignore[arg-type]
                if old:
                    old.deleteLater()

    def _move(self) -> None:
        self.look_up()
        self.matches.forget()
        self.terms.fill([])
        self.show_row()

    def _show_found(self, found: Found) -> None:
        if (row := self._bench.grid.current) and row.id == found.segment_id:
            self.matches.show_matches(found.matches)
            self.terms.show_terms(found.terms)


def _usual_width(window: int) -> int:
    return min(max(window * 3 // 11, 270), 520)
