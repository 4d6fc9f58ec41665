"""From a paragraph's runs to text with few tags, and from its translation back to runs."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from itertools import count
from typing import Any, NamedTuple

from dragoman.formats.runs.formatting import FONTS, UNSTYLED, EmphasisProperties, RunStyle, StyleChange, baseline_of
from dragoman.formats.runs.ranges import Extent, Position, enclose
from dragoman.text.emphasis import added_emphasis
from dragoman.text.tagged import Tag, TagKind, Text
from dragoman.text.words import SOFT_HYPHEN

BREAKS = re.compile(r"([\t\n])")

_LINE_END = re.compile(r"\r\n?")
_WORD = re.compile(r"\w+")
_LONG_WORD = 30


class Unshown(Enum):
    """The kinds of mark that the translator sees no tag for."""

    SILENT = auto()  # a bookmark, hidden or deleted text: it is put back at about its place
    BOUNDARY = auto()  # a page break, one end of a long field: no text moves across it
    # The ends of a range that something reads. They share a group, and stay around the words that are between them.
    RANGE_START = auto()
    RANGE_END = auto()


@dataclass(slots=True, eq=False)
class NonText:
    """Anything in a paragraph that is not text to translate."""

    kind: TagKind | Unshown
    markup: Sequence[Any]  # whatever the format needs to write it again
    label: str = ""
    group: str = ""  # silent marks of one group keep their order, as the two ends of a bookmark must
    text: str = ""  # the words that it stands for, where a style keeps them from being translated


class Words(NamedTuple):
    text: str  # with tabs and line breaks as characters
    style: RunStyle


Piece = Words | NonText


def split_at_boundaries(pieces: Sequence[Piece]) -> Iterator[tuple[list[Piece], list[Piece]]]:
    """Yield each stretch of a paragraph, with the boundary that ends it. The ends of a pair around one count too."""
    ends = [at for at, piece in enumerate(pieces) if isinstance(piece, NonText) and piece.kind is Unshown.BOUNDARY]
    if ends:
        cut = [pair for pair in _pairs(pieces).items() if bisect_left(ends, pair[0]) != bisect_left(ends, pair[1])]
        ends = sorted(ends + [end for pair in cut for end in pair])
    start = 0
    for at in [*ends, len(pieces)]:
        yield list(pieces[start:at]), list(pieces[at : at + 1])
        start = at + 1


def has_text(piece: Piece) -> bool:
    return isinstance(piece, Words) and bool(piece.text.strip())


class Passage:
    """A stretch of a paragraph that holds text: one unit."""

    def __init__(self, pieces: list[Piece], emphases: EmphasisProperties) -> None:
        self._emphases = emphases
        self.target: Text | None = None
        self.divisible: set[int] = set()
        self._changes: dict[int, StyleChange] = {}
        self._marks: dict[tuple[int, TagKind], NonText] = {}
        self._silent: list[tuple[int, int, NonText]] = []  # each after so many characters and so many tags
        self._extents: dict[str, Extent] = {}  # of the ranges, by group
        self._head, body, self._tail = _split_off_outer_pair(pieces)
        self._baseline = _outer_style(body) or UNSTYLED
        strings: list[str] = []
        tags: list[Tag] = []
        offset = 0
        numbers = count(1)
        for part in self._with_range_tags(list(self._tagged(body, self._baseline, numbers)), numbers):
            if isinstance(part, str):
                strings.append(part)
                offset += len(part)
            elif isinstance(part, Tag):
                tags.append(part.at(offset))
            else:
                self._silent.append((offset, len(tags), part))
        self.source = Text("".join(strings), tuple(tags))

    @property
    def is_changed(self) -> bool:
        return self.target is not None and self.target != self.source

    def pieces(self, text: Text) -> list[Piece]:
        """Return the passage as it is to be written with this text."""
        return self._pieces(self._with_silent_marks(text) if self._silent else list(text.parts()))

    def appearance(self, text: Text) -> object:
        """Return the characters, their looks and the marks among them. Spaces have no look, and outer ones go."""
        strings: list[str] = []
        changes: list[tuple[int, Hashable]] = []
        marks: list[tuple[int, TagKind, str]] = []
        position = 0
        for piece in self._pieces(list(text.parts())):
            if isinstance(piece, Words):
                strings.append(piece.text.replace(SOFT_HYPHEN, ""))
                size = len("".join(strings[-1].split()))
                look = frozenset(each for each in piece.style.key if each[0] not in FONTS)
                if size and (not changes or changes[-1][1] != look):
                    changes.append((position, look))
                position += size
            elif isinstance(piece.kind, TagKind) and piece.text:
                # Two of these that a translation puts side by side read back as one.
                marks += [(position, piece.kind, letter) for letter in "".join(piece.text.split())]
            elif isinstance(piece.kind, TagKind):
                marks.append((position, piece.kind, piece.label))
        return "".join(strings).strip(), changes, marks

    def _tagged(self, pieces: list[Piece], baseline: RunStyle, numbers: Iterator[int]) -> Iterator[str | Tag | NonText]:
        styled: list[tuple[Tag, RunStyle]] = []  # the open formatting pairs, each as its closing tag
        waiting: list[NonText] = []  # so that a pair neither ends with a mark nor is broken by one
        pieces, pairs = _without_unseen_formatting(pieces), _pairs(pieces)
        positions = iter(range(len(pieces)))
        for at in positions:
            piece = pieces[at]
            if isinstance(piece, NonText) and at not in pairs:
                waiting.append(piece)
                continue
            while styled and (isinstance(piece, NonText) or not piece.style.builds_on(styled[-1][1], baseline)):
                yield styled.pop()[0]
            yield from self._standalone(waiting, numbers)
            if isinstance(piece, NonText):
                inside = [pieces[next(positions)] for _ in range(at + 1, pairs[at])]
                yield from self._contained(piece, inside, pieces[next(positions)], baseline, numbers)
                continue
            current = styled[-1][1] if styled else baseline
            if piece.style.key != current.key:
                change = StyleChange(current, piece.style)
                tag = Tag(TagKind.OPEN, next(numbers), change.label)
                self._changes[tag.number] = change
                if not change.is_link:
                    self.divisible.add(tag.number)
                styled.append((tag.as_kind(TagKind.CLOSE), piece.style))
                yield tag
            for text in BREAKS.split(piece.text):
                is_break = text in ("\t", "\n")
                yield Tag(TagKind.BREAK, next(numbers), "tab" if text == "\t" else "line break") if is_break else text
        yield from (tag for tag, _ in reversed(styled))
        yield from self._standalone(waiting, numbers)

    def _contained(
        self, opening: NonText, inside: list[Piece], closing: Piece, baseline: RunStyle, numbers: Iterator[int]
    ) -> Iterator[str | Tag | NonText]:
        """Yield the parts of a link or a control. Its pair of tags carries the formatting of its text as well."""
        assert isinstance(closing, NonText)
        number = next(numbers)
        style = _outer_style(inside) or baseline
        self._changes[number] = StyleChange(baseline, style)
        self._marks |= {(number, TagKind.OPEN): opening, (number, TagKind.CLOSE): closing}
        yield Tag(TagKind.OPEN, number, opening.label)
        yield from self._tagged(inside, style, numbers)
        yield Tag(TagKind.CLOSE, number, opening.label)

    def _standalone(self, waiting: list[NonText], numbers: Iterator[int]) -> Iterator[Tag | NonText]:
        for mark in waiting:
            if isinstance(mark.kind, TagKind):
                number = next(numbers)
                self._marks[number, mark.kind] = mark
                yield Tag(mark.kind, number, mark.label)
            else:
                yield mark
        waiting.clear()

    def _with_range_tags(self, parts: list[str | Tag | NonText], numbers: Iterator[int]) -> list[str | Tag | NonText]:
        """Add the tags that ranges need. One that begins or ends in another passage holds the rest of this one."""
        ranges: dict[str, dict[object, NonText]] = defaultdict(dict)
        for part in parts:
            if isinstance(part, NonText) and part.kind in (Unshown.RANGE_START, Unshown.RANGE_END):
                ranges[part.group][part.kind] = part
        if not ranges:
            return parts
        for group, ends in ranges.items():
            start = parts.index(ends[Unshown.RANGE_START]) + 1 if Unshown.RANGE_START in ends else 0
            end = parts.index(ends[Unshown.RANGE_END]) if Unshown.RANGE_END in ends else len(parts)
            if start <= end:
                self._extents[group] = enclose(parts, start, end, next(iter(ends.values())).label, numbers)
        tags = {part.number: part for part in parts if isinstance(part, Tag)}
        self.divisible |= {number for number, tag in tags.items() if tag.is_paired and number not in self._changes}
        in_order = {old: new for new, old in enumerate(tags, 1)}
        self.divisible = {in_order[number] for number in self.divisible}
        self._changes = {in_order[number]: change for number, change in self._changes.items()}
        self._marks = {(in_order[number], kind): mark for (number, kind), mark in self._marks.items()}
        for extent in self._extents.values():
            extent.renumber(in_order)
        return [part.numbered(in_order[part.number]) if isinstance(part, Tag) else part for part in parts]

    def _pieces(self, parts: Sequence[str | Tag | NonText]) -> list[Piece]:
        pieces = [*self._head]
        styles = [self._baseline]
        for part in parts:
            if isinstance(part, NonText):
                pieces.append(part)
            elif isinstance(part, str):
                pieces.append(Words(_LINE_END.sub("\n", part), styles[-1]))
            elif part.kind is TagKind.BREAK:
                pieces.append(Words("\t" if part.label == "tab" else "\n", styles[-1]))
            else:
                if mark := self._marks.get((part.number, part.kind)):
                    pieces.append(mark)
                if part.kind is TagKind.OPEN and part.is_added:
                    styles.append(styles[-1].adding(self._emphases.get(added_emphasis(part), {})))
                elif part.kind is TagKind.OPEN:
                    change = self._changes.get(part.number)
                    styles.append(styles[-1].changed(change) if change else styles[-1])
                elif part.kind is TagKind.CLOSE:
                    styles.pop()
        return pieces + self._tail

    def _with_silent_marks(self, text: Text) -> list[str | Tag | NonText]:
        groups: dict[str, list[Position]] = defaultdict(list)
        for (_, _, mark), place in zip(self._silent, self._places(text), strict=True):
            if (extent := self._extents.get(mark.group)) and (reached := extent.places(text)):
                if extent.is_whole:
                    reached.append(place)
                place = min(reached) if mark.kind is Unshown.RANGE_START else max(reached)
            groups[mark.group].append(place)
        places = {group: iter(sorted(found)) for group, found in groups.items()}
        # A mark that comes after so many tags goes before the tag of that index.
        things: list[tuple[int, int, Tag | NonText]] = [
            (*next(places[mark.group]), mark) for _, _, mark in self._silent
        ]
        things += [(tag.offset, index, tag) for index, tag in enumerate(text.tags)]
        parts: list[str | Tag | NonText] = []
        position = 0
        for offset, _, thing in sorted(things, key=lambda each: each[:2]):
            parts += text.plain[position:offset], thing
            position = offset
        return [part for part in (*parts, text.plain[position:]) if part != ""]

    def _places(self, text: Text) -> Iterator[Position]:
        """Yield each silent mark's place: the same end of the text, beside the same tag, or as far into the text."""
        source = self.source
        indexes = {tag.at(0): index for index, tag in enumerate(text.tags)}
        offsets = [tag.offset for tag in text.tags]
        for offset, passed, _ in self._silent:
            beside = [
                (offsets[indexes[tag.at(0)]], indexes[tag.at(0)] + (at < passed))
                for at in (passed - 1, passed)
                if 0 <= at < len(source.tags) and (tag := source.tags[at]).offset == offset and tag.at(0) in indexes
            ]
            if offset == passed == 0:
                yield 0, 0
            elif (offset, passed) == (len(source.plain), len(source.tags)):
                yield len(text.plain), len(text.tags)
            elif beside:
                yield beside[0]
            else:
                place = _outside_words(text.plain, offset * len(text.plain) // len(source.plain))
                yield place, bisect_left(offsets, place)


def _outside_words(plain: str, offset: int) -> int:
    """Return the offset, or the nearer end of the word that it falls into."""
    for word in _WORD.finditer(plain, max(offset - _LONG_WORD, 0), offset + _LONG_WORD):
        if word.start() < offset < word.end() and len(word[0]) < _LONG_WORD:
            return min(word.span(), key=lambda end: abs(end - offset))
    return offset


def _pairs(pieces: Sequence[Piece]) -> dict[int, int]:
    """Map the position of each opening mark to that of its closing one, inner pairs first."""
    pairs: dict[int, int] = {}
    opened: list[int] = []
    for at, piece in enumerate(pieces):
        if isinstance(piece, NonText) and piece.kind is TagKind.OPEN:
            opened.append(at)
        elif isinstance(piece, NonText) and piece.kind is TagKind.CLOSE:
            pairs[opened.pop()] = at
    return pairs


def _split_off_outer_pair(pieces: list[Piece]) -> tuple[list[Piece], list[Piece], list[Piece]]:
    """Split off a link or a control around all of the text. It needs no tags, which would hinder sentence splitting."""
    if pairs := _pairs(pieces):
        content = [
            at
            for at, piece in enumerate(pieces)
            if has_text(piece) or (isinstance(piece, NonText) and piece.kind is TagKind.CONTENT)
        ]
        for start, end in pairs.items():
            if start < content[0] and content[-1] < end:
                return pieces[: start + 1], pieces[start + 1 : end], pieces[end:]
    return [], pieces, []


def _outer_runs(pieces: list[Piece]) -> dict[int, Words]:
    """Return the words that lie in no link or control, by their positions."""
    runs: dict[int, Words] = {}
    depth = 0
    for at, piece in enumerate(pieces):
        if isinstance(piece, NonText):
            depth += (piece.kind is TagKind.OPEN) - (piece.kind is TagKind.CLOSE)
        elif not depth:
            runs[at] = piece
    return runs


def _outer_style(pieces: list[Piece]) -> RunStyle | None:
    return baseline_of(_outer_runs(pieces).values() or [piece for piece in pieces if isinstance(piece, Words)])


def _without_unseen_formatting(pieces: list[Piece]) -> list[Piece]:
    """Give a run whose formatting does not show, such as a bold space, that of the text before or after it."""
    runs = _outer_runs(pieces)
    if len({words.style.key for words in runs.values()}) < 2:
        return pieces
    blended = [*pieces]
    later = [(at, words.style) for at, words in reversed(runs.items()) if has_text(words)]
    before: list[RunStyle] = []
    for at, (text, style) in runs.items():
        if later and later[-1][0] == at:
            later.pop()
        beside = before + [other for _, other in later[-1:]]
        differs_in_font_alone = bool(before) and style.differences(*before) <= FONTS
        is_accidental = differs_in_font_alone or all(style.key != other.key for other in beside)
        if is_accidental and (alike := [other for other in beside if style.passes_for(other, text)]):
            style = min(alike, key=lambda other: len(other.key)) if text.isspace() else alike[0]
            blended[at] = Words(text, style)
        before = [style]
    return blended
