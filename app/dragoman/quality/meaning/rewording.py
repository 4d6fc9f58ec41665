"""A guess at what is wrong in a translation, as a rewording of one text that would make the two agree."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from dragoman.quality.meaning.evidence import SideEvidence
from dragoman.quality.meaning.lexicon import Relation
from dragoman.text.stretches import spliced


class Guess(StrEnum):
    """Each kind has weights of its own."""

    OMITTED = "omitted"
    ADDED = "added"
    CONFUSED = "confused"  # with a word of the lexicon
    NEGATION = "negation"
    EXCHANGED = "exchanged"


@dataclass(frozen=True)
class Rewording:
    guess: Guess
    side: SideEvidence  # the text that is reworded
    words: Sequence[int]  # those of it that are changed or, for a "not" that is put in, the one after it
    text: str
    put_in: str = ""
    relation: Relation | None = None
    others: Sequence[int] = ()  # the words with which they have changed places
    rarer: float = 0  # how many powers of ten rarer the word that is put in is, if at all


def without(side: SideEvidence, words: Sequence[int]) -> str:
    """Return the text without a run of words."""
    start, end = side.span(words)
    before, after = side.text[:start], side.text[end:]
    if not before.strip():
        return capitalised(after.lstrip(" ,-"))
    return before + after[1:] if after[:1] in (" ", "-") else before.rstrip(" ,-") + after


def replaced(side: SideEvidence, words: Sequence[int], new: str) -> str:
    """Return the text with something else for a run of words."""
    start, end = side.span(words)
    return spliced(side.text, [(start, end, capitalised(new) if side.text[start].isupper() else new)])


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]
