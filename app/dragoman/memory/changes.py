"""Writing the change log, by which search indexes know what they lack.

An index may hold entries that are gone, as every match is read from the library. It must never lack one that is there.
"""

import sqlite3

from dragoman.library.database import Library
from dragoman.memory.entries import Pair


def pair_id_of(connection: sqlite3.Connection, memory_id: int, pair: Pair) -> int:
    """The pair is added to the memory if it is new."""
    columns, values = "memory_id, source_language, target_language, both_ways", (memory_id, *pair)
    found = connection.execute(f"SELECT id FROM memory_pairs WHERE ({columns}) = (?, ?, ?, ?)", values).fetchone()
    found = (
        found
        or connection.execute(
            f"INSERT INTO memory_pairs ({columns}) VALUES (?, ?, ?, ?) RETURNING id", values
        ).fetchone()
    )
    return int(found[0])


def begin_change(connection: sqlite3.Connection, pair_id: int, project_id: int | None = None) -> tuple[int, int]:
    """The id and stamp of a new change, whose entries are hidden until it is published."""
    change_id, stamp = connection.execute(
        "INSERT INTO memory_changes (pair_id, project_id) VALUES (?, ?) RETURNING id, stamp", (pair_id, project_id)
    ).fetchone()
    return change_id, stamp


def publish_change(connection: sqlite3.Connection, change_id: int) -> None:
    connection.execute(
        """UPDATE memory_changes AS this
        SET position = 1 + (SELECT coalesce(max(position), 0) FROM memory_changes WHERE pair_id = this.pair_id)
        WHERE id = ?""",
        (change_id,),
    )


def log_change(connection: sqlite3.Connection, pair_id: int, project_id: int | None = None) -> int:
    change_id, _ = begin_change(connection, pair_id, project_id)
    publish_change(connection, change_id)
    return change_id


def remove_entries(connection: sqlite3.Connection, condition: str, *values: object) -> int:
    """Delete the entries `e`, of changes `c`, that meet an SQL condition, and say how many they were."""
    found = connection.execute(
        f"SELECT e.id, c.pair_id FROM memory_entries e CROSS JOIN memory_changes c ON c.id = e.change_id "
        f"WHERE {condition}",
        values,
    ).fetchall()
    connection.executemany("DELETE FROM memory_entries WHERE id = ?", [row[:1] for row in found])
    # An index that is built from now on lacks them. This change dates it, in case a backup brings them back.
    for pair_id in {row[1] for row in found}:
        log_change(connection, pair_id)
    return len(found)


def remove_hidden(library: Library, memory_id: int) -> None:
    """Delete a memory's unpublished changes, a few entries at a time, so that other writers hardly wait."""
    hidden = """
        SELECT c.id FROM memory_pairs p JOIN memory_changes c ON pair_id = p.id WHERE memory_id = ? AND position IS NULL
    """
    some = f"SELECT id FROM memory_entries WHERE change_id IN ({hidden}) LIMIT 4000"
    while True:
        with library.transaction(background=True) as connection:
            if not connection.execute(f"DELETE FROM memory_entries WHERE id IN ({some})", (memory_id,)).rowcount:
                connection.execute(f"DELETE FROM memory_changes WHERE id IN ({hidden})", (memory_id,))
                return
