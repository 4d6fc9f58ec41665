"""The table `user_data`. The kinds of data that it holds are declared in user_data.py.

Releases before format 3 kept this data in settings.json. Whatever of it is found there moves into the library, and
back when an older library is restored.
"""

import json
import re
import sqlite3
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from typing import Any

from dragoman.library.preferences import changing_settings, read_settings
from dragoman_messages.errors import DragomanError

# The names in settings.json: of general data, of one project's, and of maps that have an item for each project.
_GENERAL = re.compile(r"patterns|rates|price|(words|reviews)\..+")
_OF_PROJECT = re.compile(r"(pass mark|sample\..+)\.([^.]+)")
_BY_PROJECT = ("project folders", "places")
# No earlier release reads these, and no purge would reach them in the settings.
_NOT_RETURNED = "check profile", "autocorrect", "filters", "allowed sites", "revision", "last language", "followed step"


def read_value(connection: sqlite3.Connection, name: str, project_uid: str | None) -> object:
    """Return what is stored under the name, or None."""
    query = "SELECT value FROM user_data WHERE name = ? AND project_uid IS ?"
    found = connection.execute(query, (name, project_uid)).fetchone()
    return json.loads(found[0]) if found else None


def write_value(connection: sqlite3.Connection, name: str, value: object, project_uid: str | None) -> None:
    """Store a value, or delete it with None. Nothing is kept for a project that has been removed."""
    connection.execute("DELETE FROM user_data WHERE name = ? AND project_uid IS ?", (name, project_uid))
    if value is not None:
        connection.execute(
            "INSERT INTO user_data SELECT ?1, ?2, ?3 WHERE ?1 IS NULL OR ?1 IN (SELECT uid FROM projects)",
            (project_uid, name, json.dumps(value)),
        )


def forget_reviews(connection: sqlite3.Connection, project_uid: str) -> None:
    """Delete a project's reviews, which outlive the project itself as they calibrate the flags of later ones."""
    for name, value in connection.execute("SELECT name, value FROM user_data WHERE name GLOB 'reviews.*'").fetchall():
        if isinstance(reviews := json.loads(value), dict):
            others = {key: review for key, review in reviews.items() if key.split()[:1] != [project_uid[:8]]}
            write_value(connection, name, others or None, None)


def is_in_settings() -> bool:
    """Tell whether settings.json holds data that belongs in the library."""
    return any(map(_is_user_data, read_settings()))


def take_from_settings(transaction: Callable[[], AbstractContextManager[sqlite3.Connection]]) -> None:
    """Move the user's data from settings.json into the library. It leaves the file only once it is safely there."""
    # A damaged file is reported by whatever needs a preference, and must not keep the library shut.
    with suppress(DragomanError, OSError):
        if is_in_settings():
            with changing_settings() as settings, transaction() as connection:
                for name in list(filter(_is_user_data, settings)):
                    _take(connection, name, settings.pop(name))


def return_to_settings(connection: sqlite3.Connection) -> None:
    """Copy the user's data into settings.json, before a library that has no place for it is restored."""
    returned: dict[str, Any] = {}
    for project_uid, name, value in connection.execute("SELECT project_uid, name, value FROM user_data"):
        if name in _BY_PROJECT:
            returned.setdefault(name, {})[project_uid] = json.loads(value)
        elif not name.startswith(_NOT_RETURNED):
            returned[f"{name}.{project_uid}" if project_uid else name] = json.loads(value)
    if returned:
        with changing_settings() as settings:
            settings.update(returned)


def _is_user_data(name: str) -> bool:
    return bool(name in _BY_PROJECT or _GENERAL.fullmatch(name) or _OF_PROJECT.fullmatch(name))


def _take(connection: sqlite3.Connection, name: str, value: object) -> None:
    if name in _BY_PROJECT:
        for project_uid, item in value.items() if isinstance(value, dict) else ():
            write_value(connection, name, item, project_uid)
    elif named := _OF_PROJECT.fullmatch(name):
        write_value(connection, named[1], value, named[2])
    else:
        # An earlier release that is still in use begins a new list in the file, which must not replace the library's.
        held = read_value(connection, name, None)
        if isinstance(held, list) and isinstance(value, list):
            value = held + [item for item in value if item not in held]
        elif isinstance(held, dict) and isinstance(value, dict):
            value = held | value
        write_value(connection, name, value, None)
