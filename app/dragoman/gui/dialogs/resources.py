"""Which memories and glossaries a project uses. Each change takes effect at once."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtWidgets import QPushButton, QWidget

from dragoman.glossary.store import list_glossaries, size_of
from dragoman.gui.background import tasks
from dragoman.gui.dialogs import files
from dragoman.gui.dialogs.base import ask, ask_text
from dragoman.gui.dialogs.glossaries import Glossaries
from dragoman.gui.dialogs.memories import Memories
from dragoman.gui.dialogs.reference_files import ReferenceFiles
from dragoman.gui.dialogs.tables import Table
from dragoman.gui.widgets import button, column, label, pop_up, row
from dragoman.gui.wording import sentence
from dragoman.library.database import Library
from dragoman.memory.store import contents, list_memories
from dragoman.projects import resources
from dragoman.projects.changes import Changed
from dragoman_messages.errors import DragomanError

if TYPE_CHECKING:
    from dragoman.gui.workbench import Workbench

_FIRST = "Outranks the others; takes new terms"


class _Sizes(NamedTuple):
    memories: dict[int, str]
    glossaries: dict[int, str]


class Resources(QWidget):
    def __init__(self, bench: "Workbench") -> None:
        super().__init__()
        self._bench, self._session = bench, bench.session
        self.memories = Table("Memories", {"Memory": 0, "Entries": -90, "Use": 190, "Penalty": -80}, self._ask_penalty)
        self.glossaries = Table("Glossaries", {"Glossary": 0, "Entries": -90, "Use": 270})
        self.reference_files = ReferenceFiles(bench)
        self._attach_memory = button("Attach…", self._offer_memories)
        self._attach_glossary = button("Attach…", self._offer_glossaries)
        for_memories = (
            self._attach_memory,
            self._acting(self.memories, "Write to it", partial(self._attach, resources.attach_memory, write=True)),
            self._acting(self.memories, "Penalty…", self._ask_penalty),
            self._acting(self.memories, "Detach", partial(self._do, resources.detach_memory)),
        )
        for_glossaries = (
            self._attach_glossary,
            self._acting(self.glossaries, "Put first", partial(self._attach, resources.attach_glossary, first=True)),
            self._acting(self.glossaries, "Detach", partial(self._do, resources.detach_glossary)),
        )
        self.setLayout(
            column(
                row(self.memories, column(*for_memories, None, spacing=6)),
                row(self.glossaries, column(*for_glossaries, None, spacing=6)),
                self.reference_files,
                label("Changes here take effect at once.", "muted"),
                spacing=14,
            )
        )
        self._session.relaid.connect(self._read)
        self._read()

    def _acting(self, table: Table, title: str, act: Callable[[int], object]) -> QPushButton:
        made = button(title, lambda: [act(each) for each in table.selected[:1]])
        made.setMinimumWidth(110)
        return made

    def _read(self) -> None:
        self._show(_Sizes({}, {}))
        # A large memory takes a while to count.
        self._bench.desk.reader.ask(self, "sizes", partial(_sizes, self._session.project.id), self._show)

    def _show(self, sizes: _Sizes) -> None:
        library, project_id = self._session.library, self._session.project.id
        uses = {True: "Read, and confirmed into", False: "Read only"}
        memories = {
            each.id: (each.name, sizes.memories.get(each.id, ""), uses[each.written], each.penalty)
            for each in resources.attached_memories(library, project_id)
        }
        glossaries = {
            each.id: (each.name, sizes.glossaries.get(each.id, ""), _FIRST * (at == 0))
            for at, each in enumerate(resources.attached_glossaries(library, project_id))
        }
        self.memories.fill(list(memories), lambda _: memories)
        self.glossaries.fill(list(glossaries), lambda _: glossaries, "No glossary is attached.")

    def _do(self, operation: Callable[..., Changed], resource_id: int, **options: object) -> None:
        self._session.do(operation, self._session.project, resource_id, **options)

    def _attach(self, operation: Callable[..., Changed], resource_id: int, **options: object) -> None:
        try:
            self._do(operation, resource_id, **options)
        except resources.OtherClientError as error:
            share = partial(self._do, operation, resource_id, share=True, **options)
            question = f"{sentence(str(error))} Shared, its entries show in the projects of every client that uses it."
            ask(self, "Share it between clients?", question, "Share it", share)

    def _ask_penalty(self, memory_id: int) -> None:
        def set_penalty(typed: str) -> None:
            if not typed.strip().isdecimal():
                raise DragomanError(f"Give a number from 0 to {resources.MAX_PENALTY}")
            self._attach(resources.attach_memory, memory_id, penalty=int(typed))

        ask_text(self, "Penalty", "Taken off each match's score", "Set", set_penalty)

    def _offer_memories(self) -> None:
        names = {
            each.id: each.name for each in list_memories(self._session.library) if each.id not in self.memories.ids
        }
        self._offer(self._attach_memory, names, resources.attach_memory, "memory", Memories.imported)

    def _offer_glossaries(self) -> None:
        names = {
            each.id: each.name for each in list_glossaries(self._session.library) if each.id not in self.glossaries.ids
        }
        self._offer(self._attach_glossary, names, resources.attach_glossary, "glossary", Glossaries.imported)

    def _offer(
        self, under: QWidget, names: Mapping[int, str], operation: Callable[..., Changed], noun: str, kinds: str
    ) -> None:
        def attach_file() -> None:
            if path := files.choose_file(self, f"Attach a {noun}", kinds):
                task = tasks.Call(
                    f"dragoman.projects.intake.attaching:attach_{noun}_file", project=self._session.project, path=path
                )
                self._bench.desk.jobs.start(self, "Importing", task)

        known = [(name, partial(self._attach, operation, resource_id)) for resource_id, name in names.items()]
        pop_up(self, under.mapToGlobal(under.rect().bottomLeft()), [("A file…", attach_file)], known)


def _sizes(project_id: int, library: Library) -> _Sizes:
    memories = resources.attached_memories(library, project_id)
    glossaries = resources.attached_glossaries(library, project_id)
    return _Sizes(
        {each.id: f"{sum(contents(library, each.id).values()):,}" for each in memories},
        {each.id: f"{size_of(library, each.id).concepts:,}" for each in glossaries},
    )
