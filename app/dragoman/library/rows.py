"""Rows of any table as mappings of their columns, and messages as a column holds them.

sqlite-utils would do the rows, but importing it adds 70 ms to a command.
"""

import json
import sqlite3
from collections import namedtuple
from collections.abc import Iterator, Mapping
from functools import cache, lru_cache
from typing import Any

from dragoman.library.database import Library
from dragoman_messages.message import Message, from_json, to_json, verbatim

_PACKED = '{"text":'


def named_rows(cursor: sqlite3.Cursor) -> Iterator[dict[str, Any]]:
    """Give all of a query's rows, each by the names of its columns."""
    names = [column[0] for column in cursor.description]
    return (dict(zip(names, values, strict=True)) for values in cursor.fetchall())


def named_tuples(cursor: sqlite3.Cursor) -> Iterator[Any]:
    """Give all of a query's rows with their columns as attributes. For many rows, it is quicker than `named_rows`."""
    return map(_tuple_class(tuple(column[0] for column in cursor.description))._make, cursor.fetchall())


@cache
def _tuple_class(names: tuple[str, ...]) -> Any:
    return namedtuple("Columns", names)


def read_row(library: Library, table: str, row_id: int) -> dict[str, Any] | None:
    return next(named_rows(library.connection.execute(f"SELECT * FROM {table} WHERE rowid = ?", (row_id,))), None)


def insert(library: Library, table: str, values: Mapping[str, object]) -> int:
    """Insert a row and return its id."""
    statement = f"INSERT INTO {table} ({', '.join(values)}) VALUES ({', '.join('?' * len(values))})"
    return library.connection.execute(statement, list(values.values())).lastrowid or 0


def update(library: Library, table: str, row_id: int, values: Mapping[str, object]) -> None:
    statement = f"UPDATE {table} SET {' = ?, '.join(values)} = ? WHERE rowid = ?"
    library.connection.execute(statement, [*values.values(), row_id])


def delete(library: Library, table: str, row_id: int) -> None:
    library.connection.execute(f"DELETE FROM {table} WHERE rowid = ?", (row_id,))


def pack_message(message: str) -> str:
    """Return a message as a column holds it: as JSON if it has a code, and otherwise as its words."""
    stored = to_json(message)
    if isinstance(stored, str):
        if not stored.startswith(_PACKED):
            return stored
        stored = {"text": stored, "code": ""}
    return json.dumps(stored, ensure_ascii=False, separators=(",", ":"))


@lru_cache(maxsize=1024)
def unpack_message(packed: str) -> Message:
    """Return the message that `pack_message` was given, or the English that an earlier format holds."""
    return from_json(json.loads(packed)) if packed.startswith(_PACKED) else verbatim(packed)
