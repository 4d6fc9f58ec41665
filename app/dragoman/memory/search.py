"""Searching the memories that a job reads."""

from collections.abc import Iterable, Iterator
from functools import cache, partial
from typing import TYPE_CHECKING

import langcodes
import numpy as np

from dragoman.library.database import Library
from dragoman.library.policies import Policy, strictest
from dragoman.library.recognising import confirmed_under
from dragoman.memory.concordance import Occurrence, find_occurrences, scan
from dragoman.memory.entries import Context, Entry, Pair, fetch_entries
from dragoman.memory.index import Head, Index, Side
from dragoman.memory.matches import Match
from dragoman.memory.postings import Array
from dragoman.memory.ranking import Ranking, Shelf
from dragoman.memory.repeats import Repeats
from dragoman.memory.score import CONTEXT_SCORE, Coder, Label, Wording, checksum
from dragoman.text.tagged import Text
from dragoman_messages.progress import Progress, no_progress
from dragoman_models.languages import same_language

if TYPE_CHECKING:
    from dragoman.memory.meaning import Collection

_SHARING_WORDS = 50
_MANY_REPEATS = 20
_REPEATED_KEPT = 200
_PAIRS = """
    SELECT p.id, m.id, m.name, p.source_language, p.target_language, p.both_ways, p.epoch, c.position, c.stamp
    FROM memories m JOIN memory_pairs p ON p.memory_id = m.id JOIN memory_changes c ON c.pair_id = p.id
    AND c.position = (SELECT max(position) FROM memory_changes WHERE pair_id = p.id)
    WHERE m.id IN ({})
"""


class Memories:
    """Memories with their penalties, for one pair of languages. Each search sees all that has been written so far."""

    def __init__(
        self, library: Library, memories: Iterable[tuple[int, int]], source_language: str, target_language: str
    ) -> None:
        self.library = library
        self._penalties = dict(memories)
        self._languages = source_language, target_language
        self._pairs_query = _PAIRS.format(", ".join(map(str, self._penalties)))
        self._indexes: dict[tuple[int, Side], Index] = {}
        self._meanings: dict[tuple[Shelf, int], Collection] = {}  # by shelf and epoch
        self._heads: list[tuple[Shelf, Head]] = []
        self._repeated: dict[tuple[str, int], tuple[Array, Repeats]] = {}  # by source and minimum, for these heads

    def prepare(self, progress: Progress = no_progress, *, targets_too: bool = False) -> None:
        """Do now what the first search would have to: open the indexes, and build any that are missing.

        Only a concordance search of the targets needs `targets_too`.
        """
        for in_target in (False, True) if targets_too else (False,):
            with self.library.snapshot():
                for shelf, _ in self.shelves():
                    self._index(shelf, in_target).open(progress, merge=True)
                self._current(in_target)

    def search(
        self,
        source: Text,
        *,
        before: str | None = None,
        after: str | None = None,
        key: str = "",
        minimum: int = 70,
        limit: int = 5,
    ) -> list[Match]:
        """The best matches, just as if every entry had been scored. `before` and `after` are neighbouring sources."""
        if source.is_blank or not self._penalties:
            return []
        minimum = max(1, minimum)
        query, context = Wording(source, self._languages[0]), Context(before, after, key)
        ranking = Ranking(query, context, self._languages, minimum, limit)
        with self.library.snapshot():
            shelves = self._current(in_target=False)
            queue, repeats = self._repeated.get((query.plain, minimum)) or self._queue(query, shelves, minimum)
            seen: set[tuple[int, int]] = set()

            def score(candidates: list[list[int]]) -> None:
                entries = fetch_entries(self.library.connection, [entry_id for _, entry_id, _ in candidates])
                for _, entry_id, at in candidates:
                    # An entry that was edited is in two parts, under its old text and its new.
                    if entry_id in entries and (entry_id, at) not in seen:
                        seen.add((entry_id, at))
                        ranking.add(entries[entry_id], shelves[at][0])

            start, step = int(np.count_nonzero(queue[:, 0] == CONTEXT_SCORE)), limit + 1
            for entry, at in repeats.worth_scoring(context) if repeats else ():
                seen.add((entry.id, at))
                ranking.add(entry, shelves[at][0])
            if start:
                score(queue[:start].tolist())
            ranking.settle_conflicts()
            while wanted := [row for row in queue[start : start + step].tolist() if ranking.admits(*row[:2])]:
                score(wanted)
                start, step = start + step, min(step * 2, 500)
        return ranking.matches()

    def concordance(self, phrase: str, *, in_target: bool = False, limit: int = 30) -> list[Occurrence]:
        """Entries with these words in a row, in any case, the shortest first. With a * any part of a word will do."""
        with self.library.snapshot():
            if "*" in phrase:
                return scan(self.library, [shelf for shelf, _ in self.shelves()], phrase, in_target, limit)
            return find_occurrences(self.library, self._current(in_target), phrase, in_target, limit)

    def by_meaning(self) -> list["Collection"]:
        """What a `MeaningSearch` is made of, as the memories are now."""
        from dragoman.memory.meaning_index import MeaningIndex

        self._meanings = {
            (shelf, head.epoch): self._meanings.get((shelf, head.epoch))
            or MeaningIndex(self.library, shelf, head.epoch, partial(self._sharing_words, shelf))
            for shelf, head in self.shelves()
        }
        return list(self._meanings.values())

    def policy_of(self, entry: Entry) -> Policy:
        """Return an entry's policy, or a stricter one under which a project has confirmed its wording."""
        confirmed = confirmed_under(self.library.connection, entry.plain_source, entry.plain_target)
        return strictest([entry.policy, confirmed])

    def shelves(self) -> Iterator[tuple[Shelf, Head]]:
        """The stored pairs that fit the search's languages, in either direction."""
        for pair_id, memory_id, name, *row in self.library.connection.execute(self._pairs_query).fetchall():
            penalty = self._penalties[memory_id]
            for turned, labels, closeness in _fits(Pair(*row[:3]), *self._languages):
                all_labels = (*labels, Label.PENALTY) if penalty else labels
                yield Shelf(pair_id, name, turned, all_labels, penalty + len(labels), closeness), Head(*row[3:])

    def _current(self, in_target: bool) -> list[tuple[Shelf, Index]]:
        current = []
        pair_ids = set()
        if (heads := list(self.shelves())) != self._heads:
            self._heads, self._repeated = heads, {}
        for shelf, head in heads:
            index = self._index(shelf, in_target)
            index.follow(head)
            current.append((shelf, index))
            pair_ids.add(shelf.pair_id)
        # Letting go of a deleted memory's files lets Windows remove them.
        self._indexes = {key: index for key, index in self._indexes.items() if key[0] in pair_ids}
        return current

    def _sharing_words(self, wanted: Shelf, plain: str) -> list[int]:
        found = (
            each
            for shelf, index in self._current(in_target=False)
            for part in (index.parts if shelf == wanted else ())
            for each in part.sharing_rare_words(index.coder.codes(plain), _SHARING_WORDS)
        )
        return list(dict.fromkeys(entry_id for _, entry_id in sorted(found, reverse=True)))

    def _queue(self, query: Wording, shelves: list[tuple[Shelf, Index]], minimum: int) -> tuple[Array, Repeats | None]:
        """The candidates. Where many have the query's very text, those are taken out, and both parts are kept."""
        queue = _candidates(query, shelves, minimum)
        if len(queue) <= _MANY_REPEATS or queue[_MANY_REPEATS, 0] != CONTEXT_SCORE:
            return queue, None
        is_repeat = queue[:, 0] == CONTEXT_SCORE
        entries = fetch_entries(self.library.connection, queue[is_repeat, 1].tolist())
        repeats = Repeats((entries[each], at) for _, each, at in queue[is_repeat].tolist() if each in entries)
        if len(self._repeated) == _REPEATED_KEPT:
            del self._repeated[next(iter(self._repeated))]
        self._repeated[query.plain, minimum] = kept = queue[~is_repeat], repeats
        return kept

    def _index(self, shelf: Shelf, in_target: bool) -> Index:
        side: Side = "target" if shelf.turned != in_target else "source"
        if (shelf.pair_id, side) not in self._indexes:
            coder = Coder(self._languages[in_target])
            self._indexes[shelf.pair_id, side] = Index(self.library, shelf.pair_id, side, coder)
        return self._indexes[shelf.pair_id, side]


