"""Reads all that takes part in the calculation of an OpenDocument spreadsheet."""

import re
from collections.abc import Callable, Iterator
from copy import deepcopy
from itertools import groupby

from lxml import etree

from dragoman.formats.elements import whole_number
from dragoman.formats.publishing.odf.names import FORM, OFFICE, STYLE, TABLE, TEXT
from dragoman.formats.spreadsheets.areas import LAST_COLUMN, Area, Site
from dragoman.formats.spreadsheets.book import Book, Formula, NamedTable
from dragoman.formats.spreadsheets.cells import NO_TEXT, Cell, CellIndex
from dragoman.formats.spreadsheets.dependencies import Dependencies, with_array_results
from dragoman.formats.spreadsheets.syntax import StringNode
from dragoman.formats.spreadsheets.tracing import THIS_CELL
from dragoman.text.markup import Element, local

_CALC = "{urn:org:documentfoundation:names:experimental:calc:xmlns:calcext:1.0}"
_SPACES = {f"{TEXT}s": " ", f"{TEXT}tab": "\t", f"{TEXT}line-break": "\n"}
_PREFIX = re.compile(r"(?:(\w+):)?=?")
_CONDITION = re.compile(r"(?:\w+:)?(?:cell-content-is-[a-z-]+\(\) and )?(?:([a-z-]+)\((.*)\)$|(.*))", re.DOTALL)
# Conditions, by the end of their names, as formulas.
_CONDITIONS = {
    "contains-text": f"SEARCH({{}};{THIS_CELL})",
    "begins-with": f"LEFT({THIS_CELL})={{}}",
    "ends-with": f"RIGHT({THIS_CELL})={{}}",
    "between": f"{THIS_CELL}<({{}})",
    "is-true-formula": "{}",
    "formula-is": "{}",
}
_LONGEST = re.compile(r"text-length(?:\(\) *(<=?) *|-is-between\(\d+[,;] *)(\d{1,9})")


