"""What the managers of memories and of glossaries share: a list of them, and the entries of the chosen one."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QListWidget, QWidget

from dragoman.gui.background import tasks
from dragoman.gui.desk import Desk
from dragoman.gui.dialogs import files
from dragoman.gui.dialogs.base import Dialog, ask, ask_text
from dragoman.gui.dialogs.tables import Cells, Table
from dragoman.gui.widgets import button, column, field, label, page, row, timer, tool, yielding
from dragoman.gui.wording import counted
from dragoman.library.database import Library


class Shelves(Dialog):
    noun: str
    columns: Mapping[str, int]
    imported: str  # kinds of file, as the system's dialog takes them
    exported: str
    deleting: str  # the names of the operations, each of which takes the id as NOUN_id
    exporting: str

    def __init__(self, parent: QWidget, desk: Desk, title: str, *tools: QWidget) -> None:
        super().__init__(parent, title, 1120, 640)
        self.desk, self.library = desk, desk.library
        self._names: dict[int, str] = {}
        self.list = QListWidget()
        self.list.setAccessibleName(title)
        self.list.currentRowChanged.connect(lambda: self.browse())
        self.search = field("Search", hint="Search the entries")
        pause = timer(self, 200, self.browse)
        self.search.textChanged.connect(lambda: pause.start())
        self.entries = Table("Entries", self.columns, self.edit)
        self._size = yielding(label(role="muted"))
        self._needing_one = [
            tool("pencil-outline", f"Rename the {self.noun}", self._rename),
            tool("delete-outline", f"Delete the {self.noun}", self._delete),
            button("Export…", self._export),
            button("Edit…", lambda: [self.edit(each) for each in self.entries.selected[:1]]),
            button("Delete", self._delete_entries),
            *tools,
        ]
        rename, delete, export, *editing = self._needing_one
        left = page(column(self.list, row(button("New…", self._create), None, rename, delete, spacing=2)))
        left.setFixedWidth(240)
        right = column(row(self.search, button("Import…", self._choose_import), export), self.entries, self._size)
        self.lay_out(row(left, right, spacing=14), row(None, *editing), leave="Close")
        self.refresh()

    @property
    def chosen(self) -> int:
        """The id, or 0 while there is none."""
        return list(self._names)[self.list.currentRow()] if self._names and self.list.currentRow() >= 0 else 0

    @abstractmethod
    def names(self) -> dict[int, str]: ...

    @abstractmethod
    def add(self, name: str) -> int: ...

    @abstractmethod
    def rename(self, name: str) -> None: ...

    @abstractmethod
    def read(self, shelf_id: int, text: str, library: Library) -> tuple[list[int], str]:
        """On the reader's thread: the ids of the entries with that text, and the languages of all."""

    @abstractmethod
    def load(self, ids: Sequence[int]) -> dict[int, Cells]: ...

    @abstractmethod
    def edit(self, entry_id: int) -> None: ...

    @abstractmethod
    def delete_entries(self, ids: Sequence[int]) -> None: ...

    @abstractmethod
    def take_file(self, path: Path) -> None: ...

    def refresh(self, chosen: int = 0) -> None:
        chosen, self._names = chosen or self.chosen, self.names()
        self.list.blockSignals(True)
        self.list.clear()
        self.list.addItems(list(self._names.values()))
        self.list.setCurrentRow(list(self._names).index(chosen) if chosen in self._names else 0)
        self.list.blockSignals(False)
        self.browse()

    def browse(self) -> None:
        for widget in self._needing_one:
            widget.setEnabled(bool(self.chosen))
        if self.chosen:
            self._size.setText("Reading…")
            self.desk.reader.ask(self, "entries", partial(self.read, self.chosen, self.search.text()), self._show)
        else:
            self._size.clear()
            self.entries.fill([], self.load, f"There is no {self.noun} yet. Import a file, or make a new one.")

    def destinations(self, path: Path) -> dict[int, str]:
        """Where a file may go. 0 is a new one, which comes first unless the chosen one is still empty."""
        options = {0: f"A new {self.noun}, {path.stem}"} | self._names
        is_waiting = self.chosen and not self.entries.ids and not self.search.text()
        return {self.chosen: self._names[self.chosen]} | options if is_waiting else options

    def _show(self, found: tuple[list[int], str]) -> None:
        ids, languages = found
        advice = "No entry has that." if self.search.text() else "It is empty. Import a file into it."
        self.entries.fill(ids, self.load, advice)
        self._size.setText(", ".join(filter(None, [counted(len(ids), "entry", "entries"), languages])))

    def _create(self) -> None:
        ask_text(self, f"New {self.noun}", "Name", "Create", lambda name: self.refresh(self.add(name)))

    def _rename(self) -> None:
        def rename(name: str) -> None:
            self.rename(name)
            self.refresh()

        ask_text(self, f"Rename the {self.noun}", "Name", "Rename", rename, self._names[self.chosen])

    def _delete(self) -> None:
        task = tasks.Call(self.deleting, **{f"{self.noun}_id": self.chosen})
        delete = partial(self.desk.jobs.start, self, "Deleting", task, always=self.refresh)
        question = "Its entries go with it, from every project that uses it. This cannot be undone."
        ask(self, f"Delete {self._names[self.chosen]}?", question, "Delete", delete)

    def _delete_entries(self) -> None:
        def delete() -> None:
            self.delete_entries(ids)
            self.browse()

        if ids := self.entries.selected:
            ask(self, f"Delete {counted(len(ids), 'entry', 'entries')}?", "This cannot be undone.", "Delete", delete)

    def _choose_import(self) -> None:
        if path := files.choose_file(self, f"Import into a {self.noun}", self.imported):
            self.take_file(path)

    def _export(self) -> None:
        name = self._names[self.chosen] + self.exported.partition("*")[2].partition(")")[0]
        if path := files.choose_new_file(self, f"Export the {self.noun}", name, self.exported):
            task = tasks.Call(self.exporting, **{f"{self.noun}_id": self.chosen}, path=path, replace=True)
            self.desk.jobs.start(
                self, "Exporting", task, lambda count: self.banner.say(f"Saved {count:,} entries in {path}", brief=True)
            )
