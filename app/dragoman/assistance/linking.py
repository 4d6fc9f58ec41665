"""Which words of a source and of its translation stand for each other."""

from typing import TYPE_CHECKING, NamedTuple

from dragoman.text.spans import Span
from dragoman.text.words import find_words

if TYPE_CHECKING:
    from dragoman.alignment.links import Alignment

_LEAST_STRENGTH = 0.3


class Link(NamedTuple):
    source: Span
    target: Span


def word_links(alignment: "Alignment") -> list[Link]:
    """Return the pairs of words that stand for each other. A word may have several, as a compound has, or none."""
    sources, targets = find_words(alignment.source), find_words(alignment.target)
    if not (alignment.links.size and sources and targets):
        return []
    strengths = alignment.between(sources, targets)
    is_best = (strengths == strengths.max(axis=0)) | (strengths == strengths.max(axis=1, keepdims=True))
    pairs = zip(*(is_best & (strengths >= _LEAST_STRENGTH)).nonzero(), strict=True)
    return [Link(Span(*sources[row][:2]), Span(*targets[column][:2])) for row, column in pairs]


def linked_to(links: list[Link], start: int, end: int, *, in_target: bool) -> list[Link]:
    """Return the links of the words in a selection, or of the word that a cursor touches."""
    spans = [link.target if in_target else link.source for link in links]
    inside = [
        link for link, span in zip(links, spans, strict=True) if span.start < max(end, start + 1) and start < span.end
    ]
    return inside or [link for link, span in zip(links, spans, strict=True) if span.end == end]
