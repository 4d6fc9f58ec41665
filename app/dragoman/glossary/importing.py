"""Bringing a file into a glossary: in short transactions, unseen until the last of them."""

import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple, TypeVar

from dragoman.formats.reading import naming
from dragoman.glossary import rivals, store
from dragoman.glossary.concepts import Concept, Term
from dragoman.glossary.files import GlossaryFile, ImportChoices
from dragoman.glossary.inflection import fold
from dragoman.glossary.occurrences import concept_keys
from dragoman.glossary.rivals import headword
from dragoman.glossary.store import delete_hidden_rows, with_hidden_rows
from dragoman.glossary.tbx import joined_frames
from dragoman.glossary.updating import differences, updated
from dragoman.library.database import Library
from dragoman.library.imports import hidden_import
from dragoman_messages.message import Message
from dragoman_messages.progress import Notify, Progress, no_notice, no_progress

# A transaction of this size is a few milliseconds' work.
_BATCH_CHARACTERS, _BATCH_KEYS, _BATCH_CHANGES = 60_000, 2000, 50
_NOTICES = 10

Item = TypeVar("Item")


@dataclass
class ImportReport:
    added: int = 0
    updated: int = 0
    known: int = 0  # entries that the glossary had already
    dropped: int = 0  # earlier entries, where the file takes the place of them all
    skipped: list[Message] = field(default_factory=list)
    unknown_statuses: Counter[str] = field(default_factory=Counter)
    changes: list[Message] = field(default_factory=list)  # what became of each updated entry
    conflicts: list[Message] = field(default_factory=list)  # terms whose entries now disagree

    @property
    def counts(self) -> list[Message]:
        """The counts beside that of the added entries, without those that are nought."""
        counts = {
            "glossary.count-updated": self.updated,
            "glossary.count-known": self.known,
            "glossary.count-dropped": self.dropped,
            "glossary.count-skipped": len(self.skipped),
            "glossary.count-in-conflict": len(self.conflicts),
        }
        return [Message(code, count=count) for code, count in counts.items() if count]

    @property
    def details(self) -> list[Message]:
        """A line for each conflict and each change."""
        conflicts = [Message("glossary.conflict", conflict=each) for each in self.conflicts]
        return conflicts + [Message("glossary.changed", change=each) for each in self.changes]


def import_glossary(
    library: Library,
    glossary_id: int,
    path: Path,
    progress: Progress = no_progress,
    notify: Notify = no_notice,
    *,
    source: str | None = None,
    target: str | None = None,
    choices: ImportChoices | None = None,
    replacing: bool = False,
    tell_details: bool = True,
) -> ImportReport:
    """Add a file's entries. `source` and `target` settle what a table leaves open; `replacing` drops the old.

    A caller that shows the report's details itself turns `tell_details` off.
    """
    choices = choices or ImportChoices()
    choices = replace(choices, source=choices.source or source, target=choices.target or target)
    store.get_glossary(library, glossary_id)
    with naming(path), hidden_import(library, "glossary", glossary_id, progress, with_hidden_rows, delete_hidden_rows):
        file = GlossaryFile(path, choices, progress)
        work = _Import(library, glossary_id, choices.source, replacing=replacing)
        work.add(file.concepts())
        work.finish(file, progress)
    report = replace(work.report, skipped=file.skipped, unknown_statuses=file.unknown_statuses)
    report.conflicts = list(dict.fromkeys(report.conflicts))
    for notice in dict.fromkeys(file.notices):
        notify(notice.about(path))
    if tell_details:
        _tell_some(report.details, path, notify)
    _tell(report, path, notify)
    return report


class _FileEntry(NamedTuple):
    concept: Concept
    row: store.ConceptRow
    digest: bytes


