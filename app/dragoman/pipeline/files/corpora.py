"""Documents, bilingual files and memories as texts to take terms from."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from os.path import getsize
from pathlib import Path

from dragoman.formats.folders import documents_in
from dragoman.formats.reading import naming, read_file
from dragoman.glossary.extraction.corpus import MOST_SEGMENTS, Corpus, CorpusSegment, sampled
from dragoman.library.database import Library
from dragoman.library.policies import Provenance, stated_policy, strictest
from dragoman.library.recognising import confirmed_under, document_policy
from dragoman.memory import store
from dragoman.memory.readers.reading import Reading, is_memory_file, read_rows
from dragoman.pipeline.files.file_segments import segments_of
from dragoman.pipeline.files.languages import source_language
from dragoman.text.detection import language_of
from dragoman.text.storage import unpack_text
from dragoman_messages.errors import DragomanError
from dragoman_messages.message import Message
from dragoman_messages.progress import Notify, Progress, no_notice, no_progress
from dragoman_models.languages import language_name, same_language

_Stored = tuple[str, str, str, str, int, Provenance]  # a source and its tags, a target and its tags, and a number
# By whether the user gave a source language, and a target language.
_NO_TEXT_CODES = {
    (False, False): "pipeline.corpus-empty",
    (True, False): "pipeline.corpus-empty-from",
    (False, True): "pipeline.corpus-empty-into",
    (True, True): "pipeline.corpus-empty-from-into",
}


def read_corpus(
    library: Library,
    texts: Sequence[Path | int],
    source: str | None = None,
    target: str | None = None,
    progress: Progress = no_progress,
    notify: Notify = no_notice,
) -> Corpus:
    """Read files, folders and memories by id. A language that is not given is that of the first text to have one."""
    reader = _Reader(library, source, target, progress, notify)
    segments = [segment for text in texts for segment in reader.read(text)]
    if not reader.source or not segments:
        named = (text if isinstance(text, Path) else store.get_memory(library, text).name for text in texts)
        code = _NO_TEXT_CODES[bool(source), bool(target)]
        raise DragomanError(Message(code, source=reader.source, target=reader.target).about(", ".join(map(str, named))))
    segments, _ = sampled(segments)
    if reader.total > len(segments):
        notify(Message("pipeline.corpus-sampled", count=len(segments), total=reader.total))
    return Corpus(reader.source, reader.target, segments)


@dataclass
class _Reader:
    """Reads texts for one corpus. It settles the languages as it goes, and counts the segments before sampling."""

    library: Library
    source: str | None
    target: str | None
    progress: Progress
    notify: Notify
    total: int = 0

    def __post_init__(self) -> None:
        self._given = self.source, self.target
        self._directions: dict[tuple[str, str], int] = {}

    def read(self, text: Path | int) -> Iterable[CorpusSegment]:
        if isinstance(text, int):
            return self._memory(text)
        if is_memory_file(text):
            with naming(text):
                return self._unpacked(*sampled(self._memory_file(text)))
        # In a folder, the largest file is the best guide to the language.
        paths = sorted((path for path, _ in documents_in([text], self.notify)), key=getsize, reverse=True)
        return [segment for path in paths for segment in self._document(path)]

    def _document(self, path: Path) -> list[CorpusSegment]:
        self.progress(Message("pipeline.reading", name=path.name), 0, 0)
        original = read_file(path, self._given[1])
        stated = original.source_language if original.bilingual else None
        language = stated or self._given[0] or source_language(original) or self.source
        if not original.units:
            return []
        if not language:
            raise DragomanError(Message("pipeline.source-language-unknown").about(path))
        rows = segments_of(original, language)
        policy = document_policy(self.library.connection, (unit.source.plain for unit in original.units))
        segments = [
            CorpusSegment(
                row.source.spaced(), row.target.spaced() if row.target else "", row.number, Provenance(0, policy)
            )
            for row in rows
        ]
        if targets := [segment.target for segment in segments if segment.target.strip()]:
            if not (into := original.target_language or self._given[1] or language_of(targets)):
                raise DragomanError(Message("pipeline.target-language-unknown").about(path))
            direction = self._direction(language, into)
        else:
            self.source, self.target = self.source or language, self.target or original.target_language
            direction = 1 if same_language(language, self.source) else 0
            if not direction:
                self.notify(Message("pipeline.corpus-file-left-out", path=path, language=language_name(language)))
        if not direction:
            return []
        if direction < 0:
            segments = [
                CorpusSegment(each.target, each.source, each.id, each.provenance) for each in segments if each.target
            ]
        self.total += len(segments)
        return segments

    def _memory_file(self, path: Path) -> Iterator[_Stored]:
        def progress(task: Message, done: int, total: int) -> None:
            self.progress(Message("pipeline.reading", name=path.name), done, total)

        reading = Reading(path, progress, self.notify, *self._given)
        reading.document_policy = partial(document_policy, self.library.connection)
        with closing(read_rows(reading)) as rows:
            for number, (pair, row) in enumerate(rows, 1):
                if direction := self._direction(pair.source_language, pair.target_language):
                    sides = row[:4] if direction > 0 else (*row[2:4], *row[:2])
                    yield *sides, number, Provenance(stated=stated_policy(row[-1]))

    def _memory(self, memory_id: int) -> list[CorpusSegment]:
        self.progress(Message("pipeline.reading", name=store.get_memory(self.library, memory_id).name), 0, 0)
        sizes = store.contents(self.library, memory_id)
        if not (total := sum(size for pair, size in sizes.items() if self._direction(*pair))):
            return []
        ids, _ = sampled(store.browse(self.library, memory_id)[::-1], MOST_SEGMENTS * sum(sizes.values()) // total)
        stored: list[_Stored] = []
        for entry in store.read_entries(self.library, ids):
            sides = (entry.plain_source, entry.source_tags), (entry.plain_target, entry.target_tags)
            if direction := self._direction(entry.source_language, entry.target_language):
                provenance = Provenance(entry.project_id or 0, stated_policy(entry.packed_details))
                source, target = sides if direction > 0 else reversed(sides)
                stored.append((*source, *target, entry.id, provenance))
        return self._unpacked(stored, total)

    def _unpacked(self, stored: list[_Stored], total: int) -> list[CorpusSegment]:
        self.total += total
        return [
            CorpusSegment(
                unpack_text(*row[:2]).spaced(), unpack_text(*row[2:4]).spaced(), row[4], self._provenance(row)
            )
            for row in stored
        ]

    def _provenance(self, stored: _Stored) -> Provenance:
        """Return where an entry came from. Text that came in a file may still have been confirmed in a project."""
        source, _, target, _, _, given = stored
        if given.project_id:
            return given
        return Provenance(0, strictest([given.stated, confirmed_under(self.library.connection, source, target)]))

    def _direction(self, one: str, other: str) -> int:
        """Return 1 where two languages are the source and the target, -1 where they are the other way round, else 0."""
        if (one, other) not in self._directions:
            for direction, pair in ((1, (one, other)), (-1, (other, one))):
                if all(map(same_language, pair, (self.source or pair[0], self.target or pair[1]))):
                    self.source, self.target = self.source or pair[0], self.target or pair[1]
                    self._directions[one, other] = direction
                    return direction
            self._directions[one, other] = 0
            if not all(self._given):
                self.notify(Message("pipeline.corpus-pair-left-out", source=one, target=other))
        return self._directions[one, other]
