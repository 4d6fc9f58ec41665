"""How text is set in a shape or a cell, in any format. Lengths are in points."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple


class Insets(NamedTuple):
    left: float = 0
    top: float = 0
    right: float = 0
    bottom: float = 0


class Box(NamedTuple):
    """A rectangle on a page, as it lies before it is turned about its centre."""

    left: float
    top: float
    width: float
    height: float
    rotation: float = 0  # degrees, clockwise

    @property
    def right(self) -> float:
        return self.left + self.width

    @property
    def bottom(self) -> float:
        return self.top + self.height

    def within(self, insets: Insets) -> "Box":
        width, height = self.width - insets.left - insets.right, self.height - insets.top - insets.bottom
        return Box(self.left + insets.left, self.top + insets.top, max(width, 0), max(height, 0), self.rotation)


class Autofit(StrEnum):
    """What the program does about text that is too long."""

    NONE = "none"
    SHRINK = "shrink"  # the text
    GROW = "grow"  # the shape


@dataclass(frozen=True, slots=True)
class TextArea:
    """How a shape or a cell holds its text."""

    insets: Insets = Insets()  # noqa: RUF009
    anchor: str = "top"  # top, middle or bottom
    wraps: bool = True
    autofit: Autofit = Autofit.NONE
    font_scale: float = 1  # to which the text was last shrunk; the sizes of its fonts do not include it
    spacing_cut: float = 0  # the share by which its line spacing was lessened then
    columns: int = 1
    column_gap: float = 0
    is_vertical: bool = False  # its lines run down or up


@dataclass(frozen=True, slots=True)
class RunFont:
    family: str = ""
    size: float = 18
    bold: bool = False
    italic: bool = False
    underline: bool = False
    strike: bool = False
    capitals: bool = False
    letter_spacing: float = 0
    raised: float = 0  # as a share of the size; negative for a subscript
    colour: str = ""  # #rrggbb, or empty where the file names none


class Spacing(NamedTuple):
    """A distance that is given in lines or in points."""

    lines: float = 0
    points: float = 0


@dataclass(frozen=True, slots=True)
class ParagraphLayout:
    alignment: str = "left"  # left, centre, right or justify
    level: int = 0
    margin_left: float = 0
    margin_right: float = 0
    indent: float = 0  # of the first line or its bullet, from the left margin
    line_spacing: Spacing = Spacing(lines=1)  # noqa: RUF009
    before: Spacing = Spacing()  # noqa: RUF009
    after: Spacing = Spacing()  # noqa: RUF009
    bullet: str = ""  # the character, or the paragraph's number with its punctuation
    bullet_family: str = ""  # in a font such as Wingdings, the character stands for a sign
    tab_width: float = 72
    is_right_to_left: bool = False


class TextRun(NamedTuple):
    text: str  # a line break is "\n"
    font: RunFont


class SetParagraph(NamedTuple):
    """A paragraph with all that it inherits. An empty one has one empty run, whose font gives its height."""

    layout: ParagraphLayout
    runs: tuple[TextRun, ...]

    @property
    def text(self) -> str:
        return "".join(run.text for run in self.runs)