class _Import:
    def __init__(self, library: Library, glossary_id: int, source: str | None, *, replacing: bool) -> None:
        self.library, self.glossary_id, self.source, self.replacing = library, glossary_id, source, replacing
        self.report = ImportReport()
        self._keys: list[tuple[int, str, str, int]] = []
        self._seen: set[bytes] = set()
        self._replaced: set[int] = set()
        self._listed: dict[tuple[str, str], tuple[Term, list[int]]] = {}  # the file's entries, by their headwords
        self._written: set[int] = set()  # those of them that are new or updated
        self._added: dict[int, bytes] = {}  # those that are new, with their digests
        self._by_digest: dict[bytes, int] = {}
        self._by_identity: dict[bytes, list[int]] = defaultdict(list)
        store.refresh_keys(library, glossary_id)
        for concept_id, digest, identity in () if replacing else store.import_digests(library, glossary_id):
            self._by_digest[digest] = concept_id
            self._by_identity[identity].append(concept_id)
        with library.transaction(background=True) as connection:
            self.id = store.begin_import(connection, glossary_id)

    def add(self, concepts: Iterable[Concept]) -> None:
        batch, size = [], 0
        for concept in concepts:
            row = store.row_of(concept)
            digest = store.digest(row.content)
            earlier = self._by_digest.get(digest, 0)
            if digest in self._seen or (earlier and earlier not in self._replaced):
                self.report.known += 1
                self._note_headwords(concept, earlier)
                if earlier in self._by_identity.get(row.identity, ()):
                    self._by_identity[row.identity].remove(earlier)
                continue
            self._seen.add(digest)
            batch.append(_FileEntry(concept, row, digest))
            size += len(row.content) * (5 if row.identity in self._by_identity else 1)  # an update takes longer
            if size > _BATCH_CHARACTERS:
                self._write(batch)
                batch, size = [], 0
        self._write(batch)

    def finish(self, file: GlossaryFile, progress: Progress) -> None:
        self._reconcile(progress)
        self._keys = sorted(key for key in self._keys if key[-1] in self._written)
        for done, keys in enumerate(_batches(self._keys, _BATCH_KEYS)):
            progress(Message("glossary.indexing", name=file.path.name), done * _BATCH_KEYS, len(self._keys))
            with self._step() as connection:
                store.add_keys(connection, keys)
        if self.replacing:
            for ids in _batches(store.browse(self.library, self.glossary_id), _BATCH_CHANGES):
                with self._step() as connection:
                    self._mark_replaced(connection, ids)
                self.report.dropped += len(ids)
        with self.library.transaction() as connection:
            frame = "" if self.replacing else store.tbx_frame(self.library, self.glossary_id)
            frame = frame if file.tbx_root is None else joined_frames(frame, file.tbx_root)
            store.set_tbx_frame(connection, self.glossary_id, frame)
            store.finish_import(connection, self.id)
            store.touch(connection, self.glossary_id)

    @contextmanager
    def _step(self) -> Iterator[sqlite3.Connection]:
        with self.library.transaction(background=True) as connection:
            store.get_glossary(self.library, self.glossary_id)  # it may have been deleted meanwhile
            yield connection

    def _write(self, batch: Sequence[_FileEntry]) -> None:
        with self._step() as connection:
            written = [each for entry in batch if (each := self._store_entry(connection, entry))]
        for concept_id, concept in written:
            self._index(concept, concept_id)

    def _store_entry(self, connection: sqlite3.Connection, entry: _FileEntry) -> tuple[int, Concept] | None:
        """Store the entry, or its earlier form brought up to date, or nothing if it says nothing new."""
        ids = self._by_identity.get(entry.row.identity, [])
        earlier = [(old, updated(old, entry.concept)) for old in store.load_concepts(self.library, ids)]
        if not earlier:
            concept_id = store.insert_row(connection, self.glossary_id, entry.row, self.id, entry.digest)
            self.report.added += 1
            self._added[concept_id] = entry.digest
            self._note_headwords(entry.concept, concept_id)
            return concept_id, entry.concept
        old, new = min(earlier, key=lambda pair: pair[1] is not None)
        ids.remove(old.id)
        self.report.conflicts += rivals.still_forbidden(headword(old, self.source), entry.concept, new or old)
        concept_id = self._supersede(connection, old, new, entry.digest) if new else old.id
        self.report.known += new is None
        self._note_headwords(entry.concept, concept_id)
        return (concept_id, new) if new else None

    def _reconcile(self, progress: Progress) -> None:
        """Compare the entries that the file brought with the others that have their terms."""
        mentioned = {each for _, ids in self._listed.values() for each in ids}
        groups = [(term, ids) for term, ids in self._listed.values() if not self._written.isdisjoint(ids)]
        for done, (term, ids) in enumerate(groups):
            if done % 1000 == 0:
                progress(Message("glossary.comparing"), done, len(groups))
            found = store.concepts_with(self.library, self.glossary_id, term) if self._by_identity else []
            others = [each for each in found if each.id not in mentioned and each.id not in self._replaced]
            if (others or len(ids) > 1) and (
                listed := store.load_concepts(self.library, dict.fromkeys(ids), hidden_too=True)
            ):
                self._reconcile_term(headword(listed[0], term.language), listed, others)

    def _reconcile_term(self, head: Term, listed: list[Concept], others: list[Concept]) -> None:
        """Let the file's entries for one term (`listed`) replace earlier ones (`others`), or report conflicts."""
        listed, others = (
            [each for each in some if any(rivals.is_same_term(head, term) for term in each.terms)]
            for some in (listed, others)
        )
        is_headword = head == headword(listed[0], self.source)
        earlier = rivals.earlier_forms(head, listed, others) if is_headword else []
        for old in earlier:
            concept, digest = rivals.with_replaced(old, listed, head), None
            is_one_for_one = len(earlier) == len(listed) == 1 and listed[0].id in self._added
            with self._step() as connection:
                if store.load_concepts(self.library, [old.id]) != [old]:
                    continue  # it has been edited meanwhile
                if is_one_for_one and (joined := rivals.joined(concept, listed[0], head)):
                    new = listed.pop()
                    concept, digest = joined, self._added[new.id]
                    self._take_back(connection, new.id)
                    self.report.known += concept == old
                    self.report.conflicts += rivals.still_forbidden(head, new, concept)
                if concept != old:
                    self._index(concept, self._supersede(connection, old, concept, digest))
                    others[others.index(old)] = concept
        if is_headword or others:
            self.report.conflicts += rivals.conflicts(head, [*others, *listed])

    def _take_back(self, connection: sqlite3.Connection, concept_id: int) -> None:
        store.delete_row(connection, concept_id)
        self._written.remove(concept_id)
        self.report.added -= 1

    def _supersede(self, connection: sqlite3.Connection, old: Concept, new: Concept, digest: bytes | None) -> int:
        self.report.updated += 1
        changes = list(differences(old, new)) or [Message("glossary.fields-changed")]
        self.report.changes.append(Message("glossary.changes", term=headword(old, self.source).text, changes=changes))
        self._mark_replaced(connection, [old.id])
        return store.insert_row(connection, self.glossary_id, store.row_of(new), self.id, digest)

    def _note_headwords(self, concept: Concept, concept_id: int) -> None:
        head = headword(concept, self.source)
        heads = [head]
        # Without a direction, a pair's second term may be the source. Its rivals are reported, and none is replaced.
        if self._by_identity and not self.source and len(concept.languages) == 2:
            heads.append(headword(concept, concept.languages[1]))
        for term in heads if concept_id else ():
            self._listed.setdefault((term.language, fold(term.text)), (term, []))[1].append(concept_id)

    def _index(self, concept: Concept, concept_id: int) -> None:
        self._written.add(concept_id)
        self._keys += [(self.glossary_id, *key, concept_id) for key in concept_keys(concept)]

    def _mark_replaced(self, connection: sqlite3.Connection, ids: Sequence[int]) -> None:
        store.mark_replaced(connection, self.id, ids)
        self._replaced.update(ids)


def _batches(items: Sequence[Item], size: int) -> Iterator[Sequence[Item]]:
    return (items[start : start + size] for start in range(0, len(items), size))


def _tell_some(lines: Sequence[Message], path: Path, notify: Notify) -> None:
    for line in lines[:_NOTICES]:
        notify(line.about(path))
    if len(lines) > _NOTICES:
        notify(Message("glossary.more-notices", count=len(lines) - _NOTICES).about(path))


def _tell(report: ImportReport, path: Path, notify: Notify) -> None:
    _tell_some([Message("glossary.skipped", entry=line) for line in report.skipped], path, notify)
    if words := [f"'{word}'" for word, _ in report.unknown_statuses.most_common()]:
        listed = Message("glossary.and-more", words=words[:_NOTICES]) if len(words) > _NOTICES else words
        notify(Message("glossary.unknown-statuses", words=listed).about(path))
