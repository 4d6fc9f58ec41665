"""Reading a project's segments: their ids first, and the rows as they are needed."""

import hashlib
import json
import re
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import Any

from dragoman.formats.places import NOWHERE, UnitPlace, unpack_place
from dragoman.formats.units import Origin, Status
from dragoman.library.database import Library
from dragoman.library.rows import named_tuples, unpack_message
from dragoman.pipeline.job import PreviousSegment, Segment, segment_record
from dragoman.quality.findings import Finding, Severity, no_translation
from dragoman.quality.mqm import CATEGORIES, ErrorMark, MqmSeverity
from dragoman.quality.profiles import CheckProfile, profile_of
from dragoman.quality.verdict import Verdict
from dragoman.text.spans import Span
from dragoman.text.storage import unpack_text
from dragoman.text.tagged import SHOWN_ADDED_TAGS, Text
from dragoman.text.tagged import SHOWN_TAG as SHOWN_TAG
from dragoman_messages.errors import DragomanError
from dragoman_messages.message import Message, from_json, to_json

CONFIRMED_SQL = "coalesce(unlocked_status, status) IN ('confirmed', 'reviewed')"
_ROWS_AT_ONCE = 500
# Looking a value up here is several times quicker than calling its class.
_STATUSES, _ORIGINS = {each.value: each for each in Status}, {each.value: each for each in Origin}
_SEVERITIES = {each.value: each for each in Severity}
_PLURAL_FORM = re.compile(r"(?:\[[1-5]\]|[._](?:zero|two|few|many))$")  # at the end of a key, in PO and in JSON


@dataclass(frozen=True, slots=True)
class Row:
    """A segment as the translator sees it."""

    id: int
    project_id: int
    document_id: int
    unit: int  # its paragraph's number in the document
    span: Span
    source: Text
    target: Text  # blank when there is none
    status: Status
    unlocked_status: Status | None  # of a segment that the translator locked
    origin: Origin
    match: int | None
    reason: Message
    checked: bool  # whether risk, flagged and findings are known for this target
    risk: float | None
    flagged: bool
    findings: tuple[Finding, ...]  # these two are as the client's profile shows them
    dismissed: tuple[Finding, ...]
    stored_findings: tuple[Finding, ...]  # all, as the checks gave them
    is_meaning_checked: bool
    comments: int
    notes: tuple[str, ...]  # the file's
    key: str
    max_length: int | None
    words: int
    repeat: int  # equal for segments of a project that have the same source
    repeated: bool
    exception: bool  # confirming it leaves its repeats alone
    touched: bool  # it is a person's or the file's, and nothing automatic may change it
    author: str
    edited: float | None
    revision: int
    marks: tuple[ErrorMark, ...]  # a reviewer's
    offered: str | None  # as projects/offers.py packs it
    place: UnitPlace = NOWHERE

    @property
    def is_finished(self) -> bool:
        return self.status not in (Status.NEW, Status.DRAFT)

    @property
    def is_checkable(self) -> bool:
        """Whether it has a target to check. That holds under a translator's lock too, as the text is delivered."""
        return not self.target.is_blank and (self.unlocked_status or self.status) is not Status.LOCKED

    @property
    def verdict(self) -> Verdict:
        """The stored risk and findings of this target, before any dismissal or profile."""
        return Verdict(self.stored_findings, self.risk, self.is_meaning_checked)

    def as_checked(self) -> "Row":
        """Return the row as a check lists it. An empty segment, for which nothing is stored, gets that finding."""
        is_empty = self.target.is_blank and self.status is not Status.LOCKED
        return replace(self, checked=True, flagged=True, findings=(no_translation(),)) if is_empty else self

    def parse(self, typed: str) -> Text:
        """Read a target that was typed with <1> for its tags. What looks like a tag that the segment lacks is text."""
        known = SHOWN_ADDED_TAGS | {str(tag): tag for tag in (*self.target.tags, *self.source.tags)}
        return Text.of(known.get(piece, piece) for piece in SHOWN_TAG.split(typed))

    def record(self) -> dict[str, object]:
        """Return the segment as --json shows it."""
        return segment_record(
            self.id,
            self.status,
            self.source,
            self.target,
            key=self.key,
            place=self.place,
            origin=self.origin,
            reason=self.reason,
            match=self.match,
            risk=self.risk,
            flagged=self.flagged,
            findings=self.findings if self.checked else None,
        )