class Spreadsheet:
    def __init__(self, root: Element, body: Element, is_marked: Callable[[Element], bool]) -> None:
        """`is_marked` tells the cells that the file itself keeps from being translated."""
        tables = body.findall(f"{TABLE}table")
        self.names = [table.get(f"{TABLE}name", "") for table in tables]
        settings = next(body.iterchildren(f"{TABLE}calculation-settings"), body).get
        has_wildcards = settings(f"{TABLE}use-wildcards") == "true"
        self._book = Book(
            [name.casefold() for name in self.names],
            has_regular_expressions=not has_wildcards and settings(f"{TABLE}use-regular-expressions") != "false",
            matches_whole_cells=settings(f"{TABLE}search-criteria-must-apply-to-whole-cell") != "false",
        )
        self.cells: dict[Element, Cell] = {}  # those with text, typed or computed
        self._formulas: list[tuple[Cell, Formula]] = []
        self._ruled: list[tuple[Area, Element]] = []  # cells, each with a rule for their content or their looks
        self._validations = {each.get(f"{TABLE}name"): each for each in body.iter(f"{TABLE}content-validation")}
        styles = root.iterfind(f"{OFFICE}automatic-styles/{STYLE}style")
        self._maps = {style.get(f"{STYLE}name"): style.findall(f"{STYLE}map") for style in styles}
        for table, sheet in zip(tables, self._book.sheets, strict=True):
            self._read_cells(table, sheet)
        self._read_names(body)
        pivots = [
            (pivot, frozenset(self._areas(pivot, "target-range-address")), source)
            for pivot in body.iter(f"{TABLE}data-pilot-table")
            for each in pivot.iterchildren(f"{TABLE}source-cell-range")
            for source in self._areas(each, "cell-range-address")
        ]
        self._book.pivots = NO_TEXT.union(*(output | {source} for _, output, source in pivots))
        for element, cell in self.cells.items():
            cell.stays = cell.flow is None and is_marked(element)
        texts = [cell for cell in self.cells.values() if cell.flow is None]
        self.dependencies = Dependencies(self._book, texts, self._formulas)
        for pivot, output, source in pivots:
            self._add_pivot(pivot, output, source)
        self._add_rules(body)
        self.dependencies.decide()

    def refresh_results(self) -> None:
        """Update the formulas' stored results, which programs show as they are. One that is not known is removed."""
        results = dict(self.dependencies.stale_results())
        for element, cell in self.cells.items() if results else ():
            if cell not in results:
                continue
            element[:] = [each for each in element if each.tag != f"{TEXT}p"]
            if (text := results[cell]) is None:
                etree.strip_attributes(element, f"{OFFICE}string-value", f"{OFFICE}value-type", f"{_CALC}value-type")
                continue
            element.set(f"{OFFICE}string-value", text)
            for line in text.split("\n"):
                etree.SubElement(element, f"{TEXT}p").text = line

    def _areas(self, element: Element, name: str) -> list[Area]:
        return self._book.open_areas(element.get(TABLE + name) or element.get(_CALC + name) or "")

    def _read_names(self, body: Element) -> None:
        anywhere = Site(Area(""), None)
        for each in body.iter(f"{TABLE}named-range", f"{TABLE}named-expression"):
            if address := each.get(f"{TABLE}cell-range-address"):
                formula = Formula(f"[{address}]", anywhere, is_open_formula=True)
            else:
                formula = _formula(each.get(f"{TABLE}expression", ""), anywhere)
            self._book.names.setdefault(each.get(f"{TABLE}name", "").casefold(), []).append(formula)
        databases = list(body.iter(f"{TABLE}database-range"))
        index = CellIndex(self.cells.values() if databases else ())
        for each in databases:
            for area in self._areas(each, "target-range-address"):
                headings = {cell.area.left: cell.text.casefold() for cell in index.within(area.row(0))}
                columns = [headings.get(left, "") for left in range(area.left, area.right + 1)]
                # Its name alone means the headings as well, unlike that of Excel's tables.
                self._book.tables[each.get(f"{TABLE}name", "").casefold()] = NamedTable(area, columns, heading_rows=0)

    def _read_cells(self, table: Element, sheet: str) -> None:
        left = 1
        for column in lines_of(table, "column"):
            area = Area(sheet, left=left, right=left + _count(column, "columns-repeated") - 1)
            left = area.right + 1
            self._ruled += [(area, each) for each in self._maps.get(column.get(f"{TABLE}default-cell-style-name"), ())]
        typed: list[Cell] = []
        matrices: list[tuple[Cell, Formula]] = []
        for element, area in table_cells(table, sheet):
            if (validation := self._validations.get(element.get(f"{TABLE}content-validation-name", ""))) is not None:
                self._ruled.append((area, validation))
            self._ruled += [(area, each) for each in self._maps.get(element.get(f"{TABLE}style-name", ""), ())]
            is_text = element.get(f"{OFFICE}value-type", "string") in ("string", "void")
            paragraphs = element.findall(f"{TEXT}p") if is_text else []
            text = element.get(f"{OFFICE}string-value") or "\n".join(map(_text, paragraphs))
            if written := element.get(f"{TABLE}formula"):
                cell, formula = Cell(area, text, NO_TEXT), _formula(written, Site.of(area))
                self._formulas.append((cell, formula))
                rows, columns = (_count(element, f"matrix-{lines}-spanned") for lines in ("rows", "columns"))
                if rows * columns > 1:
                    whole = area.spanning(area.row(rows - 1).column(columns - 1))
                    matrices.append((Cell(whole, flow=NO_TEXT), formula))
            elif text:
                is_plain = len(paragraphs) == 1 and all(each.tag in _SPACES for each in paragraphs[0])
                typed.append(cell := Cell(area, text, holder=element, is_plain=is_plain))
            else:
                continue
            self.cells[element] = cell
        self._formulas += with_array_results(matrices, typed)

    def _add_rules(self, body: Element) -> None:
        for area, rule in self._ruled:
            names = TABLE if rule.tag.startswith(TABLE) else STYLE
            self._add_condition(rule.get(f"{names}condition", ""), [area], rule.get(f"{names}base-cell-address", ""))
        for each in body.iter(f"{_CALC}conditional-format"):
            for rule in each.iterchildren(f"{_CALC}condition"):
                areas = self._areas(each, "target-range-address")
                self._add_condition(rule.get(f"{_CALC}value", ""), areas, rule.get(f"{_CALC}base-cell-address", ""))
        for each in body.iter(f"{TABLE}database-range"):
            for area in self._areas(each, "target-range-address"):
                self._add_filter(each, area)
        for control in body.iter(f"{FORM}listbox", f"{FORM}combobox"):
            labels = {label for each in control if (label := each.get(f"{FORM}label"))}
            choices = NO_TEXT.union(labels).union(self._book.open_areas(control.get(f"{FORM}source-cell-range", "")))
            for area in self._book.open_areas(control.get(f"{FORM}linked-cell", "")):
                self.dependencies.add_choices(area, choices)

    def _add_condition(self, condition: str, areas: list[Area], base: str) -> None:
        """Add the condition of a format or a validation rule, which has a syntax of its own."""
        dependencies = self.dependencies
        if condition in ("duplicate", "unique"):
            dependencies.link(frozenset(areas))
        found = _CONDITION.match(condition.replace("cell-content()", THIS_CELL))
        name, arguments, rest = found.groups("") if found else ("", "", "")
        anchors = self._book.open_areas(base)
        for area in areas:
            site = Site(area, anchors[0] if anchors else areas[0])
            if "text-length" in condition:
                if longest := _LONGEST.search(condition):
                    dependencies.limit(area, int(longest[2]) - 1 if longest[1] == "<" else int(longest[2]))
            elif name == "cell-content-is-in-list":
                dependencies.add_choices(area, dependencies.tracer.trace(_formula(arguments, site)))
            elif name:
                template = next((form for end, form in _CONDITIONS.items() if name.endswith(end)), "{}")
                dependencies.tracer.trace(_formula(template.format(arguments), site), is_rule=True)
            else:
                comparison = rest.removeprefix(THIS_CELL).strip().removeprefix("!")
                dependencies.tracer.trace(_formula(f"{THIS_CELL} {comparison}", site))

    def _add_filter(self, database: Element, area: Area) -> None:
        tracer = self.dependencies.tracer
        for each in database.iter(f"{TABLE}filter"):
            if criteria := self._areas(each, "condition-source-range-address"):
                tracer.uses.read.update(criteria, [area.row(0)])
        for condition in database.iter(f"{TABLE}filter-condition"):
            column = area._replace(top=area.top + 1).column(whole_number(condition.get(f"{TABLE}field-number"), 0))
            literals = (StringNode(each.get(f"{TABLE}value", "")) for each in condition.iter())
            values = NO_TEXT.union(*map(tracer.flow, literals))
            is_equality = condition.get(f"{TABLE}operator") in ("=", "!=")
            tracer.compare(values, frozenset({column}), is_ordered=not is_equality)

    def _add_pivot(self, pivot: Element, output: frozenset[Area], source: Area) -> None:
        """Add what a pivot table demands: it knows its fields and their items by name, and sorts the items."""
        fields = pivot.iterchildren(f"{TABLE}data-pilot-field")
        ways = {(each.get(f"{TABLE}source-field-name"), each.get(f"{TABLE}orientation")) for each in fields}
        keys = set()
        for heading in self.dependencies.cells.within(source.row(0)):
            used = {way for name, way in ways if name == heading.text} - {"hidden"}
            if used:
                keys.add(heading.area if used == {"data"} else source.column(heading.area.left - source.left))
        self.dependencies.tracer.uses.read.update(keys)
        self.dependencies.tracer.compare(output, frozenset(keys))


