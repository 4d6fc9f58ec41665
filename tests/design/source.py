"""The project's source, parsed."""

import ast
from functools import cache
from typing import NamedTuple

from tests.support import ROOT


class Module(NamedTuple):
    name: str
    tree: ast.Module
    nodes: list


@cache
def modules():
    found = []
    for top in ("app", "engines", "models"):
        for path in sorted((ROOT / top).rglob("*.py")):
            name = ".".join(path.relative_to(ROOT / top).with_suffix("").parts).removesuffix(".__init__")
            tree = ast.parse(path.read_text("utf-8"))
            found.append(Module(name, tree, list(ast.walk(tree))))
    return found
