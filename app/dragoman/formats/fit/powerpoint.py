"""The frames of text on a PowerPoint presentation's slides."""

from collections.abc import Iterator
from dataclasses import replace

from dragoman.formats.fit.pages import FramedPage, PagePair, TextBlock, TextFrame, middle_of
from dragoman.formats.ooxml.package import OfficePackage
from dragoman.formats.ooxml.slide_geometry import SlideGeometry, placeholder_of
from dragoman.formats.text_frames import Box
from dragoman.text.markup import Element, local

_LINE_HEIGHT = 1.2  # on a slide, a line is this many times as high as its type, whatever the font


def slide_pairs(source: OfficePackage, target: OfficePackage, main: str) -> Iterator[PagePair]:
    """Yield the slides, and then the layouts and masters that they use, with the text that those put on them."""
    sides = SlideGeometry(source, main), SlideGeometry(target, main)
    slides = sides[0].slides()
    for part in dict.fromkeys([*slides, *(each for slide in slides for each in sides[0].templates(slide))]):
        yield PagePair(*(_page(side, part, is_slide=part in slides) for side in sides))


def _page(geometry: SlideGeometry, part: str, *, is_slide: bool) -> FramedPage:
    blocks, pictures = [], []
    for shape in geometry.shapes(part):
        if not (box := geometry.text_box(part, shape)) or not (is_slide or placeholder_of(shape) is None):
            continue
        if cells := list(geometry.table_cells(part, shape)):
            frames = [
                replace(_frame(geometry, part, it.element, it.box), rows=range(it.row, it.row + it.row_span))
                for it in cells
            ]
            width = max(cell.box.right for cell in cells) - box.left
            blocks.append(TextBlock(frames, box._replace(width=width), geometry.row_heights(shape)))
        elif local(shape.tag) in ("pic", "graphicFrame"):
            pictures.append(box if local(shape.tag) == "pic" else middle_of(box))
        # WordArt is stretched to its shape.
        elif shape.find("{*}txBody") is not None and not _is_warped(shape):
            blocks.append(TextBlock([_frame(geometry, part, shape, box)]))
    return FramedPage(blocks, geometry.slide_box, pictures)


def _is_warped(shape: Element) -> bool:
    return any(each.get("prst") != "textNoShape" for each in shape.iterfind("{*}txBody/{*}bodyPr/{*}prstTxWarp"))


def _frame(geometry: SlideGeometry, part: str, shape: Element, box: Box) -> TextFrame:
    found = geometry.paragraphs(part, shape)
    paragraphs, holders = [each for _, each in found], [each for each, _ in found]
    return TextFrame(box, geometry.text_area(part, shape), paragraphs, holders, line_height=_LINE_HEIGHT)
