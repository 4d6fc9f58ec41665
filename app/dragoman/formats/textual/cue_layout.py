"""Sharing a translation among its cues, breaking it into lines, and telling whether the result can be read."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from dragoman.formats.document import Fault
from dragoman.formats.textual.cues import Turn
from dragoman.formats.units import SegmentText
from dragoman.text.markup import xml_safe
from dragoman.text.spans import Span
from dragoman.text.spreading import spread, word_gaps
from dragoman.text.tagged import Part, Tag, TagKind, Text
from dragoman_messages.message import Message
from dragoman_models.languages import base_language

Gaps = list[tuple[int, int]]

_PULL = 0.3  # of a part's length, by which a cut moves to reach a comma or a full stop
_LINE_BREAK = re.compile(r"[ \n]+")
_ELLIPSES = re.compile(r"(?:(?<=\.\.\.)|(?<=…)) +(?=\.\.\.|…)")


class CueLimits(NamedTuple):
    line: int  # characters
    speed: int  # characters a second

    def allowing(self, usual: float, source: int) -> int:
        """Return the usual limit, or more where the source is over it and so leaves its translation as much room."""
        return int(max(usual, source * self.line / _USUAL_LIMITS.line))

    def room(self, turn: Turn) -> int:
        """Return the most characters that the turn can show."""
        lines = most_lines(turn)
        return self.allowing(min(self.line * lines + lines - 1, self.speed * turn.seconds), len(turn.plain))

    def width(self, line: str) -> int:
        """Count the line's characters. Marks take no room, and Latin letters among wide characters take half."""
        shown = [character for character in line if unicodedata.category(character) not in ("Mn", "Cf")]
        return len(shown) - (sum(map(str.isascii, shown)) // 2 if self.line == _WIDE_LINE else 0)


_USUAL_LIMITS = CueLimits(42, 20)
_WIDE_LINE = 16
_LIMITS = {
    "ja": CueLimits(_WIDE_LINE, 7),
    "ko": CueLimits(_WIDE_LINE, 12),
    "zh": CueLimits(_WIDE_LINE, 9),
    "yue": CueLimits(_WIDE_LINE, 9),
    "th": CueLimits(35, 20),
}


def limits_for(language: str | None) -> CueLimits:
    return _LIMITS.get(base_language(language or ""), _USUAL_LIMITS)


def most_lines(turn: Turn) -> int:
    return max(len(turn.lines), 2 if turn.is_alone else 1)


def share_among_turns(
    whole: SegmentText, segments: Sequence[SegmentText], turns: Sequence[str], rooms: Sequence[int]
) -> dict[int, Span]:
    """Return, by a turn's index, its stretch of the translation. Each segment stays in the turns of its source.

    `turns` are the pieces of the source. A turn is left out if there are too few words to give it one.
    """
    bounds = _places(whole.source, turns)
    sources = _places(whole.source, [segment.source for segment in segments])
    targets = _places(whole.target, [xml_safe(segment.target) for segment in segments])
    if not segments or len(sources) != len(segments) or len(targets) != len(segments):
        sources, targets = [Span(0, len(whole.source))], [Span(0, len(whole.target))]
    shares: dict[int, Span] = {}
    for source, (start, end) in zip(sources, targets, strict=True):
        overlaps = _overlaps(whole.source, source, bounds)
        room = [rooms[at] * length // (bounds[at].end - bounds[at].start) for at, length in overlaps.items()]
        gaps = _cue_ends(whole.target[start:end], list(overlaps.values()), room)
        for at, (first, last) in zip(overlaps, _between(gaps, end - start), strict=False):
            if first < last:
                shares[at] = Span(shares[at].start if at in shares else start + first, start + last)
    return shares


def line_ends(plain: str, turn: Turn, limits: CueLimits, *, keeps_shape: bool) -> Gaps:
    """Return the translator's own line breaks, or else break a line that is too long.

    With `keeps_shape`, the text gets as many lines as its source had, even where one would do.
    """
    if "\n" in plain:
        return _line_breaks(plain)
    if limits.width(plain) <= limits.line and not keeps_shape:
        return []
    lengths = [1] * (most_lines(turn) if limits.width(plain) > limits.line else len(turn.lines))
    choices = [spread(plain, turn.lengths)] if len(plain) == len(turn.plain) else []
    choices += spread(plain, lengths, _PULL), spread(plain, lengths)
    for gaps in choices:
        if all(limits.width(plain[start:end]) <= limits.line for start, end in _between(gaps, len(plain))):
            return gaps
    return choices[-1]


def cue_faults(
    address: str, cue: Turn, lines: Sequence[str], source_lines: Sequence[str], limits: CueLimits
) -> Iterator[Fault]:
    """Yield a fault for each limit that the cue is over once it shows these lines."""
    time, widths = cue.times[0], [limits.width(line) for line in lines]
    if len(lines) > (most := max(2, len(source_lines))):
        message = Message("formats.cue-too-many-lines", time=time, lines=len(lines), most=most)
        yield Fault(address, "too-many-lines", message)
    if max(widths) > (most := limits.allowing(limits.line, max(map(len, source_lines)))):
        message = Message("formats.cue-line-too-long", time=time, length=max(widths), most=most)
        yield Fault(address, "line-too-long", message)
    if sum(widths) > (most := limits.allowing(limits.speed * cue.seconds, sum(map(len, source_lines)))):
        message = Message("formats.cue-too-fast", time=time, length=sum(widths), most=most, seconds=cue.seconds)
        yield Fault(address, "too-fast", message, is_error=False)


def cut(text: Text, gaps: Gaps, *, closes_pairs: bool) -> list[Text]:
    """Return the stretches between the gaps. A pair that crosses one may be closed before it and opened after it."""
    stretches: list[Text] = []
    open_pairs: list[Tag] = []
    tags = list(reversed(text.tags))
    for start, end in _between(gaps, len(text.plain)):
        parts: list[Part] = [*open_pairs] if closes_pairs else []
        is_last = len(stretches) == len(gaps)
        while tags and (
            is_last or tags[-1].offset < end or (tags[-1].offset == end and tags[-1].kind is TagKind.CLOSE)
        ):
            tag = tags.pop()
            parts += text.plain[start : tag.offset], tag
            start = max(start, tag.offset)
            open_pairs = [*open_pairs, tag] if tag.kind is TagKind.OPEN else open_pairs[: -1 if tag.is_paired else None]
        closings = [tag.as_kind(TagKind.CLOSE) for tag in reversed(open_pairs)] if closes_pairs else []
        stretches.append(Text.of([*parts, text.plain[start:end], *closings]))
    return stretches


def _places(whole: str, pieces: Sequence[str]) -> list[Span]:
    """Find the pieces one after another, whatever their spacing. The list ends at one that is not there."""
    letters = [at for at, character in enumerate(whole) if not character.isspace()]
    packed = "".join(whole.split())
    places: list[Span] = []
    end = 0
    for piece in ("".join(piece.split()) for piece in pieces):
        if (start := packed.find(piece, end)) < 0:
            break
        end = start + len(piece)
        places.append(Span(letters[start], letters[end - 1] + 1) if piece else Span(0, 0))
    return places


def _overlaps(source: str, segment: Span, turns: Sequence[Span]) -> dict[int, int]:
    """Return how many characters the segment has in each turn. A split that is only some dots off counts as exact."""
    parts = {at: Span(max(turn.start, segment.start), min(turn.end, segment.end)) for at, turn in enumerate(turns)}
    lengths = {at: end - start for at, (start, end) in parts.items() if start < end}
    worded = [at for at in lengths if parts[at] == turns[at] or re.search(r"\w", source[slice(*parts[at])])]
    return {at: lengths[at] for at in worded or lengths}


def _cue_ends(plain: str, lengths: Sequence[int], rooms: Sequence[int]) -> Gaps:
    """Cut where the translator has marked it, or else in step with the source, as far as the cues have room."""
    marked = sorted([*_line_breaks(plain), *(found.span() for found in _ELLIPSES.finditer(plain))])
    if len(marked) >= len(lengths) - 1:
        return spread(plain, lengths, gaps=marked)
    gaps = sorted({*marked, *(gap for gap in word_gaps(plain.replace("\n", " ")) if "\n" not in plain[slice(*gap)])})
    choices = [spread(plain, each, pull, gaps) for each, pull in ((lengths, _PULL), (lengths, 0), (rooms, 0))]
    for choice in choices:
        if all(end - start <= room for (start, end), room in zip(_between(choice, len(plain)), rooms, strict=False)):
            return choice
    return choices[0]


def _line_breaks(plain: str) -> Gaps:
    return [found.span() for found in _LINE_BREAK.finditer(plain) if "\n" in found[0]]


def _between(gaps: Gaps, length: int) -> list[Span]:
    return [Span(start, end) for (_, start), (end, _) in pairwise([(0, 0), *gaps, (length, 0)])]
