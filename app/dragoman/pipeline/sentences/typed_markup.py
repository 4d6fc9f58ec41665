"""What is typed into a text and is no word of it: markup in a software string, note marks and line ends."""

import itertools
import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from dragoman.text.nesting import is_well_nested
from dragoman.text.note_marks import note_mark_offsets
from dragoman.text.placeholders import PlaceholderKind, find_placeholders
from dragoman.text.sentences import split
from dragoman.text.spans import Spans
from dragoman.text.tagged import Part, Tag, TagKind, Text

GAP = "\n\n"  # no sentence runs across it
_LINE_END = re.compile(r"(\r?\n)")
_BLOCK = re.compile(
    r"</?(?:p|div|h[1-6]|[uod]l|li|d[dt]|t(?:able|head|body|[rdh])|blockquote|section|figcaption|option)(?:\s[^<>]*)?>"
    r"|<!--[^<>]*-->",
    re.IGNORECASE,
)
_ELEMENT = re.compile(r"<(/?)([\w:.-]+)[^>]*(?<!/)>")


def block_markup(plain: str) -> list[tuple[int, int]]:
    """Return the markup that no sentence runs across. A lone <p> is more likely a word in a text about HTML."""
    found = list(_BLOCK.finditer(plain))
    return [one.span() for one in found] if any(one[0][1] in "/!" for one in found) else []


def markup_as_tags(text: Text, numbers: Iterator[int]) -> tuple[Text, dict[str, str]]:
    """Turn pairs of typed markup into tags. Also return the markup for each of those tags."""
    if "</" not in text.plain:
        return text, {}
    parts: list[Part] = []
    markup: dict[str, str] = {}
    opened: list[tuple[str, int]] = []
    for part in text.parts():
        if isinstance(part, Tag):
            parts.append(part)
            continue
        position = 0
        for start, end, written, kind in find_placeholders(part):
            is_inline = kind is PlaceholderKind.MARKUP and not _BLOCK.match(written)
            if is_inline and (element := _ELEMENT.fullmatch(written)):
                parts += part[position:start], written
                position = end
                if not element[1]:
                    opened.append((element[2], len(parts) - 1))
                elif at := next((at for name, at in reversed(opened) if name == element[2]), None):
                    opened = [one for one in opened if one[1] < at]
                    tag = Tag(TagKind.OPEN, next(numbers), element[2])
                    markup |= {str(tag): str(parts[at]), str(tag.as_kind(TagKind.CLOSE)): written}
                    parts[at], parts[-1] = tag, tag.as_kind(TagKind.CLOSE)
        parts.append(part[position:])
    tagged = Text.of(parts)
    return (tagged, markup) if is_well_nested(tagged) else (text, {})


def note_marks_as_tags(text: Text, numbers: Iterator[int]) -> tuple[Text, dict[str, str]]:
    """Turn each note mark into an anchor, as a footnote has. Also return the mark for each of those tags."""
    if not (inside := note_mark_offsets(text)):
        return text, {}
    parts: list[Part] = []
    marks: dict[str, str] = {}
    position = 0
    for part in text.parts():
        if isinstance(part, Tag):
            parts.append(part)
            continue
        for is_mark, offsets in itertools.groupby(range(position, position + len(part)), inside.__contains__):
            start, position = position, position + len(list(offsets))
            parts.append(Tag(TagKind.ANCHOR, next(numbers), "note mark") if is_mark else text.plain[start:position])
            if is_mark:
                marks[str(parts[-1])] = text.plain[start:position]
    return Text.of(parts), marks


def line_ends_as_tags(text: Text, numbers: Iterator[int]) -> tuple[Text, dict[str, str]]:
    """Turn each line end, which a model would drop, into a break. Also return the line end for each tag."""
    if "\n" not in text.plain:
        return text, {}
    parts: list[Part] = []
    ends: dict[str, str] = {}
    for part in text.parts():
        first, *rest = _LINE_END.split(part) if isinstance(part, str) else [part]
        parts.append(first)
        for end, line in zip(rest[::2], rest[1::2], strict=True):
            parts += Tag(TagKind.BREAK, next(numbers), "line break"), line
            ends[str(parts[-2])] = str(end)
    return Text.of(parts), ends


def with_gaps(text: Text) -> tuple[Text, list[Tag]]:
    """Turn each break that would separate a document's segments into a gap. Also return those breaks."""
    if not any(tag.kind is TagKind.BREAK for tag in text.tags):
        return text, []
    spans = Spans(text)
    # The rules for breaks go by the layout, and hardly by the language.
    segments = split(spans, "en")
    parts, breaks = list(spans.atoms), []
    for before, after in pairwise(segments):
        for at in range(before.end, after.start):
            if isinstance(tag := parts[at], Tag) and tag.kind is TagKind.BREAK:
                breaks.append(tag)
                parts[at] = GAP
    return Text.of(parts), breaks


def with_breaks(text: Text, breaks: Sequence[Tag]) -> Text:
    """Turn the gaps back into these breaks, in a text that has as many."""
    unused = iter(breaks)
    parts: list[Part] = []
    for part in text.parts():
        first, *rest = part.split(GAP) if isinstance(part, str) else [part]
        parts.append(first)
        for line in rest:
            parts += next(unused, GAP), line
    return Text.of(parts)
