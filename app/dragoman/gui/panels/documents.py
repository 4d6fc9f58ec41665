"""What came with the job: its documents and what was skipped in them, its instructions and its reference files."""

from collections.abc import Callable
from functools import partial

from dragoman.gui.badges import SEVERITIES, StateIcon
from dragoman.gui.cards import Card, CardList
from dragoman.gui.editor.grid import Grid
from dragoman.gui.keymap import Keymap
from dragoman.gui.language import sentence, tr, worded
from dragoman.operations.editor.highlights import Look, styled_line
from dragoman.projects.files import FileRole, files_of
from dragoman.projects.filtering import Filter, segment_ids
from dragoman.quality.findings import Severity

_DOCUMENT = StateIcon(tr("Document"), "muted", "file-document-outline")
_REFERENCE = StateIcon(tr("Reference"), "muted", "paperclip")


class DocumentsPanel(CardList[Callable[[], object]]):
    def __init__(self, grid: Grid, keymap: Keymap) -> None:
        super().__init__(tr("Documents and instructions"), lambda act: act(), gutter=16)
        self._grid, self._session = grid, grid.session
        self._actions = keymap.actions
        grid.session.layout_changed.connect(self._read)
        self._read()

    def _read(self) -> None:
        session = self._session
        cards: list[tuple[Card, Callable[[], object]]] = [
            (Card([styled_line(line)], badge=SEVERITIES[Severity.NOTE]), self._actions["project_settings"].trigger)
            for line in session.project.instructions.splitlines()
            if line.strip()
        ]
        for document in sorted(session.documents.values(), key=lambda each: not each.warnings):
            lines = [styled_line(document.name, Look.STRONG)]
            lines += [styled_line(sentence(each)) for each in document.warnings]
            icon = SEVERITIES[Severity.WARNING] if document.warnings else _DOCUMENT
            cards.append((Card(lines, worded(document.format), icon), partial(self._go_to, document.id)))
        for stored in files_of(session.library, session.project.id, FileRole.REFERENCE):
            card = Card([styled_line(stored.name)], tr("Reference file"), _REFERENCE)
            cards.append((card, self._actions["save_references"].trigger))
        self.fill(cards, tr("Drop a file on the window to add it."))

    def _go_to(self, document_id: int) -> None:
        session = self._session
        if ids := segment_ids(session.library, session.project.id, Filter(document_id)):
            self._grid.jump(ids[0])
