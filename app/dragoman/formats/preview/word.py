"""A Word document as blocks: one long page, with its headers above, and its footers, notes and comments below."""

from collections.abc import Iterator
from itertools import count

from dragoman.formats.elements import attribute, relationship_id, whole_number
from dragoman.formats.measures import number_in
from dragoman.formats.ooxml.package import OfficePackage
from dragoman.formats.preview.blocks import (
    MISSING,
    Block,
    Caption,
    CellBlock,
    CellRow,
    CharacterStyle,
    Frame,
    Pages,
    ParagraphBlock,
    Stroke,
    StyledText,
    TableBlock,
)
from dragoman.formats.preview.colours import OfficeTheme
from dragoman.formats.preview.css import SIDES, colour, declarations, length
from dragoman.formats.preview.lists import bullet, numeral
from dragoman.formats.preview.shapes import ShapeReader, description_of, emu
from dragoman.formats.preview.word_styles import WordFormatting
from dragoman.text.markup import Element, local, namespace, text_of
from dragoman_messages.message import Message

_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "\u2011"}
_UNSEEN = {
    "",
    "pPr",
    "rPr",
    "del",
    "moveFrom",
    "sdtPr",
    "sdtEndPr",
    "tcPr",
    "trPr",
    "tblPr",
    "sectPr",
    "rt",
    "Fallback",
}
_VML_SHAPES = {"shape", "rect", "roundrect", "oval"}
_PADDING = 36


def word_pages(package: OfficePackage) -> Pages:
    return _WordReader(package).pages()


