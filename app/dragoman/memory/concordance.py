"""Finding how a word or phrase was translated before."""

import heapq
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, pairwise
from typing import NamedTuple

from dragoman.library.database import Library
from dragoman.memory.entries import Entry
from dragoman.memory.index import SearchIndex
from dragoman.memory.matches import SearchedPair
from dragoman.memory.score import comparable, word_pattern
from dragoman.memory.store import entries_containing, fetch_entries
from dragoman.text.tagged import Text


class ConcordanceHit(NamedTuple):
    entry: Entry
    searched: SearchedPair
    phrase: str
    in_target: bool

    @property
    def source(self) -> Text:
        return self.searched.sides(self.entry)[0]

    @property
    def target(self) -> Text:
        return self.searched.sides(self.entry)[1]

    @property
    def memory(self) -> str:
        return self.searched.memory

    def spans(self) -> list[tuple[int, int]]:
        """Return where the phrase is in the plain text of the side that was searched."""
        text = self.target if self.in_target else self.source
        plain = text.plain
        if "*" in self.phrase:
            pattern = r"\w*".join(map(re.escape, self.phrase.strip().split("*")))
            return [found.span() for found in re.finditer(pattern, plain, re.IGNORECASE)]
        cuts = sorted({0, len(plain), *(tag.offset for tag in text.tags if not tag.is_paired)})
        words = [found for span in pairwise(cuts) for found in word_pattern().finditer(plain, *span)]
        wanted, size = _in_a_row(self.phrase), len(word_pattern().findall(self.phrase))
        runs = (words[at : at + size] for at in range(len(words) - size + 1))
        return [(run[0].start(), run[-1].end()) for run in runs if _in_a_row(" ".join(w[0] for w in run)) == wanted]


def find_occurrences(
    library: Library,
    searched_pairs: Sequence[tuple[SearchedPair, SearchIndex]],
    phrase: str,
    in_target: bool,
    limit: int,
) -> list[ConcordanceHit]:
    """Return the entries with a phrase's words in a row, the shortest first."""
    phrase = unicodedata.normalize("NFC", phrase)
    if not word_pattern().search(phrase):
        return []
    wanted = _in_a_row(phrase)

    def candidates(at: int, index: SearchIndex) -> list[Iterator[tuple[int, int, int]]]:
        codes = index.coder.codes(phrase)
        return [((*found, at) for found in part.containing(codes)) for part in index.parts]

    def occurrences() -> Iterator[ConcordanceHit]:
        queue = heapq.merge(*(each for at, (_, index) in enumerate(searched_pairs) for each in candidates(at, index)))
        while batch := list(islice(queue, limit)):
            entries = fetch_entries(library.connection, [entry_id for _, entry_id, _ in batch])
            for _, entry_id, at in batch:
                if entry := entries.get(entry_id):
                    searched = searched_pairs[at][0]
                    plain = entry.plain_target if searched.turned != in_target else entry.plain_source
                    # The codes have matched word for word, so the quick test is enough where it passes.
                    if phrase in plain or wanted in _in_a_row(comparable(searched.sides(entry)[in_target])):
                        yield ConcordanceHit(entry, searched, phrase, in_target)

    return _distinct(occurrences(), limit)


def find_with_wildcard(
    library: Library, searched_pairs: Sequence[SearchedPair], phrase: str, in_target: bool, limit: int
) -> list[ConcordanceHit]:
    """Read entries until enough have a phrase with a *, for which the index is of no use."""

    def occurrences() -> Iterator[ConcordanceHit]:
        for searched in searched_pairs:
            with entries_containing(
                library.connection, searched.pair_id, searched.side(in_target), phrase.strip()
            ) as entries:
                for entry in entries:
                    if (found := ConcordanceHit(entry, searched, phrase, in_target)).spans():
                        yield found

    return _distinct(occurrences(), limit) if phrase.strip("* ") else []


def _in_a_row(plain: str) -> str:
    return f" {' '.join(word_pattern().findall(unicodedata.normalize('NFC', plain))).casefold()} "


def _distinct(occurrences: Iterable[ConcordanceHit], limit: int) -> list[ConcordanceHit]:
    found: dict[tuple[str, str], ConcordanceHit] = {}
    for occurrence in occurrences:
        found.setdefault((occurrence.entry.plain_source, occurrence.entry.plain_target), occurrence)
        if len(found) == limit:
            break
    return list(found.values())
