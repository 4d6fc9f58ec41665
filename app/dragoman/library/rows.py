"""Single rows of any table, as mappings of their columns."""

from collections.abc import Mapping
from typing import Any

from dragoman.library.database import Library


def read_row(library: Library, table: str, row_id: int) -> dict[str, Any] | None:
    cursor = library.connection.execute(f"SELECT * FROM {table} WHERE rowid = ?", (row_id,))
    found = cursor.fetchone()
    return dict(zip([column[0] for column in cursor.description], found, strict=True)) if found else None


def insert(library: Library, table: str, values: Mapping[str, object]) -> int:
    statement = f"INSERT INTO {table} ({', '.join(values)}) VALUES ({', '.join('?' * len(values))})"
    return library.connection.execute(statement, list(values.values())).lastrowid or 0


def update(library: Library, table: str, row_id: int, values: Mapping[str, object]) -> None:
    statement = f"UPDATE {table} SET {' = ?, '.join(values)} = ? WHERE rowid = ?"
    library.connection.execute(statement, [*values.values(), row_id])