class _WordReader:
    def __init__(self, package: OfficePackage) -> None:
        self._package = package
        self._part = self._main = package.main_part("document", "Word")
        self._w = w = namespace(package.root(self._main))
        styles, numbering = (next(map(package.root, self._related(kind)), None) for kind in ("styles", "numbering"))
        self._theme = OfficeTheme(package, self._main)
        self._formats = WordFormatting(styles, numbering, self._theme, w)
        self._notes: dict[str, dict[str, str]] = {"footnote": {}, "endnote": {}}  # each one's mark, by its id
        self._mark = ""  # of the note that is being read
        self._fields: list[bool] = []  # for each open field, whether its instruction is being read
        section, points = next(package.root(self._main).iter(w + "sectPr"), None), self._formats.points
        size, margins = (None if section is None else section.find(w + name) for name in ("pgSz", "pgMar"))
        self._margin = points(margins, "left") or 72
        self._width = max((points(size, "w") or 595) - self._margin - (points(margins, "right") or 72), 144)

    def pages(self) -> Pages:
        blocks: list[Block] = []
        for caption, stories in (
            (Message("preview.headers"), self._related("header")),
            ("", [self._main]),
            (Message("preview.footers"), self._related("footer")),
            (Message("preview.footnotes"), self._related("footnotes", "endnotes")),
            (Message("preview.comments"), self._related("comments")),
        ):
            found = [block for part in stories for block in self._story(part)]
            if any(not isinstance(each, ParagraphBlock) or each.items for each in found):
                blocks += [Caption(caption), *found]
        return Pages(blocks, width=self._width + 2 * _PADDING)

    def _related(self, *kinds: str) -> list[str]:
        return self._package.related(self._main, *kinds)

    def _story(self, part: str) -> Iterator[Block]:
        self._part, self._fields, root = part, [], self._package.root(part)
        if (marks := self._notes.get(local(root.tag)[:-1])) is None:
            yield from self._blocks(root)
            return
        for note in root:
            if (mark := marks.get(attribute(note, "id"))) is not None:
                self._mark = mark
                yield from self._blocks(note)

    def _blocks(self, parent: Element, table_styles: tuple[Element, ...] = ()) -> list[Block]:
        blocks: list[Block] = []
        previous: tuple[str, ParagraphBlock] | None = None
        drop_cap = ""
        for element in self._children(parent, "p", "tbl"):
            if local(element.tag) == "tbl":
                blocks.append(self._table(element))
                previous = None
                continue
            own = element.find(self._w + "pPr")
            found = self._formats.of_paragraph(own, table_styles)
            block = ParagraphBlock([], found.paragraph, found.characters)
            breaks = self._read_line(element, block)
            if own is not None and attribute(own.find(self._w + "framePr"), "dropCap") in ("drop", "margin"):
                drop_cap = "".join(each.text for each in block.items if isinstance(each, StyledText))
                continue
            if drop_cap and block.items and isinstance(first := block.items[0], StyledText):
                block.items[0], drop_cap = first._replace(text=drop_cap + first.text), ""
            if label := self._formats.next_label(found):
                block.label = [label]
            name = self._formats.value(own, "pStyle")
            if found.keeps_close and previous and previous[0] == name:
                previous[1].style, block.style = previous[1].style._replace(after=0), block.style._replace(before=0)
            previous = name, block
            blocks += [block, Caption()] if breaks and parent is self._package.root(self._main) else [block]
        return blocks

    def _children(self, parent: Element, *names: str) -> Iterator[Element]:
        """Yield the children with these names, also from inside controls and tracked insertions."""
        for element in parent:
            if (name := local(element.tag)) in names:
                yield element
            elif name not in _UNSEEN:
                yield from self._children(element, *names)

    def _read_line(self, parent: Element, block: ParagraphBlock) -> bool:
        """Add what a paragraph shows to its block. Return whether it has a page break."""
        breaks = False
        for run in self._children(parent, "r", "oMath"):
            if local(run.tag) == "oMath":
                formula = "".join(map(text_of, run.iter("{*}t")))
                block.items.append(StyledText(formula, block.characters._replace(italic=True)))
            else:
                breaks |= self._read_run(run, block)
        return breaks

    def _read_run(self, run: Element, block: ParagraphBlock) -> bool:
        style, breaks = block.characters, False
        for element in run:
            name, text = local(element.tag), ""
            if name == "rPr":
                style = self._formats.of_run(element, block.characters)
            elif name == "fldChar":
                role = attribute(element, "fldCharType")
                self._fields = [*self._fields, True] if role == "begin" else self._fields[:-1]
                self._fields += [False] if role == "separate" else []
            elif style.hidden or (name != "t" and True in self._fields):
                continue
            elif name == "t":
                text = (element.text or "").replace("\n", " ")
            elif name == "br" and attribute(element, "type") == "page":
                breaks = True
            elif name in _CHARACTERS:
                text = _CHARACTERS[name]
            elif name == "sym":
                text = bullet("\uf000")
            elif name == "ruby":
                self._read_line(element, block)
            elif name in ("footnoteReference", "endnoteReference", "footnoteRef", "endnoteRef"):
                block.items.append(StyledText(self._note_mark(name, element), style._replace(raised=1)))
            elif name in ("drawing", "pict", "object", "AlternateContent"):
                block.items += self._frames(element)
            if text:
                block.items.append(StyledText(text, style))
        return breaks

    def _note_mark(self, name: str, element: Element) -> str:
        if name.endswith("Ref"):
            return self._mark
        marks = self._notes[name.removesuffix("Reference")]
        is_own = attribute(element, "customMarkFollows") in ("1", "true", "on")
        mark = "" if is_own else numeral(len(marks) + 1, "i" if name.startswith("end") else "1")
        return marks.setdefault(attribute(element, "id"), mark)

    def _box_text(self, box: Element) -> list[Block]:
        fields, self._fields = self._fields, []
        blocks = self._blocks(box)
        self._fields = fields
        return blocks

    def _frames(self, graphic: Element) -> Iterator[Frame]:
        shapes = ShapeReader(self._theme, self._main, self._part, self._box_text)
        for holder in self._children(graphic, "inline", "anchor", *_VML_SHAPES):
            if local(holder.tag) in _VML_SHAPES:
                yield self._vml_frame(holder)
                continue
            extent = holder.find("{*}extent")
            frame = shapes.graphic(holder, emu(extent, "cx"), emu(extent, "cy"))
            frame.description += description_of(holder.find("{*}docPr"))
            is_blank = not (frame.blocks or frame.children or frame.picture or frame.description)
            if is_blank and holder.get("behindDoc") in ("1", "true"):
                continue  # a page's background, which would only push the text down here
            if local(holder.tag) == "anchor":
                frame.floats = True
                frame.x, frame.y = self._left(holder, frame.width), _offset(holder.find("{*}positionV"))
            yield frame

    def _left(self, anchor: Element, width: float) -> float:
        position = anchor.find("{*}positionH")
        if position is not None and (side := position.findtext(".//{*}align")):
            return (self._width - width) * {"center": 0.5, "right": 1, "outside": 1}.get(side, 0)
        return _offset(position) - (self._margin if attribute(position, "relativeFrom") == "page" else 0)

    def _vml_frame(self, shape: Element) -> Frame:
        """Read a picture or a text box as Word 2003 wrote them. One inside a group has no size of its own in points."""
        style = declarations(shape.get("style", ""))
        is_grouped = local(next(shape.iterancestors()).tag) == "group"
        width, height = (0 if is_grouped else length(style.get(name, "")) or 0 for name in ("width", "height"))
        frame = Frame(width or self._width, height, description=shape.get("alt", "") + shape.get("title", ""))
        if style.get("position") == "absolute":
            frame.floats = not is_grouped
            frame.x, frame.y = (length(style.get(name, "")) or 0 for name in ("margin-left", "margin-top"))
        if (image := shape.find("{*}imagedata")) is not None:
            found = self._package.relationships(self._part).get(relationship_id(image))
            frame.picture = found.part if found else MISSING
        elif (box := shape.find("{*}textbox/{*}txbxContent")) is not None:
            frame.blocks, frame.insets, frame.grows = self._box_text(box), (7, 4, 7, 4), True
            frame.fill = "" if shape.get("filled") in ("f", "false") else colour(shape.get("fillcolor", ""))
            frame.stroke = None if shape.get("stroked") in ("f", "false") else Stroke()
        elif (art := shape.find("{*}textpath[@string]")) is not None:
            style_of_art = CharacterStyle(size=24, colour="#a0a0a0")
            frame.blocks, frame.height = [ParagraphBlock([StyledText(art.get("string", ""), style_of_art)])], 0
        return frame

    def _table(self, table: Element) -> TableBlock:
        w, formats = self._w, self._formats
        styles = formats.ancestry(formats.value(table, "tblPr", "tblStyle"), "table")
        borders = formats.borders(
            each for holder in (*styles, table) for each in holder.iterfind(f"{w}tblPr/{w}tblBorders")
        )
        widths = [formats.points(each, "w") or 0 for each in table.iterfind(f"{w}tblGrid/{w}gridCol")]
        lines, rows = list(self._children(table, "tr")), list[CellRow]()
        above: dict[int, CellBlock] = {}
        look = table.find(f"{w}tblPr/{w}tblLook")
        for at, line in enumerate(lines):
            cells, column = [], min(whole_number(formats.value(line, "trPr", "gridBefore"), 0), 63)
            for element in self._children(line, "tc"):
                span = min(whole_number(formats.value(element, "tcPr", "gridSpan"), 1), 63) or 1
                merge = element.find(f"{w}tcPr/{w}vMerge")
                if merge is not None and merge.get(w + "val") != "restart" and column in above:
                    above[column].rows += 1
                else:
                    edges = column == 0, at == 0, column + span >= len(widths), at == len(lines) - 1
                    layers = (*styles, *_conditional(styles, _conditions(look, at, edges)))
                    cells.append(self._cell(element, column, span, layers, borders, edges))
                    above[column] = cells[-1]
                column += span
            widths += [0] * (column - len(widths))
            rows.append(CellRow(cells, formats.points(line.find(f"{w}trPr/{w}trHeight"), "val") or 0))
        is_mirrored = table.find(f"{w}tblPr/{w}bidiVisual") is not None
        return TableBlock([each if each > 0 else self._width / len(widths) for each in widths], rows, is_mirrored)

    def _cell(
        self,
        element: Element,
        column: int,
        span: int,
        styles: tuple[Element, ...],
        of_table: dict[str, Stroke | None],
        edges: tuple[bool, ...],
    ) -> CellBlock:
        w, formats = self._w, self._formats
        cell = CellBlock(column, self._blocks(element, styles), span)
        layers = [each for holder in (*styles, element) for each in holder.iterchildren(w + "tcPr")]
        own = formats.borders(each for layer in layers for each in layer.iterchildren(w + "tcBorders"))
        left, top, right, bottom = (
            own.get(side, of_table.get(side if is_edge else ("insideV", "insideH")[at % 2]))
            for at, side, is_edge in zip(count(), SIDES, edges)
        )
        cell.borders = left, top, right, bottom
        for layer in layers:
            cell.fill = next(map(formats.fill, layer.iterchildren(w + "shd")), cell.fill)
            cell.anchor = {"top": 0, "center": 0.5, "bottom": 1}.get(formats.value(layer, "vAlign"), cell.anchor)
        return cell


def _offset(position: Element | None) -> float:
    return 0 if position is None else number_in(position.findtext(".//{*}posOffset"), per=12700)


def _conditions(look: Element | None, row: int, edges: tuple[bool, ...]) -> list[str]:
    """Return the names of the parts of a table's style that apply to a cell, the weakest first."""
    code = attribute(look, "val")
    bits = int(code, 16) if code and set(code) <= set("0123456789abcdefABCDEF") else 0x4A0
    has_heading = bool(bits & 0x20)
    wanted = {
        ("band1Horz", "band2Horz")[(row + has_heading) % 2]: not bits & 0x200 and not (has_heading and edges[1]),
        "firstCol": bits & 0x80 and edges[0],
        "lastCol": bits & 0x100 and edges[2],
        "firstRow": has_heading and edges[1],
        "lastRow": bits & 0x40 and edges[3],
    }
    return [name for name, applies in wanted.items() if applies]


def _conditional(styles: list[Element], names: list[str]) -> Iterator[Element]:
    for name in names:
        for style in styles:
            yield from (each for each in style.iterchildren("{*}tblStylePr") if attribute(each, "type") == name)
