"""The library's format version, and bringing an older file up to it."""

import sqlite3
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from dragoman.library.file import OpenFile
from dragoman.library.upgrades.finding_codes import give_codes
from dragoman.library.upgrades.message_codes import code_reasons
from dragoman.library.upgrades.term_policies import give_term_policies
from dragoman_messages.errors import DragomanError

if TYPE_CHECKING:
    from sqlite_utils import Database

APPLICATION_ID = int.from_bytes(b"Drgm")
# The format that each earlier release writes, for going back to it.
RELEASED_FORMATS = {"0.1.0": 1, "0.2.0": 2}
_HERE = Path(__file__).parent
_RECALL_POLICY = """
    UPDATE project_policies SET policy = ?2 WHERE project_id IN (SELECT id FROM former_projects WHERE uid = ?1)
"""


def _to_format_2(database: "Database") -> None:
    _run_scripts(database.conn, "upgrades/2.sql")


def _to_format_3(database: "Database") -> None:
    _run_scripts(database.conn, "upgrades/3/*.sql")
    give_codes(database.conn)


def _to_format_4(database: "Database") -> None:
    database.execute("ALTER TABLE segments ADD COLUMN meaning_checked INTEGER NOT NULL DEFAULT 0")
    code_reasons(database)
    give_term_policies(database.conn)


def _to_format_5(database: "Database") -> None:
    _run_scripts(database.conn, "upgrades/5/*.sql")


# schema/*.sql is always the newest format. The first function here turns format 1 into format 2, and so on.
MIGRATIONS: list[Callable[["Database"], None]] = [_to_format_2, _to_format_3, _to_format_4, _to_format_5]


def newest_version() -> int:
    return len(MIGRATIONS) + 1


def version_of(connection: sqlite3.Connection, path: Path, *, or_newer: bool = False) -> int:
    """Return the file's format, or 0 if it is empty. It only reads, so a file that is refused stays untouched."""
    version, application, tables = connection.execute(
        "SELECT *, (SELECT count(*) FROM sqlite_master) FROM pragma_user_version, pragma_application_id"
    ).fetchone()
    if tables and application != APPLICATION_ID:
        raise DragomanError("library.not-a-library", path=path)
    if version > newest_version() and not or_newer:
        raise DragomanError("library.newer-format", path=path, version=version)
    return int(version)


def bring_up_to_date(library: OpenFile, policies_in_backups: Callable[[], Mapping[str, str]]) -> None:
    """Give the file the newest format.

    Call it in a transaction, with foreign keys off, as rebuilding a table would otherwise delete its children.
    """
    connection = library.connection
    # Another process may have done it meanwhile.
    version = version_of(connection, library.path)
    if not version:
        _run_scripts(connection, "schema/*.sql")
    elif version < newest_version():
        from sqlite_utils import Database

        database = Database(connection, recursive_triggers=False, execute_plugins=False)
        for reached, migration in enumerate(MIGRATIONS[version - 1 :], version + 1):
            migration(database)
            if reached == 3:
                # Until then, a removed project's policy was known only to the backups that still hold the project.
                connection.executemany(_RECALL_POLICY, policies_in_backups().items())
        if connection.execute("PRAGMA foreign_key_check").fetchone():
            raise DragomanError("library.not-upgraded", path=library.path)
    connection.execute(f"PRAGMA application_id={APPLICATION_ID}")
    connection.execute(f"PRAGMA user_version={newest_version()}")


def _run_scripts(connection: sqlite3.Connection, pattern: str) -> None:
    """Run the scripts' statements one by one, since executescript would end the transaction."""
    statement = ""
    for script in sorted(_HERE.glob(pattern)):
        for line in script.read_text(encoding="utf-8").splitlines(keepends=True):
            statement += line
            if sqlite3.complete_statement(statement):
                connection.execute(statement)
                statement = ""
