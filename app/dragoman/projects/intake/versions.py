"""A document as it is stored, and handing the work on it over to the segments that replace its own."""

import json
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any, NamedTuple

from dragoman.formats.units import Status, Unit
from dragoman.library.database import Library
from dragoman.library.rows import insert, named_rows, pack_message
from dragoman.pipeline.files.file_segments import FileSegment
from dragoman.projects.corrected_sources import set_correction_aside, with_correction
from dragoman.projects.documents import ProjectDocument, stored_units
from dragoman.projects.history import add_predecessor
from dragoman.projects.memory_sync import mark_remembered
from dragoman.projects.numbering import Numbering
from dragoman.projects.segments import digest, relabelled
from dragoman.projects.steps import target_columns
from dragoman.text.spans import Span
from dragoman.text.storage import pack_tags, unpack_text
from dragoman.text.tagged import Text
from dragoman_messages.errors import DragomanError
from dragoman_messages.message import Message

Columns = dict[str, Any]

_OF_THE_SOURCE = ("span_start", "span_end", "source", "source_tags", "repeat", "words")
_OF_THE_WORK = ("status", "unlocked_status", "origin", "match", "touched", "exception", "author", "edited", "revision")
_PAST = "target, target_tags, status, origin, author, edited"
_MARK = "category, severity, note, source, target, in_source, span_start, span_end, author, created"
_HANDED_OVER = {
    "comments": "text, for_client, author, created",
    "history": _PAST,
    "predecessors": "known_as, source, source_tags, target, target_tags",
}


def _copy(table: str, columns: str, found_in: str) -> str:
    """Return a statement that copies rows to one segment from another. It takes their two ids."""
    return f"INSERT INTO {table} (segment_id, {columns}) SELECT ?, {columns} FROM {found_in}"


_ALWAYS = [
    _copy(table, columns, f"{table} WHERE segment_id = ? ORDER BY id") for table, columns in _HANDED_OVER.items()
]
_DRAFT = "target, target_tags, origin, match, risk, flagged, prompt"
_COPIES = [*_ALWAYS, _copy("drafts", _DRAFT, "drafts WHERE segment_id = ?")]
_DISPLACED_COPIES = [*_ALWAYS, _copy("history", _PAST, "segments WHERE id = ? AND digest")]
_MARK_COPY = _copy("marks", _MARK, "marks WHERE segment_id = ? ORDER BY id")
_ONE_MARK_COPY = _copy("marks", _MARK, "marks WHERE id = ?")
_DECISIONS_COPY = _copy("decisions", "change, accepted", "decisions WHERE segment_id = ?")


@dataclass(slots=True)
class OldSegment:
    """A segment of the version that is being replaced."""

    columns: Columns
    number: str  # as people see it
    comments: list[str]
    marks: list[str]
    repeated_target: Text | None  # what it shows in place of a target of its own
    correction: Columns = field(default_factory=dict)  # of its source; `columns` has the file's wording

    @property
    def id(self) -> int:
        return int(self.columns["id"])

    @property
    def known_as(self) -> int:
        return self.columns["first_id"] or self.id

    @property
    def span(self) -> Span:
        return Span(self.columns["span_start"], self.columns["span_end"])

    @property
    def numbering(self) -> Columns:
        """The column that keeps its number, which holds only while the whole paragraph is cut as it was."""
        return {"numbers": self.columns["numbers"]}

    @property
    def source(self) -> Text:
        return unpack_text(self.columns["source"], self.columns["source_tags"])

    @property
    def target(self) -> Text:
        return self.repeated_target or unpack_text(self.columns["target"], self.columns["target_tags"])

    @property
    def is_worked_on(self) -> bool:
        """Whether a person has changed it here. A bilingual file's own targets have no revision."""
        return bool(self.columns["touched"] and self.columns["revision"])

    @property
    def has_own_text(self) -> bool:
        return self.is_worked_on and bool(self.columns["digest"])

    @property
    def worth(self) -> int:
        """How much would be lost with it."""
        is_finished = self.columns["status"] in (Status.CONFIRMED, Status.REVIEWED)
        own_work = self.has_own_text + len(self.comments) + len(self.marks)
        return 4 * own_work + 2 * is_finished + bool(self.columns["digest"])


class OldParagraph(NamedTuple):
    unit: Unit
    places: range  # of its segments


@dataclass(slots=True)
class NewSegment:
    """A segment to be stored, and the earlier ones whose comments, marks and history it takes over."""

    columns: Columns
    earlier: Sequence[OldSegment] = ()
    changed: bool = False  # its source is another
    displaced: bool = False  # the earlier targets are now only history
    shared: Sequence[OldSegment] = ()  # of whose text it has a later part, while another segment takes them over
    keeps_decisions: bool = False  # its target is the earlier ones', so what was decided on their changes holds
    marks: Sequence[int] | None = None  # the ids of those that it takes over, if they are not the earlier ones' all

    def store(self, library: Library, document_id: int, unit: int) -> None:
        segment_id = insert(library, "segments", {**self.columns, "document_id": document_id, "unit": unit})
        if self.changed and self.columns.get("remembered"):
            mark_remembered(library, [segment_id])
        copies = _DISPLACED_COPIES if self.displaced else _COPIES
        copies = [*copies, *[_MARK_COPY] * (self.marks is None), *[_DECISIONS_COPY] * self.keeps_decisions]
        for mark_id in self.marks or ():
            library.connection.execute(_ONE_MARK_COPY, (segment_id, mark_id))
        for old in self.earlier:
            for statement in copies:
                library.connection.execute(statement, (segment_id, old.id))
        if self.changed:
            for old in (*self.earlier, *self.shared):
                target = Text() if self.columns.get("revision") else old.target
                add_predecessor(library, segment_id, old.known_as, old.source, target)


