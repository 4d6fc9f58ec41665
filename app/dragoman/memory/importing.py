"""Importing a file into a memory: in short batches that stay hidden until the last one is in."""

import re
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from functools import partial
from importlib import import_module
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock, Timeout

from dragoman.formats.reading import naming
from dragoman.library.database import Library
from dragoman.library.policies import record_stated, stated_policy, strictest
from dragoman.library.recognising import document_policy
from dragoman.memory.changes import begin_change, pair_id_of, publish_change, remove_hidden
from dragoman.memory.entries import COLUMNS, MARKS, Pair, Row
from dragoman.memory.index import MAX_RECENT, Index, indexed_form
from dragoman.memory.index_files import discard, new_index_file, sweep
from dragoman.memory.postings import Builder
from dragoman.memory.readers.reading import MAX_REPORTS, Reading, Rows
from dragoman.memory.score import Coder
from dragoman.memory.store import get_memory
from dragoman.text.tables import TEXT_SUFFIXES, WORKBOOK_SUFFIXES
from dragoman_messages.errors import DragomanError
from dragoman_messages.message import Message
from dragoman_messages.progress import Notify, Progress, no_notice, no_progress

_PREVIEW_SIZE = 50
_BATCH = 4000


class Imported(NamedTuple):
    added: int
    duplicates: int
    skipped: int


def import_memory(
    library: Library,
    memory_id: int,
    path: Path,
    progress: Progress = no_progress,
    notify: Notify = no_notice,
    *,
    source_language: str | None = None,
    target_language: str | None = None,
    drafts: bool = False,
    other_targets: bool = False,
    projects: sqlite3.Connection | None = None,
) -> Imported:
    """Bad units are reported and left out. If it fails or is cancelled, the memory is as it was.

    The languages are those of a file that names none, and the only ones to take from a file that does, unless
    `other_targets` asks for the translations into other languages too. A bilingual file gets the policy of a
    project that has it as a document, in this library or, if that is a scratch one, in `projects`.
    """
    reading = Reading(path, progress, notify, source_language, target_language, drafts, other_targets)
    reading.document_policy = partial(document_policy, projects or library.connection)
    with naming(path), closing(read_rows(reading)) as rows:
        added, duplicates, _ = import_rows(library, memory_id, rows, progress)
        if reading.faulty and not added + duplicates:
            raise DragomanError("memory.no-usable-units")
    if reading.skipped > MAX_REPORTS:
        reading.tell(Message("memory.more-skipped", count=reading.skipped - MAX_REPORTS))
    if not added + duplicates:
        notify(_nothing_to_import(path, source_language, target_language))
    return Imported(added, duplicates, reading.skipped)


def import_rows(
    library: Library, memory_id: int, rows: Iterable[tuple[Pair, Row]], progress: Progress = no_progress
) -> Imported:
    """All of them or none, but for those that the memory has already."""
    _remove_abandoned(library)
    with _only_importer(library, memory_id, progress):
        intakes: dict[Pair, _Intake] = {}
        try:
            for pair, row in rows:
                if (intake := intakes.get(pair)) is None:
                    intake = intakes[pair] = _Intake(library, memory_id, pair)
                intake.waiting.append(row)
                if len(intake.waiting) == _BATCH:
                    intake.write()
            for intake in intakes.values():
                intake.finish()
            with library.transaction() as connection:
                for intake in intakes.values():
                    intake.publish(connection)
        except BaseException:
            for intake in intakes.values():
                intake.abandon()
            remove_hidden(library, memory_id)
            raise
    for pair, intake in intakes.items():
        Index(library, intake.pair_id, "source", Coder(pair.source_language)).open(merge=True)
    added = sum(intake.added for intake in intakes.values())
    return Imported(added, sum(intake.offered for intake in intakes.values()) - added, 0)


def preview_memory(
    path: Path, *, source_language: str | None = None, target_language: str | None = None, drafts: bool = False
) -> list[tuple[str, str, str]]:
    """The first sources and targets that an import would take, with their languages. Nothing is stored."""
    reading = Reading(path, no_progress, no_notice, source_language, target_language, drafts)
    with naming(path), closing(read_rows(reading)) as rows:
        return [(row[0], row[2], " → ".join(pair[:2])) for pair, row in islice(rows, _PREVIEW_SIZE)]


def read_rows(reading: Reading) -> Rows:
    """By content first, as files arrive with wrong extensions."""
    with reading.path.open("rb") as file:
        # Without its zero bytes, the start of a UTF-16 file reads as ASCII.
        head = file.read(8192).replace(b"\0", b"")
    suffix = reading.path.suffix.lower()
    if not reading.path.stat().st_size:
        raise DragomanError("memory.empty-file")
    if head.startswith(b"SQLite format 3") or suffix == ".sdltm":
        reader = "sdltm"
    elif re.match(rb"[^<]{0,16}(?:<[?!][^<]*)*+<tmx[\s>]", head) or (suffix == ".tmx" and b"<xliff" not in head):
        reader = "tmx"
    elif suffix in (".tbx", ".sdltb"):
        raise DragomanError("memory.is-termbase")
    elif re.match(rb"[^%\t]{0,8}%[^\t\n]*\t%[^\t\n]*\t%", head):
        reader = "wordfast"
    else:
        reader = "table" if suffix in (*TEXT_SUFFIXES, *WORKBOOK_SUFFIXES) else "bilingual"
    rows: Rows = import_module(f"dragoman.memory.readers.{reader}").read(reading)
    return rows


