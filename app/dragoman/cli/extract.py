"""dragoman extract."""

from pathlib import Path
from typing import Annotated

import typer

from dragoman.cli.options import AsJson, FromOption, RulesOption, language
from dragoman.cli.terminal import one_line, print_json_lines

app = typer.Typer(add_completion=False)


@app.command()
def extract(
    file: Annotated[Path, typer.Argument(help="A document or a bilingual file.")],
    source: FromOption = None,
    target: Annotated[str | None, language("--to", "For a file with several target languages.")] = None,
    rules: RulesOption = None,
    as_json: AsJson = False,
) -> None:
    """List a file's segments. Tags are shown as <1>, </1> and <2/>."""
    from dragoman.cli.opening import job_context
    from dragoman.operations.files import list_segments

    with job_context() as context:
        rows = list_segments(context, file, source, target, rules)
    if as_json:
        print_json_lines(row.record() for row in rows)
    else:
        for row in rows:
            sides = [row.source] if row.target is None else [row.source, row.target]
            print(row.number, *map(one_line, sides), sep="\t")
