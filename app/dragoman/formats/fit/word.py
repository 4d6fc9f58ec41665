"""The frames of a Word document that cannot grow: text boxes of a fixed size, and rows of an exact height."""

import re
from collections.abc import Iterable, Iterator, Sequence

from dragoman.formats.elements import attribute, is_inside, whole_number
from dragoman.formats.fit.pages import PagePair, TextFrame
from dragoman.formats.measures import decimal, length
from dragoman.formats.ooxml.package import OfficePackage
from dragoman.formats.ooxml.slide_geometry import drawn_box, text_area_of, within_outline
from dragoman.formats.text_frames import Box, Insets, ParagraphLayout, RunFont, SetParagraph, Spacing, TextArea, TextRun
from dragoman.text.markup import Element, local, namespace, text_of

_STORIES = ("header", "footer", "footnotes", "endnotes")
_FIXED = re.compile(rb"""txbxContent|hRule\s*=\s*["']exact""")
_CHARACTERS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "\u2011", "softHyphen": "\xad"}
_OFF = ("0", "false", "off")
_TWIPS = 20  # to a point


def may_have_fixed_frames(package: OfficePackage, main: str) -> bool:
    """Tell quickly whether a document is worth measuring, as most have no such frames."""
    return any(_FIXED.search(package.archive.read(part)) for part in (main, *package.related(main, *_STORIES)))


def fixed_pairs(source: OfficePackage, target: OfficePackage, main: str) -> Iterator[PagePair]:
    readers = _Frames(source, main), _Frames(target, main)
    for part in (main, *source.related(main, *_STORIES)):
        before, after = (
            dict(_named(side.of(package.root(part)))) for side, package in zip(readers, (source, target), strict=True)
        )
        yield from (PagePair.of_frames(frame, after[name]) for name, frame in before.items() if name in after)


def _named(frames: Iterable[tuple[str, TextFrame]]) -> Iterator[tuple[tuple[str, int], TextFrame]]:
    """Number the frames of each drawing, as a translation may put the drawings of a paragraph in another order."""
    counts: dict[str, int] = {}
    for drawing, frame in frames:
        counts[drawing] = counts.get(drawing, 0) + 1
        yield (drawing, counts[drawing]), frame


