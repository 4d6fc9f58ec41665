"""An aligned document: rows of source sentences beside their translations."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from dragoman.text.spreading import seam
from dragoman.text.tagged import Part, Text
from dragoman_messages.message import Message
from dragoman_models.languages import language_name

Cell = tuple[Text, ...]  # sentences, each with its own numbers for its tags


class PairState(StrEnum):
    SURE = "sure"
    DOUBTFUL = "doubtful"
    CONFIRMED = "confirmed"
    UNPAIRED = "unpaired"


class AlignedPair(NamedTuple):
    sources: Cell
    targets: Cell
    doubts: tuple[Message, ...] = ()
    is_confirmed: bool = False
    probability: float = 0  # that these sentences belong together, in the light of all other ways to pair them

    @property
    def cells(self) -> tuple[Cell, Cell]:
        return self.sources, self.targets

    @property
    def state(self) -> PairState:
        if not (self.sources and self.targets):
            return PairState.UNPAIRED
        if self.is_confirmed:
            return PairState.CONFIRMED
        return PairState.DOUBTFUL if self.doubts else PairState.SURE


@dataclass
class Bitext:
    names: tuple[str, str]
    languages: tuple[str, str]
    fingerprint: str  # of the two documents' text
    pairs: list[AlignedPair]
    made: datetime = field(default_factory=lambda: datetime.now(UTC))

    @property
    def summary(self) -> Message:
        counts = Counter(pair.state for pair in self.pairs)
        unpaired = sum(len(pair.sources + pair.targets) for pair in self.pairs if pair.state is PairState.UNPAIRED)
        items = [
            Message("bitext.count-pairs", count=len(self.pairs) - counts[PairState.UNPAIRED]),
            Message("bitext.count-doubtful", count=counts[PairState.DOUBTFUL]),
        ]
        if counts[PairState.CONFIRMED]:
            items.append(Message("bitext.count-confirmed", count=counts[PairState.CONFIRMED]))
        if unpaired:
            items.append(Message("bitext.count-unpaired", count=unpaired))
        source, target = map(language_name, self.languages)
        return Message("bitext.summary", source=source, target=target, counts=items)


class SavedFiles(NamedTuple):
    """The numbers of pairs in a TMX file, and in the file of doubtful ones beside it."""

    path: Path
    sound: int
    doubtful_path: Path | None
    doubtful: int


def numbered_through(sentences: Iterable[Text]) -> list[Text]:
    """Renumber the sentences' tags, so that the numbers go on from one sentence to the next."""
    numbers: dict[tuple[int, int], int] = {}
    renumbered = []
    for at, text in enumerate(sentences):
        tags = (tag._replace(number=numbers.setdefault((at, tag.number), len(numbers) + 1)) for tag in text.tags)
        renumbered.append(Text(text.plain, tuple(tags)))
    return renumbered


def as_one(sentences: Sequence[Text]) -> Text:
    """Join sentences into one text."""
    parts: list[Part] = []
    for at, text in enumerate(numbered_through(sentences)):
        parts += [seam(sentences[at - 1].plain, text.plain) if at else "", *text.parts()]
    return Text.of(parts)
