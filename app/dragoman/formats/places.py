"""Where in its document a unit stands: a heading, a cell, the title of a slide."""

import json
from enum import StrEnum
from functools import lru_cache
from string import ascii_uppercase
from typing import NamedTuple

from dragoman.text.emphasis import Emphasis
from dragoman_messages.message import Message


class PlaceKind(StrEnum):
    """The values are stored."""

    TEXT = "text"  # an ordinary paragraph, or one of which the file says nothing
    TITLE = "title"
    SUBTITLE = "subtitle"
    HEADING = "heading"
    LIST_ITEM = "list-item"
    QUOTATION = "quotation"
    CAPTION = "caption"
    CONTENTS = "contents"  # a line of a table of contents
    TABLE_CELL = "table-cell"
    CELL = "cell"  # of a spreadsheet
    TEXT_BOX = "text-box"
    FOOTNOTE = "footnote"
    ENDNOTE = "endnote"
    HEADER = "header"
    FOOTER = "footer"
    NOTE = "note"  # a speaker's, under a slide
    COMMENT = "comment"
    ALT_TEXT = "alt-text"
    TIP = "tip"
    LABEL = "label"  # of a list's level, a button or a field of a form
    CHART = "chart"
    DIAGRAM = "diagram"
    MASTER = "master"  # what a slide master or a layout puts on slides
    PROPERTY = "property"  # of the file, such as its description

    @property
    def description(self) -> Message:
        return Message(_CODES[self])


_CODES = {
    PlaceKind.TEXT: "places.text", PlaceKind.TITLE: "places.title", PlaceKind.SUBTITLE: "places.subtitle",
    PlaceKind.HEADING: "places.heading", PlaceKind.LIST_ITEM: "places.list-item",
    PlaceKind.QUOTATION: "places.quotation", PlaceKind.CAPTION: "places.caption", PlaceKind.CONTENTS: "places.contents",
    PlaceKind.TABLE_CELL: "places.table-cell", PlaceKind.CELL: "places.cell", PlaceKind.TEXT_BOX: "places.text-box",
    PlaceKind.FOOTNOTE: "places.footnote", PlaceKind.ENDNOTE: "places.endnote", PlaceKind.HEADER: "places.header",
    PlaceKind.FOOTER: "places.footer", PlaceKind.NOTE: "places.note", PlaceKind.COMMENT: "places.comment",
    PlaceKind.ALT_TEXT: "places.alt-text", PlaceKind.TIP: "places.tip", PlaceKind.LABEL: "places.label",
    PlaceKind.CHART: "places.chart", PlaceKind.DIAGRAM: "places.diagram", PlaceKind.MASTER: "places.master",
    PlaceKind.PROPERTY: "places.property",
}  # fmt: skip
# A list or a table inside one of these is still part of it.
_APART = {
    PlaceKind.FOOTNOTE, PlaceKind.ENDNOTE, PlaceKind.HEADER, PlaceKind.FOOTER, PlaceKind.MASTER, PlaceKind.CHART,
    PlaceKind.DIAGRAM, PlaceKind.ALT_TEXT,
}  # fmt: skip


class UnitPlace(NamedTuple):
    """Where a unit stands. Numbers count from 1, and 0 is for none."""

    kind: PlaceKind = PlaceKind.TEXT
    level: int = 0  # of a heading
    slide: int = 0
    sheet: str = ""
    row: int = 0
    column: int = 0
    style: str = ""  # the name of its paragraph style
    hidden: bool = False  # its slide is
    formatting: Emphasis = Emphasis.NONE  # what a translator can add here

    @property
    def cell(self) -> str:
        """The cell as a spreadsheet names it, such as B7."""
        return f"{column_letters(self.column)}{self.row}" if self.column else ""

    @property
    def description(self) -> str:
        """The place in words, as a message that begins in lower case. An ordinary paragraph has none."""
        return _description(self)

    def __str__(self) -> str:
        return self.description[:1].upper() + self.description[1:]

    def inner(self, kind: PlaceKind, level: int = 0) -> "UnitPlace":
        """Return the place of something inside this one. Whatever is in a note or a comment counts as that."""
        is_exception = kind in (PlaceKind.ALT_TEXT, PlaceKind.TIP, PlaceKind.COMMENT)
        if self.kind in (PlaceKind.NOTE, PlaceKind.COMMENT) or (self.kind in _APART and not is_exception):
            return self
        return self._replace(kind=kind, level=level)


NOWHERE = UnitPlace()


def column_letters(number: int) -> str:
    return column_letters((number - 1) // 26) + ascii_uppercase[(number - 1) % 26] if number > 0 else ""


@lru_cache(maxsize=256)
def pack_place(place: UnitPlace) -> str:
    """Return a place as the library stores it: a JSON object of its kind, and of the other fields that are set."""
    return json.dumps({name: value for name, value in place._asdict().items() if value}, separators=(",", ":"))


@lru_cache(maxsize=1024)
def unpack_place(packed: str | None) -> UnitPlace:
    if not packed:
        return NOWHERE
    place = UnitPlace(**json.loads(packed))
    return place._replace(kind=PlaceKind(place.kind), formatting=Emphasis(place.formatting))


@lru_cache(maxsize=1024)
def _description(place: UnitPlace) -> str:
    what = None if place.kind is PlaceKind.TEXT else place.kind.description
    if place.kind is PlaceKind.HEADING and place.level:
        what = Message("places.heading-of-level", level=place.level)
    elif place.kind is PlaceKind.TABLE_CELL and place.row:
        what = Message("places.row-and-column", row=place.row, column=place.column)
    elif place.kind in (PlaceKind.CELL, PlaceKind.COMMENT) and place.sheet and place.cell:
        what = Message("places.named-cell" if place.kind is PlaceKind.CELL else "places.comment-on", cell=place.cell)
    where = Message("places.sheet", name=place.sheet) if place.sheet else None
    if place.slide:
        where = Message("places.hidden-slide" if place.hidden else "places.slide", number=place.slide)
    return Message("places.within", where=where, what=what) if where and what else where or what or ""
