"""The frames of text on an OpenDocument presentation's slides, and in a spreadsheet's cells."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import accumulate

from dragoman.formats.elements import attribute, whole_number
from dragoman.formats.fit.pages import FramedPage, PagePair, TextBlock, TextFrame, middle_of
from dragoman.formats.measures import decimal, length
from dragoman.formats.publishing.odf.names import DRAW, FO, OFFICE, PRESENTATION, STYLE, SVG, TABLE, TEXT
from dragoman.formats.spreadsheets.areas import LAST_COLUMN
from dragoman.formats.text_frames import (
    Autofit,
    Box,
    Insets,
    ParagraphLayout,
    RunFont,
    SetParagraph,
    Spacing,
    TextArea,
    TextRun,
)
from dragoman.text.markup import Element, local

_SIDES = ("left", "top", "right", "bottom")
_ALIGNMENTS = {"center": "centre", "end": "right", "right": "right"}
_CELLS = (f"{TABLE}table-cell", f"{TABLE}covered-table-cell")
_CHARACTERS = {f"{TEXT}tab": "\t", f"{TEXT}line-break": "\n"}
_TRANSFORM = re.compile(r"rotate\s*\(([^)]*)\)\s*translate\s*\((\S+?)[\s,]+(\S+?)\)")
_EVEN_LINES = "font-independent-line-spacing"
_FAR = 30  # columns; text with so many empty cells beside it has room enough

_Settings = dict[str, str]  # properties by their local names, whatever kind of properties they are


def odp_pairs(source: Element, target: Element, styles: Element) -> Iterator[PagePair]:
    """Take the roots of content.xml before and after translation, and that of styles.xml."""
    readers = _Reader(source, styles), _Reader(target, styles)
    for pages in zip(source.iter(f"{DRAW}page"), target.iter(f"{DRAW}page"), strict=False):
        yield PagePair(*(reader.slide(page) for reader, page in zip(readers, pages, strict=True)))


def ods_pairs(source: Element, target: Element, styles: Element) -> Iterator[PagePair]:
    """Yield each translated cell whose text can be cut off: by its neighbours, or by a row of a fixed height."""
    readers = _Reader(source, styles), _Reader(target, styles)
    for table, twin in zip(source.iter(f"{TABLE}table"), target.iter(f"{TABLE}table"), strict=False):
        columns = _columns(table)
        widths = [readers[0].size(each, "table-column", "column-width") for each in columns]
        rows = list(table.iter(f"{TABLE}table-row"))
        for number, (row, other) in enumerate(zip(rows, twin.iter(f"{TABLE}table-row"), strict=False)):
            cells = list(_cells(row))
            filled = [column for column, cell in cells if len(cell)]
            for (column, cell), (_, new) in zip(cells, _cells(other), strict=False):
                if column >= len(columns) or not widths[column] or [*cell.itertext()] == [*new.itertext()]:
                    continue
                name = cell.get(f"{TABLE}style-name") or columns[column].get(f"{TABLE}default-cell-style-name", "")
                settings = readers[0].settings("table-cell", name)
                spanned = rows[number : number + whole_number(cell.get(f"{TABLE}number-rows-spanned"), 1)]
                if room := readers[0].cell_room(cell, settings, spanned, column, widths, filled):
                    sides = zip(readers, (cell, new), strict=True)
                    frames = (replace(reader.frame(it, *room, settings), is_cell=True) for reader, it in sides)
                    yield PagePair.of_frames(*frames)


class _Reader:
    def __init__(self, content: Element, styles: Element) -> None:
        self._shared = styles
        holders = [*styles.iterfind(f"{OFFICE}styles"), *content.iterfind(f"{OFFICE}automatic-styles")]
        self._styles = {
            (each.get(f"{STYLE}family", ""), each.get(f"{STYLE}name")): each
            for holder in holders
            for each in holder.iterchildren(f"{STYLE}style", f"{STYLE}default-style", f"{TEXT}list-style")
        }
        faces = (each for root in (styles, content) for each in root.iterfind(f"{OFFICE}font-face-decls/*"))
        self._families = {each.get(f"{STYLE}name"): each.get(f"{SVG}font-family", "") for each in faces}
        self.settings = cache(self._settings)

    def slide(self, page: Element) -> FramedPage:
        blocks, pictures = [], []
        for shape in _shapes(page):
            # Fontwork is stretched to its shape.
            if not (box := _box(shape)) or attribute(shape.find(f"{DRAW}enhanced-geometry"), "text-path") == "true":
                continue
            if (table := shape.find(f"{TABLE}table")) is not None:
                blocks += self._table(table, box)
            elif shape.find(f"{DRAW}object") is not None:
                pictures.append(middle_of(box))
            elif shape.find(f"{DRAW}image") is not None:
                pictures.append(box)
            elif (holder := next(shape.iterchildren(f"{DRAW}text-box"), shape)).find(f"{TEXT}*") is not None:
                settings = self._shape_settings(shape)
                area = _text_area(settings, is_text_box=holder is not shape)
                blocks.append(TextBlock([self.frame(holder, _within_outline(shape, box), area, settings)]))
        return FramedPage(blocks, self._page_box(page), pictures)

    def frame(self, holder: Element, box: Box, area: TextArea, settings: _Settings) -> TextFrame:
        paragraphs = holder.iter(f"{TEXT}p", f"{TEXT}h")
        holders = [it for it in paragraphs if next(it.iterancestors(holder.tag, f"{OFFICE}annotation")) is holder]
        own = [self._paragraph_settings(each, holder, settings) for each in holders]
        is_even = any(each.get(_EVEN_LINES) == "true" for each in own)
        found = [self._paragraph(*each) for each in zip(holders, own, strict=True)]
        return TextFrame(box, area, found, holders, line_height=1.2 if is_even else 0)

    def size(self, element: Element, family: str, name: str) -> float:
        """Return the height of a row or the width of a column, which is 0 where it is hidden."""
        is_shown = element.get(f"{TABLE}visibility", "visible") == "visible"
        return length(self.settings(family, element.get(f"{TABLE}style-name", "")).get(name)) if is_shown else 0

    def cell_room(
        self,
        cell: Element,
        settings: _Settings,
        rows: Sequence[Element],
        column: int,
        widths: Sequence[float],
        filled: Sequence[int],
    ) -> tuple[Box, TextArea] | None:
        """Return the room for the text of a sheet's cell, or None where it has no limit or is not shown."""
        height = sum(self.size(row, "table-row", "row-height") for row in rows)
        is_hidden = not rows or rows[0].get(f"{TABLE}visibility", "visible") != "visible"
        if is_hidden or settings.get("shrink-to-fit") == "true" or settings.get("rotation-angle", "0") != "0":
            return None
        span, insets = whole_number(cell.get(f"{TABLE}number-columns-spanned"), 1), Insets(1, 0, 1, 0)
        width, is_merged = sum(widths[column : column + span]), span > 1 or len(rows) > 1
        if settings.get("wrap-option") == "wrap":
            row = self.settings("table-row", rows[0].get(f"{TABLE}style-name", ""))
            grows = not height or (row.get("use-optimal-row-height") != "false" and len(rows) == 1)
            return Box(0, 0, width, height), TextArea(insets, autofit=Autofit.GROW if grows else Autofit.NONE)
        if not is_merged:
            # Text runs on into the empty cells beside it.
            side = _ALIGNMENTS.get(settings.get("text-align", ""))
            if side is None and column == filled[-1]:
                return None
            left = sum(widths[max([0, column - _FAR, *(at + 1 for at in filled if at < column)]) : column])
            right = sum(widths[column + 1 : min([column + _FAR, *(at for at in filled if at > column)])])
            width += 2 * min(left, right) if side == "centre" else left if side == "right" else right
        return Box(0, 0, width, 1e6), TextArea(insets, wraps=False)

    def _settings(self, family: str, name: str | None, with_defaults: bool = True) -> _Settings:
        lineage: list[Element] = []
        # A damaged file's styles may inherit in a circle.
        while name and (style := self._styles.get((family, name))) is not None and len(lineage) < 20:
            lineage.append(style)
            name = style.get(f"{STYLE}parent-style-name")
        if with_defaults and (usual := self._styles.get((family.replace("presentation", "graphic"), None))) is not None:
            lineage.append(usual)
        found: _Settings = {}
        for style in reversed(lineage):
            found = self._over(
                found, {local(k): str(v) for each in style.iterchildren("{*}*") for k, v in each.items()}
            )
        return found

    def _over(self, inherited: _Settings, own: _Settings) -> _Settings:
        merged = inherited | own
        if "font-name" in own and "font-family" not in own:
            merged["font-family"] = self._families.get(own["font-name"]) or own["font-name"]
        if (size := own.get("font-size", "")).endswith("%") and (base := length(inherited.get("font-size"))):
            merged["font-size"] = f"{base * decimal(size[:-1], 100) / 100:f}pt"
        return merged

    def _shape_settings(self, shape: Element) -> _Settings:
        name = shape.get(f"{PRESENTATION}style-name", "")
        settings = self.settings("presentation" if name else "graphic", name or shape.get(f"{DRAW}style-name"))
        text = self.settings("paragraph", shape.get(f"{DRAW}text-style-name"), False)
        return settings | {"style": name, _EVEN_LINES: text.get(_EVEN_LINES) or settings.get(_EVEN_LINES, "")}

    def _paragraph_settings(self, paragraph: Element, holder: Element, settings: _Settings) -> _Settings:
        lists = list(paragraph.iterancestors(f"{TEXT}list"))
        # Each level of an outline has a style of its own, named after the first level's.
        style = self._styles.get(("presentation", settings.get("style")))
        name = "" if style is None else style.get(f"{STYLE}parent-style-name") or settings["style"]
        if len(lists) > 1 and name.endswith("outline1"):
            settings = settings | self.settings("presentation", f"{name[:-1]}{len(lists)}")
        settings = self._over(settings, self.settings("paragraph", paragraph.get(f"{TEXT}style-name"), False))
        list_style = self._styles.get(("", lists[-1].get(f"{TEXT}style-name", ""))) if lists else None
        for level in () if list_style is None else list_style.iterfind(f"*[@{TEXT}level='{len(lists)}']/*"):
            indent = length(attribute(level, "space-before")) + length(attribute(level, "min-label-width"))
            if indent and not length(settings.get("margin-left")):
                settings = settings | {"margin-left": f"{indent:f}pt", "text-indent": ""}
        return settings | {"bullet": "•" if lists else ""}

    def _paragraph(self, paragraph: Element, settings: _Settings) -> SetParagraph:
        height = settings.get("line-height", "")
        spacing = Spacing(0, length(height)) if length(height) else Spacing(decimal(height.rstrip("%"), 100) / 100)
        left, before, right, after = (length(settings.get(f"margin-{side}")) for side in _SIDES)
        layout = ParagraphLayout(
            alignment=_ALIGNMENTS.get(settings.get("text-align", ""), "left"),
            margin_left=left,
            margin_right=right,
            indent=length(settings.get("text-indent")),
            line_spacing=spacing,
            before=Spacing(points=before),
            after=Spacing(points=after),
            bullet=settings["bullet"] if left else "",
        )
        return SetParagraph(layout, tuple(self._runs(paragraph, settings)) or (TextRun("", _font(settings)),))

    def _runs(self, parent: Element, settings: _Settings) -> Iterator[TextRun]:
        font = _font(settings)
        if parent.text:
            yield TextRun(re.sub(r"[ \t\r\n]+", " ", parent.text), font)
        for each in parent:
            if each.tag == f"{TEXT}s":
                yield TextRun(" " * min(whole_number(each.get(f"{TEXT}c"), 1), 1000), font)
            elif each.tag in _CHARACTERS:
                yield TextRun(_CHARACTERS[each.tag], font)
            elif str(each.tag).startswith(TEXT):
                own = self.settings("text", each.get(f"{TEXT}style-name"), False)
                yield from self._runs(each, self._over(settings, own))
            if each.tail:
                yield TextRun(re.sub(r"[ \t\r\n]+", " ", each.tail), font)

    def _table(self, table: Element, box: Box) -> list[TextBlock]:
        widths = (self.size(each, "table-column", "column-width") for each in _columns(table))
        xs, rows, frames = [*accumulate(widths, initial=0.0)], table.findall(f"{TABLE}table-row"), []
        for number, row in enumerate(rows):
            for column, cell in _cells(row):
                right = min(column + whole_number(cell.get(f"{TABLE}number-columns-spanned"), 1), len(xs) - 1)
                if cell.tag != f"{TABLE}table-cell" or right <= column:
                    continue
                name = cell.get(f"{TABLE}style-name") or row.get(f"{TABLE}default-cell-style-name")
                settings = self.settings("graphic", "standard") | self.settings("table-cell", name)
                frame = self.frame(cell, Box(0, 0, xs[right] - xs[column], 0), TextArea(_padding(settings)), settings)
                last = min(number + whole_number(cell.get(f"{TABLE}number-rows-spanned"), 1), len(rows))
                frames.append(replace(frame, rows=range(number, last)))
        return [TextBlock(frames, box, [self.size(row, "table-row", "row-height") for row in rows])] if frames else []

    def _page_box(self, page: Element) -> Box | None:
        for master in self._shared.iter(f"{STYLE}master-page"):
            for layout in self._shared.iterfind(f"{OFFICE}automatic-styles/{STYLE}page-layout/*[@{FO}page-width]"):
                is_its = next(layout.iterancestors()).get(f"{STYLE}name") == master.get(f"{STYLE}page-layout-name")
                if is_its and master.get(f"{STYLE}name") == page.get(f"{DRAW}master-page-name"):
                    return Box(0, 0, length(layout.get(f"{FO}page-width")), length(layout.get(f"{FO}page-height")))
        return None


