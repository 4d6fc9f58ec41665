"""What a user does with translation memories. Making, renaming and browsing one are in `dragoman.memory.store`."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from dragoman.library.database import Library
from dragoman.library.preferences import author
from dragoman.memory import store
from dragoman.operations.context import JobContext
from dragoman.text.tagged import Text
from dragoman_messages.errors import DragomanError, UsageError
from dragoman_messages.message import Message
from dragoman_models.languages import fitting_pairs

if TYPE_CHECKING:
    from dragoman.memory.concordance import ConcordanceHit
    from dragoman.memory.importing import Imported
    from dragoman.memory.matches import Match
    from dragoman.memory.meaning import Collection, Example
    from dragoman.memory.search import Memories
    from dragoman.projects.project import Project

_INDEXED_UNASKED = 5000  # A memory with so many texts is indexed by meaning in some seconds.


class MemorySummary(NamedTuple):
    name: str
    entries: int
    languages: list[tuple[str, str]]  # the largest pair first


class SearchResult(NamedTuple):
    matches: "list[Match]"
    examples: "list[Example]"  # entries near in meaning, if they were asked for and there is no match


def summarise_memories(library: Library) -> list[MemorySummary]:
    """Return the name, size and languages of each memory."""
    sizes = {memory.name: store.contents(library, memory.id) for memory in store.list_memories(library)}
    return [MemorySummary(name, sum(pairs.values()), list(pairs)) for name, pairs in sizes.items()]


def preview_memory(
    context: JobContext,
    path: Path,
    *,
    source_language: str | None = None,
    target_language: str | None = None,
    drafts: bool = False,
) -> list[tuple[str, str, str]]:
    """Return the first sources and targets that an import would take, with their languages. Nothing is stored."""
    from dragoman.memory.readers.reading import first_rows

    rows = first_rows(path, source_language, target_language, drafts=drafts)
    return [(source, target, " → ".join(pair[:2])) for pair, (source, _, target, *_) in rows]


def import_memory(
    context: JobContext,
    memory: str | int,
    path: Path,
    *,
    source_language: str | None = None,
    target_language: str | None = None,
    drafts: bool = False,
) -> "Imported":
    """Add a file to the memory with this name or id. A new name makes a memory, unless the import fails."""
    from dragoman.memory import importing

    library = context.library
    with store.MEMORIES.found_or_created(library, memory, store.delete_if_unused) as memory_id:
        return importing.import_memory(
            library, memory_id, path, context.progress, context.notify,
            source_language=source_language, target_language=target_language, drafts=drafts,
        )  # fmt: skip


def export_memory(context: JobContext, memory: str | int, path: Path, *, replace: bool = False) -> int:
    """Write a memory as TMX, and return the number of entries in the file."""
    from dragoman.memory import exporting

    if path.suffix.lower() not in (".tmx", ".xml", ""):
        raise DragomanError("memory.export-needs-tmx", path=path)
    memory_id = store.get_memory(context.library, memory).id
    return exporting.export_memory(context.library, memory_id, path, context.progress, context.notify, replace=replace)


def delete_memory(context: JobContext, memory: str | int) -> None:
    store.delete_memory(context.library, store.get_memory(context.library, memory).id)


def edit_entry(library: Library, memory: str | int, entry_id: int, source: str | None, target: str | None) -> None:
    """Give an entry the source and target that the user typed, with tags as <1>. None leaves a side as it is."""
    with library.transaction():
        (entry,) = store.get_entries(library, store.get_memory(library, memory), [entry_id])
        known_tags = Text("", entry.source.tags + entry.target.tags)
        new_source = entry.source if source is None else Text.parse(source, known_tags)
        new_target = entry.target if target is None else Text.parse(target, known_tags)
        store.edit_entry(library, entry_id, new_source, new_target, author())


def remove_entries(library: Library, memory: str | int, entry_ids: Sequence[int]) -> None:
    """Delete these entries, or none of them if one is not in the memory."""
    with library.transaction():
        store.get_entries(library, store.get_memory(library, memory), entry_ids)
        store.delete_entries(library, entry_ids)


def search_memory(
    context: JobContext,
    memory: str | Path,
    sources: Sequence[Text],
    source_language: str | None = None,
    target_language: str | None = None,
    *,
    minimum: int = 70,
    limit: int = 5,
    by_meaning: bool = False,
) -> list[SearchResult]:
    """Find each source's best matches in a named memory, or in a file if a `Path` is given.

    The languages can be left out if the memory has one pair.
    """
    with _opened(context, memory, source_language, target_language) as memories:
        memories.prepare(context.progress)
        results = [SearchResult(memories.search(source, minimum=minimum, limit=limit), []) for source in sources]
        unmatched = [at for at, result in enumerate(results) if not result.matches]
        if by_meaning and unmatched:
            found = _find_examples(context, memories.by_meaning(), [sources[at] for at in unmatched], limit)
            for at, examples in zip(unmatched, found, strict=True):
                results[at].examples.extend(examples)
    return results


def search_concordance(
    context: JobContext,
    memory: str | Path,
    phrase: str,
    source_language: str | None = None,
    target_language: str | None = None,
    *,
    in_target: bool = False,
    limit: int = 30,
) -> "list[ConcordanceHit]":
    """Find the entries that have a phrase, in a named memory or in a file. A * stands for any part of a word."""
    from dragoman.glossary.concordance import find_phrase

    with _opened(context, memory, source_language, target_language) as memories:
        memories.prepare(context.progress, targets_too=in_target)
        return find_phrase(memories, phrase, in_target=in_target, limit=limit)


def translations_found(context: JobContext, hits: "Sequence[ConcordanceHit]") -> list[list[str]]:
    """Return the words that translate the phrase in each entry. Without the encoder, none is known."""
    from dragoman.alignment.aligner import Aligner
    from dragoman.assistance.phrase_translation import FoundPhrase, translations_of_phrases
    from dragoman_models.catalogue import ENCODER
    from dragoman_models.installed import find_installed

    if not (hits and find_installed(ENCODER)):
        return [[] for _ in hits]
    found = [FoundPhrase(hit.searched_side.plain, hit.spans(), hit.other_side.plain) for hit in hits]
    with Aligner(context.progress, context.notify) as aligner:
        marked = zip(found, translations_of_phrases(aligner, found), strict=True)
    return [[each.other_side[start:end] for start, end in places] for each, places in marked]


def index_by_meaning(
    context: JobContext, memory: str, source_language: str | None = None, target_language: str | None = None
) -> int:
    """Index a memory for search by meaning, and return how many texts were added. A stop keeps what is done."""
    from dragoman.alignment.aligner import Aligner
    from dragoman.memory.meaning import MeaningSearch

    with (
        _opened(context, memory, source_language, target_language) as memories,
        Aligner(context.progress, context.notify) as encoder,
    ):
        return MeaningSearch(memories.by_meaning(), encoder.meanings).index_all(context.progress)


def find_project_examples(context: JobContext, project: "Project", source: Text, limit: int = 5) -> "list[Example]":
    """Find what a project's memories and reference files have that is near a source in meaning."""
    from dragoman.projects.examples import open_sources

    return _find_examples(context, open_sources(context.library, project).by_meaning(), [source], limit)[0]


