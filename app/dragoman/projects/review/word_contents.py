"""All the text of a Word file that has come back: its tables cell by cell, and whatever stands outside them."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from dragoman.formats.archive import Archive
from dragoman.formats.units import Remark
from dragoman.text.markup import Element, parse_xml
from dragoman_messages.errors import DragomanError

_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_CHARACTERS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "\u2011", "softHyphen": "\u00ad"}
_PROPERTIES = ("pPr", "rPr", "tcPr", "trPr", "tblPr", "sdtPr")
_DELETED, _INSERTED = ("del", "moveFrom"), ("ins", "moveTo")
_MARGINS = re.compile(r"word/(?:footnotes|endnotes|header\d*|footer\d*)\.xml")


class WordCell(NamedTuple):
    columns: tuple[int, int]  # the first of the grid's columns that it covers, and the one after its last
    text: str  # with tracked changes accepted
    before: str  # with them rejected
    unstruck: str  # without the words that are struck through or hidden by their formatting
    continues: bool  # it is merged with the cell above
    has_table: bool


class TableRow(NamedTuple):
    cells: list[WordCell]
    comments: list[Remark]
    is_header: bool
    is_deleted: bool  # as a tracked change

    @property
    def layout(self) -> tuple[tuple[int, int], ...]:
        return tuple(cell.columns for cell in self.cells)


class WordContents(NamedTuple):
    tables: list[list[TableRow]]
    paragraphs: list[str]  # outside the tables, in text boxes, notes, headers and footers too
    comments: list[Remark]  # on no row


def read_contents(data: bytes) -> WordContents:
    archive = Archive(data)
    main = next((name for name in archive.names if re.fullmatch(r"word/document\d*\.xml", name)), None)
    if not main:
        raise DragomanError("projects.review.unknown-file")
    comments = {}
    if "word/comments.xml" in archive:
        for comment in parse_xml(archive.read("word/comments.xml")).iter(f"{_W}comment"):
            comments[comment.get(f"{_W}id")] = Remark(_text_of(comment), comment.get(f"{_W}author") or "")
    root = parse_xml(archive.read(main)).getroot()
    tables = [[_row(row, comments) for row in _within(table, "tr")] for table in _within(root, "tbl")]
    margins = [parse_xml(archive.read(name)).getroot() for name in archive.names if _MARGINS.fullmatch(name)]
    paragraphs = [*_within(root, "p"), *root.iter(f"{_W}txbxContent"), *margins]
    on_rows = {comment for table in tables for row in table for comment in row.comments}
    elsewhere = [comment for comment in comments.values() if comment.text and comment not in on_rows]
    return WordContents(tables, list(dict.fromkeys(filter(None, map(_text_of, paragraphs)))), elsewhere)


def _within(parent: Element, name: str) -> Iterator[Element]:
    """Yield the children of this name, also those in content controls and other wrappers."""
    for child in parent.iterchildren(f"{_W}*"):
        if child.tag == _W + name:
            yield child
        elif child.tag not in (f"{_W}tbl", f"{_W}p"):
            yield from _within(child, name)


def _row(row: Element, comments: Mapping[str | None, Remark]) -> TableRow:
    cells, column = [], _count(row, "trPr", "gridBefore", 0)
    for cell in _within(row, "tc"):
        columns = column, column + _count(cell, "tcPr", "gridSpan", 1)
        column = columns[1]
        if cell.find(f"{_W}tcPr/{_W}cellDel") is not None:
            cells.append(WordCell(columns, "", _text_of(cell, _INSERTED), "", continues=False, has_table=False))
            continue
        text, names = _text_of(cell), {str(each.tag).removeprefix(_W) for each in cell.iter()}
        before = text if names.isdisjoint(_DELETED + _INSERTED) else _text_of(cell, _INSERTED)
        unstruck = text if names.isdisjoint(("strike", "dstrike", "vanish")) else _text_of(cell, without_struck=True)
        merge = cell.find(f"{_W}tcPr/{_W}vMerge")
        continues = merge is not None and merge.get(f"{_W}val") != "restart"
        cells.append(WordCell(columns, text, before, unstruck, continues, "tbl" in names))
    marks = (comments.get(mark.get(f"{_W}id")) for mark in row.iter(f"{_W}commentReference"))
    is_deleted = row.find(f"{_W}trPr/{_W}del") is not None
    return TableRow(cells, [mark for mark in marks if mark and mark.text], _is_on(row, "trPr", "tblHeader"), is_deleted)


def _count(element: Element, properties: str, name: str, default: int) -> int:
    found = element.find(f"{_W}{properties}/{_W}{name}")
    value = "" if found is None else found.get(f"{_W}val", "")
    return int(value[:9]) if value.isdecimal() else default


def _is_on(element: Element, properties: str, name: str) -> bool:
    found = element.find(f"{_W}{properties}/{_W}{name}")
    return found is not None and found.get(f"{_W}val") not in ("0", "false", "off")


def _text_of(element: Element, left_out: tuple[str, ...] = _DELETED, *, without_struck: bool = False) -> str:
    return "".join(_pieces(element, left_out, without_struck)).strip()


def _pieces(element: Element, left_out: tuple[str, ...], without_struck: bool) -> Iterator[str]:
    for child in element.iterchildren(f"{_W}*"):
        name = child.tag.removeprefix(_W)
        if name in ("t", "delText"):
            yield child.text or ""
        elif name in _CHARACTERS:
            yield _CHARACTERS[name]
        elif without_struck and name == "r" and any(_is_on(child, "rPr", it) for it in ("strike", "dstrike", "vanish")):
            continue
        elif name not in left_out and name not in _PROPERTIES:
            yield from _pieces(child, left_out, without_struck)
            if name == "p" and child.find(f"{_W}pPr/{_W}rPr/{_W}{left_out[0]}") is None:
                yield "\n"
