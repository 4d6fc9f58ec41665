"""The terms that a project translates in more than one way."""

from functools import partial
from typing import TYPE_CHECKING

from dragoman.gui.background.term_tasks import inconsistent_terms
from dragoman.gui.cards import Cards
from dragoman.gui.dialogs.base import Dialog
from dragoman.gui.dialogs.tables import Table
from dragoman.gui.dialogs.term_examples import example_card, search_terms
from dragoman.gui.dialogs.terms import take_up
from dragoman.gui.messages import Offer
from dragoman.gui.widgets import button, column, label
from dragoman.gui.wording import counted
from dragoman.projects.terms import add_project_term

if TYPE_CHECKING:
    from dragoman.glossary.extraction.inconsistencies import Inconsistency
    from dragoman.gui.workbench import Workbench

_SEGMENTS_SHOWN = 200


class Inconsistencies(Dialog):
    """A row for each translation of each term. After a jump it opens again as it was, without a new search."""

    def __init__(self, bench: "Workbench", found: "list[Inconsistency] | None" = None, at: int = 0) -> None:
        super().__init__(bench, "Terms translated in more than one way", 980, 680)
        self._bench, self._job = bench, bench.session.project.job
        self._found: list[Inconsistency] = []
        self.table = Table("Terms", {"Term": 0, "Translation": 0, "Uses": -64}, lambda _: self._enter_segments())
        self.table.selectionModel().currentRowChanged.connect(lambda: self._show_segments())
        self.segments: Cards[int] = Cards("Segments", self._jump, gutter=0, side_by_side=True)
        self._settling = button("Make this the glossary's translation", self._settle)
        self._advice = label(role="muted")
        body = column(self.table, self.segments)
        body.setStretch(0, 1)
        body.setStretch(1, 1)
        self.lay_out(body, self._advice, buttons=[button("Search again", self._find), self._settling], leave="Close")
        if found is None:
            self._find()
        else:
            self._fill(found)
            self.table.selectRow(at)
        self.table.setFocus()

    def _find(self) -> None:
        self._bench.session.end_typing()
        self._fill([], "Looking for terms…")
        task = partial(inconsistent_terms, self._bench.session.project)
        search_terms(self, self._bench.desk.jobs, task, self._fill, partial(self._fill, [], "No terms are shown."))

    def _fill(self, found: "list[Inconsistency]", when_empty: str = "No term is translated in several ways.") -> None:
        self._found = found
        self._rows = [(each, translation) for each in found for translation in each.translations]
        cells = [(each.term * (one is each.translations[0]), one.text, f"{one.uses:,}") for each, one in self._rows]
        self.table.fill_with(cells, when_empty)
        self._settling.setEnabled(bool(found))
        advice = f"{counted(len(found), 'term')}. Enter goes to a translation's segments, and from there to the editor."
        self._advice.setText(advice * bool(found))
        self._show_segments()

    def _show_segments(self) -> None:
        at, places = self.table.currentIndex().row(), self._bench.grid.segments.all.places
        examples = self._rows[at][1].examples if 0 <= at < len(self._rows) else []
        # A segment may have been merged or removed since the search.
        by_place = {places[each.segment.id]: each for each in examples if each.segment.id in places}
        languages = self._job.source_language, self._job.target_language
        self.segments.fill(
            [
                (example_card(each, *languages, f"Segment {place + 1:,}"), each.segment.id)
                for place, each in sorted(by_place.items())[:_SEGMENTS_SHOWN]
            ]
        )

    def _enter_segments(self) -> None:
        self.segments.setCurrentRow(0)
        self.segments.setFocus()

    def _jump(self, segment_id: int) -> None:
        bench, found, at = self._bench, self._found, self.table.currentIndex().row()
        inconsistency, _ = self._rows[at]
        self.accept()
        bench.jump(segment_id)
        ways = ", ".join(f"{each.text} ({each.uses:,})" for each in inconsistency.translations)
        bench.banner.clear()
        bench.banner.say(
            f"“{inconsistency.term}” is translated as {ways}",
            Offer("Back to the list", partial(_reopen, bench, found, at)),
        )

    def _settle(self) -> None:
        """The check of terms then reports the segments that differ."""
        inconsistency, translation = self._rows[self.table.currentIndex().row()]
        library, project = self._bench.session.library, self._bench.session.project
        take_up(self._bench, add_project_term(library, project, inconsistency.term, translation.text))
        self.banner.say(f"Added {inconsistency.term} → {translation.text} to the glossary", brief=True)


def _reopen(bench: "Workbench", found: "list[Inconsistency]", at: int) -> None:
    if bench.main.workbench is bench:
        Inconsistencies(bench, found, at).open()
