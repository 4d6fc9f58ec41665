"""Giving the room of deleted text and files back to the disk."""

import sqlite3

from dragoman.library.database import Library, explaining

_WORTH_RELEASING = 1 << 20  # bytes; less is soon filled again
_PAGES_AT_ONCE = 1000
_INCREMENTAL = 2


def has_spare_room(connection: sqlite3.Connection) -> bool:
    free_pages, page_size = connection.execute("SELECT * FROM pragma_freelist_count, pragma_page_size").fetchone()
    return bool(free_pages * page_size >= _WORTH_RELEASING)


def release_space(library: Library) -> None:
    """Shrink the file a little at a time, so that other writers hardly wait. Inside a transaction it does nothing."""
    connection = library.connection
    if connection.in_transaction or not has_spare_room(connection):
        return
    with explaining(library.path):
        if connection.execute("PRAGMA auto_vacuum").fetchone()[0] != _INCREMENTAL:
            # A library that was made before format 3 must be rewritten once before it can shrink in steps.
            connection.executescript("PRAGMA auto_vacuum=INCREMENTAL; VACUUM")
        while free_pages := connection.execute("PRAGMA freelist_count").fetchone()[0]:
            with library.transaction(background=True):
                # Python's sqlite3 runs only the first step of this statement, which releases one page.
                for _ in range(min(free_pages, _PAGES_AT_ONCE)):
                    connection.execute("PRAGMA incremental_vacuum(1)").close()
        connection.execute("PRAGMA wal_checkpoint(PASSIVE)")
