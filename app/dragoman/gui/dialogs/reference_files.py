"""A project's reference files. Each change takes effect at once."""

from functools import partial

from PySide6.QtWidgets import QWidget

from dragoman.gui.background.work import Background
from dragoman.gui.dialogs import files
from dragoman.gui.dialogs.base import ask
from dragoman.gui.dialogs.tables import ReadOnlyTable
from dragoman.gui.editor.session import Session
from dragoman.gui.language import tr
from dragoman.gui.widgets import button, column, row
from dragoman.operations.projects import attach_reference
from dragoman.projects.files import FileRole, files_of
from dragoman.projects.intake.attaching import remove_reference
from dragoman.projects.project import Project

_WHEN_EMPTY = tr("Documents in the target language, such as last year's manual, give examples where there is no match.")


class ReferenceFiles(QWidget):
    def __init__(self, background: Background, session: Session) -> None:
        super().__init__()
        self._session = session
        self.table = ReadOnlyTable(tr("Reference files"), {tr("Reference file"): 0})
        buttons = (
            button(tr("Add…"), lambda: choose_reference(self, background, session.project)),
            button(tr("Remove"), self._remove),
        )
        for each in buttons:
            each.setMinimumWidth(110)
        self.setLayout(row(self.table, column(*buttons, None, spacing=6)))
        self._session.layout_changed.connect(self._read)
        self._read()

    def _read(self) -> None:
        self._files = {
            each.id: each for each in files_of(self._session.library, self._session.project.id, FileRole.REFERENCE)
        }
        names = {each.id: (each.name,) for each in self._files.values()}
        self.table.fill(list(names), lambda _: names, _WHEN_EMPTY)

    def _remove(self) -> None:
        if self.table.selected:
            stored = self._files[self.table.selected[0]]
            remove = partial(self._session.do, remove_reference, self._session.project, stored.id)
            ask(
                self,
                tr("Remove {name}?", name=stored.name),
                tr("The project's copy of it is deleted."),
                tr("Remove"),
                remove,
            )


def choose_reference(parent: QWidget, background: Background, project: Project) -> None:
    """Ask for a file, and keep it with the project as a reference."""
    if path := files.choose_file(parent, tr("Add a reference file")):
        background.job(parent, tr("Adding the reference"), attach_reference, project, path)
