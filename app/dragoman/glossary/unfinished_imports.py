"""The table `glossary_imports`, and the marks on concepts that hide an import until it is whole.

While an import has a row there, the concepts that it added are hidden and those that it replaces still show.
"""

from collections.abc import Iterable
from sqlite3 import Connection

from dragoman.glossary.store import delete_concepts
from dragoman.library.database import Library

_UNFINISHED = "(SELECT id FROM glossary_imports)"
_DELETED_AT_ONCE = 50


def begin_import(connection: Connection, glossary_id: int) -> int:
    """Record an import as unfinished, and return its id."""
    return connection.execute("INSERT INTO glossary_imports VALUES (NULL, ?)", (glossary_id,)).lastrowid or 0


def mark_replaced(connection: Connection, import_id: int, concept_ids: Iterable[int]) -> None:
    """Mark concepts as gone from the moment that the import finishes."""
    statement = "UPDATE concepts SET replaced_by = ? WHERE id = ?"
    connection.executemany(statement, ((import_id, each) for each in concept_ids))


def finish_import(connection: Connection, import_id: int) -> None:
    connection.execute("DELETE FROM glossary_imports WHERE id = ?", (import_id,))


def with_hidden_rows(connection: Connection) -> list[int]:
    """Return the ids of the glossaries that have an unfinished import, or concepts that a finished one replaced."""
    query = "SELECT glossary_id FROM glossary_imports UNION ALL "
    query += "SELECT glossary_id FROM concepts WHERE replaced_by IS NOT NULL"
    return list({each for (each,) in connection.execute(query)})


def delete_hidden_rows(library: Library, glossary_id: int) -> None:
    """Delete what a glossary's unfinished imports added and its finished ones replaced, and forget the former."""
    is_hidden = f"added_by IN {_UNFINISHED} OR (replaced_by IS NOT NULL AND replaced_by NOT IN {_UNFINISHED})"
    query = f"SELECT id FROM concepts WHERE glossary_id = ? AND ({is_hidden})"
    ids = [each for (each,) in library.connection.execute(query, (glossary_id,))]
    for start in range(0, len(ids), _DELETED_AT_ONCE):
        with library.transaction(background=True):
            delete_concepts(library, ids[start : start + _DELETED_AT_ONCE])
    with library.transaction(background=True) as connection:
        its_imports = "FROM glossary_imports WHERE glossary_id = ?"
        statement = f"UPDATE concepts SET replaced_by = NULL WHERE replaced_by IN (SELECT id {its_imports})"
        connection.execute(statement, (glossary_id,))
        connection.execute(f"DELETE {its_imports}", (glossary_id,))
