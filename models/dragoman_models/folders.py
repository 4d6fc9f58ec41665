"""Where the user's data and models live."""

import os
from pathlib import Path

from platformdirs import user_data_path


def home_folder() -> Path:
    """Return the folder of the library, its backups and indexes, and the settings."""
    return _folder("DRAGOMAN_HOME", "home")


def models_folder() -> Path:
    return _folder("DRAGOMAN_MODELS", "models")


def gpu_folder() -> Path:
    return models_folder() / "gpu"


def _folder(variable: str, name: str) -> Path:
    chosen = os.environ.get(variable)
    return Path(chosen).expanduser().absolute() if chosen else user_data_path("Dragoman", appauthor=False) / name
