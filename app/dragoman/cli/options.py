"""Options that several commands share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from dragoman.text.sentences import Rules

RulesOption = Annotated[
    Path | None, typer.Option("--rules", metavar="FILE", help="SRX rules or a list of abbreviations, for splitting.")
]


def read_rules(path: Path | None) -> "Rules | None":
    if path is None:
        return None
    from dragoman.formats.reading import naming
    from dragoman.text.splitting_rules import parse_rules

    with naming(path):
        return parse_rules(path.read_bytes())
