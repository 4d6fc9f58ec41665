"""What the glossary commands share."""

from typing import Annotated

import typer

from dragoman.cli.options import language
from dragoman.glossary.concepts import TermStatus

FROM = language("--from", "The source language.")
TO = language("--to", "The target language.")
_MAPPABLE = [status for status in TermStatus if status != TermStatus.UNKNOWN]

Name = Annotated[str, typer.Argument(metavar="NAME", help="The glossary.")]
Statuses = Annotated[
    list[str] | None,
    typer.Option(
        "--status", metavar="WORD=STATUS", help=f"What a termbase's own status means: {', '.join(_MAPPABLE)}."
    ),
]


def entries_counted(count: int) -> str:
    return f"{count:,} {'entry' if count == 1 else 'entries'}"


def assignments(settings: list[str] | None, option: str) -> list[tuple[str, str]]:
    """Split each NAME=VALUE that was given to an option."""
    pairs = [setting.partition("=") for setting in settings or ()]
    if not all(name.strip() and sign for name, sign, _ in pairs):
        raise typer.BadParameter("it needs a name, an equals sign and a value", param_hint=option)
    return [(name.strip(), value.strip()) for name, _, value in pairs]


def status_map(settings: list[str] | None) -> dict[str, TermStatus]:
    pairs = assignments(settings, "--status")
    if not all(meaning in _MAPPABLE for _, meaning in pairs):
        raise typer.BadParameter(f"a status is one of {', '.join(_MAPPABLE)}", param_hint="--status")
    return {word: TermStatus(meaning) for word, meaning in pairs}
