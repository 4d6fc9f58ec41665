"""A source's tags as a tree, over a pair of strings in which each tag that the target has already is one character."""

from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from dragoman.alignment.gaps import SMALL_WORD_RANK, kinds_of
from dragoman.alignment.links import Alignment, Integers
from dragoman.text.tagged import Part, Tag, TagKind, Text

MARK = "\ufffc"
# A tag that both texts have is surer evidence than any word.
_MARK_LINK = 3.0


@dataclass(eq=False)
class TagNode:
    """A pair or a single tag, at `start` and `end` in the source."""

    tags: list[Tag]
    start: int = 0
    end: int = 0
    children: list["TagNode"] = field(default_factory=list)
    marks: list[int] = field(default_factory=list)  # where its tags stand, if the target has them already
    place: tuple[int, int] = 0, 0  # what it encloses in the target
    has_space: bool = False  # a break that is all that keeps two words apart

    def walk(self) -> Iterator["TagNode"]:
        """Yield this node and all within it, parents first."""
        waiting = [self]
        while waiting:
            node = waiting.pop()
            yield node
            waiting += node.children[::-1]

    @property
    def missing(self) -> list["TagNode"]:
        """The children that the target lacks."""
        return [child for child in self.children if not child.marks]


class TagLayout:
    """A source and a target as strings, with the source's tags as a tree of nodes that are to be placed."""

    def __init__(self, source: Text, target: Text) -> None:
        self.root, owners = _tree(source.tags)
        self._parts = _with_existing_tags(target, self.root)
        self.target = "".join(part if isinstance(part, str) else MARK for part in self._parts)
        self.words = source.spaced(), target.spaced()
        self._marks: list[tuple[int, int]] = []
        self.source = self._lay_out(source, iter(owners))
        self.root.end, self.root.place = len(self.source), (0, len(self.target))

    def _lay_out(self, source: Text, owners: Iterator[TagNode]) -> str:
        """Return the source as a string, and give each node its offsets in it."""
        characters: list[str] = []
        for part in source.parts():
            if isinstance(part, str):
                characters += part
                continue
            node = next(owners)
            closes = len(node.tags) == 2 and part.kind is TagKind.CLOSE
            node.end = len(characters)
            if node.marks:
                self._marks.append((len(characters), node.marks[closes]))
                characters.append(MARK)
            if not closes:
                node.start = len(characters)
            if part.kind is TagKind.BREAK and not node.marks and part.offset:
                node.has_space = bool(characters[-1].strip() and source.plain[part.offset : part.offset + 1].strip())
                if node.has_space:
                    characters.append(" ")
        return "".join(characters)

    def aligned(self, alignment: Alignment) -> Alignment:
        """Move an alignment of `words` onto these strings."""
        if not self._marks and (self.source, self.target) == self.words:
            return alignment
        source_marks, target_marks = np.array(self._marks, int).reshape(-1, 2).T
        links, cosines = (np.pad(table, (0, len(self._marks))) for table in (alignment.links, alignment.cosines))
        np.fill_diagonal(links[len(alignment.source_pieces) :, len(alignment.target_pieces) :], _MARK_LINK)
        source_pieces = _moved(alignment.source_pieces, alignment.source, self.source, source_marks)
        target_pieces = _moved(alignment.target_pieces, alignment.target, self.target, target_marks)
        return Alignment(self.source, self.target, source_pieces, target_pieces, links, cosines)

    def free_gaps(self, parent: TagNode) -> Integers:
        """Return 1 for each gap of the target where this node's children may go: within it, and in no existing pair."""
        start, end = parent.place
        free = np.zeros(len(self.target) + 1, int)
        free[start : end + 1] = 1
        for _, mark in self._marks:
            node = self._parts[mark]
            if start <= mark < end and isinstance(node, TagNode) and node.marks[1:] == [mark]:
                free[node.marks[0] + 1 : mark + 1] = 0
        return free

    def text(self) -> Text:
        """Return the target, once every node has its place."""
        at_gap: dict[int, list[Part]] = defaultdict(list)
        for root in (node for node in self.root.walk() if node is self.root or node.marks):
            waiting = _latest_first(root.missing)
            while waiting:
                node, closes = waiting.pop()
                at_gap[node.place[closes]] += self._written(node, closes)
                if not closes and len(node.tags) == 2:
                    waiting += (node, True), *_latest_first(node.missing)
        replaced = {at for node in self.root.walk() if node.has_space for at in self._spaces_at(node.place[0])[:1]}
        existing = {mark: tag for node in self.root.walk() for mark, tag in zip(node.marks, node.tags, strict=False)}
        parts: list[Part] = []
        position = 0
        for offset in sorted({*at_gap, *replaced, *existing}):
            parts += self.target[position:offset], *at_gap[offset], existing.get(offset, "")
            position = offset + (offset in replaced or offset in existing)
        return Text.of([*parts, self.target[position:]])

    def _spaces_at(self, gap: int) -> list[int]:
        return [at for at in (gap, gap - 1) if at >= 0 and self.target[at : at + 1] == " "]

    def _written(self, node: TagNode, closes: bool) -> list[Part]:
        """Return a node's tag, with spaces where a field would otherwise be glued to a word."""
        tag, gap = node.tags[closes], node.place[0]
        if tag.kind is not TagKind.CONTENT:
            return [tag]

        def space(in_source: str, in_target: str) -> str:
            return " " if in_source.isspace() and kinds_of(in_target) in ("w", "d") else ""

        before = space(self.source[node.start - 1 : node.start], self.target[gap - 1 : gap])
        after = space(self.source[node.start : node.start + 1], self.target[gap : gap + 1])
        return [before, tag, after]


