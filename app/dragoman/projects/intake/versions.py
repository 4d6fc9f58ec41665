"""Matching the work on a document with the segments of its next version."""

import json
from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from rapidfuzz import fuzz

from dragoman.formats.units import Status, Unit
from dragoman.library.database import Library
from dragoman.library.rows import insert
from dragoman.pipeline.files import sheet
from dragoman.projects.documents import Document, stored_units
from dragoman.projects.segments import digest
from dragoman.text.spans import Span
from dragoman_models.errors import DragomanError

Columns = dict[str, Any]

_LOOK_AHEAD = 20  # old segments among which an edited one is sought
_STILL_ALIKE = 60
_OF_THE_SOURCE = ("span_start", "span_end", "source", "source_tags", "repeat", "words")


@dataclass(slots=True)
class Carried:
    """A segment to be stored, and the earlier one whose comments, marks and history it takes over."""

    columns: Columns
    earlier: int | None = None
    changed: bool = False  # its source was edited
    displaced: bool = False  # the earlier target is now only history

    def store(self, library: Library, document_id: int, unit: int) -> None:
        segment_id = insert(library, "segments", {**self.columns, "document_id": document_id, "unit": unit})
        if self.earlier is None:
            return
        past = "target, target_tags, status, origin, author, edited"
        marked = "category, severity, note, source, target, in_source, span_start, span_end, author, created"
        copies = [
            ("marks", marked, "marks WHERE segment_id = ? ORDER BY id"),
            ("comments", "text, for_client, author, created", "comments WHERE segment_id = ? ORDER BY id"),
            ("history", past, "history WHERE segment_id = ? ORDER BY id"),
            ("history", past, "segments WHERE id = ? AND digest")
            if self.displaced
            else ("drafts", "target, target_tags, origin, match, risk, flagged, prompt", "drafts WHERE segment_id = ?"),
        ]
        for table, columns, found in copies:
            statement = f"INSERT INTO {table} (segment_id, {columns}) SELECT ?, {columns} FROM {found}"
            library.connection.execute(statement, (segment_id, self.earlier))


class EarlierVersion:
    def __init__(self, library: Library, document: Document) -> None:
        execute = library.connection.execute
        shown = execute("SELECT position FROM documents WHERE id = ? AND shown", (document.id,)).fetchone()
        if not shown:
            raise DragomanError(f"{document.name} has been removed or replaced meanwhile")
        self.position = shown[0]
        self.last_edit = last_edit(library, document)
        self._units = stored_units(library, document.id)
        found = execute("SELECT * FROM segments WHERE document_id = ? ORDER BY unit, span_start", (document.id,))
        names = [column[0] for column in found.description]
        self.segments: list[Columns] = [dict(zip(names, values, strict=True)) for values in found]

    def bounds(self) -> Callable[[Unit], list[Span] | None]:
        """How an unchanged paragraph was cut, so that splits and merges are kept."""
        known: defaultdict[Hashable, deque[list[Span]]] = defaultdict(deque)
        for number, segments in groupby(self.segments, lambda segment: segment["unit"]):
            known[_shape(self._units[number])].append([Span(old["span_start"], old["span_end"]) for old in segments])
        return lambda unit: waiting.popleft() if (waiting := known.get(_shape(unit))) else None

    def carry_to(self, segments: Sequence[sheet.Row], fresh: Sequence[Columns]) -> list[Carried]:
        old = _contexts(self.segments, [self._units[segment["unit"]].key for segment in self.segments])
        same = _paired(old, _contexts(fresh, [segment.unit.key for segment in segments]))
        gone = set(range(len(old))) - set(same.values())
        carried: list[Carried] = []
        cursor = 0
        for at, columns in enumerate(fresh):
            if at in same:
                cursor = same[at] + 1
                carried.append(_kept(self.segments[same[at]], columns))
            elif (alike := self._most_alike(columns["source"], cursor, gone)) is not None:
                gone.remove(alike)
                cursor = alike + 1
                reason = {"reason": "the source has changed"}
                carried.append(Carried(columns | reason, self.segments[alike]["id"], changed=True, displaced=True))
            else:
                carried.append(Carried(columns))
        return carried

    def _most_alike(self, source: str, cursor: int, gone: set[int]) -> int | None:
        near = [at for at in range(cursor, cursor + _LOOK_AHEAD) if at in gone]
        scores = {at: fuzz.ratio(source, self.segments[at]["source"], score_cutoff=_STILL_ALIKE) for at in near}
        return max((at for at in near if scores[at]), key=scores.__getitem__, default=None)


def last_edit(library: Library, document: Document) -> str:
    """It differs after any edit, comment or undo. Drafts and findings do not count: they can be made again."""
    found = library.connection.execute(
        "SELECT max(id), sum(state = 'undone'), (SELECT max(edited) FROM segments WHERE document_id = ? AND touched) "
        "FROM steps WHERE project_id = ?",
        (document.id, document.project_id),
    )
    return json.dumps(found.fetchone())


def _shape(unit: Unit) -> Hashable:
    return digest(unit.source), unit.divisible, unit.fixed


def _contexts(segments: Sequence[Columns], keys: Sequence[str]) -> list[tuple[object, ...]]:
    sources = [None, *(segment["repeat"] for segment in segments), None]
    return list(zip(sources[1:-1], keys, sources, sources[2:], strict=False))


def _paired(old: Sequence[tuple[object, ...]], new: Sequence[tuple[object, ...]]) -> dict[int, int]:
    """New place to old place, for equal sources. Of several, the one with the same key and neighbours is taken."""
    same: dict[int, int] = {}
    for aspects in ((0, 1, 2, 3), (0, 1, 2), (0, 1, 3), (0, 1), (0, 2, 3), (0,)):
        if len(same) == min(len(old), len(new)):
            break
        taken = set(same.values())
        waiting: defaultdict[Hashable, deque[int]] = defaultdict(deque)
        for at, context in enumerate(old):
            if at not in taken:
                waiting[tuple(context[aspect] for aspect in aspects)].append(at)
        for at, context in enumerate(new):
            if at not in same and (found := waiting.get(tuple(context[aspect] for aspect in aspects))):
                same[at] = found.popleft()
    return same


def _kept(old: Mapping[str, Any], fresh: Columns) -> Carried:
    known_as = {"first_id": old["first_id"] or old["id"], "remembered": old["remembered"]}
    worked_on = old["touched"] and old["revision"]
    # The client's own lock or review outranks the translator's work; anything else in the file does not.
    imposed = fresh.get("status") in (Status.LOCKED, Status.REVIEWED)
    if imposed or (not worked_on and (old["touched"] or fresh.get("touched"))):
        return Carried(fresh | known_as, old["id"], displaced=old["digest"] != fresh.get("digest", 0))
    columns = {name: value for name, value in old.items() if name != "id"}
    return Carried(columns | {name: fresh[name] for name in _OF_THE_SOURCE} | known_as, old["id"])
