"""HTML and Markdown as blocks. Nothing that a page points to is opened, and none of its scripts is run."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from lxml import etree
from markdown_it import MarkdownIt
from mdit_py_plugins.admon import admon_plugin
from mdit_py_plugins.deflist import deflist_plugin
from mdit_py_plugins.footnote import footnote_plugin

from dragoman.formats.elements import whole_number
from dragoman.formats.preview import css
from dragoman.formats.preview.blocks import (
    GREY,
    MISSING,
    MONOSPACE,
    Block,
    Caption,
    CellBlock,
    CellRow,
    CharacterStyle,
    Frame,
    InlineItem,
    Pages,
    ParagraphBlock,
    ParagraphStyle,
    Stroke,
    StyledText,
    TableBlock,
)
from dragoman.formats.preview.lists import numeral
from dragoman.formats.preview.markers import unmarked
from dragoman.formats.textual.markdown_dialects import FRONT_MATTER
from dragoman.text.decoding import decode
from dragoman.text.markup import Element, text_of

_WIDTH = 548
_MOST_COLUMNS = 64
_BLOCKS = set(
    "address article aside blockquote body caption center dd details div dl dt fieldset figcaption figure footer form "
    "h1 h2 h3 h4 h5 h6 header hr html legend li main menu nav ol p pre section summary td th tr ul".split()
)
_UNSEEN = {"head", "script", "style", "template", "iframe", "rt", "rp", "datalist"}
_SPACES = re.compile(r"[ \t\r\n\f]+")
# What a browser does where the page says nothing.
_USUAL = {
    name: css.declarations(properties)
    for names, properties in {
        "b strong dt summary legend": "font-weight: bold",
        "th": "font-weight: bold; text-align: center",
        "i em cite dfn var address": "font-style: italic",
        "u ins": "text-decoration: underline",
        "s strike del": "text-decoration: line-through",
        "code kbd samp tt": f"font-family: {MONOSPACE}; font-size: 90%",
        "pre": f"font-family: {MONOSPACE}; font-size: 90%; white-space: pre; margin: 1em 0",
        "sup": "vertical-align: super",
        "sub": "vertical-align: sub",
        "small": "font-size: smaller",
        "big": "font-size: larger",
        "mark": "background: yellow",
        "button select textarea": "background: #e8eaee",
        "center caption": "text-align: center",
        "p dl figure": "margin: 0.8em 0",
        "ul ol menu": "margin: 0.5em 0 0.5em 26pt",
        "blockquote": "margin: 0.8em 26pt",
        "dd": "margin-left: 26pt",
        "hr": f"margin: 0.5em 0; border-bottom: 1px solid {GREY}; font-size: 2pt",
        **{
            f"h{level}": f"font-weight: bold; font-size: {size}em; margin: 0.7em 0 0.4em"
            for level, size in enumerate((2, 1.5, 1.17, 1, 0.9, 0.8), 1)
        },
    }.items()
    for name in names.split()
}  # fmt: skip
_OF_MARKDOWN = f"th, td {{border: 1px solid {GREY}}} code {{background: #eef0f3}} pre {{background: #eef0f3}}"


class _Setting(NamedTuple):
    """What an element passes on to those inside it."""

    characters: CharacterStyle
    paragraph: ParagraphStyle
    keeps_spaces: bool = False


@dataclass
class _Flow:
    """Blocks that are being collected."""

    blocks: list[Block] = field(default_factory=list)
    line: ParagraphBlock | None = None  # that text goes on in
    space: float = 0  # before the next block; margins that meet become one
    label: list[InlineItem] = field(default_factory=list)  # for the next block
    after_space: bool = True

    def add(self, item: InlineItem, setting: _Setting) -> None:
        if self.line is None:
            style = setting.paragraph._replace(before=self.space, first=-18 if self.label else 0)
            self.line = ParagraphBlock([], style, setting.characters, self.label)
            self.blocks.append(self.line)
            self.space, self.label = 0, []
        self.line.items.append(item)
        self.after_space = False

    def add_text(self, text: str | None, setting: _Setting) -> None:
        if text and not setting.keeps_spaces:
            text = _SPACES.sub(" ", text)
            text = text.lstrip(" ") if self.after_space else text
        if text:
            self.add(StyledText(text, setting.characters), setting)
            self.after_space = text.endswith(" ")

    def end_line(self, space: float = 0) -> None:
        if self.line and isinstance(last := self.line.items[-1], StyledText):
            self.line.items[-1] = last._replace(text=last.text.removesuffix("\n"))
        self.line, self.space, self.after_space = None, max(self.space, space), True


def html_pages(data: bytes, *, is_right_to_left: bool) -> Pages:
    return _pages(decode(data).text, "", is_right_to_left)


def markdown_pages(data: bytes, *, is_right_to_left: bool) -> Pages:
    text = re.sub(r"\r*\n|\r", "\n", decode(data).text)
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    parser.use(footnote_plugin).use(admon_plugin).use(deflist_plugin)
    front_matter = FRONT_MATTER.match(text)
    return _pages(parser.render(text[front_matter.end() if front_matter else 0 :]), _OF_MARKDOWN, is_right_to_left)


def _pages(text: str, sheet: str, is_right_to_left: bool) -> Pages:
    # XHTML may close these at once, and an HTML parser would take all that follows for their content.
    text = re.sub(r"(?i)<(script|title|textarea|style|iframe)\b[^<>]*/>", "", text)
    parser = etree.HTMLParser(encoding="utf-8", no_network=True, remove_comments=True, remove_pis=True)
    root = etree.fromstring(text.encode(errors="replace") + b"<p>", parser)
    reader, flow = _PageReader(css.CssRules([sheet, *map(text_of, root.iter("style"))])), _Flow()
    setting = _Setting(CharacterStyle(size=11), ParagraphStyle(is_right_to_left=is_right_to_left))
    for title in root.iterfind("head/title"):
        flow.add_text(text_of(title), setting._replace(characters=CharacterStyle(size=10, italic=True)))
        flow.end_line()
        flow.blocks.append(Caption())
    reader.read(root, flow, setting)
    return Pages(flow.blocks, width=_WIDTH + 72)


class _PageReader:
    def __init__(self, rules: css.CssRules) -> None:
        self._rules = rules
        self._counts: dict[Element | None, int] = {}  # how many items each list has had

    def read(self, element: Element, flow: _Flow, outer: _Setting) -> None:
        if not isinstance(element.tag, str) or element.tag in _UNSEEN:
            return
        properties = self._properties(element)
        if properties.get("display") == "none" or "hidden" in element.attrib:
            return
        is_block = element.tag in _BLOCKS and properties.get("display") not in ("inline", "inline-block")
        setting = _inside(outer, properties, is_block=is_block or element.tag == "table")
        if element.tag == "table":
            self._add_table(element, flow, setting)
        elif element.tag == "br":
            flow.add(StyledText("\n", setting.characters), setting)
            flow.after_space = True
        elif element.tag in ("img", "input"):
            flow.add(_replaced(element, properties, setting), setting)
        elif is_block:
            _, top, _, bottom = _margins(properties, setting.characters.size)
            flow.end_line(top)
            if element.tag == "li" and "none" not in properties.get("list-style", ""):
                flow.label = [StyledText(self._label(element), setting.characters)]
            elif element.tag == "hr":
                flow.add(StyledText(" ", setting.characters), setting)
            self._read_content(element, flow, setting)
            flow.end_line(bottom)
        else:
            self._read_content(element, flow, setting)
            flow.add_text(" " if element.tag == "option" else "", setting)

    def _read_content(self, element: Element, flow: _Flow, setting: _Setting) -> None:
        flow.add_text(element.text, setting)
        for child in element:
            self.read(child, flow, setting)
            flow.add_text(child.tail, setting)

    def _properties(self, element: Element) -> dict[str, str]:
        properties = dict(_USUAL.get(element.tag, ()))
        if element.tag == "a" and "href" in element.attrib:
            properties |= {"color": "#1f5bbf", "text-decoration": "underline"}
        old = {"text-align": "" if element.tag in ("table", "img") else "align", "background": "bgcolor"}
        old |= {"color": "color", "font-family": "face", "direction": "dir", "width": "width", "height": "height"}
        properties |= {name: value for name, key in old.items() if key and (value := element.get(key))}
        return properties | self._rules.of(element) | css.declarations(element.get("style", ""))

    def _label(self, item: Element) -> str:
        holder = item.getparent()
        if holder is None or holder.tag != "ol":
            return "•"
        self._counts[holder] = self._counts.get(holder, whole_number(holder.get("start"), 1) - 1) + 1
        return f"{numeral(self._counts[holder], holder.get('type', '1'))}."

    def _add_table(self, table: Element, flow: _Flow, setting: _Setting) -> None:
        flow.end_line(6)
        for caption in table.iterchildren("caption"):
            self.read(caption, flow, setting)
        rows: list[CellRow] = []
        taken: dict[int, int] = {}  # for each column, the first row in which it is free again
        wanted: list[tuple[CellBlock, float]] = []
        border = Stroke(GREY) if whole_number(table.get("border"), 0) else None
        for at, line in enumerate(_own(table, "tr")):
            rows.append(CellRow([]))
            column, in_row = 0, _inside(setting, self._properties(line), is_block=True)
            for element in _own(line, "td", "th"):
                while taken.get(column, 0) > at:
                    column += 1
                cell = self._cell(element, column, in_row, border)
                taken |= dict.fromkeys(range(column, column + cell.columns), at + cell.rows)
                wanted.append((cell, _wanted_width(element)))
                rows[-1].cells.append(cell)
                column += cell.columns
        if taken:
            widths = [4.0] * (max(taken) + 1)
            for cell, width in sorted(wanted, key=lambda each: each[0].columns):
                span = slice(cell.column, cell.column + cell.columns)
                widths[span] = [each * max(width / sum(widths[span]), 1) for each in widths[span]]
            flow.blocks.append(ParagraphBlock([], ParagraphStyle(line_height=flow.space or 1)))
            flow.blocks.append(TableBlock(widths, rows, setting.paragraph.is_right_to_left))
        flow.space = 6

    def _cell(self, element: Element, column: int, outer: _Setting, border: Stroke | None) -> CellBlock:
        properties, flow = self._properties(element), _Flow()
        setting = _inside(outer._replace(paragraph=outer.paragraph._replace(align="start")), properties, is_block=True)
        paragraph = ParagraphStyle(setting.paragraph.align, is_right_to_left=setting.paragraph.is_right_to_left)
        self._read_content(element, flow, setting._replace(paragraph=paragraph))
        flow.end_line()
        columns, rows = (min(whole_number(element.get(name), 1), _MOST_COLUMNS) or 1 for name in ("colspan", "rowspan"))
        borders = own if any(own := setting.paragraph.borders) else (border, border, border, border)
        return CellBlock(column, flow.blocks, columns, rows, setting.paragraph.fill, borders, (4, 2, 4, 2))


def _own(parent: Element, *names: str) -> Iterator[Element]:
    """Yield a table's rows or a row's cells, whatever they are wrapped in, but not those of a table inside."""
    for element in parent:
        if element.tag in names:
            yield element
        elif element.tag != "table":
            yield from _own(element, *names)


def _wanted_width(cell: Element) -> float:
    """Guess a cell's width from its text. A long text wraps, and so needs less than its share."""
    text = " ".join(unmarked(text_of(cell)).split())
    pictures = (css.length(each.get("width", "")) or 24 for each in cell.iter("img", "input"))
    return min(max([14 + 6.5 * min(len(text), 30 + len(text) ** 0.55), *pictures]), _WIDTH)


