"""The headings of tables. Columns, and the formulas that name them, follow their translations."""

import re
from collections.abc import Iterator, Mapping
from functools import cached_property

from dragoman.formats.document import UnfitError
from dragoman.formats.ooxml.excel.calculation import Calculation
from dragoman.formats.ooxml.excel.limits import LONGEST_FORMULA
from dragoman.formats.ooxml.excel.strings import rename, unescaped
from dragoman.formats.ooxml.package import OfficePackage
from dragoman.formats.runs.paragraphs import Paragraph
from dragoman.formats.spreadsheets.areas import area_of
from dragoman.formats.spreadsheets.cells import Cell
from dragoman.formats.spreadsheets.dependencies import LONGEST_KEY
from dragoman.text.markup import Element
from dragoman.text.tagged import Text

_FORMULAS = ("f", "formula", "formula1", "formula2", "definedName", "calculatedColumnFormula", "totalsRowFormula")
_LITERAL = r'"(?:[^"]|"")*+"'
_NAME = r"(?:[^\[\]']|'.)*+"
_TABLE_REFERENCE = re.compile(
    rf"{_LITERAL}|(?<![\w.\\])([\w.\\]*+)\[(@?)((?:\[{_NAME}\][,: ]*+)++|{_NAME})\](?![\w!])", re.DOTALL
)
_COLUMN = re.compile(rf"\[({_NAME})\]", re.DOTALL)


class Headings:
    def __init__(self, package: OfficePackage, main: str, calculation: Calculation) -> None:
        self._package, self._calculation = package, calculation
        self._parts = [main, *calculation.typed, *(table.part for table in calculation.tables)]
        self._headings = [
            (table, column, cell)
            for table in calculation.tables
            for column, area in table.headings()
            for cell in calculation.dependencies.cells.within(area)
            if cell.flow is None
        ]
        self._cells = {cell for _, _, cell in self._headings}

    def check(self, twins: list[Cell], text: str) -> None:
        """Raise UnfitError if one of these cells is a heading that cannot have this text."""
        if self._cells.isdisjoint(twins):
            return
        others = self._cells.difference(twins)
        alike = sum((other.target or other.text).strip().casefold() == text.strip().casefold() for other in others)
        if not text.strip() or (alike and len(text) + alike > LONGEST_KEY):
            raise UnfitError("office.heading-not-distinct")
        names = self._new_names(dict.fromkeys(twins, text))
        if any(len(with_columns_renamed(formula, names)) > LONGEST_FORMULA for formula in self._long_formulas):
            raise UnfitError("office.formula-too-long", limit=LONGEST_FORMULA)

    def make_distinct(self, strings: Mapping[Cell, Paragraph]) -> set[Paragraph]:
        """Add an unseen space to a heading that equals an earlier one, as Excel calls such a table corrupt.

        `strings` are the offered ones, each by the first of the cells that get its translation. Return those changed.
        """
        sources: dict[str, str] = {}
        padded = set()
        for _, _, cell in sorted(self._headings, key=lambda heading: heading[2].target is not None):
            source = cell.text.casefold()
            while sources.setdefault((cell.target or cell.text).casefold(), source) != source and cell.target:
                twins = self._calculation.dependencies.twins(cell)
                padded.add(string := strings[twins[0]])
                for passage in string.passages.values():
                    passage.target = Text.of([*(passage.target or passage.source).parts(), " "])
                for twin in twins:
                    twin.target = string.target
        return padded

    def rename_columns(self) -> None:
        names = self._new_names({})
        for part, formula in self._formulas() if names else ():
            own = names.get(self._table_around(part, formula), {})
            if (renamed := with_columns_renamed(formula.text or "", names | {"": own})) != formula.text:
                formula.text = renamed
                self._package.edited.add(part)
        for table, column, cell in self._headings:
            if cell.target is not None:
                rename([column], "name", {unescaped(column.get("name", "")): cell.target})
                self._package.edited.add(table.part)

    def _formulas(self) -> Iterator[tuple[str, Element]]:
        """Yield the formulas that may name a column, each with its part."""
        for part in self._parts:
            yield from ((part, each) for each in _formulas_in(self._package.root(part)) if "[" in (each.text or ""))

    @cached_property
    def _long_formulas(self) -> set[str]:
        """The formulas that longer names could take past the limit."""
        formulas = (formula.text or "" for _, formula in self._formulas())
        return {text for text in formulas if len(text) + 2 * LONGEST_KEY * text.count("[") > LONGEST_FORMULA}

    def _new_names(self, planned: Mapping[Cell, str]) -> dict[str, dict[str, str]]:
        """Return the columns' new names, by their table and their old name."""
        tables: dict[str, dict[str, str]] = {}
        for table, column, cell in self._headings:
            if text := planned.get(cell, cell.target):
                tables.setdefault(table.name, {})[unescaped(column.get("name", "")).casefold()] = text
        return tables

    def _table_around(self, part: str, formula: Element) -> str:
        sheet = next((sheet.name for sheet in self._calculation.sheets if sheet.part == part), "")
        cell = area_of(next(formula.iterancestors()).get("r", ""), sheet)
        for table in self._calculation.tables:
            if table.part == part or (cell and table.layout.area.overlaps(cell)):
                return table.name
        return ""


def _formulas_in(root: Element) -> Iterator[Element]:
    return (each for each in root.iter(*(f"{{*}}{name}" for name in _FORMULAS)) if each.text)


def with_columns_renamed(formula: str, tables: Mapping[str, Mapping[str, str]]) -> str:
    """Rename columns in a formula, as Excel does when a heading is typed over. Old names are case-folded.

    The table that the formula lies in is also listed under the empty name, as its references need not name it.
    """

    def in_reference(reference: re.Match[str]) -> str:
        table, this_row, columns = reference.groups()
        if table is None or not (names := tables.get(table.casefold())):
            return reference[0]

        def in_column(column: re.Match[str]) -> str:
            new = None if column[1].startswith("#") else names.get(re.sub(r"'(.)", r"\1", column[1]).casefold())
            return column[0] if new is None else "[{}]".format(re.sub(r"[\[\]#'@]", r"'\g<0>", new))

        if columns.startswith("["):
            return f"{table}[{this_row}{_COLUMN.sub(in_column, columns)}]"
        column = _COLUMN.sub(in_column, f"[{columns}]")
        if column[1:-1] == columns:
            return reference[0]
        is_simple = not this_row and re.fullmatch(r"\[\w+(?: \w+)*\]", column)
        return table + (column if is_simple else f"[{this_row}{column}]")

    return _TABLE_REFERENCE.sub(in_reference, formula) if "[" in formula else formula
