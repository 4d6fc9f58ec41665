"""OpenDocument's paragraphs, lists, tables and shapes as blocks."""

import math
import re
from collections.abc import Iterator
from typing import NamedTuple

from dragoman.formats.elements import attribute, whole_number
from dragoman.formats.measures import number_in
from dragoman.formats.preview import css
from dragoman.formats.preview.blocks import (
    BLACK,
    MISSING,
    Block,
    CellBlock,
    CellRow,
    CharacterStyle,
    Frame,
    ParagraphBlock,
    ParagraphStyle,
    Stroke,
    StyledText,
    TableBlock,
)
from dragoman.formats.preview.grids import MOST_COLUMNS
from dragoman.formats.preview.lists import bullet, numeral
from dragoman.formats.preview.odf_styles import OdfFormatting, StyleProperties
from dragoman.formats.preview.outlines import named_outline
from dragoman.formats.publishing.odf.names import DRAW, OFFICE, PRESENTATION, STYLE, SVG, TABLE, TEXT
from dragoman.formats.publishing.odf.spreadsheet import lines_of
from dragoman.text.markup import Element, local, text_of

_UNSEEN = {"", "tracked-changes", "forms", "notes", "title", "desc", "ruby-text", "event-listeners", "binary-data"}
_SHAPES = {"frame", "custom-shape", "rect", "ellipse", "circle", "line", "connector", "caption", "polygon", "path"}
_ANCHORS = {"middle": 0.5, "bottom": 1}
_SPACES = re.compile(r"[ \t\r\n]+")
_TURNED = re.compile(r"rotate ?\(([^()]+)\) translate ?\(([^\s()]+) ([^\s()]+)\)")


class OdfSetting(NamedTuple):
    """What a page, a shape or a cell passes on to its text."""

    characters: CharacterStyle = CharacterStyle(size=12)
    paragraph: ParagraphStyle = ParagraphStyle()
    outline: str = ""  # in a slide's outline, the name of each level's style but for the level


