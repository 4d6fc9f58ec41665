"""What the managers of memories and of glossaries share: a list of them, and the entries of the chosen one."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtWidgets import QListWidget, QWidget

from dragoman.gui.background.work import Background
from dragoman.gui.dialogs import files
from dragoman.gui.dialogs.base import Dialog, ask, ask_text
from dragoman.gui.dialogs.tables import Cells, ReadOnlyTable
from dragoman.gui.language import tr
from dragoman.gui.widgets import button, column, field, label, page, row, shrinkable, timer, tool
from dragoman.library.database import Library
from dragoman.operations.context import JobContext


class ManagerTexts(NamedTuple):
    """The texts in which the two managers differ."""

    title: str
    create: str
    rename: str
    delete: str
    import_into: str
    export: str
    none_yet: str
    imported_kinds: str  # kinds of file, as the system's dialog takes them
    exported_kinds: str
    suffix: str  # of the first kind that is exported
    columns: Mapping[str, int]


class ManagerOperations(NamedTuple):
    """The operations in which the two managers differ. A resource is named by its id."""

    names: Callable[[Library], dict[int, str]]
    create: Callable[[Library, str], int]
    rename: Callable[[Library, int, str], object]
    delete: Callable[[JobContext, int], object]
    export: Callable[[JobContext, int, Path], int]
    search: Callable[[Library, int, str], tuple[list[int], str]]  # gives the entries' ids, and the languages of all
    load_rows: Callable[[Library, Sequence[int]], dict[int, Cells]]
    delete_entries: Callable[[Library, Sequence[int]], object]


class ManagerDialog(Dialog):
    """Lists resources, which are memories or else glossaries. A subclass edits an entry and imports a file."""

    texts: ManagerTexts
    operations: ManagerOperations

    def __init__(self, parent: QWidget, background: Background, *tools: QWidget) -> None:
        texts = self.texts
        super().__init__(parent, texts.title, 1120, 640)
        self.background, self.library = background, background.library
        self.names: dict[int, str] = {}
        self._created = 0
        self.list = QListWidget()
        self.list.setAccessibleName(texts.title)
        self.list.currentRowChanged.connect(lambda: self.browse())
        self.search = field(tr("Search"), hint=tr("Search the entries"))
        pause = timer(self, 200, self.browse)
        self.search.textChanged.connect(lambda: pause.start())
        self.entries = ReadOnlyTable(tr("Entries"), texts.columns, self.edit)
        self._size = shrinkable(label(role="muted"))
        self._needing_one = [
            tool("pencil-outline", texts.rename, self._rename),
            tool("delete-outline", texts.delete, self._delete),
            button(tr("Export…"), self._export),
            button(tr("Edit…"), self._edit_selected),
            button(tr("Delete"), self._delete_entries),
            *tools,
        ]
        rename, delete, export, *editing = self._needing_one
        left = page(column(self.list, row(button(tr("New…"), self._create), None, rename, delete, spacing=2)))
        left.setFixedWidth(240)
        right = column(row(self.search, button(tr("Import…"), self._choose_import), export), self.entries, self._size)
        self.lay_out(row(left, right, spacing=14), row(None, *editing), leave=tr("Close"))
        self.refresh()

    @property
    def chosen(self) -> int:
        """The chosen resource's id, or 0 while there is none."""
        return list(self.names)[self.list.currentRow()] if self.names and self.list.currentRow() >= 0 else 0

    def edit(self, entry_id: int) -> None:
        raise NotImplementedError

    def import_file(self, path: Path) -> None:
        raise NotImplementedError

    def refresh(self, wanted: int | str = 0) -> None:
        """Read the list again, and choose the resource with this id or name. By default the chosen one stays."""
        chosen, self.names = self.chosen, self.operations.names(self.library)
        chosen = next((key for key, name in self.names.items() if wanted in (key, name)), chosen)
        self.list.blockSignals(True)
        self.list.clear()
        self.list.addItems(list(self.names.values()))
        self.list.setCurrentRow(list(self.names).index(chosen) if chosen in self.names else 0)
        self.list.blockSignals(False)
        self.browse()

    def browse(self) -> None:
        """Show the chosen resource's entries that the search finds."""
        for widget in self._needing_one:
            widget.setEnabled(bool(self.chosen))
        if self.chosen:
            self._size.setText(tr("Reading…"))
            self.background.query(self, self.operations.search, self.chosen, self.search.text()).then(self._show)
        else:
            self._size.clear()
            self.entries.fill_with([], self.texts.none_yet)

    def destinations(self, new_one: str) -> dict[int, str]:
        """Return where a file may go. 0 is a new resource, which comes first unless one has just been made for it.

        Any other that is empty may be a client's, and chosen only for being the first on the list.
        """
        options = {0: new_one} | self.names
        is_waiting = self.chosen and self.chosen == self._created and not self.entries.ids and not self.search.text()
        return {self.chosen: self.names[self.chosen]} | options if is_waiting else options

    def _show(self, found: tuple[list[int], str]) -> None:
        ids, languages = found
        advice = tr("No entry has that.") if self.search.text() else tr("It is empty. Import a file into it.")
        self.entries.fill(ids, partial(self.operations.load_rows, self.library), advice)
        count = tr("{count:# entry|# entries}", count=len(ids))
        self._size.setText(f"{count}, {languages}" if languages else count)

    def _edit_selected(self) -> None:
        if self.entries.selected:
            self.edit(self.entries.selected[0])

    def _create(self) -> None:
        def create(name: str) -> None:
            self._created = self.operations.create(self.library, name)
            self.refresh(self._created)

        ask_text(self, self.texts.create, tr("Name"), tr("Create"), create)

    def _rename(self) -> None:
        def rename(name: str) -> None:
            self.operations.rename(self.library, self.chosen, name)
            self.refresh()

        ask_text(self, self.texts.rename, tr("Name"), tr("Rename"), rename, self.names[self.chosen])

    def _delete(self) -> None:
        def delete() -> None:
            self.background.job(self, tr("Deleting"), self.operations.delete, self.chosen).always(self.refresh)

        question = tr("Its entries go with it, from every project that uses it. This cannot be undone.")
        ask(self, tr("Delete {name}?", name=self.names[self.chosen]), question, tr("Delete"), delete)

    def _delete_entries(self) -> None:
        def delete() -> None:
            self.operations.delete_entries(self.library, ids)
            self.browse()

        if ids := self.entries.selected:
            title = tr("Delete {count:# entry|# entries}?", count=len(ids))
            ask(self, title, tr("This cannot be undone."), tr("Delete"), delete)

    def _choose_import(self) -> None:
        if path := files.choose_file(self, self.texts.import_into, self.texts.imported_kinds):
            self.import_file(path)

    def _export(self) -> None:
        def tell(count: int) -> None:
            self.banner.say(tr("Saved {count:# entry|# entries} in {path}", count=count, path=path), brief=True)

        name = self.names[self.chosen] + self.texts.suffix
        if path := files.choose_new_file(self, self.texts.export, name, self.texts.exported_kinds):
            self.background.job(self, tr("Exporting"), self.operations.export, self.chosen, path).then(tell)
