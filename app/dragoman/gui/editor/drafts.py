"""The machine's draft for the current segment, and keeping the drafts further down up to date."""

from functools import partial
from itertools import islice

from dragoman.gui.background.services import ServiceProcess
from dragoman.gui.editor.grid import Grid
from dragoman.gui.panels.matches import MatchesPanel
from dragoman.gui.widgets import timer
from dragoman.library import preferences
from dragoman.operations.editor.answers import Suggestion
from dragoman.operations.editor.drafting import DraftingService
from dragoman.pipeline.job import Policy
from dragoman.projects.history import first_draft

_REFRESHED_AT_ONCE = 4  # the current segment waits for one such batch at most


class LiveDrafts:
    def __init__(self, grid: Grid, matches: MatchesPanel, service: ServiceProcess[DraftingService]) -> None:
        self._grid, self._session, self._matches, self._service = grid, grid.session, matches, service
        self._confirmed: list[int] = []
        self._terms: list[str] = []
        self._outdated: dict[int, None] = {}
        # No model is asked for a row that is only passed through, nor before the next row's matches have shown.
        self._pause = timer(grid, 250, self._ask)
        self._refreshing = timer(grid, 400, self._refresh)
        grid.moved.connect(self.offer)
        grid.session.layout_changed.connect(self.offer)  # the source may have been split or merged
        grid.current_edited.connect(self._offer_stored)
        grid.session.pretranslation_ended.connect(self.offer)

    def restart(self) -> None:
        self._refreshing.start()
        self.offer()

    def offer(self) -> None:
        """Show the current segment's stored draft, or ask for one after a pause."""
        self._service.forget(self._grid, DraftingService.draft)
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
        return self._session.project.job.uses_models and preferences.LIVE_DRAFTS.get()

    def _offer_stored(self) -> bool:
        row = self._grid.current
        draft = first_draft(self._session.library, row.id) if row else None
        if not (draft and draft.origin.is_machine) or self._session.project.job.policy is Policy.NO_MACHINE:
            return False
        reason = row.reason if row and row.target == draft.target else ""
        self._matches.show_draft(Suggestion(draft.target, draft.origin, draft.match, (reason,)))
        return True

    def _ask(self) -> None:
        row = self._grid.current
        if row and not row.is_finished and self._is_wanted and not self._session.is_pretranslating:
            self._service.query(self._grid, DraftingService.draft, row.id).then(partial(self._show, row.id))

    def _show(self, segment_id: int, draft: Suggestion | str | None) -> None:
        if self._grid.is_current(segment_id):
            self._matches.show_draft(draft)

    def _refresh(self) -> None:
        if not self._is_wanted:
            self._confirmed, self._terms, self._outdated = [], [], {}
        elif self._session.is_pretranslating or not self._service.is_idle:
            self._refreshing.start()
        elif self._confirmed or self._terms:
            self._service.query(self._grid, DraftingService.outdated, self._confirmed, self._terms).then(self._go_on)
            self._confirmed, self._terms = [], []
        elif batch := list(islice(self._outdated, _REFRESHED_AT_ONCE)):
            self._outdated = dict.fromkeys(islice(self._outdated, len(batch), None))
            # The draft that the translator is reading is never changed under their eyes.
            ids = [each for each in batch if not self._grid.is_current(each)]
            self._service.query(self._grid, DraftingService.redraft, ids).then(lambda _: self._refresh())

    def _go_on(self, outdated: list[int]) -> None:
        self._outdated = dict.fromkeys(outdated) | self._outdated
        self._refresh()
