"""What came with the job: its documents and what was skipped in them, its instructions and its reference files."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from dragoman.gui.badges import SEVERITIES, Sign
from dragoman.gui.cards import Card, Cards
from dragoman.gui.marks import Look, whole
from dragoman.gui.wording import sentence
from dragoman.projects.files import Role, files_of
from dragoman.projects.filtering import Filter, segment_ids
from dragoman.quality.findings import Severity

if TYPE_CHECKING:
    from dragoman.gui.workbench import Workbench

_DOCUMENT, _REFERENCE = Sign("Document", "muted", "file-document-outline"), Sign("Reference", "muted", "paperclip")


class DocumentsPanel(Cards[Callable[[], object]]):
    def __init__(self, bench: "Workbench") -> None:
        super().__init__("Documents and instructions", lambda act: act(), gutter=16)
        self._bench = bench
        bench.session.relaid.connect(self._read)
        self._read()

    def _read(self) -> None:
        bench, session = self._bench, self._bench.session
        cards: list[tuple[Card, Callable[[], object]]] = [
            (Card([whole(line)], badge=SEVERITIES[Severity.NOTE]), bench.project.project_settings)
            for line in session.project.instructions.splitlines()
            if line.strip()
        ]
        for document in sorted(session.documents.values(), key=lambda each: not each.warnings):
            lines = [whole(document.name, Look.STRONG), *(whole(sentence(each)) for each in document.warnings)]
            sign = SEVERITIES[Severity.WARNING] if document.warnings else _DOCUMENT
            cards.append((Card(lines, document.format, sign), partial(self._go_to, document.id)))
        cards += [
            (Card([whole(stored.name)], "Reference file", _REFERENCE), bench.project.save_references)
            for stored in files_of(session.library, session.project.id, Role.REFERENCE)
        ]
        self.fill(cards, "Drop a file on the window to add it.")

    def _go_to(self, document_id: int) -> None:
        session = self._bench.session
        for segment_id in segment_ids(session.library, session.project.id, Filter(document_id))[:1]:
            self._bench.jump(segment_id)