class OdfReader:
    def __init__(self, formats: OdfFormatting, width: float) -> None:
        self.formats, self._width = formats, width
        self.notes: list[Block] = []
        self.comments: list[Block] = []
        self.drawings: list[Block] = []  # those on sheets
        self._counts: dict[str, list[int]] = {}  # of each list's levels, by its style

    def blocks(self, parent: Element, setting: OdfSetting, level: int = 0, list_style: str = "") -> list[Block]:
        blocks: list[Block] = []
        for element in parent:
            name = local(element.tag)
            if name in ("p", "h") and element.tag.startswith(TEXT):
                blocks += self._paragraph(element, setting)
            elif name == "list":
                blocks += self._list(element, setting, level + 1, element.get(f"{TEXT}style-name") or list_style)
            elif name == "table" and element.tag.startswith(TABLE):
                blocks.append(self.table(element, setting))
            elif name == "annotation":
                self.comments += self.blocks(element, OdfSetting())
            elif name in _SHAPES or name == "g":
                is_on_sheet = local(parent.tag) in ("table-cell", "shapes")
                (self.drawings if is_on_sheet else blocks).append(ParagraphBlock([*self._anchored(element)]))
            elif name not in _UNSEEN and not name.endswith("-source") and element.get(f"{TEXT}display") != "none":
                blocks += self.blocks(element, setting, level, list_style)
        return blocks

    def styled(self, family: str, name: str, outer: OdfSetting) -> OdfSetting:
        characters = self.formats.characters(family, name, outer.characters)
        return OdfSetting(characters, self.formats.paragraph(family, name, outer.paragraph), outer.outline)

    def table(self, table: Element, setting: OdfSetting) -> TableBlock:
        columns = [each for each in lines_of(table, "column") for _ in range(repeats(each, "columns"))][:MOST_COLUMNS]
        rows = [CellRow(self.cells(row, columns, setting), self.size_of(row, "row")) for row in lines_of(table, "row")]
        count = max((cell.column + cell.columns for row in rows for cell in row.cells), default=0)
        widths = [self.size_of(each, "column") for each in columns] + [0] * (count - len(columns))
        mode = self.formats.properties("table", table.get(f"{TABLE}style-name", ""), "table").get("writing-mode", "")
        return TableBlock([each or self._width / len(widths) for each in widths], rows, mode.startswith("rl"))

    def size_of(self, line: Element, kind: str) -> float:
        """Return a column's width or a row's height, or 0 if it is not stated."""
        properties = self.formats.properties(f"table-{kind}", line.get(f"{TABLE}style-name", ""), f"table-{kind}")
        if properties.get("use-optimal-row-height") == "true":
            return 0
        stated = (properties.get(name) for name in ("column-width", "row-height", "min-row-height"))
        return max(css.length(next(filter(None, stated), "")) or 0, 0)

    def cells(
        self, row: Element, columns: list[Element], outer: OdfSetting, *, in_sheet: bool = False
    ) -> list[CellBlock]:
        """Return a row's cells. Those of a sheet count from 1, and the empty ones are left out."""
        cells, column = [], 0
        for element in row.iterchildren(f"{TABLE}table-cell", f"{TABLE}covered-table-cell"):
            count = min(repeats(element, "columns"), MOST_COLUMNS - column)
            if count > 0 and local(element.tag) == "table-cell":
                inherited = (
                    attribute(each, "default-cell-style-name") for each in (row, *columns[column : column + 1])
                )
                name = element.get(f"{TABLE}style-name") or next(filter(None, inherited), "")
                for at in range(column, column + (count if len(element) or count < 30 else 0)):
                    cell = self._cell(element, at + in_sheet, name, outer, in_sheet)
                    cells += [cell] if cell.blocks or cell.fill or any(cell.borders) or not in_sheet else []
            column += count
        return cells

    def frames(self, parent: Element, outer: OdfSetting) -> Iterator[Frame]:
        for element in parent:
            if local(element.tag) in ("g", "a"):
                yield from self.frames(element, outer)
            elif local(element.tag) in _SHAPES and element.get(f"{PRESENTATION}placeholder") != "true":
                yield self.frame(element, outer)

    def frame(self, shape: Element, outer: OdfSetting) -> Frame:
        family = "presentation" if shape.get(f"{PRESENTATION}style-name") else "graphic"
        name = shape.get(f"{PRESENTATION}style-name") or shape.get(f"{DRAW}style-name", "")
        properties, frame = self.formats.properties(family, name, "graphic"), _placed(shape)
        geometry = shape.find(f"{DRAW}enhanced-geometry")
        frame.outline = named_outline(local(shape.tag) if geometry is None else attribute(geometry, "type"))
        is_frame = local(shape.tag) == "frame"
        self.set_fill(frame, ({} if is_frame else {"fill": "solid"}) | properties)
        if properties.get("stroke", "none" if is_frame else "solid") != "none":
            width = css.length(properties.get("stroke-width", "")) or 0.5
            frame.stroke = Stroke(css.colour(properties.get("stroke-color", "")) or BLACK, width)
        frame.stroke = frame.stroke or css.borders_of(properties)[0]
        frame.description = "".join(map(text_of, shape.iterchildren(f"{SVG}title", f"{SVG}desc")))
        if shape.find(f"{TABLE}table") is None and (images := shape.findall(f"{DRAW}image")):
            frame.picture = attribute(images[-1], "href").removeprefix("./") or MISSING
        setting = self.styled(family, name, outer._replace(outline=self._outline_style(shape, name)))
        frame.blocks = self.blocks(shape, setting)
        left, top, right, bottom = (
            css.length(properties.get(f"padding-{side}", properties.get("padding", ""))) or 0 for side in css.SIDES
        )
        frame.insets, frame.anchor = (
            (left, top, right, bottom),
            _ANCHORS.get(properties.get("textarea-vertical-align", ""), 0),
        )
        frame.wraps, frame.grows = properties.get("wrap-option") != "no-wrap", not frame.height
        frame.shrinks_text = properties.get("shrink-to-fit") == "true"
        if attribute(geometry, "text-path") == "true":  # the letters are the shape, as in a watermark
            return Frame(
                frame.width or self._width, 0, frame.x, frame.y, blocks=frame.blocks, description=frame.description
            )
        frame.width = frame.width or (self._width if frame.blocks else 0)
        return frame

    def set_fill(self, frame: Frame, properties: StyleProperties) -> None:
        kind = properties.get("fill", "none")
        frame.fill = (
            css.colour(properties.get("fill-color" if kind == "solid" else "background-color", "")) or frame.fill
        )
        if kind == "bitmap":
            frame.picture = attribute(self.formats.element("fill-image", properties.get("fill-image-name", "")), "href")
        elif kind == "gradient":
            gradient = self.formats.element("gradient", properties.get("fill-gradient-name", ""))
            first, last = (css.colour(attribute(gradient, f"{end}-color")) for end in ("start", "end"))
            frame.fill, frame.gradient = first, ((0, first), (1, last)) if first and last else ()
        opacity = number_in(properties.get("opacity", "").rstrip("%"), 1, 100)
        if 0 <= opacity < 1 and len(frame.fill) == len(BLACK):
            frame.fill = f"#{round(255 * opacity):02x}{frame.fill[1:]}"

    def _outline_style(self, shape: Element, name: str) -> str:
        parent = attribute(self.formats.element("presentation", name), "parent-style-name")
        is_outline = shape.get(f"{PRESENTATION}class") == "outline"
        return next((each[:-1] for each in (name, parent) if is_outline and each.endswith("outline1")), "")

    def _anchored(self, shape: Element) -> Iterator[Frame]:
        is_group = local(shape.tag) == "g"
        for frame in self.frames(shape, OdfSetting()) if is_group else [self.frame(shape, OdfSetting())]:
            frame.floats = is_group or shape.get(f"{TEXT}anchor-type") != "as-char"
            properties = self.formats.properties("graphic", shape.get(f"{DRAW}style-name", ""), "graphic")
            if (share := {"center": 0.5, "right": 1}.get(properties.get("horizontal-pos", ""))) and not is_group:
                frame.x = (self._width - frame.width) * share
            yield frame

    def _cell(self, element: Element, column: int, name: str, outer: OdfSetting, in_sheet: bool) -> CellBlock:
        properties = self.formats.properties("table-cell", name, "table-cell")
        if in_sheet and element.get(f"{OFFICE}value-type", "string") != "string":
            outer = outer._replace(paragraph=ParagraphStyle("end"))
        setting = self.styled("table-cell", name, outer)
        bordered = setting._replace(paragraph=setting.paragraph._replace(fill="", borders=ParagraphStyle().borders))
        cell = CellBlock(column, self.blocks(element, bordered), insets=(2, 1, 2, 1) if in_sheet else (4, 2, 4, 2))
        cell.columns, cell.rows = (repeats(element, way, "spanned") for way in ("columns", "rows"))
        painted = Frame(0, 0, fill=css.colour(properties.get("background-color", "")))
        self.set_fill(painted, self.formats.properties("table-cell", name, "graphic"))
        cell.fill, cell.borders = (
            painted.fill,
            css.borders_of(self.formats.properties("table-cell", name, "paragraph") | properties),
        )
        cell.anchor = (_ANCHORS | {"top": 0}).get(properties.get("vertical-align", ""), float(in_sheet))
        cell.spill = 0 if in_sheet and properties.get("wrap-option") != "wrap" else None
        return cell

    def _list(self, element: Element, setting: OdfSetting, level: int, style: str) -> Iterator[Block]:
        if level == 1 and not (
            attribute(element, "continue-list") or attribute(element, "continue-numbering") == "true"
        ):
            self._counts.pop(style, None)
        if setting.outline and level > 1:
            setting = self.styled("presentation", f"{setting.outline}{level}", setting)
        for item in element.iterchildren("{*}*"):
            has_label = local(item.tag) == "list-item" and len(item) > 0 and local(item[0].tag) in ("p", "h")
            label = self._label(style, level) if has_label else ""
            blocks = self.blocks(item, setting, level, style)
            start, first = self._indents(style, level)
            for block in blocks[: len(item.findall(f"{TEXT}p") + item.findall(f"{TEXT}h"))]:
                if isinstance(block, ParagraphBlock):
                    block.style = block.style._replace(start=max(start, block.style.start), first=first if label else 0)
                    if label and block.items:
                        own = next((it.style for it in block.items if isinstance(it, StyledText)), block.characters)
                        block.label = [StyledText(label, own._replace(underline=False))]
                    label = ""
            yield from blocks

    def _indents(self, style: str, level: int) -> tuple[float, float]:
        definition = self.formats.list_level(style, level)
        holders = (
            [] if definition is None else definition.iter("{*}list-level-properties", "{*}list-level-label-alignment")
        )
        found = {local(name): css.length(str(value)) or 0 for holder in holders for name, value in holder.items()}
        if "margin-left" in found:
            return found["margin-left"], found.get("text-indent", 0)
        width = found.get("min-label-width", 18)
        return found.get("space-before", 0 if found else 18 * (level - 1)) + width, -width

    def _label(self, style: str, level: int) -> str:
        """Count an item of a list or a heading, and return its number or bullet."""
        definition = self.formats.list_level(style, level)
        if definition is None or local(definition.tag) in ("list-level-style-bullet", "list-level-style-image"):
            return bullet(attribute(definition, "bullet-char") or "•")
        counts = self._counts[style] = [*self._counts.get(style, ()), *[0] * level][:level]
        counts[-1] = counts[-1] + 1 if counts[-1] else whole_number(definition.get(f"{TEXT}start-value"), 1)
        shown = range(max(level - whole_number(definition.get(f"{TEXT}display-levels"), 1), 0), level)
        ways = ((at, attribute(self.formats.list_level(style, at + 1), "num-format")) for at in shown)
        number = ".".join(numeral(counts[at] or 1, way) for at, way in ways if way)
        return definition.get(f"{STYLE}num-prefix", "") + number + definition.get(f"{STYLE}num-suffix", "")

    def _paragraph(self, element: Element, outer: OdfSetting) -> Iterator[ParagraphBlock]:
        name = element.get(f"{TEXT}style-name", "")
        setting = self.styled("paragraph", name, outer) if name else outer
        block = ParagraphBlock([], setting.paragraph, setting.characters)
        level = min(whole_number(element.get(f"{TEXT}outline-level"), 0), 10)
        if level and attribute(self.formats.list_level("", level), "num-format"):
            block.label = [StyledText(self._label("", level), setting.characters)]
        if not setting.characters.hidden:
            self._read_line(element, setting.characters, block)
            yield block

    def _read_line(self, parent: Element, style: CharacterStyle, block: ParagraphBlock) -> None:
        def add(text: str | None) -> None:
            block.items += [StyledText(_SPACES.sub(" ", text), style)] if text and not style.hidden else []

        add(parent.text)
        for element in parent:
            name = local(element.tag)
            if name in ("s", "tab", "line-break"):
                spaces = " " * min(whole_number(element.get(f"{TEXT}c"), 1), 200)
                block.items.append(StyledText({"tab": "\t", "line-break": "\n"}.get(name, spaces), style))
            elif name == "note":
                block.items.append(
                    mark := StyledText(text_of(element.find(f"{TEXT}note-citation")), style._replace(raised=1))
                )
                note = self.blocks(element, OdfSetting())
                if note and isinstance(note[0], ParagraphBlock):
                    note[0].label = [mark]
                self.notes += note
            elif name == "annotation":
                self.comments += self.blocks(element, OdfSetting())
            elif name in (*_SHAPES, "g") and element.tag.startswith(DRAW):
                block.items += self._anchored(element)
            elif name == "span":
                self._read_line(
                    element, self.formats.characters("text", element.get(f"{TEXT}style-name", "?"), style), block
                )
            elif name == "a" and element.tag.startswith(TEXT):
                self._read_line(element, style._replace(underline=True, colour="#000080"), block)
            elif name not in _UNSEEN or element.tag == f"{TEXT}title":
                self._read_line(element, style, block)
            add(element.tail)


def repeats(element: Element, way: str, name: str = "repeated") -> int:
    return min(whole_number(element.get(f"{TABLE}number-{way}-{name}"), 1), MOST_COLUMNS) or 1


def _placed(shape: Element) -> Frame:
    x, y, width, height, x1, y1, x2, y2 = (
        css.length(shape.get(SVG + name, "")) or 0 for name in ("x", "y", "width", "height", "x1", "y1", "x2", "y2")
    )
    if shape.get(f"{SVG}x1"):
        return Frame(abs(x2 - x1), abs(y2 - y1), min(x1, x2), min(y1, y2), flips=(x2 < x1, y2 < y1))
    if not (turned := _TURNED.search(shape.get(f"{DRAW}transform", ""))):
        return Frame(abs(width), abs(height), x, y)
    # It is turned about its corner, against the clock.
    angle, left, top = -number_in(turned[1]), css.length(turned[2]) or 0, css.length(turned[3]) or 0
    x = left + (width * math.cos(angle) - height * math.sin(angle) - width) / 2
    y = top + (width * math.sin(angle) + height * math.cos(angle) - height) / 2
    return Frame(abs(width), abs(height), x, y, math.degrees(angle))
