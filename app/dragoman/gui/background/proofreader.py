"""A process that checks a project's targets as they change."""

from dragoman.formats.units import Status
from dragoman.gui.background.errands import give_way
from dragoman.library.database import Library
from dragoman.projects.checking import check_segments, checker_of
from dragoman.projects.filtering import Filter, segment_ids
from dragoman.projects.project import get_project
from dragoman_models.progress import Notify

_CHECKED_AT_ONCE = 25  # the segment that is being typed waits for one such lot at most
_UNCHECKED = Filter(statuses=frozenset(Status) - {Status.LOCKED}, unchecked=True)


class Proofreader:
    def __init__(self, project_id: int, notify: Notify) -> None:
        give_way()
        self._library = Library()
        self._project = get_project(self._library, project_id)
        self._checker = checker_of(self._library, self._project)
        self._waiting: list[int] = []

    def check(self, first: list[int], afresh: bool) -> bool:
        """These, and some of the others that are unchecked. Gives whether any are left."""
        check_segments(self._library, self._project, first, checker=self._checker)
        if afresh:
            self._waiting = segment_ids(self._library, self._project.id, _UNCHECKED)
        lot, self._waiting = self._waiting[:_CHECKED_AT_ONCE], self._waiting[_CHECKED_AT_ONCE:]
        check_segments(self._library, self._project, lot, checker=self._checker)
        return bool(self._waiting)
