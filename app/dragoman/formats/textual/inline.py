"""A paragraph's text and inline markup as a unit, and the way back from the unit's tags to that markup."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from itertools import accumulate
from typing import Any, Generic, NamedTuple, TypeVar

from dragoman.formats.document import Guesses, Slot
from dragoman.formats.units import Translation, Unit
from dragoman.text.emphasis import Emphasis, added_emphasis
from dragoman.text.tagged import Part, Tag, TagKind, Text

Native = TypeVar("Native")
Inner = Callable[[str], Iterator[Slot]]

_EMPTY_PAIR = (TagKind.OPEN, TagKind.CLOSE)
ADDED: Any = slice(-1, -1)
ELEMENTS = {
    Emphasis.BOLD: "b", Emphasis.ITALIC: "i", Emphasis.UNDERLINE: "u", Emphasis.SUPERSCRIPT: "sup",
    Emphasis.SUBSCRIPT: "sub",
}  # fmt: skip


class Markup(NamedTuple, Generic[Native]):
    """A piece of markup inside a paragraph."""

    kind: TagKind
    label: str
    native: Native
    name: Hashable = ""  # the two ends of a pair share it, and it is the same when the result is read back
    style: Hashable = None  # set where a pair is pure formatting; neighbours of one style become one pair
    inner: Inner | None = None  # given an address, the units that it holds: a note's text, a picture's description

    @property
    def as_element(self) -> str:
        """It as a bare tag of HTML."""
        return f"</{self.name}>" if self.kind is TagKind.CLOSE else f"<{self.name}>"


def partners(items: Sequence[str | Markup[Any]]) -> dict[int, int]:
    """Map each end of a pair to the index of the other. Of two that overlap, the one that closes first is kept."""
    found: dict[int, int] = {}
    stack: list[tuple[Hashable, int]] = []
    waiting: dict[Hashable, int] = {}
    for at, item in enumerate(items):
        if isinstance(item, str):
            continue
        if item.kind is TagKind.OPEN:
            stack.append((item.name, at))
            waiting[item.name] = waiting.get(item.name, 0) + 1
        elif item.kind is TagKind.CLOSE and waiting.get(item.name):
            while at not in found:
                name, start = stack.pop()
                waiting[name] -= 1
                if name == item.name:
                    found[at], found[start] = start, at
    return found


class Inline(Generic[Native]):
    """A paragraph's text with its markup as numbered tags. An end of a pair that lacks its partner is an anchor."""

    def __init__(self, items: Sequence[str | Markup[Native]], elements: Mapping[Emphasis, str] = ELEMENTS) -> None:
        """`elements` name the markup for the formatting that a translator adds."""
        self._elements = elements
        self._marks: list[Markup[Native]] = []  # by tag number, less one
        self._closings: dict[int, Markup[Native]] = {}
        pairs = partners(items)
        lengths = list(accumulate(len(item) if isinstance(item, str) else 0 for item in items))
        opened: dict[int, Tag] = {}
        parts: list[Part] = []
        for at, item in enumerate(items):
            if isinstance(item, str):
                parts += [item] if item else []
                continue
            # A pair without text is no mere formatting: a style sheet may draw an icon in it.
            if at in pairs and lengths[at] == lengths[pairs[at]]:
                item = item._replace(style=None)
            if item.kind is TagKind.CLOSE and at in pairs:
                parts.append(opened[pairs[at]].as_kind(TagKind.CLOSE))
                self._closings[opened[pairs[at]].number] = item
            elif at in pairs and parts and isinstance(last := parts[-1], Tag) and self._resumes(last, item):
                parts.pop()
                opened[at] = last
            else:
                self._marks.append(item)
                is_stray = item.kind in (TagKind.OPEN, TagKind.CLOSE) and at not in pairs
                opened[at] = Tag(TagKind.ANCHOR if is_stray else item.kind, len(self._marks), item.label)
                parts.append(opened[at])
        self.source = Text.of(parts)
        self.divisible = frozenset(number for number in self._closings if self._marks[number - 1].style is not None)

    def mark(self, tag: Tag) -> Markup[Native]:
        """Return a tag's markup. That of added formatting is not in the file, so its `native` is `ADDED`."""
        if tag.is_added:
            return Markup(tag.kind, tag.label, ADDED, self._elements[added_emphasis(tag)])
        return self._closings[tag.number] if tag.kind is TagKind.CLOSE else self._marks[tag.number - 1]

    def slots(self, address: str, guesses: Guesses, write: Callable[[Text], None], **details: Any) -> Iterator[Slot]:
        """Yield the paragraph's slot, and those inside its tags. Text that is as it was is not written."""
        holders = [number for number, mark in enumerate(self._marks, 1) if mark.inner]

        def write_changed(translation: Translation) -> None:
            if translation.text != self.source:
                write(translation.text)
                # What a tag holds keeps its address wherever the translation puts the tag.
                places = {number: place for place, number in enumerate(holders)}
                numbers = dict.fromkeys(tag.number for tag in translation.text.tags if tag.number in places)
                guesses[f"{address}/"] = [places[number] for number in numbers]

        if self.source.plain.strip():
            yield Slot(Unit(address, self.source, divisible=self.divisible, **details), write_changed, self.appearance)
        for number, place in zip(holders, guesses.get(f"{address}/", range(len(holders))), strict=False):
            if inner := self._marks[number - 1].inner:
                yield from inner(f"{address}/{place + 1}")

    def appearance(self, text: Text) -> object:
        """Return how a text looks, for comparison. Spaces and breaks do not count, as each format folds its own."""
        if not text.tags:
            return "".join(text.plain.split()), []
        depths: Counter[Hashable] = Counter()
        strings: list[str] = []
        events: list[tuple[int, Hashable]] = []  # where the formatting changes, and where marks stand
        length = 0
        current: Hashable = frozenset()
        for part in text.parts():
            if not isinstance(part, str):
                mark = self.mark(part)
                if mark.kind in (TagKind.OPEN, TagKind.CLOSE):
                    depths[mark.name] += 1 if mark.kind is TagKind.OPEN else -1
                elif mark.kind is not TagKind.BREAK:
                    # A template's statements are written in the source's order, whatever the translation's.
                    events.append((length, "#code" if mark.name == "#branch" else mark.name))
            elif letters := "".join(part.split()):
                if (formatting := frozenset(pair for pair in depths.items() if pair[1])) != current:
                    events.append((length, current := formatting))
                strings.append(letters)
                length += len(letters)
        return "".join(strings), events

    def _resumes(self, last: Tag, mark: Markup[Native]) -> bool:
        closes = last.kind is TagKind.CLOSE
        return closes and mark.style is not None and self._marks[last.number - 1].style == mark.style


def trimmed(items: Sequence[str | Markup[Native]]) -> list[str | Markup[Native]]:
    """Fold white space as a browser does: none at either end or beside a break, and never two spaces."""
    result: list[str | Markup[Native]] = []
    trailing: int | None = None  # where the space is that nothing has followed yet
    after_space = True
    before: TagKind | None = None
    for item in [*items, None]:
        if isinstance(item, str):
            before = None if item else before
            if words := item.lstrip(" ") if after_space else item:
                after_space = words.endswith(" ")
                trailing = len(result) if after_space else None
                result.append(words)
            continue
        if item is None or item.kind is TagKind.BREAK:
            if trailing is not None:
                result[trailing] = str(result[trailing]).rstrip(" ")
            trailing, after_space = None, True
        # An empty pair may be an icon, and of the spaces beside a template's statement either may be the one shown.
        elif item.kind is TagKind.CONTENT or (before, item.kind) == _EMPTY_PAIR or item.name == "#code":
            trailing, after_space = None, False
        if item is not None:
            result.append(item)
            before = item.kind
    return result
