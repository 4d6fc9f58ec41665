"""The machine's draft for the current segment, and keeping the drafts further down up to date."""

import time
from functools import partial
from heapq import nsmallest

from dragoman.gui.background.services import ServiceProcess
from dragoman.gui.editor.grid import Grid
from dragoman.gui.language import tr
from dragoman.gui.panels.matches import MatchesPanel
from dragoman.gui.widgets import timer
from dragoman.library import preferences
from dragoman.library.user_data import FOLLOWED_STEP, LAST_SEGMENT
from dragoman.operations.editor.answers import Suggestion
from dragoman.operations.editor.drafting import DraftingService, DraftsBehind
from dragoman.pipeline.job import Policy
from dragoman.projects.history import first_draft
from dragoman.projects.steps import latest_step

_REFRESHED_AT_ONCE = 4  # the current segment waits for one such batch at most
_SECONDS_UNREAD = 1.5  # for so long after a confirmation, the next draft may still change


class LiveDrafts:
    def __init__(self, grid: Grid, matches: MatchesPanel, service: ServiceProcess[DraftingService]) -> None:
        self._grid, self._session, self._matches, self._service = grid, grid.session, matches, service
        self._confirmed: list[int] = []
        self._terms: list[str] = []
        self._outdated: dict[int, None] = {}
        self._wants_upcoming = False  # the draft after the current one has not seen the latest confirmation
        self._behind: set[int] = set()  # drafts that have yet to follow the translator's corrections
        self._passed_over: set[int] = set()  # those of them that were being read at their turn
        self._step_asked = FOLLOWED_STEP.get(grid.session.project.uid)
        self._step_found: int | None = None  # which all drafts follow once those are done
        # No model is asked for a row that is only passed through, nor before the next row's matches have shown.
        self._pause = timer(grid, 250, self._ask)
        self._refreshing = timer(grid, 400, self._refresh)
        self._noting_place = timer(grid, 250, self._note_place)
        grid.moved.connect(self.offer)
        grid.moved.connect(self._catch_up_once_left)
        grid.session.layout_changed.connect(self.offer)  # the source may have been split or merged
        grid.current_edited.connect(self._offer_stored)
        grid.session.pretranslation_ended.connect(self.offer)
        grid.session.step_starting.connect(self._refreshing.start)
        self._refreshing.start()

    def restart(self) -> None:
        # The service has stopped, and dropped the drafts that it was given.
        self._step_asked = FOLLOWED_STEP.get(self._session.project.uid)
        self._refreshing.start()
        self.offer()

    def offer(self) -> None:
        """Show the current segment's stored draft, or ask for one after a pause."""
        self._service.forget(self._grid, DraftingService.draft)
        if self._session.is_pretranslating:
            self._noting_place.start()
        if self._offer_stored():
            self._pause.stop()
        else:
            self._pause.start()

    def after_confirming(self, segment_id: int) -> None:
        self._confirmed.append(segment_id)
        self._wants_upcoming, row = True, self._grid.current
        if (
            row
            and not row.touched
            and row.origin.is_machine
            and self._is_wanted
            and not self._session.is_pretranslating
        ):
            self._follow_in_hand(row.id, time.time() + _SECONDS_UNREAD, segment_id)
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

    def _note_place(self) -> None:
        """Tell the pre-translation which draft is being read, so that it leaves that one as it is."""
        if row := self._grid.current:
            LAST_SEGMENT.set(row.id, self._session.project.uid)

    def _show(self, segment_id: int, draft: Suggestion | str | None) -> None:
        if self._grid.is_current(segment_id):
            self._matches.show_draft(draft)

    def _refresh(self) -> None:
        session, query, grid = self._session, self._service.query, self._grid
        if not self._is_wanted:
            self._confirmed, self._terms, self._outdated, self._behind = [], [], {}, set()
        elif session.is_pretranslating or session.is_busy or not self._service.is_idle:
            self._refreshing.start()
        elif (step_id := latest_step(session.library, session.project.id) or 0) != self._step_asked:
            self._step_asked = step_id
            query(grid, DraftingService.behind).then(self._note_behind)
        elif self._wants_upcoming:
            self._draft_upcoming()
        elif self._confirmed or self._terms:
            query(grid, DraftingService.outdated, self._confirmed, self._terms).then(self._go_on)
            self._confirmed, self._terms = [], []
        elif self._behind or self._outdated:
            self._refresh_nearest()
        elif self._step_found is not None and not self._passed_over:
            query(grid, DraftingService.mark_followed, self._step_found).then(lambda _: None)
            self._step_found = None

    def _draft_upcoming(self) -> None:
        self._wants_upcoming, shown, current = False, self._grid.segments.shown, self._grid.current
        after = shown.places.get(current.id, -1) + 1 if current else 0
        if 0 < after < len(shown.ids):
            query = self._service.query(self._grid, DraftingService.draft_upcoming, shown.ids[after])
            query.then(lambda _: self._refresh())
        else:
            self._refresh()

    def _refresh_nearest(self) -> None:
        """Bring up to date the drafts that the translator will come to first."""
        places, current = self._grid.segments.all.places, self._grid.current
        here, count = places.get(current.id, 0) if current else 0, len(places) + 1
        waiting = {*self._behind, *self._outdated}
        batch = nsmallest(_REFRESHED_AT_ONCE, waiting, key=lambda each: (places.get(each, -1) - here - 1) % count)
        is_redrafted = batch[0] in self._outdated
        batch = [each for each in batch if (each in self._outdated) == is_redrafted]
        # The draft that the translator is reading is never changed under their eyes.
        ids = [each for each in batch if not self._grid.is_current(each)]
        if current and current.id in self._behind.intersection(batch):
            self._follow_in_hand(current.id, 0)
            self._passed_over.add(current.id)
        self._behind.difference_update(batch)
        self._outdated = {each: None for each in self._outdated if each not in batch}
        work = DraftingService.redraft if is_redrafted else DraftingService.follow
        self._service.query(self._grid, work, ids).then(lambda _: self._refresh())

    def _catch_up_once_left(self) -> None:
        if left := {each for each in self._passed_over if not self._grid.is_current(each)}:
            self._passed_over -= left
            self._behind |= left
            self._refreshing.start()

    def _follow_in_hand(self, segment_id: int, until: float, confirmed_id: int | None = None) -> None:
        query = self._service.query(self._grid, DraftingService.follow_in_hand, segment_id, until, confirmed_id)
        query.then(partial(self._show_followed, segment_id))

    def _show_followed(self, segment_id: int, draft: Suggestion | None) -> None:
        self._session.catch_up()
        if draft and (row := self._grid.current) and row.id == segment_id:
            if self._session.target_of(row) == draft.target:
                self._session.hint(tr("This draft now follows what you confirmed"))
            else:
                self._matches.show_draft(draft)
                self._session.hint(tr("The draft among the matches follows what you confirmed"))

    def _note_behind(self, found: DraftsBehind) -> None:
        self._behind.update(found.to_follow)
        self._step_found = found.latest_step
        self._go_on(found.to_redraft)

    def _go_on(self, outdated: list[int]) -> None:
        self._outdated = dict.fromkeys(outdated) | self._outdated
        self._refresh()
