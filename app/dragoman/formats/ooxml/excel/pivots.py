"""Pivot tables, which group cells by their text and keep copies of it."""

import re
from collections.abc import Iterator

from dragoman.formats.elements import relationship_id
from dragoman.formats.ooxml.excel.strings import rename, unescaped
from dragoman.formats.ooxml.package import OfficePackage
from dragoman.formats.spreadsheets.areas import Area, Site, area_of
from dragoman.formats.spreadsheets.book import Book
from dragoman.formats.spreadsheets.cells import UNFORESEEN, Flow
from dragoman.formats.spreadsheets.dependencies import LONGEST_KEY, Dependencies

_NAME = re.compile(r"'((?:[^']|'')++)'|(\w+)")
# What a pivot table writes into its cells whenever it is refreshed.
_CAPTIONS = {
    "{*}pivotTableDefinition": ("dataCaption", "grandTotalCaption", "rowHeaderCaption", "colHeaderCaption"),
    "{*}pivotField": ("name", "subtotalCaption"),
}


class PivotCache:
    """The data that some pivot tables share, and those tables."""

    def __init__(self, package: OfficePackage, part: str, tables: dict[str, str], book: Book) -> None:
        """`tables` gives the sheet of each of their parts."""
        self._package, self._part, self._tables = package, part, tables
        self._fields = list(package.root(part).iter("{*}cacheField"))
        self._source = next(self._sources(book), None)
        places = ((sheet, each) for table, sheet in tables.items() for each in package.root(table).iter("{*}location"))
        outputs = [area for sheet, place in places if (area := area_of(place.get("ref", ""), sheet))]
        # The fields that filter a table stand above it.
        pages = max((len(package.root(table).findall("*/{*}pageField")) for table in tables), default=0)
        self._outputs = frozenset(area._replace(top=area.top - pages - 1) if pages else area for area in outputs)
        fields = (each for table in tables for each in enumerate(package.root(table).iter("{*}pivotField")))
        grouped = {index for index, field in fields if field.get("axis") or field.find("{*}items") is not None}
        self._keys = [self._source.row(0), *map(self._source.column, grouped)] if self._source else []
        self.texts: Flow = self._outputs.union(self._keys or UNFORESEEN)

    def add_rules(self, dependencies: Dependencies, slicers: set[str]) -> None:
        """Add what the pivot tables demand of cells. `slicers` names the fields that slicers and timelines use."""
        if not self._source:
            return
        dependencies.link(self.texts)
        for area in self._keys:
            dependencies.limit(area, LONGEST_KEY)
        calculated = self._package.root(self._part).iter("{*}cacheField", "{*}calculatedItem")
        names = (name for each in calculated for name in _NAME.findall(each.get("formula", "")))
        named = slicers | {(quoted or word).replace("''", "'") for quoted, word in names}
        dependencies.tracer.compare(frozenset(named), self.texts)
        for root in map(self._package.root, self._tables):
            filtered = {each.get("fld") for each in root.iter("{*}filter") if each.get("type", "").startswith("capt")}
            for index, field in enumerate(root.iter("{*}pivotField")):
                # Other wording would move the numbers to other rows, or out of the table.
                is_sorted = field.get("sortType", "manual") != "manual" and field.find("{*}autoSortScope") is None
                if is_sorted or str(index) in filtered:
                    items = self._source.column(index)
                    dependencies.tracer.uses.read.add(items._replace(top=items.top + 1))

    def follow(self, dependencies: Dependencies) -> None:
        """Give the cache's and the tables' copies of cell texts the translations of those cells."""
        edited = self._package.edited
        if self._source:
            if rename(self._fields, "name", dependencies.translations_in(frozenset({self._source.row(0)}))):
                edited.add(self._part)
            for index, field in enumerate(self._fields):
                found = dependencies.translations_in(frozenset({self._source.column(index)}))
                # A longer text is in a field that no table shows, and comes with the next refresh.
                translations = {source: target for source, target in found.items() if len(target) <= LONGEST_KEY}
                for items in field.iter("{*}sharedItems", "{*}groupItems"):
                    if rename(items.iterchildren("{*}s"), "v", translations):
                        edited.add(self._part)
        fields = [unescaped(field.get("name", "")) for field in self._fields]
        shown = dependencies.translations_in(self._outputs)
        for table in self._tables if shown else ():
            root = self._package.root(table)
            rename(root.iter("{*}dataField"), "name", shown, fields)
            for items in root.iter("{*}items"):
                rename(items, "n", shown)
            for tag, names in _CAPTIONS.items():
                for name in names:
                    rename(root.iter(tag), name, shown)
            edited.add(table)

    def _sources(self, book: Book) -> Iterator[Area]:
        for source in self._package.root(self._part).iterfind("*/{*}worksheetSource"):
            if relationship_id(source):
                continue  # in another file
            if area := area_of(source.get("ref", ""), source.get("sheet", "").casefold()):
                yield area
            name = source.get("name", "").casefold()
            if name in book.tables:
                yield book.tables[name].area
            for formula in book.names.get(name, ()):
                # A range that grows with the data is defined by a formula, which begins at its first cell.
                start = re.search(r"(?:'(?:[^']|'')+'|[\w.]+)![$\w:]+", formula.text)
                for area in (start and book.areas(start[0], Site.of(formula.site.cells))) or ():
                    yield area if start and start[0] == formula.text else Area(area.sheet, area.top, area.left)
            if not name:
                yield Area(source.get("sheet", "").casefold() or next(iter(book.sheets), ""))
