"""The vectors of one side of a language pair, in the order of its change log.

The last row says how far the index has come. An entry's text never changes within a change, so a row holds just as long
as its entry is in the change that it names.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import ClassVar

from dragoman.library.database import Library
from dragoman.memory.changes import is_current, position_of
from dragoman.memory.index import indexed_form
from dragoman.memory.index_files import discard, index_files
from dragoman.memory.matches import SearchedPair
from dragoman.memory.meaning import Embed, Example, distinct, vectors_of
from dragoman.memory.postings import Array
from dragoman.memory.store import count_after, fetch_entries, places_in_log, texts_after
from dragoman.memory.vectors import EDITION, VectorKey, Vectors

# Of the entries that are not indexed yet, a search reads so many that share rare words with the query, and so
# many that the first edition's index has near it.
_CANDIDATES = 6
_CANDIDATES_KEPT = 5000


class MeaningIndex:
    """A pair's index by meaning. `sharing_words` gives the entries with a text's rarer words, likeliest first."""

    answers_unindexed: ClassVar[bool] = True

    def __init__(
        self, library: Library, searched: SearchedPair, epoch: int, sharing_words: Callable[[str], list[int]]
    ) -> None:
        self._library, self._searched, self._epoch, self._sharing_words = library, searched, epoch, sharing_words
        self._side = searched.side(in_target=False)
        self._kind = f"meaning.{self._side}"
        name = f"memory-{searched.pair_id}-{self._kind}-{epoch % 2**64:x}"
        self._vectors = Vectors(library.index_folder / f"{name}.{EDITION}")
        # A large memory takes long to index. Until that is done, inexact vectors still tell which entries to read.
        self._first_edition = Vectors(library.index_folder / name)
        self._embedded: dict[VectorKey, Array] = {}

    def unindexed(self, at_most: int = -1) -> int:
        return count_after(self._library.connection, self._searched.pair_id, *self._reached(), at_most)

    def index(self, embed: Embed, count: int) -> int:
        reached = self._reached()
        rows = texts_after(self._library.connection, self._searched.pair_id, *reached, self._side, count)
        if not rows or self._is_void():
            return 0
        vectors = vectors_of([indexed_form(plain, tags) for _, _, plain, tags in rows], embed)
        places = [VectorKey(entry_id, stamp) for entry_id, stamp, _, _ in rows]
        # The library's lock makes writers take turns, and keeps this from outliving a purge that came meanwhile.
        with self._library.transaction(background=True):
            if self._reached() == reached and not self._is_void():
                self._vectors.add(places, vectors)
                in_use = {*self._vectors.paths, *(self._first_edition.paths if self.unindexed(1) else ())}
                for path in set(index_files(self._library, self._searched.pair_id, self._kind)) - in_use:
                    discard(path)
        return len(rows)

    def near(self, plain: str, vector: Array, embed: Embed, least: float, limit: int) -> list[Example]:
        found = self._vectors.nearest(vector)
        if self.unindexed(1):
            found += [(float(other @ vector), place) for place, other in self._candidates(plain, vector, embed)]
        return distinct(self._examples(sorted((each for each in found if each[0] >= least), reverse=True)), limit)

    def _examples(self, found: list[tuple[float, VectorKey]]) -> Iterator[Example]:
        queue = iter(found)
        while batch := list(islice(queue, 16)):
            with self._library.snapshot():
                current = self._still_valid([place for _, place in batch])
                entries = fetch_entries(self._library.connection, [place.id for place in current])
            for similarity, place in batch:
                if place in current and not (entry := entries[place.id]).is_doubtful:
                    source, target = self._searched.sides(entry)
                    if target.plain.strip():
                        yield Example(min(similarity, 1), source, target, self._searched.memory, entry)

    def _candidates(self, plain: str, vector: Array, embed: Embed) -> list[tuple[VectorKey, Array]]:
        reached = self._reached()

        def first_unindexed(ids: list[int]) -> list[VectorKey]:
            return [
                VectorKey(entry_id, stamp)
                for entry_id, stamp, position in places_in_log(self._library.connection, self._searched.pair_id, ids)
                if (position, entry_id) > reached
            ][:_CANDIDATES]

        roughly_near = [place.id for _, place in self._first_edition.nearest(vector)]
        with self._library.snapshot():
            later = list(dict.fromkeys(first_unindexed(self._sharing_words(plain)) + first_unindexed(roughly_near)))
            if len(self._embedded) > _CANDIDATES_KEPT:
                self._embedded.clear()
            new = [place for place in later if place not in self._embedded]
            entries = fetch_entries(self._library.connection, [place.id for place in new])
        if new:
            plains = [self._searched.sides(entries[place.id])[0].spaced() for place in new]
            self._embedded |= zip(new, vectors_of(plains, embed), strict=True)
        return [(place, self._embedded[place]) for place in later]

    def _still_valid(self, places: Sequence[VectorKey]) -> set[VectorKey]:
        rows = places_in_log(self._library.connection, self._searched.pair_id, [place.id for place in places])
        return {VectorKey(entry_id, stamp) for entry_id, stamp, _ in rows}.intersection(places)

    def _is_void(self) -> bool:
        return not is_current(self._library.connection, self._searched.pair_id, self._epoch)

    def _reached(self) -> tuple[int, int]:
        """Return the position in the log, and the entry's id, at which the index ends."""
        self._vectors.refresh()
        if last := self._vectors.last:
            if position := position_of(self._library.connection, self._searched.pair_id, last.stamp):
                return position, last.id
            # An index that names a change which the log lacks is of another library.
            self._vectors.clear()
        return 0, 0
