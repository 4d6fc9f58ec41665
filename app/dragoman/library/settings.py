"""The file settings.json, beside the library. preferences.py declares what it holds."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from dragoman_messages.errors import DragomanError
from dragoman_models.folders import home_folder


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


def read_settings() -> dict[str, object]:
    try:
        return dict(json.loads(_path().read_bytes()))
    except FileNotFoundError:
        return {}
    except (TypeError, ValueError) as error:
        raise DragomanError("library.damaged-settings", path=_path(), error=error) from error
