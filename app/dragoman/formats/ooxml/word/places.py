"""Where a paragraph or an attribute stands in a Word document."""

import re

from dragoman.formats.elements import attribute, whole_number
from dragoman.formats.ooxml.word.styles import WordStyles
from dragoman.formats.places import PlaceKind, UnitPlace
from dragoman.text.markup import Element, local

_CONTAINERS = {
    "footnote": PlaceKind.FOOTNOTE, "endnote": PlaceKind.ENDNOTE, "hdr": PlaceKind.HEADER, "ftr": PlaceKind.FOOTER,
    "comment": PlaceKind.COMMENT, "txbxContent": PlaceKind.TEXT_BOX, "tc": PlaceKind.TABLE_CELL,
}  # fmt: skip
# Word stores its own styles under these names, in whatever language it shows them.
_BUILT_IN = {
    "title": PlaceKind.TITLE, "subtitle": PlaceKind.SUBTITLE, "caption": PlaceKind.CAPTION,
    "quote": PlaceKind.QUOTATION, "intense quote": PlaceKind.QUOTATION, "toc": PlaceKind.CONTENTS,
    "table of figures": PlaceKind.CONTENTS, "heading": PlaceKind.HEADING,
}  # fmt: skip
_NAME = re.compile(r"(.*?) ?([1-9]?)", re.DOTALL)
_BODY_LEVEL = 9


class WordPlaces:
    def __init__(self, styles: WordStyles, w: str) -> None:
        self._styles, self._w = styles, w
        self._tags = [w + name for name in _CONTAINERS]
        self._of_styles: dict[str, UnitPlace] = {}
        self._cells: dict[Element, tuple[int, int]] = {}

    def of(self, element: Element) -> UnitPlace:
        """Return the place of a paragraph, or of the paragraph that an element is in."""
        w = self._w
        paragraph = element if element.tag == w + "p" else next(element.iterancestors(w + "p"), None)
        own = UnitPlace() if paragraph is None else self._of_paragraph(paragraph)
        place = UnitPlace(style=own.style)
        for container in reversed(list(element.iterancestors(*self._tags))):
            place = place.inner(_CONTAINERS[local(container.tag)])
            if place.kind is PlaceKind.TABLE_CELL:
                row, column = self._position(container)
                place = place._replace(row=row, column=column)
        is_telling = own.kind is not PlaceKind.TEXT and not (place.row and own.kind is PlaceKind.LIST_ITEM)
        return place.inner(own.kind, own.level) if is_telling else place

    def _of_paragraph(self, paragraph: Element) -> UnitPlace:
        layout = next(paragraph.iterchildren(self._w + "pPr"), None)
        style_id = "" if layout is None else attribute(next(layout.iterchildren(self._w + "pStyle"), None), "val")
        if style_id not in self._of_styles:
            place = UnitPlace()
            for style in self._styles.lineage(style_id):
                name = attribute(style.find(self._w + "name"), "val") or attribute(style, "styleId")
                place = self._laid_out(_named(place, name), style.find(self._w + "pPr"))
            self._of_styles[style_id] = place
        return self._laid_out(self._of_styles[style_id], layout)

    def _laid_out(self, place: UnitPlace, layout: Element | None) -> UnitPlace:
        """Apply the outline level and the numbering of a paragraph or a style."""
        for each in () if layout is None else layout.iterchildren(self._w + "numPr", self._w + "outlineLvl"):
            if each.tag == self._w + "numPr":
                if place.kind in (PlaceKind.TEXT, PlaceKind.LIST_ITEM):
                    is_listed = attribute(next(each.iterchildren(self._w + "numId"), None), "val") != "0"
                    place = place._replace(kind=PlaceKind.LIST_ITEM if is_listed else PlaceKind.TEXT)
            elif (level := whole_number(attribute(each, "val"), _BODY_LEVEL)) >= _BODY_LEVEL:
                place = UnitPlace(style=place.style) if place.kind is PlaceKind.HEADING else place
            elif place.kind not in (PlaceKind.TITLE, PlaceKind.SUBTITLE):
                place = place._replace(kind=PlaceKind.HEADING, level=level + 1)
        return place

    def _position(self, cell: Element) -> tuple[int, int]:
        """Return a cell's row and column. A table's cells are all counted at once."""
        w = self._w
        if cell not in self._cells and (table := next(cell.iterancestors(w + "tbl"), None)) is not None:
            rows = (row for row in table.iter(w + "tr") if next(row.iterancestors(w + "tbl")) is table)
            for number, row in enumerate(rows, 1):
                cells = (each for each in row.iter(w + "tc") if next(each.iterancestors(w + "tr")) is row)
                self._cells |= {each: (number, column) for column, each in enumerate(cells, 1)}
        return self._cells.setdefault(cell, (0, 0))


def _named(parent: UnitPlace, name: str) -> UnitPlace:
    """Return the place that a style of this name gives, where that which it is based on gives `parent`."""
    found = _NAME.fullmatch(name.lower())
    if found and (kind := _BUILT_IN.get(found[1])):
        return UnitPlace(kind, int(found[2] or 0) if kind is PlaceKind.HEADING else 0, style=name)
    return parent._replace(style=name)
