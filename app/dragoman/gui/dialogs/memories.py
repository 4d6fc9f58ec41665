"""The manager of translation memories."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from dragoman.gui.background import tasks
from dragoman.gui.desk import Desk
from dragoman.gui.dialogs.base import Dialog
from dragoman.gui.dialogs.choices import LanguageBox
from dragoman.gui.dialogs.shelves import Shelves
from dragoman.gui.dialogs.tables import Cells, Table
from dragoman.gui.widgets import Choice, button, form, label, row, text_box, tick
from dragoman.library.database import Library
from dragoman.library.preferences import author
from dragoman.memory import store
from dragoman.projects.segments import SHOWN_TAG
from dragoman.text.tagged import Text
from dragoman_models.languages import language_name

if TYPE_CHECKING:
    from dragoman.memory.importing import Imported


class Memories(Shelves):
    noun = "memory"
    columns = {"Source": 0, "Target": 0, "By": 100, "Date": 96}  # noqa: RUF012
    imported = "Memories (*.tmx *.sdltm *.txt *.csv *.tsv *.xlsx *.xlf *.xliff *.sdlxliff *.mqxliff *.po)"
    exported = "TMX (*.tmx)"
    deleting, exporting = "dragoman.memory.store:delete_memory", "dragoman.memory.exporting:export_memory"

    def __init__(self, parent: QWidget, desk: Desk) -> None:
        super().__init__(parent, desk, "Memories", button("Align documents…", self._align))

    def names(self) -> dict[int, str]:
        return dict(store.list_memories(self.library))

    def add(self, name: str) -> int:
        return store.create_memory(self.library, name).id

    def rename(self, name: str) -> None:
        store.rename_memory(self.library, self.chosen, name)

    def read(self, shelf_id: int, text: str, library: Library) -> tuple[list[int], str]:
        pairs = (
            f"{language_name(one)} → {language_name(other)}" for one, other in store.language_pairs(library, shelf_id)
        )
        return store.browse(library, shelf_id, text), ", ".join(pairs)

    def load(self, ids: Sequence[int]) -> dict[int, Cells]:
        return {
            entry.id: (entry.source, entry.target, entry.author, f"{entry.date:%Y-%m-%d}" if entry.date else "")
            for entry in store.read_entries(self.library, ids)
        }

    def edit(self, entry_id: int) -> None:
        (entry,) = store.get_entries(self.library, store.get_memory(self.library, self.chosen), [entry_id])
        dialog, texts = Dialog(self, "Memory entry", 680, 380), (entry.source, entry.target)
        boxes = [text_box(name, str(text)) for text, name in zip(texts, self.columns, strict=False)]

        def save() -> None:
            tags = {str(tag): tag for text in texts for tag in text.tags}
            source, target = (
                Text.of(tags.get(piece, piece) for piece in SHOWN_TAG.split(box.toPlainText()))
                if box.document().isModified()
                else text
                for box, text in zip(boxes, texts, strict=True)
            )
            store.edit_entry(self.library, entry_id, source, target, author())
            self.browse()

        names = map(language_name, (entry.source_language, entry.target_language))
        dialog.lay_out(form(*zip(names, boxes, strict=True)), buttons=[dialog.primary("Save", save)])
        boxes[1].setFocus()
        dialog.open()

    def delete_entries(self, ids: Sequence[int]) -> None:
        store.delete_entries(self.library, ids)

    def take_file(self, path: Path) -> None:
        _Import(self, path).open()

    def _align(self) -> None:
        from dragoman.gui.bitext.choosing import NewAlignment

        dialog = NewAlignment(self, self.desk, self.names().get(self.chosen, ""))
        dialog.finished.connect(lambda: self.refresh())
        dialog.open()


class _Import(Dialog):
    def __init__(self, manager: Memories, path: Path) -> None:
        super().__init__(manager, f"Import {path.name}", 820, 500)
        self._manager, self._path = manager, path
        self.into = Choice("Into", manager.destinations(path))
        self.source, self.target = LanguageBox("Source language"), LanguageBox("Target language")
        self.drafts = tick("Take a bilingual file's unconfirmed translations too")
        self.sample = Table("The first entries", {"Source": 0, "Target": 0, "Languages": 130})
        languages = row(
            self.source, label("→", "muted"), self.target, label("only if the file needs them", "muted"), None
        )
        fields = form(("Into", self.into), ("Languages", languages), ("", self.drafts))
        self.lay_out(fields, self.sample, buttons=[self.primary("Import", self._import)])
        for signal in (self.source.activated, self.target.activated, self.drafts.clicked):
            signal.connect(lambda: self._preview())
        self._preview()

    @property
    def _options(self) -> dict[str, object]:
        languages = {"source_language": self.source.known, "target_language": self.target.known}
        return {"path": self._path, "drafts": self.drafts.isChecked(), **languages}

    def _preview(self) -> None:
        self.banner.clear()
        self.sample.fill_with([])
        show = partial(self.sample.fill_with, when_empty="It has no translations in these languages.")
        self._manager.desk.jobs.ask(
            self, "Reading", tasks.Call("dragoman.memory.importing:preview_memory", **self._options), show
        )

    def _import(self) -> None:
        manager = self._manager
        memory_id = self.into.value or manager.add(store.free_name(manager.library, self._path.stem))

        def tell(done: "Imported") -> None:
            manager.banner.say(f"{done.added:,} added, {done.duplicates:,} already there, {done.skipped:,} skipped")

        manager.refresh(memory_id)
        task = tasks.Call("dragoman.memory.importing:import_memory", memory_id=memory_id, **self._options)
        manager.desk.jobs.start(manager, "Importing", task, tell, always=manager.refresh)