_ROWS = """
SELECT s.id, d.project_id, s.document_id, s.unit, span_start, span_end, s.source, s.source_tags, target, target_tags,
    status, unlocked_status, origin, match, reason, is_checked, risk, risky OR errors AS flagged, findings, dismissed,
    follows, notes, u.key, u.place, max_length, words, repeat, exception, touched, author, edited, revision, offered,
    is_checked AND (SELECT meaning_checked FROM segments WHERE id = s.id) AS meaning_checked,
    (SELECT count(*) FROM comments WHERE segment_id = s.id) AS comments,
    EXISTS (
        SELECT 1 FROM segments AS other CROSS JOIN documents AS its ON its.id = other.document_id
        WHERE other.repeat = s.repeat AND other.id != s.id AND its.shown
    ) AS repeated,
    (
        SELECT json_group_array(json_array(
            m.id, category, severity, note, m.source, m.target, in_source, m.span_start, m.span_end, m.author, created
        ))
        FROM marks AS m WHERE segment_id = s.id
    ) AS marks
FROM json_each(?) AS wanted
CROSS JOIN shown_segments AS s ON s.id = wanted.value
CROSS JOIN documents AS d ON d.id = s.document_id AND d.shown
CROSS JOIN units AS u ON u.document_id = s.document_id AND u.number = s.unit
"""


def rows(library: Library, ids: Sequence[int]) -> Iterator[Row]:
    """Yield these segments in the order of the ids, less any that have gone meanwhile."""
    profiles = cache(partial(profile_of, library))
    for start in range(0, len(ids), _ROWS_AT_ONCE):
        wanted = json.dumps(list(ids[start : start + _ROWS_AT_ONCE]))
        yield from (_row(each, profiles) for each in named_tuples(library.connection.execute(_ROWS, (wanted,))))


def row(library: Library, segment_id: int) -> Row:
    if found := next(rows(library, [segment_id]), None):
        return found
    raise DragomanError("projects.no-such-segment", segment_id=segment_id)


def select_in_project(
    library: Library,
    project_id: int,
    columns: str,
    condition: str = "1",
    *values: object,
    table: str = "shown_segments",
) -> sqlite3.Cursor:
    """Query the segments `s` of a project's documents `d`. An ORDER BY or GROUP BY may follow the condition."""
    query = f"""
        SELECT {columns} FROM documents AS d CROSS JOIN {table} AS s ON s.document_id = d.id
        WHERE d.project_id = ? AND d.shown AND {condition}
    """
    return library.connection.execute(query, (project_id, *values))


def neighbour(library: Library, segment: Row, *, after: bool) -> Row | None:
    """Return the next or the previous segment of the same document."""
    query = f"SELECT {neighbours_sql('id', after=after)} FROM segments AS s WHERE id = ?"
    return next(rows(library, library.connection.execute(query, (segment.id,)).fetchone() or ()), None)


def neighbours_sql(column: str, *, after: bool) -> str:
    """Return a subquery for a column of the segment beside the one that the outer query calls `s`."""
    beyond, order = (">", "ASC") if after else ("<", "DESC")
    return (
        f"(SELECT {column} FROM segments WHERE document_id = s.document_id "
        f"AND (unit, span_start) {beyond} (s.unit, s.span_start) ORDER BY unit {order}, span_start {order} LIMIT 1)"
    )


def in_contexts(library: Library, segments: Sequence[Row]) -> list[Segment]:
    """Return the segments with their neighbours, as the pipeline and a search of the memory take them."""
    query = f"""
        SELECT before.source, before.source_tags, after.source, after.source_tags, before.target, before.target_tags,
            before.unit IS s.unit, before.origin IS 'pseudo'
        FROM json_each(?) AS wanted LEFT JOIN segments AS s ON s.id = wanted.value
        LEFT JOIN segments AS before ON before.id = {neighbours_sql("id", after=False)}
        LEFT JOIN segments AS after ON after.id = {neighbours_sql("id", after=True)}
    """
    found = library.connection.execute(query, (json.dumps([segment.id for segment in segments]),))
    contexts = []
    for segment, (*texts, is_same_unit, is_pseudo) in zip(segments, found, strict=True):
        # A document's edge is a context too, and stands as an empty text.
        before, after, before_target = (unpack_text(texts[at] or "", texts[at + 1]) for at in (0, 2, 4))
        preceding = PreviousSegment(before, None if is_pseudo else before_target, bool(is_same_unit))
        contexts.append(Segment.in_context(segment.source, segment.key, segment.max_length, preceding, after))
    return contexts


