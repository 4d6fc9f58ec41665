"""The client's files, stored whole in the library."""

import time
from dataclasses import dataclass
from enum import StrEnum

from dragoman.library.database import Library
from dragoman.library.rows import insert

_PART_BYTES = 1 << 20  # each is written on its own, so that a large file never keeps the translator waiting


_NOT_IN_NAMES = str.maketrans(dict.fromkeys('<>:"/\\|?*' + "".join(map(chr, range(32))), "_"))


class Role(StrEnum):
    UNFINISHED = "unfinished"  # it is still being stored, or its import was cut short
    ORIGINAL = "original"
    PACKAGE = "package"
    REFERENCE = "reference"
    RULES = "rules"  # for segmentation


@dataclass(frozen=True, slots=True)
class StoredFile:
    id: int
    name: str


def storable(name: str) -> str:
    """A file's name may be in another encoding than the system's, as after unpacking an old archive."""
    return name.encode(errors="replace").decode()


def safe_name(name: str) -> str:
    """A name from a package or a project must not lead out of a folder, on any system."""
    return name.translate(_NOT_IN_NAMES).rstrip(". ") or "_"


def store_file(library: Library, project_id: int, name: str, data: bytes) -> int:
    """It counts only once give_role has been called, in the transaction that puts it to use."""
    now = time.time()
    with library.transaction(background=True) as connection:
        connection.execute("DELETE FROM files WHERE role = ? AND created < ?", (Role.UNFINISHED, now - 24 * 3600))
        values = {"project_id": project_id, "name": storable(name), "role": Role.UNFINISHED, "created": now}
        file_id = insert(library, "files", values)
    for number, start in enumerate(range(0, len(data), _PART_BYTES)):
        with library.transaction(background=True) as connection:
            part = data[start : start + _PART_BYTES]
            connection.execute("INSERT INTO file_parts VALUES (?, ?, ?)", (file_id, number, part))
    return file_id


def give_role(library: Library, file_id: int, role: Role) -> None:
    library.connection.execute("UPDATE files SET role = ? WHERE id = ?", (role, file_id))


def files_of(library: Library, project_id: int, role: Role) -> list[StoredFile]:
    query = "SELECT id, name FROM files WHERE project_id = ? AND role = ? ORDER BY id"
    return [StoredFile(*found) for found in library.connection.execute(query, (project_id, role))]


def file_bytes(library: Library, file_id: int) -> bytes:
    parts = library.connection.execute("SELECT data FROM file_parts WHERE file_id = ? ORDER BY number", (file_id,))
    return b"".join(data for (data,) in parts)
