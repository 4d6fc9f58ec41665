"""The open library file."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import TracebackType
from typing import Any, Self

from dragoman.library.migrations import bring_up_to_date, newest_version, version_of
from dragoman_messages.errors import DragomanError
from dragoman_models.folders import home_folder

FILE_NAME = "library.sqlite"
PATIENCE_SECONDS = 120  # a purge rewrites the whole file, and other writers wait for it
GAP_SECONDS = 0.002  # between the batches of long work: enough for a waiting writer to get in

_DAMAGED = "is damaged; bring back a backup with dragoman library restore"
_CAUSES = {
    sqlite3.SQLITE_FULL: "could not be saved, as the disk is full; all earlier work is safe",
    sqlite3.SQLITE_IOERR: "could not be read or saved; the disk may be full or failing",
    sqlite3.SQLITE_BUSY: "is kept busy by another program; try again when that has finished",
    sqlite3.SQLITE_READONLY: "is read-only",
    sqlite3.SQLITE_CANTOPEN: "cannot be opened; check that its folder can be written to",
    sqlite3.SQLITE_CORRUPT: _DAMAGED,
    sqlite3.SQLITE_NOTADB: _DAMAGED,
}


class Library:
    """One connection, for one thread. Other threads and processes open their own."""

    def __init__(self, folder: Path | None = None, file_name: str = FILE_NAME, *, as_it_is: bool = False) -> None:
        """`as_it_is` is for a backup: the file is neither made nor upgraded, and reading leaves it unchanged."""
        self.patience: float = PATIENCE_SECONDS  # how long a transaction waits for another writer
        self.folder = folder or home_folder()
        self.path = self.folder / file_name
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.kept: dict[str, Any] = {}  # what is slow to open and stays open with the library, such as search indexes
        self._next_turn = 0.0
        with explaining(self.path):
            address = f"{self.path.absolute().as_uri()}?mode=rw" if as_it_is else self.path
            self.connection = sqlite3.connect(address, isolation_level=None, timeout=PATIENCE_SECONDS, uri=as_it_is)
            try:
                self.version = version_of(self.connection, self.path)
                self.connection.executescript(
                    "PRAGMA synchronous=FULL; PRAGMA checkpoint_fullfsync=ON; PRAGMA secure_delete=ON;"
                    "PRAGMA journal_size_limit=33554432; PRAGMA cache_size=-32768"
                )
                if not as_it_is:
                    self._prepare()
                self.connection.execute("PRAGMA foreign_keys=ON")
            except BaseException:
                self.connection.close()
                raise

    @property
    def index_folder(self) -> Path:
        """Search indexes, which can always be rebuilt."""
        return self.folder / "indexes"

    @contextmanager
    def transaction(self, *, background: bool = False) -> Iterator[sqlite3.Connection]:
        """All or nothing, and on disk when it ends. Inside another transaction it is part of that one.

        A background one is a batch of long work. It leaves a gap for the translator's edits, and does not wait for the
        disk: it survives a crash of the program, and a power cut may take it back whole.
        """
        if self.connection.in_transaction:
            yield self.connection
            return
        with explaining(self.path):
            if background:
                time.sleep(max(0, self._next_turn - time.monotonic()))
                self.connection.execute("PRAGMA synchronous=NORMAL")
            try:
                self._execute_when_free("BEGIN IMMEDIATE")
                yield self.connection
                self.connection.commit()
            finally:
                self.connection.rollback()
                if background:
                    self.connection.execute("PRAGMA synchronous=FULL")
                    self._next_turn = time.monotonic() + GAP_SECONDS

    @contextmanager
    def snapshot(self) -> Iterator[None]:
        """Reads that all see one state of the library, whatever other processes write meanwhile."""
        if self.connection.in_transaction:
            yield
            return
        self.connection.execute("BEGIN")
        try:
            yield
        finally:
            self.connection.rollback()

    def close(self) -> None:
        self.kept.clear()
        self.connection.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: TracebackType | None) -> None:
        self.close()
        if isinstance(error, sqlite3.Error | UnicodeEncodeError):
            with explaining(self.path):
                raise error

    def _prepare(self) -> None:
        from dragoman.library.user_data import take_from_settings

        if not self.version:
            self._execute_when_free("PRAGMA auto_vacuum=INCREMENTAL")
        self._execute_when_free("PRAGMA journal_mode=WAL")
        bring_up_to_date(self, self.version)
        self.version = newest_version()
        if self.path == home_folder() / FILE_NAME:
            take_from_settings(self)

    def _execute_when_free(self, statement: str) -> None:
        # SQLite's own waiting naps for up to 100 ms at a time, and would miss the gaps between background batches.
        deadline = time.monotonic() + self.patience
        self.connection.execute("PRAGMA busy_timeout=0")
        try:
            while True:
                try:
                    self.connection.execute(statement)
                    return
                except sqlite3.OperationalError as error:
                    # Waiting cannot help a connection that is in the middle of reading an older state.
                    will_pass = error.sqlite_errorcode in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_BUSY_RECOVERY)
                    if not will_pass or time.monotonic() > deadline:
                        raise
                time.sleep(0.0005)
        finally:
            self.connection.execute(f"PRAGMA busy_timeout={PATIENCE_SECONDS * 1000}")


@contextmanager
def explaining(path: Path) -> Iterator[None]:
    """Turn trouble with the file or the disk into a plain message. A fault in a query stays what it is."""
    try:
        yield
    except UnicodeEncodeError as error:
        raise DragomanError(f"the text {error.object[:60]!r} is not valid Unicode, and was not saved") from error
    except sqlite3.Error as error:
        if cause := _CAUSES.get(getattr(error, "sqlite_errorcode", 0) & 0xFF):
            raise DragomanError(f"{path} {cause}") from error
        raise
