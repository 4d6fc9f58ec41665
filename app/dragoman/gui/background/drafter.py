"""A process that keeps a project's models loaded, for the current segment and for drafts that are out of date."""

from collections.abc import Sequence
from functools import cached_property
from itertools import chain

from dragoman.gui.background.answers import Suggestion
from dragoman.gui.background.processes import lower_priority
from dragoman.library.database import Library
from dragoman.pipeline.pipeline import Pipeline
from dragoman.projects.drafts import refreshing
from dragoman.projects.drafts.preparing import missing_models
from dragoman.projects.drafts.pretranslation import open_pipeline, redraft
from dragoman.projects.project import get_project
from dragoman.projects.resources import open_terminology
from dragoman.projects.segments import in_contexts, rows
from dragoman_engines.contract import Priority
from dragoman_messages.errors import DragomanError
from dragoman_messages.progress import Notify


class Drafter:
    """It never downloads: without its models it does nothing."""

    def __init__(self, project_id: int, notify: Notify) -> None:
        lower_priority()
        self._library = Library()
        self._project = get_project(self._library, project_id)

    @cached_property
    def _pipeline(self) -> Pipeline:
        return open_pipeline(self._library, self._project, priority=Priority.CURRENT)

    def draft(self, segment_id: int) -> Suggestion | str:
        """Or else why there is none."""
        try:
            if missing_models(self._project.job):
                return "A model for this project is not installed. Pre-translate offers it."
            segments = in_contexts(self._library, list(rows(self._library, [segment_id])))
            drafts = [draft for _, draft in self._pipeline.draft(segments) if draft.origin.is_machine]
        except DragomanError as error:
            return str(error)
        return next(
            (Suggestion(each.target, each.origin, each.match, each.reason) for each in drafts if each.target), ""
        )

    def outdated(self, confirmed: Sequence[int], terms: Sequence[str]) -> list[int]:
        """The drafts that these segments now match better, the latest first, and those that go against these terms."""
        library, project = self._library, self._project
        if missing_models(project.job):
            return []
        found = [refreshing.drafts_with_better_match(library, project, row) for row in rows(library, confirmed[::-1])]
        found += (
            refreshing.drafts_against_term(library, project, open_terminology(library, project), term) for term in terms
        )
        return list(chain.from_iterable(found))

    def redraft(self, ids: Sequence[int]) -> None:
        if ids and not missing_models(self._project.job):
            redraft(self._library, self._project, self._pipeline, ids)
