"""What holds for the library's file and for its backups alike: its name, its condition, and trouble with it."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Protocol

from dragoman_messages.errors import DragomanError

FILE_NAME = "library.sqlite"

_WORTH_RELEASING = 1 << 20  # bytes; less is soon filled again
_CAUSES = {
    sqlite3.SQLITE_FULL: "library.disk-full",
    sqlite3.SQLITE_IOERR: "library.disk-failing",
    sqlite3.SQLITE_BUSY: "library.busy",
    sqlite3.SQLITE_READONLY: "library.read-only",
    sqlite3.SQLITE_CANTOPEN: "library.cannot-open",
    sqlite3.SQLITE_CORRUPT: "library.damaged",
    sqlite3.SQLITE_NOTADB: "library.damaged",
}


class OpenFile(Protocol):
    """A `Library`, as the modules see it that opening one depends on."""

    connection: sqlite3.Connection
    folder: Path
    path: Path


@contextmanager
def explaining_errors(path: Path) -> Iterator[None]:
    """Turn trouble with the file or the disk into a plain message. A fault in a query stays what it is."""
    try:
        yield
    except UnicodeEncodeError as error:
        raise DragomanError("library.invalid-unicode", text=repr(error.object[:60])) from error
    except sqlite3.Error as error:
        if code := _CAUSES.get(getattr(error, "sqlite_errorcode", 0) & 0xFF):
            raise DragomanError(code, path=path) from error
        raise


def is_sound(connection: sqlite3.Connection) -> bool:
    """Tell whether the file is a database without damage."""
    try:
        return bool(connection.execute("PRAGMA quick_check(1)").fetchone()[0] == "ok")
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorcode & 0xFF not in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
            raise
        return False


def has_spare_room(connection: sqlite3.Connection) -> bool:
    """Tell whether enough of the file is unused for shrinking it to be worth while."""
    free_pages, page_size = connection.execute("SELECT * FROM pragma_freelist_count, pragma_page_size").fetchone()
    return bool(free_pages * page_size >= _WORTH_RELEASING)
