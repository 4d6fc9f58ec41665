"""The copies of documents that other programs are given to show. They hold clients' text, so none outlasts its use."""

import os
import shutil
from contextlib import suppress
from pathlib import Path

from dragoman.formats.unfinished import clear_abandoned, unfinished_path
from dragoman.library.database import Library
from dragoman_messages.errors import DragomanError


def copies_folder(library: Library) -> Path:
    return library.folder / "copies"


def new_copies_folder(library: Library) -> Path:
    """Return a name for a folder of this process's copies. Whoever first writes there makes it."""
    return unfinished_path(copies_folder(library))


def erase_copies(folder: Path) -> None:
    """Erase a folder of copies, and those beside it that ended processes have left."""
    for holder, _, names in os.walk(folder.parent) if os.name == "nt" else ():
        # Windows deletes no file that is read-only.
        for name in names:
            with suppress(OSError):
                Path(holder, name).chmod(0o600)
    shutil.rmtree(folder, ignore_errors=True)
    clear_abandoned(folder.parent)


def erase_all_copies(library: Library) -> None:
    """Erase every copy, also of a window that is open. It fails if another program holds on to one."""
    for folder in list(copies_folder(library).glob(".dragoman-*")):
        erase_copies(folder)
    if held := next(filter(Path.is_file, copies_folder(library).rglob("*")), None):
        raise DragomanError("pages.copy-in-use", name=held.name)
