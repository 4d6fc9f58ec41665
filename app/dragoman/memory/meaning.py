"""Search by meaning, in whatever texts a job can draw on."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from math import inf
from typing import ClassVar, NamedTuple, Protocol

from dragoman.memory.entries import Entry
from dragoman.memory.postings import Array
from dragoman.text.placeholders import without_placeholders
from dragoman.text.tagged import Text
from dragoman.text.words import has_letters
from dragoman_messages.message import Message
from dragoman_messages.progress import Progress, no_progress

# Gives a vector of unit length for each text, as Aligner.meanings does.
Embed = Callable[[Sequence[str]], Array]

# Below this cosine, two texts have at most their field in common.
LEAST_SIMILAR = 0.6
_MOST_CHARACTERS = 500
_NUMBER = re.compile(r"(?<![A-Za-z\d])\d+(?:[.,:/]\d+)*")
_BATCH = 256


class Example(NamedTuple):
    """A text on the same matter as a segment. Unlike a match, it may say anything about it."""

    similarity: float
    source: Text | None  # a reference document has none
    target: Text
    found_in: str  # the name of the memory or the document
    entry: Entry | None = None


class Collection(Protocol):
    """Texts that can be searched by meaning: a memory's language pair, or a reference document."""

    answers_unindexed: ClassVar[bool]  # by the words that a text shares with the query

    def unindexed(self, at_most: int = -1) -> int:
        """Return how many texts the index lacks."""

    def index(self, embed: Embed, count: int) -> int:
        """Index up to so many more texts, and return how many that was."""

    def near(self, plain: str, vector: Array, embed: Embed, least: float, limit: int) -> list[Example]:
        """Return the examples that are nearest to a text, in any order."""


@dataclass
class FilteredCollection:
    """A collection without the entries that are held out of it, by their source and target."""

    answers_unindexed: ClassVar[bool] = True
    collection: Collection
    hides: Callable[[Text, Text], bool]

    def unindexed(self, at_most: int = -1) -> int:
        return self.collection.unindexed(at_most)

    def index(self, embed: Embed, count: int) -> int:
        return self.collection.index(embed, count)

    def near(self, plain: str, vector: Array, embed: Embed, least: float, limit: int) -> list[Example]:
        found = self.collection.near(plain, vector, embed, least, 2 * limit)
        return [example for example in found if not self.hides(example.source or Text(), example.target)]


@dataclass(frozen=True)
class MeaningSearch:
    collections: Sequence[Collection]
    embed: Embed

    def unindexed(self) -> int:
        return sum(collection.unindexed() for collection in self.collections)

    def index_some(self, count: int) -> int:
        """Index a few texts: documents first, then what is nearly done, so that nothing waits behind a large import."""
        waiting = sorted(self.collections, key=lambda each: (each.answers_unindexed, each.unindexed(16 * _BATCH)))
        for collection in waiting:
            if added := collection.index(self.embed, count):
                return added
        return 0

    def index_all(self, progress: Progress = no_progress, unless_over: float = inf) -> int:
        """Index all texts, but for memories that lack more than `unless_over`. What is done before a stop is kept."""
        counts = [(collection, collection.unindexed()) for collection in self.collections]
        counts = [(each, count) for each, count in counts if not (count > unless_over and each.answers_unindexed)]
        done, total = 0, sum(count for _, count in counts)
        for collection, _ in counts:
            while added := collection.index(self.embed, _BATCH):
                done += added
                progress(Message("memory.indexing-by-meaning"), done, max(done, total))
        return done

    def find(self, plains: Sequence[str], least: float = LEAST_SIMILAR, limit: int = 3) -> list[list[Example]]:
        """Return for each text its examples, the nearest first."""
        if not (self.collections and plains):
            return [[] for _ in plains]

        def examples(plain: str, vector: Array) -> list[Example]:
            found = (one for each in self.collections for one in each.near(plain, vector, self.embed, least, limit))
            return distinct(sorted(found, key=lambda example: -example.similarity), limit)

        return [
            examples(plain, vector) if has_letters(_prose(plain)) else []
            for plain, vector in zip(plains, vectors_of(plains, self.embed), strict=True)
        ]


def vectors_of(plains: Sequence[str], embed: Embed) -> Array:
    """Return the vector of each text. One that is repeated is encoded once."""
    texts = list(map(_prose, plains))
    places = {text: at for at, text in enumerate(dict.fromkeys(texts))}
    return embed(list(places))[[places[text] for text in texts]]


def distinct(examples: Iterable[Example], limit: int) -> list[Example]:
    """Return the first examples that differ in their targets."""
    found: dict[str, Example] = {}
    for example in examples:
        found.setdefault(example.target.plain.strip(), example)
        if len(found) == limit:
            break
    return list(found.values())


def _prose(plain: str) -> str:
    """Remove markup, variables and numbers, which sway the encoder and say little of what a text is about."""
    words = without_placeholders(plain[: 4 * _MOST_CHARACTERS]).replace("\ufffc", " ")
    return " ".join(_NUMBER.sub("", words).split())[:_MOST_CHARACTERS]
