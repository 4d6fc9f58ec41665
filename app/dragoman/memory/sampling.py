"""A memory's entries in a seeded random order, for taking a sample."""

import random
from collections.abc import Callable, Iterator, Sequence

from dragoman.library.policies import Policy
from dragoman.memory.entries import Entry
from dragoman.memory.search import Memories
from dragoman.memory.store import fetch_entries, ids_in_pair
from dragoman.text.tagged import Text


def shuffled(parts: Sequence[Memories], policy_of: Callable[[Entry], Policy], seed: int) -> Iterator[tuple[Text, Text]]:
    """Yield sources and targets for local models to translate, the way round that they are searched.

    Doubtful alignments are left out, and so are entries whose policy allows no machine translation.
    """
    searched_pairs = [(part, searched) for part in parts for searched, _ in part.searched_pairs()]
    places = [
        (at, entry_id)
        for at, (part, searched) in enumerate(searched_pairs)
        for entry_id in ids_in_pair(part.library.connection, searched.pair_id)
    ]
    random.Random(seed).shuffle(places)
    for at, entry_id in places:
        part, searched = searched_pairs[at]
        for entry in fetch_entries(part.library.connection, [entry_id]).values():
            if not entry.is_doubtful and policy_of(entry).allows(Policy.LOCAL):
                yield searched.sides(entry)
