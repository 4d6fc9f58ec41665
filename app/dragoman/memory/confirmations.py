"""What projects write to a memory, and taking it back. The entries that they replace wait in `superseded_entries`."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import NamedTuple

from dragoman.library.database import Library
from dragoman.library.policies import Policy, record_stated, strictest
from dragoman.library.rows import insert, read_row
from dragoman.memory.changes import delete_project_changes, log_change, pair_id_of, publish_change, renew_epochs
from dragoman.memory.entries import Context, LanguagePair, row_of, with_policy
from dragoman.memory.index_files import discard_pair_indexes
from dragoman.memory.store import COLUMNS, MARKS, remove_entries
from dragoman.text.tagged import Text

_LISTED = "IN (SELECT value FROM json_each(?))"
_STORED = f"place, segment_id, {COLUMNS}"
_WITH_CHANGE = "AS e CROSS JOIN memory_changes AS c ON c.id = e.change_id"


class Confirmation(NamedTuple):
    source: Text
    target: Text
    context: Context
    author: str
    segment_id: int | None
    inherited: Policy = Policy.SERVER  # of the memory entry whose wording it took, where that is the stricter


def remember(
    library: Library, memory_id: int, pair: LanguagePair, project_id: int | None, confirmations: Sequence[Confirmation]
) -> None:
    """Add the confirmations. Each replaces its segment's earlier one, and any for the same source in the same context.

    Imported entries stay, so that purging a project leaves the client's memory as it came.
    """
    now = datetime.now(UTC)
    entries = []
    for source, target, context, author, segment_id, inherited in confirmations:
        row = row_of(source, target, context, created=(author, now), fields=with_policy((), inherited))
        plain, tags, _, _, packed_context, *_ = row
        # Entries with the same source in the same context have the same place, and replace each other.
        place = int.from_bytes(hashlib.blake2b(ascii(((plain, tags), packed_context)).encode(), digest_size=7).digest())
        entries.append((place, segment_id, *row))
    latest = {entry[0]: entry for entry in entries}
    with library.transaction() as connection:
        record_stated(library, strictest(each.inherited for each in confirmations))
        pair_id = pair_id_of(connection, memory_id, pair)
        segments = json.dumps([each.segment_id for each in confirmations])
        _withdraw_entries(library, f"e.segment_id {_LISTED} AND c.project_id IS ?", segments, project_id)
        in_the_way, values = f"e.place {_LISTED} AND +c.pair_id = ?", (json.dumps(list(latest)), pair_id)
        connection.execute(
            f"INSERT INTO superseded_entries (change_id, {_STORED}) "
            f"SELECT change_id, {_STORED} FROM memory_entries {_WITH_CHANGE} WHERE {in_the_way}",
            values,
        )
        remove_entries(connection, in_the_way, *values)
        change_id = log_change(connection, pair_id, project_id)
        for table, is_latest in (("superseded_entries", False), ("memory_entries", True)):
            connection.executemany(
                f"INSERT INTO {table} (change_id, {_STORED}) VALUES (?, ?, ?, {MARKS})",
                [(change_id, *entry) for entry in entries if (latest[entry[0]] is entry) == is_latest],
            )


def forget_segments(library: Library, project_id: int, ids: Sequence[int]) -> None:
    """Take back what the confirmations of these segments wrote."""
    _withdraw_entries(library, f"e.segment_id {_LISTED} AND +c.project_id = ?", json.dumps(list(ids)), project_id)


def segments_with_wording(library: Library, project_id: int, source: str, target: str) -> list[int]:
    """Return the segments for which a memory holds this translation, whether or not the project still has them."""
    condition = "e.source = ?1 AND e.segment_id IS NOT NULL AND e.target = ?2 AND +c.project_id = ?3"
    query = " UNION ".join(
        f"SELECT e.segment_id FROM {table} {_WITH_CHANGE} WHERE {condition}"
        for table in ("memory_entries", "superseded_entries")
    )
    return [segment_id for (segment_id,) in library.connection.execute(query, (source, target, project_id))]


def forget_project(library: Library, project_id: int) -> None:
    """Delete what a project wrote to any memory, and the indexes that know of it."""
    library.kept.clear()
    with library.transaction() as connection:
        discard_pair_indexes(library, renew_epochs(connection, project_id))
        # A backup of an earlier format has no replaced entries to bring back.
        if library.version >= 3:
            _withdraw_entries(
                library, "e.change_id IN (SELECT id FROM memory_changes WHERE project_id = ?)", project_id
            )
        delete_project_changes(connection, project_id)


def _withdraw_entries(library: Library, condition: str, *values: object) -> None:
    """Delete the entries `e`, of changes `c`, that meet an SQL condition, and bring back those that they replaced."""
    with library.transaction() as connection:
        superseded = f"SELECT e.id FROM superseded_entries {_WITH_CHANGE} WHERE {condition}"
        connection.execute(f"DELETE FROM superseded_entries WHERE id IN ({superseded})", values)
        query = f"SELECT e.place, c.pair_id FROM memory_entries {_WITH_CHANGE} WHERE {condition}"
        vacated = connection.execute(query, values).fetchall()
        remove_entries(connection, condition, *values)
        query = f"""
            SELECT e.id, change_id FROM superseded_entries {_WITH_CHANGE}
            WHERE place = ? AND +pair_id = ? ORDER BY e.id DESC LIMIT 1
        """
        by_change = defaultdict(list)
        for place_and_pair in vacated:
            for entry_id, change_id in connection.execute(query, place_and_pair).fetchall():
                by_change[change_id].append(entry_id)
        for change_id, entry_ids in by_change.items():
            _bring_back(library, change_id, entry_ids)


def _bring_back(library: Library, change_id: int, entry_ids: Sequence[int]) -> None:
    """Restore superseded entries in a new change with the old one's owner, as search indexes read only new changes."""
    change = read_row(library, "memory_changes", change_id) or {}
    owner = {name: value for name, value in change.items() if name not in ("id", "position", "stamp")}
    new_id, listed = insert(library, "memory_changes", owner), json.dumps(entry_ids)
    publish_change(library.connection, new_id)
    library.connection.execute(
        f"INSERT INTO memory_entries (change_id, {_STORED}) "
        f"SELECT ?, {_STORED} FROM superseded_entries WHERE id {_LISTED}",
        (new_id, listed),
    )
    library.connection.execute(f"DELETE FROM superseded_entries WHERE id {_LISTED}", (listed,))
