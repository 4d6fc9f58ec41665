"""Bringing a file into a glossary: in short transactions, unseen until the last of them."""

import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple, TypeVar

from filelock import FileLock, Timeout

from dragoman.formats.reading import naming
from dragoman.glossary import store
from dragoman.glossary.concepts import Concept
from dragoman.glossary.files import Choices, GlossaryFile
from dragoman.glossary.occurrences import concept_keys
from dragoman.glossary.tbx import joined_frames
from dragoman.glossary.updating import updated
from dragoman.library.database import Library
from dragoman_models.progress import Notify, Progress, no_notice, no_progress

# Each is a few milliseconds' work.
_BATCH_CHARACTERS, _BATCH_KEYS, _BATCH_CHANGES = 60_000, 2000, 50
_NOTICES = 10

Item = TypeVar("Item")


@dataclass
class ImportReport:
    added: int = 0
    updated: int = 0
    known: int = 0  # entries that the glossary had already
    skipped: list[str] = field(default_factory=list)
    unknown_statuses: Counter[str] = field(default_factory=Counter)


def import_glossary(
    library: Library,
    glossary_id: int,
    path: Path,
    progress: Progress = no_progress,
    notify: Notify = no_notice,
    *,
    source: str | None = None,
    target: str | None = None,
    choices: Choices | None = None,
    replacing: bool = False,
) -> ImportReport:
    """`source` and `target` settle a table that does not name its languages. `replacing` drops all earlier entries."""
    choices = choices or Choices()
    choices = replace(choices, source=choices.source or source, target=choices.target or target)
    store.get_glossary(library, glossary_id)
    with naming(path), _one_at_a_time(library, progress):
        file = GlossaryFile(path, choices, progress)
        try:
            work = _Import(library, glossary_id, replacing=replacing)
            work.add(file.concepts())
            work.finish(file, progress)
        finally:
            _sweep(library)
    report = replace(work.report, skipped=file.skipped, unknown_statuses=file.unknown_statuses)
    for notice in dict.fromkeys(file.notices):
        notify(f"{path}: {notice}")
    _tell(report, path, notify)
    return report


class _Entry(NamedTuple):
    concept: Concept
    row: store.ConceptRow
    digest: bytes


