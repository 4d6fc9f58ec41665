"""A memory's entries in a seeded random order, for taking a sample."""

import random
from collections.abc import Callable, Iterator, Sequence

from dragoman.library.policies import Policy
from dragoman.memory.entries import Entry, fetch_entries
from dragoman.memory.search import Memories
from dragoman.text.tagged import Text

_IDS = """
    SELECT e.id FROM memory_changes c JOIN memory_entries e ON e.change_id = c.id
    WHERE c.pair_id = ? AND c.position IS NOT NULL ORDER BY e.id
"""


def shuffled(parts: Sequence[Memories], policy_of: Callable[[Entry], Policy], seed: int) -> Iterator[tuple[Text, Text]]:
    """Yield sources and targets for local models to translate, the way round that they are searched.

    Doubtful alignments are left out, and so are entries whose policy allows no machine translation.
    """
    shelves = [(part, shelf) for part in parts for shelf, _ in part.shelves()]
    places = [
        (at, entry_id)
        for at, (part, shelf) in enumerate(shelves)
        for (entry_id,) in part.library.connection.execute(_IDS, (shelf.pair_id,))
    ]
    random.Random(seed).shuffle(places)
    for at, entry_id in places:
        part, shelf = shelves[at]
        for entry in fetch_entries(part.library.connection, [entry_id]).values():
            if not entry.is_doubtful and policy_of(entry).allows(Policy.LOCAL):
                yield shelf.sides(entry)
