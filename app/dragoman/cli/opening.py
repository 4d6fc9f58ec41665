"""The library, as a command opens it."""

from collections.abc import Iterator
from contextlib import contextmanager

from dragoman.cli.terminal import notify
from dragoman.library.database import Library


@contextmanager
def opened_library(*, writing: bool = False) -> Iterator[Library]:
    """For writing, it is first cleared out, and backed up if that is due."""
    with Library() as library:
        if writing:
            from dragoman.projects.upkeep import keep_up

            keep_up(library, notify)
        yield library
