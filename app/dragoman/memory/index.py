"""The search index of one side of a language pair, kept in step with the change log.

It is a few memory-mapped files, each covering some changes, and a small part in memory for the latest ones.
"""

import unicodedata
from contextlib import closing, suppress
from pathlib import Path
from typing import Literal, NamedTuple

from dragoman.library.database import Library
from dragoman.memory.index_files import discard, index_files, new_index_file
from dragoman.memory.postings import Builder, Postings
from dragoman.memory.score import Coder, comparable
from dragoman.text.storage import unpack_text
from dragoman_messages.message import Message
from dragoman_messages.progress import Progress, no_progress

Side = Literal["source", "target"]

MAX_RECENT = 1000  # entries that are indexed again by each process, rather than saved
_MAX_FILES = 4
_BATCH = 4000
_OF_CHANGES = "FROM memory_entries WHERE change_id IN (SELECT value FROM json_each(?))"


class Head(NamedTuple):
    """The state of a pair's log."""

    epoch: int
    position: int
    stamp: int


def indexed_form(plain: str, tags: str) -> str:
    return comparable(unpack_text(plain, tags)) if tags else unicodedata.normalize("NFC", plain)


class Index:
    def __init__(self, library: Library, pair_id: int, side: Side, coder: Coder) -> None:
        self.parts: list[Postings] = []
        self.coder = coder
        self._library, self._pair_id, self._side = library, pair_id, side
        self._head: Head | None = None
        self._files: dict[Path, Postings] = {}
        self._recent = Builder(coder)

    def follow(self, head: Head, progress: Progress = no_progress) -> None:
        """Catch up with the log, inside the snapshot from which `head` was read."""
        if head == self._head:
            return
        seen, self._head = self._head, None
        if not (seen and seen.epoch == head.epoch and self._extend(seen)):
            self.open(progress)
        self._head = head

    def open(self, progress: Progress = no_progress, *, merge: bool = False) -> None:
        """Use the files that fit the log, and index the rest. Merging keeps the files few, but may take seconds."""
        with self._library.snapshot():
            log = self._library.connection.execute(
                "SELECT stamp, id, position, project_id FROM memory_changes WHERE pair_id = ? ORDER BY position",
                (self._pair_id,),
            ).fetchall()
            shown = {stamp: change_id for stamp, change_id, position, _ in log if position}
            pending = dict(shown)
            files, unused = self._choose_files(pending, {stamp for stamp, _, position, _ in log if not position})
            size = self._count(pending)
            if merge and (size >= MAX_RECENT or len(files) > _MAX_FILES):
                for path, part in reversed(list(files.items())):
                    if len(files) < _MAX_FILES and part.size > size:
                        break
                    pending |= {stamp: shown[stamp] for stamp in part.arrays.stamps[1:].tolist()}
                    size += files.pop(path).size
                    unused.append(path)
            builder = Builder(self.coder)
            self._read(builder, pending, progress)
        if builder.size >= MAX_RECENT:
            # The first stamp dates the file: it is void in a library that has not seen the latest removal.
            removals = [stamp for stamp, _, position, project_id in log if position and project_id is None]
            path = new_index_file(self._library, self._pair_id, self._side)
            files[path] = builder.build([(removals or list(pending))[-1], *pending])
            builder = Builder(self.coder)
            # A full disk makes the next start slow, but need not stop this search.
            with suppress(OSError):
                files[path].save(path)
        self._files, self._recent = files, builder
        self._assemble()
        for path in unused:
            discard(path)

    def _extend(self, seen: Head) -> bool:
        """Take in the new changes, if the log merely grew by a little."""
        log = self._library.connection.execute(
            "SELECT stamp, id FROM memory_changes WHERE pair_id = ? AND position >= ? ORDER BY position",
            (self._pair_id, seen.position),
        ).fetchall()
        new = dict(log[1:])
        if not log or log[0][0] != seen.stamp or self._recent.size + self._count(new, MAX_RECENT) >= MAX_RECENT:
            return False
        self._read(self._recent, new, no_progress)
        self._assemble()
        return True

    def _assemble(self) -> None:
        self.parts = [*self._files.values(), *([self._recent.build()] if self._recent.size else [])]

    def _choose_files(self, pending: dict[int, int], hidden: set[int]) -> tuple[dict[Path, Postings], list[Path]]:
        """The files to use, the largest first, and those of no use. What they cover is taken out of `pending`."""
        paths = index_files(self._library, self._pair_id, self._side)
        found = {path: Postings.load(path) for path in paths if path not in self._files} | self._files
        shown = set(pending)
        files: dict[Path, Postings] = {}
        unused = [path for path, part in found.items() if not part]
        for _, path, part in sorted(((part.size, path, part) for path, part in found.items() if part), reverse=True):
            date, *covered = part.arrays.stamps.tolist()
            if date in shown and all(stamp in pending for stamp in covered):
                files[path] = part
                for stamp in covered:
                    del pending[stamp]
            elif date not in hidden:
                unused.append(path)
        return files, unused

    def _count(self, changes: dict[int, int], at_most: int = -1) -> int:
        query = f"SELECT count(*) FROM (SELECT 1 {_OF_CHANGES} LIMIT ?)"
        return int(self._library.connection.execute(query, (str(list(changes.values())), at_most)).fetchone()[0])

    def _read(self, builder: Builder, changes: dict[int, int], progress: Progress) -> None:
        total = self._count(changes)
        query = f"SELECT id, {self._side}, {self._side}_tags {_OF_CHANGES}"
        with closing(self._library.connection.execute(query, (str(list(changes.values())),))) as cursor:
            while rows := cursor.fetchmany(_BATCH):
                builder.add([row[0] for row in rows], [indexed_form(plain, tags) for _, plain, tags in rows])
                if total >= _BATCH:
                    progress(Message("memory.indexing"), builder.size, total)
