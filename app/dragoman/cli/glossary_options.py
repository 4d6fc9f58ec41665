"""What the glossary commands share."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

import typer

from dragoman.cli.terminal import notify
from dragoman.glossary import store
from dragoman.library.backups import back_up_if_due
from dragoman.library.database import Library

Json = Annotated[bool, typer.Option("--json", help="Print JSON Lines.")]


@contextmanager
def opened_library(*, writing: bool = False) -> Iterator[Library]:
    with Library() as library:
        if writing:
            back_up_if_due(library, notify)
        yield library


@contextmanager
def created(library: Library, name: str) -> Iterator[store.Glossary]:
    """The glossary of that name. One that is made here does not outlast a failure to put anything in it."""
    with library.transaction():
        existing = store.find_glossary(library, name)
        glossary = existing or store.create_glossary(library, name)
    try:
        yield glossary
    except BaseException:
        if not existing and not store.size_of(library, glossary.id).concepts:
            store.delete_glossary(library, glossary.id)
        raise


def entries_counted(count: int) -> str:
    return f"{count:,} {'entry' if count == 1 else 'entries'}"
