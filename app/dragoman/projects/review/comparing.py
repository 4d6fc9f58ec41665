"""Comparing two states of a project, segment by segment."""

from collections.abc import Sequence
from typing import NamedTuple

from dragoman.library.database import Library
from dragoman.projects.project import Project
from dragoman.projects.reports.tables import ChangedCell, Report, ReportTable
from dragoman.projects.review.states import ProjectState, SegmentState, segments_in
from dragoman.text.tagged import Text
from dragoman.text.tracking import TrackedText, untracked, with_edits
from dragoman_messages.message import Message


class SegmentDifference(NamedTuple):
    """A segment that differs. One that a state lacks, as after a split or a new version, is empty there."""

    before: SegmentState
    after: SegmentState

    @property
    def source(self) -> TrackedText:
        return with_edits(untracked(Text(self.before.source)), Text(self.after.source))

    @property
    def target(self) -> TrackedText:
        return with_edits(untracked(self.before.target), self.after.target)

    def record(self) -> dict[str, object]:
        """Return it as --json shows it."""
        before, after = self
        place = {"document": after.document, "number": after.number}
        texts = {"source_before": before.source, "source": after.source}
        return place | texts | {"target_before": str(before.target), "target": str(after.target)}


class StateComparison(NamedTuple):
    earlier: str  # the states' names
    later: str
    segments: int  # in either state
    differences: Sequence[SegmentDifference]

    @property
    def summary(self) -> Message:
        return Message("revising.compared", count=len(self.differences), segments=self.segments)


def compare_states(library: Library, project: Project, earlier: ProjectState, later: ProjectState) -> StateComparison:
    before, after = (segments_in(library, project, state) for state in (earlier, later))
    differences = []
    for each in after | before:
        nothing = (after.get(each) or before[each])._replace(source="", target=Text())
        one, other = before.get(each, nothing), after.get(each, nothing)
        if (one.source, str(one.target)) != (other.source, str(other.target)):
            differences.append(SegmentDifference(one, other))
    return StateComparison(earlier.name, later.name, len(after | before), differences)


def comparison_report(project: Project, comparison: StateComparison) -> Report:
    earlier, later = comparison.earlier, comparison.later
    rows = [
        (
            it.after.document,
            it.after.number,
            changed_cell(it.source),
            *(one.target for one in it),
            changed_cell(it.target),
        )
        for it in comparison.differences
    ]
    header = "Document", "No.", "Source", f"Target: {earlier}", f"Target: {later}", "Changes"
    lines = [f"{comparison.summary}.", f"From '{earlier}' to '{later}'."]
    return Report(f"Changes: {project.name}", lines, [ReportTable("Segments that differ", header, rows)])


def changed_cell(text: TrackedText) -> ChangedCell:
    return ChangedCell([("del" if it.is_deleted else "ins" if it.changes else "", str(it.part)) for it in text])
