"""A project's reference files. Each change takes effect at once."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from dragoman.gui.dialogs.base import ask
from dragoman.gui.dialogs.tables import Table
from dragoman.gui.widgets import button, column, row
from dragoman.projects.files import Role, files_of
from dragoman.projects.intake.attaching import remove_reference

if TYPE_CHECKING:
    from dragoman.gui.workbench import Workbench

_WHEN_EMPTY = "Documents in the target language, such as last year's manual, give examples where there is no match."


class ReferenceFiles(QWidget):
    def __init__(self, bench: "Workbench") -> None:
        super().__init__()
        self._session = bench.session
        self.table = Table("Reference files", {"Reference file": 0})
        buttons = button("Add…", partial(bench.project.choose_reference, self)), button("Remove", self._remove)
        for each in buttons:
            each.setMinimumWidth(110)
        self.setLayout(row(self.table, column(*buttons, None, spacing=6)))
        self._session.relaid.connect(self._read)
        self._read()

    def _read(self) -> None:
        self._files = {
            each.id: each for each in files_of(self._session.library, self._session.project.id, Role.REFERENCE)
        }
        names = {each.id: (each.name,) for each in self._files.values()}
        self.table.fill(list(names), lambda _: names, _WHEN_EMPTY)

    def _remove(self) -> None:
        for stored in map(self._files.__getitem__, self.table.selected[:1]):
            remove = partial(self._session.do, remove_reference, self._session.project, stored.id)
            ask(self, f"Remove {stored.name}?", "The project's copy of it is deleted.", "Remove", remove)
