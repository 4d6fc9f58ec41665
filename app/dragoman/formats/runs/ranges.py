"""Keeping a bookmark or a comment around its words, wherever a translation puts them.

A range over part of a sentence follows a pair of tags: one that is there already, such as the bold of a defined term,
or else one of its own. A range that crosses other pairs gets several, and reaches from the first to the last.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, pairwise
from typing import Any

from dragoman.text.tagged import Tag, TagKind, Text

Position = tuple[int, int]  # in a text: after so many characters and so many tags


@dataclass
class Extent:
    """What a range holds, by the numbers of tags."""

    is_whole: bool  # it holds all the words
    around: set[int] = field(default_factory=set)  # it lies around these tags
    within: set[int] = field(default_factory=set)  # it lies just inside these pairs

    def places(self, text: Text) -> list[Position]:
        """Return the places in a translation that the range must reach."""
        places: list[Position] = []
        for index, tag in enumerate(text.tags):
            if tag.number in self.around:
                places += (tag.offset, index), (tag.offset, index + 1)
            elif tag.number in self.within:
                places.append((tag.offset, index + (tag.kind is TagKind.OPEN)))
        if self.is_whole and text.plain.strip():
            offsets = [tag.offset for tag in text.tags]
            first, last = len(text.plain) - len(text.plain.lstrip()), len(text.plain.rstrip())
            places += (first, bisect_right(offsets, first)), (last, bisect_left(offsets, last))
        return places

    def renumber(self, numbers: dict[int, int]) -> None:
        self.around, self.within = ({numbers[old] for old in held} for held in (self.around, self.within))


def enclose(parts: list[Any], start: int, end: int, label: str, numbers: Iterator[int]) -> Extent:
    """Put tags around parts[start:end] where it needs them. The parts are strings, tags, and marks that do not show."""
    if not any(map(_is_content, chain(parts[:start], parts[end:]))):
        return Extent(True, {part.number for part in parts if isinstance(part, Tag) and _is_content(part)})
    extent = Extent(False)
    for before, after in reversed(list(pairwise([start - 1, *_loose_ends(parts, start, end), end]))):
        shown = _shown(parts[before + 1 : after])
        neighbours = _shown(parts[: before + 1])[-1:] + _shown(parts[after:])[:1]
        if _is_one_pair(shown) or not any(isinstance(part, str) and part.strip() for part in shown):
            tags = [shown[0]] if _is_one_pair(shown) else shown
            extent.around |= {tag.number for tag in tags if isinstance(tag, Tag) and tag.kind is not TagKind.BREAK}
        elif _is_one_pair(neighbours):
            extent.within.add(neighbours[0].number)
        else:
            opening = Tag(TagKind.OPEN, next(numbers), label)
            parts[before + 1 : after] = [opening, *parts[before + 1 : after], opening.as_kind(TagKind.CLOSE)]
            extent.around.add(opening.number)
    return extent


def _is_content(part: object) -> bool:
    return bool(part.strip()) if isinstance(part, str) else isinstance(part, Tag) and part.kind is TagKind.CONTENT


def _shown(parts: Sequence[Any]) -> list[Any]:
    return [part for part in parts if part and isinstance(part, str | Tag)]


def _is_one_pair(shown: Sequence[object]) -> bool:
    """Tell whether the first and the last part are the two ends of a pair."""
    if len(shown) < 2:
        return False
    first, last = shown[0], shown[-1]
    return isinstance(first, Tag) and isinstance(last, Tag) and first.number == last.number


def _loose_ends(parts: Sequence[object], start: int, end: int) -> list[int]:
    """Return the positions of the paired tags in this stretch whose other ends lie outside it."""
    loose: dict[int, int] = {}
    for at in range(start, end):
        if isinstance(tag := parts[at], Tag) and tag.is_paired and loose.pop(tag.number, None) is None:
            loose[tag.number] = at
    return list(loose.values())
