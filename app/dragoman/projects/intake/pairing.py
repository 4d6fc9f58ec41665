"""Pairing the paragraphs, or the segments, of two versions of a document.

What occurs once in both is paired first, wherever it stands. The rest is paired by its place between those pairs, so
nothing depends on how far a text has moved, and the time grows with the length alone.
"""

from collections import Counter, defaultdict, deque
from collections.abc import Collection, Hashable, Iterable, Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from rapidfuzz import fuzz
from rapidfuzz.distance import Levenshtein

from dragoman.text.words import find_words

_ALIKE_IN_PLACE = 60
_ALIKE_ELSEWHERE = 80
_SHORTEST_MOVED = 20  # characters; "Step 4" is very like "Step 9"
_WORTH_OF_PLACE = 15
_COMPARED = 2000  # characters of a text; comparing takes time in the square of their number
_FEW = 16  # texts, all of which can be compared with another
_ROUNDS = 3


class Gap(NamedTuple):
    """A run of unpaired new places, and the unpaired old places that lie beside its neighbours' partners."""

    new: range
    following: range  # after the partner of the place before it
    preceding: range  # before the partner of the place after it

    @property
    def is_closed(self) -> bool:
        """Whether the same two pairs enclose it in both versions."""
        return bool(self.following) and self.following == self.preceding


class VersionPairing:
    """Pairs places in an old sequence with places in a new one. Items are equal where their texts are the same."""

    def __init__(self, old: Sequence[Hashable], new: Sequence[Hashable]) -> None:
        self.old, self.new = old, new
        self.old_of: dict[int, int] = {}
        self.new_of: dict[int, int] = {}

    @property
    def old_left(self) -> list[int]:
        return [at for at in range(len(self.old)) if at not in self.new_of]

    @property
    def new_left(self) -> list[int]:
        return [at for at in range(len(self.new)) if at not in self.old_of]

    def pair(self, old: int, new: int) -> None:
        self.old_of[new], self.new_of[old] = old, new

    def pair_free(self, pairs: Iterable[tuple[int, int]]) -> None:
        """Make those of the pairs in which neither place has a partner yet."""
        for old, new in pairs:
            if old not in self.new_of and new not in self.old_of:
                self.pair(old, new)

    def gaps(self) -> list[Gap]:
        old_runs = list(_runs(self.old_left))
        starting, ending = {run.start: run for run in old_runs}, {run.stop: run for run in old_runs}
        gaps = []
        for run in _runs(self.new_left):
            start, stop = self.old_of.get(run.start - 1, -1) + 1, self.old_of.get(run.stop, len(self.old))
            gaps.append(Gap(run, starting.get(start, range(0)), ending.get(stop, range(0))))
        return gaps

    def pair_unique(self, old: Sequence[Hashable], new: Sequence[Hashable]) -> None:
        """Pair the places whose value occurs at one unpaired place on each side. An empty value pairs nothing."""
        in_old = _unique(old, self.old_left)
        for value, at in _unique(new, self.new_left).items():
            if value and value in in_old:
                self.pair(in_old[value], at)

    def pair_named(self, old_names: Sequence[str], new_names: Sequence[str]) -> None:
        """Pair equal texts that have the same name."""
        self.pair_unique(
            [name and (name, item) for name, item in zip(old_names, self.old, strict=True)],
            [name and (name, item) for name, item in zip(new_names, self.new, strict=True)],
        )

    def are_renumbered(self, old_names: Sequence[str], new_names: Sequence[str]) -> bool:
        """Tell whether the names merely count: a text has another name now, and one of its two is another text's."""
        in_old = _unique(self.old, range(len(self.old)))
        in_both = set(old_names) & set(new_names) - {""}
        names = (
            {old_names[in_old[item]], new_names[at]}
            for item, at in _unique(self.new, range(len(self.new))).items()
            if item in in_old
        )
        return any(len(both) == 2 and both & in_both for both in names)

    def pair_equal(self) -> None:
        """Pair equal texts. Repeats go by both neighbours, then the one before (often a heading), then the next."""
        for _ in range(2):
            self.pair_unique(self.old, self.new)
            for gap in self.gaps():
                if gap.is_closed:
                    self.pair_in_order(gap.following, gap.new)
            for gap in self.gaps():
                self._extend(gap.following, gap.new)
            for gap in self.gaps():
                self._extend(reversed(gap.preceding), reversed(gap.new))
            for gap in self.gaps():
                self.pair_in_order(gap.following, gap.new)
                self.pair_in_order(gap.preceding, gap.new)
        self.pair_in_order(self.old_left, self.new_left)

    def pair_in_order(self, old: Iterable[int], new: Iterable[int]) -> None:
        """Pair the equal texts among these places: first those that the fewest edits leave standing, then the rest."""
        old, new = [at for at in old if at not in self.new_of], [at for at in new if at not in self.old_of]
        old_items, new_items = [self.old[at] for at in old], [self.new[at] for at in new]
        if set(old_items).isdisjoint(new_items):
            return
        for old_index, new_index in equal_places(old_items, new_items):
            self.pair(old[old_index], new[new_index])
        waiting: defaultdict[Hashable, deque[int]] = defaultdict(deque)
        for at in old:
            if at not in self.new_of:
                waiting[self.old[at]].append(at)
        for at in new:
            if at not in self.old_of and waiting[self.new[at]]:
                self.pair(waiting[self.new[at]].popleft(), at)

    def pair_similar(self, old_texts: Sequence[str], new_texts: Sequence[str]) -> None:
        """Pair edited texts, the most alike first. Those that have an equal still to be paired with are left for it."""
        has_equal = {self.old[at] for at in self.old_left} & {self.new[at] for at in self.new_left}
        for _ in range(_ROUNDS):
            paired = len(self.old_of)
            passed_over = {at for at in self.new_left if self.new[at] in has_equal}
            for _, old, new in sorted(self._candidates(old_texts, new_texts, passed_over)):
                if old in self.new_of or new in self.old_of or new in passed_over:
                    continue
                if self.old[old] in has_equal:
                    passed_over.add(new)
                else:
                    self.pair(old, new)
            if len(self.old_of) == paired:
                break

    def prefer(self, worth: Sequence[int]) -> None:
        """Where some of several equal neighbours have gone, give the partners to those that are worth most."""
        for _, group in groupby(range(len(self.old)), self.old.__getitem__):
            free = [at for at in group if at not in self.new_of or self.new[self.new_of[at]] == self.old[at]]
            if len(free) > 1:
                ranked = sorted(free, key=lambda at: (-worth[at], at not in self.new_of))
                partners = [self.new_of.pop(at) for at in free if at in self.new_of]
                for old, new in zip(sorted(ranked[: len(partners)]), partners, strict=True):
                    self.pair(old, new)

    def _extend(self, old: Iterable[int], new: Iterable[int]) -> None:
        for old_at, new_at in zip(old, new, strict=False):
            if self.old[old_at] != self.new[new_at]:
                break
            self.pair(old_at, new_at)

    def _candidates(
        self, old_texts: Sequence[str], new_texts: Sequence[str], passed_over: Collection[int]
    ) -> Iterator[tuple[float, int, int]]:
        """Yield a cost and two places for texts that are alike, and stand in the same place or share rare words."""
        old_left, new_left = self.old_left, [at for at in self.new_left if at not in passed_over]
        if not old_left or not new_left:
            return
        old_words = {at: _words(old_texts[at]) for at in old_left}
        holders: defaultdict[Hashable, list[int]] = defaultdict(list)
        for at, words in old_words.items():
            for clue in _clues(words):
                holders[clue].append(at)
        copies = set(self.old)
        for gap in self.gaps():
            for new in gap.new:
                if new in passed_over:
                    continue
                text, words = new_texts[new][:_COMPARED], _words(new_texts[new])
                rarest = sorted((holders[clue] for clue in _clues(words) if clue in holders), key=len)[:3]
                by_words = {at for places in rarest if len(places) <= _FEW for at in places}
                expected = gap.following.start + new - gap.new.start, gap.preceding.stop - gap.new.stop + new
                for old in by_words.union(_around(expected[0], gap.following), _around(expected[1], gap.preceding)):
                    score = fuzz.ratio(old_texts[old][:_COMPARED], text)
                    if old not in gap.following and old not in gap.preceding:
                        is_copy = self.new[new] in copies
                        if score >= _ALIKE_ELSEWHERE and len(text) >= _SHORTEST_MOVED and not is_copy:
                            yield -score, old, new
                    elif score >= _ALIKE_IN_PLACE or _one_holds_the_other(old_words[old], words):
                        distance = min(abs(old - place) for place in expected)
                        yield distance / (distance + 1) - score - _WORTH_OF_PLACE, old, new


