"""The one text model: an immutable plain string with typed tags at offsets."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple, Self


class TagKind(StrEnum):
    OPEN = "open"  # formatting or a link begins
    CLOSE = "close"
    CONTENT = "content"  # stands for a word of the sentence: a field, a variable, an inline picture
    BREAK = "break"  # separates words: a line break, a tab
    ANCHOR = "anchor"  # a point that is no part of the sentence: a footnote mark, a floating shape


class Tag(NamedTuple):
    """Markup at an offset. A pair's two ends share a number, under which the format keeps the native markup."""

    kind: TagKind
    number: int
    label: str = ""  # what it stands for, in a translator's words: bold, link, page number
    offset: int = 0

    @property
    def is_paired(self) -> bool:
        return self.kind in (TagKind.OPEN, TagKind.CLOSE)

    @property
    def is_added(self) -> bool:
        """Whether it is formatting that a translator added, and that the source need not have."""
        return self.label in _ADDED_NAMES

    def at(self, offset: int) -> "Tag":
        return Tag(self.kind, self.number, self.label, offset)

    def numbered(self, number: int) -> "Tag":
        return Tag(self.kind, number, self.label, self.offset)

    def as_kind(self, kind: TagKind) -> "Tag":
        return Tag(kind, self.number, self.label, self.offset)

    def __str__(self) -> str:
        name = _ADDED_NAMES.get(self.label, self.number)
        if self.kind is TagKind.OPEN:
            return f"<{name}>"
        return f"</{name}>" if self.kind is TagKind.CLOSE else f"<{self.number}/>"


Part = str | Tag

# Added formatting is known by its label, which survives TMX and XLIFF. Its numbers are beyond those of any source.
_ADDED_NAMES = {
    "added bold": "+b", "added italic": "+i", "added underline": "+u", "added superscript": "+sup",
    "added subscript": "+sub",
}  # fmt: skip
ADDED_TAGS = {label: Tag(TagKind.OPEN, number, label) for number, label in enumerate(_ADDED_NAMES, 1_000_001)}
SHOWN_ADDED_TAGS = {str(end): end for tag in ADDED_TAGS.values() for end in (tag, tag.as_kind(TagKind.CLOSE))}
SHOWN_TAG = re.compile(rf"(</?\d+/?>|{'|'.join(map(re.escape, SHOWN_ADDED_TAGS))})")


@dataclass(frozen=True, slots=True)
class Text:
    """A string with tags. They are in reading order, which also orders those that share an offset."""

    plain: str = ""
    tags: tuple[Tag, ...] = ()

    @classmethod
    def of(cls, parts: Iterable[Part]) -> Self:
        """Build from strings and tags in reading order. The tags' own offsets are ignored."""
        strings: list[str] = []
        tags: list[Tag] = []
        offset = 0
        for part in parts:
            if isinstance(part, str):
                strings.append(part)
                offset += len(part)
            else:
                tags.append(part.at(offset))
        return cls("".join(strings), tuple(tags))

    @classmethod
    def parse(cls, shown: str, like: "Text | None" = None) -> Self:
        """Undo str(), for text typed with tags in it. Kinds and labels come from the tags of `like`.

        A document may hold the characters <1> as text, so stored text never goes through this.
        """
        known = {str(tag): tag for tag in like.tags} if like else {}
        pieces = enumerate(SHOWN_TAG.split(shown))
        return cls.of(known.get(piece) or _parsed_tag(piece) if at % 2 else piece for at, piece in pieces)

    def parts(self) -> Iterator[Part]:
        """Yield non-empty strings and tags, in reading order."""
        position = 0
        for tag in self.tags:
            if tag.offset > position:
                yield self.plain[position : tag.offset]
                position = tag.offset
            yield tag
        if position < len(self.plain):
            yield self.plain[position:]

    def pairs(self) -> Iterator[tuple[Tag, Tag]]:
        """Yield the two ends of each pair, in the order in which they close."""
        opened: dict[int, Tag] = {}
        for tag in self.tags:
            if tag.kind is TagKind.OPEN:
                opened[tag.number] = tag
            elif tag.kind is TagKind.CLOSE and tag.number in opened:
                yield opened.pop(tag.number), tag

    def spaced(self) -> str:
        """Return the words alone, with a space where only a break or a content tag keeps two of them apart."""
        pieces: list[str] = []
        position = 0
        for tag in self.tags:
            if tag.kind in (TagKind.BREAK, TagKind.CONTENT) and position < tag.offset < len(self.plain):
                before, after = self.plain[tag.offset - 1], self.plain[tag.offset]
                if not before.isspace() and not after.isspace() and (tag.kind is TagKind.BREAK or after.isalnum()):
                    pieces.append(self.plain[position : tag.offset])
                    position = tag.offset
        return " ".join([*pieces, self.plain[position:]])

    def replaced(self, start: int, end: int, new: str) -> "Text":
        """Return the text with plain[start:end] replaced. Tags inside the stretch stay around the new text."""
        tags: list[Tag] = []
        floor = 0
        for tag in self.tags:
            if tag.offset <= start:
                offset = tag.offset
            elif tag.offset >= end:
                offset = tag.offset + len(new) - (end - start)
            else:
                offset = start if tag.kind is TagKind.OPEN else start + len(new)
            floor = max(floor, offset)
            tags.append(tag.at(floor))
        return Text(self.plain[:start] + new + self.plain[end:], tuple(tags))

    @property
    def is_blank(self) -> bool:
        return not self.plain.strip() and all(tag.is_added for tag in self.tags)

    def __str__(self) -> str:
        return "".join(map(str, self.parts())) if self.tags else self.plain


def _parsed_tag(shown: str) -> Tag:
    if shown in SHOWN_ADDED_TAGS:
        return SHOWN_ADDED_TAGS[shown]
    kind = TagKind.CONTENT if shown.endswith("/>") else TagKind.OPEN
    return Tag(TagKind.CLOSE if shown.startswith("</") else kind, int(shown.strip("</>")))
