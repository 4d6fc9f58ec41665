"""Making and restoring backups of the library."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from dragoman.gui.background.work import Background
from dragoman.gui.dialogs import files
from dragoman.gui.dialogs.base import Dialog, InputError, ask
from dragoman.gui.dialogs.removing import FormerProjectsDialog
from dragoman.gui.dialogs.tables import Cells, ValueTable
from dragoman.gui.language import past_time, tr
from dragoman.gui.widgets import button, label, row
from dragoman.library.backups import Backup, Occasion, list_backups
from dragoman.operations.library import back_up, copy_library, restore
from dragoman_models.catalogue import readable_size
from dragoman_models.folders import home_folder

_KINDS = tr("Libraries (*.sqlite)")
_OCCASIONS = {
    Occasion.AUTOMATIC: tr("automatic"),
    Occasion.MANUAL: tr("manual"),
    Occasion.BEFORE_UPGRADE: tr("before upgrade"),
    Occasion.BEFORE_RESTORE: tr("before restore"),
}


class BackupsDialog(Dialog):
    library_changed = Signal()

    def __init__(self, parent: QWidget, background: Background, close_project: Callable[[], bool]) -> None:
        """`close_project` closes the open project, and returns whether it could."""
        super().__init__(parent, tr("Backups"), 720, 460)
        self._background, self._close_project = background, close_project
        widths = {tr("Made"): 0, tr("Occasion"): 160, tr("Size"): -100}
        self.table: ValueTable[Backup] = ValueTable(tr("Backups"), widths, lambda backup: self._restore(backup.path))
        where = tr(
            "Projects, memories, glossaries and word lists are backed up every four hours in {folder}.",
            folder=home_folder(),
        )
        making = button(tr("Back up now"), self._back_up), button(tr("Save a copy elsewhere…"), self._copy)
        restoring = (
            button(tr("Restore a copy…"), lambda: self._restore(files.choose_file(self, tr("Restore a copy"), _KINDS))),
            button(tr("Restore…"), lambda: self._restore(self.table.chosen.path if self.table.chosen else None)),
        )
        former = button(tr("Former projects…"), self._show_former)
        body = label(where, "muted", wrap=True), self.table, row(*making, None, *restoring)
        self.lay_out(*body, buttons=[former], leave=tr("Close"))
        self._read()

    def _read(self) -> None:
        def cells(backup: Backup) -> Cells:
            size = readable_size(backup.path.stat().st_size)
            return past_time(backup.made.timestamp()), _OCCASIONS[backup.occasion], size

        self.table.offer(list_backups(home_folder()), cells, tr("There is no backup yet."))

    def _show_former(self) -> None:
        dialog = FormerProjectsDialog(self, self._background)
        # Purging a client takes their present projects too.
        dialog.finished.connect(self.library_changed)
        dialog.open()

    def _back_up(self) -> None:
        self._background.job(self, tr("Backing up"), back_up).always(self._read)

    def _copy(self) -> None:
        name = tr("Dragoman library") + ".sqlite"
        if path := files.choose_new_file(self, tr("Save a copy of the library"), name, _KINDS):
            job = self._background.job(self, tr("Saving"), copy_library, path, replace=True)
            job.then(lambda _: self.say_saved(path))

    def _restore(self, backup: Path | None) -> None:
        if backup:
            question = tr("The whole library goes back to that state. The present one is backed up first.")
            ask(self, tr("Restore this backup?"), question, tr("Restore"), partial(self._replace_library, backup))

    def _replace_library(self, backup: Path) -> None:
        if not self._close_project() or self._background.running:
            raise InputError(tr("Work is still going on. Restore the backup when it has ended."))
        self._background.close()
        job = self._background.job(self, tr("Restoring"), restore, backup)
        job.always(self._read).always(self.library_changed.emit)
        job.then(lambda _: self.banner.say(tr("The backup is restored")))
