"""The preview of the current segment's document, or the reading view where its format has none."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QStackedWidget, QWidget

from dragoman.gui.background.jobs import BackgroundJob
from dragoman.gui.editor.grid import Grid
from dragoman.gui.keymap import ActionScope, Keymap
from dragoman.gui.language import tr
from dragoman.gui.panels.docks import hide_panel, raise_panel
from dragoman.gui.panels.reading import ReadingView
from dragoman.gui.theme import theme
from dragoman.gui.widgets import timer
from dragoman.operations.preview import PREVIEWED_FORMATS, lay_out_document
from dragoman.projects.documents import ProjectDocument
from dragoman_messages.errors import DragomanError

if TYPE_CHECKING:
    from dragoman.formats.preview.strips import DocumentPreview
    from dragoman.gui.preview.view import PreviewView

_PAUSE = 80  # milliseconds before it follows a key, in which the grid and the matches go first
_PREVIEWS_KEPT = 3


class PreviewPanel(QStackedWidget):
    """Nothing of the preview is loaded, laid out or followed until the panel is shown."""

    def __init__(self, grid: Grid, keymap: Keymap) -> None:
        super().__init__()
        self._grid, self._session = grid, grid.session
        self.reading = ReadingView(grid)
        self.view: PreviewView | None = None
        self._previews: dict[int, DocumentPreview | None] = {}  # by document; None where laying it out has failed
        self._shown: int | None = None  # the document that the view has, or waits for
        self._job: BackgroundJob[DocumentPreview] | None = None
        self._scrolls = False
        self._pause = timer(self, _PAUSE, self._follow)
        self.addWidget(self.reading)
        self.setFocusProxy(self.reading)
        keymap.handle(ActionScope.SEGMENT, toggle_reading=self._toggle)
        grid.moved.connect(self._follow_soon)
        grid.typed.connect(self._show_typing)
        grid.session.changed.connect(self._show_changes)
        grid.session.layout_changed.connect(self._show_changes)

    def showEvent(self, event: QShowEvent) -> None:
        self._scrolls = True
        self._follow()

    def hideEvent(self, event: QHideEvent) -> None:
        if self.view and not event.spontaneous():
            # This lets go of its pictures, and of text that edits would outdate.
            self._shown = None
            self.view.show_document(0, None)

    def _toggle(self) -> None:
        if self.visibleRegion().isEmpty():
            raise_panel(self, focus=False, share=0.45 if self._document() else 1 / 3)
        else:
            hide_panel(self)

    def _document(self) -> ProjectDocument | None:
        """Return the current segment's document, if it can be previewed."""
        current = self._grid.current
        document = self._session.documents.get(current.document_id) if current else None
        if document and document.format in PREVIEWED_FORMATS and self._previews.get(document.id, True):
            return document
        return None

    def _show_typing(self) -> None:
        if self._shown and (current := self._grid.current):
            self._show_changes({current.id})
            self._follow_soon()

    def _show_changes(self, ids: set[int] | None = None) -> None:
        if self.view and self._shown and (self.view.outdate(ids) or ids is None):
            self._follow_soon(scrolls=ids is None)

    def _follow_soon(self, *, scrolls: bool = True) -> None:
        self._scrolls |= scrolls
        if self.isVisible() and not self._pause.isActive():
            self._pause.start()

    def _follow(self) -> None:
        if not (self.isVisible() and (current := self._grid.current)):
            return
        if not (document := self._document()):
            self._bring_up(self.reading)
            return
        preview = self._previews.get(document.id)
        if not (preview and preview.is_whole):
            self._lay_out(document, None if preview else current.unit)
        view = self.view or self._make_view()
        self._bring_up(view)
        if document.id != self._shown or view.preview is not preview:
            self._shown, self._scrolls = document.id, True
            view.show_document(document.id, preview)
        view.follow(current, scrolls=self._scrolls)
        self._scrolls = False

    def _bring_up(self, widget: QWidget) -> None:
        self.setCurrentWidget(widget)
        self.setFocusProxy(widget)

    def _make_view(self) -> "PreviewView":
        from dragoman.gui.preview.view import PreviewView

        view = self.view = PreviewView(self._session)
        view.segment_clicked.connect(self._grid.jump)
        theme.changed.connect(view.rescale)
        self.addWidget(view)
        return view

    def _lay_out(self, document: ProjectDocument, around: int | None) -> None:
        if self._job in self._session.background.running and self._job:
            if self._job.subject == document and not self._job.is_stopping:
                return
            self._job.discard()
        self._job = self._session.background.job(self, "", lay_out_document, document, around)
        self._job.subject = document
        self._job.then(partial(self._keep, document.id)).catching(DragomanError, partial(self._give_up, document))

    def _keep(self, document_id: int, preview: "DocumentPreview | None") -> None:
        self._previews.pop(document_id, None)
        self._previews = dict([*self._previews.items(), (document_id, preview)][-_PREVIEWS_KEPT:])
        self._follow()

    def _give_up(self, document: ProjectDocument, error: DragomanError) -> None:
        self._session.hint(
            tr("{name} is shown without its formatting: {cause}", name=document.name, cause=error.message)
        )
        self._keep(document.id, None)