def _shapes(group: Element) -> Iterator[Element]:
    for each in group.iterchildren(f"{DRAW}*"):
        if each.tag in (f"{DRAW}g", f"{DRAW}a"):
            yield from _shapes(each)
        elif each.get(f"{PRESENTATION}placeholder") != "true":
            yield each


def _box(shape: Element) -> Box | None:
    left, top, width, height = (length(shape.get(SVG + name)) for name in ("x", "y", "width", "height"))
    if not (width and height):
        return None
    if not (turned := _TRANSFORM.search(shape.get(f"{DRAW}transform", ""))):
        return Box(left, top, width, height)
    # It is turned anticlockwise about its top left corner, and then moved.
    angle = -decimal(turned[1], 0)
    x = length(turned[2]) + (width * math.cos(angle) - height * math.sin(angle)) / 2
    y = length(turned[3]) + (width * math.sin(angle) + height * math.cos(angle)) / 2
    return Box(x - width / 2, y - height / 2, width, height, math.degrees(angle) % 360)


def _within_outline(shape: Element, box: Box) -> Box:
    outline = attribute(shape.find(f"{DRAW}enhanced-geometry"), "type").removeprefix("ooxml-")
    share = {"ellipse": 0.1464, "diamond": 0.25}.get(outline, 0)
    return box.within(Insets(*[box.width * share, box.height * share] * 2))


