"""The manager of glossaries."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from dragoman.glossary import store
from dragoman.glossary.concepts import Concept, Term
from dragoman.glossary.editing import unknown_statuses
from dragoman.gui.background.work import Background
from dragoman.gui.dialogs import files
from dragoman.gui.dialogs.base import Dialog, InputError
from dragoman.gui.dialogs.extraction import ExtractionDialog
from dragoman.gui.dialogs.glossary_import import GlossaryImportDialog, StatusWords, entry_row
from dragoman.gui.dialogs.resource_manager import ManagerDialog, ManagerOperations, ManagerTexts
from dragoman.gui.dialogs.tables import Cells
from dragoman.gui.dialogs.terms import EntryDialog, edit_entry
from dragoman.gui.language import language_name, tr
from dragoman.gui.widgets import button
from dragoman.library.database import Library
from dragoman.operations.glossaries import delete_glossary, export_glossary, map_statuses


def _search(library: Library, glossary_id: int, text: str) -> tuple[list[int], str]:
    languages = map(language_name, store.size_of(library, glossary_id).terms)
    return store.browse(library, glossary_id, text), ", ".join(languages)


def _load_rows(library: Library, ids: Sequence[int]) -> dict[int, Cells]:
    return {concept.id: entry_row(concept) for concept in store.load_concepts(library, ids)}


class GlossariesDialog(ManagerDialog):
    texts = ManagerTexts(
        title=tr("Glossaries"),
        create=tr("New glossary"),
        rename=tr("Rename the glossary"),
        delete=tr("Delete the glossary"),
        import_into=tr("Import into a glossary"),
        export=tr("Export the glossary"),
        none_yet=tr("There is no glossary yet. Import a file, or make a new one."),
        imported_kinds=files.GLOSSARY_KINDS,
        exported_kinds=tr("TBX (*.tbx);;Excel (*.xlsx);;CSV (*.csv);;TSV (*.tsv);;MultiTerm XML (*.xml)"),
        suffix=".tbx",
        columns={tr("Term"): 0, tr("Translations"): 0, tr("Subject"): 110, tr("Definition"): 220},
    )
    operations = ManagerOperations(
        names=lambda library: {each.id: each.name for each in store.list_glossaries(library)},
        create=lambda library, name: store.create_glossary(library, name).id,
        rename=store.rename_glossary,
        delete=delete_glossary,
        export=partial(export_glossary, replace=True),
        search=_search,
        load_rows=_load_rows,
        delete_entries=store.delete_concepts,
    )

    def __init__(self, parent: QWidget, background: Background) -> None:
        tools = button(tr("New entry…"), self._add_entry), button(tr("Statuses…"), self._map_statuses)
        super().__init__(parent, background, *tools, button(tr("Extract terms…"), self._extract))

    def edit(self, entry_id: int) -> None:
        edit_entry(self, self.library, entry_id, lambda _: self.browse())

    def import_file(self, path: Path) -> None:
        GlossaryImportDialog(self, path).open()

    def _add_entry(self) -> None:
        def save(concept: Concept) -> None:
            store.save_concept(self.library, self.chosen, concept)
            self.browse()

        # The new entry has the first two languages of the first entry.
        first = store.load_concepts(self.library, self.entries.ids[:1])
        known = first[0].languages if first else []
        EntryDialog(self, Concept(tuple(Term("", language) for language in [*known, "", ""][:2])), save).open()

    def _extract(self) -> None:
        dialog = ExtractionDialog(self, self.background, glossary_id=self.chosen)
        dialog.finished.connect(lambda: self.refresh())
        dialog.open()

    def _map_statuses(self) -> None:
        if not (unknown := unknown_statuses(self.library, self.chosen)):
            raise InputError(tr("Every status in this glossary is understood"))
        dialog, words = Dialog(self, tr("What the termbase's statuses mean"), 480), StatusWords()
        words.offer(unknown)

        def start() -> None:
            job = self.background.job(self, tr("Setting statuses"), map_statuses, self.chosen, words.mapping)
            job.always(self.refresh)

        dialog.lay_out(words, buttons=[dialog.primary(tr("Set"), start)])
        dialog.open()
