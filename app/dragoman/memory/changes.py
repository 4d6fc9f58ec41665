"""A memory's language pairs and their change logs: the tables `memory_pairs` and `memory_changes`.

The log tells a search index what it lacks. An index may hold entries that are gone, as every match is read from the
library. It must never lack one that is there.
"""

from collections.abc import Iterable
from sqlite3 import Connection
from typing import NamedTuple

from dragoman.memory.entries import LanguagePair

# Selects the ids of one memory's unpublished changes.
HIDDEN_CHANGES = """
    SELECT c.id FROM memory_pairs p JOIN memory_changes c ON pair_id = p.id WHERE memory_id = ? AND position IS NULL
"""


class LoggedChange(NamedTuple):
    id: int
    stamp: int  # a random number, which tells it from a change with the same id in another library or a backup
    position: int | None  # in its pair's log; None while its entries are hidden
    project_id: int | None


class LogHead(NamedTuple):
    """The latest change of a pair's log."""

    epoch: int  # drawn anew by a purge, which voids every index
    position: int
    stamp: int


def pair_id_of(connection: Connection, memory_id: int, pair: LanguagePair) -> int:
    """Return the id of a memory's language pair, which is added if it is new."""
    columns, values = "memory_id, source_language, target_language, both_ways", (memory_id, *pair)
    if found := _numbers(connection, f"SELECT id FROM memory_pairs WHERE ({columns}) = (?, ?, ?, ?)", *values):
        return found[0]
    return _numbers(connection, f"INSERT INTO memory_pairs ({columns}) VALUES (?, ?, ?, ?) RETURNING id", *values)[0]


def pairs_of_memory(connection: Connection, memory_id: int) -> list[int]:
    return _numbers(connection, "SELECT id FROM memory_pairs WHERE memory_id = ?", memory_id)


def pairs_in_use(connection: Connection) -> list[int]:
    return _numbers(connection, "SELECT DISTINCT pair_id FROM memory_changes")


def log_heads(connection: Connection, memory_ids: Iterable[int]) -> list[tuple[int, str, int, LanguagePair, LogHead]]:
    """Return each pair of these memories that has a published change: memory id and name, pair id, pair and head."""
    query = f"""
        SELECT m.id, m.name, p.id, p.source_language, p.target_language, p.both_ways, p.epoch, c.position, c.stamp
        FROM memories m JOIN memory_pairs p ON p.memory_id = m.id JOIN memory_changes c ON c.pair_id = p.id
        AND c.position = (SELECT max(position) FROM memory_changes WHERE pair_id = p.id)
        WHERE m.id IN ({", ".join(map(str, memory_ids))})
    """
    return [
        (memory_id, name, pair_id, LanguagePair(source, target, both_ways), LogHead(epoch, position, stamp))
        for memory_id, name, pair_id, source, target, both_ways, epoch, position, stamp in connection.execute(query)
    ]


def read_log(connection: Connection, pair_id: int, since: int | None = None) -> list[LoggedChange]:
    """Return a pair's changes in order: all of them, or the published ones from the position `since` on."""
    condition = "" if since is None else "AND position >= :since"
    query = f"SELECT id, stamp, position, project_id FROM memory_changes WHERE pair_id = :pair {condition}"
    rows = connection.execute(f"{query} ORDER BY position", {"pair": pair_id, "since": since})
    return list(map(LoggedChange._make, rows))


def position_of(connection: Connection, pair_id: int, stamp: int) -> int | None:
    """Return where in a pair's log the published change with this stamp is."""
    query = "SELECT position FROM memory_changes WHERE pair_id = ? AND stamp = ? AND position > 0"
    return next(iter(_numbers(connection, f"{query} ORDER BY position DESC LIMIT 1", pair_id, stamp)), None)


def is_current(connection: Connection, pair_id: int, epoch: int) -> bool:
    """Tell whether a pair has been neither deleted nor purged since it had this epoch."""
    query = """
        SELECT 1 FROM memory_pairs p JOIN memory_changes ON pair_id = p.id
        WHERE p.id = ? AND epoch = ? AND position IS NOT NULL LIMIT 1
    """
    return bool(_numbers(connection, query, pair_id, epoch))


def has_changes(connection: Connection, memory_id: int) -> bool:
    query = "SELECT 1 FROM memory_pairs p JOIN memory_changes ON pair_id = p.id WHERE memory_id = ? LIMIT 1"
    return bool(_numbers(connection, query, memory_id))


def change_exists(connection: Connection, change_id: int, stamp: int) -> bool:
    return bool(_numbers(connection, "SELECT 1 FROM memory_changes WHERE id = ? AND stamp = ?", change_id, stamp))


def memories_with_hidden_changes(connection: Connection) -> list[int]:
    query = "SELECT DISTINCT memory_id FROM memory_pairs p JOIN memory_changes ON pair_id = p.id WHERE position IS NULL"
    return _numbers(connection, query)


def begin_change(connection: Connection, pair_id: int, project_id: int | None = None) -> tuple[int, int]:
    """Add a change whose entries are hidden until it is published, and return its id and stamp."""
    statement = "INSERT INTO memory_changes (pair_id, project_id) VALUES (?, ?) RETURNING id, stamp"
    change_id, stamp = connection.execute(statement, (pair_id, project_id)).fetchone()
    return change_id, stamp


def publish_change(connection: Connection, change_id: int) -> None:
    """Put a change at the end of its log, which makes its entries visible."""
    last = "SELECT coalesce(max(position), 0) FROM memory_changes WHERE pair_id = this.pair_id"
    connection.execute(f"UPDATE memory_changes AS this SET position = 1 + ({last}) WHERE id = ?", (change_id,))


def log_change(connection: Connection, pair_id: int, project_id: int | None = None) -> int:
    """Add a change that is published at once, and return its id."""
    change_id, _ = begin_change(connection, pair_id, project_id)
    publish_change(connection, change_id)
    return change_id


def hide_changes(connection: Connection, memory_id: int) -> None:
    pairs = "SELECT id FROM memory_pairs WHERE memory_id = ?"
    connection.execute(f"UPDATE memory_changes SET position = NULL WHERE pair_id IN ({pairs})", (memory_id,))


def delete_change(connection: Connection, change_id: int) -> None:
    connection.execute("DELETE FROM memory_changes WHERE id = ?", (change_id,))


def delete_hidden_changes(connection: Connection, memory_id: int) -> None:
    connection.execute(f"DELETE FROM memory_changes WHERE id IN ({HIDDEN_CHANGES})", (memory_id,))


def delete_project_changes(connection: Connection, project_id: int) -> None:
    connection.execute("DELETE FROM memory_changes WHERE project_id = ?", (project_id,))


def renew_epochs(connection: Connection, project_id: int) -> list[int]:
    """Void the indexes of the pairs that a project has written to, and return those pairs' ids."""
    pairs = "SELECT pair_id FROM memory_changes WHERE project_id = ?"
    return _numbers(
        connection, f"UPDATE memory_pairs SET epoch = random() WHERE id IN ({pairs}) RETURNING id", project_id
    )


def _numbers(connection: Connection, query: str, *values: object) -> list[int]:
    return [number for (number,) in connection.execute(query, values).fetchall()]
