"""DrawingML's shapes, pictures, tables, charts and SmartArt as frames, in slides, documents and workbooks."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from dragoman.formats.elements import attribute, whole_number
from dragoman.formats.measures import fraction, number_in
from dragoman.formats.ooxml.drawings import is_drawing_paragraph
from dragoman.formats.preview.blocks import (
    GREY,
    MISSING,
    Block,
    CellBlock,
    CellRow,
    CharacterStyle,
    Frame,
    InlineItem,
    ParagraphBlock,
    ParagraphStyle,
    Stroke,
    StyledText,
    TableBlock,
    plain_block,
)
from dragoman.formats.preview.colours import OfficeTheme
from dragoman.formats.preview.lists import bullet
from dragoman.formats.preview.outlines import custom_outline, named_outline
from dragoman.formats.text_frames import Box, RunFont, SetParagraph, TextArea
from dragoman.text.markup import Element, local, text_of

_EMU = 12700  # to a point
_FILLS = ("{*}noFill", "{*}solidFill", "{*}gradFill", "{*}blipFill", "{*}pattFill")
_SHAPES = ("sp", "pic", "graphicFrame", "cxnSp", "wsp")
_ANCHORS = {"middle": 0.5, "ctr": 0.5, "bottom": 1, "b": 1}
_MOST_LABELS = 60  # of a chart


def emu(element: Element | None, name: str, default: float = 0) -> float:
    return default if element is None else number_in(element.get(name), default, _EMU)


def description_of(names: Element | None) -> str:
    return "" if names is None else names.get("title", "") + names.get("descr", "")


def shapes_in(group: Element) -> Iterator[Element]:
    """Yield the shapes that are not hidden, from back to front, with the groups undone."""
    for each in group:
        name, names = local(each.tag), each.find("*/{*}cNvPr")
        if name in _SHAPES and (names is None or names.get("hidden") not in ("1", "true")):
            yield each
        elif name not in (*_SHAPES, "Fallback"):
            yield from shapes_in(each)


class ShapeReader:
    def __init__(
        self, theme: OfficeTheme, page: str, part: str, word_text: Callable[[Element], list[Block]] | None = None
    ) -> None:
        """The shapes are in `part`, and take their theme from `page`. `word_text` reads a text box of Word's."""
        self._theme, self._package, self._page, self._part = theme, theme.package, page, part
        self._word_text = word_text

    def frames(self, shapes: Iterable[Element]) -> list[Frame]:
        boxes = ((shape, self._theme.box(self._page, shape)) for shape in shapes)
        return [self.frame(shape, box) for shape, box in boxes if box]

    def frame(self, shape: Element, box: Box) -> Frame:
        frame = Frame(abs(box.width), abs(box.height), box.left, box.top, box.rotation)
        frame.description = description_of(shape.find("*/{*}cNvPr"))
        if (data := shape.find("{*}graphic/{*}graphicData")) is not None:
            self._read_graphic(frame, data)
            return frame
        properties = [found for each in self._theme.lineage(self._page, shape) for found in each.iterfind("{*}spPr")]
        self._set_outline(frame, properties)
        self.set_fill(frame, [shape, *properties], shape.find("{*}style/{*}fillRef"))
        frame.stroke = self._stroke(properties, shape.find("{*}style/{*}lnRef"))
        if self._word_text and (text := shape.find("{*}txbx/{*}txbxContent")) is not None:
            body = shape.find("{*}bodyPr")
            across, down = emu(body, "lIns", 7.2), emu(body, "tIns", 3.6)
            frame.blocks, frame.insets = self._word_text(text), (across, down, across, down)
            frame.anchor, frame.wraps = _ANCHORS.get(attribute(body, "anchor"), 0), attribute(body, "wrap") != "none"
            frame.grows = shape.find("{*}bodyPr/{*}spAutoFit") is not None
        elif any(each.text for each in shape.iterfind("{*}txBody/{*}p/*/{*}t")):
            self._set_text(frame, shape, box)
        return frame

    def graphic(self, holder: Element, width: float, height: float) -> Frame:
        """Read a drawing of Word's, which states its own size."""
        frame, data = Frame(abs(width), abs(height)), holder.find("{*}graphic/{*}graphicData")
        if data is None or not len(data):
            return frame
        if local(data[0].tag) in _SHAPES:
            own = self._theme.box(self._page, data[0])
            return self.frame(data[0], Box(0, 0, width, height, own.rotation if own else 0))
        frame.children = self.frames(shapes_in(data))
        if not frame.children:
            self._read_graphic(frame, data)
        return frame

    def set_fill(self, frame: Frame, holders: list[Element], reference: Element | None) -> None:
        """Fill a frame as the first of these says, or else with the theme's fill that the reference names."""
        fill = next((each for holder in holders for each in holder.iterchildren(*_FILLS)), None)
        if fill is None and (index := whole_number(attribute(reference, "idx"), 0)):
            listing = "{*}fmtScheme/{*}bgFillStyleLst/*" if index > 1000 else "{*}fmtScheme/{*}fillStyleLst/*"
            fill = next(iter(self._theme.entries(self._page, listing)[index % 1000 - 1 :]), None)
            if fill is None or local(fill.tag) == "blipFill":
                frame.fill = self._theme.paint(self._page, reference)
                return
        if fill is None:
            return
        if local(fill.tag) == "blipFill":
            found = self._package.relationships(self._part).get(attribute(fill.find("{*}blip"), "embed"))
            frame.picture = found.part if found else MISSING
            left, top, right, bottom = (fraction(attribute(fill.find("{*}srcRect"), side)) for side in "ltrb")
            frame.crop = left, top, right, bottom
        elif stops := fill.findall("{*}gsLst/{*}gs"):
            colours = [(fraction(stop.get("pos")), self._theme.paint(self._page, stop, reference)) for stop in stops]
            frame.gradient = tuple(sorted(stop for stop in colours if stop[1]))
            frame.gradient_angle = number_in(attribute(fill.find("{*}lin"), "ang"), 90, 60000)
            frame.fill = frame.gradient[len(frame.gradient) // 2][1] if frame.gradient else ""
        else:
            frame.fill = self._theme.paint(self._page, next(fill.iterchildren("{*}bgClr"), fill), reference)

    def _set_outline(self, frame: Frame, properties: list[Element]) -> None:
        for geometry in (each for holder in properties for each in holder.iterchildren("{*}prstGeom", "{*}custGeom")):
            if local(geometry.tag) == "prstGeom":
                frame.outline = named_outline(geometry.get("prst", ""))
            else:
                frame.outline = custom_outline(geometry, frame.width * _EMU, frame.height * _EMU) or ()
            break
        if properties and (transform := properties[0].find("{*}xfrm")) is not None:
            frame.flips = transform.get("flipH") in ("1", "true"), transform.get("flipV") in ("1", "true")

    def _stroke(self, properties: list[Element], reference: Element | None) -> Stroke | None:
        lines = [each for holder in properties for each in holder.iterchildren("{*}ln")]
        if index := whole_number(attribute(reference, "idx"), 0):
            lines += self._theme.entries(self._page, "{*}fmtScheme/{*}lnStyleLst/*")[index - 1 : index]
        return self._line(lines, reference)

    def _line(self, lines: list[Element], reference: Element | None = None) -> Stroke | None:
        fill = next((each for line in lines for each in line.iterchildren(*_FILLS)), None)
        colour = self._theme.paint(self._page, fill, reference)
        return Stroke(colour, next((emu(line, "w") for line in lines if line.get("w")), 0.75)) if colour else None

    def _set_text(self, frame: Frame, shape: Element, box: Box) -> None:
        area, inner = self._theme.text_area(self._page, shape), self._theme.text_box(self._page, shape) or box
        whole = self._theme.box(self._page, shape) or box
        left, top, right, bottom = area.insets
        frame.insets = (
            left + inner.left - whole.left,
            top + inner.top - whole.top,
            right + whole.right - inner.right,
            bottom + whole.bottom - inner.bottom,
        )
        frame.blocks = self.text(shape, area)
        frame.anchor, frame.wraps = _ANCHORS.get(area.anchor, 0), area.wraps
        if area.is_vertical:
            frame.text_rotation = 270 if shape.find("{*}txBody/{*}bodyPr[@vert='vert270']") is not None else 90

    def text(self, shape: Element, area: TextArea, change: Callable[[RunFont], RunFont] | None = None) -> list[Block]:
        blocks: list[Block] = []
        for element, paragraph in self._theme.paragraphs(self._page, shape):
            runs = [*element.iterchildren("{*}r", "{*}br", "{*}fld"), element]
            items: list[StyledText] = []
            for (text, font), run in zip(paragraph.runs, runs, strict=False):
                style = _characters(change(font) if change else font, area.font_scale)
                if run.find("{*}rPr/{*}hlinkClick") is not None:
                    style = style._replace(underline=True, colour=self._link_colour())
                if (highlight := run.find("{*}rPr/{*}highlight")) is not None:
                    style = style._replace(background=self._theme.colour(self._page, highlight))
                items.append(StyledText(text, style))
            blocks.append(_block(paragraph, items, area, is_first=not blocks))
        return blocks

    def _link_colour(self) -> str:
        found = self._theme.entries(self._page, "{*}clrScheme/{*}hlink")
        return self._theme.colour(self._page, found[0]) if found else ""

    def _read_graphic(self, frame: Frame, data: Element) -> None:
        parts = self._package.relationships(self._part)
        if (table := data.find("{*}tbl")) is not None:
            frame.blocks = [self._table(table)]
        elif found := parts.get(attribute(data.find("{*}chart"), "id")):
            self._list_wording(frame, self._package.root(found.part))
        elif found := parts.get(attribute(data.find("{*}relIds"), "dm")):
            model = self._package.root(found.part)
            if drawn := parts.get(attribute(next(model.iter("{*}dataModelExt"), None), "relId")):
                reader = ShapeReader(self._theme, self._page, drawn.part)
                frame.children = reader.frames(shapes_in(self._package.root(drawn.part)))
            if not frame.children:
                self._list_wording(frame, model)
        else:
            frame.picture = MISSING

    def _list_wording(self, frame: Frame, root: Element) -> None:
        """Show a chart, or SmartArt that has no shapes, as a box with its title and labels."""
        paragraphs = filter(is_drawing_paragraph, root.iter("{*}p"))
        titles = ["".join(map(text_of, each.iter("{*}t"))) for each in paragraphs]
        caches = root.iter("{*}strCache", "{*}multiLvlStrCache", "{*}strLit", "{*}tx")
        labels = [*dict.fromkeys(text_of(value) for cache in caches for value in cache.iter("{*}v"))][:_MOST_LABELS]
        size = min(max(frame.height / 18, 9), 16)
        frame.blocks = [
            plain_block(each, CharacterStyle(size=size, bold=True), align="centre") for each in titles if each
        ]
        frame.blocks.append(plain_block("  ·  ".join(labels), CharacterStyle(size=size), align="centre", before=6))
        frame.fill, frame.stroke, frame.insets, frame.anchor = "#f3f4f6", Stroke(GREY), (8, 8, 8, 8), 0.5

    def _table(self, table: Element) -> TableBlock:
        options, name = table.find("{*}tblPr"), table.findtext("{*}tblPr/{*}tableStyleId")
        listed = (self._package.root(part) for part in self._package.related(self._theme.main, "tableStyles"))
        style = next((each for root in listed for each in root if each.get("styleId") == name), None)
        is_on = {
            each for each in ("firstRow", "bandRow", "firstCol", "rtl") if attribute(options, each) in ("1", "true")
        }
        widths, rows = [emu(each, "w") for each in table.iterfind("{*}tblGrid/*")], []
        for y, row in enumerate(table.iterfind("{*}tr")):
            cells = []
            for x, cell in enumerate(row.findall("{*}tc")[: len(widths)]):
                applies = {
                    "wholeTbl": True,
                    "band1H": "bandRow" in is_on and (y + ("firstRow" in is_on)) % 2 == 0,
                    "firstCol": "firstCol" in is_on and x == 0,
                    "firstRow": "firstRow" in is_on and y == 0,
                }
                layers = [] if style is None else [each for each in style if applies.get(local(each.tag))]
                if cell.get("hMerge") not in ("1", "true") and cell.get("vMerge") not in ("1", "true"):
                    cells.append(self._cell(cell, x, layers[::-1], has_style=bool(name)))
            rows.append(CellRow(cells, emu(row, "h")))
        return TableBlock(widths, rows, "rtl" in is_on)

    def _cell(self, element: Element, column: int, layers: list[Element], *, has_style: bool) -> CellBlock:
        """`layers` are the parts of the table's style that apply, the strongest first."""
        fonts = [each for layer in layers for each in layer.iterfind("{*}tcTxStyle")]
        colour = next(filter(None, (self._theme.colour(self._page, each) for each in fonts)), "")
        is_bold, has_colour = any(each.get("b") == "on" for each in fonts), element.find(".//{*}rPr/{*}solidFill")

        def change(font: RunFont) -> RunFont:
            return replace(font, bold=font.bold or is_bold, colour=(has_colour is None and colour) or font.colour)

        area, painted = self._theme.text_area(self._page, element), Frame(0, 0)
        fills = (each for layer in layers for each in layer.iterfind("{*}tcStyle/{*}fill"))
        self.set_fill(painted, [*element.iterfind("{*}tcPr"), *fills], None)
        inside = [each for layer in layers for each in layer.iterfind("{*}tcStyle/{*}tcBdr/{*}insideH/{*}ln")]
        usual = self._line(inside) or (Stroke(GREY) if has_style else None)
        own = (element.findall(f"{{*}}tcPr/{{*}}ln{side}") for side in "LTRB")
        left, top, right, bottom = (self._line(lines) if lines else usual for lines in own)
        columns, rows = (whole_number(element.get(name), 1) or 1 for name in ("gridSpan", "rowSpan"))
        cell = CellBlock(column, self.text(element, area, change), columns, rows, painted.fill)
        cell.borders, cell.insets, cell.anchor = (left, top, right, bottom), area.insets, _ANCHORS.get(area.anchor, 0)
        return cell


def _characters(font: RunFont, scale: float) -> CharacterStyle:
    return CharacterStyle(
        font.family,
        font.size * scale,
        font.bold,
        font.italic,
        font.underline,
        font.strike,
        font.colour,
        raised=(font.raised > 0) - (font.raised < 0),
        capitals="all" if font.capitals else "",
    )


def _block(paragraph: SetParagraph, items: list[StyledText], area: TextArea, *, is_first: bool) -> ParagraphBlock:
    layout, characters = paragraph.layout, items[0].style
    sides = {"left": "end", "right": "start"} if layout.is_right_to_left else {"left": "start", "right": "end"}
    before, after = (each.points + each.lines * characters.size * 1.2 for each in (layout.before, layout.after))
    style = ParagraphStyle(
        sides.get(layout.alignment, layout.alignment),
        layout.margin_left,
        layout.margin_right,
        layout.indent,
        0 if is_first else before,
        after,
        (layout.line_spacing.lines or 1) - area.spacing_cut,
        layout.line_spacing.points,
        layout.is_right_to_left,
    )
    sign = bullet(layout.bullet, layout.bullet_family)
    label: list[InlineItem] = [StyledText(sign, characters._replace(underline=False))] if sign else []
    return ParagraphBlock([*items], style, characters, label)
