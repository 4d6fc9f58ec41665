"""Memories in the library: making, filling, browsing, editing and deleting them."""

import hashlib
import json
from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from typing import NamedTuple

from dragoman.library.database import Library
from dragoman.library.names import same_name, tidy_name, unused_name
from dragoman.memory.changes import log_change, pair_id_of, remove_entries, remove_hidden
from dragoman.memory.entries import (
    COLUMNS,
    DOUBTFUL,
    Context,
    Entry,
    Pair,
    fetch_entries,
    pack_date,
    pack_details,
    row_of,
)
from dragoman.memory.index_files import discard, index_files
from dragoman.text.storage import pack_tags
from dragoman.text.tagged import Text
from dragoman_models.errors import DragomanError

_ENTRIES_OF_MEMORY = """
    FROM memory_pairs p JOIN memory_changes c ON c.pair_id = p.id JOIN memory_entries e ON e.change_id = c.id
    WHERE p.memory_id = :memory AND c.position IS NOT NULL
"""


class Memory(NamedTuple):
    id: int
    name: str


def list_memories(library: Library) -> list[Memory]:
    return [Memory(*row) for row in library.connection.execute("SELECT id, name FROM memories ORDER BY name")]


def find_memory(library: Library, name_or_id: str | int) -> Memory | None:
    if isinstance(name_or_id, int):
        row = library.connection.execute("SELECT id, name FROM memories WHERE id = ?", (name_or_id,)).fetchone()
        return Memory(*row) if row else None
    return next((each for each in list_memories(library) if same_name(each.name, name_or_id)), None)


def get_memory(library: Library, name_or_id: str | int) -> Memory:
    if memory := find_memory(library, name_or_id):
        return memory
    raise DragomanError(f"There is no memory called '{name_or_id}'. See dragoman tm list.")


def free_name(library: Library, wanted: str) -> str:
    return unused_name(wanted, [memory.name for memory in list_memories(library)])


def create_memory(library: Library, name: str) -> Memory:
    with library.transaction() as connection:
        connection.execute("INSERT INTO memories (name) VALUES (?)", (_checked_name(library, name),))
        return get_memory(library, name)


def rename_memory(library: Library, memory_id: int, name: str) -> None:
    with library.transaction() as connection:
        connection.execute(
            "UPDATE memories SET name = ? WHERE id = ?", (_checked_name(library, name, memory_id), memory_id)
        )


def delete_memory(library: Library, memory_id: int) -> None:
    """Its entries are hidden at once, and then deleted in the background manner."""
    pairs = "SELECT id FROM memory_pairs WHERE memory_id = ?"
    with library.transaction() as connection:
        connection.execute(f"UPDATE memory_changes SET position = NULL WHERE pair_id IN ({pairs})", (memory_id,))
    remove_hidden(library, memory_id)
    with library.transaction() as connection:
        _delete_indexes(library, pairs, memory_id)
        connection.execute("DELETE FROM memories WHERE id = ?", (memory_id,))


def delete_if_unused(library: Library, memory_id: int) -> None:
    """For a memory that was made for an import that failed. Another import may have begun to fill it."""
    with library.transaction() as connection:
        query = "SELECT 1 FROM memory_pairs p JOIN memory_changes ON pair_id = p.id WHERE memory_id = ?"
        if not connection.execute(query, (memory_id,)).fetchone():
            delete_memory(library, memory_id)


def language_pairs(library: Library, memory_id: int) -> list[tuple[str, str]]:
    query = """
        SELECT DISTINCT source_language, target_language FROM memory_pairs p WHERE memory_id = ? AND EXISTS (
            SELECT 1 FROM memory_changes c JOIN memory_entries ON change_id = c.id WHERE pair_id = p.id AND position > 0
        )
    """
    return library.connection.execute(query, (memory_id,)).fetchall()


def contents(library: Library, memory_id: int) -> dict[tuple[str, str], int]:
    """How many entries there are for each source and target language, the largest pair first."""
    counts: Counter[tuple[str, str]] = Counter()
    query = f"SELECT p.source_language, p.target_language, count(*) {_ENTRIES_OF_MEMORY} GROUP BY p.id"
    for source_language, target_language, count in library.connection.execute(query, {"memory": memory_id}):
        counts[source_language, target_language] += count
    return dict(counts.most_common())


def remember(
    library: Library,
    memory_id: int,
    source: Text,
    target: Text,
    source_language: str,
    target_language: str,
    *,
    before: str | None = None,
    after: str | None = None,
    key: str = "",
    author: str = "",
    project_id: int | None = None,
    segment_id: int | None = None,
) -> int:
    """Add a confirmed translation, and give its id.

    It replaces what was confirmed earlier for that segment, or for the same source in the same context. Imported
    entries stay, so that purging a project leaves the client's memory as it came.
    """
    row = row_of(source, target, Context(before, after, key), created=(author, datetime.now(UTC)))
    place = int.from_bytes(hashlib.blake2b(ascii((row[:2], row[4])).encode(), digest_size=7).digest())
    with library.transaction() as connection:
        pair_id = pair_id_of(connection, memory_id, Pair(source_language, target_language))
        earlier = "(e.place = ? OR e.segment_id = ? AND c.project_id IS ?) AND c.pair_id = ?"
        remove_entries(connection, earlier, place, segment_id, project_id, pair_id)
        added = connection.execute(
            f"INSERT INTO memory_entries (change_id, place, segment_id, {COLUMNS}) VALUES (?, ?, ?{', ?' * len(row)})",
            (log_change(connection, pair_id, project_id), place, segment_id, *row),
        )
        assert added.lastrowid
        return added.lastrowid


