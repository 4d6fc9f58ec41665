"""Where a text stands in HTML and in Markdown, whose blocks have the same names."""

from collections.abc import Sequence

from dragoman.formats.places import PlaceKind, UnitPlace
from dragoman.formats.textual.html_tokens import Token, names
from dragoman.text.emphasis import Emphasis

_KINDS = {
    "title": PlaceKind.TITLE, "li": PlaceKind.LIST_ITEM, "dt": PlaceKind.LIST_ITEM, "dd": PlaceKind.LIST_ITEM,
    "blockquote": PlaceKind.QUOTATION, "caption": PlaceKind.CAPTION, "figcaption": PlaceKind.CAPTION,
    "footer": PlaceKind.FOOTER, "button": PlaceKind.LABEL, "option": PlaceKind.LABEL, "legend": PlaceKind.LABEL,
    "textarea": PlaceKind.LABEL, "svg": PlaceKind.DIAGRAM, "footnote": PlaceKind.FOOTNOTE, "endnote": PlaceKind.ENDNOTE,
}  # fmt: skip
_LEVELS = {f"h{level}": level for level in range(1, 7)}
_ATTRIBUTES = {
    "alt": PlaceKind.ALT_TEXT, "title": PlaceKind.TIP, "content": PlaceKind.PROPERTY, "summary": PlaceKind.ALT_TEXT,
}  # fmt: skip
_WITHOUT_MARKUP = names("title option textarea xmp svg math")


class BlockPlaces:
    """Follows the elements of a text as they open."""

    def __init__(self) -> None:
        self._tables: dict[int, tuple[int, int]] = {}  # the last row and column, by how deeply the table is nested

    def inside(self, name: str, outer: UnitPlace, tables: int) -> UnitPlace:
        """Return the place inside an element that opens here. `tables` is how many tables are open around it."""
        row, column = self._tables.get(tables, (0, 0))
        if name == "table":
            self._tables[tables + 1] = 0, 0
        elif name == "tr":
            self._tables[tables] = row + 1, 0
        elif name in ("td", "th"):
            self._tables[tables] = row, column + 1
            return outer.inner(PlaceKind.TABLE_CELL)._replace(row=row, column=column + 1)
        elif name in _LEVELS:
            return outer.inner(PlaceKind.HEADING, _LEVELS[name])
        place = outer.inner(_KINDS[name]) if name in _KINDS else outer
        return place._replace(formatting=Emphasis.NONE) if name in _WITHOUT_MARKUP else place


def places_of_tokens(tokens: Sequence[Token], within: UnitPlace) -> list[UnitPlace]:
    """Return the place that each token of HTML stands in."""
    blocks = BlockPlaces()
    places: list[UnitPlace] = []
    opened = [(len(tokens), within, 0)]  # each element's last token, the place inside it, and the tables open there
    for at, token in enumerate(tokens):
        while opened[-1][0] < at:
            opened.pop()
        _, place, tables = opened[-1]
        places.append(place)
        if token.last > at:
            role = token.get("epub:type") + token.get("role") if token.attributes else ""
            name = next((note for note in ("footnote", "endnote") if note in role), token.name) if role else token.name
            opened.append((token.last, blocks.inside(name, place, tables), tables + (name == "table")))
    return places


def place_of_attribute(name: str) -> UnitPlace:
    return UnitPlace(_ATTRIBUTES.get(name, PlaceKind.LABEL))