class _Frames:
    def __init__(self, package: OfficePackage, main: str) -> None:
        w = self._w = namespace(package.root(main))
        roots = [package.root(part) for part in package.related(main, "styles")]
        styles = [style for root in roots for style in root.iterfind(w + "style")]
        self._styles = {attribute(style, "styleId"): style for style in styles}
        defaults = (style for style in styles if attribute(style, "default") in ("1", "true"))
        self._usual = {attribute(style, "type"): attribute(style, "styleId") for style in defaults}
        self._defaults = [each for root in roots for each in root.iterfind(f"{w}docDefaults/*")]
        themes = [package.root(part) for part in package.related(main, "theme")]
        fonts = (each for theme in themes for each in theme.iterfind("{*}themeElements/{*}fontScheme/*/{*}latin"))
        self._theme_fonts = {local(next(it.iterancestors()).tag)[:5]: it.get("typeface", "") for it in fonts}

    def of(self, root: Element) -> Iterator[tuple[str, TextFrame]]:
        """Yield a part's frames, each with the id of its drawing."""
        w = self._w
        for each in root.iter(w + "txbxContent", w + "trHeight"):
            if is_inside(each, "{*}Fallback"):
                continue
            drawing = next(
                (found.get("id", "") for up in each.iterancestors(w + "drawing") for found in up.iter("{*}docPr")), ""
            )
            if each.tag == w + "trHeight":
                frames = self._cells(each) if attribute(each, "hRule") == "exact" else ()
                yield from ((drawing, frame) for frame in frames)
            elif (room := _text_box(each)) and each.find(w + "tbl") is None:
                yield drawing, self._frame(each, *room)

    def _cells(self, height: Element) -> Iterator[TextFrame]:
        w, row = self._w, next(height.iterancestors(self._w + "tr"), height)
        table = next(row.iterancestors(w + "tbl"), row)
        style = self._lineage(attribute(table.find(f"{w}tblPr/{w}tblStyle"), "val") or self._usual.get("table", ""))
        grid = [_twips(attribute(each, "w")) for each in table.iterfind(f"{w}tblGrid/{w}gridCol")]
        column = whole_number(self._stated([row], "trPr/gridBefore"), 0)
        for cell in row.iterchildren(w + "tc"):
            span = whole_number(self._stated([cell], "tcPr/gridSpan"), 1)
            width, column = sum(grid[column : column + span]), column + span
            # A cell that is merged downwards has the room of several rows.
            if not width or cell.find(f"{w}tcPr/{w}vMerge") is not None or cell.find(w + "tbl") is not None:
                continue
            margins = (
                self._stated([cell], f"tcPr/tcMar/{side}", "w")
                or self._stated([table, *style], f"tblPr/tblCellMar/{side}", "w")
                for side in ("left", "top", "right", "bottom")
            )
            is_vertical = self._stated([cell], "tcPr/textDirection") in ("btLr", "tbRl")
            area = TextArea(Insets(*map(_twips, margins)), is_vertical=is_vertical)
            yield self._frame(cell, Box(0, 0, width, _twips(attribute(height, "val"))), area, style)

    def _frame(self, holder: Element, box: Box, area: TextArea, table_style: Sequence[Element] = ()) -> TextFrame:
        w = self._w
        holders = [each for each in holder.iter(w + "p") if next(each.iterancestors(holder.tag, w + "p")) is holder]
        paragraphs = [self._paragraph(each, table_style) for each in holders]
        return TextFrame(box, area, paragraphs, holders, is_cell=holder.tag == w + "tc")

    def _paragraph(self, paragraph: Element, table_style: Sequence[Element]) -> SetParagraph:
        w = self._w
        own = self._stated([paragraph], "pPr/pStyle") or self._usual.get("paragraph", "")
        styles = [*self._lineage(own), *table_style, *self._defaults]
        chain, runs = [paragraph, *styles], []
        for run in paragraph.iter(w + "r"):
            text = "".join(text_of(it) if it.tag == w + "t" else _CHARACTERS.get(local(it.tag), "") for it in run)
            layers = [run, *self._lineage(self._stated([run], "rPr/rStyle")), *styles]
            if text and next(run.iterancestors(w + "p")) is paragraph and not self._is_on(layers, "rPr/vanish"):
                runs.append(TextRun(text, self._font(layers)))
        line, rule = (self._stated(chain, "pPr/spacing", name) for name in ("line", "lineRule"))
        spacing = Spacing(lines=decimal(line, 240) / 240)
        if rule in ("exact", "atLeast"):
            spacing = Spacing(float(rule == "atLeast"), _twips(line))
        left, right, first, hanging = (
            _twips(self._stated(chain, "pPr/ind", name)) for name in ("left", "right", "firstLine", "hanging")
        )
        is_close = self._is_on(chain, "pPr/contextualSpacing")
        before, after = (
            0 if is_close else _twips(self._stated(chain, "pPr/spacing", it)) for it in ("before", "after")
        )
        layout = ParagraphLayout(
            margin_left=left, margin_right=right, indent=first - hanging, line_spacing=spacing,
            before=Spacing(0, before), after=Spacing(0, after), tab_width=36,
        )  # fmt: skip
        return SetParagraph(
            layout, tuple(runs) or (TextRun("", self._font([*paragraph.iterfind(w + "pPr"), *styles])),)
        )

    def _font(self, chain: Sequence[Element]) -> RunFont:
        named = (each for layer in chain for each in layer.iterfind(f"{self._w}rPr/{self._w}rFonts"))
        families = (self._theme_fonts.get(attribute(it, "asciiTheme")[:5]) or attribute(it, "ascii") for it in named)
        return RunFont(
            next(filter(None, families), "Times New Roman"),
            decimal(self._stated(chain, "rPr/sz"), 20) / 2,
            self._is_on(chain, "rPr/b"),
            self._is_on(chain, "rPr/i"),
            capitals=self._is_on(chain, "rPr/caps"),
            letter_spacing=_twips(self._stated(chain, "rPr/spacing")),
        )

    def _lineage(self, style_id: str) -> list[Element]:
        found: dict[str, Element] = {}
        while style_id in self._styles and style_id not in found:
            found[style_id] = self._styles[style_id]
            style_id = self._stated([found[style_id]], "basedOn")
        return list(found.values())

    def _found(self, chain: Iterable[Element], path: str) -> Iterator[Element]:
        path = self._w + path.replace("/", "/" + self._w)
        return (each for layer in chain for each in layer.iterfind(path))

    def _stated(self, chain: Iterable[Element], path: str, name: str = "val") -> str:
        """Return an attribute of the element at this path, from the nearest layer that has it."""
        return next(filter(None, (each.get(self._w + name) for each in self._found(chain, path))), "")

    def _is_on(self, chain: Iterable[Element], path: str) -> bool:
        return next((each.get(self._w + "val") not in _OFF for each in self._found(chain, path)), False)


def _text_box(content: Element) -> tuple[Box, TextArea] | None:
    """Return the room of a text box, or None if it grows or its text flows on into another."""
    holder = next(content.iterancestors())
    shape = next(holder.iterancestors(), holder)
    if local(holder.tag) == "txbx":
        box = drawn_box(shape, [shape])
        if not box or holder.get("id"):
            return None
        area = text_area_of(shape.findall("{*}bodyPr"))
        # Word has no shrinking of text, and widens a box that does not wrap.
        is_fixed = area.wraps and shape.find("{*}bodyPr/{*}spAutoFit") is None
        return (within_outline(box, [shape]), TextArea(area.insets, is_vertical=area.is_vertical)) if is_fixed else None
    style = dict(re.findall(r"([\w-]+)\s*:\s*([^;]*)", f"{shape.get('style', '')};{holder.get('style', '')}"))
    width, height = length(style.get("width")), length(style.get("height"))
    if not (width and height) or style.keys() & {"mso-fit-shape-to-text", "mso-next-textbox", "layout-flow"}:
        return None
    stated = [*holder.get("inset", "").split(","), "", "", ""]
    insets = (
        0 if text.strip() == "0" else length(text, usual) for text, usual in zip(stated, (7.2, 3.6) * 2, strict=False)
    )
    return Box(0, 0, width, height), TextArea(Insets(*insets))


def _twips(text: str) -> float:
    return length(text, decimal(text, 0) / _TWIPS)
