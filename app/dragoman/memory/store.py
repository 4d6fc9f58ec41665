"""Memories in the library, and the table `memory_entries`.

In its SQL, `e` is an entry, `c` the change that added it, and `p` its language pair.
"""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from sqlite3 import Connection

from dragoman.library.database import Library, release_space
from dragoman.library.resource_table import NamedResource, ResourceTable
from dragoman.memory import changes
from dragoman.memory.entries import DOUBTFUL, Entry, LanguagePair, Row, Side, pack_date, pack_details
from dragoman.memory.index_files import discard_memory_indexes
from dragoman.memory.learnt import learnt_from
from dragoman.text.storage import pack_tags
from dragoman.text.tagged import Text
from dragoman_messages.errors import DragomanError
from dragoman_models.languages import same_language

# The columns of a `Row`, and a question mark for each.
COLUMNS = "source, source_tags, target, target_tags, context, created_by, created, changed_by, changed, details"
MARKS = ", ".join("?" for _ in COLUMNS.split(", "))

_PROJECT = "coalesce(c.project_id, (SELECT project_id FROM origins WHERE memory_id = p.memory_id))"
_POLICY = f"(SELECT policy FROM project_policies WHERE project_id = {_PROJECT})"
_FIELDS = f"e.id, p.source_language, p.target_language, p.both_ways, {COLUMNS}, {_POLICY}, {_PROJECT}"
_LINKS = "c.pair_id = p.id AND e.change_id = c.id AND c.position IS NOT NULL"
# CROSS JOIN fixes the order in which SQLite reads the tables.
_BY_PAIR = f"FROM memory_pairs p CROSS JOIN memory_changes c CROSS JOIN memory_entries e ON {_LINKS}"
_BY_ID = f"""
    FROM json_each(?) CROSS JOIN memory_entries e CROSS JOIN memory_changes c CROSS JOIN memory_pairs p
    ON e.id = value AND {_LINKS}
"""
_OF_CHANGES = "FROM memory_entries WHERE change_id IN (SELECT value FROM json_each(?))"
# What follows an entry in its pair's log, in two halves, each of which SQLite reads in the order of an index.
_AFTER = """
    SELECT * FROM (
        SELECT {0} FROM memory_changes c CROSS JOIN memory_entries e ON e.change_id = c.id
        WHERE pair_id = :pair AND position = :position AND e.id > :id ORDER BY e.id LIMIT :count
    ) UNION ALL SELECT * FROM (
        SELECT {0} FROM memory_changes c CROSS JOIN memory_entries e ON e.change_id = c.id
        WHERE pair_id = :pair AND position > :position ORDER BY position, e.id LIMIT :count
    ) LIMIT :count
"""

MEMORIES = ResourceTable("memories", "memory.not-found", "memory.name-needed", "memory.name-taken", {})
list_memories, find_memory, get_memory = MEMORIES.all, MEMORIES.find, MEMORIES.get
create_memory, rename_memory, free_name = MEMORIES.create, MEMORIES.rename, MEMORIES.free_name


def delete_memory(library: Library, memory_id: int) -> None:
    """Delete a memory. Its entries are hidden at once, and then deleted a few at a time."""
    with library.transaction() as connection:
        changes.hide_changes(connection, memory_id)
    remove_hidden(library, memory_id)
    with library.transaction() as connection:
        discard_memory_indexes(library, memory_id)
        for learnt in learnt_from(library, [memory_id]):
            learnt.erase()
        connection.execute("DELETE FROM memories WHERE id = ?", (memory_id,))
    release_space(library)


def delete_if_unused(library: Library, memory_id: int) -> None:
    """Delete a memory that was made for an import that failed, unless another import has begun to fill it."""
    with library.transaction() as connection:
        if not changes.has_changes(connection, memory_id):
            delete_memory(library, memory_id)


def language_pairs(library: Library, memory_id: int) -> list[tuple[str, str]]:
    """Return the source and target languages that a memory has entries in."""
    query = """
        SELECT DISTINCT source_language, target_language FROM memory_pairs p WHERE memory_id = ? AND EXISTS (
            SELECT 1 FROM memory_changes c JOIN memory_entries ON change_id = c.id WHERE pair_id = p.id AND position > 0
        )
    """
    return library.connection.execute(query, (memory_id,)).fetchall()


def has_languages(library: Library, memory_id: int, languages: tuple[str, str]) -> bool:
    """Tell whether it holds entries between these languages, in either direction."""
    pairs = language_pairs(library, memory_id)
    return any(all(map(same_language, way, languages)) for pair in pairs for way in (pair, pair[::-1]))


def contents(library: Library, memory_id: int) -> dict[tuple[str, str], int]:
    """Return how many entries there are for each source and target language, the largest pair first."""
    query = f"SELECT p.source_language, p.target_language, count(*) {_BY_PAIR} AND p.memory_id = ? GROUP BY p.id"
    counts: Counter[tuple[str, str]] = Counter()
    for source_language, target_language, count in library.connection.execute(query, (memory_id,)):
        counts[source_language, target_language] += count
    return dict(counts.most_common())


