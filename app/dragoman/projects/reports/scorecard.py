"""The MQM scorecard of a project or a document, by the raw scoring model: penalty points per evaluated word."""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from dragoman.library.database import Library
from dragoman.library.user_data import PASS_MARK
from dragoman.projects.documents import list_documents
from dragoman.projects.filtering import Filter, segment_ids
from dragoman.projects.numbering import Numbering
from dragoman.projects.project import Project
from dragoman.projects.reports.tables import HighlightedCell, Report, ReportTable
from dragoman.projects.segments import rows, select_in_project
from dragoman.quality.mqm import CATEGORIES, ErrorMark, MqmSeverity
from dragoman_messages.errors import DragomanError
from dragoman_messages.message import Message

COUNTS_HEADER = ("Category", *(each.capitalize() for each in MqmSeverity), "Penalty")
_ERRORS_HEADER = (
    "Document", "No.", "Category", "Severity", "Marked", "Note", "Source", "Target as marked", "Target now", "Reviewer",
)  # fmt: skip


class ScorecardScope(StrEnum):
    """Which segments count as evaluated, beside those with a mark."""

    REVIEWED = "reviewed"
    ALL = "all"

    @property
    def label(self) -> Message:
        return Message("projects.scope-reviewed") if self is ScorecardScope.REVIEWED else Message("projects.scope-all")


class CountedError(NamedTuple):
    mark: ErrorMark
    document: str
    segment_id: int
    number: str  # as the window's grid shows it
    target: str  # as it is now

    def record(self) -> dict[str, object]:
        """Return the error as --json shows it."""
        mark = self.mark
        return {
            "id": mark.id, "document": self.document, "segment": self.segment_id, "category": mark.category.key,
            "dimension": mark.category.dimension, "severity": mark.severity, "penalty": mark.severity.penalty,
            "side": "source" if mark.in_source else "target", "start": mark.start, "end": mark.end,
            "marked": mark.wording, "note": mark.note, "source": mark.source, "target": mark.target,
            "target_now": self.target, "changed": mark.is_changed_in(self.target), "author": mark.author,
        }  # fmt: skip

    def cells(self) -> tuple[object, ...]:
        mark, span = self.mark, (self.mark.start, self.mark.end)
        source = HighlightedCell(mark.source, *span) if mark.in_source else mark.source
        target = mark.target if mark.in_source else HighlightedCell(mark.target, *span)
        verdict = str(mark.category), mark.severity.capitalize(), mark.wording, mark.note
        now = "(the same)" if self.target == mark.target else self.target
        number = int(self.number) if self.number.isdecimal() else self.number
        return self.document, number, *verdict, source, target, now, mark.author


