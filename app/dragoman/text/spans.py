"""Segments as spans of a unit's text: cutting them out, and putting their translations back in.

A span counts characters and tags alike, so that it says on which side of a cut each tag lies. The spaces and tags
around a sentence belong to no segment: the translator never sees them, and they are written back as they were.
"""

from bisect import bisect_left
from collections.abc import Collection, Iterable, Mapping
from itertools import pairwise
from typing import NamedTuple

import regex

from dragoman.text.tagged import Part, Tag, TagKind, Text
from dragoman.text.words import HAN_AND_KANA

_FULL_WIDTH_ENDING = regex.compile(r"(?r)[。．！？：；」』）][”’\"']*")
_UNSPACED_ENDING = regex.compile(rf"(?r)[{HAN_AND_KANA}。．！？：；」』）]\p{{P}}*")


class Span(NamedTuple):
    start: int
    end: int


class Spans:
    """One unit's source, ready to be cut. `divisible` names the pairs that may be written more than once."""

    def __init__(self, source: Text, divisible: Collection[int] = ()) -> None:
        self.source, self.divisible = source, divisible
        self.whole = Span(0, len(source.plain) + len(source.tags))
        self._tags = {tag.offset + index: tag for index, tag in enumerate(source.tags)}  # by position
        self._places = list(self._tags)
        self._partner: dict[int, int] = {}
        opened: dict[int, int] = {}
        for here, tag in self._tags.items():
            if tag.kind is TagKind.OPEN:
                opened[tag.number] = here
            elif tag.kind is TagKind.CLOSE and tag.number in opened:
                self._partner[here] = opened.pop(tag.number)
                self._partner[self._partner[here]] = here

    @property
    def atoms(self) -> list[Part]:
        """The character or the tag at each position."""
        return [atom for part in self.source.parts() for atom in (part if isinstance(part, str) else [part])]

    def between(self, cuts: Iterable[int], within: Span | None = None) -> list[Span]:
        """Return the segments that cuts at these positions give, less any cut through a pair that cannot be divided.

        With no cuts it gives the one segment that `within` holds, which is how two segments merge.
        """
        bounds = within or self.whole
        spans: list[Span] = []
        for start, end in pairwise([bounds.start, *sorted(cuts), bounds.end]):
            if core := self._core(start, end):
                span = self._with_partners(core)
                while spans and span.start < spans[-1].end:
                    earlier = spans.pop()
                    span = Span(min(earlier.start, span.start), max(earlier.end, span.end))
                spans.append(span)
        return [bounds] if spans and (spans[0].start < bounds.start or spans[-1].end > bounds.end) else spans

    def segment(self, span: Span) -> Text:
        """Return the span as the translator sees it: every pair complete, and the tags numbered from 1."""
        if span == self.whole:
            return self.source
        parts = self._completed(span)
        numbers = _numbering(parts)
        return Text.of(part if isinstance(part, str) else part.numbered(numbers[part.number]) for part in parts)

    def assemble(self, targets: Mapping[Span, Text]) -> Text:
        """Return the unit with these spans replaced by their translations, whose tags are numbered as in segment()."""
        if self.whole in targets:
            return targets[self.whole]
        parts: list[Part] = []
        position = 0
        previous: Span | None = None
        for span in sorted(targets):
            gap = self._parts(position, span.start)
            if previous:
                gap = _respaced(gap, self._plain(*previous), targets[previous].plain)
            loose = [self._tags[at] for at in self._loose_ends(span)]
            numbers = {shown: own for own, shown in _numbering(self._completed(span)).items()}
            parts += gap
            parts += [tag for tag in loose if tag.kind is TagKind.CLOSE]
            parts += [
                part if isinstance(part, str) or part.is_added else part.numbered(numbers[part.number])
                for part in targets[span].parts()
                if isinstance(part, str) or part.is_added or part.number in numbers
            ]
            parts += [tag for tag in loose if tag.kind is TagKind.OPEN]
            position, previous = span.end, span
        return Text.of(self._rejoined([*parts, *self._parts(position, self.whole.end)]))

    def position(self, span: Span, offset: int) -> int:
        """Return the position before the character at this offset of the span's plain text."""
        characters = [at for at in range(*span) if at not in self._tags]
        return characters[offset] if offset < len(characters) else span.end

    def _tags_in(self, start: int, end: int) -> list[int]:
        return self._places[bisect_left(self._places, start) : bisect_left(self._places, end)]

    def _plain(self, start: int, end: int) -> str:
        return self.source.plain[start - bisect_left(self._places, start) : end - bisect_left(self._places, end)]

    def _parts(self, start: int, end: int) -> list[Part]:
        parts: list[Part] = []
        for at in self._tags_in(start, end):
            parts += self._plain(start, at), self._tags[at]
            start = at + 1
        return [part for part in (*parts, self._plain(start, end)) if part]

    def _is_blank(self, at: int) -> bool:
        if tag := self._tags.get(at):
            return tag.kind is not TagKind.CONTENT
        character = self._plain(at, at + 1)
        return character.isspace() or character in "\u200b\ufeff"

    def _core(self, start: int, end: int) -> Span | None:
        while start < end and self._is_blank(start):
            start += 1
        while start < end and self._is_blank(end - 1):
            end -= 1
        return Span(start, end) if self._plain(start, end) else None

    def _loose_ends(self, span: Span) -> list[int]:
        """Return the positions of the span's tags whose partners lie outside it."""
        return [at for at in self._tags_in(*span) if not span.start <= self._partner.get(at, at) < span.end]

    def _with_partners(self, span: Span) -> Span:
        """Grow a span to take in the other ends of pairs that cannot be divided."""
        partners = [self._partner[at] for at in self._loose_ends(span) if self._tags[at].number not in self.divisible]
        return Span(min([span.start, *partners]), max([span.end, *(at + 1 for at in partners)]))

    def _completed(self, span: Span) -> list[Part]:
        others = [self._tags[self._partner[at]] for at in reversed(self._loose_ends(span))]
        return [
            *(tag for tag in others if tag.kind is TagKind.OPEN),
            *self._parts(*span),
            *(tag for tag in others if tag.kind is TagKind.CLOSE),
        ]

    def _rejoined(self, parts: Iterable[Part]) -> list[Part]:
        """Join the pieces into which segments cut a divisible pair."""
        joined: list[Part] = []
        for part in parts:
            last = joined[-1] if joined else ""
            if isinstance(part, Tag) and isinstance(last, Tag) and part.number == last.number in self.divisible:
                joined.pop()
            else:
                joined.append(part)
        return joined


