"""How a word or a phrase was translated before."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from dragoman.gui.background.answers import Example
from dragoman.gui.cards import Card, Cards
from dragoman.gui.widgets import Choice, column, field, row

if TYPE_CHECKING:
    from dragoman.gui.workbench import Workbench


class ConcordancePanel(QWidget):
    def __init__(self, bench: "Workbench") -> None:
        super().__init__()
        self._bench = bench
        self.phrase = field("Phrase", hint="A word or phrase; * stands for part of a word")
        self.phrase.returnPressed.connect(self.search)
        self.side = Choice("Side to search", {False: "In sources", True: "In targets"})
        self.side.activated.connect(lambda: self.search())
        self.cards: Cards[Example] = Cards("Concordance", partial(insert, bench), gutter=0, side_by_side=True)
        self.cards.fill([], "Select some words in the source or the target, and look them up here.")
        self.setLayout(column(row(self.phrase, self.side, margin=6), self.cards, spacing=0))
        self.setFocusProxy(self.phrase)

    def search(self) -> None:
        if phrase := self.phrase.text().strip():
            self.cards.fill([], "Searching…")
            self._bench.helpers.lookups.ask(self, "concordance", phrase, self.side.value, then=self._show)

    def _show(self, examples: list[Example]) -> None:
        cards = [(Card(each.lines, each.caption), each) for each in examples]
        self.cards.fill(cards, "The memories do not have it. Try fewer words, or * for the end of a word.")


def insert(bench: "Workbench", example: Example) -> None:
    """At the cursor, as though it had been typed."""
    bench.editable()
    bench.grid.target.put([example.target.text.spaced()])
    bench.grid.setFocus()
