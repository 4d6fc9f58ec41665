"""Where each word of a draft came from, so that the translator can read the new ones first."""

from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

from rapidfuzz.distance import Indel

from dragoman.text.words import Word, find_words

# A target with less of its draft than this was written afresh, and shares small words with it by chance.
_LEAST_FROM_DRAFT = 0.4


class WordOrigin(Enum):
    MATCH = auto()
    GLOSSARY = auto()
    MODEL = auto()


class DraftSources(NamedTuple):
    """A machine's draft, and what it was made from. The texts are plain."""

    draft: str
    match: str = ""  # the translation of the match that it follows
    terms: tuple[tuple[int, int], ...] = ()  # where it has the glossary's terms


class OriginSpan(NamedTuple):
    """Neighbouring words of one origin, by their offsets in the plain target."""

    start: int
    end: int
    origin: WordOrigin


def word_origins(target: str, sources: DraftSources) -> list[OriginSpan]:
    """Return the origins of a target's words. Those that the translator has typed or changed have none.

    A word is the match's only with the same ending and in the same order, as either may change the meaning.
    """
    words, drafted = find_words(target), find_words(sources.draft)
    in_draft, in_match = _unchanged(words, drafted), _unchanged(drafted, find_words(sources.match))
    if len(in_draft) < _LEAST_FROM_DRAFT * min(len(words), len(drafted)):
        return []
    spans: list[OriginSpan] = []
    for at, there in in_draft.items():
        origin = WordOrigin.MATCH if there in in_match else WordOrigin.MODEL
        if any(start < drafted[there].end and drafted[there].start < end for start, end in sources.terms):
            origin = WordOrigin.GLOSSARY
        goes_on = at - 1 in in_draft and spans[-1].origin is origin
        spans.append(OriginSpan(spans.pop().start if goes_on else words[at].start, words[at].end, origin))
    return spans


def _unchanged(words: Sequence[Word], earlier: Sequence[Word]) -> dict[int, int]:
    """Map the index of each word that an earlier text had too, in the same order, to its index there."""
    blocks = Indel.opcodes([word.text for word in words], [word.text for word in earlier]).as_matching_blocks()
    return {block.a + at: block.b + at for block in blocks for at in range(block.size)}
