"""Memories in the library: making, browsing, editing and deleting them."""

import json
from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from typing import NamedTuple

from dragoman.library.database import Library
from dragoman.library.names import same_name, tidy_name, unused_name
from dragoman.library.space import release_space
from dragoman.memory.changes import log_change, remove_entries, remove_hidden
from dragoman.memory.entries import DOUBTFUL, Entry, fetch_entries, pack_date, pack_details
from dragoman.memory.index_files import discard_indexes
from dragoman.text.storage import pack_tags
from dragoman.text.tagged import Text
from dragoman_messages.errors import DragomanError
from dragoman_models.languages import same_language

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
    raise DragomanError("memory.not-found", name=name_or_id)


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
        discard_indexes(library, pairs, memory_id)
        connection.execute("DELETE FROM memories WHERE id = ?", (memory_id,))
    release_space(library)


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


def has_languages(library: Library, memory_id: int, languages: tuple[str, str]) -> bool:
    """Whether it holds entries between these languages, in either direction."""
    pairs = language_pairs(library, memory_id)
    return any(all(map(same_language, way, languages)) for pair in pairs for way in (pair, pair[::-1]))


def contents(library: Library, memory_id: int) -> dict[tuple[str, str], int]:
    """How many entries there are for each source and target language, the largest pair first."""
    counts: Counter[tuple[str, str]] = Counter()
    query = f"SELECT p.source_language, p.target_language, count(*) {_ENTRIES_OF_MEMORY} GROUP BY p.id"
    for source_language, target_language, count in library.connection.execute(query, {"memory": memory_id}):
        counts[source_language, target_language] += count
    return dict(counts.most_common())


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
        raise DragomanError("memory.no-such-entry", name=memory.name, number=missing[0])
    return [found[entry_id] for entry_id in ids]


def edit_entry(library: Library, entry_id: int, source: Text, target: Text, author: str = "") -> None:
    if source.is_blank or target.is_blank:
        raise DragomanError("memory.entry-incomplete")
    with library.transaction() as connection:
        entry = fetch_entries(connection, [entry_id]).get(entry_id)
        if not entry:
            raise DragomanError("memory.entry-gone", number=entry_id)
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
        raise DragomanError("memory.name-needed")
    if (other := find_memory(library, name)) and other.id != memory_id:
        raise DragomanError("memory.name-taken", name=other.name)
    return tidy_name(name)
