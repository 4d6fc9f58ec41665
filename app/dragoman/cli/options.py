"""Options that several commands share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from dragoman.cli.terminal import language_option

if TYPE_CHECKING:
    from dragoman.text.sentences import Rules

FromOption = Annotated[
    str | None,
    typer.Option("--from", parser=language_option, metavar="LANG", help="By default, the file's, or detected."),
]
ToOption = Annotated[
    str | None, typer.Option("--to", parser=language_option, metavar="LANG", help="Not needed for a bilingual file.")
]
MemoryOption = Annotated[list[str] | None, typer.Option(metavar="FILE|NAME", help="A translation memory.")]
RulesOption = Annotated[
    Path | None, typer.Option("--rules", metavar="FILE", help="SRX rules or a list of abbreviations, for splitting.")
]


def read_rules(path: Path | None) -> "Rules | None":
    if path is None:
        return None
    from dragoman.formats.reading import file_data, naming
    from dragoman.text.splitting_rules import MAX_BYTES, parse_rules

    with naming(path):
        return parse_rules(file_data(path, MAX_BYTES))
