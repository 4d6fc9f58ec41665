"""How a word or a phrase was translated before."""

from functools import partial

from PySide6.QtWidgets import QWidget

from dragoman.assistance.phrase_translation import FoundPhrase, Places
from dragoman.gui.background.services import Services
from dragoman.gui.cards import Card, CardList
from dragoman.gui.editor.grid import Grid
from dragoman.gui.keymap import ActionScope, Keymap
from dragoman.gui.language import joined, tr
from dragoman.gui.panels.docks import hide_panel, raise_panel
from dragoman.gui.widgets import ValueBox, column, field, row
from dragoman.operations.editor.answers import UsageExample
from dragoman.operations.editor.completion import CompletionService
from dragoman.operations.editor.highlights import Highlight, Look
from dragoman.operations.editor.lookups import LookupService

_MARKED_AT_ONCE = 4  # so that the grey text, which comes from the same process, hardly waits


class ConcordancePanel(QWidget):
    def __init__(self, grid: Grid, services: Services, keymap: Keymap) -> None:
        super().__init__()
        self._grid, self._lookups, self._completion = grid, services.lookups, services.completion
        self._searched = "", False
        keymap.handle(ActionScope.SEGMENT, concordance=self.search_selection)
        self.phrase = field(
            tr("Phrase"), hint=tr("A word or phrase; quotes find only that form, and * stands for part of a word")
        )
        self.phrase.returnPressed.connect(self.search)
        self.side = ValueBox(tr("Side to search"), {False: tr("In sources"), True: tr("In targets")})
        self.side.activated.connect(lambda: self.search())
        self.cards: CardList[UsageExample] = CardList(tr("Concordance"), self._insert, gutter=0, side_by_side=True)
        self.cards.fill([], tr("Select some words in the source or the target, and look them up here."))
        self.setLayout(column(row(self.phrase, self.side, margin=6), self.cards, spacing=0))
        self.setFocusProxy(self.phrase)

    def search_selection(self) -> None:
        """Look the selected words up. With none, go to the field for a phrase, or from there back to the grid."""
        phrase = self._grid.cell.selection.spaced().strip()
        if not phrase and self.phrase.hasFocus():
            hide_panel(self)
            self._grid.setFocus()
            return
        raise_panel(self, focus=not phrase)
        if phrase:
            self.phrase.setText(phrase)
            self.side.choose(self._grid.cell is self._grid.target)
            self.search()

    def search(self) -> None:
        if phrase := self.phrase.text().strip():
            self.cards.fill([], tr("Searching…"))
            self._searched = phrase, self.side.value
            self.search_again()

    def search_again(self) -> None:
        """Repeat the latest search, if there was one."""
        if self._searched[0]:
            self._completion.forget(self, CompletionService.phrase_translations)
            self._lookups.query(self, LookupService.concordance, *self._searched).then(self._show)

    def _insert(self, example: UsageExample) -> None:
        self._grid.insert(example.target.text.spaced())

    def _show(self, examples: list[UsageExample]) -> None:
        cards = [(Card(each.lines, joined(*each.caption)), each) for each in examples]
        self.cards.fill(cards, tr("The memories do not have it. Try fewer words, or * for the end of a word."))
        self._ask_for_translations(0)

    def _ask_for_translations(self, first: int) -> None:
        phrases = []
        for example in self.cards.values[first : first + _MARKED_AT_ONCE]:
            searched, other = example.lines[:: -1 if self._searched[1] else 1]
            places = [(each.start, each.end) for each in searched.highlights]
            phrases.append(FoundPhrase(searched.text.plain, places, other.text.plain))
        if phrases:
            query = self._completion.query(self, CompletionService.phrase_translations, phrases)
            query.then(partial(self._mark_translations, first))

    def _mark_translations(self, first: int, marked: list[Places]) -> None:
        other = 0 if self._searched[1] else 1
        for at, places in enumerate(marked, first):
            lines = list(self.cards.cards[at].lines)
            lines[other] = lines[other]._replace(highlights=tuple(Highlight(*each, Look.LINKED) for each in places))
            self.cards.redraw(at, self.cards.cards[at]._replace(lines=lines))
        if marked:
            self._ask_for_translations(first + len(marked))
