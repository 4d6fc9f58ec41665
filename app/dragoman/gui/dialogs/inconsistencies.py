"""The terms that a project translates in more than one way."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget
from shiboken6 import isValid

from dragoman.gui.background.work import Background
from dragoman.gui.cards import CardList
from dragoman.gui.dialogs.base import Dialog
from dragoman.gui.dialogs.choices import download_notice
from dragoman.gui.dialogs.extraction import example_card
from dragoman.gui.dialogs.tables import ReadOnlyTable
from dragoman.gui.editor.grid import Grid
from dragoman.gui.editor.session import Session
from dragoman.gui.language import tr
from dragoman.gui.messages import Offer, banner_of
from dragoman.gui.widgets import button, column, label
from dragoman.operations.glossaries import InconsistentTerms, TermSources, find_inconsistent_terms
from dragoman.projects.terms import add_project_term

if TYPE_CHECKING:
    from dragoman.glossary.extraction.inconsistencies import Inconsistency

_SEGMENTS_SHOWN = 200


class InconsistenciesDialog(Dialog):
    """Has a row for each translation of each term. After a jump it opens again as it was, without a new search."""

    def __init__(
        self,
        parent: QWidget,
        background: Background,
        session: Session,
        grid: Grid,
        found: "list[Inconsistency] | None" = None,
        at: int = 0,
    ) -> None:
        super().__init__(parent, tr("Terms translated in more than one way"), 980, 680)
        self._background, self._session, self._grid = background, session, grid
        self._found: list[Inconsistency] = []
        widths = {tr("Term"): 0, tr("Translation"): 0, tr("Uses"): -64}
        self.table = ReadOnlyTable(tr("Terms"), widths, lambda _: self._enter_segments())
        self.table.selectionModel().currentRowChanged.connect(lambda: self._show_segments())
        self.segments: CardList[int] = CardList(tr("Segments"), self._jump, gutter=0, side_by_side=True)
        self._add_button = button(tr("Make this the glossary's translation"), self._add_to_glossary)
        self._advice = label(role="muted")
        body = column(self.table, self.segments, stretch=[1, 1])
        again = button(tr("Search again"), self._find)
        self.lay_out(body, self._advice, buttons=[again, self._add_button], leave=tr("Close"))
        if found is None:
            self._find()
        else:
            self._fill(found)
            self.table.selectRow(at)
        self.table.setFocus()

    def _find(self, *, may_download: bool = False) -> None:
        self._session.end_typing()
        self.banner.clear()
        self._fill([], tr("Looking for terms…"))
        title, sources = tr("Looking for terms"), TermSources(project=self._session.project)
        job = self._background.job(self, title, find_inconsistent_terms, sources, may_download=may_download)
        job.then(self._take).always(partial(self._fill, [], tr("No terms are shown."))).tied_to(self)

    def _take(self, found: InconsistentTerms) -> None:
        if found.missing_model:
            download = Offer(tr("Download"), partial(self._find, may_download=True))
            self.banner.say(download_notice(found.missing_model), download)
        else:
            self._fill(found.terms)

    def _fill(self, found: "list[Inconsistency]", when_empty: str = "") -> None:
        self._found = found
        self._rows = [(each, translation) for each in found for translation in each.translations]
        cells = [
            (each.term if one is each.translations[0] else "", one.text, f"{one.uses:,}") for each, one in self._rows
        ]
        self.table.fill_with(cells, when_empty or tr("No term is translated in several ways."))
        self._add_button.setEnabled(bool(found))
        advice = tr(
            "{count:# term|# terms}. Enter goes to a translation's segments, and from there to the editor.",
            count=len(found),
        )
        self._advice.setText(advice if found else "")
        self._show_segments()

    def _show_segments(self) -> None:
        at, places = self.table.currentIndex().row(), self._grid.segments.all.places
        examples = self._rows[at][1].examples if 0 <= at < len(self._rows) else []
        # A segment may have been merged or removed since the search.
        by_place = {places[each.segment.id]: each for each in examples if each.segment.id in places}
        languages = self._session.project.job.languages
        cards = [
            (example_card(each, *languages, tr("Segment {number:,}", number=place + 1)), each.segment.id)
            for place, each in sorted(by_place.items())[:_SEGMENTS_SHOWN]
        ]
        self.segments.fill(cards)

    def _enter_segments(self) -> None:
        self.segments.setCurrentRow(0)
        self.segments.setFocus()

    def _jump(self, segment_id: int) -> None:
        background, session, grid, found = self._background, self._session, self._grid, self._found
        at = self.table.currentIndex().row()
        inconsistency, _ = self._rows[at]

        def reopen() -> None:
            if isValid(grid):  # the project may have been closed
                InconsistenciesDialog(grid, background, session, grid, found, at).open()

        self.accept()
        grid.jump(segment_id)
        ways = [f"{each.text} ({each.uses:,})" for each in inconsistency.translations]
        told = tr("“{term}” is translated as {ways}", term=inconsistency.term, ways=ways)
        banner_of(grid).clear()
        banner_of(grid).say(told, Offer(tr("Back to the list"), reopen))

    def _add_to_glossary(self) -> None:
        """Add the chosen translation to the glossary. The check of terms then reports the segments that differ."""
        inconsistency, translation = self._rows[self.table.currentIndex().row()]
        session, source, target = self._session, inconsistency.term, translation.text
        session.term_saved.emit(add_project_term(session.library, session.project, source, target))
        self.banner.say(tr("Added {source} → {target} to the glossary", source=source, target=target), brief=True)
