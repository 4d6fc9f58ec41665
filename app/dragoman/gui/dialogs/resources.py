"""Which memories and glossaries a project uses. Each change takes effect at once."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import NamedTuple

from PySide6.QtWidgets import QPushButton, QWidget

from dragoman.glossary.store import list_glossaries, size_of
from dragoman.gui.background.work import Background
from dragoman.gui.dialogs import files
from dragoman.gui.dialogs import glossaries as glossary_manager
from dragoman.gui.dialogs import memories as memory_manager
from dragoman.gui.dialogs.base import InputError, ask, ask_text
from dragoman.gui.dialogs.reference_files import ReferenceFiles
from dragoman.gui.dialogs.tables import ReadOnlyTable
from dragoman.gui.editor.session import Session
from dragoman.gui.language import sentence, tr
from dragoman.gui.widgets import button, column, label, pop_up, row
from dragoman.library.database import Library
from dragoman.memory.store import contents, list_memories
from dragoman.operations.projects import attach_glossary, attach_memory
from dragoman.projects import resources
from dragoman.projects.changes import Changed
from dragoman.projects.owners import OtherClientError

_FIRST = tr("Outranks the others; takes new terms")


class _Sizes(NamedTuple):
    memories: dict[int, str]
    glossaries: dict[int, str]


class ResourcesTab(QWidget):
    def __init__(self, background: Background, session: Session) -> None:
        super().__init__()
        self._background, self._session = background, session
        self.memories = ReadOnlyTable(
            tr("Memories"), {tr("Memory"): 0, tr("Entries"): -90, tr("Use"): 190, tr("Penalty"): -80}, self._ask_penalty
        )
        self.glossaries = ReadOnlyTable(tr("Glossaries"), {tr("Glossary"): 0, tr("Entries"): -90, tr("Use"): 270})
        self.reference_files = ReferenceFiles(background, session)
        self._attach_memory = button(tr("Attach…"), self._offer_memories)
        self._attach_glossary = button(tr("Attach…"), self._offer_glossaries)
        for_memories = (
            self._attach_memory,
            self._row_button(
                self.memories, tr("Write to it"), partial(self._attach, resources.attach_memory, write=True)
            ),
            self._row_button(self.memories, tr("Penalty…"), self._ask_penalty),
            self._row_button(self.memories, tr("Detach"), partial(self._do, resources.detach_memory)),
        )
        for_glossaries = (
            self._attach_glossary,
            self._row_button(
                self.glossaries, tr("Put first"), partial(self._attach, resources.attach_glossary, first=True)
            ),
            self._row_button(self.glossaries, tr("Detach"), partial(self._do, resources.detach_glossary)),
        )
        self.setLayout(
            column(
                row(self.memories, column(*for_memories, None, spacing=6)),
                row(self.glossaries, column(*for_glossaries, None, spacing=6)),
                self.reference_files,
                label(tr("Changes here take effect at once."), "muted"),
                spacing=14,
            )
        )
        self._session.layout_changed.connect(self._read)
        self._read()

    def _row_button(self, table: ReadOnlyTable, title: str, act: Callable[[int], object]) -> QPushButton:
        """Make a button that acts on the table's selected row."""
        made = button(title, lambda: table.selected and act(table.selected[0]))
        made.setMinimumWidth(110)
        return made

    def _read(self) -> None:
        self._show(_Sizes({}, {}))
        # A large memory takes a while to count.
        self._background.query(self, _sizes, self._session.project.id).then(self._show)

    def _show(self, sizes: _Sizes) -> None:
        library, project_id = self._session.library, self._session.project.id
        uses = {True: tr("Read, and confirmed into"), False: tr("Read only")}
        memories = {
            each.id: (each.name, sizes.memories.get(each.id, ""), uses[each.written], each.penalty)
            for each in resources.attached_memories(library, project_id)
        }
        glossaries = {
            each.id: (each.name, sizes.glossaries.get(each.id, ""), _FIRST if at == 0 else "")
            for at, each in enumerate(resources.attached_glossaries(library, project_id))
        }
        self.memories.fill(list(memories), lambda _: memories)
        self.glossaries.fill(list(glossaries), lambda _: glossaries, tr("No glossary is attached."))

    def _do(self, operation: Callable[..., Changed], resource_id: int, **options: object) -> None:
        self._session.do(operation, self._session.project, resource_id, **options)

    def _attach(self, operation: Callable[..., Changed], resource_id: int, **options: object) -> None:
        try:
            self._do(operation, resource_id, **options)
        except OtherClientError as error:
            share = partial(self._do, operation, resource_id, share=True, **options)
            question = tr(
                "{reason} Shared, its entries show in the projects of every client that uses it.",
                reason=sentence(error.message),
            )
            ask(self, tr("Share it between clients?"), question, tr("Share it"), share)

    def _ask_penalty(self, memory_id: int) -> None:
        def set_penalty(typed: str) -> None:
            if not typed.strip().isdecimal():
                raise InputError(tr("Give a number from 0 to {maximum}", maximum=resources.MAX_PENALTY))
            self._attach(resources.attach_memory, memory_id, penalty=int(typed))

        ask_text(self, tr("Penalty"), tr("Taken off each match's score"), tr("Set"), set_penalty)

    def _offer_memories(self) -> None:
        names = {
            each.id: each.name for each in list_memories(self._session.library) if each.id not in self.memories.ids
        }
        self._offer(self._attach_memory, names, resources.attach_memory, self._attach_memory_file)

    def _offer_glossaries(self) -> None:
        names = {
            each.id: each.name for each in list_glossaries(self._session.library) if each.id not in self.glossaries.ids
        }
        self._offer(self._attach_glossary, names, resources.attach_glossary, self._attach_glossary_file)

    def _attach_memory_file(self) -> None:
        if path := files.choose_file(self, tr("Attach a memory"), memory_manager.TEXTS.imported_kinds):
            self._background.job(self, tr("Importing"), attach_memory, self._session.project, path)

    def _attach_glossary_file(self) -> None:
        if path := files.choose_file(self, tr("Attach a glossary"), glossary_manager.TEXTS.imported_kinds):
            self._background.job(self, tr("Importing"), attach_glossary, self._session.project, path)

    def _offer(
        self,
        under: QWidget,
        names: Mapping[int, str],
        operation: Callable[..., Changed],
        attach_file: Callable[[], None],
    ) -> None:
        known = [(name, partial(self._attach, operation, resource_id)) for resource_id, name in names.items()]
        pop_up(self, under.mapToGlobal(under.rect().bottomLeft()), [(tr("A file…"), attach_file)], known)


def _sizes(library: Library, project_id: int) -> _Sizes:
    memories = resources.attached_memories(library, project_id)
    glossaries = resources.attached_glossaries(library, project_id)
    return _Sizes(
        {each.id: f"{sum(contents(library, each.id).values()):,}" for each in memories},
        {each.id: f"{size_of(library, each.id).concepts:,}" for each in glossaries},
    )