class NewVersion(NamedTuple):
    """A new version's segments, and what each is stored with."""

    segments: Sequence[FileSegment]
    carried: Sequence[NewSegment]


class EarlierVersion:
    """A stored document's paragraphs and segments, with the work on them."""

    def __init__(self, library: Library, document: ProjectDocument) -> None:
        execute = library.connection.execute
        shown = execute("SELECT position FROM documents WHERE id = ? AND shown", (document.id,)).fetchone()
        if not shown:
            raise DragomanError("projects.document-gone", document=document.name)
        self.position = shown[0]
        self.last_edit = last_edit(library, document)
        comments = _texts_by_segment(library, document, "comments", "text")
        marks = _texts_by_segment(library, document, "marks", "trim(category || ' ' || note)")
        query = "SELECT id, target, target_tags FROM shown_segments WHERE document_id = ? AND follows"
        repeated = {segment_id: unpack_text(*target) for segment_id, *target in execute(query, (document.id,))}
        found = execute("SELECT * FROM segments WHERE document_id = ? ORDER BY unit, span_start", (document.id,))
        self.segments: list[OldSegment] = []
        numbering = Numbering(library, document.project_id)
        units = stored_units(library, document.id)
        for columns in named_rows(found):
            its, correction = columns["id"], set_correction_aside(columns, units[columns["unit"]], document.project_id)
            remarks = comments.get(its, []), marks.get(its, [])
            self.segments.append(OldSegment(columns, numbering.number_of(its), *remarks, repeated.get(its), correction))
        self.paragraphs: list[OldParagraph] = []
        for unit, group in groupby(range(len(self.segments)), lambda at: self.segments[at].columns["unit"]):
            places = list(group)
            self.paragraphs.append(OldParagraph(units[unit], range(places[0], places[-1] + 1)))


def last_edit(library: Library, document: ProjectDocument) -> str:
    """Return a value that differs after any edit, comment or undo, but not after drafts and findings."""
    found = library.connection.execute(
        "SELECT max(id), sum(state = 'undone'), (SELECT max(edited) FROM segments WHERE document_id = ? AND touched) "
        "FROM steps WHERE project_id = ?",
        (document.id, document.project_id),
    )
    return json.dumps(found.fetchone())


def shape_of(unit: Unit) -> Hashable:
    """Return a value that is equal for paragraphs which can be cut at the same places, into the same segments."""
    return digest(unit.source), unit.divisible, unit.fixed


def file_wins(old: OldSegment, fresh: Columns, *, is_same_file: bool = False) -> bool:
    """Tell whether the file's target wins. Only the client's lock, or a new review, outranks the translator's work."""
    if fresh.get("status") is Status.LOCKED or (fresh.get("status") is Status.REVIEWED and not is_same_file):
        return True
    is_own = old.columns["revision"] if is_same_file else old.is_worked_on
    return not is_own and bool(old.columns["touched"] or fresh.get("touched"))


def with_same_source(old: OldSegment, fresh: Columns, *, is_same_file: bool = False) -> NewSegment:
    """Carry the work over to a segment that has the same source as before."""
    fresh = with_correction(fresh, old.correction)
    known_as = {"first_id": old.known_as, "remembered": old.columns["remembered"]}
    if file_wins(old, fresh, is_same_file=is_same_file):
        displaced = old.columns["digest"] != fresh.get("digest", 0)
        # Accepting a change edits nothing, so it holds as long as the file brings the same target.
        is_as_before = not (displaced or old.is_worked_on or fresh.get("status") is Status.LOCKED)
        return NewSegment(fresh | known_as, [old], displaced=displaced, keeps_decisions=is_as_before)
    columns = old.columns | {"numbers": fresh.get("numbers", 1)}
    del columns["id"]
    if columns["target_tags"] and fresh["source_tags"] != columns["source_tags"]:
        target = unpack_text(columns["target"], columns["target_tags"])
        columns["target_tags"] = pack_tags(relabelled(target, unpack_text(fresh["source"], fresh["source_tags"])))
    return NewSegment(columns | {name: fresh[name] for name in _OF_THE_SOURCE} | known_as, [old], keeps_decisions=True)


def with_fitted_target(old: OldSegment, fresh: Columns, target: Text, doubt: Message | None) -> Columns:
    """Return the columns of a segment whose target was made from the old one's. With a doubt, it is a draft again."""
    if target.is_blank:
        return fresh
    columns = fresh | {name: old.columns[name] for name in _OF_THE_WORK} | target_columns(target)
    columns["revision"] = columns["revision"] or 1
    if old.repeated_target:
        columns |= {"status": Status.DRAFT, "origin": "repeat", "match": 100}
    if doubt:
        return columns | {"status": Status.DRAFT, "unlocked_status": None, "match": None, "reason": pack_message(doubt)}
    return columns | {"reason": old.columns["reason"], "offered": old.columns["offered"]}


def _texts_by_segment(library: Library, document: ProjectDocument, table: str, what: str) -> Mapping[int, list[str]]:
    found = library.connection.execute(
        f"SELECT segment_id, {what} FROM {table} AS t JOIN segments AS s ON s.id = segment_id "
        "WHERE document_id = ? ORDER BY segment_id, t.id",
        (document.id,),
    )
    return {segment_id: [text for _, text in group] for segment_id, group in groupby(found, lambda row: row[0])}
