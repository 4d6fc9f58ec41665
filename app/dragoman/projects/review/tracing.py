"""Finding the segments that a review file speaks of, whatever has become of them since it was sent."""

import json
from collections import defaultdict, deque
from collections.abc import Collection, Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from dragoman.library.database import Library
from dragoman.projects.history import earlier_sources
from dragoman.projects.project import Project
from dragoman.projects.review.references import SegmentReference, cell_text, source_code, target_code, without_spaces
from dragoman.projects.segments import Row, rows, select_in_project
from dragoman.text.storage import unpack_text
from dragoman.text.tagged import Text
from dragoman_messages.message import Message


class Trace(NamedTuple):
    segment: Row | None
    doubt: Message | None = None  # why a change cannot simply be applied to it


def first_ids_of(library: Library, project_id: int) -> dict[int, int]:
    """Return, for each segment's id in reading order, the id that it keeps through new versions of its document."""
    in_order = "1 ORDER BY position, unit, span_start"
    return dict(select_in_project(library, project_id, "s.id, coalesce(first_id, s.id)", in_order, table="segments"))


def reference_to(project: Project, segment: Row, first_id: int) -> SegmentReference:
    return SegmentReference(first_id, source_code(project, segment.source), target_code(cell_text(segment.target)))


class SegmentTracer:
    """Finds the segments that the references in a returned file stand for."""

    def __init__(self, library: Library, project: Project) -> None:
        self.library, self.project = library, project
        first_ids = first_ids_of(library, project.id)
        by_id = {segment.id: segment for segment in rows(library, list(first_ids))}
        self.present = {first_ids[segment_id]: segment for segment_id, segment in by_id.items()}
        self._successors: defaultdict[int, list[tuple[Row, Text]]] = defaultdict(list)
        for segment_id, first_id, source in earlier_sources(library, project.id):
            self._successors[first_id].append((by_id[segment_id], source))
        self._mentioned: Collection[int] = ()

    def expect(self, references: Iterable[SegmentReference]) -> None:
        """Note the segments that have a row of their own, so that none is taken for another row's by its source."""
        self._mentioned = {reference.known_as for reference in references}

    def sent_source(self, reference: SegmentReference, cells: Iterable[str] = ()) -> str | None:
        """Return a reference's source as its cell showed it, if the project or one of these cells still has it."""
        sources = self._sources(reference.known_as, cells)
        return next((cell_text(it) for it in sources if source_code(self.project, it) == reference.source_code), None)

    def by_source(self, source: str) -> SegmentReference | None:
        """Return the reference of the next segment with this source, for a row that has lost its own."""
        waiting = self._unmentioned.get(without_spaces(source))
        first_id = waiting.popleft() if waiting else None
        return None if first_id is None else reference_to(self.project, self.present[first_id], first_id)

    def trace(self, reference: SegmentReference, source: str) -> Trace:
        """Return the segment that a reference stands for now, with a doubt if it has changed since it was sent."""
        segment = self.present.get(reference.known_as)
        successors = [successor for successor, _ in self._successors.get(reference.known_as, ())]
        for each in [segment, *successors] if segment else successors:
            if source_code(self.project, each.source) == reference.source_code:
                return Trace(each)
        sent = _words(Text.parse(source))
        if segment and not successors and sent:
            now = _words(segment.source)
            if now != sent and (now in sent or sent in now):
                return Trace(segment, Message("projects.review.split" if now in sent else "projects.review.merged"))
        if segment := segment or next(iter(successors), None):
            code = "projects.review.source-changed-from" if source else "projects.review.source-changed"
            return Trace(segment, Message(code, source=source))
        if sent and not self.versions_of(reference.known_as):
            # Only a merge, or undoing a split, deletes a segment.
            holders = (first_id for first_id, words in self._wordings if sent in words)
            if nearest := min(holders, key=lambda first_id: abs(first_id - reference.known_as), default=None):
                return Trace(self.present[nearest], Message("projects.review.merged-into"))
        if same := self.by_source(source):
            return Trace(self.present[same.known_as], Message("projects.review.same-source"))
        return Trace(None, Message("projects.review.segment-removed"))

    def versions_of(self, first_id: int) -> dict[int, Text]:
        """Return the ids and sources that the segment has had in the versions of its document."""
        query = """SELECT s.id, source, source_tags FROM segments AS s CROSS JOIN documents AS d ON d.id = document_id
            WHERE (s.id = ?1 OR first_id = ?1) AND project_id = ?2"""
        found = self.library.connection.execute(query, (first_id, self.project.id))
        return {segment_id: unpack_text(*source) for segment_id, *source in found}

    def sent_remarks(self, first_id: int) -> list[str]:
        """Return the comments and the file's notes that may have gone out with the segment, in any version."""
        query = """SELECT notes, (SELECT json_group_array(text) FROM comments WHERE segment_id = s.id)
            FROM segments AS s CROSS JOIN units AS u ON u.document_id = s.document_id AND u.number = s.unit
            WHERE s.id = ?"""
        found = (self.library.connection.execute(query, (its,)).fetchone() for its in self.versions_of(first_id))
        return [text for lists in found for packed in lists for text in json.loads(packed)]

    def _sources(self, first_id: int, cells: Iterable[str]) -> Iterator[Text]:
        if segment := self.present.get(first_id):
            yield segment.source
        yield from (source for _, source in self._successors.get(first_id, ()))
        yield from self.versions_of(first_id).values()
        yield from (Text.parse(cell, segment.source if segment else None) for cell in cells)

    @cached_property
    def _unmentioned(self) -> dict[str, deque[int]]:
        waiting: defaultdict[str, deque[int]] = defaultdict(deque)
        for first_id, segment in self.present.items():
            if first_id not in self._mentioned:
                waiting[without_spaces(cell_text(segment.source))].append(first_id)
        return waiting

    @cached_property
    def _wordings(self) -> list[tuple[int, str]]:
        return [(first_id, _words(segment.source)) for first_id, segment in self.present.items()]


def _words(text: Text) -> str:
    return without_spaces(text.plain)
