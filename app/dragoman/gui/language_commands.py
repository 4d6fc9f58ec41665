"""The open project's target languages: their tabs, going from one to another, and delivering them all."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QTabBar

from dragoman.gui.dialogs.languages import LanguagesDeliveryDialog, LanguagesDialog
from dragoman.gui.keymap import ActionScope, Keymap
from dragoman.gui.language import language_name, tr
from dragoman.gui.messages import Offer, banner_of, telling_failures
from dragoman.gui.widgets import page, row
from dragoman.gui.workbench import Workbench
from dragoman.library.user_data import LAST_LANGUAGE
from dragoman.projects.filtering import Filter
from dragoman.projects.languages import differences, same_place
from dragoman.projects.project import Project, all_languages
from dragoman_messages.message import Message


class LanguageCommands:
    """Another language is opened as another project is, by `open_project`, which ends this workbench."""

    def __init__(self, workbench: Workbench, keymap: Keymap, open_project: Callable[[int], Workbench | None]) -> None:
        self._workbench, self._session, self._keymap = workbench, workbench.session, keymap
        self._open_project, self._window = open_project, workbench.window()
        self._languages: list[Project] = []
        self._documents = set(self._session.documents)
        self.tabs = QTabBar(expanding=False)
        self.tabs.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.tabs.setAccessibleName(tr("Target languages"))
        # The click must have ended before its tab goes with the workbench.
        self.tabs.currentChanged.connect(lambda at: self._follow_tab(at), Qt.ConnectionType.QueuedConnection)
        self._bar = page(row(self.tabs, None, margin=(8, 0, 8, 0)))
        workbench.setMenuWidget(self._bar)
        keymap.handle(
            ActionScope.PROJECT, next_language=self.go_to_next, project_languages=self.choose, deliver=self.deliver
        )
        self._session.layout_changed.connect(lambda: self._follow_project())
        self._session.busy_changed.connect(self.tabs.setDisabled)
        self._show_tabs()

    def go_to(self, language: Project) -> Workbench | None:
        """Open another language at the segment that is current in this one."""
        session, current = self._session, self._workbench.grid.current
        if language.id == session.project.id:
            return self._workbench
        session.check_not_busy()
        place = same_place(session.library, current.id, language) if current else None
        first, bar = self._languages[0], self._workbench.filter_bar
        # A sample, a check's results, a repeat and a document's id are one language's own.
        wanted, name = replace(bar.wanted, document_id=None, repeat=None), bar.kind.currentText()
        if workbench := self._open_project(language.id):
            if place:
                workbench.grid.jump(place)
            if type(wanted) is Filter and wanted != Filter():
                workbench.filter_bar.use(wanted, name)
            LAST_LANGUAGE.set(language.job.target_language, first.uid)
        return workbench

    def go_to_next(self) -> None:
        if len(self._languages) > 1:
            self.go_to(self._languages[(self._place + 1) % len(self._languages)])
        else:
            adding = Offer(tr("Add another…"), self._keymap.actions["project_languages"].trigger)
            banner_of(self._window).say(tr("This project has one target language"), adding, brief=True)

    def choose(self) -> None:
        self._session.begin_step()
        LanguagesDialog(self._workbench, self._session, self.go_to).open()

    def deliver(self) -> None:
        if len(self._languages) == 1:
            self._workbench.project.deliver()
            return
        self._workbench.project.save_typing()
        LanguagesDeliveryDialog(self._workbench, self._session, self._deliver_one).open()

    @property
    def _place(self) -> int:
        return [each.id for each in self._languages].index(self._session.project.id)

    def _deliver_one(self, language: Project) -> None:
        if workbench := self.go_to(language):
            workbench.project.deliver()

    def _follow_tab(self, at: int) -> None:
        workbench = None
        with telling_failures(self._window):
            workbench = self.go_to(self._languages[at])
        if not workbench and self._workbench.isVisible():
            self._show_tabs()

    def _follow_project(self) -> None:
        session = self._session
        self._show_tabs()
        # Undo and redo take a document's version back in one language only. A job says by itself how it ended.
        is_at_rest = not (session.is_busy or any(job.title for job in session.background.running))
        if self._documents != set(session.documents) and len(self._languages) > 1 and is_at_rest:
            session.background.query(self._workbench, differences, self._languages).then(
                partial(_tell, self._workbench)
            )
        self._documents = set(session.documents)

    def _show_tabs(self) -> None:
        project = self._session.project
        several = project.has_several_languages
        self._languages = all_languages(self._session.library, project.id) if several else [project]
        self.tabs.blockSignals(True)
        while self.tabs.count():
            self.tabs.removeTab(0)
        for each in self._languages if several else ():
            at = self.tabs.addTab(language_name(each.job.target_language).replace("&", "&&"))
            self.tabs.setTabToolTip(at, self._keymap.actions["next_language"].toolTip())
        self.tabs.setCurrentIndex(self._place)
        self.tabs.blockSignals(False)
        self._bar.setVisible(several)


def _tell(workbench: Workbench, lines: list[Message]) -> None:
    for line in lines:
        banner_of(workbench).say(line)
