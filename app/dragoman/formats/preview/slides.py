"""A PowerPoint file as blocks: each slide over its layout's and its master's shapes, and then its notes."""

from collections.abc import Iterator

from dragoman.formats.ooxml.package import OfficePackage
from dragoman.formats.ooxml.slide_geometry import placeholder_of
from dragoman.formats.preview.blocks import WHITE, Block, Caption, Frame, PageKind, Pages
from dragoman.formats.preview.colours import OfficeTheme
from dragoman.formats.preview.shapes import ShapeReader
from dragoman.formats.text_frames import TextArea
from dragoman_messages.message import Message

_NOTES_SCALE = 1.4  # as a slide is seen from afar, and notes are meant for paper


def slide_pages(package: OfficePackage) -> Pages:
    theme = OfficeTheme(package, package.main_part("presentation", "PowerPoint"))
    backdrops: dict[str, list[Frame]] = {}
    blocks: list[Block] = []
    for number, part in enumerate(theme.slides(), 1):
        blocks += Caption(Message("preview.slide", number=number)), _slide(theme, part, backdrops)
        if notes := list(_notes(theme, part)):
            blocks += Caption(Message("preview.notes")), *notes
    return Pages(blocks, PageKind.SLIDES, theme.slide_box.width, theme.slide_box.height)


def _slide(theme: OfficeTheme, part: str, backdrops: dict[str, list[Frame]]) -> Frame:
    """`backdrops` has the frames of the layouts and masters that have been read."""
    slide, package, chain = Frame(theme.slide_box.width, theme.slide_box.height, fill=WHITE), theme.package, []
    for each in theme.templates(part):
        chain.append(each)
        if package.root(each).get("showMasterSp") in ("0", "false"):
            break
    for each in theme.templates(part):
        if (background := package.root(each).find("{*}cSld/{*}bg")) is not None:
            ShapeReader(theme, part, each).set_fill(slide, background.findall("{*}bgPr"), background.find("{*}bgRef"))
            break
    for template in reversed(chain[1:]):
        if template not in backdrops:
            shown = (shape for shape in theme.shapes(template) if placeholder_of(shape) is None)
            backdrops[template] = ShapeReader(theme, template, template).frames(shown)
        slide.children += backdrops[template]
    slide.children += ShapeReader(theme, part, part).frames(theme.shapes(part))
    return slide


def _notes(theme: OfficeTheme, slide: str) -> Iterator[Block]:
    for part in theme.package.related(slide, "notesSlide"):
        for shape in theme.shapes(part):
            place = placeholder_of(shape)
            if place is not None and place.get("type") == "body" and shape.find(".//{*}t") is not None:
                yield from ShapeReader(theme, part, part).text(shape, TextArea(font_scale=_NOTES_SCALE))
