"""Comparing the room that a page's text takes before and after translation."""

import math
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from enum import StrEnum
from functools import partial
from typing import NamedTuple

from dragoman.formats.fit.fonts import FontMetrics
from dragoman.formats.fit.lines import FrameLines, set_lines, upright
from dragoman.formats.fit.pages import FramedPage, PagePair, TextBlock, TextFrame
from dragoman.formats.text_frames import Autofit, Box, Insets, SetParagraph
from dragoman.text.markup import Element

_UNSEEN = 2.0  # points by which text may pass an edge
_GRAZING = 8.0  # points; a source that lies deeper in a picture or a text is meant to
_CUTS = range(5, 100, 5)  # percent
_SCALES = [percent / 100 for percent in range(100, 20, -4)]

_Place = tuple[int, int]  # of a paragraph in a block: its frame's number, and its own


class OverflowKind(StrEnum):
    SLIDE = "slide"  # it runs off the slide
    SHAPE = "shape"
    CELL = "cell"
    SHRUNK = "shrunk"  # it fits only in smaller type, and its shape is set to see to that
    OVERLAP = "overlap"  # it runs into other text or a picture
    WORD = "word"  # a word is wider than the line, and is broken


class Overflow(NamedTuple):
    kind: OverflowKind
    holder: Element  # of a paragraph that has grown
    cut: int  # by how many percent such paragraphs must be shortened
    families: tuple[str, ...]  # of its fonts
    word: str = ""


class _SetBlock(NamedTuple):
    frames: list[FrameLines]
    extent: Box | None  # around its letters or its table, on the page
    row_heights: Sequence[float] = ()


def overflows_on(pair: PagePair, fonts: FontMetrics) -> Iterator[Overflow]:
    """Yield the paragraphs whose translation passes a limit that the source kept."""
    blocks = list(zip(pair.source.blocks, pair.target.blocks, strict=True))
    changed = [number for number, (source, target) in enumerate(blocks) if _texts(source) != _texts(target)]
    if not changed:
        return
    blocks = [_as_shrunk(source, target, fonts) for source, target in blocks]
    before, after = ([_set_block(each, fonts) for each in side] for side in zip(*blocks, strict=True))
    for number in changed:
        (source, target), old, new = blocks[number], before[number], after[number]
        grown = list(_grown(target, old, new))
        if not (grown and old.extent):
            continue
        others = [(was.extent, now.extent) for was, now in zip(before, after, strict=True) if now is not new]
        obstacles = _obstacles(old.extent, [*others, *((box, box) for box in map(_bounds, pair.target.pictures))])
        limits = _limits(pair.target, target, obstacles)
        passed = [(kind, is_past) for kind, is_past in limits if is_past(new) and not is_past(old)]
        if passed:
            cut = _cut_needed(target, grown, [is_past for _, is_past in passed], fonts)
            yield from (_overflow(passed[0][0], source, place, cut) for place in grown)
        else:
            yield from _broken_words(source, old, new)


def _texts(block: TextBlock) -> list[str]:
    return [paragraph.text for frame in block.frames for paragraph in frame.paragraphs]


def _as_shrunk(source: TextBlock, target: TextBlock, fonts: FontMetrics) -> tuple[TextBlock, TextBlock]:
    """Give a shape that shrinks its text the scale at which the source fits, as the stored one may be out of date."""
    if source.table or (frame := source.frames[0]).area.autofit is not Autofit.SHRINK:
        return source, target
    areas = [replace(frame.area, font_scale=frame.area.font_scale * scale) for scale in _SCALES]

    def fits(number: int) -> bool:
        return not _is_too_high(frame, set_lines(replace(frame, area=areas[number]), fonts))

    if fits(0):
        return source, target
    area = areas[bisect_left(range(len(areas) - 1), True, key=fits)]
    return TextBlock([replace(frame, area=area)]), TextBlock([replace(target.frames[0], area=area)])


def _set_block(block: TextBlock, fonts: FontMetrics) -> _SetBlock:
    frames = [set_lines(frame, fonts) for frame in block.frames]
    if not block.table:
        ink = frames[0].ink
        return _SetBlock(frames, ink and _bounds(ink, upright(block.frames[0])))
    heights = list(block.row_heights)
    for frame, lines in sorted(zip(block.frames, frames, strict=True), key=lambda it: len(it[0].rows)):
        if frame.rows and not frame.area.is_vertical:
            heights[frame.rows[-1]] += max(lines.height - sum(heights[row] for row in frame.rows), 0)
    return _SetBlock(frames, block.table._replace(height=sum(heights)), heights)


def _grown(block: TextBlock, old: _SetBlock, new: _SetBlock) -> Iterator[_Place]:
    """Yield the paragraphs that take more lines than before or, where lines do not wrap, more width."""
    for number, (frame, before, after) in enumerate(zip(block.frames, old.frames, new.frames, strict=True)):
        if block.table and after.height <= sum(old.row_heights[row] for row in frame.rows):
            continue
        pairs = list(enumerate(zip(before.paragraphs, after.paragraphs, strict=False)))
        higher = [at for at, (was, now) in pairs if now.lines > was.lines]
        wider = [at for at, (was, now) in pairs if now.width > was.width]
        yield from ((number, at) for at in (higher if higher and frame.area.wraps else sorted({*higher, *wider})))


