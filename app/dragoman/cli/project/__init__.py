"""dragoman project. Its commands are many, so only the module of the one that runs is imported."""

from importlib import import_module
from typing import Any

import typer
from typer.core import TyperGroup
from typer.main import get_group

from dragoman.cli.project.each_language import give_language_option

MODULES = {
    "jobs": ("new", "add", "update", "set", "remove", "purge"),
    "languages": ("languages", "template"),
    "overview": ("list", "status"),
    "resources": ("attach", "detach"),
    "delivery": ("translate", "check", "export"),
    "editing": (
        "segments", "show", "edit", "confirm", "unconfirm", "copy-source", "clear", "lock", "unlock", "split", "merge",
        "replace", "comment", "dismiss", "undo", "redo",
    ),
    "filters": ("filters",),
    "source": ("correct-source",),
    "fixing": ("fix", "rewrite"),
    "examples": ("examples",),
    "review": ("review", "mark", "change-mark", "unmark", "marks"),
    "revising": ("revise", "changes", "states", "compare"),
    "reports": ("analyze", "scorecard", "effort"),
}  # fmt: skip


class _LazyGroup(TyperGroup):
    def list_commands(self, ctx: object) -> list[str]:
        return [name for names in MODULES.values() for name in names]

    def get_command(self, ctx: object, cmd_name: str) -> Any:
        if cmd_name not in self.commands:
            # For a mistyped name, all are needed to suggest one.
            for module in [module for module, names in MODULES.items() if cmd_name in names] or MODULES:
                part = import_module(f"{__name__}.{module}").app
                part.rich_markup_mode = self.rich_markup_mode
                self.commands.update(give_language_option(get_group(part)).commands)
        return self.commands.get(cmd_name)


# With no commands of its own, it takes a callback to be a group.
app = typer.Typer(cls=_LazyGroup, callback=lambda: None, add_completion=False, no_args_is_help=True)
