"""Splitting a unit's text into sentences."""

from collections.abc import Callable
from dataclasses import replace
from itertools import compress, count, pairwise

from dragoman.text.abbreviations import abbreviations_of
from dragoman.text.note_marks import note_mark_offsets
from dragoman.text.sentence_layout import list_item_starts, starts_after_gaps, thai_sentence_starts
from dragoman.text.sentence_stops import CONTENT, starts_after_stops
from dragoman.text.spans import Span, Spans
from dragoman.text.tagged import Tag, TagKind

# A client's own way of splitting, which is called as `sentence_starts` is. text.splitting_rules reads one from a file.
Rules = Callable[[str, str], list[int]]


def sentence_starts(plain: str, language: str, abbreviations: frozenset[str] = frozenset()) -> list[int]:
    """Return the offsets at which the second and later sentences begin.

    None begins after one of these abbreviations.
    """
    base = language.partition("-")[0]
    known = abbreviations_of(base)
    if abbreviations:
        known = replace(known, clients=abbreviations)
    items = list(thai_sentence_starts(plain) if base == "th" else list_item_starts(plain))
    starts = items + [
        start + offset
        for start, end in pairwise([0, *items, len(plain)])
        for offset in starts_after_stops(plain[start:end], base, known)
    ]
    starts.sort()
    if not plain.isprintable():
        stretches = pairwise([0, *starts, len(plain)])
        starts += [start + offset for start, end in stretches for offset in starts_after_gaps(plain[start:end], known)]
    return sorted(starts)


def split(spans: Spans, language: str, rules: Rules | None = None) -> list[Span]:
    """Return the unit's segments. Formatting, anchors and the marks of notes have no say in where they end."""
    source = spans.source
    characters = list(source.plain)
    for offset in note_mark_offsets(source) if source.tags else ():
        characters[offset] = ""
    shown: list[str] = []  # what the rules see of each character and tag
    for index, tag in enumerate(source.tags):
        shown += *characters[len(shown) - index : tag.offset], _stand_in(tag)
    shown += characters[len(shown) - len(source.tags) :]
    starts = (rules or sentence_starts)("".join(shown), language)
    positions = list(compress(count(), shown)) if starts else []
    return spans.between(positions[start] for start in starts)


def _stand_in(tag: Tag) -> str:
    if tag.kind is TagKind.BREAK:
        return "\t" if "tab" in tag.label.split() else "\n"
    return CONTENT if tag.kind is TagKind.CONTENT else ""
