"""An aligned document: rows of source sentences beside their translations."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from enum import StrEnum
from typing import NamedTuple

from dragoman.text.spreading import seam
from dragoman.text.tagged import Part, Text
from dragoman_models.languages import language_name

Cell = tuple[Text, ...]  # sentences, each with its own numbers for its tags


class State(StrEnum):
    SURE = "sure"
    DOUBTFUL = "doubtful"
    CONFIRMED = "confirmed"
    UNPAIRED = "unpaired"


class Pair(NamedTuple):
    sources: Cell
    targets: Cell
    doubts: tuple[str, ...] = ()
    is_confirmed: bool = False
    chance: float = 0  # that these sentences belong together, in the light of all other ways to pair them

    @property
    def cells(self) -> tuple[Cell, Cell]:
        return self.sources, self.targets

    @property
    def state(self) -> State:
        if not (self.sources and self.targets):
            return State.UNPAIRED
        return State.CONFIRMED if self.is_confirmed else State.DOUBTFUL if self.doubts else State.SURE


@dataclass
class Bitext:
    names: tuple[str, str]
    languages: tuple[str, str]
    fingerprint: str  # of the two documents' text
    pairs: list[Pair]
    made: datetime = field(default_factory=lambda: datetime.now(UTC))

    @property
    def summary(self) -> str:
        counts = Counter(pair.state for pair in self.pairs)
        pairs = len(self.pairs) - counts[State.UNPAIRED]
        alone = sum(len(pair.sources + pair.targets) for pair in self.pairs if pair.state is State.UNPAIRED)
        parts = [f"{pairs:,} pair{'s' * (pairs != 1)}", f"{counts[State.DOUBTFUL]:,} doubtful"]
        parts += [f"{counts[State.CONFIRMED]:,} confirmed"] * (State.CONFIRMED in counts)
        parts += [f"{alone:,} sentence{'s' * (alone != 1)} unpaired"] * bool(alone)
        return f"{' → '.join(map(language_name, self.languages))}: {', '.join(parts)}"


def numbered_through(sentences: Iterable[Text]) -> list[Text]:
    """With tags whose numbers go on from one sentence to the next."""
    numbers: dict[tuple[int, int], int] = {}
    return [
        Text(
            text.plain,
            tuple(tag._replace(number=numbers.setdefault((at, tag.number), len(numbers) + 1)) for tag in text.tags),
        )
        for at, text in enumerate(sentences)
    ]


def as_one(sentences: Sequence[Text]) -> Text:
    parts: list[Part] = []
    for at, text in enumerate(numbered_through(sentences)):
        parts += [seam(sentences[at - 1].plain, text.plain) if at else "", *text.parts()]
    return Text.of(parts)
