"""A Word table of sources and targets, for a reviewer who has no translation tool."""

import io
import re
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from lxml import etree

from dragoman.projects.review.references import cell_text
from dragoman.projects.segments import SHOWN_TAG
from dragoman.text.markup import XML_SPACE, Element, xml_safe
from dragoman.text.tagged import Text
from dragoman_models.languages import is_right_to_left, language_name, with_region

_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_WIDTHS = (1100, 6800, 6800)  # twentieths of a point, on A4 landscape
ADVICE = (
    "Correct the right-hand column, with tracked changes or without, and add comments as you like. Marks such as "
    "<1>, </1> and <2/> stand for formatting: move them with their words. Leave the first column and shaded rows alone."
)


class TableLine(NamedTuple):
    number: str
    reference: str
    source: Text
    target: Text
    locked: bool
    comments: Sequence[str]


def titles(languages: tuple[str, str]) -> tuple[str, str, str]:
    """Return the headings of the columns with the number, the source and the target."""
    return "No.", language_name(languages[0]), language_name(languages[1])


def write_table(documents: Sequence[tuple[str, Sequence[TableLine]]], languages: tuple[str, str], author: str) -> bytes:
    import docx
    from docx.enum.section import WD_ORIENT
    from docx.shared import Mm, Twips
    from docx.text.run import Run

    word = docx.Document()
    word.core_properties.author, word.core_properties.comments = xml_safe(author), ""
    page = word.sections[0]
    page.page_width, page.page_height, page.orientation = Mm(297), Mm(210), WD_ORIENT.LANDSCAPE
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Mm(18)
    word.add_paragraph(ADVICE)
    for name, lines in documents:
        word.add_heading(xml_safe(name), level=2)
        table = word.add_table(rows=0, cols=len(_WIDTHS), style="Table Grid")
        table.autofit = False
        for column, width in zip(table.columns, _WIDTHS, strict=True):
            column.width = Twips(width)
        header = _add(table._tbl, "tr")
        _add(_add(header, "trPr"), "tblHeader")
        for width, title in zip(_WIDTHS, titles(languages), strict=True):
            _add_run(_add_cell(header, width, shaded=True), title, {"b": None})
        # python-docx takes time in the square of a table's length to add its rows.
        for line in lines:
            last_run = _add_line(_add(table._tbl, "tr"), line, languages)
            for comment in line.comments:
                word.add_comment(Run(last_run, table), xml_safe(comment), xml_safe(author), None)  # type: ignore[arg-type]
    output = io.BytesIO()
    word.save(output)
    return output.getvalue()


def _add(parent: Element, name: str, **attributes: str | None) -> Element:
    return etree.SubElement(parent, _W + name, {_W + key: value for key, value in attributes.items() if value})


def _add_line(row: Element, line: TableLine, languages: tuple[str, str]) -> Element:
    label = _add_cell(row, _WIDTHS[0], shaded=line.locked)
    _add_run(label, line.number, {})
    run = _add_run(label, f"\n{line.reference}", {"noProof": None, "color": "999999", "sz": "10"})
    for width, text, language in zip(_WIDTHS[1:], (line.source, line.target), languages, strict=True):
        paragraph = _add_cell(row, width, shaded=line.locked)
        direction: dict[str, str | None] = {"rtl": None} if is_right_to_left(language) else {}
        if direction:
            _add(_add(paragraph, "pPr"), "bidi")
        for at, piece in enumerate(SHOWN_TAG.split(cell_text(text))):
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
