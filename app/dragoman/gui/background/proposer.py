"""A process that keeps a project's LLM loaded, for fixes and rewrites."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import replace

from dragoman.assistance.revising import Outcome, Reviser
from dragoman.assistance.wishes import Wish
from dragoman.gui.background.processes import lower_priority
from dragoman.gui.wording import sentence
from dragoman.library.database import Library
from dragoman.pipeline.job import Engine
from dragoman.projects.drafts.fixing import open_reviser, subject_of
from dragoman.projects.drafts.preparing import missing_models
from dragoman.projects.project import get_project
from dragoman.projects.segments import Row
from dragoman.quality.findings import Finding
from dragoman_engines.contract import Priority
from dragoman_messages.errors import DragomanError
from dragoman_messages.progress import Notify


class Proposer:
    """It never downloads."""

    def __init__(self, project_id: int, notify: Notify) -> None:
        lower_priority()
        self._library = Library()
        self._project = get_project(self._library, project_id)
        self._opened = ExitStack()
        self._reviser: Reviser | None = None

    def fix(self, segment: Row, fault: Finding) -> Outcome:
        return self._outcome(lambda reviser: reviser.fixes([(subject_of(segment), fault)]))

    def rewrite(self, segment: Row, wish: Wish) -> Outcome:
        return self._outcome(lambda reviser: reviser.rewrites([subject_of(segment)], wish))

    def _outcome(self, ask: Callable[[Reviser], Iterator[tuple[int, Outcome]]]) -> Outcome:
        try:
            opening = open_reviser(self._library, self._project, priority=Priority.CURRENT)
            self._reviser = self._reviser or self._opened.enter_context(opening)
            if missing_models(replace(self._project.job, engine=Engine.LLM)):
                return "A model for this project is not installed. Pre-translate offers it."
            ((_, outcome),) = ask(self._reviser)
        except DragomanError as error:
            # The next try starts afresh, and so finds a model that was installed meanwhile.
            self._reviser = None
            self._opened.close()
            return sentence(str(error))
        return outcome
