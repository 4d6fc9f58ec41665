"""The open library file."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from dragoman_models.folders import home_folder


class Library:
    """One connection, for one thread. Other threads and processes open their own."""

    def __init__(self, folder: Path | None = None) -> None:
        self.folder = folder or home_folder()
        self.folder.mkdir(parents=True, exist_ok=True)
        self.connection = sqlite3.connect(self.folder / "library.sqlite", isolation_level=None, timeout=30)
        self.connection.executescript("PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA foreign_keys=ON")
        if not self.connection.execute("PRAGMA user_version").fetchone()[0]:
            scripts = sorted((Path(__file__).parent / "schema").glob("*.sql"))
            schema = "\n".join(script.read_text(encoding="utf-8") for script in scripts)
            self.connection.executescript(f"BEGIN IMMEDIATE; {schema}; PRAGMA user_version=1; COMMIT")

    @property
    def index_folder(self) -> Path:
        """Search indexes, which can always be rebuilt."""
        return self.folder / "indexes"

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """All or nothing, and on disk when it ends. Inside another transaction it is part of that one."""
        if self.connection.in_transaction:
            yield self.connection
            return
        self.connection.execute("BEGIN IMMEDIATE")
        with self.connection:
            yield self.connection

    def close(self) -> None:
        self.connection.close()
