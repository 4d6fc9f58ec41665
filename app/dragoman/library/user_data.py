"""Every kind of small data that the user would miss, with its type and default.

It is kept in the library, so that backups hold it and purges reach it.
"""

import os
import sqlite3
from contextlib import closing, suppress
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from dragoman.library.database import Library
from dragoman.library.file import FILE_NAME
from dragoman.library.names import tidy_name
from dragoman.library.preferences import or_default, read_settings
from dragoman.library.user_data_table import is_in_settings, read_value, write_value
from dragoman_models.folders import home_folder

Value = TypeVar("Value")

_PATIENCE_SECONDS = 5  # the window stores on its own thread, and must not freeze behind a purge


@dataclass(frozen=True)
class UserData(Generic[Value]):
    name: str  # in the library, so it never changes
    default: Value

    def of(self, qualifier: str) -> "UserData[Value]":
        """Choose among the values of a kind that has several, as `WORDS.of("de")` does."""
        return UserData(f"{self.name}.{qualifier}", self.default)

    def get(self, project_uid: str | None = None) -> Value:
        """Return the stored value, or the default if there is none of the default's type."""
        return or_default(_read(self.name, project_uid), self.default)

    def set(self, value: Value | None, project_uid: str | None = None) -> None:
        """Store the value, outside any transaction of the caller's. None brings back the default."""
        with Library() as library:
            library.patience = _PATIENCE_SECONDS
            with library.transaction() as connection:
                write_value(connection, self.name, value, project_uid)


WORDS = UserData("words", list[str]())  # for each language: the words that the spelling check accepts
AUTOCORRECT = UserData("autocorrect", dict[str, str]())  # for each language: what a typed text becomes
PATTERNS = UserData("patterns", list[dict[str, Any]]())  # the user's own checks
REVIEWS = UserData("reviews", dict[str, Any]())  # for each scorer and languages: the sampled drafts that were read
FILTERS = UserData("filters", dict[str, Any]())  # by name; a project has its own too
RATES = UserData("rates", dict[str, float]())  # by match band
PRICE = UserData("price", "")  # of a new word, as it was typed
# A level for each check. A project with no client has its own, and a client's is `check_profile_of`.
CHECK_PROFILE = UserData("check profile", dict[str, str]())

# These belong to a project, and go with it.
PASS_MARK = UserData("pass mark", 99.0)  # ten penalty points in a thousand words
SAMPLE = UserData("sample", dict[str, float]())  # for each scorer: the risks of the sampled segments, by their ids
IS_REVISION = UserData("revision", False)  # the job is to revise the translation that came with the files
PROJECT_FOLDER = UserData("project folders", "")
ALLOWED_SITES = UserData("allowed sites", list[str]())  # hosts at which words are looked up without a question
LAST_SEGMENT = UserData("places", 0)  # the id of the one at which the editor was left
LAST_LANGUAGE = UserData("last language", "")  # that was open, in a project with several; the first of them stores it
FOLLOWED_STEP = UserData("followed step", 0)  # the id of the latest whose corrections all untouched drafts follow


def check_profile_of(client: str) -> UserData[dict[str, str]]:
    return CHECK_PROFILE.of(tidy_name(client).casefold())


def _read(name: str, project_uid: str | None) -> object:
    path = home_folder() / FILE_NAME
    if not path.exists() and not is_in_settings():
        return None  # work with no project makes no library
    if os.access(home_folder(), os.W_OK):
        with Library() as library:
            return read_value(library.connection, name, project_uid)
    # Files can be translated without writing to the library, so its patterns and word lists must be readable too.
    address = f"{path.absolute().as_uri()}?immutable=1"
    with suppress(sqlite3.OperationalError), closing(sqlite3.connect(address, uri=True)) as connection:
        return read_value(connection, name, project_uid)
    # A library of an earlier format has no such table, and its data is still in the settings.
    return read_settings().get(name)
