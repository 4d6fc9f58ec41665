"""The open library file."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import TracebackType
from typing import Any, Self

from dragoman.library import backups, migrations, user_data_table
from dragoman.library.file import FILE_NAME as FILE_NAME
from dragoman.library.file import explaining_errors, has_spare_room
from dragoman_messages.errors import DragomanError
from dragoman_models.folders import home_folder

PATIENCE_SECONDS = 120  # a purge rewrites the whole file, and other writers wait for it
GAP_SECONDS = 0.002  # between the batches of long work: enough for a waiting writer to get in
_PAGES_AT_ONCE = 1000
_INCREMENTAL = 2  # a value of PRAGMA auto_vacuum


class Library:
    """An open connection to the library, for one thread. Other threads and processes open their own."""

    def __init__(self, folder: Path | None = None, file_name: str = FILE_NAME, *, as_it_is: bool = False) -> None:
        """Open the file, making or upgrading it. With `as_it_is`, as for a backup, it is left unchanged."""
        self.patience: float = PATIENCE_SECONDS  # how long a transaction waits for another writer
        self.folder = folder or home_folder()
        self.path = self.folder / file_name
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.kept: dict[str, Any] = {}  # what is slow to open and stays open with the library, such as search indexes
        self._next_turn = 0.0
        with explaining_errors(self.path):
            address = f"{self.path.absolute().as_uri()}?mode=rw" if as_it_is else self.path
            self.connection = sqlite3.connect(address, isolation_level=None, timeout=PATIENCE_SECONDS, uri=as_it_is)
            try:
                self.version = migrations.version_of(self.connection, self.path)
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
        """The folder of the search indexes, which can always be rebuilt."""
        return self.folder / "indexes"

    @contextmanager
    def transaction(self, *, background: bool = False) -> Iterator[sqlite3.Connection]:
        """Make the block's changes all or nothing, and on disk at its end. It joins a transaction that is open.

        A background one is a batch of long work. It leaves a gap for the translator's edits, and does not wait for the
        disk: it survives a crash of the program, and a power cut may take it back whole.
        """
        if self.connection.in_transaction:
            yield self.connection
            return
        with explaining_errors(self.path):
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
        """Make all reads in the block see one state of the library, whatever other processes write meanwhile."""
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
            with explaining_errors(self.path):
                raise error

    def _prepare(self) -> None:
        """Make or upgrade the file, and take in what an earlier release kept in settings.json."""
        if not self.version:
            self._execute_when_free("PRAGMA auto_vacuum=INCREMENTAL")
        self._execute_when_free("PRAGMA journal_mode=WAL")
        if self.version < migrations.newest_version():
            if self.version:
                backups.back_up(self, backups.Occasion.BEFORE_UPGRADE)
            with self.transaction():
                migrations.bring_up_to_date(self, lambda: backups.latest_policies(self.folder))
            self.version = migrations.newest_version()
        if self.path == home_folder() / FILE_NAME:
            user_data_table.take_from_settings(self.transaction)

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


def open_backup(path: Path) -> Library:
    """Open a backup in its own format."""
    backup = Library(path.parent, path.name, as_it_is=True)
    if not backup.version:
        backup.close()
        raise DragomanError("library.not-a-backup", path=path)
    return backup


def release_space(library: Library) -> None:
    """Give unused room back to the disk bit by bit, so that writers hardly wait. In a transaction, do nothing."""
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
