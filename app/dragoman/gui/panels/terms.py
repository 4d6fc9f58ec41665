"""The glossary's terms in the current source, and putting them into the target."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QPoint, Qt

from dragoman.gui.background.answers import TermFound
from dragoman.gui.cards import Card, Cards
from dragoman.gui.marks import Line, Look, Mark
from dragoman.gui.widgets import pop_up
from dragoman.text.tagged import Text

if TYPE_CHECKING:
    from dragoman.gui.workbench import Workbench

_KEYS = 9


class TermsPanel(Cards[TermFound]):
    def __init__(self, bench: "Workbench") -> None:
        super().__init__("Terms", self.insert)
        self._bench = bench
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.customContextMenuRequested.connect(self._show_menu)

    def show_terms(self, terms: list[TermFound]) -> None:
        self._bench.grid.source.mark("terms", [term.mark for term in terms])
        distinct = {term.concept_id: term for term in terms}.values()
        key = self._bench.desk.keymap.key("add_term")
        advice = f"No terms here. To add one, select it in the source and in the target, and press {key}."
        self.fill([(self._card(term, number), term) for number, term in enumerate(distinct, 1)], advice)

    def insert(self, term: TermFound) -> None:
        if term.wordings:
            self._put(term.wordings[0])

    def choose(self) -> None:
        """From a list at the cursor, in which the terms that the target lacks come first."""
        target = self._bench.grid.target
        typed = target.text.plain.casefold()
        terms = sorted(self.values, key=lambda term: any(each.casefold() in typed for each in term.wordings))
        wordings = list(dict.fromkeys(wording for term in terms for wording in term.wordings))
        if len(wordings) > 1:
            place = target.mapToGlobal(target.cursorRect().bottomLeft())
            pop_up(target, place, [(wording, partial(self._put, wording)) for wording in wordings])
        elif wordings:
            self._put(wordings[0])
        else:
            self._bench.hint("The glossaries have no term for this segment")

    def _put(self, wording: str) -> None:
        self._bench.editable()
        self._bench.grid.target.put([wording])
        self._bench.grid.setFocus()

    def _show_menu(self, point: QPoint) -> None:
        if term := self.value:
            inserts = [(f"Insert {wording}", partial(self._put, wording)) for wording in term.wordings]
            edit = "Edit the entry…", partial(self._bench.panels.edit_term, term.concept_id)
            pop_up(self, self.viewport().mapToGlobal(point), inserts, [edit])

    def _card(self, term: TermFound, number: int) -> Card:
        parts: list[tuple[str, Look | None]] = [(term.source, Look.MUTED), ("  →  ", Look.MUTED)]
        for at, wording in enumerate(term.wordings):
            parts += [(wording, Look.STRONG)] if at == 0 else [(f", {wording}", None)]
        for wording in term.forbidden:
            parts += [("   not ", Look.MUTED), (wording, Look.REMOVED)]
        plain, marks = "", []
        for text, look in parts:
            # Isolates keep a right-to-left term from swapping places with its neighbours.
            text = f"\u2068{text}\u2069"
            marks += [Mark(len(plain), len(plain) + len(text), look)] if look else []
            plain += text
        key = self._bench.desk.keymap.key(f"insert_term_{number}") if number <= _KEYS else ""
        return Card([Line(Text(plain), "en", tuple(marks))], term.caption, key=key)
