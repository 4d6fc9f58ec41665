"""The client's files, stored whole in the library."""

import time
from dataclasses import dataclass
from enum import StrEnum

from dragoman.library.database import Library
from dragoman.library.rows import delete, insert

_PART_BYTES = 1 << 20  # each is written on its own, so that a large file never keeps the translator waiting
_NOT_IN_NAMES = str.maketrans(dict.fromkeys('<>:"/\\|?*' + "".join(map(chr, range(32))), "_"))


class ExportKind(StrEnum):
    """The files that a project can write."""

    DELIVERY = "delivery"  # each document in its own format, and a return package for those that came in a package
    DOCUMENTS = "documents"  # each document in its own format, even those of a package
    XLIFF = "xliff"
    REVIEW = "review"  # a two-column Word table
    TMX = "tmx"  # the confirmed segments of this job alone
    REFERENCES = "references"


class FileRole(StrEnum):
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
    """Return a file's name as valid Unicode. It may be in another encoding, as after unpacking an old archive."""
    return name.encode(errors="replace").decode()


def safe_name(name: str) -> str:
    """Return a name from a package or a project in a form that leads out of no folder, on any system."""
    return name.translate(_NOT_IN_NAMES).rstrip(". ") or "_"


def store_file(library: Library, project_id: int, name: str, data: bytes) -> int:
    """Store a file and return its id. It counts only once the transaction that puts it to use calls `give_role`."""
    now = time.time()
    with library.transaction(background=True) as connection:
        connection.execute("DELETE FROM files WHERE role = ? AND created < ?", (FileRole.UNFINISHED, now - 24 * 3600))
        values = {"project_id": project_id, "name": storable(name), "role": FileRole.UNFINISHED, "created": now}
        file_id = insert(library, "files", values)
    for number, start in enumerate(range(0, len(data), _PART_BYTES)):
        with library.transaction(background=True) as connection:
            part = data[start : start + _PART_BYTES]
            connection.execute("INSERT INTO file_parts VALUES (?, ?, ?)", (file_id, number, part))
    return file_id


def give_role(library: Library, file_id: int, role: FileRole) -> None:
    library.connection.execute("UPDATE files SET role = ? WHERE id = ?", (role, file_id))


def delete_file(library: Library, file_id: int, role: FileRole) -> None:
    """Delete a file, with any document that is made from it, if it has this role."""
    library.connection.execute("DELETE FROM files WHERE id = ? AND role = ?", (file_id, role))


def files_of(library: Library, project_id: int, role: FileRole) -> list[StoredFile]:
    query = "SELECT id, name FROM files WHERE project_id = ? AND role = ? ORDER BY id"
    return [StoredFile(*found) for found in library.connection.execute(query, (project_id, role))]


def file_bytes(library: Library, file_id: int) -> bytes:
    parts = library.connection.execute("SELECT data FROM file_parts WHERE file_id = ? ORDER BY number", (file_id,))
    return b"".join(data for (data,) in parts)


def delete_gradually(library: Library, file_id: int) -> None:
    """Delete a file and its document a little at a time, so that other writers hardly wait."""
    for table, column, count in (("segments", "document_id", 500), ("file_parts", "file_id", 4)):
        some = f"DELETE FROM {table} WHERE rowid IN (SELECT rowid FROM {table} WHERE {column} = ? LIMIT {count})"
        deleted = True
        while deleted:
            with library.transaction(background=True) as connection:
                deleted = connection.execute(some, (file_id,)).rowcount > 0
    with library.transaction(background=True):
        delete(library, "files", file_id)
