"""Follows text through a formula: where its result may come from, and what it does with the text on the way."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import reduce
from typing import NamedTuple

from dragoman.formats.spreadsheets import functions, syntax
from dragoman.formats.spreadsheets.areas import LAST_COLUMN, LAST_ROW, Area, Site, area_of
from dragoman.formats.spreadsheets.book import Book, Formula
from dragoman.formats.spreadsheets.cells import NO_TEXT, UNFORESEEN, CellIndex, Computed, Flow
from dragoman.formats.spreadsheets.syntax import CallNode, Node, NumberNode, ReferenceNode, StringNode
from dragoman.text.words import has_letters

THIS_CELL = "_this.cell"  # in a rule for formatting or validation, the cell that it is applied to

_ANY_TEXT = re.compile(r"[<>=]*(?:\**\??\**|\.[*+])")
_OPERATOR = re.compile(r"<>|[<>]=?|=")
_GAP = "\0"  # in the outline of an address, a part that is computed
_ROWS_COMPUTED = re.compile(r"(\$?[A-Z]{1,3})\$?[\d\0]+(?::(\$?[A-Z]{1,3})\$?[\d\0]+)?", re.IGNORECASE)
_MOST_NAMING_CELLS = 2000  # cells whose text is looked at to see what an INDIRECT means


class TextComparison(NamedTuple):
    keys: Flow
    values: Flow
    is_ordered: bool = False  # by the alphabet, and not just for being equal
    has_criteria: bool = False  # a key may hold wildcards, or begin with an operator


@dataclass
class Uses:
    """What formulas and rules do with text, besides showing it."""

    read: set[Area | str | Computed] = field(default_factory=set)  # any change of its wording may change a result
    numbers: set[Area | str | Computed] = field(default_factory=set)  # it counts as a number if it looks like one
    searched: set[Area | str | Computed] = field(default_factory=set)  # a search for 5 finds the text "5" in it
    comparisons: set[TextComparison] = field(default_factory=set)
    searches: set[tuple[Flow, str]] = field(default_factory=set)  # each with a pattern of wildcards
    labels: set[str] = field(default_factory=set)  # texts by which OpenFormula finds a row or a column


class FormulaTracer:
    def __init__(self, book: Book, cells: CellIndex) -> None:
        """`cells` are those with text or a formula. They tell what an indirect reference or a criterion names."""
        self.uses = Uses()
        self._book, self._cells = book, cells
        self._site = Site.of(Area(""))
        self._is_rule = False
        self._names: dict[str, Flow] = {}
        self._variables: dict[str, Flow] = {}
        self._named_in: dict[tuple[Area, str], Flow] = {}

    def trace(self, formula: Formula, *, is_rule: bool = False) -> Flow:
        """Return where a formula's text may come from. A rule for formatting or validation may measure any wording."""
        outer = self._site, self._variables, self._is_rule
        self._site, self._variables, self._is_rule = formula.site, {THIS_CELL: frozenset({formula.site.cells})}, is_rule
        try:
            return self.flow(syntax.parse(formula.text, is_open_formula=formula.is_open_formula))
        finally:
            self._site, self._variables, self._is_rule = outer

    def compare(self, keys: Flow, values: Flow, *, is_ordered: bool = False, has_criteria: bool = False) -> None:
        if has_criteria and not is_ordered:
            self.uses.searched.update(values)
        if keys and values:
            is_ordered |= has_criteria and not self._book.matches_whole_cells
            self.uses.comparisons.add(TextComparison(keys, values, is_ordered, has_criteria))

    def flow(self, node: Node) -> Flow:
        if isinstance(node, ReferenceNode):
            return self._referred(node.text)
        if isinstance(node, StringNode):
            is_pattern = ("*" in node.text or "?" in node.text) and not _ANY_TEXT.fullmatch(node.text)
            return frozenset({node.text}) if is_pattern or has_letters(node.text) else NO_TEXT
        if isinstance(node, NumberNode):
            return NO_TEXT
        name, arguments = node
        if name == syntax.ARITHMETIC or name.partition(".")[0] in functions.CONVERTING:
            self.uses.numbers.update(self._all(arguments))
            return NO_TEXT
        if name.partition(".")[0] in functions.IGNORING or (name == "LEN" and self._is_rule):
            self._all(arguments)
            return NO_TEXT
        if name == syntax.GROUP or name in functions.PASSING:
            return self._all(arguments)
        if name == syntax.JOIN or name in functions.JOINING:
            return _joined(self._all(arguments))
        if name in functions.WITH_CRITERIA:
            return self._with_criteria(arguments, functions.WITH_CRITERIA[name])
        rule, fewest = _RULES.get("DSUM" if name in functions.DATABASE else name, (FormulaTracer._unknown, 0))
        return (rule if len(arguments) >= fewest else FormulaTracer._unknown)(self, name, arguments)

    def _all(self, nodes: Iterable[Node]) -> Flow:
        return NO_TEXT.union(*map(self.flow, nodes))

    def _referred(self, reference: str) -> Flow:
        if (flow := self._variables.get(reference.casefold())) is not None:
            return flow
        if (areas := self._book.areas(reference, self._site)) is not None:
            return frozenset(areas)
        if reference.startswith("'") and reference.endswith("'"):
            self.uses.labels.add(reference[1:-1].replace("''", "'"))
            return self._anywhere([self._site.cells.sheet])
        name = reference.rpartition("!")[2].casefold().lstrip("$")
        if name not in self._book.names:
            name = name.rpartition(".")[2]
        return self._named(name) if name in self._book.names else UNFORESEEN

    def _named(self, name: str) -> Flow:
        if name not in self._names:
            self._names[name] = UNFORESEEN  # for a name that uses itself
            self._names[name] = NO_TEXT.union(*map(self.trace, self._book.names[name]))
        return self._names[name]

    def _anywhere(self, sheets: Sequence[str] = ()) -> Flow:
        return frozenset(map(Area, [*filter(None, sheets)] or self._book.sheets))

    def _is_range(self, node: Node) -> bool:
        """Tell whether a node means exactly the area that it is traced to, so that its first column is that area's."""
        if not isinstance(node, ReferenceNode) or node.text.casefold() in self._variables:
            return False
        formulas = self._book.names.get(node.text.casefold()) or [Formula(node.text, self._site)]
        for text, site, _ in formulas:
            areas = self._book.areas(text, site)
            # A relative reference in a rule for many cells is traced to all that it means in any of them.
            if areas is None or not (site.is_single or areas == self._book.areas(text, site.corner)):
                return False
        return True

    def _line(self, node: Node, flow: Flow, number: Node, pick: Callable[[Area, int], Area]) -> Flow:
        """Return one row or column of a range, where the formula says which."""
        if isinstance(number, NumberNode) and 1 <= (number.value or 0) <= LAST_ROW and self._is_range(node):
            return frozenset(pick(area, int(number.value or 0) - 1) for area in _areas(flow))
        return flow

    def _unknown(self, name: str, arguments: Sequence[Node]) -> Flow:
        self.uses.read.update(self._all(arguments))
        defined = self._named(name.casefold()) if name.casefold() in self._book.names else NO_TEXT
        return UNFORESEEN | defined

    def _compared(self, name: str, arguments: Sequence[Node]) -> Flow:
        for one, other in (arguments, arguments[::-1]) if len(arguments) == 2 else ():
            # These idioms ask whether a cell is empty, and how it begins or ends. Conditional formats are made of them.
            if isinstance(one, CallNode) and one.name == "LEN" and isinstance(other, NumberNode) and other.value == 0:
                self._all(one.arguments)
                return NO_TEXT
            is_worded = isinstance(other, StringNode) and has_letters(other.text)
            if isinstance(one, CallNode) and one.name in ("LEFT", "RIGHT") and name == syntax.EQUAL and is_worded:
                text = _without_wildcards(str(other[0]))
                self.uses.searches.add((self.flow(one.arguments[0]), f"{text}*" if one.name == "LEFT" else f"*{text}"))
                self._all(one.arguments[1:])
                return NO_TEXT
        self.compare(self._all(arguments[:1]), self._all(arguments[1:]), is_ordered=name == syntax.ORDERED)
        return NO_TEXT

    def _search(self, name: str, arguments: Sequence[Node]) -> Flow:
        sought = arguments[0]
        is_expression = self._book.has_regular_expressions and not str(sought[0]).replace(" ", "").isalnum()
        if isinstance(sought, StringNode) and has_letters(sought.text) and not is_expression:
            text = sought.text if name == "SEARCH" else _without_wildcards(sought.text)
            self.uses.searches.add((self._all(arguments[1:]), f"*{text}*"))
        else:
            self.uses.read.update(self._all(arguments))
        return NO_TEXT

    def _with_criteria(self, arguments: Sequence[Node], first: int) -> Flow:
        for cells, criterion in zip(arguments[first::2], arguments[first + 1 :: 2], strict=False):
            is_ordered = False
            if isinstance(criterion, CallNode) and criterion.name == syntax.JOIN and len(criterion.arguments) == 2:
                operator, operand = criterion.arguments
                if isinstance(operator, StringNode) and _OPERATOR.fullmatch(operator.text):
                    criterion, is_ordered = operand, operator.text not in ("=", "<>")
            self.compare(self.flow(criterion), self.flow(cells), is_ordered=is_ordered, has_criteria=True)
        self._all([*arguments[:first], *arguments[first + (len(arguments) - first) // 2 * 2 :]])
        return NO_TEXT

    def _table_lookup(self, name: str, arguments: Sequence[Node]) -> Flow:
        key, table, number, *is_sorted = arguments
        cells, pick = self.flow(table), Area.column if name == "VLOOKUP" else Area.row
        first = self._line(table, cells, NumberNode(1), pick)
        self.compare(self.flow(key), first, is_ordered=is_sorted != [NumberNode(0)], has_criteria=True)
        self._all(arguments[2:])
        return self._line(table, cells, number, pick)

    def _lookup(self, name: str, arguments: Sequence[Node]) -> Flow:
        modes = list(arguments[4:] if name == "XLOOKUP" else arguments[2:])
        if name.startswith("X"):
            matches_exactly = modes[:1] in ([], [NumberNode(0)], [NumberNode(2)])
            is_exact = matches_exactly and modes[1:] in ([], [NumberNode(1)], [NumberNode(-1)])
        else:
            is_exact = name == "MATCH" and modes == [NumberNode(0)]
        values = self.flow(arguments[1])
        self.compare(self.flow(arguments[0]), values, is_ordered=not is_exact, has_criteria=True)
        results = self._all(arguments[2:])
        if name.endswith("MATCH"):
            return NO_TEXT
        return results if len(arguments) > 2 else values

    def _choose(self, name: str, arguments: Sequence[Node]) -> Flow:
        self.uses.numbers.update(self.flow(arguments[0]))
        return self._all(arguments[1:])

    def _switch(self, name: str, arguments: Sequence[Node]) -> Flow:
        default = arguments[-1:] if len(arguments) % 2 == 0 else ()
        self.compare(self.flow(arguments[0]), self._all(arguments[1:-1:2]))
        return self._all([*arguments[2::2], *default])

    def _index(self, name: str, arguments: Sequence[Node]) -> Flow:
        cells = self.flow(arguments[0])
        self._all(arguments[1:])
        return self._line(arguments[0], cells, arguments[2], Area.column) if len(arguments) == 3 else cells

    def _offset(self, name: str, arguments: Sequence[Node]) -> Flow:
        start, *sizes = arguments
        self._all(sizes)
        rows, columns, height, width = [*sizes, NumberNode(0), NumberNode(0)][:4]
        moved = set()
        for area in _areas(cells := self.flow(start)):
            top, bottom = _shifted(area.top, area.bottom, rows, height, LAST_ROW)
            left, right = _shifted(area.left, area.right, columns, width, LAST_COLUMN)
            moved.add(Area(area.sheet, top, left, bottom, right))
        return cells.difference(_areas(cells)) | moved

    def _range(self, name: str, arguments: Sequence[Node]) -> Flow:
        areas = _areas(cells := self._all(arguments))
        sheets = {area.sheet for area in areas}
        return cells | {reduce(Area.spanning, (area for area in areas if area.sheet == sheet)) for sheet in sheets}

    def _distinct(self, name: str, arguments: Sequence[Node]) -> Flow:
        cells = self.flow(arguments[0])
        self.compare(cells, cells)
        self._all(arguments[1:])
        return cells

    def _sorted(self, name: str, arguments: Sequence[Node]) -> Flow:
        cells, rest = self.flow(arguments[0]), self._all(arguments[1:])
        if name == "SORTBY":
            self.uses.read.update(rest)
        else:
            column = arguments[1] if len(arguments) in (2, 3) else NumberNode(1 if len(arguments) == 1 else 0)
            self.uses.read.update(self._line(arguments[0], cells, column, Area.column))
        return cells

    def _shown_after_first(self, name: str, arguments: Sequence[Node]) -> Flow:
        """Trace HYPERLINK and CELL, which read their first argument and may give the text of their second."""
        first, rest = self.flow(arguments[0]), self._all(arguments[1:])
        self.uses.read.update(first)
        if name == "CELL":
            return UNFORESEEN | (NO_TEXT if str(arguments[0][0]).lower() in ("filename", "address") else rest)
        return rest if len(arguments) > 1 else first

    def _let(self, name: str, arguments: Sequence[Node]) -> Flow:
        outer = self._variables
        for variable, value in zip(arguments[:-1:2], arguments[1::2], strict=False):
            self._variables = self._variables | {str(variable[0]).casefold(): self.flow(value)}
        result = self.flow(arguments[-1])
        self._variables = outer
        return result

    def _pivot_data(self, name: str, arguments: Sequence[Node]) -> Flow:
        self.compare(self._all([arguments[0], *arguments[2:]]), self._book.pivots)
        return NO_TEXT

    def _database(self, name: str, arguments: Sequence[Node]) -> Flow:
        """Trace DSUM and its like. Criteria match the beginning of a text, in the columns that they name."""
        table, column, criteria = map(self.flow, arguments[:3])
        self.uses.read.update(column, criteria)
        named = [cell for area in _areas(criteria) for cell in self._cells.within(area)]
        if not self._is_range(arguments[0]) or any(cell.flow is not None for cell in named):
            self.uses.read.update(table)
        names = {cell.text.strip().casefold() for cell in named}
        for area in _areas(table):
            self.uses.read.add(area.row(0))
            for heading in self._cells.within(area.row(0)):
                if heading.text.strip().casefold() in names:
                    self.uses.read.add(area.column(heading.area.left - area.left))
        return table if name == "DGET" else NO_TEXT

    def _indirect(self, name: str, arguments: Sequence[Node]) -> Flow:
        address = arguments[0]
        self.uses.read.update(self._all(arguments))
        if isinstance(address, CallNode) and address.name == "ADDRESS":
            return self._anywhere([self._site.cells.sheet] if len(address.arguments) < 5 else ())
        if list(arguments[1:]) not in ([], [NumberNode(1)]):
            return self._cells_named_by(_GAP)
        # The usual way to a list that depends on a choice: a cell holds the list's name, with spaces for underscores.
        if isinstance(address, CallNode) and address.name == "SUBSTITUTE":
            address = address.arguments[0] if isinstance(address.arguments[0], ReferenceNode) else address
        if isinstance(address, ReferenceNode) and len(areas := _areas(source := self.flow(address))) == len(source):
            return NO_TEXT.union(*map(self._cells_named_in, areas))
        is_joined = isinstance(address, CallNode) and address.name in (syntax.JOIN, "CONCAT", "CONCATENATE")
        parts = address.arguments if isinstance(address, CallNode) and is_joined else [address]
        return self._cells_named_by("".join(part.text if isinstance(part, StringNode) else _GAP for part in parts))

    def _cells_named_in(self, area: Area) -> Flow:
        """Return what these cells name now, and any name or table that may be typed into them later."""
        if (key := (area, self._site.cells.sheet)) not in self._named_in:
            texts = {cell.text if cell.flow is None else _GAP for cell in self._cells.within(area)}
            texts = {_GAP} if len(texts) > _MOST_NAMING_CELLS else texts
            texts.update(name for name in (*self._book.names, *self._book.tables) if not name.startswith("_xlnm"))
            self._named_in[key] = NO_TEXT  # for a name that is defined by such a reference
            self._named_in[key] = NO_TEXT.union(*map(self._cells_named_by, texts))
        return self._named_in[key]

    def _cells_named_by(self, address: str) -> Flow:
        """Return the cells of an address written as text, which does not follow when a table's heading changes."""
        here = Site.of(self._site.cells.row(0).column(0))
        name, bracket, selector = address.partition("[")
        if bracket or address == _GAP:
            table = self._book.tables.get(name.casefold())
            for each in [table] if table else self._book.tables.values():
                named = each.area if _GAP in address else each.selected(bracket + selector, each.area)
                self.uses.read.add(named._replace(top=each.area.top, bottom=each.area.top))
            if table:
                return frozenset({table.area})
        if _GAP not in address:
            if areas := self._book.areas(address, here) or self._book.open_areas(address, here):
                return frozenset(areas)
            return self._named(address.casefold()) if address.casefold() in self._book.names else NO_TEXT
        sheet, mark, cells = max(address.rpartition("!"), address.rpartition("."), key=lambda parts: len(parts[0]))
        if found := _ROWS_COMPUTED.fullmatch(cells):
            cells = f"{found[1]}:{found[2] or found[1]}"
        if not (area := area_of(cells, "")):
            return self._anywhere()
        sheets = self._book.sheets if mark or not here.cells.sheet else [here.cells.sheet]
        sheet = sheet.strip("$'").casefold()
        return frozenset(area._replace(sheet=each) for each in ([sheet] if sheet in sheets else sheets))


# The functions that have a rule of their own, each with the fewest arguments that it takes.
_RULES: dict[str, tuple[Callable[[FormulaTracer, str, Sequence[Node]], Flow], int]] = {
    name: (rule, fewest)
    for names, rule, fewest in (
        (f"{syntax.EQUAL} {syntax.ORDERED}", FormulaTracer._compared, 0),
        (syntax.RANGE, FormulaTracer._range, 0),
        ("SEARCH FIND", FormulaTracer._search, 2),
        ("VLOOKUP HLOOKUP", FormulaTracer._table_lookup, 3),
        ("LOOKUP MATCH XLOOKUP XMATCH", FormulaTracer._lookup, 2),
        ("IF CHOOSE", FormulaTracer._choose, 1),
        ("SWITCH", FormulaTracer._switch, 3),
        ("INDEX", FormulaTracer._index, 1),
        ("OFFSET", FormulaTracer._offset, 3),
        ("UNIQUE", FormulaTracer._distinct, 1),
        ("SORT SORTBY", FormulaTracer._sorted, 1),
        ("HYPERLINK CELL", FormulaTracer._shown_after_first, 1),
        ("LET", FormulaTracer._let, 3),
        ("GETPIVOTDATA", FormulaTracer._pivot_data, 2),
        ("DSUM", FormulaTracer._database, 3),
        ("INDIRECT", FormulaTracer._indirect, 1),
    )
    for name in names.split()
}


def _areas(flow: Flow) -> list[Area]:
    return [leaf for leaf in flow if isinstance(leaf, Area)]


def _joined(flow: Flow) -> Flow:
    return UNFORESEEN | {Computed(leaf) if isinstance(leaf, Area) else leaf for leaf in flow}


def _without_wildcards(text: str) -> str:
    return re.sub(r"[*?~]", r"~\g<0>", text)


def _shifted(first: int, last: int, shift: Node, size: Node, limit: int) -> tuple[int, int]:
    """Return the rows or columns that OFFSET may reach. A size of 0 is one that was left out."""
    if not isinstance(shift, NumberNode) or abs(shift.value or 0) > limit:
        return 1, limit
    first, last = first + int(shift.value or 0), last + int(shift.value or 0)
    if isinstance(size, NumberNode) and 0 <= (size.value or 0) <= limit:
        return first, last + max(int(size.value or 0) - 1, 0)
    # Only a count is sure not to be negative, which would make the range reach backwards.
    return first if isinstance(size, CallNode) and size.name.startswith("COUNT") else 1, limit