def digest(text: Text, salt: object = "") -> int:
    """Hash a text without its tags' labels. A blank one gives 0. The values are stored, so they must never change."""
    if text.is_blank:
        return 0
    tags = ",".join(f"{tag.kind}{tag.number}@{tag.offset}" for tag in text.tags)
    hashed = hashlib.blake2b(f"{salt}|{tags}|{text.plain}".encode(errors="surrogatepass"), digest_size=8)
    return int.from_bytes(hashed.digest(), signed=True)


def repeat_of(project_id: int, source: Text, key: str) -> int:
    """Return the value that a project's segments share if they are repeats. Plural forms of one source are not."""
    form = _PLURAL_FORM.search(key) if key else None
    return digest(source, f"{project_id}{form[0] if form else ''}")


def pack_findings(findings: Iterable[Finding]) -> str:
    fields = [
        (it.code, it.severity, to_json(it.message), it.target_span, it.source_span, it.about, it.from_drafting)
        + ((it.suggestion,) if it.suggestion else ())
        for it in findings
    ]
    return json.dumps(fields, ensure_ascii=False)


def unpack_findings(packed: str) -> Iterator[Finding]:
    for code, severity, message, in_target, in_source, *rest in json.loads(packed):
        spans = in_target and tuple(in_target), in_source and tuple(in_source)
        yield Finding(code, _SEVERITIES[severity], from_json(message), *spans, *rest)


def _unpack_marks(packed: str) -> Iterator[ErrorMark]:
    for mark_id, category, severity, note, source, target, in_source, *rest in sorted(json.loads(packed)):
        yield ErrorMark(
            mark_id, CATEGORIES[category], MqmSeverity(severity), note, source, target, bool(in_source), *rest
        )


def relabelled(target: Text, source: Text) -> Text:
    """Give a target's tags the labels of this source's, as what was bold in another place may be a link here."""
    labels = {tag.number: tag.label for tag in source.tags}
    return Text(target.plain, tuple(tag._replace(label=labels.get(tag.number, tag.label)) for tag in target.tags))


@cache
def _repeat_reason() -> Message:
    return Message("projects.repeats-confirmed")


def _row(stored: Any, profiles: Callable[[int], CheckProfile]) -> Row:
    source = unpack_text(stored.source, stored.source_tags)
    target = unpack_text(stored.target, stored.target_tags)
    follows, checked = stored.follows, bool(stored.is_checked)
    findings: list[Finding] = []
    dismissed: list[Finding] = []
    found = tuple(unpack_findings(stored.findings)) if checked and stored.findings != "[]" else ()
    if found:
        keys = json.loads(stored.dismissed) if stored.dismissed != "[]" else ()
        for finding in profiles(stored.project_id).applied(found):
            (dismissed if keys and finding.key in keys else findings).append(finding)
    if follows and target.tags:
        target = relabelled(target, source)
    reason = _repeat_reason() if follows else unpack_message(stored.reason)
    notes = tuple(json.loads(stored.notes)) if stored.notes != "[]" else ()
    marks = tuple(_unpack_marks(stored.marks)) if stored.marks != "[]" else ()
    # Keywords would make loading a fifth slower.
    return Row(
        stored.id, stored.project_id, stored.document_id, stored.unit, Span(stored.span_start, stored.span_end),
        source, target, _STATUSES[stored.status], _STATUSES.get(stored.unlocked_status), _ORIGINS[stored.origin],
        stored.match, reason, checked, stored.risk if checked else None, checked and bool(stored.flagged),
        tuple(findings), tuple(dismissed), found, bool(stored.meaning_checked), stored.comments, notes, stored.key,
        stored.max_length, stored.words, stored.repeat, bool(stored.repeated), bool(stored.exception),
        bool(stored.touched), stored.author, stored.edited, stored.revision, marks, stored.offered,
        unpack_place(stored.place),
    )  # fmt: skip
