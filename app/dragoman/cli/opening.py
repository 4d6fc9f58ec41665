"""The library, as a command opens it."""

from collections.abc import Iterator
from contextlib import contextmanager

from dragoman.cli.terminal import notify
from dragoman.library.database import Library


@contextmanager
def opened_library(*, writing: bool = False) -> Iterator[Library]:
    """For writing, it is first backed up if that is due."""
    with Library() as library:
        if writing:
            from dragoman.library.backups import back_up_if_due

            back_up_if_due(library, notify)
        yield library
