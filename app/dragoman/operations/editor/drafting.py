"""The machine's draft for the current segment, and new drafts for those that are out of date."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from dragoman.library.database import Library
from dragoman.operations.editor.answers import Suggestion
from dragoman.pipeline.job import Draft, Segment
from dragoman.pipeline.renderings.translations import StandingDraft
from dragoman.projects.drafts import renderings
from dragoman.projects.drafts.surroundings import to_draft, translated_so_far
from dragoman.projects.project import get_project
from dragoman.projects.resources import open_terminology
from dragoman.projects.segments import rows
from dragoman_engines.contract import Priority
from dragoman_messages.errors import DragomanError
from dragoman_messages.message import Message

if TYPE_CHECKING:
    from dragoman.pipeline.pipeline import Pipeline


class DraftsBehind(NamedTuple):
    """The drafts that the translator's latest steps have put out of date."""

    to_follow: list[int]
    to_redraft: list[int]
    latest_step: int


class DraftingService:
    """Keeps the project's models loaded. Without them it does nothing."""

    def __init__(self, project_id: int) -> None:
        self._library = Library()
        self._project = get_project(self._library, project_id)

    @cached_property
    def _pipeline(self) -> "Pipeline":
        from dragoman.projects.drafts.pretranslation import open_pipeline

        return open_pipeline(self._library, self._project, priority=Priority.CURRENT)

    @property
    def _lacks_models(self) -> bool:
        from dragoman.projects.drafts.preparing import missing_models

        return bool(missing_models(self._project.job))

    def draft(self, segment_id: int) -> Suggestion | Message | None:
        """Return the machine's draft, or the reason that there is none. None means that no machine was needed."""
        try:
            if self._lacks_models:
                return Message("editor.model-missing")
            segments = to_draft(self._library, list(rows(self._library, [segment_id])))
            translated = translated_so_far(self._library, self._project.id)
            drafts = [draft for _, draft in self._pipeline.draft(segments, translated) if draft.origin.is_machine]
            drafts = [self._corrected(segment, draft) for segment, draft in zip(segments, drafts, strict=False)]
        except DragomanError as error:
            return error.message
        return next(map(_suggestion, drafts), None)

    def outdated(self, confirmed: Sequence[int], terms: Sequence[str]) -> list[int]:
        """Return the drafts that these segments now match better, latest first, and those against these terms."""
        from dragoman.projects.drafts.refreshing import drafts_against_term, drafts_with_better_match

        library, project = self._library, self._project
        if self._lacks_models:
            return []
        ids: list[int] = []
        for row in rows(library, confirmed[::-1]):
            ids += drafts_with_better_match(library, project, row)
        for term in terms:
            ids += drafts_against_term(library, project, open_terminology(library, project), term)
        return ids

    def redraft(self, ids: Sequence[int]) -> None:
        from dragoman.projects.drafts.pretranslation import redraft

        if ids and not self._lacks_models:
            redraft(self._library, self._project, self._pipeline, ids)

    def behind(self) -> DraftsBehind:
        """Return the drafts that have yet to follow what was confirmed or taken back."""
        library, project = self._library, self._project
        steps = renderings.new_steps(library, project)
        if not steps.sources or self._lacks_models:
            return DraftsBehind([], [], steps.latest)
        to_follow = renderings.drafts_behind(library, project, self._pipeline, steps)
        return DraftsBehind(to_follow, renderings.drafts_after_withdrawn(library, project, steps), steps.latest)

    def draft_upcoming(self, segment_id: int) -> None:
        from dragoman.projects.drafts.upcoming import draft_upcoming

        if not self._lacks_models:
            draft_upcoming(self._library, self._project, self._pipeline, segment_id)

    def follow(self, ids: Sequence[int]) -> None:
        from dragoman.projects.drafts.pretranslation import follow_translator

        follow_translator(self._library, self._project, self._pipeline, ids)

    def follow_in_hand(self, segment_id: int, until: float, confirmed_id: int | None) -> Suggestion | None:
        """Have the current segment's draft follow, and return it if it changes. After `until`, it is not stored."""
        from dragoman.projects.drafts.pretranslation import follow_translator
        from dragoman.projects.drafts.upcoming import draft_upcoming, leans_on

        if self._lacks_models:
            return None
        pair = list(rows(self._library, [segment_id, confirmed_id] if confirmed_id else []))
        is_due = len(pair) == 2 and leans_on(self._project, *pair)
        if is_due and (draft := draft_upcoming(self._library, self._project, self._pipeline, segment_id, until)):
            return _suggestion(draft)
        if not renderings.new_steps(self._library, self._project).sources:
            return None
        changed = follow_translator(self._library, self._project, self._pipeline, [segment_id], until)
        return next(map(_suggestion, changed.values()), None)

    def mark_followed(self, step_id: int) -> None:
        renderings.mark_followed(self._project, step_id)

    def _corrected(self, segment: Segment, draft: Draft) -> Draft:
        """Return a new draft with the changes that the translator has made to others."""
        confirmed = renderings.confirmed_translations(self._library, self._project).values()
        if not (confirmed and (follower := self._pipeline.follower)):
            return draft
        return dict(follower.corrected([StandingDraft(segment, draft, draft.target)], confirmed)).get(0, draft)


def _suggestion(draft: Draft) -> Suggestion | None:
    return Suggestion(draft.target, draft.origin, draft.match, (draft.reason,)) if draft.target else None
