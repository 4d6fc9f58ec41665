"""Options that several commands share."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Annotated, Any

import typer

from dragoman.cli.terminal import language_option


def language(flag: str, explanation: str) -> Any:
    """An option that takes a language's code or name."""
    return typer.Option(flag, parser=language_option, metavar="LANG", help=explanation)


FromOption = Annotated[str | None, language("--from", "By default, the file's, or detected.")]
ToOption = Annotated[
    str | None, language("--to", "A code or a name, such as de or pt-BR. A bilingual file has its own.")
]
MemoryOption = Annotated[list[str] | None, typer.Option("--tm", metavar="FILE|NAME", help="A memory to read.")]
GlossaryOption = Annotated[
    list[str] | None, typer.Option("--glossary", metavar="FILE|NAME", help="A glossary. The first outranks the rest.")
]
ModelOption = Annotated[
    list[str] | None,
    typer.Option("--model", metavar="ID|PATH", help="Use this model, and install it if need be. Repeatable."),
]
ReportOption = Annotated[
    Path | None, typer.Option("--report", metavar="FILE.html|FILE.jsonl", help="List every segment.")
]
RulesOption = Annotated[
    Path | None, typer.Option("--rules", metavar="FILE", help="SRX rules or a list of abbreviations, for splitting.")
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON Lines.")]
Force = Annotated[bool, typer.Option("--force", help="Replace existing files.")]
Yes = Annotated[bool, typer.Option("--yes", help="Do not ask.")]

# A job's settings. Some commands give them a default, and others leave them as they are.
ENGINE = typer.Option(help="What drafts; none uses the memories alone.")
PRESET = typer.Option(help="How much time to spend on each segment.")
FORMALITY = typer.Option(help="Sie or du, vous or tu.")
POLICY = typer.Option(help="What machine translation the client allows; server lets text go to another machine.")


def check_output(
    path: Path | None, suffixes: Sequence[str], force: bool, inputs: Iterable[Path] = (), option: str = "--output"
) -> None:
    """Refuse a file that could not be written, before the work that would be lost."""
    if path is None:
        return
    from dragoman.formats.saving import check_writable

    if path.suffix.lower() not in suffixes:
        raise typer.BadParameter(f"its name must end in {' or '.join(suffixes)}", param_hint=option)
    if path.resolve() in (named.resolve() for named in inputs):
        raise typer.BadParameter("it would replace a file of the job", param_hint=option)
    check_writable(path, replace=force)
