"""Putting a source's tags on its translation."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
import regex

from dragoman.alignment.aligner import Aligner
from dragoman.alignment.counterparts import Counterpart, CounterpartSearch
from dragoman.alignment.gaps import kinds_of
from dragoman.alignment.layout import MARK, TagLayout, TagNode
from dragoman.alignment.links import Alignment, Integers
from dragoman.text.carrying_emphasis import with_added_of
from dragoman.text.emphasis import has_added, without_added
from dragoman.text.tagged import TagKind, Text
from dragoman_engines.contract import Priority

_WORDING = regex.compile(rf"[\p{{L}}\p{{M}}\p{{N}}{MARK}]")


class Placement(NamedTuple):
    text: Text
    doubtful: tuple[int, ...] = ()  # the numbers of the tags that a translator should look at


def place_tags(
    pairs: Sequence[tuple[Text, Text]], aligner: Aligner, priority: Priority = Priority.BATCH
) -> list[Placement]:
    """Return each target with every tag of its source exactly once, well nested.

    Tags that the target has stay where they are, unless the source lacks them or they are not well nested.
    Formatting that the translator added stays on its words.
    """
    bare = [(source, target if has_added(source) else without_added(target)) for source, target in pairs]
    return [
        placed if has_added(source) else placed._replace(text=with_added_of(target, placed.text))
        for (source, target), placed in zip(pairs, _placed(bare, aligner, priority), strict=True)
    ]


def _placed(pairs: Sequence[tuple[Text, Text]], aligner: Aligner, priority: Priority) -> list[Placement]:
    layouts = {index: TagLayout(source, target) for index, (source, target) in enumerate(pairs) if source.tags}
    inner = {index: layout for index, layout in layouts.items() if _needs_alignment(layout)}
    alignments = aligner.align([layout.words for layout in inner.values()], priority)
    placed = {index: _Placer(layouts.pop(index), found).run() for index, found in zip(inner, alignments, strict=True)}
    placed |= {index: _Placer(layout, Alignment.unknown(*layout.words)).run() for index, layout in layouts.items()}
    return [placed.get(index) or Placement(Text(target.plain)) for index, (_, target) in enumerate(pairs)]


def _needs_alignment(layout: TagLayout) -> bool:
    return layout.source != layout.target and not all(
        _is_at_edges(layout.source, parent, node) for parent in layout.root.walk() for node in parent.missing
    )


def _is_at_edges(source: str, parent: TagNode, node: TagNode) -> bool:
    """Tell whether the node holds all of its parent's words, or lies before or after them all."""
    stretches = (parent.start, node.start), (node.start, node.end), (node.end, parent.end)
    return sum(bool(_WORDING.search(source, *stretch)) for stretch in stretches) <= 1


