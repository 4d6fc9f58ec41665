"""What a front gives an operation: a context for long work, and the things that a user named."""

import os
from pathlib import Path

from dragoman.library.database import Library
from dragoman_messages.progress import Notify, Progress, no_notice, no_progress


class JobContext:
    """The library, and the ways to report to the user. Use it in a `with` block, which closes the library."""

    def __init__(self, progress: Progress = no_progress, notify: Notify = no_notice) -> None:
        self.progress, self.notify = progress, notify
        self._library: Library | None = None

    @property
    def library(self) -> Library:
        """The user's library. It opens at first use, so that work on plain files makes none."""
        self._library = self._library or Library()
        return self._library

    def __enter__(self) -> "JobContext":
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        library, self._library = self._library, None
        if library:
            library.__exit__(kind, error, None)


def file_or_name(given: str | os.PathLike[str]) -> Path | str:
    """Take what a user gave for a memory or a glossary as a file if there is one, and otherwise as a name."""
    return given if isinstance(given, str) and not Path(given).is_file() else Path(given)


def lasting_model_name(model: str) -> str:
    """Return a model's id as it is, and its path in a form that a project can use from any folder."""
    return str(Path(model).resolve()) if Path(model).exists() else model
