"""Reviewing the terms that some texts suggest, and taking them into a glossary."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QWidget

from dragoman.glossary import store
from dragoman.gui.background.work import Background
from dragoman.gui.cards import Card, CardList
from dragoman.gui.dialogs import files
from dragoman.gui.dialogs.base import Dialog, InputError, ask, ask_text, bind_keys
from dragoman.gui.dialogs.choices import LanguageBox, download_notice, with_arrow
from dragoman.gui.dialogs.tables import Cells, ReadOnlyTable
from dragoman.gui.language import tr
from dragoman.gui.messages import Offer, guarded
from dragoman.gui.widgets import ValueBox, button, column, field, label, row, shrinkable
from dragoman.memory.store import language_pairs, list_memories
from dragoman.operations.editor.highlights import Highlight, Line, Look
from dragoman.operations.glossaries import ProposedTerms, TermSources, accept_terms, propose_terms
from dragoman.projects.project import Project
from dragoman.projects.resources import attached_glossaries, attached_memories, written_glossary
from dragoman.text.spans import Span
from dragoman.text.tagged import Text

if TYPE_CHECKING:
    from dragoman.glossary.extraction.translations import TermExample


if TYPE_CHECKING:
    from dragoman.glossary.extraction.candidates import TermCandidate

_COLUMNS = {tr("Choice"): 104, tr("Term"): 0, tr("Translation"): 0, tr("Uses"): -64, tr("Also translated as"): 0}
_LIMITS = {limit: tr("{count:# term|# terms}", count=limit) for limit in (100, 200, 500, 2000)}
_KEYS = tr("Enter accepts, Delete rejects, F2 edits, T takes the next translation.")


class _Choice(Enum):
    """What the translator has done with a proposed term. The value is its label."""

    ACCEPTED = tr("✓ Accepted")
    REJECTED = tr("✗ Rejected")
    ADDED = tr("In the glossary")


@dataclass
class _Proposal:
    candidate: "TermCandidate"
    term: str
    translation: str
    choice: _Choice | None = None

    def cells(self) -> Cells:
        others = (f"{each.text} ({each.uses})" for each in self.candidate.translations if each.text != self.translation)
        choice = self.choice.value if self.choice else ""
        return choice, self.term, self.translation, f"{self.candidate.uses:,}", ", ".join(others)


class ExtractionDialog(Dialog):
    """Proposes terms. In a project it offers only the project's memories and glossaries, to keep clients apart."""

    def __init__(
        self, parent: QWidget, background: Background, project: Project | None = None, glossary_id: int = 0
    ) -> None:
        super().__init__(parent, tr("Extract terms"), 1040, 720)
        self._background, self._library, self._project = background, background.library, project
        self._proposals: list[_Proposal] = []
        self._language = ""
        self._offered = self._texts_on_offer()
        self.texts: ValueBox[TermSources | None] = ValueBox(tr("Take terms from"), self._offered)
        self.limit = ValueBox(tr("How many"), _LIMITS, 200)
        self.glossary: ValueBox[int] = ValueBox(tr("Glossary"), self._glossaries(), glossary_id)
        for choice in (self.texts, self.limit):
            choice.activated.connect(guarded(self, self._find))
        self.glossary.activated.connect(guarded(self, self._take_up_glossary))
        self.table = ReadOnlyTable(tr("Candidates"), _COLUMNS, lambda _: self._choose(_Choice.ACCEPTED))
        self.table.selectionModel().currentRowChanged.connect(lambda: self._show_current())
        self.term = field(tr("Term"), hint=tr("Term"))
        self.translation = field(tr("Translation"), hint=tr("Translation"))
        self.target = LanguageBox(tr("Language of the translations"))
        self.target.hide()
        accept, reject = partial(self._choose, _Choice.ACCEPTED), partial(self._choose, _Choice.REJECTED)
        for typed in (self.term, self.translation):
            typed.textEdited.connect(lambda: self._take_typing())
            typed.installEventFilter(self)
        self.examples: CardList[None] = CardList(tr("Examples"), gutter=0, side_by_side=True)
        self._tally = label(role="muted")
        self._add = self.primary(tr("Add the accepted terms"), self._add_accepted, closes=False)
        self._add.setDefault(False)
        bind_keys(self.table, accept, "A")
        bind_keys(self.table, reject, "Del", "R", "Backspace")
        bind_keys(self.table, self._edit, "F2")
        bind_keys(self.table, self._take_next_translation, "T")
        bind_keys(self, self._add.click, "Ctrl+Return", "Ctrl+Enter")
        choosing = row(label(tr("From")), self.texts, button(tr("Files…"), self._choose_files), None, self.limit)
        deciding = button(tr("Accept"), accept), button(tr("Reject"), reject)
        editing = row(self.term, self.translation, self.target, *deciding)
        body = column(self.table, editing, self.examples, stretch=[5, 0, 3])
        foot = row(shrinkable(label(_KEYS, "muted")), self._tally, label(tr("Glossary")), self.glossary, stretch=[1])
        self.lay_out(choosing, body, foot, buttons=[self._add], leave=tr("Close"))
        self._find()

    def reject(self) -> None:
        self._after_asking(super().reject)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """In a field, Enter accepts the term and Escape goes back to the table."""
        if not isinstance(event, QKeyEvent) or event.type() != QEvent.Type.KeyPress:
            return False
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._choose(_Choice.ACCEPTED)
            return True
        if event.key() == Qt.Key.Key_Escape:
            self.table.setFocus()
            return True
        return False

    @property
    def _current(self) -> _Proposal | None:
        at = self.table.currentIndex().row()
        return self._proposals[at] if 0 <= at < len(self._proposals) else None

    @property
    def _accepted(self) -> list[_Proposal]:
        return [each for each in self._proposals if each.choice == _Choice.ACCEPTED and each.term.strip()]

    def _texts_on_offer(self) -> dict[TermSources | None, str]:
        if project := self._project:
            memories = tuple(each.id for each in attached_memories(self._library, project.id))
            documents, pairs = TermSources(project=project), TermSources(memories, *project.job.languages)
            return {documents: tr("The project's documents"), pairs: tr("The project's memories")}
        return {None: tr("Choose a memory, or files")} | {
            TermSources((memory.id,), *pair): f"{memory.name} ({with_arrow(pair)})"
            for memory in list_memories(self._library)
            for pair in language_pairs(self._library, memory.id)
        }

    def _glossaries(self) -> dict[int, str]:
        if self._project:
            attached = attached_glossaries(self._library, self._project.id)
            return {each.id: each.name for each in attached} or {0: tr("A new one for the project")}
        return {0: tr("A new glossary")} | {each.id: each.name for each in store.list_glossaries(self._library)}

    def _choose_files(self) -> None:
        if paths := files.choose_documents(self):
            languages = self._project.job.languages if self._project else (None, None)
            texts = TermSources(tuple(paths), *languages)
            self._offered[texts] = paths[0].name if len(paths) == 1 else tr("{count:# file|# files}", count=len(paths))
            self.texts.offer(self._offered, texts)
            self._find()

    def _find(self) -> None:
        self._after_asking(self._search)

    def _search(self, *, may_download: bool = False) -> None:
        self._proposals = []
        self._background.discard_job(self)
        if not (sources := self.texts.value):
            self._fill(tr("Terms come from documents, and with translations from memories."))
            return
        self.banner.clear()
        known, limit = [self.glossary.value] if self.glossary.value else [], self.limit.value
        job = self._background.job(
            self, tr("Looking for terms"), propose_terms, sources, known, limit=limit, may_download=may_download
        )
        job.then(self._take).always(partial(self._fill, tr("No terms are shown."))).tied_to(self)
        self._fill(tr("Looking for terms…"))

    def _take_up_glossary(self) -> None:
        """Search again to leave out the chosen glossary's terms, unless the review has begun."""
        if not self._project and not any(each.choice for each in self._proposals):
            self._find()

    def _take(self, proposed: ProposedTerms) -> None:
        if proposed.missing_model:
            download = Offer(tr("Download"), partial(self._search, may_download=True))
            self.banner.say(download_notice(proposed.missing_model), download)
            return
        self._language = proposed.source_language
        self.target.choose(proposed.target_language)
        self.target.setVisible(not proposed.target_language)
        self._proposals = [_Proposal(each, each.term, each.translation) for each in proposed.candidates]
        self._fill(tr("No new term occurs more than once."))
        self.table.setFocus()
        is_of_documents = self._project and not self.texts.currentIndex()
        if is_of_documents and self._proposals and not any(each.translation for each in self._proposals):
            memories = Offer(tr("Search the memories"), self._search_memories)
            self.banner.say(tr("Translations come from confirmed segments, or from the project's memories"), memories)

    def _search_memories(self) -> None:
        self.texts.setCurrentIndex(1)
        self._find()

    def _fill(self, when_empty: str = "") -> None:
        self.table.fill_with([each.cells() for each in self._proposals], when_empty)
        self._show_current()
        tally = tr("{accepted:,} of {total:,} accepted", accepted=len(self._accepted), total=len(self._proposals))
        self._tally.setText(tally if self._proposals else "")
        self._add.setEnabled(bool(self._accepted))

    def _show_current(self) -> None:
        current = self._current
        if not current and self._proposals:
            return  # the table is being filled
        texts = (current.term, current.translation) if current else ("", "")
        for typed, text in zip((self.term, self.translation), texts, strict=True):
            typed.setEnabled(bool(current))
            if typed.text() != text:
                typed.setText(text)
        examples = current.candidate.examples if current else []
        self.examples.fill([(example_card(each, self._language, self.target.known), None) for each in examples])

    def _take_typing(self) -> None:
        if current := self._current:
            current.term, current.translation = self.term.text(), self.translation.text()
            current.choice = _Choice.ACCEPTED
            self._fill()

    def _edit(self) -> None:
        self.translation.setFocus()
        self.translation.selectAll()

    def _take_next_translation(self) -> None:
        current = self._current
        if current and current.candidate.translations:
            texts = [each.text for each in current.candidate.translations]
            at = texts.index(current.translation) if current.translation in texts else -1
            self.translation.setText(texts[(at + 1) % len(texts)])
            self._take_typing()

    def _choose(self, choice: _Choice) -> None:
        if selected := self.table.selected:
            for at in selected:
                if self._proposals[at].choice != _Choice.ADDED:
                    self._proposals[at].choice = choice
            self._fill()
            self.table.selectRow(min(max(selected) + 1, len(self._proposals) - 1))
            self.table.setFocus()

    def _add_accepted(self, then: Callable[[], object] | None = None) -> None:
        if any(each.translation.strip() for each in self._accepted) and not self.target.known:
            self.target.setFocus()
            raise InputError(tr("Choose the language of the translations"))

        def create(name: str) -> None:
            self._add_to(store.create_glossary(self._library, name).id, then)

        if self.glossary.value:
            self._add_to(self.glossary.value, then)
        elif self._project:
            self._add_to(written_glossary(self._library, self._project), then)
        else:
            ask_text(self, tr("New glossary"), tr("Name"), tr("Create"), create)

    def _add_to(self, glossary_id: int, then: Callable[[], object] | None) -> None:
        def tell(count: int) -> None:
            for each in accepted:
                each.choice = _Choice.ADDED
            self._fill()
            name = store.get_glossary(self._library, glossary_id).name
            self.banner.say(tr("{count:# entry|# entries} added to {glossary}", count=count, glossary=name), brief=True)
            if then:
                then()

        self.glossary.offer(self._glossaries(), glossary_id)
        accepted, languages = self._accepted, (self._language, self.target.known)
        pairs = [(each.term, each.translation.strip(), each.candidate.provenance) for each in accepted]
        self._background.job(self, tr("Adding terms"), accept_terms, glossary_id, pairs, *languages).then(tell)

    def _after_asking(self, then: Callable[[], object]) -> None:
        """Call `then`, but first ask about any accepted terms that it would drop."""
        if count := len(self._accepted):
            question = tr("{count:# accepted term is|# accepted terms are} not in the glossary yet.", count=count)
            add = guarded(self, partial(self._add_accepted, then))
            ask(self, tr("Add the accepted terms?"), question, tr("Add"), add, [Offer(tr("Discard"), then)])
        else:
            then()


def example_card(example: "TermExample", source_language: str, target_language: str | None, caption: str = "") -> Card:
    """Make a card of a segment, with the term and its translation marked."""
    lines = [_line(example.segment.source, source_language, example.source_span)]
    if target_language and example.segment.target:
        lines.append(_line(example.segment.target, target_language, example.target_span))
    return Card(lines, caption)


def _line(text: str, language: str, span: Span | None) -> Line:
    return Line(Text(text), language, (Highlight(*span, Look.FOUND),) if span else ())