def _nothing_to_import(path: Path, source: str | None, target: str | None) -> Message:
    if source:
        return Message(
            "memory.nothing-in-pair" if target else "memory.nothing-from", path=path, source=source, target=target
        )
    return Message("memory.nothing-into" if target else "memory.nothing-to-import", path=path, target=target)


class _Intake:
    """One language pair's share of an import: a hidden change, and the index of its sources."""

    def __init__(self, library: Library, memory_id: int, pair: Pair) -> None:
        self.waiting: list[Row] = []
        self.offered = self.added = 0
        self._library = library
        with library.transaction(background=True) as connection:
            self.pair_id = pair_id_of(connection, get_memory(library, memory_id).id, pair)
            self._change_id, self._stamp = begin_change(connection, self.pair_id)
        self._builder = Builder(Coder(pair.source_language))
        self._index_file: Path | None = None
        self._known = _fingerprints(library, memory_id, pair)

    def write(self) -> None:
        known, new = self._known, []
        for row in self.waiting:
            if (fingerprint := hash(row[:5])) not in known:
                known.add(fingerprint)
                new.append(row)
        self.offered += len(self.waiting)
        self.added += len(new)
        self.waiting = []
        if new:
            with self._library.transaction(background=True) as connection:
                self._check_still_there(connection)
                record_stated(self._library, strictest(map(stated_policy, {row[-1] for row in new})))
                values = f"{self._change_id}, {MARKS}"
                connection.executemany(f"INSERT INTO memory_entries (change_id, {COLUMNS}) VALUES ({values})", new)
                (last,) = connection.execute("SELECT last_insert_rowid()").fetchone()
            self._builder.add(range(last + 1 - len(new), last + 1), [indexed_form(row[0], row[1]) for row in new])

    def finish(self) -> None:
        """The index is on disk before the entries show, so that no search has to build it."""
        self.write()
        self._known.clear()
        if self.added >= MAX_RECENT:
            self._index_file = new_index_file(self._library, self.pair_id, "source")
            self._builder.build([self._stamp, self._stamp]).save(self._index_file)
        del self._builder

    def publish(self, connection: sqlite3.Connection) -> None:
        self._check_still_there(connection)
        if self.added:
            publish_change(connection, self._change_id)
        else:
            connection.execute("DELETE FROM memory_changes WHERE id = ?", (self._change_id,))

    def abandon(self) -> None:
        if self._index_file:
            discard(self._index_file)

    def _check_still_there(self, connection: sqlite3.Connection) -> None:
        query = "SELECT 1 FROM memory_changes WHERE id = ? AND stamp = ?"
        if not connection.execute(query, (self._change_id, self._stamp)).fetchone():
            raise DragomanError("memory.deleted-during-import")


def _fingerprints(library: Library, memory_id: int, pair: Pair) -> set[int]:
    """Of the texts and contexts that the memory has in these languages. A search index on them would slow every
    import down more than this pass does."""
    query = """
        SELECT {}, context FROM memory_pairs p
        JOIN memory_changes c ON c.pair_id = p.id JOIN memory_entries e ON e.change_id = c.id
        WHERE memory_id = ? AND source_language = ? AND target_language = ? AND position IS NOT NULL AND {}
    """
    straight = query.format("source, source_tags, target, target_tags", "true")
    turned = query.format("target, target_tags, source, source_tags", "(both_ways OR ?)")
    return {
        *map(hash, library.connection.execute(straight, (memory_id, *pair[:2]))),
        *map(hash, library.connection.execute(turned, (memory_id, pair[1], pair[0], pair.both_ways))),
    }


def _lock(library: Library, memory_id: int) -> FileLock:
    return FileLock(library.folder / "locks" / f"import-{memory_id}")


@contextmanager
def _only_importer(library: Library, memory_id: int, progress: Progress) -> Iterator[None]:
    """Imports into one memory take turns, so that each sees the other's entries as duplicates."""
    lock = _lock(library, memory_id)
    while not lock.is_locked:
        try:
            lock.acquire(timeout=0.2)
        except Timeout:
            progress(Message("memory.waiting"), 0, 0)
    try:
        yield
    finally:
        lock.release()


def _remove_abandoned(library: Library) -> None:
    """What killed imports left hidden. The system frees a lock when its process dies."""
    query = "SELECT DISTINCT memory_id FROM memory_pairs p JOIN memory_changes ON pair_id = p.id WHERE position IS NULL"
    for (memory_id,) in library.connection.execute(query).fetchall():
        with suppress(Timeout), _lock(library, memory_id).acquire(timeout=0):
            remove_hidden(library, memory_id)
    sweep(library)
