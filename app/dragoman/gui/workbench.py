"""One open project. This makes its parts and connects them; none of them knows of it."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QKeySequence, QResizeEvent, QShortcut
from PySide6.QtWidgets import QMainWindow, QWidget

from dragoman.glossary.concepts import Concept
from dragoman.gui.background.services import Services
from dragoman.gui.background.work import Background
from dragoman.gui.dialogs.files import note_folder
from dragoman.gui.editor.commands import EditorCommands
from dragoman.gui.editor.completing import TypingCompletion
from dragoman.gui.editor.counterparts import Counterparts
from dragoman.gui.editor.drafts import LiveDrafts
from dragoman.gui.editor.entries import EntryCommands
from dragoman.gui.editor.examples import ExampleSearch
from dragoman.gui.editor.filter_bar import FilterBar
from dragoman.gui.editor.grid import Grid
from dragoman.gui.editor.model import SegmentsModel
from dragoman.gui.editor.origin_lookups import OriginLookups
from dragoman.gui.editor.outline import OutlineCommand
from dragoman.gui.editor.proofing import Proofing
from dragoman.gui.editor.risk_strip import RiskStrip
from dragoman.gui.editor.session import Session
from dragoman.gui.editor.source_correction import ask_for_correction
from dragoman.gui.editor.status import StatusLine
from dragoman.gui.editor.typing_aids import TypingAids
from dragoman.gui.keymap import ActionScope, Keymap
from dragoman.gui.language import tr
from dragoman.gui.messages import Offer, banner_of, guarded, telling_failures
from dragoman.gui.panels.changes import ChangesPanel
from dragoman.gui.panels.docks import PanelPlace, raise_panel
from dragoman.gui.panels.instructions import show_instructions
from dragoman.gui.panels.table import Panels
from dragoman.gui.project_commands import ProjectCommands
from dragoman.gui.tool_bar import ToolBar
from dragoman.gui.viewing import DocumentViewing
from dragoman.gui.widgets import column, page, row
from dragoman.library.user_data import LAST_SEGMENT
from dragoman.projects.project import all_languages, folder_of
from dragoman.projects.resources import attached_glossaries, attached_memories
from dragoman_models.languages import same_language


class Workbench(QMainWindow):
    close_wanted = Signal()
    dictionary_wanted = Signal()

    def __init__(
        self,
        parent: QWidget,
        background: Background,
        keymap: Keymap,
        project_id: int,
        new_project: Callable[[Sequence[Path]], object],
    ) -> None:
        super().__init__(parent, Qt.WindowType.Widget)
        self.setWindowFlags(Qt.WindowType.Widget)
        self._banner = banner_of(parent)
        session = self.session = Session(self, background, project_id)
        self._resources_in_use, self._policy = self._resources(), session.project.job.policy
        services = self.services = Services(project_id)
        grid = self.grid = Grid(SegmentsModel(session), keymap)
        self.filter_bar, self.risk_strip = FilterBar(grid.segments, background), RiskStrip(grid)
        self.editor = EditorCommands(grid, self.filter_bar, keymap)
        self.typing_aids, self.outline = TypingAids(grid, keymap), OutlineCommand(grid, keymap)
        self.status = StatusLine(grid, self.risk_strip, background, keymap)
        self.panels = Panels(self, grid, services, keymap)
        changes = ChangesPanel(grid, self.editor.revising, keymap)
        self.changes = self.panels.docks.add(changes, "Changes", tr("Changes"), PanelPlace.UNDER_THE_GRID)
        self.entries = EntryCommands(grid, self.panels, services.lookups, keymap, self.editor.undo)
        self.drafts = LiveDrafts(grid, self.panels.matches, services.drafting)
        self.proofing = Proofing(grid, services.checking, keymap)
        self.completing = TypingCompletion(grid, self.panels.matches, services.completion, keymap)
        self.counterparts = Counterparts(grid, services.completion, keymap)
        self.origin_lookups = OriginLookups(grid, services.lookups)
        self.examples = ExampleSearch(grid, self.panels.matches, self.status, services.checking, background)
        self.project = ProjectCommands(
            self, background, session, grid, self.filter_bar, self.panels, keymap, new_project
        )
        self.viewing = DocumentViewing(self, grid, keymap)
        self.setCentralWidget(page(column(self.filter_bar, row(grid, self.risk_strip, spacing=0), spacing=0)))
        self.addToolBar(ToolBar(keymap))
        self._connect(keymap)

    def begin(self) -> None:
        """Show the project as the translator left it."""
        self.panels.docks.restore()
        if folder := folder_of(self.session.project):
            with telling_failures(self):
                note_folder(folder)
        self._follow_project()
        left_at = LAST_SEGMENT.get(self.session.project.uid)
        self.grid.segments.show_only(self.grid.segments.filter, None)
        self.grid.go(self.grid.segments.all.places.get(left_at, 0))
        self.grid.setFocus()
        self.editor.revising.begin()
        has_notes = self.session.project.instructions or any(each.warnings for each in self.session.documents.values())
        # Once they have been seen, in any language, they no longer cover the findings.
        languages = all_languages(self.session.library, self.session.project.id) if has_notes else ()
        if has_notes and not any(LAST_SEGMENT.get(each.uid) for each in languages):
            show_instructions(self, self.panels.documents, self.panels.terms, self.panels.findings)

    def finish(self) -> bool:
        """Save everything and stop the services. Return False, and stay open, if typing cannot be saved."""
        self.session.end_typing()
        if self.session.unsaved:
            warning = tr("Your typing is not saved yet, and closing now would lose it")
            self._banner.say(warning, Offer(tr("Give that typing up"), self._give_typing_up), failure=True)
            return False
        if not self.panels.comments.keep():
            return False
        with telling_failures(self):
            self.panels.docks.remember()
            if current := self.grid.current:
                LAST_SEGMENT.set(current.id, self.session.project.uid)
        for timer in (*self.findChildren(QTimer), *self.status.findChildren(QTimer)):
            timer.stop()
        self.services.close()
        self.viewing.close()
        return True

    def reload_settings(self) -> None:
        """Start the services afresh, with the project's and the user's settings as they are now."""
        self._resources_in_use = self._resources()
        self.services.stop()
        self.drafts.restart()
        self.proofing.restart()
        self.panels.findings.proposals.restart()
        self.examples.restart()
        self.origin_lookups.restart()
        self.completing.begin()
        self.counterparts.forget()
        self.panels.look_up()
        self.status.show_settings()

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.oldSize().isValid():
            self.panels.docks.follow_width(event.oldSize().width(), event.size().width())

    def _connect(self, keymap: Keymap) -> None:
        self.session.layout_changed.connect(self._follow_project)
        self.session.busy_changed.connect(lambda is_busy: keymap.enable(has_project=not is_busy))
        self.session.settings_changed.connect(self.reload_settings)
        self.session.term_saved.connect(self._apply_new_term)
        self.session.pretranslation_started.connect(self._make_room)
        self.grid.hidden_segment_wanted.connect(self.filter_bar.clear)
        self.editor.confirmed.connect(self.drafts.after_confirming)
        self.editor.reached_risky.connect(partial(raise_panel, self.panels.findings, focus=False))
        self.completing.suggested.connect(self.counterparts.forget)
        self.proofing.dictionary_missing.connect(self.status.spelling.setVisible)
        self.proofing.dictionary_wanted.connect(self.dictionary_wanted)
        self.status.dictionary_wanted.connect(self.dictionary_wanted)
        keymap.handle(ActionScope.SEGMENT, correct_source=partial(ask_for_correction, self.grid))
        keymap.handle(ActionScope.PROJECT, close_project=self.close_wanted.emit)
        QShortcut(QKeySequence(Qt.Key.Key_Escape), self, guarded(self, self._escape))

    def _make_room(self) -> None:
        self.panels.matches.show_draft(None)
        self.services.make_room()
        self.drafts.restart()

    def _apply_new_term(self, concept: Concept) -> None:
        self.session.catch_up()
        self.panels.look_up()
        self.proofing.check()
        for term in concept.terms:
            if same_language(term.language, self.session.project.job.source_language):
                self.drafts.after_adding(term.text)

    def _resources(self) -> object:
        """Return what the services were started with, to compare it later."""
        library, project = self.session.library, self.session.project
        return project.job, attached_memories(library, project.id), attached_glossaries(library, project.id)

    def _follow_project(self) -> None:
        """Take up a change in the project's name, policy, settings or resources."""
        self.window().setWindowTitle(tr("{project} – Dragoman", project=self.session.project.name))
        if (policy := self.session.project.job.policy) is not self._policy:
            self._policy = policy
            self.session.stop_pretranslation()
        if self._resources_in_use == self._resources():
            self.status.show_settings()
        else:
            self.reload_settings()

    def _escape(self) -> None:
        """Take one step back towards plain typing."""
        if not self.grid.isAncestorOf(self.window().focusWidget() or self):
            self.grid.setFocus()
        elif self._banner.isVisible():
            self._banner.clear()
        else:
            self.editor.clear_filter()

    def _give_typing_up(self) -> None:
        self.session.unsaved.clear()
        self.close_wanted.emit()
