"""The README and the manual, and the commands that they describe."""

import re
import shlex
from functools import cache, cached_property
from importlib import import_module

import pytest
import typer
from markdown_it import MarkdownIt
from typer.core import TyperGroup

from dragoman.cli.main import COMMANDS
from tests.support import ROOT

PROGRAMS = ("dragoman", "./run", "Dragoman/dragoman")
SCRIPT_COMMANDS = ("test", "extras", "bundle")  # those of ./run alone


class Page:
    def __init__(self, path):
        self.path, self.text = path, path.read_text("utf-8")
        self.name = path.relative_to(ROOT).with_suffix("").as_posix().replace("docs/", "", 1)  # as "reference/checks"

    @cached_property
    def blocks(self):
        return MarkdownIt().enable("table").parse(self.text)

    def inline(self, kind):
        return [token for block in self.blocks for token in block.children or () if token.type == kind]

    @property
    def prose(self):
        return " ".join(token.content.strip() for token in self.inline("text"))

    @property
    def spans(self):
        return [token.content for token in self.inline("code_inline")]

    @property
    def examples(self):
        """The lines of its fenced blocks that start Dragoman, in order."""
        fenced = "".join(block.content for block in self.blocks if block.type == "fence")
        lines = map(str.strip, fenced.replace("\\\n", " ").splitlines())
        return [line for line in lines if line.partition(" ")[0] in PROGRAMS]

    @property
    def links(self):
        links = [token.attrs["href"] for token in self.inline("link_open")]
        links += [token.attrs["src"] for token in self.inline("image")]
        return [link for link in links if "://" not in link]

    @property
    def anchors(self):
        """As GitHub makes them."""
        titles = (self.blocks[at + 1].content for at, block in enumerate(self.blocks) if block.type == "heading_open")
        return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


PAGES = {page.name: page for page in map(Page, [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))])}
GUIDE = [page for name, page in PAGES.items() if name.startswith("guide/")]
each_page = pytest.mark.parametrize("page", PAGES.values(), ids=PAGES)


def arguments_of(example):
    return shlex.split(example, comments=True)[1:]


@cache
def commands():
    """Every command and group, by its words, such as ("tm", "import")."""
    found = {}
    for name in COMMANDS:
        found[name,] = top = typer.main.get_command(import_module(f"dragoman.cli.{name}").app)
        if isinstance(top, TyperGroup):
            found |= {(name, verb): top.get_command(None, verb) for verb in top.list_commands(None)}
    return found


def command_of(arguments):
    """The words of the command that these begin with, if any."""
    return next((words for words in (tuple(arguments[:2]), tuple(arguments[:1])) if words in commands()), ())


def is_group(words):
    return isinstance(commands()[words], TyperGroup)


def options_of(words):
    names = {name for each in commands()[words].params for name in (*each.opts, *each.secondary_opts)}
    return {name for name in names if name.startswith("-")} | {"--help"}
