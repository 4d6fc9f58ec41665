"""The manager of glossaries."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from dragoman.glossary import store
from dragoman.glossary.concepts import Concept, Status, Term
from dragoman.glossary.editing import unknown_statuses
from dragoman.gui.background import tasks
from dragoman.gui.desk import Desk
from dragoman.gui.dialogs.base import Dialog
from dragoman.gui.dialogs.extraction import Extraction
from dragoman.gui.dialogs.glossary_import import GlossaryImport, StatusWords, summarised
from dragoman.gui.dialogs.shelves import Shelves
from dragoman.gui.dialogs.tables import Cells
from dragoman.gui.dialogs.terms import EntryDialog, edit_entry
from dragoman.gui.widgets import button
from dragoman.library.database import Library
from dragoman_messages.errors import DragomanError
from dragoman_models.languages import language_name


class Glossaries(Shelves):
    noun = "glossary"
    columns = {"Term": 0, "Translations": 0, "Subject": 110, "Definition": 220}  # noqa: RUF012
    imported = "Glossaries (*.tbx *.xml *.csv *.tsv *.txt *.xlsx *.xls *.ods)"
    exported = "TBX (*.tbx);;Excel (*.xlsx);;CSV (*.csv);;TSV (*.tsv);;MultiTerm XML (*.xml)"
    deleting, exporting = "dragoman.glossary.store:delete_glossary", "dragoman.glossary.exporting:export_glossary"

    def __init__(self, parent: QWidget, desk: Desk) -> None:
        tools = button("New entry…", lambda: self._add_entry()), button("Statuses…", lambda: self._map_statuses())
        super().__init__(parent, desk, "Glossaries", *tools, button("Extract terms…", lambda: self._extract()))

    def names(self) -> dict[int, str]:
        return {each.id: each.name for each in store.list_glossaries(self.library)}

    def add(self, name: str) -> int:
        return store.create_glossary(self.library, name).id

    def rename(self, name: str) -> None:
        store.rename_glossary(self.library, self.chosen, name)

    def read(self, shelf_id: int, text: str, library: Library) -> tuple[list[int], str]:
        return store.browse(library, shelf_id, text), ", ".join(
            map(language_name, store.size_of(library, shelf_id).terms)
        )

    def load(self, ids: Sequence[int]) -> dict[int, Cells]:
        return {concept.id: summarised(concept) for concept in store.load_concepts(self.library, ids)}

    def edit(self, entry_id: int) -> None:
        edit_entry(self, self.library, entry_id, lambda _: self.browse())

    def delete_entries(self, ids: Sequence[int]) -> None:
        store.delete_concepts(self.library, ids)

    def take_file(self, path: Path) -> None:
        GlossaryImport(self, path).open()

    def _add_entry(self) -> None:
        def save(concept: Concept) -> None:
            store.save_concept(self.library, self.chosen, concept)
            self.browse()

        known = [
            language for each in store.load_concepts(self.library, self.entries.ids[:1]) for language in each.languages
        ]
        EntryDialog(self, Concept(tuple(Term("", language) for language in [*known, "", ""][:2])), save).open()

    def _extract(self) -> None:
        dialog = Extraction(self, self.desk, glossary_id=self.chosen)
        dialog.finished.connect(lambda: self.refresh())
        dialog.open()

    def _map_statuses(self) -> None:
        if not (unknown := unknown_statuses(self.library, self.chosen)):
            raise DragomanError("Every status in this glossary is understood")
        dialog, words = Dialog(self, "What the termbase's statuses mean", 480), StatusWords()
        words.offer(unknown)

        def start() -> None:
            mapping: dict[str, Status] = words.mapping
            task = tasks.Call("dragoman.glossary.editing:map_statuses", glossary_id=self.chosen, mapping=mapping)
            self.desk.jobs.start(self, "Setting statuses", task, always=partial(self.refresh, self.chosen))

        dialog.lay_out(words, buttons=[dialog.primary("Set", start)])
        dialog.open()
