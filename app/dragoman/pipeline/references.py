"""The memories, glossaries and reference documents of work with no project: named ones from the library, and files."""

import os
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from dragoman.formats.unfinished import scratch_folder
from dragoman.library.database import FILE_NAME, Library
from dragoman.library.migrations import newest_version, version_of
from dragoman.library.policies import Policy, copy_policies, strictest
from dragoman.library.recognising import confirmed_under
from dragoman.text.tagged import Text
from dragoman_engines.contract import SentencePair
from dragoman_messages.errors import DragomanError
from dragoman_messages.message import Message
from dragoman_messages.progress import Notify, Progress, no_notice, no_progress
from dragoman_models.folders import home_folder
from dragoman_models.languages import language_name

if TYPE_CHECKING:
    from dragoman.glossary.matching import Terminology
    from dragoman.memory.concordance import ConcordanceHit
    from dragoman.memory.entries import Entry
    from dragoman.memory.learnt import LearntModel
    from dragoman.memory.matches import Match
    from dragoman.memory.meaning import Collection
    from dragoman.memory.search import Memories


@dataclass(frozen=True)
class SeveralMemories:
    """Memories of more than one library, searched as one. Reference documents join them in a search by meaning."""

    parts: Sequence["Memories"]
    documents: Callable[[], Sequence["Collection"]] = tuple
    projects: sqlite3.Connection | None = None  # the user's library, where a file's text may have been confirmed

    def search(self, source: Text, *, limit: int = 5, **options: Any) -> list["Match"]:
        from dragoman.memory.ranking import merged

        return merged([part.search(source, limit=limit, **options) for part in self.parts])[:limit]

    def concordance(self, phrase: str, *, limit: int) -> list["ConcordanceHit"]:
        found = (hit for part in self.parts for hit in part.concordance(phrase, limit=limit))
        return sorted(found, key=lambda hit: len(hit.source.plain))[:limit]

    def sample(self, count: int) -> list[SentencePair]:
        return [pair for part in self.parts for pair in part.sample(count)]

    def policy_of(self, entry: "Entry") -> Policy:
        """Return an entry's policy, or a stricter one under which a project has confirmed its wording."""
        libraries = {part.library.connection for part in self.parts} | {self.projects}
        confirmed = (confirmed_under(each, entry.plain_source, entry.plain_target) for each in libraries if each)
        return strictest([entry.policy, *confirmed])

    def learnt(self) -> list["LearntModel"]:
        return [each for part in self.parts for each in part.learnt()]

    def by_meaning(self) -> list["Collection"]:
        return [*(collection for part in self.parts for collection in part.by_meaning()), *self.documents()]


@contextmanager
def references(
    memories: Sequence[str],
    glossaries: Sequence[str],
    languages: tuple[str, str],
    progress: Progress = no_progress,
    notify: Notify = no_notice,
    documents: Sequence[Path] = (),
) -> Iterator[tuple[SeveralMemories | None, "Terminology | None"]]:
    """Open memories and glossaries by name or path. Files are read into a library that is deleted afterwards."""
    with ExitStack() as stack:
        opened = _References(stack, languages, progress, notify)
        read = [opened.document(path, number) for number, path in enumerate(documents)]
        several = replace(opened.memories(memories), documents=lambda: read) if memories or read else None
        yield several, opened.terminology(glossaries) if glossaries else None


def check_memory(library: Library, memory_id: int, name: str, languages: tuple[str, str], notify: Notify) -> None:
    """Tell the user if a memory is for other languages, as a quote or a delivery would quietly go without it."""
    from dragoman.memory.store import has_languages, language_pairs

    pairs = language_pairs(library, memory_id)
    if pairs and not has_languages(library, memory_id, languages):
        held, (source, target) = [">".join(pair) for pair in pairs], languages
        notify(Message("pipeline.memory-lacks-languages", name=name, held=held, source=source, target=target))


def check_glossary(library: Library, glossary_id: int, name: str, languages: tuple[str, str], notify: Notify) -> None:
    """Tell the user if a glossary lacks one of the job's languages."""
    from dragoman.glossary.store import has_language

    if lacking := [language for language in languages if not has_language(library, glossary_id, language)]:
        notify(Message("pipeline.glossary-lacks-language", name=name, languages=[*map(language_name, lacking)]))


