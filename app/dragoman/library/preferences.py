"""Every preference, with its type and default. They are stored in settings.json; users' data is in the library."""

import getpass
import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from copy import copy
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, TypeVar

from dragoman_messages.errors import DragomanError
from dragoman_models.folders import home_folder

Value = TypeVar("Value")


@dataclass(frozen=True)
class Preference(Generic[Value]):
    key: str  # in the file, so it never changes
    default: Value

    def get(self) -> Value:
        """Return the stored value, or the default if there is none of the default's type."""
        return or_default(read_settings().get(self.key), self.default)

    def set(self, value: Value | None) -> None:
        """Store the value. None brings back the default."""
        with changing_settings() as settings:
            settings[self.key] = value


AUTHOR = Preference("author", "")
THEME = Preference("theme", "")  # empty to follow the system
TEXT_SIZE = Preference("text size", 11)
MINIMUM_MATCH = Preference("minimum match", 60)
LIVE_DRAFTS = Preference("live drafts", True)
COMPLETION = Preference("completion", True)
ALIGNED_WORDS = Preference("aligned words", True)
TYPOGRAPHIC_QUOTES = Preference("typographic quotes", True)
VISIBLE_SPACES = Preference("visible spaces", False)
WORD_ORIGINS = Preference("word origins", True)
EXAMPLES_BY_MEANING = Preference("examples by meaning", True)
LOOK_UP_ADDRESSES = Preference("look-up addresses", list[str]())
SHORTCUT_PRESET = Preference("shortcut preset", "")
SHORTCUTS = Preference("shortcuts", dict[str, str]())  # the user's own keys, by the action's name
SCORER = Preference("scorer", "")  # a COMET model's id, or empty for the built-in one
MISSED_SHARE = Preference("missed_share", 0.0)  # 0 for the default
SERVER = Preference("server", dict[str, str]())

# What Dragoman remembers by itself.
TARGET_LANGUAGE = Preference("target language", "")
PRETRANSLATE = Preference("pre-translate", True)
LAST_FOLDER = Preference("folder", "")
WINDOW_GEOMETRY = Preference("window", "")
PANEL_LAYOUT = Preference("panels", "")
ADVICE_GIVEN = Preference("advice given", list[str]())
MODEL_SPEEDS = Preference("speeds", dict[str, float]())  # characters of source a second, by the model's id


def author() -> str:
    """Return the name on this user's edits, comments and memory entries."""
    if name := AUTHOR.get():
        return name
    with suppress(KeyError, OSError):
        return getpass.getuser()
    return "translator"


def or_default(stored: Any, default: Value) -> Value:
    """Return a stored value if it has the default's type, and otherwise the default. 95 and 95.0 are one number."""
    if type(default) is float and type(stored) is int:
        stored = float(stored)
    elif type(default) is int and type(stored) is float and stored.is_integer():
        stored = int(stored)
    return stored if type(stored) is type(default) else copy(default)


def read_settings() -> dict[str, object]:
    try:
        return dict(json.loads(_path().read_bytes()))
    except FileNotFoundError:
        return {}
    except (TypeError, ValueError) as error:
        raise DragomanError("library.damaged-settings", path=_path(), error=error) from error


@contextmanager
def changing_settings() -> Iterator[dict[str, object]]:
    """Give all settings to be changed in place, and save them afterwards. Other writers wait meanwhile."""
    from filelock import FileLock

    from dragoman.formats.saving import save_bytes

    home_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
    with FileLock(_path().with_suffix(".lock")):
        settings = read_settings()
        yield settings
        kept = {name: value for name, value in settings.items() if value is not None}
        save_bytes(_path(), json.dumps(kept, ensure_ascii=False, indent=2).encode(), replace=True)
        _path().chmod(0o600)  # on a system with no keyring, it holds a server's key


def _path() -> Path:
    return home_folder() / "settings.json"
