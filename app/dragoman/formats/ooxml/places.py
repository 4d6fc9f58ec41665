"""Where a text stands in the shapes, charts and diagrams that all Office files share."""

from dragoman.formats.ooxml.drawings import DrawingParagraph
from dragoman.formats.places import PlaceKind, UnitPlace
from dragoman.formats.runs.paragraphs import Value
from dragoman.text.markup import Element, local

_GRAPHICS = {"chartSpace": PlaceKind.CHART, "userShapes": PlaceKind.CHART, "dataModel": PlaceKind.DIAGRAM}
_DESCRIBED = {"docPr", "cNvPr", "tblCaption", "tblDescription"}
_ATTRIBUTES = {
    "descr": PlaceKind.ALT_TEXT, "alt": PlaceKind.ALT_TEXT, "altText": PlaceKind.ALT_TEXT,
    "altTextSummary": PlaceKind.ALT_TEXT, "tooltip": PlaceKind.TIP, "string": PlaceKind.TEXT_BOX,
}  # fmt: skip
_PLACEHOLDERS = {
    "title": PlaceKind.TITLE, "ctrTitle": PlaceKind.TITLE, "subTitle": PlaceKind.SUBTITLE, "hdr": PlaceKind.HEADER,
    "ftr": PlaceKind.FOOTER, "dt": PlaceKind.FOOTER, "sldNum": PlaceKind.FOOTER,
}  # fmt: skip
PLACEHOLDER = "{*}nvSpPr/{*}nvPr/{*}ph"


class DrawingPlaces:
    def __init__(self) -> None:
        self._cells: dict[Element, tuple[int, int]] = {}

    def of(self, paragraph: DrawingParagraph | Value, within: UnitPlace) -> UnitPlace:
        """Return the place of a shape's text, or of a string. `within` is its slide, its sheet or its story."""
        if kind := _GRAPHICS.get(local(paragraph.element.getroottree().getroot().tag)):
            within = within.inner(kind)
        if isinstance(paragraph, DrawingParagraph):
            return self._in_shape(paragraph.element, within)
        if paragraph.name:
            is_described = local(paragraph.element.tag) in _DESCRIBED or paragraph.name == "title"
            usual = PlaceKind.ALT_TEXT if is_described else PlaceKind.LABEL
            return within.inner(_ATTRIBUTES.get(local(paragraph.name), usual))
        return within

    def _in_shape(self, paragraph: Element, within: UnitPlace) -> UnitPlace:
        shape = next(paragraph.iterancestors("{*}sp", "{*}tc"), None)
        if shape is not None and local(shape.tag) == "tc":
            if shape not in self._cells:
                rows = enumerate(next(shape.iterancestors("{*}tbl"), shape).iterchildren("{*}tr"), 1)
                self._cells |= {each: (at, to) for at, row in rows for to, each in enumerate(row.findall("{*}tc"), 1)}
            row, column = self._cells.get(shape, (0, 0))
            return within.inner(PlaceKind.TABLE_CELL)._replace(row=row, column=column)
        if shape is None or (placeholder := shape.find(PLACEHOLDER)) is None:
            return within.inner(PlaceKind.TEXT_BOX)
        return within.inner(_PLACEHOLDERS.get(placeholder.get("type", ""), PlaceKind.TEXT))
