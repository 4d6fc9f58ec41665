"""Breaking a frame's text into lines, to learn how much room it takes."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import accumulate
from typing import NamedTuple

import regex

from dragoman.formats.fit.fonts import FontMetrics
from dragoman.formats.fit.pages import TextFrame
from dragoman.formats.text_frames import Box, RunFont, SetParagraph, TextRun

# These scripts break between any two characters. Thai and its neighbours break between words, which comes close.
_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{lb=SA}\p{lb=ID}ー、。，．：；！？）」』】]"
_NEVER_FIRST = r"[\s\p{M}\p{lb=CL}\p{lb=CP}\p{lb=EX}\p{lb=IS}\p{lb=NS}]"
_BREAK = regex.compile(
    rf"(?<=[ \u200b\u3000])(?![ \n])|(?<=[\n\t])|(?=\t)|(?<=\w[-‐–—\xad])(?=\p{{L}})"
    rf"|(?:(?<={_UNSPACED})|(?={_UNSPACED}|[（「『【]))(?<![\p{{lb=OP}}\p{{lb=GL}}])(?!{_NEVER_FIRST})"
)
_ROUNDING = 0.05  # points
# The room that a line leaves above its tall letters, and below its baseline, as shares of its height.
_ABOVE, _BELOW = 0.22, 0.16
_DESCENDING = regex.compile(r"[gjpqyçąęșțý()]|[^\p{Latin}\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\P{L}]")
_SQUARE = regex.compile(r"\p{ea=W}")


class _Word(NamedTuple):
    text: str
    width: float  # without the spaces after it
    advance: float  # with them
    height: float


@dataclass
class ParagraphLines:
    """The room that one paragraph takes."""

    lines: int = 0
    height: float = 0
    left: float = math.inf  # of its letters, from the left of the frame's inside
    right: float = -math.inf
    top: float = math.inf  # of its letters, from its own top
    bottom: float = 0
    broken_words: list[str] = field(default_factory=list)  # that are wider than a line

    @property
    def width(self) -> float:
        return max(self.right - self.left, 0)


class FrameLines(NamedTuple):
    """The room that a frame's text takes."""

    paragraphs: list[ParagraphLines]
    height: float  # with the frame's insets
    ink: Box | None  # around its letters, as if the frame were upright; None if it has none


def upright(frame: TextFrame) -> Box:
    """Return the frame's box, turned so that its lines run across."""
    box = frame.box
    if not frame.area.is_vertical:
        return box
    shift = (box.width - box.height) / 2
    return Box(box.left + shift, box.top - shift, box.height, box.width, box.rotation + 90)


def set_lines(frame: TextFrame, fonts: FontMetrics) -> FrameLines:
    area = frame.area
    inside = upright(frame).within(area.insets)
    width = (inside.width - area.column_gap * (area.columns - 1)) / area.columns
    paragraphs: list[ParagraphLines] = []
    height, top, bottom = 0.0, math.inf, 0.0
    for number, paragraph in enumerate(frame.paragraphs):
        layout, lines = paragraph.layout, _set_paragraph(paragraph, frame, width, fonts)
        paragraphs.append(lines)
        size = paragraph.runs[0].font.size * area.font_scale
        if number:
            height += layout.before.points + layout.before.lines * size
        if lines.width:
            top, bottom = min(top, height + lines.top), height + lines.bottom
        height += lines.height
        if number < len(frame.paragraphs) - 1:
            height += layout.after.points + layout.after.lines * size
    if area.columns > 1:
        height = bottom = min(height, max(height / area.columns, inside.height))
    needed = height + area.insets.top + area.insets.bottom
    left = min((each.left for each in paragraphs), default=math.inf)
    if math.inf in (top, left):
        return FrameLines(paragraphs, needed, None)
    start = inside.top + (inside.height - height) * {"middle": 0.5, "bottom": 1}.get(area.anchor, 0)
    right = max(each.right for each in paragraphs)
    return FrameLines(paragraphs, needed, Box(inside.left + left, start + top, right - left, bottom - top))


