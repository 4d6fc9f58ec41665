"""Showing the current document as it really looks: in its true pages, or in its own program."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QApplication, QWidget

from dragoman.gui.background.jobs import BackgroundJob
from dragoman.gui.dialogs.base import InputError
from dragoman.gui.editor.grid import Grid
from dragoman.gui.keymap import ActionScope, Keymap
from dragoman.gui.language import tr
from dragoman.gui.messages import Offer, banner_of
from dragoman.operations import viewing
from dragoman.projects.copies import erase_copies, new_copies_folder
from dragoman.projects.documents import ProjectDocument

if TYPE_CHECKING:
    from dragoman.operations.viewing import LaidOutDocument


class DocumentViewing:
    def __init__(self, parent: QWidget, grid: Grid, keymap: Keymap) -> None:
        self._parent, self._grid, self._session = parent, grid, grid.session
        self._folder = new_copies_folder(self._session.library)
        self._jobs: list[BackgroundJob[Any]] = []
        self._laying_out: BackgroundJob[Any] | None = None
        keymap.handle(
            ActionScope.PROJECT,
            show_true_pages=self.show_true_pages,
            open_original=partial(self.open_copy, translated=False),
            open_trial=partial(self.open_copy, translated=True),
        )

    def show_true_pages(self) -> None:
        document, segment = self._document(), self._grid.current
        if self._laying_out and self._laying_out in self._session.background.running:
            self._laying_out.discard()
        arguments = self._session.project, document, self._folder, segment.id if segment else None
        job = self._session.background.job(self._parent, tr("Laying out the pages"), viewing.true_pages, *arguments)
        self._laying_out = job.then(partial(self._offer, document, self._place()))
        self._jobs.append(job)

    def open_copy(self, *, translated: bool) -> None:
        write, arguments = partial(viewing.copy_to_open, translated=translated), (self._document(), self._folder)
        title = tr("Writing a trial delivery") if translated else tr("Opening the original")
        job = self._session.background.job(self._parent, title, write, self._session.project, *arguments)
        self._jobs.append(job.then(self._open))

    def close(self) -> None:
        """Stop what is being written, and erase the copies."""
        if running := [job for job in self._jobs if job in self._session.background.running]:
            from dragoman.formats.libreoffice import end_libreoffice

            for job in running:
                job.kill()
            end_libreoffice(self._folder.absolute())
        erase_copies(self._folder)

    def _document(self) -> ProjectDocument:
        if not self._session.save():
            raise InputError(tr("Nothing is shown, as your latest typing is not saved"))
        if not (segment := self._grid.current):
            raise InputError(tr("Go to a segment of the document first"))
        return self._session.documents[segment.document_id]

    def _place(self) -> object:
        return self._grid.current and (self._grid.current.id, self._grid.target.text)

    def _offer(
        self, document: ProjectDocument, place: object, pages: "tuple[LaidOutDocument, LaidOutDocument]"
    ) -> None:
        """Show the pages, unless the translator has gone on working, as they would take the keys from the editor."""
        from dragoman.gui.dialogs.true_pages import TruePagesDialog

        def show() -> None:
            TruePagesDialog(self._parent, self._session.background, document.name, *pages).open()

        if place == self._place() and not QApplication.activeModalWidget():
            show()
        else:
            banner_of(self._parent).say(tr("The true pages are ready"), Offer(tr("Show them"), show))

    def _open(self, path: Path) -> None:
        if not QDesktopServices.openUrl(QUrl.fromLocalFile(path)):
            raise InputError(tr("No program on this machine opens {kind} files", kind=path.suffix))
