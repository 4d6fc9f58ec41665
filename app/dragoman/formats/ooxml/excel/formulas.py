"""What formulas need of the text in cells: the words that they look for, and the names of table columns."""

import re
from collections.abc import Iterable, Iterator, Mapping
from fnmatch import translate

from dragoman.text.markup import Element
from dragoman.text.words import has_letters

_FORMULAS = ("f", "formula", "formula1", "formula2", "definedName", "calculatedColumnFormula", "totalsRowFormula")
_LITERAL = r'"(?:[^"]|"")*+"'
_COMPARED = re.compile(rf"(?P<before>(?:=|<>)\s*)?(?P<literal>{_LITERAL})(?P<after>\s*(?:=|<>))?")
_SEARCHES = re.compile(r"(?:LOOKUP|MATCH|[A-Z]IFS?|SWITCH|SEARCH|FIND|EXACT|GETPIVOTDATA|INDIRECT)\(", re.IGNORECASE)
_FIELD = re.compile(r"'(?:[^']|'')++'|\w+")
_NAME = r"(?:[^\[\]']|'.)*+"
_TABLE_REFERENCE = re.compile(rf"{_LITERAL}|(?<![\w.\\])([\w.\\]++)\[((?:\[{_NAME}\][,: ]*+)++|{_NAME})\]", re.DOTALL)
_COLUMN = re.compile(rf"\[({_NAME})\]", re.DOTALL)


def formulas_in(root: Element) -> Iterator[Element]:
    return (each for each in root.iter(*(f"{{*}}{name}" for name in _FORMULAS)) if each.text)


def has_words(formula: str) -> bool:
    return any(map(has_letters, re.findall(_LITERAL, formula)))


class Keywords:
    """The texts that formulas test cells for. Translating such a cell would change a result, and nobody would see."""

    def __init__(self, roots: Iterable[Element]) -> None:
        self._whole: set[str] = set()
        patterns: set[str] = set()
        for formula in {each.text or "" for root in roots for each in formulas_in(root) if '"' in (each.text or "")}:
            searches = _SEARCHES.search(formula)
            for found in _COMPARED.finditer(formula):
                text = found["literal"][1:-1].replace('""', '"').casefold()
                if found[0] == formula:  # a list of allowed entries, or what a cell must equal to be highlighted
                    self._whole.update(map(str.strip, [text, *text.split(",")]))
                elif searches or found["before"] or found["after"]:
                    self._whole.add(text := text.lstrip("<>="))
                    if searches and "*" in text and text.strip("*?"):
                        patterns.add(translate(text.replace("[", "[[]")))
        self._pattern = re.compile("|".join(patterns) or "(?!)")

    def add_pivot_fields(self, root: Element) -> None:
        """Calculated fields and slicers know a column by its heading."""
        formulas = (each.get("formula", "") for each in root.iter("{*}cacheField", "{*}calculatedItem"))
        names = [name.strip("'").replace("''", "'") for formula in formulas for name in _FIELD.findall(formula)]
        self._whole.update(name.casefold() for name in (*names, root.get("sourceName", "")))

    def __contains__(self, text: str) -> bool:
        text = text.casefold()
        return text in self._whole or self._pattern.match(text) is not None


def with_columns_renamed(formula: str, tables: Mapping[str, Mapping[str, str]]) -> str:
    """As Excel does when a heading is typed over. Tables and their old column names are case-folded."""

    def in_reference(reference: re.Match[str]) -> str:
        names = tables.get((reference[1] or "").casefold())
        if not names:
            return reference[0]

        def in_column(column: re.Match[str]) -> str:
            new = None if column[1].startswith("#") else names.get(re.sub(r"'(.)", r"\1", column[1]).casefold())
            return column[0] if new is None else "[{}]".format(re.sub(r"[\[\]#'@]", r"'\g<0>", new))

        if reference[2].startswith("["):
            return f"{reference[1]}[{_COLUMN.sub(in_column, reference[2])}]"
        column = _COLUMN.sub(in_column, f"[{reference[2]}]")
        is_simple = column[1:-1] == reference[2] or re.fullmatch(r"\[\w+(?: \w+)*\]", column)
        return reference[1] + (column if is_simple else f"[{column}]")

    return _TABLE_REFERENCE.sub(in_reference, formula) if "[" in formula else formula
