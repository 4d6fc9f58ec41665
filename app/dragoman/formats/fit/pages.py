"""What the check of fit needs to know of a file: its pages, and the frames of text on them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from dragoman.formats.text_frames import Box, Insets, SetParagraph, TextArea
from dragoman.text.markup import Element


@dataclass(frozen=True, slots=True)
class TextFrame:
    """A shape or a cell with its text."""

    box: Box
    area: TextArea
    paragraphs: Sequence[SetParagraph]
    holders: Sequence[Element]  # for each paragraph, the element that its unit was read from
    is_cell: bool = False
    line_height: float = 0  # as a multiple of the font's size; with 0 the font itself says
    rows: range = range(0)  # those of its table that it lies in


class TextBlock(NamedTuple):
    """What grows as one: a single frame, or a table whose rows grow with their cells' text."""

    frames: Sequence[TextFrame]
    table: Box | None = None
    row_heights: Sequence[float] = ()


class FramedPage(NamedTuple):
    """A slide. Frames that have no surroundings, such as a sheet's cells, each stand on a page without a box."""

    blocks: Sequence[TextBlock]
    box: Box | None = None
    pictures: Sequence[Box] = ()  # and the middles of charts


def middle_of(chart: Box) -> Box:
    """Return the part of a chart or a diagram that is surely drawn in. Its margins are mostly empty."""
    return chart.within(Insets(*[chart.width / 4, chart.height / 4] * 2))


class PagePair(NamedTuple):
    """A page before and after translation. Both have the same blocks, with the same frames."""

    source: FramedPage
    target: FramedPage

    @classmethod
    def of_frames(cls, source: TextFrame, target: TextFrame) -> "PagePair":
        return cls(FramedPage([TextBlock([source])]), FramedPage([TextBlock([target])]))
