"""The vectors of one side of a language pair, in the order of its change log.

The last row says how far the index has come. An entry's text never changes within a change, so a row holds just as long
as its entry is in the change that it names.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import ClassVar

from dragoman.library.database import Library
from dragoman.memory.entries import fetch_entries
from dragoman.memory.index import Side, indexed_form
from dragoman.memory.index_files import discard, index_files
from dragoman.memory.meaning import Embed, Example, distinct, vectors_of
from dragoman.memory.postings import Array
from dragoman.memory.ranking import Shelf
from dragoman.memory.vectors import EDITION, Place, Vectors

# Of the entries that are not indexed yet, a search reads so many that share rare words with the query, and so
# many that the first edition's index has near it.
_CANDIDATES = 6
_CANDIDATES_KEPT = 5000

# In two halves, each of which SQLite reads in the order of an index.
_AFTER = """
    SELECT * FROM (
        SELECT {0} FROM memory_changes c CROSS JOIN memory_entries e ON e.change_id = c.id
        WHERE pair_id = :pair AND position = :position AND e.id > :id ORDER BY e.id LIMIT :count
    ) UNION ALL SELECT * FROM (
        SELECT {0} FROM memory_changes c CROSS JOIN memory_entries e ON e.change_id = c.id
        WHERE pair_id = :pair AND position > :position ORDER BY position, e.id LIMIT :count
    ) LIMIT :count
"""
_POSITION = """
    SELECT position FROM memory_changes WHERE pair_id = ? AND stamp = ? AND position > 0 ORDER BY position DESC LIMIT 1
"""
_PLACES = """
    SELECT e.id, c.stamp, c.position FROM json_each(?) CROSS JOIN memory_entries e CROSS JOIN memory_changes c
    ON e.id = value AND c.id = e.change_id AND c.pair_id = ? AND c.position IS NOT NULL
"""


class MeaningIndex:
    """`sharing_words` gives the ids of entries that have a text's rarer words, the likeliest first."""

    answers_unindexed: ClassVar[bool] = True

    def __init__(self, library: Library, shelf: Shelf, epoch: int, sharing_words: Callable[[str], list[int]]) -> None:
        self._library, self._shelf, self._epoch, self._sharing_words = library, shelf, epoch, sharing_words
        self._side: Side = "target" if shelf.turned else "source"
        self._kind = f"meaning.{self._side}"
        name = f"memory-{shelf.pair_id}-{self._kind}-{epoch % 2**64:x}"
        self._vectors = Vectors(library.index_folder / f"{name}.{EDITION}")
        # A large memory takes long to index. Until that is done, inexact vectors still tell which entries to read.
        self._first_edition = Vectors(library.index_folder / name)
        self._embedded: dict[Place, Array] = {}

    def unindexed(self, at_most: int = -1) -> int:
        query = f"SELECT count(*) FROM ({_AFTER.format('1')})"
        return int(self._library.connection.execute(query, self._reached() | {"count": at_most}).fetchone()[0])

    def index(self, embed: Embed, count: int) -> int:
        reached = self._reached()
        query = _AFTER.format(f"e.id, c.stamp, e.{self._side}, e.{self._side}_tags")
        rows = self._library.connection.execute(query, reached | {"count": count}).fetchall()
        if not rows or self._is_void():
            return 0
        vectors = vectors_of([indexed_form(*row[2:]) for row in rows], embed)
        places = [Place(*row[:2]) for row in rows]
        # The library's lock makes writers take turns, and keeps this from outliving a purge that came meanwhile.
        with self._library.transaction(background=True):
            if self._reached() == reached and not self._is_void():
                self._vectors.add(places, vectors)
                in_use = {*self._vectors.paths, *(self._first_edition.paths if self.unindexed(1) else ())}
                for path in set(index_files(self._library, self._shelf.pair_id, self._kind)) - in_use:
                    discard(path)
        return len(rows)

    def near(self, plain: str, vector: Array, embed: Embed, least: float, limit: int) -> list[Example]:
        found = self._vectors.nearest(vector)
        if self.unindexed(1):
            found += [(float(other @ vector), place) for place, other in self._candidates(plain, vector, embed)]
        return distinct(self._examples(sorted((each for each in found if each[0] >= least), reverse=True)), limit)

    def _examples(self, found: list[tuple[float, Place]]) -> Iterator[Example]:
        queue = iter(found)
        while lot := list(islice(queue, 16)):
            with self._library.snapshot():
                current = self._holding([place for _, place in lot])
                entries = fetch_entries(self._library.connection, [place.id for place in current])
            for similarity, place in lot:
                if place in current and not (entry := entries[place.id]).is_doubtful:
                    source, target = self._shelf.sides(entry)
                    if target.plain.strip():
                        yield Example(min(similarity, 1), source, target, self._shelf.memory, entry)

    def _candidates(self, plain: str, vector: Array, embed: Embed) -> list[tuple[Place, Array]]:
        reached = self._reached()

        def first_unindexed(ids: list[int]) -> list[Place]:
            return [
                Place(entry_id, stamp)
                for entry_id, stamp, position in self._rows_of(ids)
                if (position, entry_id) > (reached["position"], reached["id"])
            ][:_CANDIDATES]

        roughly_near = [place.id for _, place in self._first_edition.nearest(vector)]
        with self._library.snapshot():
            later = list(dict.fromkeys(first_unindexed(self._sharing_words(plain)) + first_unindexed(roughly_near)))
            if len(self._embedded) > _CANDIDATES_KEPT:
                self._embedded.clear()
            new = [place for place in later if place not in self._embedded]
            entries = fetch_entries(self._library.connection, [place.id for place in new])
        if new:
            plains = [self._shelf.sides(entries[place.id])[0].spaced() for place in new]
            self._embedded |= zip(new, vectors_of(plains, embed), strict=True)
        return [(place, self._embedded[place]) for place in later]

    def _holding(self, places: Sequence[Place]) -> set[Place]:
        return {Place(*row[:2]) for row in self._rows_of([place.id for place in places])}.intersection(places)

    def _rows_of(self, ids: list[int]) -> list[tuple[int, int, int]]:
        return self._library.connection.execute(_PLACES, (str(ids), self._shelf.pair_id)).fetchall()

    def _is_void(self) -> bool:
        query = """
            SELECT 1 FROM memory_pairs p JOIN memory_changes ON pair_id = p.id
            WHERE p.id = ? AND epoch = ? AND position IS NOT NULL
        """
        return not self._library.connection.execute(query, (self._shelf.pair_id, self._epoch)).fetchone()

    def _reached(self) -> dict[str, int]:
        """Where in the log the index ends. One that names a change that the log lacks is of another library."""
        self._vectors.refresh()
        pair_id, position, entry_id = self._shelf.pair_id, 0, 0
        if last := self._vectors.last:
            if found := self._library.connection.execute(_POSITION, (pair_id, last.stamp)).fetchone():
                position, entry_id = found[0], last.id
            else:
                self._vectors.clear()
        return {"pair": pair_id, "position": position, "id": entry_id}
