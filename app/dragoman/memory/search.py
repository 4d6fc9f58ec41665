"""Searching the memories that a job reads."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import cache, partial

import langcodes
import numpy as np

from dragoman.library.database import Library
from dragoman.library.policies import Policy, strictest
from dragoman.library.recognising import confirmed_under
from dragoman.memory.changes import LogHead, log_heads
from dragoman.memory.concordance import ConcordanceHit, find_inflected, find_occurrences, find_with_wildcard
from dragoman.memory.entries import Context, Entry, LanguagePair, Side
from dragoman.memory.index import SearchIndex
from dragoman.memory.learnt import LearntModel, learnt_from
from dragoman.memory.matches import Match, SearchedPair
from dragoman.memory.meaning import Collection
from dragoman.memory.meaning_index import MeaningIndex
from dragoman.memory.postings import Array
from dragoman.memory.ranking import Ranking
from dragoman.memory.score import CONTEXT_SCORE, ComparableSource, Label, WordCoder, checksum, comparable
from dragoman.memory.store import fetch_entries, latest_texts, places_in_log
from dragoman.text.tagged import Text
from dragoman_engines.contract import SentencePair
from dragoman_messages.errors import DragomanError
from dragoman_messages.progress import Progress, no_progress
from dragoman_models.languages import same_language

_SHARING_WORDS = 50
_MANY_REPEATS = 20
_REPEATED_KEPT = 200

EntryOfPair = tuple[Entry, int]  # with the number of its pair among those searched


class Repeats:
    """The entries of a source such as "Yes", which a memory may hold in thousands of contexts.

    They are sorted by context once, so that each search for the source scores only a few.
    """

    def __init__(self, entries: Iterable[EntryOfPair]) -> None:
        latest: dict[Hashable, EntryOfPair] = {}
        self._by_context: defaultdict[Hashable, list[EntryOfPair]] = defaultdict(list)
        for entry, at in sorted(entries, key=lambda each: (each[0].changed or each[0].created, each[0].id)):
            latest[at, entry.plain_source, entry.source_tags, entry.plain_target, entry.target_tags] = entry, at
            if entry.packed_context:
                before, after, key = entry.context
                for name in filter(None, (key, (_words(before), _words(after)))):
                    self._by_context[name].append((entry, at))
        self._latest = list(latest.values())

    def worth_scoring(self, here: Context) -> list[EntryOfPair]:
        """Return the latest of each translation, and those whose context may fit."""
        before, after = _words(here.before), _words(here.after)
        names = {here.key, (before, after), (before, None), (None, after)} - {(None, None)}
        return list({*self._latest, *(each for name in names for each in self._by_context.get(name, ()))})


def _words(neighbour: str | None) -> str | None:
    return neighbour and " ".join(neighbour.split())


class Memories:
    """Memories with their penalties, for one pair of languages. Each search sees all that has been written so far."""

    def __init__(
        self,
        library: Library,
        memories: Iterable[tuple[int, int]],
        source_language: str,
        target_language: str,
        client: str | None = None,  # whose job it is; None for work with no project
    ) -> None:
        self.library, self._client = library, client
        self._penalties = dict(memories)
        self._languages = source_language, target_language
        self._indexes: dict[tuple[int, Side], SearchIndex] = {}
        self._meanings: dict[tuple[SearchedPair, int], Collection] = {}  # by pair and epoch
        self._heads: list[tuple[SearchedPair, LogHead]] = []
        self._repeated: dict[tuple[str, int], tuple[Array, Repeats]] = {}  # by source and minimum, for these heads

    @property
    def languages(self) -> tuple[str, str]:
        return self._languages

    def prepare(self, progress: Progress = no_progress, *, targets_too: bool = False) -> None:
        """Do now what the first search would have to: open the indexes, and build any that are missing.

        Only a concordance search of the targets needs `targets_too`.
        """
        for in_target in (False, True) if targets_too else (False,):
            with self.library.snapshot():
                for searched, _ in self.searched_pairs():
                    self._index(searched, in_target).open(progress, merge=True)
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
        """Return the best matches, just as if every entry had been scored. `before` and `after` are neighbours."""
        if source.is_blank or not self._penalties:
            return []
        minimum = max(1, minimum)
        query, context = ComparableSource(source, self._languages[0]), Context(before, after, key)
        ranking = Ranking(query, context, self._languages, minimum, limit)
        with self.library.snapshot():
            searched_pairs = self._current(in_target=False)
            queue, repeats = self._repeated.get((query.plain, minimum)) or self._queue(query, searched_pairs, minimum)
            seen: set[tuple[int, int]] = set()

            def score(candidates: list[list[int]]) -> None:
                entries = fetch_entries(self.library.connection, [entry_id for _, entry_id, _ in candidates])
                for _, entry_id, at in candidates:
                    # An entry that was edited is in two parts, under its old text and its new.
                    if entry_id in entries and (entry_id, at) not in seen:
                        seen.add((entry_id, at))
                        ranking.add(entries[entry_id], searched_pairs[at][0])

            start, step = int(np.count_nonzero(queue[:, 0] == CONTEXT_SCORE)), limit + 1
            for entry, at in repeats.worth_scoring(context) if repeats else ():
                seen.add((entry.id, at))
                ranking.add(entry, searched_pairs[at][0])
            if start:
                score(queue[:start].tolist())
            ranking.settle_conflicts()
            while wanted := [row for row in queue[start : start + step].tolist() if ranking.admits(*row[:2])]:
                score(wanted)
                start, step = start + step, min(step * 2, 500)
        return ranking.matches()

    def concordance(
        self,
        phrase: str,
        *,
        in_target: bool = False,
        limit: int = 30,
        forms_of: Callable[[str], Iterable[str]] | None = None,
    ) -> list[ConcordanceHit]:
        """Return entries with these words in a row, in any case, the shortest first. A * is any part of a word.

        With `forms_of`, which gives a word's other forms, entries that have those follow.
        """
        with self.library.snapshot():
            if "*" in phrase:
                pairs = [searched for searched, _ in self.searched_pairs()]
                return find_with_wildcard(self.library, pairs, phrase, in_target, limit)
            if forms_of:
                return find_inflected(self.library, self._current(in_target), phrase, in_target, limit, forms_of)
            return find_occurrences(self.library, self._current(in_target), phrase, in_target, limit)

    def copies_of(self, entry_id: int) -> tuple[str, list[Entry]]:
        """Return the name of an entry's memory, and the entry with those there that differ only in context or date."""
        with self.library.snapshot():
            connection, current = self.library.connection, self._current(in_target=False)
            holders = (searched for searched, _ in current if places_in_log(connection, searched.pair_id, [entry_id]))
            if not (holder := next(holders, None)):
                raise DragomanError("entries.changed-meanwhile")
            entry = fetch_entries(connection, [entry_id])[entry_id]
            plain, ids = comparable(holder.sides(entry)[0]), {entry_id}
            for searched, index in current:
                for part in index.parts if (searched.memory, searched.turned) == (holder.memory, holder.turned) else ():
                    ids.update(part.near(index.coder.codes(plain), checksum(plain), 100)[1].tolist())
            others = fetch_entries(connection, ids - {entry_id}).values()
        return holder.memory, [entry, *(it for it in others if (it.source, it.target) == (entry.source, entry.target))]

    def by_meaning(self) -> list[Collection]:
        """Return the collections for a `MeaningSearch` of the memories as they are now."""
        self._meanings = {
            (searched, head.epoch): self._meanings.get((searched, head.epoch))
            or MeaningIndex(self.library, searched, head.epoch, partial(self._sharing_words, searched))
            for searched, head in self.searched_pairs()
        }
        return list(self._meanings.values())

    def sample(self, count: int) -> list[SentencePair]:
        """Return up to so many of each memory's latest entries, as plain text."""
        return [
            SentencePair(*(texts[::-1] if searched.turned else texts))
            for searched, _ in self.searched_pairs()
            for texts in latest_texts(self.library.connection, searched.pair_id, count)
        ]

    def learnt(self) -> list[LearntModel]:
        """Return what has been learnt from the memories, as far as this job may use it."""
        found = learnt_from(self.library, self._penalties, self._languages)
        return [each for each in found if each.version and each.is_allowed(self.library, self._client)]

    def policy_of(self, entry: Entry) -> Policy:
        """Return an entry's policy, or a stricter one under which a project has confirmed its wording."""
        confirmed = confirmed_under(self.library.connection, entry.plain_source, entry.plain_target)
        return strictest([entry.policy, confirmed])

    def searched_pairs(self) -> Iterator[tuple[SearchedPair, LogHead]]:
        """Yield the stored pairs that fit the search's languages, in either direction."""
        for memory_id, name, pair_id, pair, head in log_heads(self.library.connection, self._penalties):
            penalty = self._penalties[memory_id]
            for turned, labels, closeness in _fits(pair, *self._languages):
                all_labels = (*labels, Label.PENALTY) if penalty else labels
                yield SearchedPair(pair_id, name, turned, all_labels, penalty + len(labels), closeness), head

    def _current(self, in_target: bool) -> list[tuple[SearchedPair, SearchIndex]]:
        current = []
        pair_ids = set()
        if (heads := list(self.searched_pairs())) != self._heads:
            self._heads, self._repeated = heads, {}
        for searched, head in heads:
            index = self._index(searched, in_target)
            index.follow(head)
            current.append((searched, index))
            pair_ids.add(searched.pair_id)
        # Letting go of a deleted memory's files lets Windows remove them.
        self._indexes = {key: index for key, index in self._indexes.items() if key[0] in pair_ids}
        return current

    def _sharing_words(self, wanted: SearchedPair, plain: str) -> list[int]:
        found = (
            each
            for searched, index in self._current(in_target=False)
            for part in (index.parts if searched == wanted else ())
            for each in part.sharing_rare_words(index.coder.codes(plain), _SHARING_WORDS)
        )
        return list(dict.fromkeys(entry_id for _, entry_id in sorted(found, reverse=True)))

    def _queue(
        self, query: ComparableSource, searched_pairs: list[tuple[SearchedPair, SearchIndex]], minimum: int
    ) -> tuple[Array, Repeats | None]:
        """Return the candidates. Many with the query's very text are set apart, and both parts are cached."""
        queue = _candidates(query, searched_pairs, minimum)
        if len(queue) <= _MANY_REPEATS or queue[_MANY_REPEATS, 0] != CONTEXT_SCORE:
            return queue, None
        is_repeat = queue[:, 0] == CONTEXT_SCORE
        entries = fetch_entries(self.library.connection, queue[is_repeat, 1].tolist())
        repeats = Repeats((entries[each], at) for _, each, at in queue[is_repeat].tolist() if each in entries)
        if len(self._repeated) == _REPEATED_KEPT:
            del self._repeated[next(iter(self._repeated))]
        self._repeated[query.plain, minimum] = kept = queue[~is_repeat], repeats
        return kept

    def _index(self, searched: SearchedPair, in_target: bool) -> SearchIndex:
        side = searched.side(in_target)
        if (searched.pair_id, side) not in self._indexes:
            coder = WordCoder(self._languages[in_target])
            self._indexes[searched.pair_id, side] = SearchIndex(self.library, searched.pair_id, side, coder)
        return self._indexes[searched.pair_id, side]


