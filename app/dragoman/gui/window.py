"""The main window: the start screen or one project, and what can be done from either.

The workbench and the dialogs are imported late, so that the window is on the screen before they load.
"""

import gc
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QByteArray, QEvent, QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QDialog, QMainWindow, QStackedWidget

from dragoman.gui.background.jobs import JobBar
from dragoman.gui.background.work import Background
from dragoman.gui.dialogs.base import ask, show_text
from dragoman.gui.keymap import ActionScope, Keymap
from dragoman.gui.language import tr
from dragoman.gui.messages import Banner, telling_failures
from dragoman.gui.start import StartScreen
from dragoman.gui.theme import DARK, TEXT_SIZES, theme
from dragoman.gui.widgets import column, page, timer
from dragoman.library import preferences

if TYPE_CHECKING:
    from dragoman.gui.dialogs.new_project import StartedProject
    from dragoman.gui.dialogs.settings import SettingsDialog
    from dragoman.gui.language_commands import LanguageCommands
    from dragoman.gui.workbench import Workbench
    from dragoman.projects.project import Project

_HOUR = 3_600_000
_ROOMY = QSize(1440, 900)


class Window(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.setWindowTitle("Dragoman")
        self.setAcceptDrops(True)
        self.banner, self.job_bar = Banner(), JobBar()
        self.background, self.keymap = Background(self), Keymap(self)
        self.banner.all_wanted.connect(partial(show_text, self, tr("Messages")))
        self.workbench: Workbench | None = None
        self.languages: LanguageCommands | None = None
        self.start = StartScreen(self.background, self.keymap)
        self.start.chosen.connect(self.open_project)
        self._is_leaving = False
        self._preloading = timer(self, 20, self._preload)
        self.start.listed.connect(lambda: self._preloading.start(), Qt.ConnectionType.SingleShotConnection)
        self._backing_up = timer(self, 20_000, self._back_up)
        self._screens = QStackedWidget()
        self._screens.addWidget(self.start)
        self.setCentralWidget(page(column(self._screens, self.banner, spacing=0)))
        self.statusBar().setSizeGripEnabled(False)
        self.statusBar().addPermanentWidget(self.job_bar)
        self.statusBar().setMinimumHeight(33)
        self.keymap.handle(
            ActionScope.WINDOW,
            open_files=self.open_files,
            open_folder=self.open_folder,
            show_settings=self.show_settings,
            close=self.close,
            show_memories=self.show_memories,
            show_glossaries=self.show_glossaries,
            show_models=self.show_models,
            align_documents=self.align_documents,
            learn_from_memory=self.learn_from_memory,
            compare_engines=self.compare_engines,
            extract_terms=self.extract_terms,
            show_backups=self.show_backups,
            install_kit=self.install_kit,
            show_doctor=self.show_doctor,
            stop_jobs=self.stop_jobs,
            switch_theme=self.switch_theme,
            show_about=self.show_about,
            show_palette=self.show_palette,
            show_shortcuts=lambda: self.show_settings().show_shortcuts(),
            take_offer=self.banner.take_offer,
            larger_text=partial(_resize_text, 1),
            smaller_text=partial(_resize_text, -1),
        )
        self.keymap.enable(has_project=False)
        if not self.restoreGeometry(QByteArray.fromBase64(preferences.WINDOW_GEOMETRY.get().encode())):
            room = self.screen().availableSize()
            self.resize((room * 0.9).boundedTo(_ROOMY))
            if room.boundedTo(_ROOMY) != _ROOMY:
                self.setWindowState(Qt.WindowState.WindowMaximized)

    @property
    def _project(self) -> "Project | None":
        return self.workbench.session.project if self.workbench else None

    def open_project(self, project_id: int) -> "Workbench | None":
        from dragoman.gui.language_commands import LanguageCommands
        from dragoman.gui.workbench import Workbench

        with telling_failures(self):
            if self.close_project():
                theme.load_icons()
                self.workbench = Workbench(self, self.background, self.keymap, project_id, self.take_files)
                self.languages = LanguageCommands(self.workbench, self.keymap, self.open_project)
                self.workbench.close_wanted.connect(self.close_project)
                self.workbench.dictionary_wanted.connect(lambda: self.show_settings().show_spelling())
                self._screens.addWidget(self.workbench)
                self._screens.setCurrentWidget(self.workbench)
                self.statusBar().insertWidget(0, self.workbench.status, 1)
                self.keymap.enable(has_project=True)
                self.workbench.begin()
                return self.workbench
        return None

    def close_project(self) -> bool:
        """Close the open project, if any. Return False, and leave it open, while its typing cannot be saved."""
        if self.workbench:
            if not self.workbench.finish():
                return False
            self._screens.removeWidget(self.workbench)
            self.statusBar().removeWidget(self.workbench.status)
            self.workbench.status.deleteLater()
            self.workbench.deleteLater()
            self.workbench = self.languages = None
            self.banner.clear()
            self.keymap.forget_project()
            self.setWindowTitle("Dragoman")
        return True

    def take_files(self, paths: Sequence[Path]) -> None:
        """Start a project from files that were dropped, chosen or named on the command line, or install a kit."""
        from dragoman.gui.dialogs.new_project import NewProjectDialog
        from dragoman.installation.kit import SUFFIX

        if paths and paths[0].suffix.lower() == SUFFIX:
            self.install_kit(paths[0])
        elif paths:
            dialog = NewProjectDialog(self, self.background, paths)
            dialog.started.connect(self._open_new_project)
            dialog.open()

    def open_files(self) -> None:
        from dragoman.gui.dialogs.files import choose_documents

        self.take_files(choose_documents(self))

    def open_folder(self) -> None:
        from dragoman.gui.dialogs.files import choose_folder

        if folder := choose_folder(self, tr("Translate a folder")):
            self.take_files([folder])

    def show_memories(self) -> None:
        from dragoman.gui.dialogs.memories import MemoriesDialog

        self._open_manager(MemoriesDialog(self, self.background, self.keymap))

    def align_documents(self) -> None:
        from dragoman.gui.bitext.choosing import NewAlignmentDialog

        dialog = NewAlignmentDialog(self, self.background, self.keymap)
        if self.workbench:
            dialog.saved.connect(self.workbench.project.offer_memory)
        self._open_manager(dialog)

    def show_glossaries(self) -> None:
        from dragoman.gui.dialogs.glossaries import GlossariesDialog

        self._open_manager(GlossariesDialog(self, self.background))

    def extract_terms(self) -> None:
        from dragoman.gui.dialogs.extraction import ExtractionDialog

        self._open_manager(ExtractionDialog(self, self.background, self._project))

    def show_models(self) -> None:
        from dragoman.gui.dialogs.models import ModelsDialog

        self._open_manager(ModelsDialog(self, self.background, self._project.job if self._project else None))

    def learn_from_memory(self) -> None:
        from dragoman.gui.dialogs.learning import LearningDialog

        LearningDialog(self, self.background, self._project).open()

    def compare_engines(self) -> None:
        from dragoman.gui.dialogs.evaluation import EvaluationDialog

        self._open_manager(EvaluationDialog(self, self.background, self.workbench.session if self.workbench else None))

    def install_kit(self, path: Path | None = None) -> None:
        from dragoman.gui.dialogs.doctor import offer_kit

        offer_kit(self, self.background, path)

    def show_doctor(self) -> None:
        from dragoman.gui.dialogs.doctor import DoctorDialog

        DoctorDialog(self, self.background).open()

    def show_backups(self) -> None:
        from dragoman.gui.dialogs.backups import BackupsDialog

        dialog = BackupsDialog(self, self.background, self.close_project)
        dialog.library_changed.connect(self.start.refresh)
        dialog.open()

    def show_settings(self) -> "SettingsDialog":
        from dragoman.gui.dialogs.settings import SettingsDialog

        language = self._project.job.target_language if self._project else preferences.TARGET_LANGUAGE.get()
        dialog = SettingsDialog(self, self.background, self.keymap, language)
        self._open_manager(dialog)
        return dialog

    def show_palette(self) -> None:
        from dragoman.gui.dialogs.palette import CommandPalette

        CommandPalette(self, self.keymap).show()

    def show_about(self) -> None:
        from dragoman.gui.dialogs.palette import show_about

        show_about(self, self.keymap)

    def stop_jobs(self) -> None:
        for job in self.background.running:
            job.stop()

    def switch_theme(self) -> None:
        preferences.THEME.set("light" if theme.colours is DARK else "dark")
        theme.apply()

    def leave(self) -> None:
        """Close without asking about running jobs."""
        self._is_leaving = True
        QTimer.singleShot(0, self, self.close)

    def changeEvent(self, event: QEvent) -> None:
        # Another window, or a command, may have made or changed a project.
        if event.type() is QEvent.Type.ActivationChange and self.isActiveWindow() and self.start.isVisible():
            self.start.refresh()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        event.acceptProposedAction()
        with telling_failures(self):
            (self.workbench.project if self.workbench else self).take_files(paths)

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self._is_leaving and (titles := [job.title for job in self.background.running if job.title]):
            event.ignore()
            question = tr("{job} has not finished. What it has saved so far is kept.", job=titles[0])
            ask(self, tr("Quit now?"), question, tr("Quit"), self.leave)
        elif self.close_project():
            with telling_failures(self):
                preferences.WINDOW_GEOMETRY.set(bytes(self.saveGeometry().toBase64().data()).decode())
            self._preloading.stop()
            self._backing_up.stop()
            self.background.close()
        else:
            event.ignore()

    def _open_new_project(self, started: "StartedProject") -> None:
        if workbench := self.open_project(started.id):
            with telling_failures(self):
                workbench.project.begin(started)

    def _open_manager(self, dialog: QDialog) -> None:
        """Open a dialog that may change what the open project's services use."""
        if self.workbench:
            self.workbench.session.save()
            dialog.finished.connect(self.workbench.reload_settings)
        dialog.open()

    def _preload(self) -> None:
        theme.load_icons()
        self._backing_up.start()
        self.background.query(self, _import_workbench).then(None)

    def _back_up(self) -> None:
        from dragoman.operations.library import keep_up

        self._backing_up.start(_HOUR)
        self.background.job(self, "", keep_up)


def _resize_text(points: int) -> None:
    if (size := theme.text_font.pointSize() + points) in TEXT_SIZES:
        preferences.TEXT_SIZE.set(size)
        theme.apply()


def _import_workbench(library: object) -> None:
    """Load the editor while the translator looks at the start screen, so that nothing waits for it later."""
    import dragoman.gui.language_commands
    import dragoman.gui.workbench  # noqa: F401

    # Modules never go, and walking through them all would make each full collection a stall.
    gc.freeze()
