"""Formulas as trees, from Excel's syntax (ECMA-376 part 1, 18.17) and from OpenFormula (ODF part 4).

The trees keep only what decides where text goes: arithmetic operators have no order among themselves.
"""

import re
from collections.abc import Iterator
from functools import lru_cache, partial
from itertools import groupby
from typing import NamedTuple

from dragoman.text.words import has_letters


class StringNode(NamedTuple):
    text: str


class NumberNode(NamedTuple):
    value: float | None  # None for an error value; an argument that is left out is 0


class ReferenceNode(NamedTuple):
    """To cells, a table's column or a defined name, as it is written."""

    text: str


class CallNode(NamedTuple):
    """A function, in capitals and without its vendor's prefix, or one of the operators below."""

    name: str
    arguments: tuple["Node", ...]


Node = StringNode | NumberNode | ReferenceNode | CallNode

EQUAL, ORDERED, JOIN, ARITHMETIC, RANGE, GROUP, UNKNOWN = "=", "<", "&", "+", ":", "(", "?"

# From the loosest to the tightest.
_OPERATORS = (
    (ORDERED, {"<", ">", "<=", ">="}),
    (EQUAL, {"=", "<>"}),
    (JOIN, {"&"}),
    (ARITHMETIC, set("+-*/^%")),
    (RANGE, {":"}),
)
_OPERATOR_NAMES = {sign: name for name, signs in _OPERATORS for sign in signs}
_QUOTED = r"'(?:[^']|'')*+'"
_CELL = r"\$?[A-Z]{1,3}\$?\d+"
_EXCEL_REFERENCE = rf"""
    (?:(?:{_QUOTED}|(?:\[\d+\])?(?:(?!{_CELL}:)[\w.]+:)?[\w.]*)!)?
    (?:(?:{_CELL}(?::{_CELL})?|\$?[A-Z]{{1,3}}:\$?[A-Z]{{1,3}}|\$?\d+:\$?\d+)(?![\w.(!\[])
      |[\w.\\?]*+\[(?:'.|\[(?:'.|[^\]'])*+\]|[^\[\]'])*+\]
      |[\w.\\?]++)"""
_OPEN_REFERENCE = rf"\[(?:{_QUOTED}|[^\]'])*+\]|(?:\$?{_QUOTED}\.|\$)*+(?:[\w.]++|{_QUOTED})"
_EXCEL_TOKEN, _OPEN_TOKEN = (
    re.compile(
        rf"""(?P<string>"(?:[^"]|"")*+")
          | (?P<error>\#(?:DIV/0!|N/A|[A-Z_]+[!?]))
          | (?P<number>(?:\d++\.?\d*+|\.\d++)(?:E[+-]?\d++)?(?![\w:!]))
          | (?P<function>[\w.]++)\(
          | (?P<reference>{reference})
          | (?P<sign><>|<=|>=|\S)""",
        re.VERBOSE | re.IGNORECASE | re.DOTALL,
    )
    for reference in (_EXCEL_REFERENCE, _OPEN_REFERENCE)
)
_VENDOR = re.compile(r"^(?:_XL\w\w\.|COM\.MICROSOFT\.|ORG\.OPENOFFICE\.|ORG\.LIBREOFFICE\.|LEGACY\.)+")
_TRUTHS = {"TRUE": NumberNode(1), "FALSE": NumberNode(0)}
_DEEPEST = 80  # Excel allows 64 levels


@lru_cache(maxsize=1024)
def parse(formula: str, *, is_open_formula: bool = False) -> Node:
    """Parse a formula. It never fails: what is nested too deeply becomes the arguments of an unknown function."""
    return _call(GROUP, (_OPEN_TOKEN if is_open_formula else _EXCEL_TOKEN).finditer(formula), 0)


def has_words(formula: str) -> bool:
    return '"' in formula and any(map(has_letters, re.findall(r'"(?:[^"]|"")*+"', formula)))


def _call(name: str, tokens: Iterator[re.Match[str]], depth: int) -> Node:
    """Read the arguments up to the closing bracket."""
    if depth > _DEEPEST:
        return CallNode(UNKNOWN, tuple(ReferenceNode(token[0]) for token in tokens if token.lastgroup == "reference"))
    arguments: list[list[Node | str]] = [[]]
    for token in tokens:
        kind, text = token.lastgroup, token[0]
        if kind == "reference":
            arguments[-1].append(_TRUTHS.get(text.upper()) or ReferenceNode(text))
        elif kind == "string":
            arguments[-1].append(StringNode(text[1:-1].replace('""', '"')))
        elif kind in ("number", "error"):
            arguments[-1].append(NumberNode(float(text) if kind == "number" else None))
        elif kind == "function":
            arguments[-1].append(_call(_VENDOR.sub("", text[:-1].upper()), tokens, depth + 1))
        elif text in "({":
            arguments[-1].append(_call(GROUP, tokens, depth + 1))
        elif text in ")}":
            if depth:
                break
        elif text in ",;|":
            arguments.append([])
        else:
            arguments[-1].append(text)
    if name in _TRUTHS:
        return _TRUTHS[name]
    nodes = tuple(map(_expression, arguments))
    return nodes[0] if name == GROUP and len(nodes) == 1 else CallNode(name, nodes)


def _is_among(operators: set[str], item: Node | str) -> bool:
    return isinstance(item, str) and item in operators


def _expression(items: list[Node | str]) -> Node:
    if len(items) == 1 and not isinstance(items[0], str):
        return items[0]
    if len(items) == 2 and items[0] == "-" and isinstance(items[1], NumberNode) and items[1].value:
        return NumberNode(-items[1].value)
    if len(items) == 3 and isinstance(sign := items[1], str) and sign in _OPERATOR_NAMES:
        # The commonest case, two operands, needs no sorting out.
        left, right = items[0], items[2]
        if not isinstance(left, str) and not isinstance(right, str):
            return CallNode(_OPERATOR_NAMES[sign], (left, right))
    if signs := {item for item in items if isinstance(item, str)}:
        for name, operators in _OPERATORS:
            if not operators.isdisjoint(signs):
                parts = groupby(items, partial(_is_among, operators))
                return CallNode(name, tuple(_expression(list(part)) for is_operator, part in parts if not is_operator))
    # What is left stands side by side in a union or an intersection.
    nodes = tuple(item for item in items if not isinstance(item, str))
    if not nodes:
        return NumberNode(0)
    return CallNode(GROUP, nodes) if len(nodes) > 1 else nodes[0]