class _Placer:
    """Places the children of each node within the place of that node, from the root down."""

    def __init__(self, layout: TagLayout, alignment: Alignment) -> None:
        self._layout = layout
        self._alignment = alignment
        self._doubtful: set[int] = set()

    @cached_property
    def _search(self) -> CounterpartSearch:
        return CounterpartSearch(self._layout.aligned(self._alignment), exact=True)

    def run(self) -> Placement:
        for parent in self._layout.root.walk():
            if parent.missing:
                self._place_children(parent)
        return Placement(self._layout.text(), tuple(sorted(self._doubtful)))

    def _place_children(self, parent: TagNode) -> None:
        regions = self._layout.free_gaps(parent)
        inner: list[TagNode] = []
        for node in parent.missing:
            place = self._mirrored(parent, node)
            if place and regions[place[0]] == regions[place[1]] > 0:
                self._take(node, Counterpart(*place, 1), regions)
            else:
                inner.append(node)
        with_words = [node for node in inner if self._layout.source[node.start : node.end].strip()]
        unplaced = self._place_pairs(with_words, regions)
        self._doubtful.update(node.tags[0].number for node in unplaced)
        for node in with_words:
            if node not in unplaced:
                self._take_spaces(node, regions)
        self._place_points(parent, {*inner} - {*with_words} | unplaced, regions)

    def _take(self, node: TagNode, found: Counterpart, regions: Integers) -> None:
        node.place = start, end = found.start, found.end
        if found.is_doubtful:
            self._doubtful.add(node.tags[0].number)
        _occupy(regions, start, end)

    def _mirrored(self, parent: TagNode, node: TagNode) -> tuple[int, int] | None:
        """Return the place of a node that needs no alignment: at its parent's edges, or in a copied stretch."""
        start, end = parent.place
        source, target = self._layout.source[parent.start : parent.end], self._layout.target[start:end]
        offsets = node.start - parent.start, node.end - parent.start
        if source == target:
            return start + offsets[0], start + offsets[1]
        if not _is_at_edges(self._layout.source, parent, node):
            return None

        def mirror(offset: int) -> int:
            if _WORDING.search(source, 0, offset) or offset == len(source) > 0:
                return end - _margin(source[offset:][::-1], target[::-1], source[:offset][-1:])
            return start + _margin(source[:offset], target, source[offset : offset + 1])

        first, last = map(mirror, offsets)
        return min(first, last), last

    def _place_pairs(self, nodes: list[TagNode], regions: Integers) -> set[TagNode]:
        """Place pairs, the surest first. Return those for which no words are left."""
        if not nodes:
            return set()
        search = self._search
        first_choices = {node: search.span(node.start, node.end, regions) for node in nodes}
        unplaced = set()
        for node, choice in sorted(first_choices.items(), key=lambda item: -item[1].confidence if item[1] else 0):
            is_free = choice and regions[choice.start] == regions[choice.end] > 0
            if found := choice if is_free else search.span(node.start, node.end, regions):
                self._take(node, found, regions)
            else:
                unplaced.add(node)
        return unplaced

    def _take_spaces(self, node: TagNode, regions: Integers) -> None:
        """Take in the space beside a pair's words where the source's pair has it, so that underlining stays whole."""
        source, target = self._layout.source, self._layout.target
        start, end = node.place
        if (
            source[node.start].isspace()
            and target[start - 1 : start].isspace()
            and regions[start - 1] == regions[start]
        ):
            start -= 1
        if source[node.end - 1].isspace() and target[end : end + 1].isspace() and regions[end + 1] == regions[end]:
            end += 1
        node.place = start, end
        _occupy(regions, start, end)

    def _place_points(self, parent: TagNode, nodes: set[TagNode], regions: Integers) -> None:
        """Place single tags, and pairs without words."""
        source, target = self._layout.source, self._layout.target
        last_break = -1
        for previous, node in zip([None, *parent.missing], parent.missing, strict=False):
            if node not in nodes:
                continue
            is_break = node.tags[0].kind is TagKind.BREAK
            touches = previous and previous.end + previous.has_space == node.start
            if previous and touches and regions[previous.place[1]] and not (is_break and len(previous.tags) == 2):
                found = Counterpart(previous.place[1], previous.place[1], 1)
            else:
                # Lines keep their order, and none is left empty if that can be helped.
                later = regions * (np.arange(len(regions)) > last_break + 1) if is_break else regions
                found = self._search.point(node.start, later if later.any() else regions, divides=is_break)
            gap = found.start
            holds_space = node.start < node.end and target[gap : gap + 1].isspace() and source[node.start].isspace()
            self._take(node, found._replace(end=gap + (holds_space and regions[gap] == regions[gap + 1])), regions)
            last_break = gap if is_break else last_break


def _occupy(regions: Integers, start: int, end: int) -> None:
    """Mark a stretch as taken: no other tag may go inside it, nor a pair around it."""
    if start < end:
        regions[start + 1 : end] = 0
        regions[end:] += regions[end:] > 0


def _margin(outside: str, target: str, inside: str) -> int:
    """Return how many of the target's first characters match the spaces and punctuation that lie outside a tag."""
    kinds = kinds_of(target[: 2 * len(outside) + 1])
    size = 0
    for kind in kinds_of(outside):
        if kinds[size : size + 1] == kind:
            size += 1
            # French puts a space inside its quotes and before some marks.
            if kind != "s" and kinds[size : size + 1] == "s" and not inside.isspace():
                size += 1
    return size
