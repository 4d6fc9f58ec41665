"""The manager of translation memories."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TypedDict

from PySide6.QtWidgets import QWidget

from dragoman.gui.background.work import Background
from dragoman.gui.bitext.choosing import NewAlignmentDialog
from dragoman.gui.dialogs import files
from dragoman.gui.dialogs.base import Dialog
from dragoman.gui.dialogs.choices import language_boxes, with_arrow
from dragoman.gui.dialogs.learning import LearningDialog
from dragoman.gui.dialogs.resource_manager import ManagerDialog, ManagerOperations, ManagerTexts
from dragoman.gui.dialogs.tables import Cells, ReadOnlyTable
from dragoman.gui.dialogs.texts import MemoryEntryDialog
from dragoman.gui.keymap import Keymap
from dragoman.gui.language import tr
from dragoman.gui.widgets import ValueBox, button, check_box, form, label, row
from dragoman.library.database import Library
from dragoman.memory import store
from dragoman.memory.taking_back import change_entries
from dragoman.operations.memories import delete_memory, export_memory, import_memory, preview_memory
from dragoman.text.tagged import Text

if TYPE_CHECKING:
    from dragoman.memory.importing import Imported


def _search(library: Library, memory_id: int, text: str) -> tuple[list[int], str]:
    return store.browse(library, memory_id, text), ", ".join(map(with_arrow, store.language_pairs(library, memory_id)))


def _load_rows(library: Library, ids: Sequence[int]) -> dict[int, Cells]:
    return {
        entry.id: (entry.source, entry.target, entry.author, f"{entry.date:%Y-%m-%d}" if entry.date else "")
        for entry in store.read_entries(library, ids)
    }


class MemoriesDialog(ManagerDialog):
    texts = ManagerTexts(
        title=tr("Memories"),
        create=tr("New memory"),
        rename=tr("Rename the memory"),
        delete=tr("Delete the memory"),
        import_into=tr("Import into a memory"),
        export=tr("Export the memory"),
        none_yet=tr("There is no memory yet. Import a file, or make a new one."),
        imported_kinds=files.MEMORY_KINDS,
        exported_kinds=tr("TMX (*.tmx)"),
        suffix=".tmx",
        columns={tr("Source"): 0, tr("Target"): 0, tr("By"): 100, tr("Date"): 96},
    )
    operations = ManagerOperations(
        names=lambda library: dict(store.list_memories(library)),
        create=lambda library, name: store.create_memory(library, name).id,
        rename=store.rename_memory,
        delete=delete_memory,
        export=partial(export_memory, replace=True),
        search=_search,
        load_rows=_load_rows,
        delete_entries=store.delete_entries,
    )

    def __init__(self, parent: QWidget, background: Background, keymap: Keymap) -> None:
        super().__init__(
            parent, background, button(tr("Align documents…"), self._align), button(tr("Learn…"), self._learn)
        )
        self._keymap = keymap

    def edit(self, entry_id: int) -> None:
        (entry,) = store.get_entries(self.library, store.get_memory(self.library, self.chosen), [entry_id])

        def save(source: Text, target: Text) -> None:
            change_entries(self.library, [entry], (source, target))
            self.browse()

        MemoryEntryDialog(self, entry, save).open()

    def import_file(self, path: Path) -> None:
        _ImportDialog(self, path).open()

    def _learn(self) -> None:
        LearningDialog(self, self.background, memory_id=self.chosen).open()

    def _align(self) -> None:
        dialog = NewAlignmentDialog(self, self.background, self._keymap, self.names.get(self.chosen, ""))
        dialog.finished.connect(lambda: self.refresh())
        dialog.open()


class _ImportOptions(TypedDict):
    source_language: str | None
    target_language: str | None
    drafts: bool


class _ImportDialog(Dialog):
    def __init__(self, manager: MemoriesDialog, path: Path) -> None:
        super().__init__(manager, tr("Import {name}", name=path.name), 820, 500)
        self._manager, self._path = manager, path
        self.into = ValueBox(tr("Into"), manager.destinations(tr("A new memory, {name}", name=path.stem)))
        self.source, self.target = language_boxes()
        self.drafts = check_box(tr("Take a bilingual file's unconfirmed translations too"))
        self.sample = ReadOnlyTable(tr("The first entries"), {tr("Source"): 0, tr("Target"): 0, tr("Languages"): 130})
        note = label(tr("only if the file needs them"), "muted")
        languages = row(self.source, label("→", "muted"), self.target, note, None)
        fields = form(self.into, (tr("Languages"), languages), self.drafts)
        self.lay_out(fields, self.sample, buttons=[self.primary(tr("Import"), self._import)])
        for signal in (self.source.activated, self.target.activated, self.drafts.clicked):
            signal.connect(lambda: self._preview())
        self._preview()

    @property
    def _options(self) -> _ImportOptions:
        source, target = self.source.known, self.target.known
        return {"source_language": source, "target_language": target, "drafts": self.drafts.isChecked()}

    def _preview(self) -> None:
        self.banner.clear()
        self.sample.fill_with([])
        show = partial(self.sample.fill_with, when_empty=tr("It has no translations in these languages."))
        job = self._manager.background.job(self, tr("Reading"), preview_memory, self._path, **self._options)
        job.then(show).tied_to(self)

    def _import(self) -> None:
        manager = self._manager
        memory = self.into.value or store.free_name(manager.library, self._path.stem)

        def tell(done: "Imported") -> None:
            counts = {"added": done.added, "duplicates": done.duplicates, "skipped": done.skipped}
            manager.banner.say(tr("{added:,} added, {duplicates:,} already there, {skipped:,} skipped", **counts))

        job = manager.background.job(manager, tr("Importing"), import_memory, memory, self._path, **self._options)
        job.then(tell).always(lambda: manager.refresh(memory))
