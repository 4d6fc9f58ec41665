"""Finding how a word or phrase was translated before."""

import heapq
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice, pairwise
from operator import itemgetter
from typing import NamedTuple

from dragoman.library.database import Library
from dragoman.memory.entries import Entry
from dragoman.memory.index import SearchIndex
from dragoman.memory.matches import SearchedPair
from dragoman.memory.score import comparable, word_pattern
from dragoman.memory.store import entries_containing, fetch_entries
from dragoman.text.tagged import Text

_LONGEST_INFLECTED = 8  # words of a phrase
# The index confuses some words, and a form may be taken for a word that half the memory has.
_MOST_MISSES = 400


class ConcordanceHit(NamedTuple):
    entry: Entry
    searched: SearchedPair
    phrase: str
    in_target: bool
    forms: tuple[frozenset[str], ...] = ()  # what each of its words may be, if they may be inflected

    @property
    def source(self) -> Text:
        return self.searched.sides(self.entry)[0]

    @property
    def target(self) -> Text:
        return self.searched.sides(self.entry)[1]

    @property
    def searched_side(self) -> Text:
        return self.searched.sides(self.entry)[self.in_target]

    @property
    def other_side(self) -> Text:
        return self.searched.sides(self.entry)[not self.in_target]

    @property
    def memory(self) -> str:
        return self.searched.memory

    def spans(self) -> list[tuple[int, int]]:
        """Return where the phrase is in the plain text of the side that was searched."""
        text = self.searched_side
        plain = text.plain
        if "*" in self.phrase:
            pattern = r"\w*".join(map(re.escape, self.phrase.strip().split("*")))
            return [found.span() for found in re.finditer(pattern, plain, re.IGNORECASE)]
        cuts = sorted({0, len(plain), *(tag.offset for tag in text.tags if not tag.is_paired)})
        words = [found for span in pairwise(cuts) for found in word_pattern().finditer(plain, *span)]
        wanted, size = _in_a_row(self.phrase), len(word_pattern().findall(self.phrase))
        runs = (words[at : at + size] for at in range(len(words) - size + 1))
        if self.forms:
            folded = [unicodedata.normalize("NFC", word[0]).casefold() for word in words]
            starts = (at for at, word in enumerate(folded[: len(words) - size + 1]) if word in self.forms[0])
            whole = (at for at in starts if all(map(frozenset.__contains__, self.forms, folded[at : at + size])))
            return [(words[at].start(), words[at + size - 1].end()) for at in whole if at + size <= len(words)]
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


def find_inflected(
    library: Library,
    searched_pairs: Sequence[tuple[SearchedPair, SearchIndex]],
    phrase: str,
    in_target: bool,
    limit: int,
    forms_of: Callable[[str], Iterable[str]],
) -> list[ConcordanceHit]:
    """Return the entries with a phrase as it is, and then those with its words in other forms.

    Where there are many of both, the other forms get a third of the places.
    """
    exact = find_occurrences(library, searched_pairs, phrase, in_target, limit)
    phrase = unicodedata.normalize("NFC", phrase)
    if not 0 < len(words := word_pattern().findall(phrase)) <= _LONGEST_INFLECTED:
        return exact
    spellings = [{word, *filter(word_pattern().fullmatch, forms_of(word))} for word in words]
    forms = tuple(frozenset(form.casefold() for form in each) for each in spellings)

    def verified(candidates: Iterator[tuple[int, int]], searched: SearchedPair) -> Iterator[tuple[int, ConcordanceHit]]:
        misses, size = 0, 4
        while misses < _MOST_MISSES and (batch := list(islice(candidates, size))):
            entries, size = fetch_entries(library.connection, [entry_id for _, entry_id in batch]), min(2 * size, 64)
            for length, entry_id in batch:
                hit = (
                    ConcordanceHit(entries[entry_id], searched, phrase, in_target, forms)
                    if entry_id in entries
                    else None
                )
                if hit and hit.spans():
                    misses = 0
                    yield length, hit
                else:
                    misses += 1

    queues = []
    for searched, index in searched_pairs:
        codes = ["".join(sorted({index.coder.codes(form) for form in each})) for each in spellings]
        as_typed = "".join(map(index.coder.codes, words))
        queues += [verified(each, searched) for part in index.parts for each in part.containing_forms(codes, as_typed)]
    known = {(hit.entry.plain_source, hit.entry.plain_target) for hit in exact}
    found = (hit for _, hit in heapq.merge(*queues, key=itemgetter(0)))
    new = (hit for hit in found if (hit.entry.plain_source, hit.entry.plain_target) not in known)
    others = _distinct(new, room) if (room := max(limit - len(exact), limit // 3)) else []
    return [*(hit._replace(forms=forms) for hit in exact[: limit - len(others)]), *others]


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