def forget_segment(library: Library, project_id: int, segment_id: int) -> None:
    """Take back what a segment's confirmation wrote."""
    with library.transaction() as connection:
        remove_entries(connection, "e.segment_id = ? AND c.project_id = ?", segment_id, project_id)


def forget_project(library: Library, project_id: int) -> None:
    """Delete what a project wrote to any memory, and the indexes that know of it."""
    pairs = "SELECT DISTINCT pair_id FROM memory_changes WHERE project_id = ?"
    with library.transaction() as connection:
        connection.execute(f"UPDATE memory_pairs SET epoch = random() WHERE id IN ({pairs})", (project_id,))
        _delete_indexes(library, pairs, project_id)
        connection.execute("DELETE FROM memory_changes WHERE project_id = ?", (project_id,))


def browse(library: Library, memory_id: int, containing: str = "") -> list[int]:
    """The ids of the entries, newest first, to be read a page at a time. `containing` is any part of either side."""
    query = f"SELECT json_group_array(e.id) {_ENTRIES_OF_MEMORY}"
    if containing:
        query += " AND (e.source GLOB :pattern OR e.target GLOB :pattern)"
    (ids,) = library.connection.execute(query, {"memory": memory_id, "pattern": any_case_glob(containing)}).fetchone()
    return sorted(json.loads(ids), reverse=True)


def any_case_glob(part: str) -> str:
    """An SQL GLOB pattern for text with this in it, where * stands for anything. LIKE knows the case of ASCII alone."""

    def either_case(character: str) -> str:
        forms = {form for form in (character, character.lower(), character.upper()) if len(form) == 1}
        return f"[{''.join(forms)}]" if len(forms) > 1 or character in "?[" else character

    return f"*{''.join(map(either_case, part))}*"


def read_entries(library: Library, ids: Sequence[int]) -> list[Entry]:
    """In the order asked for, without those that have been deleted."""
    found = fetch_entries(library.connection, ids)
    return [found[entry_id] for entry_id in ids if entry_id in found]


def get_entries(library: Library, memory: Memory, ids: Sequence[int]) -> list[Entry]:
    """For ids that a user typed, which must all be of this memory."""
    found = fetch_entries(library.connection, ids, f"p.memory_id = {memory.id}")
    if missing := [entry_id for entry_id in ids if entry_id not in found]:
        raise DragomanError(f"'{memory.name}' has no entry {missing[0]}. See dragoman tm show.")
    return [found[entry_id] for entry_id in ids]


def edit_entry(library: Library, entry_id: int, source: Text, target: Text, author: str = "") -> None:
    if source.is_blank or target.is_blank:
        raise DragomanError("An entry needs both a source and a target. To remove it, delete it.")
    with library.transaction() as connection:
        entry = fetch_entries(connection, [entry_id]).get(entry_id)
        if not entry:
            raise DragomanError(f"There is no entry {entry_id}; it may have been deleted or replaced.")
        pair_id, project_id = connection.execute(
            "SELECT pair_id, project_id FROM memory_changes c JOIN memory_entries e ON change_id = c.id WHERE e.id = ?",
            (entry_id,),
        ).fetchone()
        # The entry leaves its earlier change, which is logged like any removal.
        log_change(connection, pair_id)
        # A person's edit settles a doubtful alignment.
        fields = [field for field in entry.details.get("fields", ()) if field != DOUBTFUL]
        details = pack_details(entry.details | {"markup": None, "fields": fields})
        connection.execute(
            """UPDATE memory_entries SET change_id = ?, source = ?, source_tags = ?, target = ?, target_tags = ?,
            changed_by = ?, changed = ?, details = ?, place = iif(source = ?, place, NULL) WHERE id = ?""",
            (
                log_change(connection, pair_id, project_id),
                *(source.plain, pack_tags(source), target.plain, pack_tags(target)),
                *(author, pack_date(datetime.now(UTC)), details, source.plain, entry_id),
            ),
        )


def delete_entries(library: Library, ids: Iterable[int]) -> int:
    with library.transaction() as connection:
        return remove_entries(connection, "e.id IN (SELECT value FROM json_each(?))", str(list(ids)))


def _checked_name(library: Library, name: str, memory_id: int | None = None) -> str:
    if not name.strip():
        raise DragomanError("A memory needs a name.")
    if (other := find_memory(library, name)) and other.id != memory_id:
        raise DragomanError(f"There is already a memory called '{other.name}'.")
    return tidy_name(name)


def _delete_indexes(library: Library, pairs_query: str, *values: object) -> None:
    for (pair_id,) in library.connection.execute(pairs_query, values).fetchall():
        for path in index_files(library, pair_id):
            discard(path)
