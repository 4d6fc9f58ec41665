"""Checks and spelling as the translator types."""

from functools import partial

from PySide6.QtCore import QObject, QPoint, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu
from shiboken6 import isValid

from dragoman.gui.background.services import ServiceProcess
from dragoman.gui.editor.cells import CellEditor
from dragoman.gui.editor.grid import Grid
from dragoman.gui.keymap import ActionScope, Keymap
from dragoman.gui.language import tr
from dragoman.gui.messages import guarded
from dragoman.gui.widgets import Entry, pop_up, timer
from dragoman.operations.editor.checking import CheckingService
from dragoman.operations.editor.highlights import Highlight
from dragoman.text.tagged import Text

_PAUSE, _THINKING = 500, 20_000  # milliseconds
_IN_THE_MENU = (
    ("show_alternatives", "concordance", "look_up", "add_term", "filter_on_selection"),
    ("copy_source", "split", "merge", "correct_source", "comment", "mark_error"),
)


class Proofing(QObject):
    dictionary_wanted = Signal()
    dictionary_missing = Signal(bool)

    def __init__(self, grid: Grid, service: ServiceProcess[CheckingService], keymap: Keymap) -> None:
        super().__init__(grid)
        self._grid, self._session, self._target = grid, grid.session, grid.target
        self._service, self._keymap = service, keymap
        keymap.handle(ActionScope.SEGMENT, correct_spelling=self.correct)
        self.has_dictionary: bool | None = None
        self._seen: set[int] = set()
        self._has_changed = True
        self._project_checking = timer(grid, 3000, self._check_project)
        self._misspelt: tuple[Text, list[Highlight]] = Text(), []
        self._checking, self._spelling = timer(grid, _PAUSE, self.check), timer(grid, 200, self._spell)
        grid.typed.connect(self._put_off)
        for signal in (grid.moved, grid.session.layout_changed):
            signal.connect(lambda: self._checking.start(_PAUSE))
        for signal in (grid.typed, grid.moved, grid.current_edited):
            signal.connect(lambda: self._spelling.start())
        grid.session.changed.connect(self._check_soon)
        for cell in (grid.source, self._target):
            cell.menu_wanted.connect(partial(self._show_menu, cell))
        self._checking.start(_PAUSE)

    def restart(self) -> None:
        self.has_dictionary = None
        self._seen.clear()
        self._checking.start(_PAUSE)
        self._spelling.start()

    def check(self, afresh: bool = True) -> None:
        """Check the current segment. Drafts get the slow checks, such as spelling, when they first come into view."""
        row = self._grid.current
        unseen = [each for each in self._grid.in_view if each not in self._seen]
        ids = list(dict.fromkeys([row.id, *unseen])) if row else unseen
        self._project_checking.stop()
        self._service.query(self._grid, CheckingService.check_rules, ids).then(lambda _: self._session.catch_up())
        self._service.query(self._grid, CheckingService.check, ids, afresh).then(partial(self._go_on, ids))

    def correct(self) -> None:
        """Select the next misspelt word from the cursor, and show its suggestions."""
        if self.has_dictionary is False:
            self.dictionary_wanted.emit()
        else:
            self._spell(correcting=True)

    def _put_off(self) -> None:
        """Put the checks off while a sentence is half typed. One who stops after a space is thinking of a word."""
        is_halfway = self._target.textCursor().atEnd() and self._target.text.plain.endswith(" ")
        self._checking.start(_THINKING if is_halfway else 2 * _PAUSE)

    def _check_soon(self, ids: set[int]) -> None:
        self._has_changed = True
        self._seen -= ids
        # Drafts that are coming in have been checked already.
        if not self._checking.isActive():
            self._checking.start(3000 if self._session.is_pretranslating else _PAUSE)

    def _go_on(self, ids: list[int], are_left: bool) -> None:
        self._seen.update(ids)
        self._session.catch_up()
        if are_left:
            self.check(afresh=False)
        elif self._has_changed and not self._session.is_pretranslating:
            self._project_checking.start()

    def _check_project(self) -> None:
        self._has_changed = False
        self._service.query(self._grid, CheckingService.check_project).then(None)

    def _spell(self, *, correcting: bool = False) -> None:
        if (row := self._grid.current) and self.has_dictionary is not False:
            self._spelling.stop()
            text = self._target.text
            query = self._service.query(self._grid, CheckingService.misspelt, text, row.source.plain)
            query.then(partial(self._show_misspelt, text, correcting), topic=("misspelt", correcting))

    def _show_misspelt(self, text: Text, correcting: bool, highlights: list[Highlight] | None) -> None:
        self.has_dictionary = highlights is not None
        self.dictionary_missing.emit(highlights is None)
        if highlights is None or text != self._target.text:
            return
        self._misspelt, at = (text, highlights), self._target.offset
        # A word that is still being typed is not wrong yet.
        self._target.highlight("spelling", [each for each in highlights if not each.end == at == len(text.plain)])
        if correcting and highlights:
            self._target.select(next((each for each in highlights if each.end >= at), highlights[0]))
            self._show_menu(self._target, self._target.under_cursor, alone=True)
        elif correcting:
            self._session.hint(tr("No word in this segment is misspelt"))

    def _show_menu(self, cell: CellEditor, place: QPoint, *, alone: bool = False) -> None:
        (text, highlights), actions, at = self._misspelt, self._keymap.actions, cell.offset
        wrong = next((each for each in highlights if each.start <= at <= each.end and cell.text == text), None)
        editing: list[Entry] = [(tr("Copy"), cell.copy)]
        if not cell.isReadOnly():
            editing = [(tr("Cut"), cell.cut), *editing, (tr("Paste"), cell.paste)]
        commands: list[list[Entry]] = [[actions[name] for name in names] for names in _IN_THE_MENU]
        usual = [] if alone else [editing, *commands]
        if not wrong or cell.isReadOnly():
            pop_up(cell, place, *usual)
            return
        word = text.plain[wrong.start : wrong.end]
        waiting = QAction(tr("Looking for suggestions…"), cell, enabled=False)
        learn = tr("Add {word} to my words", word=word), partial(self._learn, word)
        menu = pop_up(cell, place, [waiting], [learn], *usual)
        waiting.setParent(menu)
        query = self._service.query(self._grid, CheckingService.suggestions, word)
        query.then(partial(self._suggest, menu, waiting, wrong))

    def _suggest(self, menu: QMenu, waiting: QAction, wrong: Highlight, words: list[str]) -> None:
        if isValid(menu):
            for word in words:
                menu.insertAction(waiting, action := QAction(word.replace("&", "&&"), menu))
                action.triggered.connect(guarded(self._grid, partial(self._replace, wrong, word)))
                if word == words[0]:
                    menu.setActiveAction(action)
            waiting.setText(tr("No suggestions"))
            waiting.setVisible(not words)

    def _replace(self, wrong: Highlight, word: str) -> None:
        if self._target.text == self._misspelt[0]:
            self._target.replace_plain(wrong.start, wrong.end, word)

    def _learn(self, word: str) -> None:
        def spell_again(_: object) -> None:
            self._seen.clear()
            self._spell()
            self.check()

        self._service.query(self._grid, CheckingService.learn, word).then(spell_again, topic=("learn", word))
