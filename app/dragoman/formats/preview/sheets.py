"""An Excel workbook as blocks: each visible sheet's cells, and under them its shapes, pictures and charts."""

import re
from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import NamedTuple

from dragoman.formats.elements import attribute, relationship_id, whole_number
from dragoman.formats.measures import number_in
from dragoman.formats.ooxml.excel.strings import unescaped
from dragoman.formats.ooxml.package import OfficePackage
from dragoman.formats.preview.blocks import (
    BLACK,
    NO_BORDERS,
    WHITE,
    Block,
    Borders,
    Caption,
    CellBlock,
    CharacterStyle,
    InlineItem,
    PageKind,
    Pages,
    ParagraphBlock,
    ParagraphStyle,
    Stroke,
    StyledText,
)
from dragoman.formats.preview.colours import OfficeTheme, hex_colour
from dragoman.formats.preview.grids import COLUMN_WIDTH, MOST_COLUMNS, sheet_table
from dragoman.formats.preview.shapes import ShapeReader, shapes_in
from dragoman.formats.spreadsheets.areas import area_of
from dragoman.formats.text_frames import Box
from dragoman.text.markup import Element, local, namespace, text_of

_THEME_COLOURS = "lt1 dk1 lt2 dk2 accent1 accent2 accent3 accent4 accent5 accent6 hlink folHlink".split()
_INDEXED = dict(
    enumerate(
        "000000 ffffff ff0000 00ff00 0000ff ffff00 ff00ff 00ffff 800000 008000 000080 808000 800080 008080 c0c0c0 "
        "808080 9999ff 993366 ffffcc ccffff 660066 ff8080 0066cc ccccff 000080 ff00ff ffff00 00ffff 800080 800000 "
        "008080 0000ff 00ccff ccffff ccffcc ffff99 99ccff ff99cc cc99ff ffcc99 3366ff 33cccc 99cc00 ffcc00 ff9900 "
        "ff6600 666699 969696 003366 339966 003300 333300 993300 993366 333399 333333".split(),
        8,
    )
)
_NUMBER_FORMATS = {1: "0", 2: "0.00", 3: "#,##0", 4: "#,##0.00", 9: "0%", 10: "0.00%", 22: "d h"}
_NUMBER_FORMATS |= dict.fromkeys(range(14, 18), "d") | dict.fromkeys((18, 19, 20, 21, 45, 46, 47), "h")
_LITERALS = re.compile(r'"[^"]*"|\[[^\]]*\]|[\\_*].')
_ALIGNMENTS = {"left": "start", "center": "centre", "centerContinuous": "centre", "right": "end", "justify": "justify"}
_BORDER_WIDTHS = {"medium": 1.2, "thick": 2, "double": 1.5}


class _CellFormat(NamedTuple):
    characters: CharacterStyle = CharacterStyle()
    fill: str = ""
    borders: Borders = NO_BORDERS
    align: str = ""
    anchor: float = 1
    wraps: bool = False
    number_format: str = ""


def sheet_pages(package: OfficePackage) -> Pages:
    return Pages(list(_WorkbookReader(package).blocks()), PageKind.SHEETS)


