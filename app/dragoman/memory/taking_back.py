"""Editing or deleting entries in a way that can be taken back.

What they were is handed to the caller and never stored, so that no copy of a client's text escapes a purge.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

from dragoman.library.database import Library
from dragoman.library.preferences import author
from dragoman.library.rows import insert, read_row, update
from dragoman.memory import store
from dragoman.memory.changes import change_exists, log_change
from dragoman.memory.entries import Entry
from dragoman.text.tagged import Text
from dragoman_messages.errors import DragomanError

_TABLE = "memory_entries"


class EntryChange(NamedTuple):
    """An entry's row before and after a change, and the row of the log's change that it had belonged to."""

    before: dict[str, Any]
    after: dict[str, Any] | None
    owner: dict[str, Any]


def change_entries(library: Library, entries: Sequence[Entry], texts: tuple[Text, Text] | None) -> list[EntryChange]:
    """Give the entries this source and target or, with None, delete them. Each must still be as it was read."""
    changes = []
    with library.transaction():
        if store.read_entries(library, [entry.id for entry in entries]) != list(entries):
            raise DragomanError("entries.changed-meanwhile")
        for entry in entries:
            before = read_row(library, _TABLE, entry.id) or {}
            owner = read_row(library, "memory_changes", before["change_id"]) or {}
            if texts:
                store.edit_entry(library, entry.id, *texts, author())
            else:
                store.delete_entries(library, [entry.id])
            changes.append(EntryChange(before, read_row(library, _TABLE, entry.id), owner))
    return changes


def restore_entries(library: Library, changes: Sequence[EntryChange]) -> None:
    """Make the entries what they were, with their authors, dates and fields, unless later work is in the way."""
    with library.transaction() as connection:
        for before, after, owner in changes:
            now = read_row(library, _TABLE, before["id"])
            is_kept = change_exists(connection, owner["id"], owner["stamp"])  # and not deleted or purged
            if not is_kept or _content(now) != _content(after) or _is_replaced(library, before, owner):
                raise DragomanError("entries.cannot-restore")
            # The search indexes read only new changes.
            restored = before | {"change_id": log_change(connection, owner["pair_id"], owner["project_id"])}
            if now:
                update(library, _TABLE, before["id"], restored)
            else:
                insert(library, _TABLE, restored)


def _content(row: dict[str, Any] | None) -> dict[str, Any] | None:
    return row and row | {"change_id": None}


def _is_replaced(library: Library, entry: dict[str, Any], owner: dict[str, Any]) -> bool:
    """Tell whether the entry's segment, or another with the same source and context, was confirmed since."""
    query = """
        SELECT 1 FROM memory_entries AS e CROSS JOIN memory_changes AS c ON c.id = e.change_id
        WHERE (segment_id = ? OR place = ?) AND e.id != ? AND +c.pair_id = ?
    """
    values = entry["segment_id"], entry["place"], entry["id"], owner["pair_id"]
    return library.connection.execute(query, values).fetchone() is not None
