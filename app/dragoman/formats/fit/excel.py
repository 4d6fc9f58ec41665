"""The frames of a workbook's translated cells."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import replace
from functools import cache

from dragoman.formats.elements import relationship_id, whole_number
from dragoman.formats.fit.fonts import FontMetrics
from dragoman.formats.fit.pages import PagePair, TextFrame
from dragoman.formats.measures import decimal
from dragoman.formats.ooxml.excel.strings import text_in, unescaped
from dragoman.formats.ooxml.package import OfficePackage
from dragoman.formats.spreadsheets.areas import LAST_COLUMN, Area, area_of
from dragoman.formats.text_frames import Autofit, Box, Insets, ParagraphLayout, RunFont, SetParagraph, TextArea, TextRun
from dragoman.text.markup import Element, local, text_of

_PIXEL = 0.75  # points
_PADDING = Insets(2 * _PIXEL, 0, 2 * _PIXEL, 0)
_INDENT = 9 * _PIXEL
_ALIGNMENTS = {"center": "centre", "centerContinuous": "centre", "right": "right"}
_ON = ("1", "true")
_FAR = 30  # columns; text with so many empty cells beside it has room enough


def cell_pairs(source: OfficePackage, target: OfficePackage, main: str, fonts: FontMetrics) -> Iterator[PagePair]:
    """Yield each translated cell whose text can be cut off: by its neighbours, or by a row of a fixed height."""
    book, parts = _Book(source, main, fonts), source.relationships(main)
    translated = _shared_strings(target, main)
    for entry in source.root(main).iterfind("{*}sheets/{*}sheet"):
        if entry.get("state", "visible") != "visible" or not (found := parts.get(relationship_id(entry))):
            continue
        sheet, path = _Sheet(source.root(found.part), book), "{*}sheetData/{*}row"
        for (number, row), twin in zip(sheet.rows.items(), target.root(found.part).iterfind(path), strict=False):
            cells = list(_cells(row))
            filled = [column for column, cell in cells if len(cell)]
            for (column, cell), other in zip(cells, twin.iterchildren("{*}c"), strict=False):
                old, new = _string(cell, book.strings), _string(other, translated)
                if old is None or new is None or text_in(old) == text_in(new):
                    continue
                if room := sheet.room(cell, number, column, filled):
                    yield PagePair.of_frames(*(book.frame(cell, string, *room) for string in (old, new)))


class _Book:
    def __init__(self, package: OfficePackage, main: str, fonts: FontMetrics) -> None:
        styles = [package.root(part) for part in package.related(main, "styles")]
        self.strings = _shared_strings(package, main)
        self._fonts = [_font(each, RunFont("Calibri", 11)) for root in styles for each in root.iterfind("{*}fonts/*")]
        self._formats = [each for root in styles for each in root.iterfind("{*}cellXfs/{*}xf")]
        # A column's width counts digits of the usual font, each a whole number of pixels wide.
        self.digit = round(fonts.width("0", self._font(None)) / _PIXEL) * _PIXEL
        self.style = cache(self._style)

    def frame(self, cell: Element, string: Element, box: Box, area: TextArea) -> TextFrame:
        font, alignment = self.style(cell.get("s"))
        runs = [
            TextRun(unescaped(text_of(text)), _font(each.find("{*}rPr"), font))
            for each in string.iterchildren("{*}t", "{*}r")
            for text in each.iter("{*}t")
        ]
        if not area.wraps:
            runs = [run._replace(text=run.text.replace("\n", "")) for run in runs]
        indent = whole_number(alignment.get("indent"), 0) * _INDENT
        layout = ParagraphLayout(_ALIGNMENTS.get(alignment.get("horizontal", ""), "left"), margin_left=indent)
        return TextFrame(box, area, [SetParagraph(layout, (*runs, TextRun("", font)))], [string], is_cell=True)

    def _style(self, number: str | None) -> tuple[RunFont, dict[str, str]]:
        """Return the font and the alignment of a cell format."""
        if (index := whole_number(number, 0)) >= len(self._formats):
            return self._font(None), {}
        own = self._formats[index]
        alignment = {str(name): str(value) for each in own.iterfind("{*}alignment") for name, value in each.items()}
        return self._font(own.get("fontId")), alignment

    def _font(self, number: str | None) -> RunFont:
        index = whole_number(number, 0)
        return self._fonts[index] if index < len(self._fonts) else RunFont("Calibri", 11)


class _Sheet:
    def __init__(self, root: Element, book: _Book) -> None:
        self._book, self.rows, number = book, dict[int, Element](), 0
        for row in root.iterfind("{*}sheetData/{*}row"):
            self.rows[number := max(whole_number(row.get("r"), 0), number + 1)] = row
        usual = {str(name): str(value) for each in root.iterfind("{*}sheetFormatPr") for name, value in each.items()}
        self._height = decimal(usual.get("defaultRowHeight"), 15)
        self._is_fixed = usual.get("customHeight") in _ON
        width = decimal(usual.get("defaultColWidth"), decimal(usual.get("baseColWidth"), 8) + 8 / 7)
        self._widths = [width * book.digit] * (LAST_COLUMN + 1)
        for each in root.iterfind("{*}cols/{*}col"):
            first, last = (min(whole_number(each.get(name), 1), LAST_COLUMN) for name in ("min", "max"))
            own = 0 if each.get("hidden") in _ON else decimal(each.get("width"), width) * book.digit
            self._widths[first : last + 1] = [own] * (last + 1 - first)
        merged = (area_of(each.get("ref", ""), "") for each in root.iterfind("{*}mergeCells/*"))
        self._merged = {(area.top, area.left): area for area in merged if area}

    def room(self, cell: Element, row: int, column: int, filled: list[int]) -> tuple[Box, TextArea] | None:
        """Return the room for a cell's text, or None where it has no limit or is not shown."""
        alignment = self._book.style(cell.get("s"))[1]
        is_turned = alignment.get("textRotation", "0") != "0"
        is_hidden = self.rows[row].get("hidden") in _ON or column > LAST_COLUMN or not self._widths[column]
        if is_turned or is_hidden or alignment.get("shrinkToFit") in _ON:
            return None
        merged = self._merged.get((row, column))
        area = merged or Area("", row, column, row, column)
        width = sum(self._widths[area.left : area.right + 1])
        if alignment.get("wrapText") in _ON or alignment.get("horizontal") in ("justify", "distributed"):
            # Excel never fits a row to merged cells.
            if not (merged or self._is_fixed or self.rows[row].get("customHeight") in _ON):
                return Box(0, 0, width, self._height), TextArea(_PADDING, autofit=Autofit.GROW)
            rows = (self.rows.get(each) for each in range(area.top, min(area.bottom, area.top + 1000) + 1))
            height = sum(decimal(None if each is None else each.get("ht"), self._height) for each in rows)
            return Box(0, 0, width, height), TextArea(_PADDING)
        if not merged:
            # Text runs on into the empty cells beside it.
            before, after = bisect_left(filled, column), bisect_right(filled, column)
            to_left = self._widths[max(filled[before - 1] + 1 if before else 1, column - _FAR) : column]
            to_right = self._widths[column + 1 : min([*filled[after : after + 1], column + _FAR])]
            side = _ALIGNMENTS.get(alignment.get("horizontal", ""))
            if side is None and after == len(filled):
                return None
            left, right = sum(to_left), sum(to_right)
            width += 2 * min(left, right) if side == "centre" else left if side == "right" else right
        return Box(0, 0, width, 1e6), TextArea(_PADDING, wraps=False)


def _cells(row: Element) -> Iterator[tuple[int, Element]]:
    column = 0
    for cell in row.iterchildren("{*}c"):
        area = area_of(cell.get("r", ""), "")
        yield (column := area.left if area else column + 1), cell


def _shared_strings(package: OfficePackage, main: str) -> list[Element]:
    return [each for part in package.related(main, "sharedStrings")[:1] for each in package.root(part).iter("{*}si")]


def _string(cell: Element, shared: list[Element]) -> Element | None:
    if cell.get("t") != "s":
        return cell.find("{*}is") if cell.get("t") == "inlineStr" else None
    index = whole_number((cell.findtext("{*}v") or "").strip(), len(shared))
    return shared[index] if index < len(shared) else None


def _font(element: Element | None, usual: RunFont) -> RunFont:
    if element is None:
        return usual
    stated = {local(each.tag): each.get("val", "1") for each in element.iterchildren("{*}*")}
    family, size = stated.get("name") or stated.get("rFont") or usual.family, decimal(stated.get("sz"), usual.size)
    return replace(usual, family=family, size=size, bold=stated.get("b") in _ON, italic=stated.get("i") in _ON)
