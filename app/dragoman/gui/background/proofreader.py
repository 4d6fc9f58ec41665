"""Checking a project's targets as they change."""

from dragoman.gui.marks import Look, Mark
from dragoman.library.database import Library
from dragoman.projects.checks.checker import ProjectChecker
from dragoman.projects.checks.checking import check_consistency, check_segments
from dragoman.projects.checks.sampling import adapt_flags, sampled_ids
from dragoman.projects.delivery.problems import check_small_files
from dragoman.projects.filtering import Filter, segment_ids
from dragoman.projects.project import Project
from dragoman.projects.segments import rows
from dragoman.text.tagged import Text

_CHECKED_AT_ONCE = 10  # the segment that is being typed waits for one such lot at most
_CHIP = "\ufffc"
_UNCHECKED = Filter(checkable=True, unchecked=True)


class Proofreader:
    def __init__(self, library: Library, project: Project, checker: ProjectChecker) -> None:
        self._library, self._project, self._checker = library, project, checker
        self._waiting: list[int] = []
        self._documents: set[int] = set()  # those that were worked in since they were last checked as files

    def check(self, first: list[int], afresh: bool) -> bool:
        """These, and some of the others that are unchecked. Gives whether any are left."""
        check_segments(self._library, self._project, first, checker=self._checker)
        self._documents.update(segment.document_id for segment in rows(self._library, first))
        if afresh:
            self._waiting = segment_ids(self._library, self._project.id, _UNCHECKED)
        lot, self._waiting = self._waiting[:_CHECKED_AT_ONCE], self._waiting[_CHECKED_AT_ONCE:]
        check_segments(self._library, self._project, lot, checker=self._checker)
        return bool(self._waiting)

    def compare(self) -> None:
        """What looks at the whole project, and so waits for a pause."""
        check_consistency(self._library, self._project)
        check_small_files(self._library, self._project, self._documents)
        self._documents.clear()
        if sampled_ids(self._project):
            adapt_flags(self._library, self._project)

    def misspelt(self, target: Text, source: str) -> list[Mark] | None:
        """None where there is no dictionary."""
        if not (speller := self._checker.speller):
            return None
        # A field or a break parts two words, and formatting does not.
        shown = "".join(part if isinstance(part, str) else _CHIP * (not part.is_paired) for part in target.parts())
        starts = ((word.start - shown.count(_CHIP, 0, word.start), word) for word in speller.misspelt(shown, source))
        return [Mark(start, start + len(word.text), Look.MISSPELT) for start, word in starts]

    def suggestions(self, word: str) -> list[str]:
        return self._checker.speller.suggestions(word) if self._checker.speller else []

    def learn(self, word: str) -> None:
        if self._checker.speller:
            self._checker.speller.learn(word)
