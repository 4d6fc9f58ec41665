"""Reviewing the terms that some texts suggest, and taking them into a glossary."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QWidget

from dragoman.glossary import store
from dragoman.gui.background import tasks
from dragoman.gui.background.term_tasks import Proposed, Texts, propose_terms
from dragoman.gui.cards import Cards
from dragoman.gui.desk import Desk
from dragoman.gui.dialogs import files
from dragoman.gui.dialogs.base import Dialog, ask, ask_text
from dragoman.gui.dialogs.choices import LanguageBox
from dragoman.gui.dialogs.tables import Cells, Table
from dragoman.gui.dialogs.term_examples import example_card, search_terms
from dragoman.gui.messages import Offer, guarded
from dragoman.gui.widgets import Choice, button, column, field, label, row, yielding
from dragoman.gui.wording import counted
from dragoman.memory.store import language_pairs, list_memories
from dragoman.projects.project import Project
from dragoman.projects.resources import attached_glossaries, attached_memories, written_glossary
from dragoman_messages.errors import DragomanError
from dragoman_models.languages import language_name

if TYPE_CHECKING:
    from dragoman.glossary.extraction.candidates import Candidate

_COLUMNS = {"Choice": 104, "Term": 0, "Translation": 0, "Uses": -64, "Also translated as": 0}
_LIMITS = {limit: f"{limit:,} terms" for limit in (100, 200, 500, 2000)}
_ACCEPTED, _REJECTED, _ADDED = "✓ Accepted", "✗ Rejected", "In the glossary"
_KEYS = "Enter accepts, Delete rejects, F2 edits, T takes the next translation."


@dataclass
class _Proposal:
    candidate: "Candidate"
    term: str
    translation: str
    choice: str = ""

    def cells(self) -> Cells:
        others = (f"{each.text} ({each.uses})" for each in self.candidate.translations if each.text != self.translation)
        return self.choice, self.term, self.translation, f"{self.candidate.uses:,}", ", ".join(others)


class Extraction(Dialog):
    """In a project it offers only that project's memories and glossaries, so that clients stay apart."""

    def __init__(self, parent: QWidget, desk: Desk, project: Project | None = None, glossary_id: int = 0) -> None:
        super().__init__(parent, "Extract terms", 1040, 720)
        self._desk, self._library, self._project = desk, desk.library, project
        self._proposals: list[_Proposal] = []
        self._language = ""
        self._offered = self._texts_on_offer()
        self.texts: Choice[Texts | None] = Choice("Take terms from", self._offered)
        self.limit = Choice("How many", _LIMITS, 200)
        self.glossary: Choice[int] = Choice("Glossary", self._glossaries(), glossary_id)
        for choice in (self.texts, self.limit):
            choice.activated.connect(guarded(self, self._find))
        self.glossary.activated.connect(guarded(self, self._take_up_glossary))
        self.table = Table("Candidates", _COLUMNS, lambda _: self._choose(_ACCEPTED))
        self.table.selectionModel().currentRowChanged.connect(lambda: self._show_current())
        self.term, self.translation = field("Term", hint="Term"), field("Translation", hint="Translation")
        self.target = LanguageBox("Language of the translations")
        self.target.hide()
        for typed in (self.term, self.translation):
            typed.textEdited.connect(lambda: self._take_typing())
            typed.installEventFilter(self)
        self.examples: Cards[None] = Cards("Examples", id, gutter=0, side_by_side=True)
        self._tally = label(role="muted")
        self._add = self.primary("Add the accepted terms", self._add_accepted, closes=False)
        self._add.setDefault(False)
        accept, reject = partial(self._choose, _ACCEPTED), partial(self._choose, _REJECTED)
        keys: dict[str, Callable[[], object]]
        keys = {"A": accept, "Del": reject, "R": reject, "Backspace": reject, "F2": self._edit, "T": self._retranslate}
        for key, act in keys.items():
            QShortcut(QKeySequence(key), self.table, guarded(self, act), context=Qt.ShortcutContext.WidgetShortcut)
        QShortcut(QKeySequence("Ctrl+Return"), self, self._add.click)
        choosing = row(label("From"), self.texts, button("Files…", self._choose_files), None, self.limit)
        editing = row(self.term, self.translation, self.target, button("Accept", accept), button("Reject", reject))
        body = column(self.table, editing, self.examples)
        body.setStretch(0, 5)
        body.setStretch(2, 3)
        foot = row(yielding(label(_KEYS, "muted")), self._tally, label("Glossary"), self.glossary)
        foot.setStretch(0, 1)
        self.lay_out(choosing, body, foot, buttons=[self._add], leave="Close")
        self._find()

    def reject(self) -> None:
        self._after_asking(super().reject)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """In a field, Enter accepts the term and Escape goes back to the table."""
        if not isinstance(event, QKeyEvent) or event.type() != QEvent.Type.KeyPress:
            return False
        if is_entered := event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._choose(_ACCEPTED)
        elif event.key() == Qt.Key.Key_Escape:
            self.table.setFocus()
        return is_entered or event.key() == Qt.Key.Key_Escape

    @property
    def _current(self) -> _Proposal | None:
        at = self.table.currentIndex().row()
        return self._proposals[at] if 0 <= at < len(self._proposals) else None

    @property
    def _accepted(self) -> list[_Proposal]:
        return [each for each in self._proposals if each.choice == _ACCEPTED and each.term.strip()]

    def _texts_on_offer(self) -> dict[Texts | None, str]:
        if project := self._project:
            memories = tuple(each.id for each in attached_memories(self._library, project.id))
            of_memories = Texts(memories, project.job.source_language, project.job.target_language)
            return {Texts(project=project): "The project's documents", of_memories: "The project's memories"}
        return {None: "Choose a memory, or files"} | {
            Texts((memory.id,), *pair): f"{memory.name} ({' → '.join(map(language_name, pair))})"
            for memory in list_memories(self._library)
            for pair in language_pairs(self._library, memory.id)
        }

    def _glossaries(self) -> dict[int, str]:
        if self._project:
            attached = attached_glossaries(self._library, self._project.id)
            return {each.id: each.name for each in attached} or {0: "A new one for the project"}
        return {0: "A new glossary"} | {each.id: each.name for each in store.list_glossaries(self._library)}

    def _choose_files(self) -> None:
        if paths := files.choose_documents(self):
            job = self._project.job if self._project else None
            texts = Texts(tuple(paths), job.source_language, job.target_language) if job else Texts(tuple(paths))
            self._offered[texts] = paths[0].name if len(paths) == 1 else counted(len(paths), "file")
            self.texts.offer(self._offered, texts)
            self._find()

    def _find(self) -> None:
        def start() -> None:
            self._proposals = []
            self._desk.jobs.forget(self)
            if texts := self.texts.value:
                known = list(self._glossaries()) if self._project else [self.glossary.value]
                task = partial(propose_terms, texts, list(filter(None, known)), self.limit.value)
                search_terms(self, self._desk.jobs, task, self._take, partial(self._fill, "No terms are shown."))
            self._fill(
                "Looking for terms…" if texts else "Terms come from documents, and with translations from memories."
            )

        self._after_asking(start)

    def _take_up_glossary(self) -> None:
        """Its terms are left out, unless the review has begun."""
        if not self._project and not any(each.choice for each in self._proposals):
            self._find()

    def _take(self, proposed: Proposed) -> None:
        self._language = proposed.source_language
        self.target.choose(proposed.target_language)
        self.target.setVisible(not proposed.target_language)
        self._proposals = [_Proposal(each, each.term, each.translation) for each in proposed.candidates]
        self._fill("No new term occurs more than once.")
        self.table.setFocus()
        is_of_documents = self._project and not self.texts.currentIndex()
        if is_of_documents and self._proposals and not any(each.translation for each in self._proposals):
            memories = Offer("Search the memories", self._search_memories)
            self.banner.say("Translations come from confirmed segments, or from the project's memories", memories)

    def _search_memories(self) -> None:
        self.texts.setCurrentIndex(1)
        self._find()

    def _fill(self, when_empty: str = "") -> None:
        self.table.fill_with([each.cells() for each in self._proposals], when_empty)
        self._show_current()
        self._tally.setText(f"{len(self._accepted):,} of {len(self._proposals):,} accepted" * bool(self._proposals))
        self._add.setEnabled(bool(self._accepted))

    def _show_current(self) -> None:
        current = self._current
        if not current and self._proposals:
            return  # the table is being filled
        for typed, text in ((self.term, current and current.term), (self.translation, current and current.translation)):
            typed.setEnabled(bool(current))
            if typed.text() != (text or ""):
                typed.setText(text or "")
        examples = current.candidate.examples if current else []
        self.examples.fill([(example_card(each, self._language, self.target.known), None) for each in examples])

    def _take_typing(self) -> None:
        if current := self._current:
            current.term, current.translation = self.term.text(), self.translation.text()
            current.choice = _ACCEPTED
            self._fill()

    def _edit(self) -> None:
        self.translation.setFocus()
        self.translation.selectAll()

    def _retranslate(self) -> None:
        if (current := self._current) and (texts := [each.text for each in current.candidate.translations]):
            at = texts.index(current.translation) if current.translation in texts else -1
            self.translation.setText(texts[(at + 1) % len(texts)])
            self._take_typing()

    def _choose(self, choice: str) -> None:
        if selected := self.table.selected:
            for at in selected:
                if self._proposals[at].choice != _ADDED:
                    self._proposals[at].choice = choice
            self._fill()
            self.table.selectRow(min(max(selected) + 1, len(self._proposals) - 1))
            self.table.setFocus()

    def _add_accepted(self, then: Callable[[], object] = lambda: None) -> None:
        accepted, library = self._accepted, self._library
        if any(each.translation.strip() for each in accepted) and not self.target.known:
            self.target.setFocus()
            raise DragomanError("Choose the language of the translations")

        def add(glossary_id: int) -> None:
            def tell(count: int) -> None:
                for each in accepted:
                    each.choice = _ADDED
                self._fill()
                name = store.get_glossary(library, glossary_id).name
                self.banner.say(f"{counted(count, 'entry', 'entries')} added to {name}", brief=True)
                then()

            self.glossary.offer(self._glossaries(), glossary_id)
            task = tasks.Call(
                "dragoman.glossary.extraction.accepting:accept_terms",
                glossary_id=glossary_id,
                pairs=[(each.term, each.translation.strip(), each.candidate.provenance) for each in accepted],
                source_language=self._language,
                target_language=self.target.known,
            )
            self._desk.jobs.start(self, "Adding terms", task, tell)

        if self.glossary.value:
            add(self.glossary.value)
        elif self._project:
            add(written_glossary(library, self._project))
        else:
            ask_text(self, "New glossary", "Name", "Create", lambda name: add(store.create_glossary(library, name).id))

    def _after_asking(self, then: Callable[[], object]) -> None:
        """The translator's choices are never dropped unasked."""
        if count := len(self._accepted):
            question = f"{counted(count, 'accepted term is', 'accepted terms are')} not in the glossary yet."
            add = guarded(self, partial(self._add_accepted, then))
            ask(self, "Add the accepted terms?", question, "Add", add, [Offer("Discard", then)])
        else:
            then()
