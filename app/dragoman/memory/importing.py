"""Importing a file into a memory: in short batches that stay hidden until the last one is in."""

import sqlite3
from collections.abc import Iterable
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import NamedTuple

from dragoman.formats.reading import naming
from dragoman.library.database import Library
from dragoman.library.imports import hidden_import
from dragoman.library.policies import record_stated, stated_policy, strictest
from dragoman.library.recognising import document_policy
from dragoman.memory import changes
from dragoman.memory.entries import LanguagePair, Row
from dragoman.memory.index import MAX_RECENT, SearchIndex, indexed_form
from dragoman.memory.index_files import discard, new_index_file, sweep
from dragoman.memory.postings import PostingsBuilder
from dragoman.memory.readers.reading import MAX_REPORTS, Reading, read_rows
from dragoman.memory.score import WordCoder
from dragoman.memory.store import fingerprints, get_memory, insert_rows, remove_hidden
from dragoman_messages.errors import DragomanError
from dragoman_messages.message import Message
from dragoman_messages.progress import Notify, Progress, no_notice, no_progress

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
    """Add a file to a memory, reporting and skipping bad units. A failure or a stop leaves the memory as it was.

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
    library: Library, memory_id: int, rows: Iterable[tuple[LanguagePair, Row]], progress: Progress = no_progress
) -> Imported:
    """Add the rows that the memory lacks: all of them, or after a failure none."""
    with hidden_import(library, "memory", memory_id, progress, changes.memories_with_hidden_changes, remove_hidden):
        sweep(library)
        parts: dict[LanguagePair, _PairImport] = {}
        try:
            for pair, row in rows:
                if (part := parts.get(pair)) is None:
                    part = parts[pair] = _PairImport(library, memory_id, pair)
                part.waiting.append(row)
                if len(part.waiting) == _BATCH:
                    part.write()
            for part in parts.values():
                part.finish()
            with library.transaction() as connection:
                for part in parts.values():
                    part.publish(connection)
        except BaseException:
            for part in parts.values():
                part.abandon()
            raise
    for pair, part in parts.items():
        SearchIndex(library, part.pair_id, "source", WordCoder(pair.source_language)).open(merge=True)
    added = sum(part.added for part in parts.values())
    return Imported(added, sum(part.offered for part in parts.values()) - added, 0)


def _nothing_to_import(path: Path, source: str | None, target: str | None) -> Message:
    if source:
        return Message(
            "memory.nothing-in-pair" if target else "memory.nothing-from", path=path, source=source, target=target
        )
    return Message("memory.nothing-into" if target else "memory.nothing-to-import", path=path, target=target)


class _PairImport:
    """One language pair's share of an import: a hidden change, and the index of its sources."""

    def __init__(self, library: Library, memory_id: int, pair: LanguagePair) -> None:
        self.waiting: list[Row] = []
        self.offered = self.added = 0
        self._library = library
        with library.transaction(background=True) as connection:
            self.pair_id = changes.pair_id_of(connection, get_memory(library, memory_id).id, pair)
            self._change_id, self._stamp = changes.begin_change(connection, self.pair_id)
        self._builder = PostingsBuilder(WordCoder(pair.source_language))
        self._index_file: Path | None = None
        self._known = fingerprints(library.connection, memory_id, pair)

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
                ids = insert_rows(connection, self._change_id, new)
            self._builder.add(ids, [indexed_form(row[0], row[1]) for row in new])

    def finish(self) -> None:
        """Write the last rows, and save the index before the entries show, so that no search has to build it."""
        self.write()
        self._known.clear()
        if self.added >= MAX_RECENT:
            self._index_file = new_index_file(self._library, self.pair_id, "source")
            self._builder.build([self._stamp, self._stamp]).save(self._index_file)
        del self._builder

    def publish(self, connection: sqlite3.Connection) -> None:
        self._check_still_there(connection)
        if self.added:
            changes.publish_change(connection, self._change_id)
        else:
            changes.delete_change(connection, self._change_id)

    def abandon(self) -> None:
        if self._index_file:
            discard(self._index_file)

    def _check_still_there(self, connection: sqlite3.Connection) -> None:
        if not changes.change_exists(connection, self._change_id, self._stamp):
            raise DragomanError("memory.deleted-during-import")