def _find_examples(
    context: JobContext, collections: "Sequence[Collection]", sources: Sequence[Text], limit: int
) -> "list[list[Example]]":
    """Search by meaning. A small memory is indexed first, and a large one is searched as far as it is indexed."""
    from dragoman.alignment.aligner import Aligner
    from dragoman.memory.meaning import MeaningSearch

    with Aligner(context.progress, context.notify) as encoder:
        search = MeaningSearch(collections, encoder.meanings)
        search.index_all(context.progress, unless_over=_INDEXED_UNASKED)
        if count := search.unindexed():
            context.notify(Message("memory.not-indexed-by-meaning", count=count))
        return search.find([source.spaced() for source in sources], limit=limit)


@contextmanager
def _opened(context: JobContext, memory: str | Path, source: str | None, target: str | None) -> Iterator["Memories"]:
    """Open a memory for searching. A file is read into a library of its own, which is deleted afterwards."""
    from dragoman.memory.search import Memories

    with ExitStack() as stack:
        if isinstance(memory, Path):
            from dragoman.formats.unfinished import scratch_folder
            from dragoman.memory import importing

            library = stack.enter_context(Library(stack.enter_context(scratch_folder())))
            stored = store.create_memory(library, memory.name)
            importing.import_memory(
                library, stored.id, memory, context.progress, context.notify,
                source_language=source, target_language=target,
            )  # fmt: skip
        else:
            library = context.library
            stored = store.get_memory(library, memory)
        pairs = store.language_pairs(library, stored.id)
        yield Memories(library, [(stored.id, 0)], *choose_languages(context, stored.name, pairs, source, target))


def choose_languages(
    context: JobContext, name: str, pairs: list[tuple[str, str]], source: str | None, target: str | None
) -> tuple[str, str]:
    """Fill in the languages that the user left out, from the one pair of the memory that fits."""
    fitting = fitting_pairs(pairs, source, target)
    held = [">".join(pair) for pair in pairs] or Message("memory.no-entries")
    if source and target:
        if not fitting:
            context.notify(Message("memory.lacks-languages", name=name, pairs=held, source=source, target=target))
        return source, target
    if len(fitting) != 1:
        raise UsageError("memory.languages-needed", name=name, pairs=held)
    return source or fitting[0][0], target or fitting[0][1]