class _Import:
    def __init__(self, library: Library, glossary_id: int, *, replacing: bool) -> None:
        self.library, self.glossary_id, self.replacing = library, glossary_id, replacing
        self.report = ImportReport()
        self._keys: list[tuple[int, str, str, int]] = []
        self._seen: set[bytes] = set()
        self._replaced: set[int] = set()
        self._by_digest: dict[bytes, int] = {}
        self._by_identity: dict[bytes, list[int]] = defaultdict(list)
        _sweep(library)
        store.refresh_keys(library, glossary_id)
        query = "SELECT id, imported_as, identity FROM current_concepts WHERE glossary_id = ? AND NOT ?"
        for concept_id, digest, identity in library.connection.execute(query, (glossary_id, replacing)):
            self._by_digest[digest] = concept_id
            self._by_identity[identity].append(concept_id)
        with library.transaction(background=True) as connection:
            self.id = connection.execute("INSERT INTO glossary_imports VALUES (NULL, ?)", (glossary_id,)).lastrowid or 0

    def add(self, concepts: Iterable[Concept]) -> None:
        batch, size = [], 0
        for concept in concepts:
            row = store.row_of(concept)
            digest = store.digest(row.content)
            earlier = self._by_digest.get(digest, 0)
            if digest in self._seen or (earlier and earlier not in self._replaced):
                self.report.known += 1
                if earlier in self._by_identity.get(row.identity, ()):
                    self._by_identity[row.identity].remove(earlier)
                continue
            self._seen.add(digest)
            batch.append(_Entry(concept, row, digest))
            size += len(row.content) * (5 if row.identity in self._by_identity else 1)  # an update takes longer
            if size > _BATCH_CHARACTERS:
                self._write(batch)
                batch, size = [], 0
        self._write(batch)

    def finish(self, file: GlossaryFile, progress: Progress) -> None:
        self._keys.sort()
        for done, keys in enumerate(_batches(self._keys, _BATCH_KEYS)):
            progress(f"Indexing {file.path.name}", done * _BATCH_KEYS, len(self._keys))
            with self._step() as connection:
                connection.executemany(store.ADD_KEY, keys)
        if self.replacing:
            for ids in _batches(store.browse(self.library, self.glossary_id), _BATCH_CHANGES):
                with self._step() as connection:
                    self._mark_replaced(connection, ids)
        with self.library.transaction() as connection:
            frame = "" if self.replacing else store.tbx_frame(self.library, self.glossary_id)
            frame = frame if file.tbx_root is None else joined_frames(frame, file.tbx_root)
            connection.execute("UPDATE glossaries SET tbx_frame = ? WHERE id = ?", (frame, self.glossary_id))
            connection.execute("DELETE FROM glossary_imports WHERE id = ?", (self.id,))
            store.touch(connection, self.glossary_id)

    @contextmanager
    def _step(self) -> Iterator[sqlite3.Connection]:
        with self.library.transaction(background=True) as connection:
            store.get_glossary(self.library, self.glossary_id)  # it may have been deleted meanwhile
            yield connection

    def _write(self, batch: Sequence[_Entry]) -> None:
        with self._step() as connection:
            rows = [(entry, self._row_for(connection, entry)) for entry in batch]
            added = [
                (entry.concept, store.insert_row(connection, self.glossary_id, row, self.id, entry.digest))
                for entry, row in rows
                if row
            ]
        self._keys += [(self.glossary_id, *key, at) for concept, at in added for key in concept_keys(concept)]

    def _row_for(self, connection: sqlite3.Connection, entry: _Entry) -> store.ConceptRow | None:
        """The entry, or its earlier form brought up to date, or nothing if it says nothing new."""
        ids = self._by_identity.get(entry.row.identity, [])
        changes = {old.id: updated(old, entry.concept) for old in store.load_concepts(self.library, ids)}
        if not changes:
            self.report.added += 1
            return entry.row
        old_id = min(changes, key=lambda each: changes[each] is not None)
        ids.remove(old_id)
        if (concept := changes[old_id]) is None:
            self.report.known += 1
            return None
        self.report.updated += 1
        self._mark_replaced(connection, [old_id])
        return store.row_of(concept)

    def _mark_replaced(self, connection: sqlite3.Connection, ids: Sequence[int]) -> None:
        connection.executemany("UPDATE concepts SET replaced_by = ? WHERE id = ?", ((self.id, each) for each in ids))
        self._replaced.update(ids)


@contextmanager
def _one_at_a_time(library: Library, progress: Progress) -> Iterator[None]:
    """Whoever holds this lock knows that any other unfinished import is dead."""
    lock = FileLock(library.folder / "glossary-import.lock")
    while not lock.is_locked:
        try:
            lock.acquire(timeout=0.2)
        except Timeout:
            progress("Waiting for another glossary import", 0, 0)
    try:
        yield
    finally:
        lock.release()


def _sweep(library: Library) -> None:
    """Delete what unfinished imports added, and what finished ones replaced."""
    unfinished = "(SELECT id FROM glossary_imports)"
    queries = (
        f"SELECT id FROM concepts WHERE replaced_by IS NOT NULL AND replaced_by NOT IN {unfinished}",
        "SELECT id FROM concepts WHERE glossary_id IN (SELECT glossary_id FROM glossary_imports) "
        f"AND added_by IN {unfinished}",
    )
    for ids in _batches([row[0] for query in queries for row in library.connection.execute(query)], _BATCH_CHANGES):
        with library.transaction(background=True):
            store.delete_concepts(library, ids)
    with library.transaction(background=True) as connection:
        connection.execute(f"UPDATE concepts SET replaced_by = NULL WHERE replaced_by IN {unfinished}")
        connection.execute("DELETE FROM glossary_imports")


def _batches(items: Sequence[Item], size: int) -> Iterator[Sequence[Item]]:
    return (items[start : start + size] for start in range(0, len(items), size))


def _tell(report: ImportReport, path: Path, notify: Notify) -> None:
    for line in report.skipped[:_NOTICES]:
        notify(f"{path}: skipped {line}")
    if len(report.skipped) > _NOTICES:
        notify(f"{path}: skipped {len(report.skipped) - _NOTICES:,} more")
    if words := [f"'{word}'" for word, _ in report.unknown_statuses.most_common()]:
        listed = ", ".join(words[:_NOTICES]) + (" and more" if len(words) > _NOTICES else "")
        notify(
            f"{path}: terms with the status {listed} are offered but not enforced until you say what it means, "
            "with dragoman glossary import --status or dragoman glossary statuses"
        )
