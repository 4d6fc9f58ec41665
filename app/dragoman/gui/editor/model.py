"""The segments that the filter lets through, as a table. Only their ids are held; rows are read when they show."""

from bisect import bisect_left
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

from PySide6.QtCore import Qt

from dragoman.gui.badges import describe_state
from dragoman.gui.editor.origins import DraftOrigins
from dragoman.gui.editor.session import Session
from dragoman.gui.language import language_name, tr, worded
from dragoman.gui.views import Index, RowsModel
from dragoman.gui.widgets import tooltip
from dragoman.library.database import Library
from dragoman.projects.checks.checking import failures_by_check
from dragoman.projects.checks.sampling import sampled_ids
from dragoman.projects.corrected_sources import source_in_file
from dragoman.projects.criteria import SortOrder
from dragoman.projects.filtering import Filter, segment_ids
from dragoman.projects.history import successors_among
from dragoman.projects.numbering import Numbering
from dragoman.projects.project import Project
from dragoman.projects.segments import Row
from dragoman_messages.errors import DragomanError

_READ_AHEAD = 24


class GridColumn(IntEnum):
    NUMBER = 0
    SOURCE = 1
    TARGET = 2
    STATE = 3


class SampleFilter(Filter):
    """Lets through only the drafts that were drawn for a close reading."""


@dataclass(frozen=True)
class CheckFilter(Filter):
    """Lets through only the segments that fail one check or, without a name, any."""

    check: str = ""


def ids_passing(library: Library, project: Project, wanted: Filter) -> list[int]:
    """Return the segments that a filter lets through, in its order."""
    ids = segment_ids(library, project.id, wanted)
    if isinstance(wanted, SampleFilter):
        among = set(sampled_ids(project))
    elif isinstance(wanted, CheckFilter):
        failures = failures_by_check(library, project.id)
        among = {each for check, failing in failures.items() if wanted.check in ("", check) for each in failing}
    else:
        return ids
    return [segment_id for segment_id in ids if segment_id in among]


class RowOrder:
    """Ids in the order of their rows."""

    def __init__(self, ids: list[int]) -> None:
        self.ids = ids

    @cached_property
    def places(self) -> dict[int, int]:
        return dict(zip(self.ids, range(len(self.ids)), strict=True))


class SegmentsModel(RowsModel):
    def __init__(self, session: Session) -> None:
        job = session.project.job
        languages = language_name(job.source_language), language_name(job.target_language)
        super().__init__(session, [tr("No."), *languages, tr("Status")])
        self.session, self.filter, self.origins = session, Filter(), DraftOrigins(session)
        self.all = self.shown = RowOrder(segment_ids(session.library, session.project.id))
        self._documents = set(session.documents)
        self._is_newly_sorted = False
        self.numbering = Numbering(session.library, session.project.id, self.all.ids)

    @property
    def is_sorted(self) -> bool:
        return self.filter.criteria.order is not SortOrder.READING

    def row_at(self, at: int) -> Row | None:
        ids = self.shown.ids
        if not 0 <= at < len(ids):
            return None
        return self.session.row(ids[at], ids[max(0, at - _READ_AHEAD) : at + _READ_AHEAD])

    def number_of(self, segment_id: int) -> str:
        return self.numbering.number_of(segment_id)

    def row_near(self, segment_id: int) -> int:
        """Return the row to be on once the rows have changed: the segment's, or the next. A new order starts on top."""
        if self.is_sorted:
            return 0 if self._is_newly_sorted else self.shown.places.get(segment_id, 0)
        return bisect_left(self.shown.ids, self.all.places[segment_id], key=self.all.places.__getitem__)

    def check_next_is_below(self, at: int) -> None:
        """Fail if sorting has put another segment under a row than the one that follows it in the text."""
        places = [self.all.places[each] for each in self.shown.ids[at : at + 2]]
        if self.is_sorted and places and places[-1] != places[0] + 1:
            raise DragomanError("filters.not-neighbours")

    def show_only(self, wanted: Filter, ids: list[int] | None) -> None:
        self.beginResetModel()
        self._is_newly_sorted = wanted.criteria.order is not self.filter.criteria.order
        self.filter, self.shown = wanted, self.all if ids is None else RowOrder(ids)
        self.endResetModel()

    def read_again(self) -> None:
        """Read the ids again. A segment that is shown stays so, even if it has been edited out of the filter."""
        library, project_id = self.session.library, self.session.project.id
        before, shown, self.all, ids = self.all.ids, self.shown.ids, RowOrder(segment_ids(library, project_id)), None
        documents, self._documents = self._documents, set(self.session.documents)
        self.numbering = Numbering(library, project_id, self.all.ids)
        is_same_text = documents == self._documents
        if not is_same_text and self.filter != Filter():
            # A split or a merge in an SDLXLIFF replaces the whole document, and so gives every segment a new id.
            now = successors_among(library, set(before) - set(self.all.ids), set(self.all.ids) - set(before))
            before, shown = ([now.get(each, each) for each in old] for old in (before, shown))
            new = set(self.all.ids).difference(before)
            is_same_text = bool(now) and len(new) <= 1 and self.all.ids[0] not in new
        if self.is_sorted and is_same_text:
            ids = self._in_the_same_order(before, shown)
        elif self.is_sorted:
            ids = ids_passing(library, self.session.project, self.filter)
            ids = [each for each in dict.fromkeys([*ids, *shown]) if each in self.all.places]
        elif self.filter != Filter():
            wanted = {*shown, *ids_passing(library, self.session.project, self.filter)}
            ids = [segment_id for segment_id in self.all.ids if segment_id in wanted]
        self.show_only(self.filter, ids)

    def _in_the_same_order(self, before: list[int], shown: list[int]) -> list[int]:
        """Return the sorted rows as they stand, as none may move during the work. A split's new part follows it."""
        parts: dict[int, list[int]] = {}
        if new := set(self.all.ids).difference(before):
            leader = 0
            for segment_id in self.all.ids:
                if segment_id in new:
                    parts.setdefault(leader, []).append(segment_id)
                else:
                    leader = segment_id
        remaining = (each for each in shown if each in self.all.places)
        return [each for leader in remaining for each in (leader, *parts.get(leader, ()))]

    def count(self) -> int:
        return len(self.shown.ids)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> object:
        is_tip = role == Qt.ItemDataRole.ToolTipRole
        if not (is_tip or role == Qt.ItemDataRole.DisplayRole) or not (row := self.row_at(index.row())):
            return None
        if not is_tip:
            texts = self.number_of(row.id), row.source, self.session.target_of(row), describe_state(row)
            return str(texts[index.column()])
        if index.column() == GridColumn.STATE:
            return tooltip("\n".join([describe_state(row), *(worded(finding.message) for finding in row.findings)]))
        labels = {tag.number: f"{tag.number}: {tag.label}" for tag in row.source.tags if tag.label}
        legend = self.origins.legend(row) if index.column() == GridColumn.TARGET else ""
        if index.column() == GridColumn.SOURCE and (in_file := source_in_file(self.session.library, row)) != row.source:
            legend = tr("Corrected here. The file says: {text}", text=str(in_file))
        lines = "\n".join(filter(None, [legend, *labels.values()]))
        return tooltip(lines) if lines and index.column() != GridColumn.NUMBER else None