def browse(library: Library, memory_id: int, containing: str = "") -> list[int]:
    """Return the ids of the entries, newest first. `containing` is any part of either side."""
    query = f"SELECT json_group_array(e.id) {_BY_PAIR} AND p.memory_id = :memory"
    if containing:
        query += " AND (e.source GLOB :pattern OR e.target GLOB :pattern)"
    (ids,) = library.connection.execute(query, {"memory": memory_id, "pattern": _any_case_glob(containing)}).fetchone()
    return sorted(json.loads(ids), reverse=True)


def read_entries(library: Library, ids: Sequence[int]) -> list[Entry]:
    """Return these entries in the order asked for, without those that have been deleted."""
    found = fetch_entries(library.connection, ids)
    return [found[entry_id] for entry_id in ids if entry_id in found]


def get_entries(library: Library, memory: NamedResource, ids: Sequence[int]) -> list[Entry]:
    """Return the entries whose ids a user typed, which must all be of this memory."""
    found = fetch_entries(library.connection, ids, memory.id)
    if missing := [entry_id for entry_id in ids if entry_id not in found]:
        raise DragomanError("memory.no-such-entry", name=memory.name, number=missing[0])
    return [found[entry_id] for entry_id in ids]


def edit_entry(library: Library, entry_id: int, source: Text, target: Text, author: str = "") -> None:
    """Change an entry's texts, and move it to a new change so that the search indexes take it in again."""
    if source.is_blank or target.is_blank:
        raise DragomanError("memory.entry-incomplete")
    with library.transaction() as connection:
        entry = fetch_entries(connection, [entry_id]).get(entry_id)
        if not entry:
            raise DragomanError("memory.entry-gone", number=entry_id)
        # A person's edit settles a doubtful alignment.
        fields = [field for field in entry.details.get("fields", ()) if field != DOUBTFUL]
        details = pack_details(entry.details | {"markup": None, "fields": fields})
        pair_id, project_id = connection.execute(f"SELECT p.id, c.project_id {_BY_ID}", (str([entry_id]),)).fetchone()
        # The entry leaves its earlier change, which is logged like any removal.
        changes.log_change(connection, pair_id)
        statement = """
            UPDATE memory_entries SET change_id = ?, source = ?, source_tags = ?, target = ?, target_tags = ?,
            changed_by = ?, changed = ?, details = ?, place = iif(source = ?2, place, NULL) WHERE id = ?
        """
        change_id, now = changes.log_change(connection, pair_id, project_id), pack_date(datetime.now(UTC))
        texts = source.plain, pack_tags(source), target.plain, pack_tags(target)
        connection.execute(statement, (change_id, *texts, author, now, details, entry_id))


def delete_entries(library: Library, ids: Iterable[int]) -> int:
    with library.transaction() as connection:
        return remove_entries(connection, "e.id IN (SELECT value FROM json_each(?))", str(list(ids)))


def fetch_entries(connection: Connection, ids: Iterable[int], memory_id: int | None = None) -> dict[int, Entry]:
    """Return, by id, those of these entries that still exist: in any memory, or in the one given."""
    condition = "" if memory_id is None else f"AND p.memory_id = {memory_id:d}"
    rows = connection.execute(f"SELECT {_FIELDS} {_BY_ID} {condition}", (str(list(ids)),))
    return {entry.id: entry for entry in map(Entry._make, rows)}


@contextmanager
def all_entries(connection: Connection, memory_id: int) -> Iterator[Iterator[Entry]]:
    """Give a memory's entries pair by pair, the oldest first, without holding them all."""
    query = f"SELECT {_FIELDS} {_BY_PAIR} AND p.memory_id = ? ORDER BY p.id, c.position, e.id"
    with closing(connection.execute(query, (memory_id,))) as rows:
        yield map(Entry._make, rows)


@contextmanager
def entries_containing(connection: Connection, pair_id: int, side: Side, part: str) -> Iterator[Iterator[Entry]]:
    """Give a pair's entries that have this on one side, in any case. A * stands for anything."""
    query = f"SELECT {_FIELDS} {_BY_PAIR} AND p.id = ? AND e.{side} GLOB ?"
    with closing(connection.execute(query, (pair_id, _any_case_glob(part)))) as rows:
        yield map(Entry._make, rows)


def unedited_entries_mentioning(connection: Connection, memory_id: int, text: str) -> list[Entry]:
    """Return the entries that nobody has edited, and that have this text in their fields or notes."""
    query = f"SELECT {_FIELDS} {_BY_PAIR} AND p.memory_id = ? AND instr(details, ?) AND changed = ''"
    return list(map(Entry._make, connection.execute(query, (memory_id, text))))


def ids_in_pair(connection: Connection, pair_id: int) -> list[int]:
    return [each for (each,) in connection.execute(f"SELECT e.id {_BY_PAIR} AND p.id = ? ORDER BY e.id", (pair_id,))]


