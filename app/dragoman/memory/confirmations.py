"""What projects write to a memory, and taking it back."""

import hashlib
import json
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import NamedTuple

from dragoman.library.database import Library
from dragoman.memory.changes import log_change, pair_id_of, remove_entries
from dragoman.memory.entries import COLUMNS, MARKS, Context, Pair, Row, row_of
from dragoman.memory.index_files import discard_indexes
from dragoman.text.tagged import Text

_LISTED = "IN (SELECT value FROM json_each(?))"


class Confirmation(NamedTuple):
    source: Text
    target: Text
    context: Context
    author: str
    segment_id: int | None


def remember(
    library: Library, memory_id: int, pair: Pair, project_id: int | None, confirmations: Sequence[Confirmation]
) -> None:
    """Each replaces what was confirmed earlier for its segment, or for the same source in the same context.

    Imported entries stay, so that purging a project leaves the client's memory as it came.
    """
    now = datetime.now(UTC)
    by_place: dict[int, tuple[int | None, Row]] = {}
    for source, target, context, author, segment_id in confirmations:
        row = row_of(source, target, context, created=(author, now))
        place = int.from_bytes(hashlib.blake2b(ascii((row[:2], row[4])).encode(), digest_size=7).digest())
        by_place.pop(place, None)  # so that the latest also gets the highest id
        by_place[place] = segment_id, row
    places, segments = json.dumps(list(by_place)), json.dumps([each.segment_id for each in confirmations])
    with library.transaction() as connection:
        pair_id = pair_id_of(connection, memory_id, pair)
        earlier = f"(e.place {_LISTED} OR e.segment_id {_LISTED} AND c.project_id IS ?) AND c.pair_id = ?"
        remove_entries(connection, earlier, places, segments, project_id, pair_id)
        change_id = log_change(connection, pair_id, project_id)
        connection.executemany(
            f"INSERT INTO memory_entries (change_id, place, segment_id, {COLUMNS}) VALUES (?, ?, ?, {MARKS})",
            [(change_id, place, segment_id, *row) for place, (segment_id, row) in by_place.items()],
        )


def forget_segments(library: Library, project_id: int, ids: Sequence[int]) -> None:
    """Take back what their confirmations wrote."""
    with library.transaction() as connection:
        remove_entries(connection, f"e.segment_id {_LISTED} AND c.project_id = ?", json.dumps(list(ids)), project_id)


def forget_project(library: Library, project_id: int) -> None:
    """Delete what a project wrote to any memory, and the indexes that know of it."""
    pairs = "SELECT DISTINCT pair_id FROM memory_changes WHERE project_id = ?"
    with library.transaction() as connection:
        connection.execute(f"UPDATE memory_pairs SET epoch = random() WHERE id IN ({pairs})", (project_id,))
        discard_indexes(library, pairs, project_id)
        connection.execute("DELETE FROM memory_changes WHERE project_id = ?", (project_id,))