@dataclass(frozen=True)
class Scorecard:
    name: str
    scope: ScorecardScope
    segments: int  # evaluated
    words: int  # of their sources
    pass_mark: float
    errors: list[CountedError]

    @property
    def penalty(self) -> int:
        return sum(error.mark.severity.penalty for error in self.errors)

    @property
    def score(self) -> float | None:
        """The score, which can be below 0. It is rounded down, so that one which fails never reads as the pass mark."""
        return math.floor(10_000 * (self.words - self.penalty) / self.words) / 100 if self.words else None

    @property
    def is_critical(self) -> bool:
        return any(error.mark.severity is MqmSeverity.CRITICAL for error in self.errors)

    @property
    def passed(self) -> bool | None:
        """Whether the translation passes, or None where there is nothing to judge by."""
        if self.is_critical:
            return False
        return None if self.score is None else self.score >= self.pass_mark

    @property
    def verdict(self) -> Message:
        if self.score is None:
            return Message("projects.score.critical-alone" if self.is_critical else "projects.score.none")
        failure = "projects.score.critical" if self.is_critical else "projects.score.fail"
        return Message("projects.score.pass" if self.passed else failure, score=self.score, mark=self.pass_mark)

    @property
    def basis(self) -> Message:
        """The figures from which the score is computed."""
        return Message(
            "projects.score.basis" if self.words else "projects.score.basis-without-words",
            words=self.words,
            scope=self.scope.label,
            segments=self.segments,
            penalty=self.penalty,
            rate=1000 * self.penalty / max(self.words, 1),
        )

    def counts(self) -> list[tuple[object, ...]]:
        """Return the rows that stand under COUNTS_HEADER, in the typology's order, and their total."""
        total = Message("projects.total")
        found = {name: Counter[MqmSeverity]() for name in (*map(str, CATEGORIES.values()), total)}
        for error in self.errors:
            for name in (str(error.mark.category), total):
                found[name][error.mark.severity] += 1
        return [
            (name, *(count[each] for each in MqmSeverity), sum(count[each] * each.penalty for each in MqmSeverity))
            for name, count in found.items()
            if count or name == total
        ]

    def record(self) -> dict[str, object]:
        """Return the scorecard as --json shows it."""
        marks = [error.mark for error in self.errors]
        return {
            "name": self.name, "scope": self.scope, "segments": self.segments, "words": self.words,
            "penalty": self.penalty, "score": self.score, "pass_mark": self.pass_mark, "passed": self.passed,
            "severities": {each: sum(mark.severity is each for mark in marks) for each in MqmSeverity},
            "categories": Counter(mark.category.key for mark in marks),
            "errors": [error.record() for error in self.errors],
        }  # fmt: skip

    def report(self) -> Report:
        points = ", ".join(f"{each} {each.penalty}" for each in MqmSeverity)
        method = f"MQM Core, raw score: 100 less the penalty points per 100 words ({points}). A critical error fails."
        tables = [ReportTable("Errors by category", COUNTS_HEADER, self.counts(), has_total=True)]
        if self.errors:
            tables.append(ReportTable("Errors", _ERRORS_HEADER, [error.cells() for error in self.errors]))
        return Report(f"Scorecard: {self.name}", [self.verdict, self.basis, method], tables)


def pass_mark_of(project: Project) -> float:
    return PASS_MARK.get(project.uid)


def keep_pass_mark(project: Project, pass_mark: float) -> None:
    PASS_MARK.set(pass_mark, project.uid)


def errors_of(library: Library, project: Project, document_id: int | None = None) -> Iterator[CountedError]:
    """Yield the marked errors in reading order."""
    marked = segment_ids(library, project.id, Filter(document_id, marked_as=frozenset(MqmSeverity)))
    names = {document.id: document.name for document in list_documents(library, project.id)}
    numbering = Numbering(library, project.id, None if marked else [])
    for row in rows(library, marked):
        for mark in row.marks:
            yield CountedError(mark, names[row.document_id], row.id, numbering.number_of(row.id), row.target.plain)


def scorecard(
    library: Library,
    project: Project,
    document_id: int | None = None,
    scope: ScorecardScope | None = None,
    pass_mark: float | None = None,
) -> Scorecard:
    """Score the marks. With no scope, a reviewer who has marked errors but no segment as reviewed has read all."""
    pass_mark = pass_mark_of(project) if pass_mark is None else pass_mark
    if not 0 <= pass_mark <= 100:
        raise DragomanError("projects.pass-mark-range")
    # What came signed off in the client's file was not reviewed here.
    columns = """
        d.id, d.name, s.id IN (SELECT segment_id FROM marks),
        coalesce(unlocked_status, status) = 'reviewed' AND edited IS NOT NULL,
        digest != 0 AND coalesce(unlocked_status, status) != 'locked', count(*), sum(words)
    """
    with library.snapshot():
        groups = [_Group(*found) for found in select_in_project(library, project.id, columns, "1 GROUP BY 1, 3, 4, 5")]
        errors = list(errors_of(library, project, document_id))
    chosen = [group for group in groups if document_id in (None, group.document_id)]
    if scope is None:
        is_marked_only = errors and not any(group.is_reviewed for group in groups)
        scope = ScorecardScope.ALL if is_marked_only else ScorecardScope.REVIEWED
    is_all = scope is ScorecardScope.ALL
    read = [it for it in chosen if it.is_marked or (it.is_translated if is_all else it.is_reviewed)]
    name = f"{project.label}, {chosen[0].document}" if document_id and chosen else project.label
    return Scorecard(name, scope, sum(it.segments for it in read), sum(it.words for it in read), pass_mark, errors)


class _Group(NamedTuple):
    document_id: int
    document: str
    is_marked: bool
    is_reviewed: bool
    is_translated: bool
    segments: int
    words: int