def latest_texts(connection: Connection, pair_id: int, count: int) -> list[tuple[str, str]]:
    """Return the plain sources and targets of a pair's latest entries."""
    query = f"SELECT e.source, e.target {_BY_PAIR} AND p.id = ? ORDER BY c.position DESC, e.id DESC LIMIT ?"
    return connection.execute(query, (pair_id, count)).fetchall()


def fingerprints(connection: Connection, memory_id: int, pair: LanguagePair) -> set[int]:
    """Return a hash of the texts and context of each entry in these languages, by which an import knows duplicates.

    An SQL index on them would slow every import down more than this pass does.
    """
    rest = f"context {_BY_PAIR} AND memory_id = ? AND source_language = ? AND target_language = ?"
    straight = f"SELECT source, source_tags, target, target_tags, {rest}"
    turned = f"SELECT target, target_tags, source, source_tags, {rest} AND (both_ways OR ?)"
    source, target, both_ways = pair
    return {
        *map(hash, connection.execute(straight, (memory_id, source, target))),
        *map(hash, connection.execute(turned, (memory_id, target, source, both_ways))),
    }


def count_in_changes(connection: Connection, change_ids: Iterable[int], at_most: int = -1) -> int:
    query = f"SELECT count(*) FROM (SELECT 1 {_OF_CHANGES} LIMIT ?)"
    return int(connection.execute(query, (str(list(change_ids)), at_most)).fetchone()[0])


@contextmanager
def texts_in_changes(
    connection: Connection, change_ids: Iterable[int], side: Side, batch: int
) -> Iterator[Iterator[list[tuple[int, str, str]]]]:
    """Give the id, text and packed tags of the entries of these changes, in batches."""
    query = f"SELECT id, {side}, {side}_tags {_OF_CHANGES}"
    with closing(connection.execute(query, (str(list(change_ids)),))) as cursor:
        yield iter(lambda: cursor.fetchmany(batch), [])


def count_after(connection: Connection, pair_id: int, position: int, entry_id: int, at_most: int) -> int:
    """Count the entries that come after this one in a pair's log."""
    values = {"pair": pair_id, "position": position, "id": entry_id, "count": at_most}
    return int(connection.execute(f"SELECT count(*) FROM ({_AFTER.format('1')})", values).fetchone()[0])


def texts_after(
    connection: Connection, pair_id: int, position: int, entry_id: int, side: Side, count: int
) -> list[tuple[int, int, str, str]]:
    """Return the id, change's stamp, text and packed tags of the entries that come after this one in a pair's log."""
    values = {"pair": pair_id, "position": position, "id": entry_id, "count": count}
    return connection.execute(_AFTER.format(f"e.id, c.stamp, e.{side}, e.{side}_tags"), values).fetchall()


def places_in_log(connection: Connection, pair_id: int, ids: list[int]) -> list[tuple[int, int, int]]:
    """Return the id, and the change's stamp and position, of those of these entries that the pair has."""
    query = f"SELECT e.id, c.stamp, c.position {_BY_ID} AND p.id = ?"
    return connection.execute(query, (str(ids), pair_id)).fetchall()


def insert_rows(connection: Connection, change_id: int, rows: Sequence[Row]) -> range:
    """Add entries to a change, and return their ids."""
    connection.executemany(f"INSERT INTO memory_entries (change_id, {COLUMNS}) VALUES ({change_id:d}, {MARKS})", rows)
    (last,) = connection.execute("SELECT last_insert_rowid()").fetchone()
    return range(last + 1 - len(rows), last + 1)


def remove_entries(connection: Connection, condition: str, *values: object) -> int:
    """Delete the entries that meet an SQL condition on `e` and `c`, and return how many they were."""
    query = "SELECT e.id, c.pair_id FROM memory_entries e CROSS JOIN memory_changes c ON c.id = e.change_id"
    pair_ids = dict(connection.execute(f"{query} WHERE {condition}", values).fetchall())
    connection.executemany("DELETE FROM memory_entries WHERE id = ?", [(entry_id,) for entry_id in pair_ids])
    # An index that is built from now on lacks them. This change dates it, in case a backup brings them back.
    for pair_id in set(pair_ids.values()):
        changes.log_change(connection, pair_id)
    return len(pair_ids)


def remove_hidden(library: Library, memory_id: int) -> None:
    """Delete a memory's unpublished changes, a few entries at a time, so that other writers hardly wait."""
    some = f"SELECT id FROM memory_entries WHERE change_id IN ({changes.HIDDEN_CHANGES}) LIMIT 4000"
    while True:
        with library.transaction(background=True) as connection:
            if not connection.execute(f"DELETE FROM memory_entries WHERE id IN ({some})", (memory_id,)).rowcount:
                changes.delete_hidden_changes(connection, memory_id)
                return


def _any_case_glob(part: str) -> str:
    """Return a GLOB pattern for text with this in it, in any case. LIKE would know the case of ASCII alone."""

    def either_case(character: str) -> str:
        forms = {form for form in (character, character.lower(), character.upper()) if len(form) == 1}
        return f"[{''.join(forms)}]" if len(forms) > 1 or character in "?[" else character

    return f"*{''.join(map(either_case, part))}*"
