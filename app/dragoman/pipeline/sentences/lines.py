"""The separate lines of a segment that came whole: a program's help text, or an address in a bilingual file."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from dragoman.text.sentences import split
from dragoman.text.spans import Spans
from dragoman.text.tagged import Part, Tag, TagKind, Text

GAP = "\n\n"  # no sentence runs across it
_LINE_END = re.compile(r"(\r?\n)")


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
