"""Part of a memory as a test set, and the rest as though that part had never been in it.

Nothing is copied or changed: what is held out is dropped from the answers of each search.
"""

import random
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

from dragoman.evaluation.results import LONGEST_SEGMENT
from dragoman.library.policies import Policy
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


def pairs_in_file(path: Path, source: str | None, target: str | None) -> list[tuple[str, str]]:
    """Return the pairs of languages that a memory file begins with."""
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
