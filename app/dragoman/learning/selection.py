"""Which pairs are worth the time, and how often each is to be read."""

import heapq
import random
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import count, pairwise

import numpy as np

from dragoman.learning.pairs import MemoryPair
from dragoman.memory.score import word_pattern

MOST_READINGS = 8  # after these, a model only learns a pair by heart
_RANKS_FOR_A_READING = 4  # a pair's next reading is worth the first of one this many times further down
_RANKS_ALIKE = 50  # or the very first pairs would be read over and over before any other
_JOB_WEIGHT = 10
_DECAY = 0.6
_ROUNDS = 60


def most_useful_first(pairs: Sequence[MemoryPair], job: Sequence[str]) -> list[MemoryPair]:
    """Order pairs so that the first cover the job's words and phrases, and then the memory's commonest.

    This is feature decay (Biçici and Yuret, 2011): a phrase counts for less each time that a chosen pair has it.
    """
    numbers: dict[str, int] = defaultdict(count().__next__)
    own = [[numbers[phrase] for phrase in _phrases(pair.source.plain)] for pair in pairs]
    phrases = np.fromiter((number for some in own for number in some), np.int32)
    owners = np.repeat(np.arange(len(pairs)), [len(some) for some in own])
    worth = np.log(np.bincount(phrases, minlength=len(numbers))) + 0.1
    worth[list({numbers[phrase] for source in job for phrase in _phrases(source) if phrase in numbers})] += _JOB_WEIGHT
    sizes, order = np.array([pair.size + 20.0 for pair in pairs]), list[int]()
    # Many are taken in a round, as one at a time would take minutes. The first rounds matter most, and are small.
    for end in np.linspace(0, len(pairs) ** 0.5, _ROUNDS + 1)[1:] ** 2:
        scores = np.bincount(owners, worth[phrases], len(pairs)) / sizes
        scores[order] = -1
        taken = np.argsort(-scores, kind="stable")[: round(end) - len(order)]
        order += taken.tolist()
        worth *= _DECAY ** np.bincount(phrases[np.isin(owners, taken)], minlength=len(worth))
    return [pairs[at] for at in order]


def planned(
    pairs: Sequence[MemoryPair], readings: Mapping[int, int], characters: float, chance: random.Random
) -> list[MemoryPair]:
    """Return the readings that are worth most and fit into so many characters, mixed.

    The pairs come with the most useful first. `readings` has how often each has been read, by its entry's id.
    """

    def due(reading: int) -> Iterator[tuple[int, int]]:
        ranks = (rank for rank, pair in enumerate(pairs) if readings.get(pair.entry_id, 0) <= reading)
        return (((rank + _RANKS_ALIKE) * _RANKS_FOR_A_READING**reading, rank) for rank in ranks)

    chosen: dict[int, int] = defaultdict(int)
    for _, rank in heapq.merge(*map(due, range(MOST_READINGS))):
        if (characters := characters - pairs[rank].size) < 0:
            break
        chosen[rank] += 1
    # The readings of one pair are spread over the whole plan.
    places = [((at + chance.random()) / times, rank) for rank, times in chosen.items() for at in range(times)]
    return [pairs[rank] for _, rank in sorted(places)]


def _phrases(plain: str) -> set[str]:
    words = word_pattern().findall(plain.casefold())
    return {*words, *map(" ".join, pairwise(words))}
