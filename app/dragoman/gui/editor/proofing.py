"""Checks and spelling as the translator types."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QPoint
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu
from shiboken6 import isValid

from dragoman.gui.editor.cells import Cell
from dragoman.gui.marks import Mark
from dragoman.gui.widgets import Entry, pop_up, timer
from dragoman.text.tagged import Text

if TYPE_CHECKING:
    from dragoman.gui.workbench import Workbench

_PAUSE, _THINKING = 500, 20_000  # milliseconds
_IN_THE_MENU = (
    ("show_alternatives", "concordance", "add_term", "filter_on_selection"),
    ("copy_source", "split", "merge", "comment", "mark_error"),
)


class Proofing:
    def __init__(self, bench: "Workbench") -> None:
        self._bench, self._target = bench, bench.grid.target
        self._clerk = bench.helpers.clerk
        self.has_dictionary: bool | None = None
        self._seen: set[int] = set()
        self._has_changed = True
        self._comparing = timer(bench, 3000, self._compare)
        self._misspelt: tuple[Text, list[Mark]] = Text(), []
        self._checking, self._spelling = timer(bench, _PAUSE, self.check), timer(bench, 200, self._spell)
        bench.grid.typed.connect(self._put_off)
        for signal in (bench.grid.moved, bench.session.relaid):
            signal.connect(lambda: self._checking.start(_PAUSE))
        for signal in (bench.grid.typed, bench.grid.moved, bench.grid.rewritten):
            signal.connect(lambda: self._spelling.start())
        bench.session.changed.connect(self._check_soon)
        for cell in (bench.grid.source, self._target):
            cell.menu_wanted.connect(partial(self._show_menu, cell))
        self._checking.start(_PAUSE)

    def restart(self) -> None:
        self.has_dictionary = None
        self._seen.clear()
        self._checking.start(_PAUSE)
        self._spelling.start()

    def check(self, afresh: bool = True) -> None:
        """Drafts get the slow checks, spelling among them, when they first come into view."""
        row = self._bench.grid.current
        ids = [*([row.id] if row else []), *(each for each in self._bench.grid.in_view if each not in self._seen)]
        self._comparing.stop()
        self._clerk.ask(self._bench, "check", list(dict.fromkeys(ids)), afresh, then=partial(self._go_on, ids))

    def correct(self) -> None:
        """The next misspelt word from the cursor, with its suggestions."""
        if self.has_dictionary is False:
            self._bench.main.show_spelling_settings()
        else:
            self._spell(correcting=True)

    def _put_off(self) -> None:
        """Half a sentence has many faults, and one who stops after a space is thinking of the next word."""
        is_halfway = self._target.textCursor().atEnd() and self._target.text.plain.endswith(" ")
        self._checking.start(_THINKING if is_halfway else 2 * _PAUSE)

    def _check_soon(self, ids: set[int]) -> None:
        self._has_changed = True
        self._seen -= ids
        # Drafts that are coming in have been checked already.
        if not self._checking.isActive():
            self._checking.start(3000 if self._bench.session.is_pretranslating else _PAUSE)

    def _go_on(self, ids: list[int], are_left: bool) -> None:
        self._seen.update(ids)
        self._bench.session.catch_up()
        if are_left:
            self.check(afresh=False)
        elif self._has_changed and not self._bench.session.is_pretranslating:
            self._comparing.start()

    def _compare(self) -> None:
        self._has_changed = False
        self._clerk.ask(self._bench, "compare", then=id)

    def _spell(self, *, correcting: bool = False) -> None:
        if (row := self._bench.grid.current) and self.has_dictionary is not False:
            self._spelling.stop()
            then = partial(self._mark, text := self._target.text, correcting)
            self._clerk.ask(self._bench, "misspelt", text, row.source.plain, then=then, topic=("misspelt", correcting))

    def _mark(self, text: Text, correcting: bool, marks: list[Mark] | None) -> None:
        self.has_dictionary = marks is not None
        self._bench.status.spelling.setVisible(marks is None)
        if marks is None or text != self._target.text:
            return
        self._misspelt, at = (text, marks), self._target.offset
        # A word that is still being typed is not wrong yet.
        self._target.mark("spelling", [mark for mark in marks if not mark.end == at == len(text.plain)])
        if correcting and marks:
            self._target.select(next((mark for mark in marks if mark.end >= at), marks[0]))
            self._show_menu(self._target, self._target.mapToGlobal(self._target.cursorRect().bottomLeft()), alone=True)
        elif correcting:
            self._bench.hint("No word in this segment is misspelt")

    def _show_menu(self, cell: Cell, place: QPoint, *, alone: bool = False) -> None:
        (text, marks), actions, at = self._misspelt, self._bench.desk.keymap.actions, cell.offset
        wrong = next((mark for mark in marks if mark.start <= at <= mark.end and cell.text == text), None)
        editing: list[Entry] = [("Copy", cell.copy)]
        editing = editing if cell.isReadOnly() else [("Cut", cell.cut), *editing, ("Paste", cell.paste)]
        usual: list[Sequence[Entry]] = (
            [] if alone else [editing, *([actions[name] for name in names] for names in _IN_THE_MENU)]
        )
        if not wrong or cell.isReadOnly():
            pop_up(cell, place, *usual)
            return
        word = text.plain[wrong.start : wrong.end]
        waiting = QAction("Looking for suggestions…", cell, enabled=False)
        menu = pop_up(cell, place, [waiting], [(f"Add {word} to my words", partial(self._learn, word))], *usual)
        waiting.setParent(menu)
        self._clerk.ask(self._bench, "suggestions", word, then=partial(self._suggest, menu, waiting, wrong))

    def _suggest(self, menu: QMenu, waiting: QAction, wrong: Mark, words: list[str]) -> None:
        if isValid(menu):
            for word in words:
                menu.insertAction(waiting, action := QAction(word.replace("&", "&&"), menu))
                action.triggered.connect(self._bench.guarded(partial(self._replace, wrong, word)))
                if word == words[0]:
                    menu.setActiveAction(action)
            waiting.setText("No suggestions")
            waiting.setVisible(not words)

    def _replace(self, wrong: Mark, word: str) -> None:
        if self._target.text == self._misspelt[0]:
            self._target.replace_plain(wrong.start, wrong.end, word)

    def _learn(self, word: str) -> None:
        def spell_again(_: object) -> None:
            self._seen.clear()
            self._spell()
            self.check()

        self._clerk.ask(self._bench, "learn", word, then=spell_again, topic=("learn", word))
