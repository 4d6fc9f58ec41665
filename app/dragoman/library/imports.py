"""How a long import into a memory or a glossary stays out of sight until it is whole.

It writes in short transactions, and its rows are hidden until one last write shows them all. It holds a lock meanwhile,
which the system frees if the process dies. So hidden rows whose lock is free are leftovers, and can be deleted.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from sqlite3 import Connection

from filelock import FileLock, Timeout

from dragoman.library.database import Library
from dragoman_messages.message import Message
from dragoman_messages.progress import Progress


@contextmanager
def hidden_import(
    library: Library,
    kind: str,
    resource_id: int,
    progress: Progress,
    with_hidden_rows: Callable[[Connection], list[int]],
    delete_hidden_rows: Callable[[Library, int], None],
) -> Iterator[None]:
    """Hold a resource's lock for an import. Leftovers in others of its kind are deleted first, and its own at the end.

    Imports into one resource take turns, so that each sees the other's entries as duplicates.
    """
    folder = library.folder / "locks"
    for other in with_hidden_rows(library.connection):
        with suppress(Timeout), FileLock(folder / f"{kind}-{other}", timeout=0):
            delete_hidden_rows(library, other)
    lock = FileLock(folder / f"{kind}-{resource_id}")
    while not lock.is_locked:
        try:
            held = lock.acquire(timeout=0.2)
        except Timeout:
            progress(Message("library.waiting-for-import"), 0, 0)
    with held:
        try:
            yield
        finally:
            if resource_id in with_hidden_rows(library.connection):
                delete_hidden_rows(library, resource_id)
