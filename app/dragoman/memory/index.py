"""The search index of one side of a language pair, kept in step with the change log.

It is a few memory-mapped files, each covering some changes, and a small part in memory for the latest ones.
"""

import unicodedata
from contextlib import suppress
from pathlib import Path

from dragoman.library.database import Library
from dragoman.memory.changes import LogHead, read_log
from dragoman.memory.entries import Side
from dragoman.memory.index_files import discard, index_files, new_index_file
from dragoman.memory.postings import Postings, PostingsBuilder
from dragoman.memory.score import WordCoder, comparable
from dragoman.memory.store import count_in_changes, texts_in_changes
from dragoman.text.storage import unpack_text
from dragoman_messages.message import Message
from dragoman_messages.progress import Progress, no_progress

MAX_RECENT = 1000  # entries that are indexed again by each process, rather than saved
_MAX_FILES = 4
_BATCH = 4000


def indexed_form(plain: str, tags: str) -> str:
    """Return a stored text in the form that the index compares."""
    return comparable(unpack_text(plain, tags)) if tags else unicodedata.normalize("NFC", plain)


class SearchIndex:
    def __init__(self, library: Library, pair_id: int, side: Side, coder: WordCoder) -> None:
        self.parts: list[Postings] = []
        self.coder = coder
        self._library, self._pair_id, self._side = library, pair_id, side
        self._head: LogHead | None = None
        self._files: dict[Path, Postings] = {}
        self._recent = PostingsBuilder(coder)

    def follow(self, head: LogHead, progress: Progress = no_progress) -> None:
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
            log = read_log(self._library.connection, self._pair_id)
            shown = {change.stamp: change.id for change in log if change.position}
            pending = dict(shown)
            files, unused = self._choose_files(pending, {change.stamp for change in log if not change.position})
            size = count_in_changes(self._library.connection, pending.values())
            if merge and (size >= MAX_RECENT or len(files) > _MAX_FILES):
                for path, part in reversed(list(files.items())):
                    if len(files) < _MAX_FILES and part.size > size:
                        break
                    pending |= {stamp: shown[stamp] for stamp in part.arrays.stamps[1:].tolist()}
                    size += files.pop(path).size
                    unused.append(path)
            builder = PostingsBuilder(self.coder)
            self._read(builder, pending, progress)
        if builder.size >= MAX_RECENT:
            # The first stamp dates the file: it is void in a library that has not seen the latest removal.
            removals = [change.stamp for change in log if change.position and change.project_id is None]
            path = new_index_file(self._library, self._pair_id, self._side)
            files[path] = builder.build([(removals or list(pending))[-1], *pending])
            builder = PostingsBuilder(self.coder)
            # A full disk makes the next start slow, but need not stop this search.
            with suppress(OSError):
                files[path].save(path)
        self._files, self._recent = files, builder
        self._assemble()
        for path in unused:
            discard(path)

    def _extend(self, seen: LogHead) -> bool:
        """Take in the new changes, if the log merely grew by a little."""
        log = read_log(self._library.connection, self._pair_id, since=seen.position)
        if not log or log[0].stamp != seen.stamp:
            return False
        new = {change.stamp: change.id for change in log[1:]}
        if self._recent.size + count_in_changes(self._library.connection, new.values(), MAX_RECENT) >= MAX_RECENT:
            return False
        self._read(self._recent, new, no_progress)
        self._assemble()
        return True

    def _assemble(self) -> None:
        self.parts = list(self._files.values())
        if self._recent.size:
            self.parts.append(self._recent.build())

    def _choose_files(self, pending: dict[int, int], hidden: set[int]) -> tuple[dict[Path, Postings], list[Path]]:
        """Return the files to use, the largest first, and the useless ones. What they cover leaves `pending`."""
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

    def _read(self, builder: PostingsBuilder, changes: dict[int, int], progress: Progress) -> None:
        total = count_in_changes(self._library.connection, changes.values())
        with texts_in_changes(self._library.connection, changes.values(), self._side, _BATCH) as batches:
            for rows in batches:
                ids = [entry_id for entry_id, _, _ in rows]
                builder.add(ids, [indexed_form(plain, tags) for _, plain, tags in rows])
                if total >= _BATCH:
                    progress(Message("memory.indexing"), builder.size, total)
