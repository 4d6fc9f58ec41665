"""The model that every format is read into for the preview. Lengths are in points, and colours are #rrggbb."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any, Literal, NamedTuple

Changes = dict[str, Any]  # some fields of a style, by name
PathStep = tuple[float, ...]  # in parts of a frame's size: x, y draws a line; 6 numbers a curve; none lifts the pen
Sides = tuple[float, float, float, float]  # left, top, right, bottom
WHITE, BLACK, GREY = "#ffffff", "#000000", "#c4c8ce"
MONOSPACE = "Courier New"


class CharacterStyle(NamedTuple):
    font: str = ""
    size: float = 11
    bold: bool = False
    italic: bool = False
    underline: bool = False
    strike: bool = False
    colour: str = ""  # if empty, black or white, whichever shows on what is behind
    background: str = ""
    raised: int = 0  # 1 for superscript, and -1 for subscript
    capitals: Literal["", "all", "small"] = ""
    hidden: bool = False


class TabStop(NamedTuple):
    position: float
    align: str = "start"


class Stroke(NamedTuple):
    colour: str = BLACK
    width: float = 0.5


Borders = tuple[Stroke | None, Stroke | None, Stroke | None, Stroke | None]  # in the order of Sides
NO_BORDERS: Borders = None, None, None, None


class ParagraphStyle(NamedTuple):
    align: str = "start"  # or centre, end, justify
    start: float = 0  # the indent on the side where lines begin
    end: float = 0
    first: float = 0  # the first line's further indent
    before: float = 0
    after: float = 0
    spacing: float = 1  # of lines, as a multiple
    line_height: float = 0  # if it is fixed
    is_right_to_left: bool = False
    fill: str = ""
    borders: Borders = NO_BORDERS
    tabs: tuple[TabStop, ...] = ()


class StyledText(NamedTuple):
    text: str
    style: CharacterStyle


class UnitTemplate(NamedTuple):
    """Where a unit's text goes, and how any translation of it will look there."""

    number: int
    style: CharacterStyle
    pairs: dict[int, Changes]  # what each pair of tags does to the text inside it
    contents: dict[int, list["InlineItem"]]  # what each single tag stands for


@dataclass(slots=True)
class Frame:
    """A slide, a shape, a picture or a group. Its place is within its parent, or from its paragraph's corner."""

    width: float
    height: float
    x: float = 0
    y: float = 0
    rotation: float = 0  # degrees clockwise
    flips: tuple[bool, bool] = False, False
    outline: Literal["rectangle", "rounded", "ellipse"] | tuple[PathStep, ...] = "rectangle"
    fill: str = ""  # it may be #aarrggbb
    gradient: tuple[tuple[float, str], ...] = ()
    gradient_angle: float = 90
    stroke: Stroke | None = None
    picture: str = ""  # a member of the file's archive, or a data: address. MISSING if it cannot be shown
    crop: Sides = 0, 0, 0, 0  # in parts of the picture
    blocks: list["Block"] = field(default_factory=list)
    insets: Sides = 0, 0, 0, 0
    anchor: float = 0  # of the text: 0 at the top, and 1 at the bottom
    wraps: bool = True
    text_rotation: float = 0
    grows: bool = False  # to hold its text
    shrinks_text: bool = False  # until it fits
    children: list["Frame"] = field(default_factory=list)
    floats: bool = False  # it is beside or above its paragraph's lines, and not in them
    description: str = ""  # its alternative text, until the units in that are put in `units`
    units: tuple[int, ...] = ()


MISSING = "?"
InlineItem = StyledText | UnitTemplate | Frame


@dataclass(slots=True)
class ParagraphBlock:
    items: list[InlineItem]
    style: ParagraphStyle = field(default_factory=ParagraphStyle)
    characters: CharacterStyle = field(default_factory=CharacterStyle)  # gives an empty line its height
    label: list[InlineItem] = field(default_factory=list)  # a bullet or a number


@dataclass(slots=True)
class CellBlock:
    column: int
    blocks: list["Block"]
    columns: int = 1
    rows: int = 1
    fill: str = ""
    borders: Borders = NO_BORDERS
    insets: Sides = 5, 1, 5, 1
    anchor: float = 0
    spill: int | None = None  # if the text does not wrap: how many empty columns it may run into


class CellRow(NamedTuple):
    cells: list[CellBlock]
    height: float = 0  # at least


@dataclass(slots=True)
class TableBlock:
    columns: list[float]  # their widths, which shrink to the room that there is
    rows: list[CellRow]
    is_right_to_left: bool = False
    is_sheet: bool = False  # it has grid lines, and never shrinks


class Caption(NamedTuple):
    """The name of what follows, such as a slide's number. With no text it is the gap between two pages."""

    text: str = ""


Block = ParagraphBlock | TableBlock | Frame | Caption


class PageKind(Enum):
    PAPER = auto()
    SLIDES = auto()
    SHEETS = auto()


class Pages(NamedTuple):
    """A whole document. Whatever is neither a slide nor a sheet stands on paper of this width."""

    blocks: list[Block]
    kind: PageKind = PageKind.PAPER
    width: float = 620
    height: float = 0  # of a slide


def plain_block(text: str, characters: CharacterStyle | None = None, **style: Any) -> ParagraphBlock:
    characters = characters or CharacterStyle()
    return ParagraphBlock([StyledText(text, characters)], ParagraphStyle(**style), characters)


def within(blocks: Iterable[Block | InlineItem]) -> Iterator[Block | InlineItem]:
    """Yield these, and all that they hold at any depth."""
    for each in blocks:
        yield each
        if isinstance(each, ParagraphBlock):
            yield from within(each.label + each.items)
        elif isinstance(each, UnitTemplate):
            for content in each.contents.values():
                yield from within(content)
        elif isinstance(each, TableBlock):
            yield from within(block for row in each.rows for cell in row.cells for block in cell.blocks)
        elif isinstance(each, Frame):
            yield from within([*each.blocks, *each.children])
