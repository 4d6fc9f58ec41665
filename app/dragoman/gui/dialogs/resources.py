"""Which memories, glossaries and reference files a project uses. Each change takes effect at once."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from PySide6.QtWidgets import QLayout, QPushButton, QWidget

from dragoman.glossary.store import list_glossaries, size_of
from dragoman.gui.background.work import Background
from dragoman.gui.dialogs import files
from dragoman.gui.dialogs.base import InputError, ask, ask_text
from dragoman.gui.dialogs.tables import ReadOnlyTable
from dragoman.gui.editor.session import Session
from dragoman.gui.language import sentence, tr
from dragoman.gui.widgets import Entry, button, column, label, pop_up, row
from dragoman.library.database import Library
from dragoman.memory.store import contents, list_memories
from dragoman.operations.projects import attach_glossary, attach_memory, attach_reference
from dragoman.projects import resources
from dragoman.projects.files import FileRole, files_of
from dragoman.projects.intake.attaching import remove_reference
from dragoman.projects.owners import OtherClientError

_RowActions = Mapping[str, Callable[[int], object]]  # by title; each is given a row's id
_FIRST = tr("Outranks the others; takes new terms")
_NO_REFERENCE = tr(
    "Documents in the target language, such as last year's manual, give examples where there is no match."
)


class _Sizes(NamedTuple):
    memories: dict[int, str]
    glossaries: dict[int, str]


class ResourcesTab(QWidget):
    def __init__(self, background: Background, session: Session) -> None:
        super().__init__()
        self._background, self._session = background, session
        widths = {tr("Memory"): 0, tr("Entries"): -90, tr("Use"): 190, tr("Penalty"): -80}
        self.memories = ReadOnlyTable(tr("Memories"), widths, self._ask_penalty)
        self.glossaries = ReadOnlyTable(tr("Glossaries"), {tr("Glossary"): 0, tr("Entries"): -90, tr("Use"): 270})
        self.references = ReadOnlyTable(tr("Reference files"), {tr("Reference file"): 0})
        self._add_memory = button(tr("Attach…"), self._offer_memories)
        self._add_glossary = button(tr("Attach…"), self._offer_glossaries)
        for_memory: _RowActions = {
            tr("Write to it"): partial(self._attach_memory, write=True),
            tr("Penalty…"): self._ask_penalty,
            tr("Detach"): lambda memory_id: session.do(resources.detach_memory, session.project, memory_id),
        }
        for_glossary: _RowActions = {
            tr("Put first"): partial(self._attach_glossary, first=True),
            tr("Detach"): lambda glossary_id: session.do(resources.detach_glossary, session.project, glossary_id),
        }
        sections = (
            _section(self.memories, self._add_memory, for_memory),
            _section(self.glossaries, self._add_glossary, for_glossary),
            _section(self.references, button(tr("Add…"), self._add_reference), {tr("Remove"): self._remove_reference}),
        )
        self.setLayout(column(*sections, label(tr("Changes here take effect at once."), "muted"), spacing=14))
        self._session.layout_changed.connect(self._read)
        self._read()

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
        self._reference_rows = {each.id: (each.name,) for each in files_of(library, project_id, FileRole.REFERENCE)}
        self.memories.fill(list(memories), lambda _: memories)
        self.glossaries.fill(list(glossaries), lambda _: glossaries, tr("No glossary is attached."))
        self.references.fill(list(self._reference_rows), lambda _: self._reference_rows, _NO_REFERENCE)

    def _attach_memory(self, memory_id: int, *, penalty: int = 0, write: bool = False) -> None:
        do, project = self._session.do, self._session.project
        self._attach(
            lambda share: do(resources.attach_memory, project, memory_id, penalty=penalty, write=write, share=share)
        )

    def _attach_glossary(self, glossary_id: int, *, first: bool = False) -> None:
        do, project = self._session.do, self._session.project
        self._attach(lambda share: do(resources.attach_glossary, project, glossary_id, first=first, share=share))

    def _attach(self, attach: Callable[[bool], object]) -> None:
        """Call `attach` without leave to share, and ask for that leave if the resource is another client's."""
        try:
            attach(False)
        except OtherClientError as error:
            effect = tr("Shared, its entries show in the projects of every client that uses it.")
            question = f"{sentence(error.message)} {effect}"
            ask(self, tr("Share it between clients?"), question, tr("Share it"), partial(attach, True))

    def _ask_penalty(self, memory_id: int) -> None:
        def set_penalty(typed: str) -> None:
            if not typed.strip().isdecimal():
                raise InputError(tr("Give a number from 0 to {maximum}", maximum=resources.MAX_PENALTY))
            self._attach_memory(memory_id, penalty=int(typed))

        ask_text(self, tr("Penalty"), tr("Taken off each match's score"), tr("Set"), set_penalty)

    def _offer_memories(self) -> None:
        others = [each for each in list_memories(self._session.library) if each.id not in self.memories.ids]
        choices = [(each.name, partial(self._attach_memory, each.id)) for each in others]
        self._offer(self._add_memory, self._attach_memory_file, choices)

    def _offer_glossaries(self) -> None:
        others = [each for each in list_glossaries(self._session.library) if each.id not in self.glossaries.ids]
        choices = [(each.name, partial(self._attach_glossary, each.id)) for each in others]
        self._offer(self._add_glossary, self._attach_glossary_file, choices)

    def _offer(self, under: QWidget, attach_file: Callable[[], None], choices: Sequence[Entry]) -> None:
        pop_up(self, under.mapToGlobal(under.rect().bottomLeft()), [(tr("A file…"), attach_file)], choices)

    def _attach_memory_file(self) -> None:
        if path := files.choose_file(self, tr("Attach a memory"), files.MEMORY_KINDS):
            self._background.job(self, tr("Importing"), attach_memory, self._session.project, path)

    def _attach_glossary_file(self) -> None:
        if path := files.choose_file(self, tr("Attach a glossary"), files.GLOSSARY_KINDS):
            self._background.job(self, tr("Importing"), attach_glossary, self._session.project, path)

    def _add_reference(self) -> None:
        if path := files.choose_file(self, tr("Add a reference file")):
            self._background.job(self, tr("Adding the reference"), attach_reference, self._session.project, path)

    def _remove_reference(self, file_id: int) -> None:
        title = tr("Remove {name}?", name=self._reference_rows[file_id][0])
        remove = partial(self._session.do, remove_reference, self._session.project, file_id)
        ask(self, title, tr("The project's copy of it is deleted."), tr("Remove"), remove)


def _section(table: ReadOnlyTable, add: QPushButton, actions: _RowActions) -> QLayout:
    """Lay a table out beside a button that adds to it, and one for each action on its selected row."""

    def run(action: Callable[[int], object]) -> None:
        if table.selected:
            action(table.selected[0])

    buttons = [add, *(button(title, partial(run, action)) for title, action in actions.items())]
    for each in buttons:
        each.setMinimumWidth(110)
    return row(table, column(*buttons, None, spacing=6))


def _sizes(library: Library, project_id: int) -> _Sizes:
    memories = resources.attached_memories(library, project_id)
    glossaries = resources.attached_glossaries(library, project_id)
    return _Sizes(
        {each.id: f"{sum(contents(library, each.id).values()):,}" for each in memories},
        {each.id: f"{size_of(library, each.id).concepts:,}" for each in glossaries},
    )