def _padding(settings: _Settings) -> Insets:
    return Insets(*(length(settings.get(f"padding-{side}") or settings.get("padding")) for side in _SIDES))


def _text_area(settings: _Settings, *, is_text_box: bool) -> TextArea:
    autofit = Autofit.NONE
    if settings.get("shrink-to-fit") == "true" or settings.get("fit-to-size", "false") != "false":
        autofit = Autofit.SHRINK
    elif settings.get("auto-grow-height", str(is_text_box).lower()) == "true":
        autofit = Autofit.GROW
    wraps = settings.get("auto-grow-width") != "true" if is_text_box else settings.get("wrap-option") != "no-wrap"
    return TextArea(_padding(settings), settings.get("textarea-vertical-align", "top"), wraps, autofit)


def _font(settings: _Settings) -> RunFont:
    return RunFont(
        settings.get("font-family", "").partition(",")[0].strip("'\" "),
        length(settings.get("font-size"), 18),
        settings.get("font-weight") == "bold" or decimal(settings.get("font-weight"), 400) > 500,
        settings.get("font-style") in ("italic", "oblique"),
        capitals=settings.get("text-transform") == "uppercase",
        letter_spacing=length(settings.get("letter-spacing")),
    )


def _columns(table: Element) -> list[Element]:
    found: list[Element] = []
    for each in table.iter(f"{TABLE}table-column"):
        found += [each] * min(whole_number(each.get(f"{TABLE}number-columns-repeated"), 1), LAST_COLUMN - len(found))
    return found


def _cells(row: Element) -> Iterator[tuple[int, Element]]:
    column = 0
    for cell in row.iterchildren(*_CELLS):
        yield column, cell
        column += whole_number(cell.get(f"{TABLE}number-columns-repeated"), 1)
