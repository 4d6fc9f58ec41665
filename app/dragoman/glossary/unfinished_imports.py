"""The table `glossary_imports`, and the marks on concepts that hide an import until it is whole.

While an import has a row there, the concepts that it added are hidden and those that it replaces still show.
"""

from collections.abc import Iterable
from sqlite3 import Connection

_UNFINISHED = "(SELECT id FROM glossary_imports)"


def begin_import(connection: Connection, glossary_id: int) -> int:
    """Record an import as unfinished, and return its id."""
    return connection.execute("INSERT INTO glossary_imports VALUES (NULL, ?)", (glossary_id,)).lastrowid or 0


def mark_replaced(connection: Connection, import_id: int, concept_ids: Iterable[int]) -> None:
    """Mark concepts as gone from the moment that the import finishes."""
    statement = "UPDATE concepts SET replaced_by = ? WHERE id = ?"
    connection.executemany(statement, ((import_id, each) for each in concept_ids))


def finish_import(connection: Connection, import_id: int) -> None:
    connection.execute("DELETE FROM glossary_imports WHERE id = ?", (import_id,))


def leftover_concepts(connection: Connection) -> list[int]:
    """Return the ids of the concepts that finished imports replaced, and of those that unfinished ones added."""
    queries = (
        f"SELECT id FROM concepts WHERE replaced_by IS NOT NULL AND replaced_by NOT IN {_UNFINISHED}",
        "SELECT id FROM concepts WHERE glossary_id IN (SELECT glossary_id FROM glossary_imports) "
        f"AND added_by IN {_UNFINISHED}",
    )
    return [concept_id for query in queries for (concept_id,) in connection.execute(query)]


def abandon_imports(connection: Connection) -> None:
    """Forget every unfinished import, once the concepts that it added are deleted."""
    connection.execute(f"UPDATE concepts SET replaced_by = NULL WHERE replaced_by IN {_UNFINISHED}")
    connection.execute("DELETE FROM glossary_imports")
