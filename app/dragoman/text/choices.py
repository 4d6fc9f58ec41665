"""The syntax of ICU's plural and select, as in {count, plural, one {# file} other {# files}}."""

import re

CHOICE = re.compile(r"\{\s*(\w+)\s*,\s*(plural|selectordinal|select)\s*,\s*(?:offset:\s*\d+\s*)?")
BRANCH = re.compile(r"([^\s{}]+)\s*\{")
# Arguments are matched too, so that a brace which is left over can only end a branch.
_SYNTAX = re.compile(rf"{CHOICE.pattern}{BRANCH.pattern}|(?P<argument>\{{[^{{}}]*\}})|\}}\s*(?:=?[\w-]+\s*\{{|\}})")


def choice_syntax(plain: str) -> list[tuple[int, int]]:
    """The stretches around and between the branches."""
    if not CHOICE.search(plain):
        return []
    return [found.span() for found in _SYNTAX.finditer(plain) if not found["argument"]]
