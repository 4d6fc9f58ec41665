"""Putting a result on disk: whole or not at all, and over no file unasked."""

import itertools
import os
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from dragoman.formats.reading import naming
from dragoman.formats.unfinished import unfinished_path
from dragoman_messages.errors import DragomanError
from dragoman_models.folders import home_folder


def free_name(wanted: Path, taken: Collection[Path] = (), *, is_folder: bool = False) -> Path:
    """Return the name if it is free, or else the first free one of manual.de (2).docx, manual.de (3).docx..."""
    stem, suffix = (wanted.name, "") if is_folder else (wanted.stem, wanted.suffix)
    numbered = (wanted.with_name(f"{stem} ({number}){suffix}") for number in itertools.count(2))
    return next(path for path in itertools.chain([wanted], numbered) if path not in taken and not os.path.lexists(path))


def check_writable(path: Path, *, replace: bool) -> None:
    """Refuse now what saving would refuse, before the work that would be lost."""
    with naming(path):
        if path.is_dir():
            raise DragomanError("formats.output-is-folder")
        if path.exists() and not path.is_file():
            raise DragomanError("formats.output-is-device")
        if path.name.startswith("library.sqlite") and path.parent.resolve() == home_folder().resolve():
            raise DragomanError("formats.output-is-library")
        if os.path.lexists(path) and not replace:
            raise DragomanError("formats.output-exists")
        if path.exists() and (_is_held_by_office(path) or not path.stat().st_mode & 0o200):
            raise DragomanError("formats.output-in-use")
        folder = next(parent for parent in path.absolute().parents if parent.exists())
        if not folder.is_dir() or not os.access(folder, os.W_OK):
            raise DragomanError("formats.folder-not-writable", folder=folder)


@contextmanager
def saving(path: Path, *, replace: bool = False) -> Iterator[BinaryIO]:
    """Open a temporary file beside the path, which takes the path's name once it is complete and on disk."""
    check_writable(path, replace=replace)
    temporary = unfinished_path(path.parent)
    try:
        with naming(path):
            path.parent.mkdir(parents=True, exist_ok=True)
            with temporary.open("xb") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
        # Another program may have made the file meanwhile.
        check_writable(path, replace=replace)
        with naming(path):
            try:
                if path.exists():
                    temporary.chmod(path.stat().st_mode)
                temporary.replace(path)
            except PermissionError as error:
                raise DragomanError("formats.output-in-use") from error
    finally:
        temporary.unlink(missing_ok=True)


def save_bytes(path: Path, data: bytes, *, replace: bool = False) -> None:
    with saving(path, replace=replace) as file:
        file.write(data)


def _is_held_by_office(path: Path) -> bool:
    # Word shortens a long name by up to two characters in its lock file's name.
    locks = [f".~lock.{path.name}#", *(f"~${path.name[skip:]}" for skip in range(3))]
    return any(os.path.lexists(path.with_name(lock)) for lock in locks)