def _obstacles(source: Box, others: Sequence[tuple[Box | None, Box | None]]) -> list[Box]:
    """Return what a text must stay clear of, given the other things on its slide before and after translation."""
    found = []
    for was, now in others:
        if was and now and _depth(source, was) <= _GRAZING:
            # Where the other text has grown into this one's place, the fault is the other's.
            box = now if _depth(source, now) <= _GRAZING else was
            margin = max(_depth(source, box), 0)
            found.append(box.within(Insets(margin, margin, margin, margin)))
    return found


def _limits(
    page: FramedPage, block: TextBlock, obstacles: Sequence[Box]
) -> Iterator[tuple[OverflowKind, Callable[[_SetBlock], bool]]]:
    """Yield the limits of a block's text, the gravest first, each as a test of whether text is past it."""
    frame = block.frames[0]
    if slide := page.box:
        for edge in range(4):
            yield OverflowKind.SLIDE, partial(lambda at, it: _is_past(it.extent, slide, at), edge)
    if frame.area.autofit is Autofit.SHRINK and not block.table:
        yield OverflowKind.SHRUNK, lambda it: _is_too_high(frame, it.frames[0])
    if frame.area.autofit is not Autofit.GROW and not block.table:
        kind = OverflowKind.CELL if frame.is_cell else OverflowKind.SHAPE
        for edges in (0, 2), (1, 3):
            yield (
                kind,
                partial(lambda ats, it: any(_is_past(it.frames[0].ink, upright(frame), at) for at in ats), edges),
            )
    yield OverflowKind.OVERLAP, lambda it: any(_depth(it.extent, box) > _UNSEEN for box in obstacles)


def _is_too_high(frame: TextFrame, lines: FrameLines) -> bool:
    return lines.height > upright(frame).height + _UNSEEN


def _is_past(inner: Box | None, outer: Box, edge: int) -> bool:
    """Tell whether a box passes another's left, top, right or bottom edge, by that edge's number."""
    if not inner:
        return False
    excess = outer.left - inner.left, outer.top - inner.top, inner.right - outer.right, inner.bottom - outer.bottom
    return excess[edge] > _UNSEEN


def _depth(one: Box | None, other: Box) -> float:
    """Return how far two boxes reach into each other. It is negative if they are apart."""
    if not one:
        return -math.inf
    across = min(one.right, other.right) - max(one.left, other.left)
    return min(across, min(one.bottom, other.bottom) - max(one.top, other.top))


def _bounds(box: Box, turned: Box | None = None) -> Box:
    """Return the upright box around one that is turned, by itself or with the shape that it is in."""
    turned = turned or box
    if not turned.rotation:
        return box
    sine, cosine = math.sin(math.radians(turned.rotation)), math.cos(math.radians(turned.rotation))
    x, y = turned.left + turned.width / 2, turned.top + turned.height / 2
    corners = [(across - x, down - y) for across in (box.left, box.right) for down in (box.top, box.bottom)]
    xs, ys = [x + a * cosine - d * sine for a, d in corners], [y + a * sine + d * cosine for a, d in corners]
    return Box(min(xs), min(ys), max(xs) - min(xs), max(ys) - min(ys))


def _cut_needed(
    block: TextBlock, grown: Sequence[_Place], limits: Sequence[Callable[[_SetBlock], bool]], fonts: FontMetrics
) -> int:
    """Return the least share of the grown paragraphs, in percent, without which the block is within its limits."""

    def fits(cut: int) -> bool:
        frames = [replace(frame, paragraphs=list(frame.paragraphs)) for frame in block.frames]
        for frame, at in grown:
            paragraphs = frames[frame].paragraphs
            assert isinstance(paragraphs, list)
            paragraphs[at] = _shortened(paragraphs[at], cut)
        shortened = _set_block(block._replace(frames=frames), fonts)
        return not any(is_past(shortened) for is_past in limits)

    return _CUTS[bisect_left(_CUTS[:-1], True, key=fits)]


def _shortened(paragraph: SetParagraph, cut: int) -> SetParagraph:
    left, runs = max(len(paragraph.text) * (100 - cut) // 100, 1), []
    for run in paragraph.runs:
        runs.append(run._replace(text=run.text[: max(left, 0)]))
        left -= len(run.text)
    return paragraph._replace(runs=tuple(runs))


def _broken_words(source: TextBlock, old: _SetBlock, new: _SetBlock) -> Iterator[Overflow]:
    for number, (before, after) in enumerate(zip(old.frames, new.frames, strict=True)):
        for at, (was, now) in enumerate(zip(before.paragraphs, after.paragraphs, strict=False)):
            if now.broken_words and not was.broken_words:
                yield _overflow(OverflowKind.WORD, source, (number, at), 0)._replace(word=now.broken_words[0])


def _overflow(kind: OverflowKind, source: TextBlock, place: _Place, cut: int) -> Overflow:
    frame = source.frames[place[0]]
    families = dict.fromkeys(run.font.family for run in frame.paragraphs[place[1]].runs)
    return Overflow(kind, frame.holders[place[1]], cut, tuple(families))