def _candidates(query: ComparableSource, searched_pairs: list[tuple[SearchedPair, SearchIndex]], minimum: int) -> Array:
    """Return a row for each entry that may match: its best possible score, its id and its pair, the best first.

    Those that may have the query's very words stay at the top whatever their penalty, as they decide on conflicts.
    """
    found = [np.empty((3, 0), np.int64)]
    for at, (searched, index) in enumerate(searched_pairs):
        codes = index.coder.codes(query.plain)
        for part in index.parts:
            bounds, ids = part.near(codes, checksum(query.plain), min(100, minimum + searched.penalty))
            if len(ids):
                bounds[bounds < CONTEXT_SCORE] -= searched.penalty
                found.append(np.array([bounds, ids, np.full(len(ids), at)]))
    rows = np.concatenate(found, axis=1)
    return rows.T[np.lexsort(rows[::-1])[::-1]]


@cache
def _fits(pair: LanguagePair, source_language: str, target_language: str) -> list[tuple[bool, tuple[Label, ...], int]]:
    """Return how a stored pair can be read: whether turned round, with which labels, and how close its tags are."""
    ways: list[tuple[bool, tuple[Label, ...], int]] = []
    for turned in (False, True):
        both = list(zip(pair[1::-1] if turned else pair[:2], (source_language, target_language), strict=True))
        if all(same_language(*tags) for tags in both):
            # Plain de fits any German, so only two different regions make a variant.
            variant = any(len({langcodes.get(tag).territory for tag in tags} - {None}) > 1 for tags in both)
            applies = {Label.VARIANT: variant, Label.REVERSE: turned and not pair.both_ways}
            labels = tuple(label for label in applies if applies[label])
            ways.append((turned, labels, sum(stored == wanted for stored, wanted in both)))
    # From en-US into en-GB both ways would fit, and one of them undoes the work.
    return [max(ways, key=lambda way: way[2])] if ways else []
