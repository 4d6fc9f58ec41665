"""A segment's past: its earlier targets, the draft that it began as, and its sources in earlier versions."""

import json
from collections.abc import Collection
from dataclasses import dataclass
from typing import NamedTuple

from dragoman.formats.units import Origin, Status
from dragoman.library.database import Library
from dragoman.library.rows import insert
from dragoman.pipeline.job import Draft
from dragoman.projects.segments import Row
from dragoman.text.storage import pack_tags, unpack_text
from dragoman.text.tagged import Text


@dataclass(frozen=True, slots=True)
class EarlierTarget:
    target: Text
    status: Status
    origin: Origin
    author: str  # empty for the pipeline's and the file's
    edited: float | None


@dataclass(frozen=True, slots=True)
class FirstDraft:
    """What the pipeline offered before a person changed it."""

    target: Text
    origin: Origin
    match: int | None
    risk: float | None
    flagged: bool
    prompt: str


def history_of(library: Library, segment_id: int) -> list[EarlierTarget]:
    """Return a segment's earlier targets, the latest first."""
    found = library.connection.execute(
        "SELECT target, target_tags, status, origin, author, edited FROM history WHERE segment_id = ? ORDER BY id DESC",
        (segment_id,),
    )
    return [
        EarlierTarget(unpack_text(plain, tags), Status(status), Origin(origin), author, edited)
        for plain, tags, status, origin, author, edited in found
    ]


def record_history(library: Library, row: Row) -> None:
    """Add a segment's present target to its history."""
    if not row.target.is_blank:
        library.connection.execute(
            "INSERT INTO history VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)",
            (row.id, row.target.plain, pack_tags(row.target), row.status, row.origin, row.author, row.edited),
        )


def had_target(library: Library, segment_id: int, target: Text, *, confirmed: bool = False) -> bool:
    """Tell whether the segment has had this wording before or, with `confirmed`, was confirmed with it."""
    query = "SELECT 1 FROM history WHERE segment_id = ? AND target = ?"
    if confirmed:
        query += " AND status IN ('confirmed', 'reviewed')"
    return library.connection.execute(query, (segment_id, target.plain)).fetchone() is not None


def keep_first_draft(library: Library, segment_id: int, target: Text, draft: Draft) -> None:
    facts = draft.origin, draft.match, draft.risk, draft.flagged, draft.prompt
    statement = "INSERT OR REPLACE INTO drafts VALUES (?, ?, ?, ?, ?, ?, ?, ?)"
    library.connection.execute(statement, (segment_id, target.plain, pack_tags(target), *facts))


def erase_prompts(library: Library) -> None:
    library.connection.execute("UPDATE drafts SET prompt = '' WHERE prompt != ''")


def first_draft(library: Library, segment_id: int) -> FirstDraft | None:
    found = library.connection.execute(
        "SELECT target, target_tags, origin, match, risk, flagged, prompt FROM drafts WHERE segment_id = ?",
        (segment_id,),
    ).fetchone()
    if not found:
        return None
    plain, tags, origin, match, risk, flagged, prompt = found
    return FirstDraft(unpack_text(plain, tags), Origin(origin), match, risk, bool(flagged), prompt)


class Predecessor(NamedTuple):
    """What a segment was before a new version of its document changed its source."""

    source: Text
    target: Text


def translated_predecessors(library: Library, segment_id: int) -> list[Predecessor]:
    """Return the segment's earlier sources that had a translation, the latest first."""
    found = library.connection.execute(
        "SELECT source, source_tags, target, target_tags FROM predecessors WHERE segment_id = ? AND target != '' "
        "ORDER BY id DESC",
        (segment_id,),
    )
    return [Predecessor(unpack_text(*columns[:2]), unpack_text(*columns[2:])) for columns in found]


def add_predecessor(library: Library, segment_id: int, known_as: int, source: Text, target: Text) -> None:
    texts = {"source": source.plain, "source_tags": pack_tags(source)}
    texts |= {"target": target.plain, "target_tags": pack_tags(target)}
    insert(library, "predecessors", {"segment_id": segment_id, "known_as": known_as, **texts})


def successor_of(library: Library, segment_id: int) -> int | None:
    """Return the segment that stands for this one in the version of its document that is shown now, if any does."""
    query = """
        WITH known AS (SELECT coalesce(first_id, id) AS id FROM segments WHERE id = ?)
        SELECT s.id FROM segments AS s CROSS JOIN documents AS d ON d.id = s.document_id
        WHERE d.shown AND s.id IN (
            SELECT id FROM known
            UNION SELECT id FROM segments WHERE first_id IN known
            UNION SELECT segment_id FROM predecessors WHERE known_as IN known
        )
        ORDER BY unit, span_start
    """
    found = library.connection.execute(query, (segment_id,)).fetchone()
    return found[0] if found else None


def successors_among(library: Library, earlier: Collection[int], later: Collection[int]) -> dict[int, int]:
    """Return, for each of the earlier segments that has one, the later one that it is in another version."""
    query = "SELECT coalesce(first_id, id), id FROM segments WHERE id IN (SELECT value FROM json_each(?))"
    old, new = (dict(library.connection.execute(query, (json.dumps(list(ids)),))) for ids in (earlier, later))
    return {old[first]: new[first] for first in old.keys() & new.keys()}


def earlier_sources(library: Library, project_id: int) -> list[tuple[int, int, Text]]:
    """Return for each predecessor in a project its segment's id, the id under which it went out, and its source."""
    query = """SELECT segment_id, known_as, p.source, p.source_tags FROM predecessors AS p
        CROSS JOIN segments AS s ON s.id = segment_id CROSS JOIN documents AS d ON d.id = document_id
        WHERE project_id = ? AND shown ORDER BY p.id"""
    found = library.connection.execute(query, (project_id,))
    return [(segment_id, known_as, unpack_text(*source)) for segment_id, known_as, *source in found]
