"""Memories in the library: making, browsing, editing and deleting them."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from dragoman.library.database import Library
from dragoman.library.names import same_name, tidy_name, unused_name
from dragoman.library.space import release_space
from dragoman.memory import changes, entry_table
from dragoman.memory.entries import DOUBTFUL, Entry, pack_details
from dragoman.memory.entry_table import fetch_entries
from dragoman.memory.index_files import discard_memory_indexes
from dragoman.text.tagged import Text
from dragoman_messages.errors import DragomanError
from dragoman_models.languages import same_language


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
    """Return the wanted name, with a number added if a memory has it already."""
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
    """Delete a memory. Its entries are hidden at once, and then deleted a few at a time."""
    with library.transaction() as connection:
        changes.hide_changes(connection, memory_id)
    entry_table.remove_hidden(library, memory_id)
    with library.transaction() as connection:
        discard_memory_indexes(library, memory_id)
        connection.execute("DELETE FROM memories WHERE id = ?", (memory_id,))
    release_space(library)


def delete_if_unused(library: Library, memory_id: int) -> None:
    """Delete a memory that was made for an import that failed, unless another import has begun to fill it."""
    with library.transaction() as connection:
        if not changes.has_changes(connection, memory_id):
            delete_memory(library, memory_id)


def language_pairs(library: Library, memory_id: int) -> list[tuple[str, str]]:
    """Return the source and target languages that a memory has entries in."""
    return entry_table.languages_with_entries(library.connection, memory_id)


def has_languages(library: Library, memory_id: int, languages: tuple[str, str]) -> bool:
    """Tell whether it holds entries between these languages, in either direction."""
    pairs = language_pairs(library, memory_id)
    return any(all(map(same_language, way, languages)) for pair in pairs for way in (pair, pair[::-1]))


def contents(library: Library, memory_id: int) -> dict[tuple[str, str], int]:
    """Return how many entries there are for each source and target language, the largest pair first."""
    counts: Counter[tuple[str, str]] = Counter()
    for source_language, target_language, count in entry_table.count_by_pair(library.connection, memory_id):
        counts[source_language, target_language] += count
    return dict(counts.most_common())


def browse(library: Library, memory_id: int, containing: str = "") -> list[int]:
    """Return the ids of the entries, newest first. `containing` is any part of either side."""
    return sorted(entry_table.ids_in_memory(library.connection, memory_id, containing), reverse=True)


def read_entries(library: Library, ids: Sequence[int]) -> list[Entry]:
    """Return these entries in the order asked for, without those that have been deleted."""
    found = fetch_entries(library.connection, ids)
    return [found[entry_id] for entry_id in ids if entry_id in found]


def get_entries(library: Library, memory: Memory, ids: Sequence[int]) -> list[Entry]:
    """Return the entries whose ids a user typed, which must all be of this memory."""
    found = fetch_entries(library.connection, ids, memory.id)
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
        # A person's edit settles a doubtful alignment.
        fields = [field for field in entry.details.get("fields", ()) if field != DOUBTFUL]
        details = pack_details(entry.details | {"markup": None, "fields": fields})
        entry_table.rewrite_entry(connection, entry_id, source, target, author, details)


def delete_entries(library: Library, ids: Iterable[int]) -> int:
    with library.transaction() as connection:
        return entry_table.remove_by_id(connection, ids)


def _checked_name(library: Library, name: str, memory_id: int | None = None) -> str:
    if not name.strip():
        raise DragomanError("memory.name-needed")
    if (other := find_memory(library, name)) and other.id != memory_id:
        raise DragomanError("memory.name-taken", name=other.name)
    return tidy_name(name)
