"""Rules of the design that import-linter cannot hold. docs/architecture.md gives their reasons."""

import ast
import sys
from collections import defaultdict
from functools import cache
from graphlib import TopologicalSorter

from tests.design.source import modules

FRONTS = ("dragoman.cli", "dragoman.gui", "dragoman.api")
# Commands, the window's actions and operations load their parts when they run.
MAY_IMPORT_LATE = ("dragoman.cli", "dragoman.gui.window", "dragoman.gui.project_commands", "dragoman.operations")


@cache
def by_name():
    return {module.name: module for module in modules()}


def imported(nodes):
    """Return the modules that the import statements among these nodes name."""
    names = set()
    for node in nodes:
        if isinstance(node, ast.Import):
            names |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            parts = (f"{node.module}.{alias.name}" for alias in node.names)
            names |= {part if part in by_name() else node.module for part in parts}
    return names


@cache
def loads_a_library(name):
    """Whether importing a module loads anything from outside the project and the standard library."""
    if name not in by_name():
        return name.partition(".")[0] not in sys.stdlib_module_names
    return any(map(loads_a_library, imported(by_name()[name].tree.body)))


def test_no_modules_import_each_other_in_a_cycle():
    """Not even inside a function, or only for types."""
    graph = {module.name: imported(module.nodes) & by_name().keys() for module in modules()}
    assert len(list(TopologicalSorter(graph).static_order())) == len(graph)


def test_a_module_of_ours_is_imported_late_only_to_put_off_a_library():
    late = [
        f"{module.name} imports {name}"
        for module in modules()
        if not module.name.startswith(MAY_IMPORT_LATE)
        for function in module.nodes
        if isinstance(function, ast.FunctionDef)
        for name in imported(ast.walk(function)) & by_name().keys()
        if not loads_a_library(name)
    ]
    assert not late, "\n".join(late)


def test_a_public_class_has_a_name_of_its_own():
    homes = defaultdict(list)
    for module in modules():
        for node in module.tree.body:
            if isinstance(node, ast.ClassDef) and not node.name.startswith("_"):
                homes[node.name].append(module.name)
    shared = [f"{name}: {' '.join(places)}" for name, places in homes.items() if len(places) > 1]
    assert not shared, "\n".join(shared)


def test_a_front_leaves_the_database_to_operations():
    uses = [
        f"{module.name}:{node.lineno}"
        for module in modules()
        if module.name.startswith(FRONTS)
        for node in module.nodes
        if isinstance(node, ast.Attribute) and node.attr in ("connection", "transaction")
    ]
    assert uses == []


def test_lupdate_can_read_every_text_of_the_window():
    """It sees neither a template that is computed, nor a call inside an f-string."""

    def is_tr(node):
        return isinstance(node, ast.Call) and getattr(node.func, "id", "") == "tr"

    hidden = [
        f"{module.name}:{node.lineno}"
        for module in modules()
        for node in module.nodes
        if (is_tr(node) and not isinstance(node.args[0], ast.Constant))
        or (isinstance(node, ast.JoinedStr) and any(map(is_tr, ast.walk(node))))
    ]
    assert hidden == []
