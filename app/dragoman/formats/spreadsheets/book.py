"""What a formula can refer to: sheets, defined names and tables."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from dragoman.formats.spreadsheets.areas import Area, Site, area_of
from dragoman.formats.spreadsheets.cells import NO_TEXT, Flow
from dragoman.text.words import has_letters

_DEFAULT_SHEET = re.compile(
    r"(?:sheet|chart|tabelle|feuille|feuil|hoja|foglio|folha|planilha|blad|ark|arkusz|list|лист|工作表|시트) ?\d+"
)
_OPEN_CORNER = re.compile(r"\$?('(?:[^']|'')*+'|[^.:' ]*+)\.([$\w]+)")
_SPECIFIER = re.compile(r"\[((?:'.|[^\[\]'])*+)\]", re.DOTALL)


class Formula(NamedTuple):
    text: str
    site: Site
    is_open_formula: bool = False


class NamedTable(NamedTuple):
    area: Area
    columns: list[str]  # case-folded
    heading_rows: int = 1
    total_rows: int = 0

    def selected(self, selector: str, host: Area) -> Area:
        """Return the cells that a structured reference such as [[#This Row],[Price]] means for a formula in `host`."""
        words = [word.casefold() for word in _SPECIFIER.findall(selector)]
        names = [re.sub(r"'(.)", r"\1", word.removeprefix("@")) for word in words if not word.startswith("#")]
        area = self.area
        if indexes := [self.columns.index(name) for name in names if name in self.columns]:
            area = area.column(min(indexes)).spanning(area.column(max(indexes)))
        first, last = area.top + self.heading_rows, area.bottom - self.total_rows
        if "#this row" in words or selector.startswith("[@"):
            return area._replace(top=max(first, host.top), bottom=min(last, host.bottom))
        parts = {"#all": (area.top, area.bottom), "#headers": (area.top,), "#totals": (area.bottom,)}
        rows = [row for word in words if word.startswith("#") for row in parts.get(word, (first, last))]
        return area._replace(top=min(rows, default=first), bottom=max(rows, default=last))


@dataclass
class Book:
    """All names in it are case-folded."""

    sheets: list[str] = field(default_factory=list)
    names: dict[str, list[Formula]] = field(default_factory=dict)  # several sheets may each define a name
    tables: dict[str, NamedTable] = field(default_factory=dict)
    pivots: Flow = NO_TEXT  # the headings and items that pivot tables go by
    has_regular_expressions: bool = False  # in criteria, in place of wildcards
    matches_whole_cells: bool = True

    def areas(self, reference: str, site: Site) -> list[Area] | None:
        """Return the cells of a reference in either syntax, or None for a defined name or cells of another file."""
        if reference.startswith("[") and ((areas := self.open_areas(reference[1:-1], site)) or "'#$" in reference):
            return areas or None
        name, bracket, selector = reference.partition("[")
        if bracket and selector.endswith("]"):
            here = (table for table in self.tables.values() if not name and table.area.overlaps(site.cells))
            table = self.tables.get(name.casefold()) or next(here, None)
            return table and [table.selected(bracket + selector, site.cells)]
        if table := self.tables.get(reference.casefold()):
            return [table.selected("", site.cells)]
        sheets, _, address = reference.rpartition("!")
        if "[" in sheets or not (area := area_of(address, site.cells.sheet, site)):
            return None
        if not sheets and area.sheet:
            return [area]
        return list(self._on_sheets(area, *_unquoted(sheets).split(":")))

    def open_areas(self, addresses: str, site: Site | None = None) -> list[Area]:
        """Return the cells of OpenDocument's addresses, such as $Sheet1.A1:.B4, of which there may be several."""
        areas: list[Area] = []
        for address in re.findall(r"(?:'[^']*+'|[^ '])++", addresses):
            corners = [] if "'#" in address else _OPEN_CORNER.findall(address)
            own = site.cells.sheet if site else ""
            if area := area_of(":".join(cell for _, cell in corners), own, site):
                first, last = _unquoted(corners[0][0]) or own, _unquoted(corners[-1][0])
                areas += self._on_sheets(area, first, last or first)
        return areas

    def _on_sheets(self, area: Area, *ends: str) -> Iterator[Area]:
        """Yield the area on one sheet, on all from one to another, or on every sheet where none is named."""
        if len(set(ends)) == 1 and ends[0]:
            yield area._replace(sheet=ends[0])
            return
        places = [self.sheets.index(end) for end in ends if end in self.sheets]
        sheets = self.sheets[min(places) : max(places) + 1] if len(places) == 2 else self.sheets
        yield from (area._replace(sheet=sheet) for sheet in sheets)


def is_worded_sheet_name(name: str) -> bool:
    """Tell whether somebody chose words for a sheet's name, which the reader of a translation may miss."""
    return has_letters(name) and not _DEFAULT_SHEET.fullmatch(name.casefold())


def _unquoted(sheet: str) -> str:
    return (sheet[1:-1].replace("''", "'") if sheet.startswith("'") else sheet).casefold()
