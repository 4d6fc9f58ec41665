"""Giving the room of deleted text and files back to the disk."""

from dragoman.library.database import Library
from dragoman.library.file import explaining_errors, has_spare_room

_PAGES_AT_ONCE = 1000
_INCREMENTAL = 2


def release_space(library: Library) -> None:
    """Shrink the file a little at a time, so that other writers hardly wait. Inside a transaction it does nothing."""
    connection = library.connection
    if connection.in_transaction or not has_spare_room(connection):
        return
    with explaining_errors(library.path):
        if connection.execute("PRAGMA auto_vacuum").fetchone()[0] != _INCREMENTAL:
            # A library that was made before format 3 must be rewritten once before it can shrink in steps.
            connection.executescript("PRAGMA auto_vacuum=INCREMENTAL; VACUUM")
        while free_pages := connection.execute("PRAGMA freelist_count").fetchone()[0]:
            with library.transaction(background=True):
                # Python's sqlite3 runs only the first step of this statement, which releases one page.
                for _ in range(min(free_pages, _PAGES_AT_ONCE)):
                    connection.execute("PRAGMA incremental_vacuum(1)").close()
        connection.execute("PRAGMA wal_checkpoint(PASSIVE)")
