"""Where a paragraph or an attribute stands in an OpenDocument file."""

from collections.abc import Iterator

from dragoman.formats.elements import TextHolder, whole_number
from dragoman.formats.places import PlaceKind, UnitPlace
from dragoman.formats.publishing.odf.names import DRAW, OFFICE, PRESENTATION, STYLE, SVG, TABLE, TEXT
from dragoman.formats.publishing.odf.spreadsheet import table_cells
from dragoman.formats.publishing.odf.styles import OdfStyles
from dragoman.text.markup import Element, local

_KINDS = {
    f"{OFFICE}annotation": PlaceKind.COMMENT, "{http://openoffice.org/2009/office}annotation": PlaceKind.COMMENT,
    f"{OFFICE}meta": PlaceKind.PROPERTY, f"{OFFICE}chart": PlaceKind.CHART, f"{PRESENTATION}notes": PlaceKind.NOTE,
    f"{PRESENTATION}header-decl": PlaceKind.HEADER, f"{PRESENTATION}footer-decl": PlaceKind.FOOTER,
    f"{SVG}title": PlaceKind.ALT_TEXT, f"{SVG}desc": PlaceKind.ALT_TEXT, f"{TEXT}index-body": PlaceKind.CONTENTS,
    f"{TABLE}help-message": PlaceKind.TIP, f"{TABLE}error-message": PlaceKind.TIP,
    **{f"{STYLE}header{page}": PlaceKind.HEADER for page in ("", "-left", "-first")},
    **{f"{STYLE}footer{page}": PlaceKind.FOOTER for page in ("", "-left", "-first")},
}  # fmt: skip
_CLASSES = {
    "title": PlaceKind.TITLE, "subtitle": PlaceKind.SUBTITLE, "header": PlaceKind.HEADER, "footer": PlaceKind.FOOTER,
    "outline": PlaceKind.TEXT,
}  # fmt: skip
# LibreOffice stores its own styles under these names, in whatever language it shows them.
_BUILT_IN = {
    "Title": PlaceKind.TITLE, "Subtitle": PlaceKind.SUBTITLE, "Caption": PlaceKind.CAPTION,
    "Quotations": PlaceKind.QUOTATION,
}  # fmt: skip


class OdfPlaces:
    """The places of one part."""

    def __init__(self, root: Element, styles: OdfStyles, within: UnitPlace) -> None:
        self._styles = styles
        self._known = {root: within}
        self._slides = {page: number for number, page in enumerate(root.iter(f"{DRAW}page"), 1)}
        self._cells: dict[Element, tuple[int, int]] = {}
        hiding = root.iterfind(f"{OFFICE}automatic-styles/*/*[@{PRESENTATION}visibility='hidden']")
        self._hiding = {next(each.iterancestors()).get(f"{STYLE}name") for each in hiding}
        self._is_presentation = root.find(f"{OFFICE}master-styles/{DRAW}layer-set") is not None

    def of(self, holder: TextHolder) -> UnitPlace:
        element, attribute = holder
        place = self._around(element)
        if attribute:
            return place.inner(PlaceKind.LABEL)
        if element.tag not in (f"{TEXT}p", f"{TEXT}h"):
            return self._inside(element, place)
        names = self._styles.names_of(element)
        place = place._replace(style=names[0]) if names else place
        if element.tag == f"{TEXT}h":
            return place.inner(PlaceKind.HEADING, whole_number(element.get(f"{TEXT}outline-level"), 1))
        kind = next(filter(None, map(_BUILT_IN.get, names)), None)
        return place.inner(kind) if kind else place

    def _around(self, element: Element) -> UnitPlace:
        unknown: list[Element] = []
        place = UnitPlace()
        for ancestor in element.iterancestors():
            if ancestor in self._known:
                place = self._known[ancestor]
                break
            unknown.append(ancestor)
        for ancestor in reversed(unknown):
            place = self._known[ancestor] = self._inside(ancestor, place)
        return place

    def _inside(self, element: Element, outer: UnitPlace) -> UnitPlace:
        tag = element.tag
        if kind := _KINDS.get(tag):
            return outer.inner(kind)
        if tag == f"{TABLE}table":
            is_sheet = local(next(element.iterancestors()).tag) == "spreadsheet"
            self._cells |= _positions(element)
            return outer._replace(sheet=element.get(f"{TABLE}name", "")) if is_sheet else outer
        if element in self._cells:
            row, column = self._cells[element]
            return outer.inner(PlaceKind.CELL if outer.sheet else PlaceKind.TABLE_CELL)._replace(row=row, column=column)
        if tag == f"{TEXT}list-item" and outer.kind in (PlaceKind.TEXT, PlaceKind.TEXT_BOX):
            return outer.inner(PlaceKind.LIST_ITEM)
        if tag == f"{TEXT}note":
            is_endnote = element.get(f"{TEXT}note-class") == "endnote"
            return outer.inner(PlaceKind.ENDNOTE if is_endnote else PlaceKind.FOOTNOTE)
        if element in self._slides:
            return UnitPlace(slide=self._slides[element], hidden=element.get(f"{DRAW}style-name") in self._hiding)
        if tag == f"{STYLE}master-page" and self._is_presentation:
            return outer.inner(PlaceKind.MASTER)
        if tag.startswith(DRAW) and local(tag) not in ("text-box", "a", "g"):
            return outer.inner(_CLASSES.get(element.get(f"{PRESENTATION}class", ""), PlaceKind.TEXT_BOX))
        return outer


def _positions(table: Element) -> Iterator[tuple[Element, tuple[int, int]]]:
    return ((cell, (area.top, area.left)) for cell, area in table_cells(table, "") if len(cell))
