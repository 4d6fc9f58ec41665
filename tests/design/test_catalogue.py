"""Every message that the source makes has its wording in the catalogue, and every wording is used."""

import ast
import re
import tomllib
from string import Formatter

import pytest

from dragoman_messages.message import CATALOGUE
from tests.design.source import modules

FILES = {path.stem: tomllib.loads(path.read_text("utf-8")) for path in sorted(CATALOGUE.glob("*.toml"))}
ENTRIES = {
    code: entry if isinstance(entry, dict) else {"text": entry}
    for file in FILES.values()
    for code, entry in file.items()
}
CODE = re.compile(r"[a-z]+(\.[a-z0-9-]+)+")
ADVICE_FOR_A_TERMINAL = re.compile(r"(?<![\w-])--[a-z]|\bdragoman [a-z]+\b")


def names_in(code):
    return {name for text in ENTRIES[code].values() for _, name, _, _ in Formatter().parse(text) if name}


def codes_of(argument):
    if isinstance(argument, ast.IfExp):
        return codes_of(argument.body) + codes_of(argument.orelse)
    return [argument.value] if isinstance(argument, ast.Constant) else []


def made_messages():
    """Yield the place, the code and the keywords of each call that makes a message or a failure of ours."""
    ours = {"Message", "DragomanError"}
    classes = [node for module in modules() for node in module.nodes if isinstance(node, ast.ClassDef)]
    for _ in range(2):
        ours |= {each.name for each in classes if any(getattr(base, "id", "") in ours for base in each.bases)}
    for module in modules():
        for call in module.nodes:
            if isinstance(call, ast.Call) and getattr(call.func, "id", "") in ours and call.args:
                place = f"{module.name}:{call.lineno}"
                codes = ["(an f-string)"] if isinstance(call.args[0], ast.JoinedStr) else codes_of(call.args[0])
                yield from ((place, code, {keyword.arg for keyword in call.keywords}) for code in codes)


def test_each_code_has_a_wording_and_is_given_its_values():
    faults = [
        f"{place} {code}"
        for place, code, given in made_messages()
        if code not in ENTRIES or (None not in given and not names_in(code) <= given)
    ]
    assert not faults, "\n".join(faults)


def test_each_wording_is_used():
    literals = {node.value for module in modules() for node in module.nodes if isinstance(node, ast.Constant)}
    assert sorted(ENTRIES.keys() - literals) == []


@pytest.mark.parametrize("area", FILES)
def test_a_code_leads_to_its_file(area):
    for code in FILES[area]:
        first = code.partition(".")[0]
        assert CODE.fullmatch(code)
        assert first == area or (area == "findings" and first not in FILES), code


def test_only_the_terminal_is_told_of_options_and_commands():
    for code, entry in ENTRIES.items():
        assert {"text"} <= entry.keys() <= {"text", "terminal", "window"}, code
        assert code.startswith("cli.") or not any(
            ADVICE_FOR_A_TERMINAL.search(entry.get(front, "")) for front in ("text", "window")
        ), code
