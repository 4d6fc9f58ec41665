"""Part of a memory as a test set, and the rest as though that part had never been in it.

Nothing is copied or changed: what is held out is dropped from the answers of each search.
"""

import random
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

from dragoman.evaluation.results import LONGEST_SEGMENT
from dragoman.library.database import Library
from dragoman.library.policies import Policy
from dragoman.memory import store
from dragoman.memory.entries import Entry
from dragoman.memory.matches import Match
from dragoman.memory.meaning import Collection, FilteredCollection
from dragoman.memory.readers.reading import first_rows
from dragoman.memory.score import comparable, fold, word_pattern
from dragoman.memory.search import Memories
from dragoman.memory.store import fetch_entries, ids_in_pair
from dragoman.pipeline.references import SeveralMemories
from dragoman.pipeline.sentences.pieces import needs_translating
from dragoman.text.tagged import Text
from dragoman_messages.errors import DragomanError, UsageError
from dragoman_models.languages import same_language

_UNITS_ASKED_FOR_LANGUAGES = 2000


class Holdout(SeveralMemories):
    """Memories whose searches leave out a sample, `pairs`. Every way of searching must be overridden here."""

    def __init__(self, memories: SeveralMemories, size: int, seed: int) -> None:
        super().__init__(memories.parts)
        # At least as much stays as is held out, or there would be nothing to adapt to.
        distinct = list(islice(_distinct(shuffled(memories.parts, memories.policy_of, seed)), 2 * size))
        self.pairs = distinct[: len(distinct) // 2]
        self._sources = {_duplicate_key(source) for source, _ in self.pairs}
        self._targets = {_duplicate_key(target) for _, target in self.pairs}

    def hides(self, source: Text, target: Text) -> bool:
        """Tell whether a unit is held out. Another source with the same translation would give the answer away too."""
        return _duplicate_key(source) in self._sources or _duplicate_key(target) in self._targets

    def search(self, source: Text, *, limit: int = 5, **options: Any) -> list[Match]:
        asked = limit + 2
        while True:
            found = super().search(source, limit=asked, **options)
            kept = [match for match in found if not self.hides(match.source, match.stored_target)]
            if len(kept) >= limit or len(found) < asked:
                return kept[:limit]
            asked *= 4

    def by_meaning(self) -> list[Collection]:
        return [FilteredCollection(collection, self.hides) for collection in super().by_meaning()]


def languages_of(memory: str, source: str | None, target: str | None) -> tuple[str, str]:
    """Complete a pair of languages with the memory's, if it leaves no choice."""
    if source and target:
        return source, target
    pairs = _pairs_in_file(Path(memory), source, target) if Path(memory).is_file() else _pairs_in_library(memory)

    def fits(pair: tuple[str, str]) -> bool:
        return all(map(same_language, pair, (source or pair[0], target or pair[1])))

    fitting = list(filter(fits, pairs)) or [pair[::-1] for pair in pairs if fits(pair[::-1])]
    if not pairs:
        raise DragomanError("evaluation.nothing-to-hold-out", memory=memory)
    if not fitting or not all(all(map(same_language, pair, fitting[0])) for pair in fitting):
        raise UsageError("evaluation.memory-has-pairs", memory=memory, pairs=[">".join(pair) for pair in pairs])
    return source or fitting[0][0], target or fitting[0][1]


def _pairs_in_library(name: str) -> list[tuple[str, str]]:
    with Library() as library:
        if memory := store.find_memory(library, name):
            return store.language_pairs(library, memory.id)
    raise DragomanError("evaluation.unknown-memory", name=name)


def _pairs_in_file(path: Path, source: str | None, target: str | None) -> list[tuple[str, str]]:
    rows = first_rows(path, source, target, count=_UNITS_ASKED_FOR_LANGUAGES)
    return list(dict.fromkeys(pair[:2] for pair, _ in rows))


def shuffled(parts: Sequence[Memories], policy_of: Callable[[Entry], Policy], seed: int) -> Iterator[tuple[Text, Text]]:
    """Yield sources and targets for local models to translate, the way round that they are searched.

    Doubtful alignments are left out, and so are entries whose policy allows no machine translation.
    """
    searched_pairs = [(part, searched) for part in parts for searched, _ in part.searched_pairs()]
    places = [
        (at, entry_id)
        for at, (part, searched) in enumerate(searched_pairs)
        for entry_id in ids_in_pair(part.library.connection, searched.pair_id)
    ]
    random.Random(seed).shuffle(places)
    for at, entry_id in places:
        part, searched = searched_pairs[at]
        for entry in fetch_entries(part.library.connection, [entry_id]).values():
            if not entry.is_doubtful and policy_of(entry).allows(Policy.LOCAL):
                yield searched.sides(entry)


def _distinct(pairs: Iterator[tuple[Text, Text]]) -> Iterator[tuple[Text, Text]]:
    """Yield the pairs that would test a model, each wording once."""
    seen: set[str] = set()
    for source, target in pairs:
        key = _duplicate_key(source)
        is_usable = target.plain.strip() and max(len(source.plain), len(target.plain)) <= LONGEST_SEGMENT
        if key not in seen and is_usable and needs_translating(source.plain):
            seen.add(key)
            yield source, target


def _duplicate_key(text: Text) -> str:
    """Return what duplicates share: the words, whatever the case, punctuation, tags, numbers and placeholders."""
    return " ".join(map(fold, word_pattern().findall(comparable(text))))