def _latest_first(nodes: list[TagNode]) -> list[tuple[TagNode, bool]]:
    return [(node, False) for node in sorted(nodes, key=lambda node: node.place)[::-1]]


def _closings(tags: Sequence[Tag]) -> dict[int, int]:
    """Return the index of each well nested pair's closing tag, by that of its opening."""
    closings: dict[int, int] = {}
    opened: list[int] = []
    for index, tag in enumerate(tags):
        if tag.kind is TagKind.OPEN:
            opened.append(index)
        elif tag.kind is TagKind.CLOSE:
            depth = next((at for at in reversed(range(len(opened))) if tags[opened[at]].number == tag.number), None)
            if depth is not None:
                closings[opened[depth]] = index
                del opened[depth:]
    return closings


def _tree(tags: Sequence[Tag]) -> tuple[TagNode, list[TagNode]]:
    """Return the root, and the node of each tag."""
    closings = _closings(tags)
    ends = set(closings.values())
    parents = [TagNode([])]
    owners: list[TagNode] = []
    for index, tag in enumerate(tags):
        if index in ends:
            owners.append(parents.pop())
            continue
        owners.append(TagNode([tag, tags[closings[index]]] if index in closings else [tag]))
        parents[-1].children.append(owners[-1])
        if index in closings:
            parents.append(owners[-1])
    return parents[0], owners


def _with_existing_tags(target: Text, root: TagNode) -> list[str | TagNode]:
    """Return the target's characters, and the source's nodes where it has their tags. Those nodes get their marks."""
    unclaimed: dict[tuple[int, int], deque[TagNode]] = defaultdict(deque)
    for node in list(root.walk())[1:]:
        unclaimed[node.tags[0].number, len(node.tags)].append(node)
    closings = _closings(target.tags)
    owners: dict[int, TagNode] = {}
    for index, tag in enumerate(target.tags):
        if tag.is_paired and index not in closings:
            continue
        own = [index, closings[index]] if tag.is_paired else [index]
        if nodes := unclaimed.get((tag.number, len(own))):
            owners |= dict.fromkeys(own, nodes.popleft())
    parts: list[str | TagNode] = []
    indices = iter(range(len(target.tags)))
    for part in target.parts():
        if isinstance(part, str):
            parts += part
        elif owner := owners.get(next(indices)):
            owner.marks.append(len(parts))
            owner.place = owner.marks[0] + 1, len(parts)
            parts.append(owner)
    return parts


def _moved(pieces: Integers, old: str, new: str, marks: Integers) -> Integers:
    """Return the pieces in a string that differs only in spaces and marks, followed by a piece for each mark."""
    seen = np.cumsum([0, *(not character.isspace() for character in old)])
    visible = np.setdiff1d(np.array([at for at, character in enumerate(new) if not character.isspace()], int), marks)
    first, last = seen[pieces[:, :2]].T
    mark_pieces = np.c_[marks, marks + 1, np.full(len(marks), SMALL_WORD_RANK)]
    return np.asarray(np.r_[np.c_[visible[first], visible[last - 1] + 1, pieces[:, 2]], mark_pieces])
