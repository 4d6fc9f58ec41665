"""A Word table of sources and targets, for a reviewer who has no translation tool: writing it and reading it back."""

import io
import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from lxml import etree

from dragoman.formats.archive import Archive
from dragoman.projects.segments import SHOWN_TAG, Row
from dragoman.text.markup import XML_SPACE, Element, parse_xml, xml_safe
from dragoman.text.tagged import Text
from dragoman_models.errors import DragomanError
from dragoman_models.languages import is_right_to_left, language_name, with_region

_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_JOINER = "\u2060"  # invisible; after its first character, text that looks like a tag no longer does
_WIDTHS = (1100, 6800, 6800)  # twentieths of a point, on A4 landscape
_CHARACTERS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "\u2011", "softHyphen": "\u00ad"}
_ADVICE = (
    "Correct the right-hand column, with tracked changes or without, and add comments as you like. Marks such as "
    "<1>, </1> and <2/> stand for formatting: move them with their words. Leave the first column and shaded rows alone."
)


class Line(NamedTuple):
    number: int
    reference: str
    source: Text
    target: Text
    locked: bool
    comments: Sequence[str]


class ReturnedLine(NamedTuple):
    label: str  # what its first cell holds
    target: str  # with tracked changes accepted
    comments: tuple[tuple[str, str], ...]  # each with its author


def shown(text: Text) -> str:
    """As a cell holds it."""
    parts = (
        SHOWN_TAG.sub(lambda found: f"<{_JOINER}{found[0][1:]}", part) if isinstance(part, str) else str(part)
        for part in text.parts()
    )
    return re.sub(r"\r\n?", "\n", xml_safe("".join(parts))).strip()


def read_shown(cell: str, segment: Row) -> Text:
    parts = segment.parse(cell).parts()
    return Text.of(part.replace(f"<{_JOINER}", "<") if isinstance(part, str) else part for part in parts)


def write_table(documents: Sequence[tuple[str, Sequence[Line]]], languages: tuple[str, str], author: str) -> bytes:
    import docx
    from docx.enum.section import WD_ORIENT
    from docx.shared import Mm, Twips
    from docx.text.run import Run

    word = docx.Document()
    word.core_properties.author, word.core_properties.comments = xml_safe(author), ""
    page = word.sections[0]
    page.page_width, page.page_height, page.orientation = Mm(297), Mm(210), WD_ORIENT.LANDSCAPE
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Mm(18)
    word.add_paragraph(_ADVICE)
    for name, lines in documents:
        word.add_heading(xml_safe(name), level=2)
        table = word.add_table(rows=0, cols=len(_WIDTHS), style="Table Grid")
        table.autofit = False
        for column, width in zip(table.columns, _WIDTHS, strict=True):
            column.width = Twips(width)
        header = _add(table._tbl, "tr")
        _add(_add(header, "trPr"), "tblHeader")
        for width, title in zip(_WIDTHS, ("No.", *map(language_name, languages)), strict=True):
            _add_run(_add_cell(header, width, shaded=True), title, {"b": None})
        # python-docx takes time in the square of a table's length to add its rows.
        for line in lines:
            last_run = _add_line(_add(table._tbl, "tr"), line, languages)
            for comment in line.comments:
                word.add_comment(Run(last_run, table), xml_safe(comment), xml_safe(author), None)  # type: ignore[arg-type]
    output = io.BytesIO()
    word.save(output)
    return output.getvalue()


def read_table(data: bytes) -> list[ReturnedLine]:
    archive = Archive(data)
    main = next((name for name in archive.names if re.fullmatch(r"word/document\d*\.xml", name)), None)
    if not main:
        raise DragomanError("it is neither a review table nor an XLIFF file")
    comments = {}
    if "word/comments.xml" in archive:
        for comment in parse_xml(archive.read("word/comments.xml")).iter(f"{_W}comment"):
            comments[comment.get(f"{_W}id")] = _text_of(comment), comment.get(f"{_W}author") or ""
    lines = []
    for row in parse_xml(archive.read(main)).iter(f"{_W}tr"):
        cells = row.findall(f"{_W}tc")
        if len(cells) >= len(_WIDTHS) and row.find(f"{_W}trPr/{_W}del") is None:
            marks = (comments.get(mark.get(f"{_W}id")) for mark in row.iter(f"{_W}commentReference"))
            lines.append(ReturnedLine(_text_of(cells[0]), _text_of(cells[2]), tuple(mark for mark in marks if mark)))
    return lines


def _add(parent: Element, name: str, **attributes: str | None) -> Element:
    return etree.SubElement(parent, _W + name, {_W + key: value for key, value in attributes.items() if value})


def _add_line(row: Element, line: Line, languages: tuple[str, str]) -> Element:
    label = _add_cell(row, _WIDTHS[0], shaded=line.locked)
    _add_run(label, str(line.number), {})
    run = _add_run(label, f"\n{line.reference}", {"noProof": None, "color": "999999", "sz": "10"})
    for width, text, language in zip(_WIDTHS[1:], (line.source, line.target), languages, strict=True):
        paragraph = _add_cell(row, width, shaded=line.locked)
        direction: dict[str, str | None] = {"rtl": None} if is_right_to_left(language) else {}
        if direction:
            _add(_add(paragraph, "pPr"), "bidi")
        for at, piece in enumerate(SHOWN_TAG.split(shown(text))):
            if piece:
                is_tag = at % 2
                look = {"noProof": None, "color": "7030A0"} if is_tag else direction | {"lang": _region(language)}
                run = _add_run(paragraph, piece, look)
    return run


def _add_cell(row: Element, width: int, *, shaded: bool) -> Element:
    cell = _add(row, "tc")
    properties = _add(cell, "tcPr")
    _add(properties, "tcW", w=str(width), type="dxa")
    if shaded:
        _add(properties, "shd", val="clear", fill="E7E6E6")
    return _add(cell, "p")


def _add_run(paragraph: Element, text: str, look: dict[str, str | None]) -> Element:
    run = _add(paragraph, "r")
    properties = _add(run, "rPr")
    for name, value in look.items():
        _add(properties, name, val=value, **({"eastAsia": value, "bidi": value} if name == "lang" else {}))
    for piece in filter(None, re.split(r"([\t\n])", text)):
        if piece in "\t\n":
            _add(run, "tab" if piece == "\t" else "br")
        else:
            etree.SubElement(run, f"{_W}t", {XML_SPACE: "preserve"}).text = piece
    return run


_region = cache(with_region)


def _text_of(cell: Element) -> str:
    return "".join(_pieces(cell)).strip()


def _pieces(element: Element) -> Iterator[str]:
    for child in element.iterchildren(f"{_W}*"):
        name = child.tag.removeprefix(_W)
        if name == "t":
            yield child.text or ""
        elif name in _CHARACTERS:
            yield _CHARACTERS[name]
        elif name not in ("del", "moveFrom", "pPr", "rPr", "tcPr"):
            yield from _pieces(child)
            if name == "p" and child.find(f"{_W}pPr/{_W}rPr/{_W}del") is None:
                yield "\n"
