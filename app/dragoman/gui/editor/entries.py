"""Editing or deleting a match or a term where it is shown, and taking that back."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from dragoman.glossary.concepts import Concept
from dragoman.glossary.store import get_glossary, load_concepts
from dragoman.glossary.taking_back import ConceptChange, change_concept, restore_concept
from dragoman.gui.background.services import ServiceProcess
from dragoman.gui.dialogs.terms import EntryDialog
from dragoman.gui.dialogs.texts import MemoryEntryDialog
from dragoman.gui.editor.grid import Grid
from dragoman.gui.keymap import ActionScope, Keymap
from dragoman.gui.language import tr
from dragoman.gui.messages import Offer, banner_of
from dragoman.gui.panels.table import Panels
from dragoman.gui.widgets import Entry as MenuEntry
from dragoman.library.policies import Provenance
from dragoman.memory.entries import Entry
from dragoman.memory.taking_back import EntryChange, change_entries, restore_entries
from dragoman.operations.editor.answers import FoundTerm, Suggestion, UsageExample
from dragoman.operations.editor.lookups import LookupService
from dragoman.projects.steps import latest_step
from dragoman.text.tagged import Text
from dragoman_messages.errors import DragomanError

Match = Suggestion | UsageExample


class _Done(NamedTuple):
    take_back: Callable[[], object]
    after_step: int | None  # the project's latest step at the time


class EntryCommands:
    def __init__(
        self,
        grid: Grid,
        panels: Panels,
        lookups: ServiceProcess[LookupService],
        keymap: Keymap,
        undo: Callable[[], object],
    ) -> None:
        """`undo` is the project's own, which these changes take turns with."""
        self._grid, self._session, self._panels, self._lookups = grid, grid.session, panels, lookups
        self._keymap, self._undo_in_project = keymap, undo
        self._done: list[_Done] = []
        panels.matches.offer_changes(self._match_menu, self.delete_match)
        panels.concordance.cards.offer_changes(self._match_menu, self.delete_match)
        panels.terms.offer_changes(self._term_menu, self.delete_term)
        keymap.handle(
            ActionScope.SEGMENT,
            undo=self.undo,
            edit_match=lambda: self.edit_match(self._chosen_match),
            delete_match=lambda: self.delete_match(self._chosen_match),
            edit_term=lambda: self.edit_term(panels.terms.value),
            delete_term=lambda: self.delete_term(panels.terms.value),
        )

    def undo(self) -> None:
        """Take back the latest change to an entry, unless there is later work in the project to undo first."""
        session = self._session
        # Steps have rising ids, and those that were undone no longer count.
        step = latest_step(session.library, session.project.id) or 0
        is_typing = session.unsaved or self._grid.target.document().isUndoAvailable()
        if self._done and not is_typing and step <= (self._done[-1].after_step or 0):
            self._take_back(self._done[-1])
        else:
            self._undo_in_project()

    def edit_match(self, match: Match | None) -> None:
        def ask(memory: str, entries: list[Entry]) -> None:
            def save(source: Text, target: Text) -> None:
                if (source, target) != (entries[0].source, entries[0].target):
                    changes = change_entries(self._session.library, entries, (source, target))
                    self._entries_changed(changes, tr("Changed the entry in {memory}.", memory=memory))

            note = tr("This changes {memory}, for every project that uses it.", memory=memory)
            MemoryEntryDialog(self._grid, entries[0], save, note).open()

        self._with_entries(match, ask)

    def delete_match(self, match: Match | None) -> None:
        def delete(memory: str, entries: list[Entry]) -> None:
            changes, text = change_entries(self._session.library, entries, None), entries[0].target.spaced()
            self._entries_changed(changes, tr("Deleted from {memory}: {text}", memory=memory, text=text))

        self._with_entries(match, delete)

    def edit_term(self, term: FoundTerm | None) -> None:
        shown = self._concept_of(term)

        def save(edited: Concept) -> None:
            change = change_concept(self._session.library, shown, edited)
            self._concept_changed(change, tr("Changed the entry in {glossary}.", glossary=self._glossary_of(shown)))

        EntryDialog(self._grid, shown, save, Provenance(self._session.project.id)).open()

    def delete_term(self, term: FoundTerm | None) -> None:
        shown = self._concept_of(term)
        terms, glossary = [each.text for each in shown.terms], self._glossary_of(shown)
        change = change_concept(self._session.library, shown, None)
        self._concept_changed(change, tr("Deleted from {glossary}: {terms}", glossary=glossary, terms=terms))

    @property
    def _chosen_match(self) -> Match | None:
        """The chosen card of the concordance if the focus was last there, and otherwise of the matches."""
        cards = self._panels.concordance.cards
        return cards.value if self._grid.window().focusWidget() is cards else self._panels.matches.value

    def _match_menu(self, match: Match) -> list[list[MenuEntry]]:
        edit = tr("Edit the entry…"), partial(self.edit_match, match)
        return [[edit, (tr("Delete the entry"), partial(self.delete_match, match))]] if match.entry_id else []

    def _term_menu(self, term: FoundTerm) -> list[list[MenuEntry]]:
        edit = tr("Edit the entry…"), partial(self.edit_term, term)
        return [
            [(tr("Insert {term}", term=each), partial(self._grid.insert, each)) for each in term.wordings],
            [edit, (tr("Delete the entry"), partial(self.delete_term, term))],
        ]

    def _with_entries(self, match: Match | None, act: Callable[[str, list[Entry]], object]) -> None:
        """Call `act` with the memory's name and all the entries that a card stands for."""
        if not (match and match.entry_id):
            raise DragomanError("entries.not-stored")
        self._lookups.query(self._grid, LookupService.copies_of, match.entry_id).then(lambda found: act(*found))

    def _concept_of(self, term: FoundTerm | None) -> Concept:
        if not term:
            raise DragomanError("entries.no-term")
        for concept in load_concepts(self._session.library, [term.concept_id]):
            return concept
        raise DragomanError("entries.changed-meanwhile")

    def _glossary_of(self, concept: Concept) -> str:
        return get_glossary(self._session.library, concept.glossary_id).name

    def _entries_changed(self, changes: list[EntryChange], message: str) -> None:
        def take_back() -> None:
            restore_entries(self._session.library, changes)
            self._show_matches()

        self._show_matches()
        self._note(take_back, message)

    def _concept_changed(self, change: ConceptChange, message: str) -> None:
        def take_back() -> None:
            restore_concept(self._session.library, change)
            self._session.term_saved.emit(change.before)

        self._session.term_saved.emit(change.after or change.before)
        self._note(take_back, message)

    def _show_matches(self) -> None:
        self._panels.look_up()
        self._panels.concordance.search_again()

    def _note(self, take_back: Callable[[], object], message: str) -> None:
        session = self._session
        session.end_typing()
        done = _Done(take_back, latest_step(session.library, session.project.id))
        self._done.append(done)
        banner_of(self._grid).say(message, Offer(tr("Undo"), partial(self._take_back, done)), brief=True)

    def _take_back(self, done: _Done) -> None:
        if done in self._done:
            # One that fails must not stand in the way of the steps before it.
            self._done.remove(done)
            done.take_back()
            banner_of(self._grid).say(tr("The entry is as it was"), brief=True)
