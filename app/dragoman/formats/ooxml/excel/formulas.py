"""The formulas of a part, and the names of table columns in them."""

import re
from collections.abc import Iterator, Mapping

from dragoman.text.markup import Element

_FORMULAS = ("f", "formula", "formula1", "formula2", "definedName", "calculatedColumnFormula", "totalsRowFormula")
_LITERAL = r'"(?:[^"]|"")*+"'
_NAME = r"(?:[^\[\]']|'.)*+"
_TABLE_REFERENCE = re.compile(
    rf"{_LITERAL}|(?<![\w.\\])([\w.\\]*+)\[(@?)((?:\[{_NAME}\][,: ]*+)++|{_NAME})\](?![\w!])", re.DOTALL
)
_COLUMN = re.compile(rf"\[({_NAME})\]", re.DOTALL)


def formulas_in(root: Element) -> Iterator[Element]:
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
