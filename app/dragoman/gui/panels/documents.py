"""What came with the job: its documents and what was skipped in them, its instructions and its reference files."""

from collections.abc import Callable
from functools import partial

from dragoman.gui.badges import SEVERITIES, Sign
from dragoman.gui.cards import Card, Cards
from dragoman.gui.editor.grid import Grid
from dragoman.gui.keymap import Keymap
from dragoman.gui.language import tr, worded
from dragoman.gui.wording import sentence
from dragoman.operations.editor.marks import Look, whole
from dragoman.projects.files import FileRole, files_of
from dragoman.projects.filtering import Filter, segment_ids
from dragoman.quality.findings import Severity

_DOCUMENT = Sign(tr("Document"), "muted", "file-document-outline")
_REFERENCE = Sign(tr("Reference"), "muted", "paperclip")


class DocumentsPanel(Cards[Callable[[], object]]):
    def __init__(self, grid: Grid, keymap: Keymap) -> None:
        super().__init__(tr("Documents and instructions"), lambda act: act(), gutter=16)
        self._grid, self._session = grid, grid.session
        self._actions = keymap.actions
        grid.session.relaid.connect(self._read)
        self._read()

    def _read(self) -> None:
        session = self._session
        cards: list[tuple[Card, Callable[[], object]]] = [
            (Card([whole(line)], badge=SEVERITIES[Severity.NOTE]), self._actions["project_settings"].trigger)
            for line in session.project.instructions.splitlines()
            if line.strip()
        ]
        for document in sorted(session.documents.values(), key=lambda each: not each.warnings):
            lines = [whole(document.name, Look.STRONG), *(whole(sentence(each)) for each in document.warnings)]
            sign = SEVERITIES[Severity.WARNING] if document.warnings else _DOCUMENT
            cards.append((Card(lines, worded(document.format), sign), partial(self._go_to, document.id)))
        cards += [
            (Card([whole(stored.name)], tr("Reference file"), _REFERENCE), self._actions["save_references"].trigger)
            for stored in files_of(session.library, session.project.id, FileRole.REFERENCE)
        ]
        self.fill(cards, tr("Drop a file on the window to add it."))

    def _go_to(self, document_id: int) -> None:
        session = self._session
        if ids := segment_ids(session.library, session.project.id, Filter(document_id)):
            self._grid.jump(ids[0])
