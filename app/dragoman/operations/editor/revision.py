"""The LLM's fixes and rewrites for one segment at a time."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import replace
from typing import TYPE_CHECKING

from dragoman.assistance.rewrite_goals import RewriteGoal
from dragoman.library.database import Library
from dragoman.pipeline.job import EngineChoice
from dragoman.projects.drafts.fixing import open_reviser, translation_to_change
from dragoman.projects.project import get_project
from dragoman.projects.segments import Row
from dragoman.quality.findings import Finding
from dragoman_engines.contract import Priority
from dragoman_messages.errors import DragomanError
from dragoman_messages.message import Message

if TYPE_CHECKING:
    from dragoman.assistance.revising import Outcome, Reviser


class RevisionService:
    """Keeps the project's LLM loaded. Each method returns a proposal, or the reason that there is none."""

    def __init__(self, project_id: int) -> None:
        self._library = Library()
        self._project = get_project(self._library, project_id)
        self._opened = ExitStack()
        self._reviser: Reviser | None = None

    def fix(self, segment: Row, fault: Finding) -> "Outcome":
        return self._outcome(lambda reviser: reviser.fixes([(translation_to_change(segment), fault)]))

    def rewrite(self, segment: Row, goal: RewriteGoal) -> "Outcome":
        return self._outcome(lambda reviser: reviser.rewrites([translation_to_change(segment)], goal))

    def _outcome(self, ask: "Callable[[Reviser], Iterator[tuple[int, Outcome]]]") -> "Outcome":
        from dragoman.projects.drafts.preparing import missing_models

        try:
            opening = open_reviser(self._library, self._project, priority=Priority.CURRENT)
            self._reviser = self._reviser or self._opened.enter_context(opening)
            if missing_models(replace(self._project.job, engine=EngineChoice.LLM)):
                return Message("editor.model-missing")
            ((_, outcome),) = ask(self._reviser)
        except DragomanError as error:
            # The next try starts afresh, and so finds a model that was installed meanwhile.
            self._reviser = None
            self._opened.close()
            return error.message
        return outcome
