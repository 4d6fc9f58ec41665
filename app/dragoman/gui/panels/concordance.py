"""How a word or a phrase was translated before."""

from PySide6.QtWidgets import QWidget

from dragoman.gui.background.services import ServiceProcess
from dragoman.gui.cards import Card, CardList
from dragoman.gui.editor.grid import Grid
from dragoman.gui.keymap import ActionScope, Keymap
from dragoman.gui.language import joined, tr
from dragoman.gui.panels.docks import hide_panel, raise_panel
from dragoman.gui.widgets import ValueBox, column, field, row
from dragoman.operations.editor.answers import UsageExample
from dragoman.operations.editor.lookups import LookupService


class ConcordancePanel(QWidget):
    def __init__(self, grid: Grid, lookups: ServiceProcess[LookupService], keymap: Keymap) -> None:
        super().__init__()
        self._grid, self._lookups = grid, lookups
        keymap.handle(ActionScope.SEGMENT, concordance=self.search_selection)
        self.phrase = field(tr("Phrase"), hint=tr("A word or phrase; * stands for part of a word"))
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
            self._lookups.query(self, LookupService.concordance, phrase, self.side.value).then(self._show)

    def _insert(self, example: UsageExample) -> None:
        self._grid.insert(example.target.text.spaced())

    def _show(self, examples: list[UsageExample]) -> None:
        cards = [(Card(each.lines, joined(*each.caption)), each) for each in examples]
        self.cards.fill(cards, tr("The memories do not have it. Try fewer words, or * for the end of a word."))
