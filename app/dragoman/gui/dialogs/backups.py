"""Making and restoring backups of the library."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from dragoman.gui.background import tasks
from dragoman.gui.desk import Desk
from dragoman.gui.dialogs import files
from dragoman.gui.dialogs.base import Dialog, ask
from dragoman.gui.dialogs.removing import FormerProjects
from dragoman.gui.dialogs.tables import Table
from dragoman.gui.widgets import button, label, row
from dragoman.gui.wording import when
from dragoman.library.backups import list_backups
from dragoman_messages.errors import DragomanError
from dragoman_models.catalogue import readable_size
from dragoman_models.folders import home_folder

if TYPE_CHECKING:
    from dragoman.gui.window import Window

_KINDS = "Libraries (*.sqlite)"


class Backups(Dialog):
    def __init__(self, window: "Window", desk: Desk) -> None:
        super().__init__(window, "Backups", 720, 460)
        self._window, self._desk = window, desk
        self._paths: list[Path] = []
        self.table = Table(
            "Backups", {"Made": 0, "Occasion": 160, "Size": -100}, lambda at: self._restore(self._paths[at])
        )
        self.table.setSelectionMode(Table.SelectionMode.SingleSelection)
        where = label(
            f"Projects, memories, glossaries and word lists are backed up every four hours in {home_folder()}.",
            "muted",
            wrap=True,
        )
        making = button("Back up now", self._back_up), button("Save a copy elsewhere…", self._copy)
        restoring = (
            button("Restore a copy…", lambda: self._restore(files.choose_file(self, "Restore a copy", _KINDS))),
            button("Restore…", lambda: self._restore(next((self._paths[at] for at in self.table.selected), None))),
        )
        former = button("Former projects…", self._show_former)
        self.lay_out(where, self.table, row(*making, None, *restoring), buttons=[former], leave="Close")
        self._read()

    def _read(self) -> None:
        backups = list_backups(home_folder())
        self._paths = [each.path for each in backups]
        lines = [
            (when(each.made.timestamp()), each.occasion.replace("-", " "), readable_size(each.path.stat().st_size))
            for each in backups
        ]
        self.table.fill_with(lines, "There is no backup yet.")

    def _show_former(self) -> None:
        dialog = FormerProjects(self, self._desk)
        # Purging a client takes their present projects too.
        dialog.finished.connect(lambda _: self._window.start.refresh())
        dialog.open()

    def _back_up(self) -> None:
        self._desk.jobs.start(self, "Backing up", tasks.Call("dragoman.library.backups:back_up"), always=self._read)

    def _copy(self) -> None:
        task = tasks.Call("dragoman.library.backups:copy_library")
        files.save_as(self, self._desk.jobs, "Save a copy of the library", "Dragoman library.sqlite", _KINDS, task)

    def _restore(self, backup: Path | None) -> None:
        if backup:
            question = "The whole library goes back to that state. The present one is backed up first."
            ask(self, "Restore this backup?", question, "Restore", partial(self._replace_library, backup))

    def _replace_library(self, backup: Path) -> None:
        self._window.close_project()
        if self._window.workbench or self._desk.jobs.running:
            raise DragomanError("Work is still going on. Restore the backup when it has ended.")

        def reopen() -> None:
            self._read()
            self._window.start.refresh()

        self._desk.clear()
        task = tasks.Call("dragoman.library.backups:restore", home=home_folder(), backup=backup)
        self._desk.jobs.start(
            self, "Restoring", task, lambda _: self.banner.say("The backup is restored"), always=reopen
        )
