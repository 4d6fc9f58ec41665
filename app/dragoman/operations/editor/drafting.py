"""The machine's draft for the current segment, and new drafts for those that are out of date."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from dragoman.library.database import Library
from dragoman.operations.editor.answers import Suggestion
from dragoman.projects.drafts.surroundings import to_draft, translated_so_far
from dragoman.projects.project import get_project
from dragoman.projects.resources import open_terminology
from dragoman.projects.segments import rows
from dragoman_engines.contract import Priority
from dragoman_messages.errors import DragomanError
from dragoman_messages.message import Message

if TYPE_CHECKING:
    from dragoman.pipeline.pipeline import Pipeline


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
        except DragomanError as error:
            return error.message
        for draft in drafts:
            if draft.target:
                return Suggestion(draft.target, draft.origin, draft.match, (draft.reason,))
        return None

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
