"""What came of learning from a memory."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from dragoman_messages.message import Message


class LearningOutcome(StrEnum):
    KEPT = "kept"
    NO_BETTER = "no-better"
    NOTHING_NEW = "nothing-new"


class BeforeAndAfter(NamedTuple):
    """A sentence that was held back, with its two drafts and the memory's own translation."""

    source: str
    before: str
    after: str
    memory: str


@dataclass(frozen=True)
class LearningReport:
    """What came of learning. The scores are chrF on the sentences that were held back."""

    outcome: LearningOutcome
    model: str
    client: str  # the only one that it serves, if any
    pairs: int = 0  # that it has read, in this training and earlier ones
    usable: int = 0
    left_out: Sequence[Message] = ()
    held: int = 0
    before: float = 0  # of the model that was in use
    after: float = 0
    examples: Sequence[BeforeAndAfter] = ()

    @property
    def verdict(self) -> Message:
        if self.outcome is LearningOutcome.NOTHING_NEW:
            return Message("learning.nothing-new", model=self.model)
        if self.outcome is LearningOutcome.NO_BETTER:
            return Message("learning.no-better")
        return Message("learning.kept-for", client=self.client) if self.client else Message("learning.kept")

    @property
    def summary(self) -> list[Message]:
        if self.outcome is LearningOutcome.NOTHING_NEW:
            return [self.verdict]
        read = Message("learning.read", model=self.model, pairs=self.pairs, usable=self.usable)
        scores = Message("learning.scores", held=self.held, before=self.before, after=self.after)
        return [read, *self.left_out, scores, self.verdict]
