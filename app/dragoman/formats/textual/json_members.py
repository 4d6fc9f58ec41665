"""The strings, objects and lists of a JSON file, each knowing where it stands, which a parser's result does not."""

import json
import re
from itertools import accumulate
from typing import Any, NamedTuple

from dragoman_messages.errors import DragomanError

MAX_DEPTH = 200

_STRING = r'"(?:[^"\\]++|\\.)*+"'
_TOKEN = re.compile(rf"{_STRING}?|[{{}}\[\],:]", re.DOTALL)
# Editors allow comments and a last comma in settings and string files, though the standard does not.
_EXTRAS = [
    re.compile(rf"({_STRING}?)|{extra}", re.DOTALL) for extra in (r"//[^\r\n]*|/\*.*?(?:\*/|\Z)", r",(?=\s*+[}\]])")
]

JsonPath = tuple[str, ...]


class Member(NamedTuple):
    path: JsonPath
    key: slice  # with its quotation marks; the key of the list, for an item in one
    start: int
    end: int
    string: str = ""


class ParsedJson(NamedTuple):
    content: Any
    strings: list[Member]
    containers: list[Member]


def parse(text: str) -> ParsedJson:
    for extra in _EXTRAS:
        text = extra.sub(lambda found: found[1] or re.sub(r"\S", " ", found[0]), text)
    depths = accumulate((token[0] in "{[") - (token[0] in "}]") for token in _TOKEN.finditer(text))
    if any(depth > MAX_DEPTH for depth in depths):
        raise DragomanError("formats.json-too-deep", most=MAX_DEPTH)
    try:
        parsed = ParsedJson(json.loads(text, strict=False, parse_int=_number), [], [])
    except json.JSONDecodeError as error:
        reason = error.msg.removesuffix(" at")
        raise DragomanError("formats.json-invalid", line=error.lineno, column=error.colno, reason=reason) from error
    path: list[str | int] = []
    opened: list[tuple[slice, int]] = []
    is_key, key = False, slice(0, 0)
    for token in _TOKEN.finditer(text):
        if token[0] in "{[":
            path.append("" if token[0] == "{" else 0)
            opened.append((key, token.start()))
            is_key = token[0] == "{"
        elif token[0] in "}]":
            path.pop()
            parsed.containers.append(Member(tuple(map(str, path)), *opened.pop(), token.end()))
        elif token[0] == ",":
            is_key = isinstance(path[-1], str)
            path[-1] = path[-1] + 1 if isinstance(path[-1], int) else ""
        elif token[0] == ":":
            is_key = False
        elif is_key:
            path[-1], key = json.loads(token[0], strict=False), slice(*token.span())
        else:
            parsed.strings.append(Member(tuple(map(str, path)), key, *token.span(), json.loads(token[0], strict=False)))
    return parsed


def _number(digits: str) -> float:
    """Read a whole number, as a float if it is long: Python refuses an int of thousands of digits."""
    return int(digits) if len(digits) < 100 else float(digits)
