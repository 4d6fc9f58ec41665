"""The index folder. Each file gets a new name and is never replaced, as Windows forbids that of a mapped one."""

import os
import time
from contextlib import suppress
from pathlib import Path

from dragoman.library.database import Library
from dragoman.memory.changes import pairs_in_use, pairs_of_memory

_ABANDONED_AFTER_SECONDS = 3600


def index_files(library: Library, pair_id: int, side: str = "*") -> list[Path]:
    return list(library.index_folder.glob(f"memory-{pair_id}-{side}-*.index"))


def new_index_file(library: Library, pair_id: int, side: str) -> Path:
    return library.index_folder / f"memory-{pair_id}-{side}-{os.urandom(6).hex()}.index"


def reference_stem(library: Library, project_uid: str, file_id: int) -> Path:
    """Return the path, less its ending, of the index of a project's reference file."""
    return library.index_folder / f"reference-{project_uid}-{file_id}"


def discard_references(library: Library, project_uid: str, file_id: int | None = None) -> None:
    """Delete the index of one of a project's reference files, or those of all."""
    for path in library.index_folder.glob(f"reference-{project_uid}-{file_id or '*'}-*"):
        discard(path)


def discard_memory_indexes(library: Library, memory_id: int) -> None:
    discard_pair_indexes(library, pairs_of_memory(library.connection, memory_id))


def discard_pair_indexes(library: Library, pair_ids: list[int]) -> None:
    for pair_id in pair_ids:
        for path in index_files(library, pair_id):
            discard(path)


def discard(path: Path) -> None:
    # Windows keeps a file that another process has mapped. Its stamps are void by then, and a later sweep takes it.
    with suppress(OSError):
        path.unlink()


def sweep(library: Library) -> None:
    """Delete the index files of memories that are gone, and those that a killed process left half written."""
    paths = list(library.index_folder.glob("memory-*"))
    pairs = set(map(str, pairs_in_use(library.connection)))
    for path in paths:
        with suppress(OSError):
            abandoned = path.suffix == ".part" and time.time() - path.stat().st_mtime > _ABANDONED_AFTER_SECONDS
            if abandoned or path.name.split("-")[1] not in pairs:
                path.unlink()