@dataclass
class _References:
    """Opens what a job names. The user's library and the temporary one are opened only when they are needed."""

    stack: ExitStack
    languages: tuple[str, str]
    progress: Progress
    notify: Notify

    @cached_property
    def library(self) -> Library:
        return self.stack.enter_context(Library())

    @cached_property
    def scratch(self) -> Library:
        return self.stack.enter_context(Library(self.stack.enter_context(scratch_folder())))

    @cached_property
    def projects(self) -> sqlite3.Connection | None:
        """The user's library, for reading. Work with no project makes none, and needs no right to write to one."""
        if not (path := home_folder() / FILE_NAME).exists():
            return None
        if os.access(path.parent, os.W_OK):
            return self.library.connection
        address = f"{path.absolute().as_uri()}?immutable=1"
        connection = self.stack.enter_context(closing(sqlite3.connect(address, uri=True)))
        return connection if version_of(connection, path) == newest_version() else None

    def memories(self, names: Sequence[str]) -> SeveralMemories:
        from dragoman.memory import store
        from dragoman.memory.search import Memories

        chosen: dict[Library, list[tuple[int, int]]] = {}
        source, target = self.languages
        for number, name in enumerate(names, 1):
            if (path := Path(name)).is_file():
                from dragoman.memory.importing import import_memory

                library, memory = self.scratch, store.create_memory(self.scratch, f"{number}: {path.name}")
                stated: dict[str, Any] = {"source_language": source, "target_language": target}
                import_memory(library, memory.id, path, self.progress, self.notify, projects=self.projects, **stated)
            elif found := store.find_memory(self.library, name):
                library, memory = self.library, found
                check_memory(library, memory.id, name, self.languages, self.notify)
            else:
                raise DragomanError("pipeline.memory-unknown", name=name)
            chosen.setdefault(library, []).append((memory.id, 0))
        parts = [Memories(library, ids, *self.languages) for library, ids in chosen.items()]
        return SeveralMemories(parts, projects=self.projects if names else None)

    def document(self, path: Path, number: int) -> "Collection":
        from dragoman.formats.reading import naming, read_file
        from dragoman.memory.index_files import reference_stem
        from dragoman.memory.reference_documents import ReferenceDocument, sentences_of

        language = self.languages[1]
        original = read_file(path, language)
        with naming(path):
            sentences = sentences_of(original, language)
        return ReferenceDocument(self.scratch, reference_stem(self.scratch, "", number), path.name, sentences, language)

    def terminology(self, names: Sequence[str]) -> "Terminology":
        from dragoman.glossary.matching import Terminology

        if any(Path(name).is_file() for name in names):
            ids = [self._in_scratch(name, number) for number, name in enumerate(names, 1)]
            return Terminology(self.scratch, ids, *self.languages)
        return Terminology(self.library, list(map(self._glossary, names)), *self.languages)

    def _glossary(self, name: str) -> int:
        from dragoman.glossary.store import find_glossary

        if found := find_glossary(self.library, name):
            check_glossary(self.library, found.id, name, self.languages, self.notify)
            return found.id
        raise DragomanError("pipeline.glossary-unknown", name=name)

    def _in_scratch(self, name: str, number: int) -> int:
        """Copy a glossary into the temporary library. All must be in one, as their terms compete for the same words."""
        from dragoman.glossary import store
        from dragoman.glossary.importing import import_glossary

        glossary_id = store.create_glossary(self.scratch, f"{number}: {Path(name).name}").id
        if Path(name).is_file():
            source, target = self.languages
            import_glossary(
                self.scratch, glossary_id, Path(name), self.progress, self.notify, source=source, target=target
            )
            check_glossary(self.scratch, glossary_id, name, self.languages, self.notify)
        else:
            original = self._glossary(name)
            with self.scratch.transaction():
                copy_policies(self.library, original, self.scratch, glossary_id)
                for concept in store.all_concepts(self.library, original):
                    store.save_concept(self.scratch, glossary_id, replace(concept, id=0))
        return glossary_id
