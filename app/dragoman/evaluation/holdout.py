"""Part of a memory as a test set, and the rest as though that part had never been in it.

Nothing is copied or changed: what is held out is dropped from the answers of each search.
"""

from collections.abc import Iterator
from contextlib import closing
from itertools import islice
from pathlib import Path
from typing import Any

from dragoman.evaluation.results import LONGEST_SEGMENT
from dragoman.formats.reading import naming
from dragoman.library.database import Library
from dragoman.memory import store
from dragoman.memory.importing import read_rows
from dragoman.memory.matches import Match
from dragoman.memory.meaning import Collection, Screened
from dragoman.memory.readers.reading import Reading
from dragoman.memory.sampling import shuffled
from dragoman.memory.score import comparable, fold, word_pattern
from dragoman.pipeline.references import SeveralMemories
from dragoman.pipeline.sentences.pieces import needs_translating
from dragoman.text.tagged import Text
from dragoman_messages.errors import DragomanError, UsageError
from dragoman_messages.progress import no_notice, no_progress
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
        return [Screened(collection, self.hides) for collection in super().by_meaning()]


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
    with naming(path), closing(read_rows(Reading(path, no_progress, no_notice, source, target))) as rows:
        return list(dict.fromkeys(pair[:2] for pair, _ in islice(rows, _UNITS_ASKED_FOR_LANGUAGES)))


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
