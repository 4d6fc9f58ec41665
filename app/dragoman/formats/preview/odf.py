"""An OpenDocument text, presentation or spreadsheet as blocks."""

from collections.abc import Iterator

from dragoman.formats.archive import Archive
from dragoman.formats.elements import attribute, whole_number
from dragoman.formats.preview import css
from dragoman.formats.preview.blocks import WHITE, Block, Caption, CellBlock, Frame, PageKind, Pages, ParagraphBlock
from dragoman.formats.preview.grids import COLUMN_WIDTH, MOST_COLUMNS, sheet_table
from dragoman.formats.preview.odf_styles import OdfFormatting
from dragoman.formats.preview.odf_text import OdfReader, OdfSetting, repeats
from dragoman.formats.publishing.odf.names import DRAW, OFFICE, PRESENTATION, STYLE, TABLE
from dragoman.formats.publishing.odf.spreadsheet import lines_of
from dragoman.text.markup import Element, parse_xml
from dragoman_messages.message import Message

_MOST_REPEATS = 5  # of a row


def odf_pages(archive: Archive) -> Pages:
    content = parse_xml(archive.read("content.xml")).getroot()
    styles = parse_xml(archive.read("styles.xml")).getroot() if "styles.xml" in archive else content
    masters = {each.get(f"{STYLE}name", ""): each for each in styles.iter(f"{STYLE}master-page")}
    of_masters = OdfFormatting.of(styles, styles)
    slides = content.findall(f"{OFFICE}body/*/{DRAW}page")
    first = masters.get(attribute(slides[0], "master-page-name")) if slides else next(iter(masters.values()), None)
    page = of_masters.properties("page-layout", attribute(first, "page-layout-name"), "page-layout")
    width, height, left, right = (
        css.length(page.get(name, "")) or 0 for name in ("page-width", "page-height", "margin-left", "margin-right")
    )
    text_width = max(width - left - right, 144) if width else 480
    reader, master_reader = OdfReader(OdfFormatting.of(styles, content), text_width), OdfReader(of_masters, text_width)
    if slides:
        size = (width, height) if min(width, height) > 0 else (794, 446)
        return Pages(list(_slides(slides, masters, reader, master_reader, size)), PageKind.SLIDES, *size)
    if tables := content.findall(f"{OFFICE}body/{OFFICE}spreadsheet/{TABLE}table"):
        blocks = [block for table in tables for block in _sheet(table, reader)]
        return Pages(blocks + _captioned(Message("preview.comments"), reader.comments), PageKind.SHEETS)
    setting = reader.styled("paragraph", "", OdfSetting())
    headers, footers = (
        [
            block
            for it in masters.values()
            for each in it
            if name in str(each.tag)
            for block in master_reader.blocks(each, setting)
        ]
        for name in ("header", "footer")
    )
    blocks = _captioned(Message("preview.headers"), headers)
    blocks += _captioned(
        "", [each for body in content.iterfind(f"{OFFICE}body") for each in reader.blocks(body, setting)]
    )
    blocks += _captioned(Message("preview.footers"), footers) + _captioned(Message("preview.footnotes"), reader.notes)
    return Pages(blocks + _captioned(Message("preview.comments"), reader.comments), width=text_width + 72)


def _captioned(caption: str, blocks: list[Block]) -> list[Block]:
    return (
        [Caption(caption), *blocks]
        if any(not isinstance(each, ParagraphBlock) or each.items for each in blocks)
        else []
    )


def _slides(
    slides: list[Element],
    masters: dict[str, Element],
    reader: OdfReader,
    master_reader: OdfReader,
    size: tuple[float, float],
) -> Iterator[Block]:
    setting = reader.styled("graphic", "", OdfSetting())
    for number, element in enumerate(slides, 1):
        slide = Frame(*size, fill=WHITE)
        if (master := masters.get(element.get(f"{DRAW}master-page-name", ""))) is not None:
            master_reader.set_fill(slide, _page_style(master, master_reader))
            # A master's own title and outline are only patterns for those of the slides.
            master[:] = [shape for shape in master if not shape.get(f"{PRESENTATION}class")]
            slide.children += master_reader.frames(master, setting)
        reader.set_fill(slide, _page_style(element, reader))
        slide.children += reader.frames(element, setting)
        yield from (Caption(Message("preview.slide", number=number)), slide)
        frames = element.iterfind(f"{PRESENTATION}notes/{DRAW}frame[@{PRESENTATION}class='notes']")
        yield from _captioned(
            Message("preview.notes"), [each for it in frames for each in reader.frame(it, setting).blocks]
        )


def _page_style(page: Element, reader: OdfReader) -> dict[str, str]:
    return reader.formats.properties("drawing-page", page.get(f"{DRAW}style-name", ""), "drawing-page")


def _sheet(table: Element, reader: OdfReader) -> Iterator[Block]:
    properties = reader.formats.properties("table", table.get(f"{TABLE}style-name", ""), "table")
    if properties.get("display") == "false":
        return
    columns = [each for each in lines_of(table, "column") for _ in range(repeats(each, "columns"))][:MOST_COLUMNS]
    widths = {at: _is_shown(it) * (reader.size_of(it, "column") or COLUMN_WIDTH) for at, it in enumerate(columns, 1)}
    cells: dict[int, list[CellBlock]] = {}
    heights: dict[int, float] = {}
    row, setting = 1, reader.styled("table-cell", "Default", OdfSetting())
    for line in lines_of(table, "row"):
        count = whole_number(line.get(f"{TABLE}number-rows-repeated"), 1)
        for at in range(row, row + min(count, _MOST_REPEATS)):
            if found := reader.cells(line, columns, setting, in_sheet=True):
                cells[at] = found
            if (height := reader.size_of(line, "row")) or not _is_shown(line):
                heights[at] = height * _is_shown(line)
        row += count
    yield Caption(table.get(f"{TABLE}name", ""))
    yield sheet_table(cells, widths, heights, is_mirrored=properties.get("writing-mode", "").startswith("rl"))
    for shapes in table.iterfind(f"{TABLE}shapes"):
        reader.blocks(shapes, setting)
    yield from _captioned("", reader.drawings)
    reader.drawings = []


def _is_shown(line: Element) -> bool:
    return line.get(f"{TABLE}visibility", "visible") == "visible"