def _margins(properties: dict[str, str], size: float) -> list[float]:
    """Return the left, top, right and bottom margins, within what keeps the text on the page."""
    values = properties.get("margin", "0").split() or ["0"]
    top, right, bottom = values[0], values[1 % len(values)], values[2 if len(values) > 2 else 0]
    stated = zip(css.SIDES, (values[3] if len(values) > 3 else right, top, right, bottom), strict=True)
    return [min(max(css.length(properties.get(f"margin-{side}", usual), size) or 0, 0), 40) for side, usual in stated]


def _inside(outer: _Setting, properties: dict[str, str], *, is_block: bool) -> _Setting:
    characters, style = css.characters_of(properties, outer.characters), outer.paragraph
    fill = css.colour(properties.get("background-color") or properties.get("background", ""))
    keeps_spaces = properties["white-space"].startswith("pre") if "white-space" in properties else outer.keeps_spaces
    if not is_block:
        return _Setting(characters._replace(background=fill) if fill else characters, style, keeps_spaces)
    if direction := properties.get("direction", "").lower():
        style = style._replace(is_right_to_left=direction == "rtl")
    left, _, right, _ = _margins(properties, characters.size)
    style = style._replace(
        align=css.alignment_of(properties.get("text-align", ""), style),
        start=min(style.start + left, _WIDTH / 2),
        end=min(style.end + right, _WIDTH / 4),
        fill=fill or style.fill,
        borders=css.borders_of(properties),
    )
    return _Setting(characters, style, keeps_spaces)


