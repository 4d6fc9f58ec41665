"""One open project: the grid with its bars and panels, and the helpers that serve them."""

from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVar

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QKeySequence, QResizeEvent, QShortcut
from PySide6.QtWidgets import QMainWindow

from dragoman.gui.actions import Owner
from dragoman.gui.background.helpers import Helpers
from dragoman.gui.desk import Desk
from dragoman.gui.dialogs.files import note_folder
from dragoman.gui.editor.commands import EditorCommands
from dragoman.gui.editor.completing import Completing
from dragoman.gui.editor.counterparts import Counterparts
from dragoman.gui.editor.drafts import Drafts
from dragoman.gui.editor.examples import Examples
from dragoman.gui.editor.filter_bar import FilterBar
from dragoman.gui.editor.grid import Grid
from dragoman.gui.editor.heat import HeatStrip
from dragoman.gui.editor.model import Segments
from dragoman.gui.editor.proofing import Proofing
from dragoman.gui.editor.session import Session
from dragoman.gui.editor.status import StatusLine
from dragoman.gui.messages import Offer, guarded, telling_failures
from dragoman.gui.panels.docks import Panels
from dragoman.gui.project_commands import ProjectCommands
from dragoman.gui.tool_bar import ToolBar
from dragoman.gui.widgets import column, page, row
from dragoman.library.user_data import store, stored
from dragoman.projects.folders import folder_of
from dragoman.projects.resources import attached_glossaries, attached_memories
from dragoman.projects.segments import Row
from dragoman_models.languages import same_language

if TYPE_CHECKING:
    from dragoman.gui.window import Window
    from dragoman.operations.context import JobContext

Result = TypeVar("Result")


class Workbench(QMainWindow):
    def __init__(self, desk: Desk, project_id: int, window: "Window") -> None:
        super().__init__(window, Qt.WindowType.Widget)
        self.setWindowFlags(Qt.WindowType.Widget)
        self.desk, self.banner, self.main = desk, window.banner, window
        self.session = Session(self, desk.background, project_id)
        self.background, self.keymap = desk.background, desk.keymap
        self._served, self._policy = self._resources(), self.session.project.job.policy
        self.helpers = Helpers(project_id)
        segments = Segments(self.session)
        self.grid = Grid(segments, desk.keymap)
        self.filter_bar, self.heat = FilterBar(segments, desk.reader), HeatStrip(self.grid)
        self.editor = EditorCommands(self)
        self.status, self.panels = StatusLine(self), Panels(self)
        self.project = ProjectCommands(
            self, self.background, self.session, self.grid, self.filter_bar, self.panels, self.keymap, window.take_files
        )
        self.drafts, self.proofing = Drafts(self), Proofing(self)
        self.completing, self.counterparts = Completing(self), Counterparts(self)
        self.examples = Examples(self)
        self.owners = {Owner.PROJECT: self.project, Owner.EDITOR: self.editor, Owner.PANELS: self.panels}
        self.setCentralWidget(page(column(self.filter_bar, row(self.grid, self.heat, spacing=0), spacing=0)))
        self.addToolBar(ToolBar(desk.keymap))
        self.grid.hidden_segment_wanted.connect(self.filter_bar.clear)
        self.session.held.connect(lambda is_held: desk.keymap.enable(has_project=not is_held))
        self.session.hinted.connect(self.status.hint)
        self.session.settings_changed.connect(self.take_up_settings)
        self.session.term_saved.connect(self._take_up_term)
        self.session.pretranslation_started.connect(self._make_room)
        self.session.pretranslation_ended.connect(self.drafts.offer)
        self.session.relaid.connect(self._take_up_layout)
        QShortcut(QKeySequence(Qt.Key.Key_Escape), self, self.guarded(self._escape))

    def begin(self) -> None:
        """Where the translator left off."""
        self.panels.restore()
        if folder := folder_of(self.session.project):
            with telling_failures(self):
                note_folder(folder)
        self._take_up_layout()
        left_at = stored("places", 0, self.session.project.uid)
        self.grid.segments.show_only(self.grid.segments.filter, None)
        self.grid.go(self.grid.segments.all.places.get(left_at, 0))
        self.grid.setFocus()
        if self.session.project.instructions or any(each.warnings for each in self.session.documents.values()):
            self.panels.show_documents(focus=False)

    def finish(self) -> bool:
        """False while typing cannot be saved."""
        self.session.end_typing()
        if self.session.unsaved:
            warning = "Your typing is not saved yet, and closing now would lose it"
            self.banner.say(warning, Offer("Give that typing up", self._give_up), failure=True)
            return False
        if not self.panels.comments.keep():
            return False
        with telling_failures(self):
            self.panels.remember()
            if current := self.grid.current:
                store("places", current.id, self.session.project.uid)
        for timer in (*self.findChildren(QTimer), *self.status.findChildren(QTimer)):
            timer.stop()
        self.helpers.close()
        return True

    def current(self) -> Row:
        return self.grid.require_current()

    def editable(self) -> Row:
        return self.grid.require_editable()

    def check_free(self) -> None:
        self.session.check_free()

    def jump(self, segment_id: int) -> None:
        self.grid.jump(segment_id)

    def hint(self, text: str) -> None:
        self.status.hint(text)

    def guarded(self, action: Callable[[], object]) -> Callable[[], None]:
        return guarded(self, action)

    def rewrite(self, title: str, task: Callable[["JobContext"], Result], then: Callable[[Result], object]) -> None:
        """A job that changes many segments at once, during which none can be edited."""
        self.session.rewrite(title, task).then(then)

    def take_up_settings(self) -> None:
        """The helpers start afresh with the project's and the user's settings as they are now."""
        self._served = self._resources()
        self.helpers.restart()
        self.drafts.restart()
        self.proofing.restart()
        self.panels.findings.proposals.restart()
        self.examples.restart()
        self.completing.begin()
        self.counterparts.forget()
        self.panels.look_up()
        self.status.show_settings()

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.oldSize().isValid():
            self.panels.follow_width(event.oldSize().width(), event.size().width())

    def _make_room(self) -> None:
        self.panels.matches.show_draft("")
        self.helpers.make_room()
        self.drafts.restart()

    def _take_up_term(self, concept) -> None:
        self.session.catch_up()
        self.panels.look_up()
        self.proofing.check()
        for term in concept.terms:
            if same_language(term.language, self.session.project.job.source_language):
                self.drafts.after_adding(term.text)

    def _resources(self) -> object:
        library, project = self.session.library, self.session.project
        return project.job, attached_memories(library, project.id), attached_glossaries(library, project.id)

    def _take_up_layout(self) -> None:
        self.window().setWindowTitle(f"{self.session.project.name} – Dragoman")
        if (policy := self.session.project.job.policy) is not self._policy:
            self._policy = policy
            self.session.stop_pretranslation()
        if self._served == self._resources():
            self.status.show_settings()
        else:
            self.take_up_settings()

    def _escape(self) -> None:
        """One step back towards plain typing."""
        if not self.grid.isAncestorOf(self.window().focusWidget() or self):
            self.grid.setFocus()
        elif self.banner.isVisible():
            self.banner.clear()
        else:
            self.editor.clear_filter()

    def _give_up(self) -> None:
        self.session.unsaved.clear()
        self.main.close_project()