def _numbering(parts: Iterable[Part]) -> dict[int, int]:
    numbers = dict.fromkeys(part.number for part in parts if isinstance(part, Tag))
    return {own: shown for shown, own in enumerate(numbers, 1)}


def needs_space_after(source: str, target: str) -> bool:
    """Tell whether a translation needs a space after it, where its Chinese or Japanese source had none."""
    is_spaced = _UNSPACED_ENDING.match(target) is None and bool(target[-1:].strip())
    return is_spaced and _UNSPACED_ENDING.match(source) is not None


def _respaced(gap: list[Part], source: str, target: str) -> list[Part]:
    """Add or drop the space between sentences: Chinese and Japanese have none, and other languages do."""
    characters = "".join(part for part in gap if isinstance(part, str))
    tags: list[Part] = [part for part in gap if isinstance(part, Tag)]
    if characters.strip(" \u3000") or any(isinstance(tag, Tag) and tag.kind is TagKind.BREAK for tag in tags):
        return gap
    if _FULL_WIDTH_ENDING.match(target) and not _FULL_WIDTH_ENDING.match(source):
        return tags
    if " " not in characters and needs_space_after(source, target):
        # After the marks and pairs that end the sentence, and before the pairs that begin the next.
        opening = (at for at, tag in enumerate(tags) if isinstance(tag, Tag) and tag.kind is TagKind.OPEN)
        tags.insert(next(opening, len(tags)), " ")
        return tags
    return gap