def _set_paragraph(paragraph: SetParagraph, frame: TextFrame, width: float, fonts: FontMetrics) -> ParagraphLines:
    layout, area, found = paragraph.layout, frame.area, ParagraphLines()
    runs = [TextRun(text, _scaled(font, area.font_scale)) for text, font in paragraph.runs]
    margin, end = max(layout.margin_left, 0), width - layout.margin_right
    start = max(layout.margin_left + layout.indent, 0)
    if layout.bullet:
        start = max(start + fonts.width(layout.bullet, runs[0].font), margin)
    at, reach, tallest, on_line = start, start, 0.0, list[str]()

    def end_line() -> None:
        nonlocal start, at, reach, tallest
        spacing = layout.line_spacing
        found.lines += 1
        found.height += max(tallest * (spacing.lines - area.spacing_cut), spacing.points)
        if reach > start:
            found.top = min(found.top, found.height - tallest * (1 - _ABOVE))
            found.bottom = found.height - tallest * _room_below("".join(on_line))
            shift = (end - reach) * {"centre": 0.5, "right": 1}.get(layout.alignment, 0)
            found.left, found.right = min(found.left, start + shift), max(found.right, reach + shift)
        start, at, reach, tallest = margin, margin, margin, 0
        on_line.clear()

    for word in _words(runs, frame.line_height, fonts):
        if word.text.startswith("\t"):
            at = margin if at < margin else (at // layout.tab_width + 1) * layout.tab_width
        if area.wraps and at > start and at + word.width > end + _ROUNDING:
            end_line()
        tallest, rest = max(tallest, word.height), word.width
        if area.wraps and at + rest > end + _ROUNDING and len(word.text.strip()) > 1:
            found.broken_words.append(word.text.strip())
            letter = rest / len(word.text.strip())
            while at + rest > end + _ROUNDING and rest > 1.5 * letter > 0:
                taken = max((end - at) // letter, 1) * letter
                reach, rest = at + taken, rest - taken
                end_line()
                tallest = word.height
        on_line.append(word.text)
        reach = at + rest if rest else reach
        at += rest + word.advance - word.width
        if word.text.endswith("\n"):
            end_line()
            tallest = word.height
    tallest = tallest or _line_height(runs[0].font, frame.line_height, fonts)
    end_line()
    return found


def _words(runs: list[TextRun], line_height: float, fonts: FontMetrics) -> Iterator[_Word]:
    """Yield the stretches between the places where a line may end. One may be in several fonts."""
    text = "".join(run.text for run in runs)
    ends, index, start = list(accumulate(len(run.text) for run in runs)), 0, 0
    heights = [_line_height(run.font, line_height, fonts) for run in runs]
    for end in (*(found.start() for found in _BREAK.finditer(text)), len(text)):
        word = text[start:end]
        letters_end = start + len(word.rstrip(" \n\t\u3000"))
        width = spaces = height = 0.0
        while start < end:
            while ends[index] <= start:
                index += 1
            stop = min(ends[index], letters_end if start < letters_end else end)
            taken = fonts.width(text[start:stop].strip("\n\t"), runs[index].font)
            width, spaces = (width + taken, spaces) if start < letters_end else (width, spaces + taken)
            height, start = max(height, heights[index]), stop
        if word:
            yield _Word(word, width, width + spaces, height)


def _room_below(line: str) -> float:
    """Return the share of a line's height that its letters leave free. Square characters reach half way down."""
    return 0 if _DESCENDING.search(line) else _BELOW / 2 if _SQUARE.search(line) else _BELOW


def _scaled(font: RunFont, scale: float) -> RunFont:
    return font if scale == 1 else replace(font, size=font.size * scale)


def _line_height(font: RunFont, multiple: float, fonts: FontMetrics) -> float:
    return font.size * multiple or fonts.line_height(font)
