"""The machine's draft for the current segment, and keeping the drafts further down up to date."""

from functools import partial
from itertools import islice
from typing import TYPE_CHECKING

from dragoman.gui.background.answers import Suggestion
from dragoman.gui.widgets import timer
from dragoman.library import preferences
from dragoman.pipeline.job import Policy
from dragoman.projects.history import first_draft

if TYPE_CHECKING:
    from dragoman.gui.workbench import Workbench

_REFRESHED_AT_ONCE = 4  # the current segment waits for one such lot at most


class Drafts:
    def __init__(self, bench: "Workbench") -> None:
        self._bench = bench
        self._drafter = bench.helpers.drafter
        self._confirmed: list[int] = []
        self._terms: list[str] = []
        self._outdated: dict[int, None] = {}
        # No model is asked for a row that is only passed through, nor before the next row's matches have shown.
        self._pause = timer(bench, 250, self._ask)
        self._refreshing = timer(bench, 400, self._refresh)
        bench.grid.moved.connect(self.offer)
        bench.session.relaid.connect(self.offer)  # the source may have been split or merged
        bench.grid.rewritten.connect(self._offer_stored)

    def restart(self) -> None:
        self._refreshing.start()
        self.offer()

    def offer(self) -> None:
        self._drafter.forget("draft")
        if self._offer_stored():
            self._pause.stop()
        else:
            self._pause.start()

    def after_confirming(self, segment_id: int) -> None:
        self._confirmed.append(segment_id)
        self._refreshing.start()

    def after_adding(self, term: str) -> None:
        self._terms.append(term)
        self._refreshing.start()

    @property
    def _is_wanted(self) -> bool:
        return self._bench.session.project.job.uses_models and preferences.LIVE_DRAFTS.get()

    def _offer_stored(self) -> bool:
        row = self._bench.grid.current
        draft = first_draft(self._bench.session.library, row.id) if row else None
        if not (draft and draft.origin.is_machine) or self._bench.session.project.job.policy is Policy.NO_MACHINE:
            return False
        reason = row.reason if row and row.target == draft.target else ""
        self._bench.panels.matches.show_draft(Suggestion(draft.target, draft.origin, draft.match, reason))
        return True

    def _ask(self) -> None:
        row = self._bench.grid.current
        if row and not row.is_finished and self._is_wanted and not self._bench.session.is_pretranslating:
            self._drafter.ask(self._bench, "draft", row.id, then=partial(self._show, row.id))

    def _show(self, segment_id: int, draft: Suggestion | str) -> None:
        if (row := self._bench.grid.current) and row.id == segment_id:
            self._bench.panels.matches.show_draft(draft)

    def _refresh(self) -> None:
        if not self._is_wanted:
            self._confirmed, self._terms, self._outdated = [], [], {}
        elif self._bench.session.is_pretranslating or not self._drafter.is_idle:
            self._refreshing.start()
        elif self._confirmed or self._terms:
            self._drafter.ask(self._bench, "outdated", self._confirmed, self._terms, then=self._go_on)
            self._confirmed, self._terms = [], []
        elif lot := list(islice(self._outdated, _REFRESHED_AT_ONCE)):
            self._outdated = dict.fromkeys(islice(self._outdated, len(lot), None))
            # The draft that the translator is reading is never changed under their eyes.
            ids = [each for each in lot if not (row := self._bench.grid.current) or each != row.id]
            self._drafter.ask(self._bench, "redraft", ids, then=lambda _: self._refresh())

    def _go_on(self, outdated: list[int]) -> None:
        self._outdated = dict.fromkeys(outdated) | self._outdated
        self._refresh()