def _candidates(query: Wording, shelves: list[tuple[Shelf, Index]], minimum: int) -> Array:
    """A row for each entry that may match: its best possible score, its id and its shelf, the most promising first.

    Those that may have the query's very words stay at the top whatever their penalty, as they decide on conflicts.
    """
    found = [np.empty((3, 0), np.int64)]
    for at, (shelf, index) in enumerate(shelves):
        codes = index.coder.codes(query.plain)
        for part in index.parts:
            bounds, ids = part.near(codes, checksum(query.plain), min(100, minimum + shelf.penalty))
            if len(ids):
                bounds[bounds < CONTEXT_SCORE] -= shelf.penalty
                found.append(np.array([bounds, ids, np.full(len(ids), at)]))
    rows = np.concatenate(found, axis=1)
    return rows.T[np.lexsort(rows[::-1])[::-1]]


@cache
def _fits(pair: Pair, source_language: str, target_language: str) -> list[tuple[bool, tuple[Label, ...], int]]:
    """The ways of reading a stored pair: whether turned round, with which labels, and how close its tags are."""
    ways: list[tuple[bool, tuple[Label, ...], int]] = []
    for turned in (False, True):
        both = list(zip(pair[1::-1] if turned else pair[:2], (source_language, target_language), strict=True))
        if all(same_language(*tags) for tags in both):
            # Plain de fits any German, so only two different regions make a variant.
            variant = any(len({langcodes.get(tag).territory for tag in tags} - {None}) > 1 for tags in both)
            labels = (Label.VARIANT,) * variant + (Label.REVERSE,) * (turned and not pair.both_ways)
            ways.append((turned, labels, sum(stored == wanted for stored, wanted in both)))
    # From en-US into en-GB both ways would fit, and one of them undoes the work.
    return [max(ways, key=lambda way: way[2])] if ways else []
