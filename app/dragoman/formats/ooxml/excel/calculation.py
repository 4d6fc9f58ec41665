"""Reads all that takes part in a workbook's calculation: cells, names, tables, rules, filters and pivot tables."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from dragoman.formats.elements import relationship_id, whole_number
from dragoman.formats.leaving_out import Omission, is_left_out
from dragoman.formats.ooxml.excel.pivots import PivotCache
from dragoman.formats.ooxml.excel.strings import text_in, unescaped
from dragoman.formats.ooxml.package import OfficePackage
from dragoman.formats.places import PlaceKind, UnitPlace
from dragoman.formats.spreadsheets.areas import Area, Site, area_of
from dragoman.formats.spreadsheets.book import Book, Formula, NamedTable
from dragoman.formats.spreadsheets.cells import NO_TEXT, Cell
from dragoman.formats.spreadsheets.dependencies import LONGEST_KEY, Dependencies, with_array_results
from dragoman.formats.spreadsheets.syntax import StringNode, has_words, parse
from dragoman.formats.spreadsheets.tracing import THIS_CELL
from dragoman.text.markup import Element, local, namespace, text_of
from dragoman.text.words import has_letters

_EQUALITY = ("equal", "notEqual")


class SheetTable(NamedTuple):
    part: str
    name: str  # case-folded
    layout: NamedTable
    columns: list[Element]

    def headings(self) -> Iterator[tuple[Element, Area]]:
        """Yield each column, and where its heading is on the sheet."""
        for index, column in enumerate(self.columns if self.layout.heading_rows else ()):
            yield column, self.layout.area.row(0).column(index)


def _tables_of(package: OfficePackage, part: str, sheet: str) -> Iterator[SheetTable]:
    for table in package.related(part, "table"):
        root = package.root(table)
        if area := area_of(root.get("ref", ""), sheet):
            columns = list(root.iter("{*}tableColumn"))
            names = [unescaped(column.get("name", "")).casefold() for column in columns]
            layout = NamedTable(area, names, root.get("headerRowCount") != "0", root.get("totalsRowCount", "0") != "0")
            yield SheetTable(table, root.get("displayName", "").casefold(), layout, columns)


class Sheet(NamedTuple):
    part: str
    title: str
    is_shown: bool

    @property
    def name(self) -> str:
        return self.title.casefold()

    def place_of(self, cell: Cell) -> UnitPlace:
        return UnitPlace(PlaceKind.CELL, sheet=self.title, row=cell.area.top, column=cell.area.left)


class AutoFilter(NamedTuple):
    part: str
    chosen: Element  # the list of the texts whose rows are shown
    column: Area


class Calculation:
    def __init__(self, package: OfficePackage, main: str, omissions: Collection[Omission] = ()) -> None:
        self._package = package
        parts = package.relationships(main)
        entries = package.root(main).findall("{*}sheets/{*}sheet")
        self.sheets = [
            Sheet(found.part, entry.get("name", ""), entry.get("state", "visible") == "visible")
            for entry in entries
            if (found := parts.get(relationship_id(entry)))
        ]
        self.tables = [table for sheet in self.sheets for table in _tables_of(package, sheet.part, sheet.name)]
        self.book = Book([sheet.name for sheet in self.sheets], tables={each.name: each.layout for each in self.tables})
        for name in package.root(main).iter("{*}definedName"):
            formula = Formula(name.text or "", Site(Area(""), None))
            self.book.names.setdefault(name.get("name", "").casefold(), []).append(formula)
        self.strings_part = next(iter(package.related(main, "sharedStrings")), "")
        strings = package.root(self.strings_part).iterchildren("{*}si") if self.strings_part else ()
        self.strings = {str(index): string for index, string in enumerate(strings)}
        self.elements: dict[Cell, tuple[str, Element]] = {}  # each with its sheet's part
        self.typed: dict[str, list[Cell]] = {}  # by the sheet's part, in reading order
        self.worded_formulas: dict[str, int] = {}  # how many each part has
        self.worded_lists: dict[str, int] = {}
        self.filters: list[AutoFilter] = []
        self._formulas: list[tuple[Cell, Formula]] = []
        self._shared_texts: dict[str, tuple[str, bool]] = {}
        for sheet in self.sheets:
            if sheet.part not in self.typed:
                self._read_cells(sheet)
        self.pivots = list(self._pivot_caches(main))
        self.book.pivots = NO_TEXT.union(*(cache.texts for cache in self.pivots))
        texts = [cell for cells in self.typed.values() for cell in cells if cell.flow is None]
        for sheet in self.sheets if omissions else ():
            for cell in self.typed[sheet.part]:
                cell.stays |= cell.flow is None and is_left_out(sheet.place_of(cell), omissions)
        self.dependencies = Dependencies(self.book, texts, self._formulas)
        for sheet in self.sheets:
            self._add_rules(sheet)
        for table in self.tables:
            self._add_table_rules(table)
        slicers = (package.root(part) for part in package.related(main, "slicerCache", "timelineCache"))
        fields = {field for slicer in slicers if (field := slicer.get("sourceName"))}
        for cache in self.pivots:
            cache.add_rules(self.dependencies, fields)
        self.dependencies.decide()

    def _read_cells(self, sheet: Sheet) -> None:
        root, name = self._package.root(sheet.part), sheet.name
        x = namespace(root)
        typed = self.typed[sheet.part] = []
        shared: dict[str, Formula] = {}
        arrays: list[tuple[Cell, Formula]] = []
        worded = row_number = 0
        for row in root.iterfind(f"{x}sheetData/{x}row"):
            row_number = whole_number(row.get("r"), row_number + 1)
            known, passed = "", 0  # the last address that a cell of the row gave, and the cells since
            for element in row.iterchildren(x + "c"):
                address = element.get("r")
                known, passed = (address, 0) if address else (known, passed + 1)
                formula, kind = next(element.iterchildren(x + "f"), None), element.get("t")
                if formula is None and kind not in ("s", "inlineStr", "str"):
                    continue
                area = area_of(known, name) or Area(name, row_number, 0, row_number, 0)
                area = area.column(passed) if passed else area
                if formula is None:
                    if cell := self._typed_cell(element, area, x):
                        typed.append(cell)
                        self.elements[cell] = sheet.part, element
                    continue
                cell = Cell(area, unescaped(element.findtext(x + "v", "")) if kind == "str" else "", NO_TEXT)
                own = Formula(formula.text or "", Site.of(area))
                if formula.get("t") == "shared":
                    first = own if own.text else shared.get(formula.get("si", ""), own)
                    shared[formula.get("si", "")] = first
                    own = Formula(first.text, Site(area, first.site.anchor))
                elif (whole := area_of(formula.get("ref", ""), name)) and whole != area:
                    arrays += _array_formulas(formula, own, whole)
                worded += has_words(own.text)
                self._formulas.append((cell, own))
                if cell.text:
                    self.elements[cell] = sheet.part, element
        self.worded_formulas[sheet.part] = worded
        self._formulas += with_array_results(arrays, typed)

    def _typed_cell(self, element: Element, area: Area, x: str) -> Cell | None:
        """Read a cell with typed text. Its holder is the number of its shared string, or the element with its text."""
        kind = element.get("t")
        holder = next(element.iterchildren(x + ("is" if kind == "inlineStr" else "v")), None)
        if holder is None:
            return None
        if kind == "str":
            return Cell(area, unescaped(holder.text or ""), holder=holder)
        if kind == "inlineStr":
            return Cell(area, text_in(holder), holder=holder, is_plain=len(holder.findall(x + "r")) < 2)
        if (string := self.strings.get(index := (holder.text or "").strip())) is None:
            return None
        if index not in self._shared_texts:
            self._shared_texts[index] = text_in(string), len(string) < 2 or len(string.findall("{*}r")) < 2
        text, is_plain = self._shared_texts[index]
        return Cell(area, text, holder=index, is_plain=is_plain)

    def _pivot_caches(self, main: str) -> Iterator[PivotCache]:
        related = self._package.related
        tables: dict[str, dict[str, str]] = {cache: {} for cache in related(main, "pivotCacheDefinition")}
        for sheet in self.sheets:
            for table in related(sheet.part, "pivotTable"):
                for cache in related(table, "pivotCacheDefinition"):
                    tables.setdefault(cache, {})[table] = sheet.name
        return (PivotCache(self._package, cache, sheets, self.book) for cache, sheets in tables.items())

    def _add_rules(self, sheet: Sheet) -> None:
        root = self._package.root(sheet.part)
        for element in root.iter("{*}conditionalFormatting", "{*}dataValidation"):
            addresses = (element.get("sqref") or element.findtext("{*}sqref") or "").split()
            areas = [area for address in addresses if (area := area_of(address, sheet.name))]
            for area in areas:
                site = Site(area, areas[0])
                if local(element.tag) == "dataValidation":
                    self._add_validation(sheet.part, element, site, is_first=area is areas[0])
                for rule in element.iterchildren("{*}cfRule"):
                    self._add_conditional_format(rule, site, areas)
        self._add_filters(sheet.part, sheet.name)

    def _add_conditional_format(self, rule: Element, site: Site, areas: list[Area]) -> None:
        if rule.get("type") in ("duplicateValues", "uniqueValues"):
            self.dependencies.link(frozenset(areas))
        for formula in map(text_of, rule.iterchildren("{*}formula", "{*}f")):
            if rule.get("type") == "cellIs":
                formula = f"{THIS_CELL}{'=' if rule.get('operator') in _EQUALITY else '<'}({formula})"
            self.dependencies.tracer.trace(Formula(formula, site), is_rule=True)

    def _add_validation(self, part: str, rule: Element, site: Site, *, is_first: bool) -> None:
        formulas = [text_of(each).strip() for each in rule.iterchildren("{*}formula1", "{*}formula2")]
        flows = [self.dependencies.tracer.trace(Formula(formula, site), is_rule=True) for formula in formulas]
        if rule.get("type") == "list" and formulas:
            if isinstance(typed := parse(formulas[0]), StringNode):
                flows[0] = frozenset(choice for choice in typed.text.split(",") if has_letters(choice))
                self.worded_lists[part] = self.worded_lists.get(part, 0) + int(is_first and bool(flows[0]))
            self.dependencies.add_choices(site.cells, flows[0])
        operator = rule.get("operator", "between")
        if rule.get("type") == "textLength" and formulas and operator in ("between", "lessThan", "lessThanOrEqual"):
            bound = whole_number(formulas[-1], 0)
            self.dependencies.limit(site.cells, bound - 1 if operator == "lessThan" else bound)

    def _add_table_rules(self, table: SheetTable) -> None:
        area = table.layout.area
        if table.layout.heading_rows:
            self.dependencies.limit(area.row(0), LONGEST_KEY)
        self._add_filters(table.part, area.sheet)

    def _add_filters(self, part: str, sheet: str) -> None:
        for each in self._package.root(part).iter("{*}autoFilter"):
            area = area_of(each.get("ref", ""), sheet) or Area(sheet, top=0)
            for rule in each.iterchildren("{*}filterColumn"):
                column = area._replace(top=area.top + 1).column(whole_number(rule.get("colId"), 0))
                cells = frozenset({column})
                for chosen in rule.iterchildren("{*}filters"):
                    self.filters.append(AutoFilter(part, chosen, column))
                    self.dependencies.link(cells)
                    self.dependencies.limit(column, LONGEST_KEY)
                for custom in rule.iter("{*}customFilter"):
                    operator = "" if custom.get("operator", "equal") in _EQUALITY else "<"
                    criterion = StringNode(operator + unescaped(custom.get("val", "")))
                    self.dependencies.tracer.compare(self.dependencies.tracer.flow(criterion), cells, has_criteria=True)


def _array_formulas(element: Element, formula: Formula, whole: Area) -> Iterator[tuple[Cell, Formula]]:
    if element.get("t") == "array":
        yield Cell(whole, flow=NO_TEXT), formula
    elif element.get("t") == "dataTable":
        # The values above and beside a data table are put into its input cells in turn.
        edges = f"OFFSET({THIS_CELL},-1,0),OFFSET({THIS_CELL},0,-1)"
        inputs = (area_of(element.get(name, ""), whole.sheet) for name in ("r1", "r2"))
        yield from ((Cell(area, flow=NO_TEXT), Formula(edges, Site.of(whole))) for area in (whole, *inputs) if area)
