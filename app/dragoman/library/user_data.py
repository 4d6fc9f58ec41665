"""Small data that the user would miss: word lists, patterns, rates, samples, and facts about projects.

It is kept in the library, so that backups hold it and purges reach it. Releases before format 3 kept it in
settings.json. Whatever of it is found there moves into the library, and back when an older library is restored.
"""

import json
import os
import re
import sqlite3
from contextlib import closing, suppress
from typing import Any, TypeVar

from dragoman.library.database import FILE_NAME, Library
from dragoman.library.settings import changing_settings, read_settings
from dragoman_messages.errors import DragomanError
from dragoman_models.folders import home_folder

Value = TypeVar("Value")

_PATIENCE_SECONDS = 5  # the window stores on its own thread, and must not freeze behind a purge
# The names in settings.json: of general data, of one project's, and of maps that have an item for each project.
_GENERAL = re.compile(r"patterns|rates|price|(words|reviews)\..+")
_OF_PROJECT = re.compile(r"(pass mark|sample\..+)\.([^.]+)")
_VALUE = "SELECT value FROM user_data WHERE name = ? AND project_uid IS ?"
_BY_PROJECT = ("project folders", "places")


def stored(name: str, default: Value, project_uid: str | None = None) -> Value:
    """Return what is stored under the name, if it is of the default's type."""
    if not (home_folder() / FILE_NAME).exists() and not any(map(_is_user_data, read_settings())):
        return default  # work with no project makes no library
    if os.access(home_folder(), os.W_OK):
        with Library() as library:
            found = library.connection.execute(_VALUE, (name, project_uid)).fetchone()
        value = found and json.loads(found[0])
    else:
        value = _from_read_only_folder(name, project_uid)
    return value if isinstance(value, type(default)) else default


def store(name: str, value: object, project_uid: str | None = None) -> None:
    """Store any value that JSON can hold, or delete it with None. It is not part of any caller's transaction."""
    with Library() as library:
        library.patience = _PATIENCE_SECONDS
        with library.transaction() as connection:
            _put(connection, name, value, project_uid)


def forget_reviews(connection: sqlite3.Connection, project_uid: str) -> None:
    """Delete a project's reviews, which outlive the project itself as they calibrate the flags of later ones."""
    for name, value in connection.execute("SELECT name, value FROM user_data WHERE name GLOB 'reviews.*'").fetchall():
        if isinstance(reviews := json.loads(value), dict):
            others = {key: review for key, review in reviews.items() if key.split()[:1] != [project_uid[:8]]}
            _put(connection, name, others or None, None)


def take_from_settings(library: Library) -> None:
    """Move the user's data from settings.json into the library. It leaves the file only once it is safely there."""
    # A damaged file is reported by whatever needs a preference, and must not keep the library shut.
    with suppress(DragomanError, OSError):
        if any(map(_is_user_data, read_settings())):
            with changing_settings() as settings, library.transaction() as connection:
                for name in list(filter(_is_user_data, settings)):
                    value = settings.pop(name)
                    if name in _BY_PROJECT:
                        for project_uid, item in value.items() if isinstance(value, dict) else ():
                            _put(connection, name, item, project_uid)
                    elif named := _OF_PROJECT.fullmatch(name):
                        _put(connection, named[1], value, named[2])
                    else:
                        _put(connection, name, value, None)


def return_to_settings(connection: sqlite3.Connection) -> None:
    """Copy the user's data into settings.json, before a library that has no place for it is restored."""
    returned: dict[str, Any] = {}
    for project_uid, name, value in connection.execute("SELECT project_uid, name, value FROM user_data"):
        if name in _BY_PROJECT:
            returned.setdefault(name, {})[project_uid] = json.loads(value)
        else:
            returned[f"{name}.{project_uid}" if project_uid else name] = json.loads(value)
    if returned:
        with changing_settings() as settings:
            settings.update(returned)


def _from_read_only_folder(name: str, project_uid: str | None) -> object:
    """Files can be translated without writing to the library, so its patterns and word lists must be readable too."""
    address = f"{(home_folder() / FILE_NAME).absolute().as_uri()}?immutable=1"
    # A library of an earlier format has no such table, and its data is still in the settings.
    with suppress(sqlite3.OperationalError), closing(sqlite3.connect(address, uri=True)) as connection:
        found = connection.execute(_VALUE, (name, project_uid)).fetchone()
        return found and json.loads(found[0])
    return read_settings().get(name)


def _is_user_data(name: str) -> bool:
    return bool(name in _BY_PROJECT or _GENERAL.fullmatch(name) or _OF_PROJECT.fullmatch(name))


def _put(connection: sqlite3.Connection, name: str, value: object, project_uid: str | None) -> None:
    """Nothing is kept for a project that has been removed."""
    connection.execute("DELETE FROM user_data WHERE name = ? AND project_uid IS ?", (name, project_uid))
    if value is not None:
        connection.execute(
            "INSERT INTO user_data SELECT ?1, ?2, ?3 WHERE ?1 IS NULL OR ?1 IN (SELECT uid FROM projects)",
            (project_uid, name, json.dumps(value)),
        )