def _replaced(element: Element, properties: dict[str, str], setting: _Setting) -> InlineItem:
    """Return a picture or a form's field. A picture that is not inside the page shows its description."""
    if element.get("type", "").lower() in ("hidden", "checkbox", "radio"):
        return StyledText({"checkbox": "☐", "radio": "○"}.get(element.get("type", "").lower(), ""), setting.characters)
    width, height = (abs(css.length(properties.get(name, ""), whole=_WIDTH) or 0) for name in ("width", "height"))
    alternative, title = (element.get(name, "") for name in ("alt", "title"))
    if (address := element.get("src", "")).startswith("data:"):
        return Frame(width or height or 120, height or width or 90, picture=address, description=alternative + title)
    words = " ".join(unmarked(text := alternative or element.get("value") or element.get("placeholder", "")).split())
    frame = Frame(
        max(width, min(6.5 * len(words) + 8, 200)) if words else width or (90 if element.tag == "input" else 16),
        height or 14,
        description=title,
    )
    frame.picture, frame.grows, frame.insets, frame.anchor = MISSING, True, (3, 1, 3, 1), 0.5
    if words:
        frame.blocks = [
            ParagraphBlock([StyledText(text, CharacterStyle(size=9, colour="#454c58"))], ParagraphStyle("centre"))
        ]
    return frame
