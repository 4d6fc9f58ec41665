"""The ways in which a translator may want a translation rewritten."""

from dataclasses import replace
from enum import StrEnum
from typing import TYPE_CHECKING, NamedTuple

from dragoman_messages.errors import UsageError

if TYPE_CHECKING:
    from dragoman.quality.checker import Checker
    from dragoman.text.tagged import Text

_LONGEST_INSTRUCTION = 500


class Manner(StrEnum):
    SHORTER = "shorter"
    FORMAL = "formal"
    NEUTRAL = "neutral"


class Wish(NamedTuple):
    title: str
    instruction: str  # as the LLM is told it
    demand: str = "does as you ask"
    manner: Manner | None = None

    def is_met(self, source: "Text", old: "Text", new: "Text", checker: "Checker") -> bool:
        """As far as a rule can tell."""
        if self.manner is Manner.SHORTER:
            return len(new.plain) < len(old.plain)
        if self.manner is Manner.FORMAL:
            findings = replace(checker, formality="formal").check(source, new)
            return all(finding.check != "formality" for finding in findings)
        return True


WISHES = {
    wish.manner: wish
    for wish in (
        Wish("shorter", "Make it shorter, with fewer words, but leave no fact out.", "is shorter", Manner.SHORTER),
        Wish(
            "more formal",
            "Make it more formal: polite address, and no colloquial words or contractions.",
            "is more formal",
            Manner.FORMAL,
        ),
        Wish(
            "gender-neutral",
            "Make it gender-neutral: replace words that assume a man or a woman by words for people of any gender.",
            "is gender-neutral",
            Manner.NEUTRAL,
        ),
    )
}


def own_wish(words: str) -> Wish:
    if not (words := " ".join(words.split())):
        raise UsageError("say how it is to be rewritten")
    if len(words) > _LONGEST_INSTRUCTION:
        raise UsageError(f"an instruction has at most {_LONGEST_INSTRUCTION} characters")
    return Wish(words, words)
