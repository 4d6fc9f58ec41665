"""Finding how a word or phrase was translated before."""

import heapq
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from itertools import islice, pairwise
from typing import NamedTuple

from dragoman.library.database import Library
from dragoman.memory.entries import SELECT_ENTRIES, Entry, fetch_entries
from dragoman.memory.index import Index
from dragoman.memory.ranking import Shelf
from dragoman.memory.score import comparable, word_pattern
from dragoman.memory.store import any_case_glob
from dragoman.text.tagged import Text


class Occurrence(NamedTuple):
    entry: Entry
    shelf: Shelf
    phrase: str
    in_target: bool

    @property
    def source(self) -> Text:
        return self.shelf.sides(self.entry)[0]

    @property
    def target(self) -> Text:
        return self.shelf.sides(self.entry)[1]

    @property
    def memory(self) -> str:
        return self.shelf.memory

    def spans(self) -> list[tuple[int, int]]:
        """Where the phrase is in the plain text of the side that was searched."""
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
    library: Library, shelves: Sequence[tuple[Shelf, Index]], phrase: str, in_target: bool, limit: int
) -> list[Occurrence]:
    phrase = unicodedata.normalize("NFC", phrase)
    if not word_pattern().search(phrase):
        return []
    wanted = _in_a_row(phrase)

    def candidates(at: int, index: Index) -> list[Iterator[tuple[int, int, int]]]:
        codes = index.coder.codes(phrase)
        return [((*found, at) for found in part.containing(codes)) for part in index.parts]

    def occurrences() -> Iterator[Occurrence]:
        queue = heapq.merge(*(each for at, (_, index) in enumerate(shelves) for each in candidates(at, index)))
        while batch := list(islice(queue, limit)):
            entries = fetch_entries(library.connection, [entry_id for _, entry_id, _ in batch])
            for _, entry_id, at in batch:
                if entry := entries.get(entry_id):
                    shelf = shelves[at][0]
                    plain = entry.plain_target if shelf.turned != in_target else entry.plain_source
                    # The codes have matched word for word, so the quick test is enough where it passes.
                    if phrase in plain or wanted in _in_a_row(comparable(shelf.sides(entry)[in_target])):
                        yield Occurrence(entry, shelf, phrase, in_target)

    return _distinct(occurrences(), limit)


def scan(library: Library, shelves: Sequence[Shelf], phrase: str, in_target: bool, limit: int) -> list[Occurrence]:
    """A phrase with a * cannot use the index, so entries are read until there are enough."""

    def occurrences() -> Iterator[Occurrence]:
        for shelf in shelves:
            side = "target" if shelf.turned != in_target else "source"
            query = f"{SELECT_ENTRIES} AND p.id = ? AND e.{side} GLOB ?"
            with closing(library.connection.execute(query, (shelf.pair_id, any_case_glob(phrase.strip())))) as rows:
                for entry in map(Entry._make, rows):
                    if (found := Occurrence(entry, shelf, phrase, in_target)).spans():
                        yield found

    return _distinct(occurrences(), limit) if phrase.strip("* ") else []


def _in_a_row(plain: str) -> str:
    return f" {' '.join(word_pattern().findall(unicodedata.normalize('NFC', plain))).casefold()} "


def _distinct(occurrences: Iterable[Occurrence], limit: int) -> list[Occurrence]:
    found: dict[tuple[str, str], Occurrence] = {}
    for occurrence in occurrences:
        found.setdefault((occurrence.entry.plain_source, occurrence.entry.plain_target), occurrence)
        if len(found) == limit:
            break
    return list(found.values())
