"""A process for the work that can wait for the translator's pauses. Its two parts share one encoder."""

from dragoman.gui.background.processes import lower_priority
from dragoman.gui.background.proofreader import Proofreader
from dragoman.gui.background.searcher import Searcher
from dragoman.library.database import Library
from dragoman.projects.checks.checking import checker_of
from dragoman.projects.project import get_project
from dragoman_messages.progress import Notify


class Clerk(Proofreader, Searcher):
    def __init__(self, project_id: int, notify: Notify) -> None:
        lower_priority()
        library = Library()
        project = get_project(library, project_id)
        checker = checker_of(library, project)
        Proofreader.__init__(self, library, project, checker)
        Searcher.__init__(self, library, project, checker.aligner)
