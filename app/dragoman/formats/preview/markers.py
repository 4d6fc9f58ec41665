"""Finding each unit in a laid-out document, with no second mapping for each format.

The format's own writer makes a copy in which marker characters surround each unit and follow its tags. Wherever they
turn up among the blocks, there the unit is, and their formatting is that which a translation will get.
"""

import re
from collections.abc import Iterable, Iterator

from dragoman.formats.preview.blocks import (
    Block,
    CharacterStyle,
    Frame,
    InlineItem,
    ParagraphBlock,
    StyledText,
    TableBlock,
    UnitTemplate,
    within,
)
from dragoman.text.tagged import Part, TagKind, Text

# Unicode has no characters in planes 4 to 13, so no text holds these. Those of the first three kinds carry a number.
_UNIT, _PAIR, _CONTENT, _CONTENT_END, _PAIR_END, _UNIT_END = 0x40000, 0xC0000, 0xD0000, 0xDFFF0, 0xDFFF1, 0xDFFF2
MOST_UNITS, _MOST_TAGS = _PAIR - _UNIT, _CONTENT_END - _CONTENT
_MARKER = re.compile("([\U00040000-\U000dffff])")


def marked(number: int, source: Text) -> Text:
    """Return a unit's source with markers."""
    parts: list[Part] = [chr(_UNIT + number)]
    for part in source.parts():
        if isinstance(part, str):
            parts.append(unmarked(part))
        elif part.kind is TagKind.BREAK or not 0 <= part.number < _MOST_TAGS:
            parts.append(part)
        elif part.kind is TagKind.OPEN:
            parts += part, chr(_PAIR + part.number)
        elif part.kind is TagKind.CLOSE:
            parts += chr(_PAIR_END), part
        else:
            parts += chr(_CONTENT + part.number), part, chr(_CONTENT_END)
    return Text.of([*parts, chr(_UNIT_END)])


def unmarked(text: str) -> str:
    return _MARKER.sub("", text)


def put_templates(blocks: Iterable[Block]) -> set[int]:
    """Replace each marked stretch in these blocks with a template. Return the numbers of the units that were found."""
    found: set[int] = set()
    _in_blocks(blocks, found)
    return found


def _in_blocks(blocks: Iterable[Block], found: set[int]) -> None:
    for block in blocks:
        if isinstance(block, ParagraphBlock):
            block.items = _in_line(block.items, found)
            block.label = block.label and _in_line(block.label, found)
        elif isinstance(block, TableBlock):
            _in_blocks((each for row in block.rows for cell in row.cells for each in cell.blocks), found)
        elif isinstance(block, Frame):
            codes = map(ord, _MARKER.findall(block.description))
            block.units += tuple(code - _UNIT for code in codes if code < _PAIR)
            block.description = ""
            found.update(block.units)
            _in_blocks([*block.blocks, *block.children], found)


class _OpenUnit:
    """A unit whose end has not been met yet."""

    def __init__(self, number: int, style: CharacterStyle, start: int) -> None:
        self.template = UnitTemplate(number, style, {}, {})
        self.start = start  # in the line's items
        self.styles = [style]
        self.content: tuple[int, int] | None = None  # the single tag that is being read, and where it starts

    def take(self, code: int, style: CharacterStyle, line: list[InlineItem]) -> None:
        if code == _CONTENT_END and self.content:
            self.template.contents[self.content[0]], self.content = line[self.content[1] :], None
        elif self.content:
            return
        elif code == _PAIR_END:
            self.styles = self.styles[:-1] or self.styles
        elif code < _CONTENT:
            both = zip(style._fields, style, self.styles[-1], strict=True)
            self.template.pairs[code - _PAIR] = {name: inner for name, inner, outer in both if inner != outer}
            self.styles.append(style)
        elif code < _CONTENT_END:
            self.content = code - _CONTENT, len(line)


def _in_line(items: list[InlineItem], found: set[int]) -> list[InlineItem]:
    """A unit that does not end in its paragraph stays as text. That happens where a field quotes a part of one."""
    line: list[InlineItem] = []
    opened: list[_OpenUnit] = []
    for item in _split(items):
        if isinstance(item, Frame):
            _in_blocks([item], found)
        elif isinstance(item, UnitTemplate):  # a master's shapes are met again on each slide
            found.update(each.number for each in within([item]) if isinstance(each, UnitTemplate))
        if not isinstance(item, StyledText) or not _UNIT <= (code := ord(item.text[0])) <= _UNIT_END:
            line.append(item)
        elif code < _PAIR:
            opened.append(_OpenUnit(code - _UNIT, item.style, len(line)))
        elif opened and code == _UNIT_END:
            if not opened[-1].content:
                unit = opened.pop()
                line[unit.start :] = [unit.template]
                found.add(unit.template.number)
        elif opened:
            while code == _CONTENT_END and not opened[-1].content and any(each.content for each in opened):
                opened.pop()
            opened[-1].take(code, item.style, line)
    return line


def _split(items: list[InlineItem]) -> Iterator[InlineItem]:
    for item in items:
        if not isinstance(item, StyledText):
            yield item
        elif item.text.isascii():
            yield from [item] if item.text else ()
        else:
            yield from (StyledText(text, item.style) for text in _MARKER.split(item.text) if text)