def _formula(text: str, site: Site) -> Formula:
    """Read a formula's attribute. Excel saves its own syntax, under a prefix that says so."""
    prefix = _PREFIX.match(text)
    return Formula(text[prefix.end() :] if prefix else text, site, not prefix or prefix[1] != "msoxl")


def _count(element: Element, name: str) -> int:
    return max(whole_number(element.get(f"{TABLE}number-{name}"), 1), 1)


def lines_of(group: Element, kind: str) -> Iterator[Element]:
    """Yield a table's rows or columns, also those within its groups and headers."""
    for each in group:
        if each.tag == f"{TABLE}table-{kind}":
            yield each
        elif kind in local(each.tag):
            yield from lines_of(each, kind)


def part_repeated_cells(table: Element, is_left_out: Callable[[int], bool]) -> None:
    """Divide each element that stands for equal cells side by side, where only some of their columns are left out."""
    for cell, area in list(table_cells(table, "")):
        if area.left < area.right <= LAST_COLUMN and cell.find(f"{TEXT}p") is not None:
            sizes = [len(list(run)) for _, run in groupby(range(area.left, area.right + 1), is_left_out)]
            for size in reversed(sizes[1:]):
                cell.addnext(copy := deepcopy(cell))
                copy.set(f"{TABLE}number-columns-repeated", str(size))
            cell.set(f"{TABLE}number-columns-repeated", str(sizes[0]))


def table_cells(table: Element, sheet: str) -> Iterator[tuple[Element, Area]]:
    top = 1
    for row in lines_of(table, "row"):
        left, below = 1, top + _count(row, "rows-repeated")
        for cell in row.iterchildren(f"{TABLE}table-cell", f"{TABLE}covered-table-cell"):
            beside = left + _count(cell, "columns-repeated")
            yield cell, Area(sheet, top, left, below - 1, beside - 1)
            left = beside
        top = below


def _text(element: Element) -> str:
    if element.tag in _SPACES:
        return _SPACES[element.tag] * (2 if element.get(f"{TEXT}c", "1") != "1" else 1)
    return (element.text or "") + "".join(_text(each) + (each.tail or "") for each in element)
