"""The library's format version, and bringing an older file up to it."""

import sqlite3
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from dragoman_messages.errors import DragomanError

if TYPE_CHECKING:
    from sqlite_utils import Database

    from dragoman.library.database import Library

APPLICATION_ID = int.from_bytes(b"Drgm")
# The format that each earlier release writes, for going back to it.
RELEASED_FORMATS = {"0.1.0": 1, "0.2.0": 2}
_HERE = Path(__file__).parent


def _to_format_2(database: "Database") -> None:
    for statement in _statements([_HERE / "upgrades" / "2.sql"]):
        database.execute(statement)


def _to_format_3(database: "Database") -> None:
    from dragoman.library.upgrades.finding_codes import give_codes

    for statement in _statements(sorted((_HERE / "upgrades" / "3").glob("*.sql"))):
        database.execute(statement)
    give_codes(database.conn)


# schema/*.sql is always the newest format. The first function here turns format 1 into format 2, and so on.
MIGRATIONS: list[Callable[["Database"], None]] = [_to_format_2, _to_format_3]


def newest_version() -> int:
    return len(MIGRATIONS) + 1


def version_of(connection: sqlite3.Connection, path: Path, *, or_newer: bool = False) -> int:
    """0 for an empty file. It only reads, so a file that is refused stays untouched."""
    version, application, tables = connection.execute(
        "SELECT *, (SELECT count(*) FROM sqlite_master) FROM pragma_user_version, pragma_application_id"
    ).fetchone()
    if tables and application != APPLICATION_ID:
        raise DragomanError(f"{path} is not a Dragoman library")
    if version > newest_version() and not or_newer:
        raise DragomanError(f"{path} was saved by a newer Dragoman (format {version}); upgrade Dragoman to open it")
    return int(version)


def bring_up_to_date(library: "Library", version: int) -> None:
    """In one transaction, and with foreign keys off, as rebuilding a table would otherwise delete its children."""
    if version == newest_version():
        return
    if version:
        from dragoman.library.backups import Occasion, back_up

        back_up(library, Occasion.BEFORE_UPGRADE)
    with library.transaction() as connection:
        # Another process may have done it meanwhile.
        if version := version_of(connection, library.path):
            _migrate(connection, version, library.path)
            if version < 3:
                from dragoman.library.upgrades.term_policies import give_term_policies

                _recall_policies(library)
                give_term_policies(connection)
        else:
            for statement in _statements(sorted((_HERE / "schema").glob("*.sql"))):
                connection.execute(statement)
        connection.execute(f"PRAGMA application_id={APPLICATION_ID}")
        connection.execute(f"PRAGMA user_version={newest_version()}")


def _migrate(connection: sqlite3.Connection, version: int, path: Path) -> None:
    if pending := MIGRATIONS[version - 1 :]:
        from sqlite_utils import Database

        database = Database(connection, recursive_triggers=False, execute_plugins=False)
        for migration in pending:
            migration(database)
        if connection.execute("PRAGMA foreign_key_check").fetchone():
            raise DragomanError(f"{path} could not be upgraded, and was left as it was")


def _recall_policies(library: "Library") -> None:
    """Before format 3, the policy of a removed project is known only to the backups that still hold the project."""
    from dragoman.library.backups import latest_policies

    library.connection.executemany(
        "UPDATE project_policies SET policy = ?2 WHERE project_id IN (SELECT id FROM former_projects WHERE uid = ?1)",
        latest_policies(library.folder).items(),
    )


def _statements(scripts: list[Path]) -> Iterator[str]:
    """Statement by statement, since executescript would end the transaction."""
    statement = ""
    for script in scripts:
        for line in script.read_text(encoding="utf-8").splitlines(keepends=True):
            statement += line
            if sqlite3.complete_statement(statement):
                yield statement
                statement = ""
