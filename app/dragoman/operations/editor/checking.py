"""Checking a project's targets as they change."""

from dragoman.library.database import Library
from dragoman.operations.editor.examples import ExampleService
from dragoman.operations.editor.highlights import Highlight, Look
from dragoman.projects.checks.checking import check_segments, checker_of
from dragoman.projects.checks.comparing import check_consistency, check_usage, compared_segments, usage_checker
from dragoman.projects.checks.sampling import adapt_flags, sampled_ids
from dragoman.projects.documents import tally
from dragoman.projects.filtering import Filter, segment_ids
from dragoman.projects.project import get_project
from dragoman.projects.segments import Row, rows
from dragoman.text.tagged import Text

_CHECKED_AT_ONCE = 10  # the segment that is being typed waits for one such batch at most
_MOST_FOR_USAGE = 5000  # segments; in a larger project, that check waits for a check of the whole
_TAG = "\ufffc"
_UNCHECKED = Filter(checkable=True, unchecked=True)


class CheckingService(ExampleService):
    """Checks targets and their spelling. It also finds examples by meaning, so that both share one encoder."""

    def __init__(self, project_id: int) -> None:
        self._library = Library()
        self._project = get_project(self._library, project_id)
        self._checker = checker_of(self._library, self._project)
        super().__init__(self._library, self._project, self._checker.aligner)
        self._waiting: list[int] = []
        self._unscored: list[int] = []  # those that only the rules have checked
        self._documents: set[int] = set()  # those that were worked in since they were last checked as files
        self._compared: dict[int, Text] = {}  # the targets as their words were last compared with the precedents

    def check_rules(self, ids: list[int]) -> None:
        """Run the rules on those of these segments that are unchecked, so that their findings wait for no model."""
        unchecked = [segment.id for segment in rows(self._library, ids) if not segment.checked]
        self._unscored += unchecked
        self._checker.scoring = False
        try:
            check_segments(self._library, self._project, unchecked, checker=self._checker)
        finally:
            self._checker.scoring = True

    def check(self, first: list[int], afresh: bool) -> bool:
        """Check the `first` segments and a few of the unchecked ones. Return whether any are left."""
        first, self._unscored = list(dict.fromkeys([*first, *self._unscored])), []
        check_segments(self._library, self._project, first, checker=self._checker)
        segments = list(rows(self._library, first))
        self._documents.update(segment.document_id for segment in segments)
        self._check_usage(segments)
        if afresh:
            self._waiting = segment_ids(self._library, self._project.id, _UNCHECKED)
        batch, self._waiting = self._waiting[:_CHECKED_AT_ONCE], self._waiting[_CHECKED_AT_ONCE:]
        check_segments(self._library, self._project, batch, checker=self._checker)
        return bool(self._waiting)

    def check_project(self) -> None:
        """Run the checks that look at the whole project."""
        from dragoman.projects.delivery.problems import check_small_files

        check_consistency(self._library, self._project)
        check_small_files(self._library, self._project, self._documents)
        self._documents.clear()
        if sampled_ids(self._project):
            adapt_flags(self._library, self._project)

    def misspelt(self, target: Text, source: str) -> list[Highlight] | None:
        """Return the highlights for the misspelt words, or None if there is no dictionary."""
        if not (speller := self._checker.speller):
            return None
        # A field or a break parts two words, and formatting does not.
        parts = (part for part in target.parts() if isinstance(part, str) or not part.is_paired)
        shown = "".join(part if isinstance(part, str) else _TAG for part in parts)
        starts = ((word.start - shown.count(_TAG, 0, word.start), word) for word in speller.misspelt(shown, source))
        return [Highlight(start, start + len(word.text), Look.MISSPELT) for start, word in starts]

    def suggestions(self, word: str) -> list[str]:
        return self._checker.speller.suggestions(word) if self._checker.speller else []

    def learn(self, word: str) -> None:
        if self._checker.speller:
            self._checker.speller.learn(word)

    def _check_usage(self, segments: list[Row]) -> None:
        """Compare the words of those that were edited. Drafts were compared when they were made."""
        due = {it.id: it.target for it in segments if it.touched and self._compared.get(it.id) != it.target}
        if due and tally(self._library, self._project.id).segments.total() <= _MOST_FOR_USAGE:
            usage = usage_checker(self._library, self._project, self._checker)
            check_usage(self._library, self._project, usage, compared_segments(self._library, self._project), due)
            self._compared |= due
