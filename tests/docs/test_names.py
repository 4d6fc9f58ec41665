"""The commands, options and variables that the manual names exist, and those that exist are explained."""

import re

import pytest

from dragoman.cli.main import COMMANDS
from tests.docs.pages import PAGES, PROGRAMS, SCRIPT_COMMANDS, command_of, commands, each_page, is_group, options_of
from tests.support import ROOT

WORD = re.compile(r"[a-z][a-z-]*")


def options_in(text):
    return set(re.findall(r"(?<![^\s\[|])(--[a-z][a-z\d-]*|-[a-z])(?![\w.])", text))


def subjects(page):
    """The commands that the page may be speaking of, as it has their words in code."""
    named = {word for text in [*page.spans, *page.examples] for word in text.split()}
    return [words for words in commands() if named.issuperset(words)]


def meanings(page, words):
    """The commands that a span can stand for. One such as `import NAME` leaves its group to the page."""
    if words[0] in PROGRAMS:
        return [command_of(words[1:])] if command_of(words[1:]) else []
    verbs = [command for command in subjects(page) if command[1:] == (words[0],)]
    return verbs + [command_of(words)] * bool(command_of(words))


@each_page
def test_its_commands_and_options_exist(page):
    in_remarks = re.findall(r" # .*?((?:dragoman |--).*)", "\n".join(page.examples))
    for span in [*page.spans, *in_remarks]:
        words = span.split()
        if span.startswith("-"):
            found = subjects(page)
        elif not (found := meanings(page, words)):
            is_command = words[0] in PROGRAMS and words[1:] and WORD.fullmatch(words[1])
            assert not is_command or (words[0] == "./run" and words[1] in SCRIPT_COMMANDS), span
            continue
        elif all(map(is_group, found)):
            assert words[-1] in COMMANDS or not WORD.fullmatch(words[words.index(found[0][0]) + 1]), span
        assert options_in(span) <= {"--version"}.union(*map(options_of, found)), span


@each_page
def test_its_tables_of_commands_hold_commands(page):
    for table in re.findall(r"^\| Command \|.*\n((?:\|.*\n)+)", page.text, re.MULTILINE):
        for cell in re.findall(r"^\| (.*?) \|", table, re.MULTILINE):
            for words in map(str.split, re.findall(r"`([a-z].*?)`", cell)):
                assert words[0] in PROGRAMS or meanings(page, words), cell


def test_every_command_is_in_the_manual():
    named = {
        command
        for page in PAGES.values()
        for text in [*page.spans, *page.examples]
        for command in meanings(page, text.split())
    }
    assert set(commands()) - named == set(), "Name each in docs/reference/command-line.md"
    assert [name for name in COMMANDS if f"| `dragoman {name}` |" not in PAGES["reference/command-line"].text] == []


@pytest.mark.parametrize("words", commands(), ids=" ".join)
def test_a_command_explains_itself_and_its_options_or_the_manual_does(words):
    pages = [page for page in PAGES.values() if words in subjects(page)]
    in_manual = options_in(" ".join(text for page in pages for text in [*page.spans, *page.examples]))
    options = [each for each in commands()[words].params if each.opts[0].startswith("-")]
    assert is_group(words) or commands()[words].help
    assert [option.opts for option in options if not option.help and in_manual.isdisjoint(option.opts)] == []


def test_the_variables_are_those_that_the_program_reads():
    source = "".join(
        path.read_text("utf-8") for top in ("app", "engines", "models") for path in ROOT.glob(f"{top}/**/*.py")
    )
    variable = re.compile(r"\bDRAGOMAN_[A-Z_]+")
    read = set(variable.findall(source))
    assert set(variable.findall(PAGES["reference/command-line"].text)) == read
    assert {name for page in PAGES.values() for name in variable.findall(page.text)} == read