class _WorkbookReader:
    def __init__(self, package: OfficePackage) -> None:
        self._package, self._main = package, package.main_part("workbook", "Excel")
        self._theme = OfficeTheme(package, self._main)
        scheme = self._theme.entries(self._main, "{*}clrScheme/*")
        self._scheme = {"lt1": WHITE} | {local(each.tag): self._theme.colour(self._main, each) for each in scheme}
        self._strings = [each for root in self._roots("sharedStrings") for each in root.iterchildren("{*}si")]
        self._formats = {str(at): each for root in self._roots("styles") for at, each in enumerate(self._read(root))}
        counts_from_1904 = attribute(package.root(self._main).find("{*}workbookPr"), "date1904") in ("1", "true")
        self._day_zero = datetime(1904, 1, 1) if counts_from_1904 else datetime(1899, 12, 30)

    def blocks(self) -> Iterator[Block]:
        parts = self._package.relationships(self._main)
        for entry in self._package.root(self._main).iterfind("{*}sheets/{*}sheet"):
            if (found := parts.get(relationship_id(entry))) and entry.get("state", "visible") == "visible":
                yield Caption(entry.get("name", ""))
                yield self._sheet(self._package.root(found.part))
                if drawings := list(self._drawings(found.part)):
                    yield from (Caption(), *drawings)

    def _roots(self, kind: str) -> Iterator[Element]:
        return map(self._package.root, self._package.related(self._main, kind))

    def _drawings(self, sheet: str) -> Iterator[Block]:
        for part in self._package.related(sheet, "drawing"):
            reader = ShapeReader(self._theme, self._main, part)
            for shape in shapes_in(self._package.root(part)):
                box = self._theme.box(self._main, shape)
                frame = reader.frame(
                    shape, Box(0, 0, box.width, box.height) if box and box.width else Box(0, 0, 400, 200)
                )
                if frame.blocks or frame.picture or frame.children:
                    yield ParagraphBlock([frame], ParagraphStyle(after=10))

    def _sheet(self, root: Element) -> Block:
        x, usual = namespace(root), number_in(attribute(root.find("{*}sheetFormatPr"), "defaultColWidth"))
        widths = dict.fromkeys(range(1, MOST_COLUMNS + 1), _column_width(usual) if usual else COLUMN_WIDTH)
        for each in root.iterfind("{*}cols/{*}col"):
            first, last = (min(whole_number(each.get(end), 0), MOST_COLUMNS + 1) for end in ("min", "max"))
            width = 0 if each.get("hidden") in ("1", "true") else _column_width(number_in(each.get("width"), 9))
            widths |= dict.fromkeys(range(first, last + 1), width)
        areas = filter(None, (area_of(each.get("ref", ""), "") for each in root.iterfind("{*}mergeCells/*")))
        merged = {(area.top, area.left): area for area in areas}
        cells: dict[int, list[CellBlock]] = {}
        heights: dict[int, float] = {}
        covered: dict[int, int] = {}  # for each column, the last row that a merged cell has reached
        row = 0
        for line in root.iterfind("{*}sheetData/{*}row"):
            row, column = whole_number(line.get("r"), row + 1), 0
            if line.get("hidden") in ("1", "true") or line.get("customHeight") in ("1", "true"):
                heights[row] = 0 if line.get("hidden") in ("1", "true") else number_in(line.get("ht"), 15)
            for element in line.iterchildren(x + "c"):
                place = area_of(element.get("r", ""), "")
                column = place.left if place else column + 1
                if column <= MOST_COLUMNS and covered.get(column, 0) < row:
                    cell = self._cell(element, column, x)
                    if area := merged.get((row, column)):
                        cell.columns, cell.rows = min(area.right, MOST_COLUMNS) - column + 1, area.bottom - row + 1
                        covered |= dict.fromkeys(range(column, column + cell.columns), area.bottom)
                    if cell.blocks or cell.fill or any(cell.borders):
                        cells.setdefault(row, []).append(cell)
        is_mirrored = attribute(root.find("{*}sheetViews/*"), "rightToLeft") in ("1", "true")
        return sheet_table(cells, widths, heights, is_mirrored=is_mirrored)

    def _cell(self, element: Element, column: int, x: str) -> CellBlock:
        look, kind = self._formats.get(element.get("s", "0")) or _CellFormat(), element.get("t", "n")
        value, string = element.findtext(x + "v") or "", element.find(x + "is") if kind == "inlineStr" else None
        if kind == "s" and (index := whole_number(value.strip(), len(self._strings))) < len(self._strings):
            string = self._strings[index]
        items: list[InlineItem] = []
        if string is not None:
            for run in string.iterchildren(x + "t", x + "r"):
                own = run.find(x + "rPr") if len(run) else None
                style = look.characters if own is None else self._characters(own)
                items.append(StyledText(unescaped(text_of(run.find(x + "t") if len(run) else run)), style))
        elif value:
            text = self._number(value, look.number_format) if kind == "n" else unescaped(value)
            items.append(
                StyledText({"0": "FALSE", "1": "TRUE"}.get(text, text) if kind == "b" else text, look.characters)
            )
        style_of_line = _LINES[look.align or ("end" if kind == "n" else "start")]
        blocks: list[Block] = [ParagraphBlock(items, style_of_line, look.characters)] if items else []
        spill = None if look.wraps else 0
        return CellBlock(column, blocks, 1, 1, look.fill, look.borders, (2, 1, 2, 1), look.anchor, spill)

    def _number(self, value: str, code: str) -> str:
        """Show a number with its format's decimals, grouping and per cent sign, and a date as year, month and day."""
        code = _LITERALS.sub("", code.partition(";")[0]).lower().replace("general", "")
        try:
            number = float(value)
            if pattern := " ".join(
                shown for letters, shown in (("[dy]", "%Y-%m-%d"), ("[hs]", "%H:%M")) if re.search(letters, code)
            ):
                return (self._day_zero + timedelta(number)).strftime(pattern)
        except (ValueError, OverflowError):
            return value
        if "0" not in code:
            return f"{number:.10g}"
        decimals = min(len(re.findall(r"(?:\.(0*))|$", code)[0]), 30)
        return f"{number:{',' if ',' in code else ''}.{decimals}{'%' if '%' in code else 'f'}}"

    def _read(self, styles: Element) -> Iterator[_CellFormat]:
        """Yield the cells' formats."""
        fonts, fills, borders = (
            {str(at): each for at, each in enumerate(styles.iterfind(f"{{*}}{name}/*"))}
            for name in ("fonts", "fills", "borders")
        )
        codes = {each.get("numFmtId"): each.get("formatCode", "") for each in styles.iterfind("{*}numFmts/*")}
        for each in styles.iterfind("{*}cellXfs/{*}xf"):
            font, fill = fonts.get(each.get("fontId", "0")), fills.get(each.get("fillId", "0"))
            solid = None if fill is None else fill.find("{*}patternFill[@patternType='solid']/{*}fgColor")
            alignment, code = each.find("{*}alignment"), each.get("numFmtId")
            yield _CellFormat(
                CharacterStyle() if font is None else self._characters(font),
                self._colour(solid),
                self._borders(borders.get(each.get("borderId", "0"))),
                _ALIGNMENTS.get(attribute(alignment, "horizontal"), ""),
                {"top": 0, "center": 0.5}.get(attribute(alignment, "vertical"), 1),
                attribute(alignment, "wrapText") in ("1", "true"),
                codes.get(code) or _NUMBER_FORMATS.get(whole_number(code, 0), ""),
            )

    def _borders(self, holder: Element | None) -> Borders:
        strokes = {
            local(side.tag): Stroke(self._colour(side.find("{*}color")) or BLACK, _BORDER_WIDTHS.get(kind, 0.6))
            for side in (() if holder is None else holder.iterchildren("{*}*"))
            if (kind := side.get("style", "none")) != "none"
        }
        return strokes.get("left"), strokes.get("top"), strokes.get("right"), strokes.get("bottom")

    def _characters(self, font: Element) -> CharacterStyle:
        values = {local(each.tag): each.get("val", "1") for each in font.iterchildren("{*}*")}
        bold, italic, underline, strike = (
            values.get(name, "0") not in ("0", "false", "none") for name in ("b", "i", "u", "strike")
        )
        family, size = values.get("name") or values.get("rFont", ""), number_in(values.get("sz"), 11)
        raised = {"superscript": 1, "subscript": -1}.get(values.get("vertAlign", ""), 0)
        return CharacterStyle(
            family, size, bold, italic, underline, strike, self._colour(font.find("{*}color")), "", raised
        )

    def _colour(self, element: Element | None) -> str:
        if element is None:
            return ""
        colour = hex_colour(element.get("rgb") or _INDEXED.get(whole_number(element.get("indexed"), 0)))
        if (index := whole_number(element.get("theme"), 99)) < len(_THEME_COLOURS):
            colour = self._scheme.get(_THEME_COLOURS[index], "")
        tint = min(max(number_in(element.get("tint")), -1), 1)
        channels = (round(each * (1 - abs(tint)) + 255 * max(tint, 0)) for each in bytes.fromhex(colour[1:]))
        return colour and "#" + bytes(channels).hex()


_LINES = {align: ParagraphStyle(align) for align in _ALIGNMENTS.values()}


def _column_width(characters: float) -> float:
    return max(characters, 0) * 5.25 + 4
