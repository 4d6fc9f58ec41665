"""The ways in which a translator may want a translation rewritten."""

from enum import StrEnum
from typing import NamedTuple

from dragoman_messages.errors import UsageError
from dragoman_messages.message import Message, verbatim

_LONGEST_INSTRUCTION = 500


class RewriteStyle(StrEnum):
    SHORTER = "shorter"
    FORMAL = "formal"
    NEUTRAL = "neutral"


class RewriteGoal(NamedTuple):
    """What a rewrite is to achieve, with the codes of the messages about it."""

    instruction: str  # as the LLM is told it
    title_code: str = ""  # none for the user's own instruction, which is its title
    met_code: str = "assistance.rewritten-as-asked"
    unmet_code: str = "assistance.no-wording"

    @property
    def title(self) -> Message:
        return Message(self.title_code) if self.title_code else verbatim(self.instruction)


REWRITE_GOALS = {
    RewriteStyle.SHORTER: RewriteGoal(
        "Make it shorter, with fewer words, but leave no fact out.",
        "assistance.goal-shorter",
        "assistance.rewritten-shorter",
        "assistance.no-shorter-wording",
    ),
    RewriteStyle.FORMAL: RewriteGoal(
        "Make it more formal: polite address, and no colloquial words or contractions.",
        "assistance.goal-formal",
        "assistance.rewritten-formal",
        "assistance.no-formal-wording",
    ),
    RewriteStyle.NEUTRAL: RewriteGoal(
        "Make it gender-neutral: replace words that assume a man or a woman by words for people of any gender.",
        "assistance.goal-neutral",
        "assistance.rewritten-neutral",
        "assistance.no-neutral-wording",
    ),
}


def custom_goal(words: str) -> RewriteGoal:
    """Make a goal of the user's own instruction."""
    if not (words := " ".join(words.split())):
        raise UsageError("assistance.instruction-empty")
    if len(words) > _LONGEST_INSTRUCTION:
        raise UsageError("assistance.instruction-too-long", most=_LONGEST_INSTRUCTION)
    return RewriteGoal(words)
