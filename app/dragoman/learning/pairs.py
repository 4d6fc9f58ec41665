"""The entries of a memory that a model may learn from."""

import hashlib
import heapq
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from dragoman.library.names import same_name
from dragoman.library.policies import Policy, strictest_held
from dragoman.memory.entries import Entry
from dragoman.memory.learnt import known_projects
from dragoman.memory.score import Label
from dragoman.memory.search import Memories
from dragoman.memory.store import fetch_entries, ids_in_pair
from dragoman.text.tagged import Text
from dragoman_messages.message import Message
from dragoman_messages.progress import Progress

MOST_PAIRS = 60_000  # more than a processor gets through in an hour
_LONGEST = 2000  # characters
_AT_ONCE = 2000


class MemoryPair(NamedTuple):
    entry_id: int
    source: Text
    target: Text
    project_uid: str | None

    @property
    def key(self) -> str:
        """A name that lasts as long as the wording does."""
        return _digest(f"{self.source.plain}\n{self.target.plain}")

    @property
    def source_key(self) -> str:
        return source_key(self.source)

    @property
    def size(self) -> int:
        return len(self.source.plain) + len(self.target.plain)


def source_key(source: Text) -> str:
    return _digest(" ".join(source.plain.casefold().split()))


@dataclass
class PairReader:
    """Reads a memory's pairs for a model that is to be this client's, or with none everybody's."""

    memories: Memories
    client: str
    progress: Progress
    left_out: Counter[str] = field(default_factory=Counter)  # by the code of the reason

    def read(self, wanted_words: set[str]) -> list[MemoryPair]:
        """Return the latest translation of each source. A very large memory gives those with most of these words."""

        def worth(dated: tuple[str, MemoryPair]) -> tuple[float, str, int]:
            date, pair = dated
            words = pair.source.plain.casefold().split() if wanted_words else []
            return len(wanted_words.intersection(words)) / (len(words) + 3), date, pair.entry_id

        best = heapq.nlargest(2 * MOST_PAIRS, self._allowed(), key=worth)
        latest = {dated[1].source_key: dated for dated in sorted(best, key=lambda each: (each[0], each[1].entry_id))}
        self.left_out["learning.left-out-repeats"] += len(best) - len(latest)
        return [pair for _, pair in heapq.nlargest(MOST_PAIRS, latest.values(), key=worth)]

    def reasons(self) -> list[Message]:
        """Say how many entries were left out, and why."""
        return [Message(code, count=count) for code, count in self.left_out.items() if count]

    def _allowed(self) -> Iterator[tuple[str, MemoryPair]]:
        library = self.memories.library
        projects = {project.id: project for project in known_projects(library)}
        has_closed_text = strictest_held(library) is Policy.NO_MACHINE
        for searched, _ in self.memories.searched_pairs():
            ids = ids_in_pair(library.connection, searched.pair_id)
            for start in range(0, len(ids), _AT_ONCE):
                self.progress(Message("learning.reading"), start, len(ids))
                for entry in fetch_entries(library.connection, ids[start : start + _AT_ONCE]).values():
                    project = projects.get(entry.project_id or 0)
                    if (self.memories.policy_of(entry) if has_closed_text else entry.policy) is Policy.NO_MACHINE:
                        self.left_out["learning.left-out-closed"] += 1
                    elif project and project.client and not same_name(project.client, self.client):
                        self.left_out["learning.left-out-others"] += 1
                    elif Label.VARIANT in searched.labels:
                        self.left_out["learning.left-out-variant"] += 1
                    elif _is_unfit(entry):
                        self.left_out["learning.left-out-faulty"] += 1
                    else:
                        pair = MemoryPair(entry.id, *searched.sides(entry), project.uid if project else None)
                        yield entry.changed or entry.created, pair


def _is_unfit(entry: Entry) -> bool:
    sides = entry.plain_source.strip(), entry.plain_target.strip()
    return entry.is_doubtful or not all(sides) or max(map(len, sides)) > _LONGEST


def _digest(text: str) -> str:
    return hashlib.blake2b(text.encode(errors="replace"), digest_size=6).hexdigest()
