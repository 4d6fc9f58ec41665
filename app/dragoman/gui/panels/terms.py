"""The glossary's terms in the current source, and putting them into the target."""

from functools import partial

from dragoman.gui.cards import Card, CardList
from dragoman.gui.dialogs.terms import add_selected_term
from dragoman.gui.editor.grid import Grid
from dragoman.gui.keymap import ActionScope, Keymap
from dragoman.gui.language import joined, tr
from dragoman.gui.widgets import pop_up
from dragoman.operations.editor.answers import FoundTerm
from dragoman.operations.editor.highlights import Highlight, Line, Look
from dragoman.text.tagged import Text

_KEYS = 9


class TermsPanel(CardList[FoundTerm]):
    def __init__(self, grid: Grid, keymap: Keymap) -> None:
        super().__init__(tr("Terms"), self.insert)
        self._grid, self._session, self._keymap = grid, grid.session, keymap
        keymap.handle(
            ActionScope.SEGMENT,
            insert_term=self.choose,
            add_term=partial(add_selected_term, grid, grid.session, grid, asking=False),
            describe_term=partial(add_selected_term, grid, grid.session, grid, asking=True),
            **{f"insert_term_{number}": partial(self._insert_number, number) for number in range(1, _KEYS + 1)},
        )

    def show_terms(self, terms: list[FoundTerm]) -> None:
        self._grid.source.highlight("terms", [term.highlight for term in terms])
        distinct = {term.concept_id: term for term in terms}.values()
        key = self._keymap.key("add_term")
        advice = tr("No terms here. To add one, select it in the source and in the target, and press {key}.", key=key)
        self.fill([(self._card(term, number), term) for number, term in enumerate(distinct, 1)], advice)

    def insert(self, term: FoundTerm) -> None:
        if term.wordings:
            self._grid.insert(term.wordings[0])

    def choose(self) -> None:
        """Insert a term from a list at the cursor, in which the terms that the target lacks come first."""
        target = self._grid.target
        typed = target.text.plain.casefold()
        terms = sorted(self.values, key=lambda term: any(each.casefold() in typed for each in term.wordings))
        wordings = list(dict.fromkeys(wording for term in terms for wording in term.wordings))
        if len(wordings) > 1:
            pop_up(
                target, target.under_cursor, [(wording, partial(self._grid.insert, wording)) for wording in wordings]
            )
        elif wordings:
            self._grid.insert(wordings[0])
        else:
            self._session.hint(tr("The glossaries have no term for this segment"))

    def _insert_number(self, number: int) -> None:
        if number <= len(self.values):
            self.insert(self.values[number - 1])

    def _card(self, term: FoundTerm, number: int) -> Card:
        parts: list[tuple[str, Look | None]] = [(term.source, Look.MUTED), ("  →  ", Look.MUTED)]
        for at, wording in enumerate(term.wordings):
            parts.append((f", {wording}", None) if at else (wording, Look.STRONG))
        for wording in term.forbidden:
            parts += [("   " + tr("not") + " ", Look.MUTED), (wording, Look.REMOVED)]
        plain, highlights = "", []
        for text, look in parts:
            # Isolates keep a right-to-left term from swapping places with its neighbours.
            text = f"\u2068{text}\u2069"
            if look:
                highlights.append(Highlight(len(plain), len(plain) + len(text), look))
            plain += text
        key = self._keymap.key(f"insert_term_{number}") if number <= _KEYS else ""
        return Card([Line(Text(plain), "en", tuple(highlights))], joined(*term.caption), key=key)