def equal_places(old: Sequence[Hashable], new: Sequence[Hashable]) -> Iterator[tuple[int, int]]:
    """Yield the places of the items that the fewest edits from one sequence to the other leave as they are."""
    codes: dict[Hashable, int] = {}
    old_codes, new_codes = ([codes.setdefault(item, len(codes)) for item in items] for items in (old, new))
    for block in Levenshtein.editops(old_codes, new_codes, score_hint=64).as_matching_blocks():
        yield from zip(range(block.a, block.a + block.size), range(block.b, block.b + block.size), strict=True)


def _runs(places: Sequence[int]) -> Iterator[range]:
    for _, group in groupby(enumerate(places), lambda numbered: numbered[1] - numbered[0]):
        run = list(group)
        yield range(run[0][1], run[-1][1] + 1)


def _unique(values: Sequence[Hashable], places: Sequence[int]) -> dict[Hashable, int]:
    counts = Counter(values[at] for at in places)
    return {values[at]: at for at in places if counts[values[at]] == 1}


def _around(place: int, run: range) -> range:
    return run if len(run) <= _FEW else range(max(place - 3, run.start), min(place + 4, run.stop))


def _words(text: str) -> list[str]:
    return [word.text for word in find_words(text[:_COMPARED].casefold())]


def _clues(words: Sequence[str]) -> Iterable[Hashable]:
    return dict.fromkeys([*words, *pairwise(words)])


def _one_holds_the_other(first: Sequence[str], second: Sequence[str]) -> bool:
    """Tell whether one text is part of the other, as after a split or a join. A word or two may be chance."""
    shorter, longer = sorted((first, second), key=len)
    is_telling = bool(shorter) and len(shorter) >= min(3, len(longer) / 3)
    return is_telling and f" {' '.join(shorter)} " in f" {' '.join(longer)} "
