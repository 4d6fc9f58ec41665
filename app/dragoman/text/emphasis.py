"""Bold, italic and the like: how a text's tags make it look, and the pairs that a translator adds to a target."""

from collections.abc import Iterator
from enum import IntFlag
from functools import lru_cache

from dragoman.text.tagged import ADDED_TAGS, Tag, TagKind, Text


class Emphasis(IntFlag):
    """Kinds of formatting. Their values are stored."""

    NONE = 0
    BOLD = 1
    ITALIC = 2
    UNDERLINE = 4
    SUPERSCRIPT = 8
    SUBSCRIPT = 16
    STRIKETHROUGH = 32  # it is shown, but cannot be added


_ADDED = dict(zip(Emphasis, ADDED_TAGS.values(), strict=False))
_BY_LABEL = {tag.label: emphasis for emphasis, tag in _ADDED.items()}
ANY_EMPHASIS = Emphasis(sum(_ADDED))
_RAISED_OR_LOWERED = Emphasis.SUPERSCRIPT | Emphasis.SUBSCRIPT
# A label may also be the name of a character style, or of a font's style.
_WORDS = {str(each.name).lower(): each for each in Emphasis} | {
    "strong": Emphasis.BOLD, "semibold": Emphasis.BOLD, "emphasis": Emphasis.ITALIC, "oblique": Emphasis.ITALIC,
}  # fmt: skip


def added_tag(emphasis: Emphasis) -> Tag:
    """Return the opening tag by which a translator adds this formatting."""
    return _ADDED[emphasis]


def added_emphasis(tag: Tag) -> Emphasis:
    """Return what a tag adds, or none if it is the file's own."""
    return _BY_LABEL.get(tag.label, Emphasis.NONE)


def has_added(text: Text) -> bool:
    return any(tag.is_added for tag in text.tags)


def without_added(text: Text) -> Text:
    return Text(text.plain, tuple(tag for tag in text.tags if not tag.is_added))


def without_empty_added(text: Text) -> Text:
    """Return the text without the added pairs that hold nothing, as when a key was pressed and nothing typed."""
    tags: list[Tag] = []
    for tag in text.tags:
        if tag.is_added and tag.kind is TagKind.CLOSE and tags[-1:] == [tag.as_kind(TagKind.OPEN)]:
            tags.pop()
        else:
            tags.append(tag)
    return Text(text.plain, tuple(tags))


def emphasised_stretches(text: Text) -> Iterator[tuple[int, int, Emphasis]]:
    """Yield each stretch of the plain text that its tags format, and how. No tag stands inside one."""
    closing = {tag.number: at for at, tag in enumerate(text.tags) if tag.kind is TagKind.CLOSE}
    opened: dict[int, Tag] = {}
    for at, tag in enumerate(text.tags[:-1]):
        if tag.kind is TagKind.CLOSE:
            opened.pop(tag.number, None)
        elif tag.kind is TagKind.OPEN and closing.get(tag.number, -1) > at:
            opened[tag.number] = tag
        look = Emphasis.NONE
        for each in opened.values():
            on, off = _switches(each.label)
            look = look & ~off | on
        if look and tag.offset < text.tags[at + 1].offset:
            yield tag.offset, text.tags[at + 1].offset, look


@lru_cache(maxsize=1024)
def _switches(label: str) -> tuple[Emphasis, Emphasis]:
    """Return what a pair with this label turns on, and what it turns off: "bold, not italic"."""
    on = off = Emphasis.NONE
    for words in map(str.split, label.lower().split(", ")):
        named = Emphasis(sum({_WORDS[word] for word in words if word in _WORDS}))
        if words[:1] == ["not"]:
            off |= named
        else:
            on |= named
        if named & _RAISED_OR_LOWERED or words == ["plain"]:
            off |= _RAISED_OR_LOWERED
    return on, off
