"""dragoman extract."""

from pathlib import Path
from typing import Annotated

import typer

from dragoman.cli.options import AsJson, FromOption, RulesOption, language, read_rules
from dragoman.cli.terminal import notify, one_line, print_json_lines

app = typer.Typer(add_completion=False)


@app.command()
def extract(
    file: Annotated[Path, typer.Argument(help="A document or a bilingual file.")],
    source: FromOption = None,
    target: Annotated[
        str | None,
        language("--to", "For a file with several target languages."),
    ] = None,
    rules: RulesOption = None,
    as_json: AsJson = False,
) -> None:
    """List a file's segments. Tags are shown as <1>, </1> and <2/>."""
    from dragoman.formats.document import SeveralLanguagesError
    from dragoman.formats.reading import read_file
    from dragoman.pipeline.files.languages import source_language
    from dragoman.pipeline.files.sheet import rows_of

    try:
        original = read_file(file, target)
    except SeveralLanguagesError as several:
        if target:
            raise
        notify(f"{several}. This is {several.choices[0]}.")
        original = read_file(file, several.choices[0])
    rows = rows_of(original, source or source_language(original) or "en", read_rules(rules))
    if as_json:
        print_json_lines(row.record() for row in rows)
    else:
        for row in rows:
            sides = [row.source] if row.target is None else [row.source, row.target]
            print(row.number, *map(one_line, sides), sep="\t")
    if original.skipped:
        notify(f"{file}: skipped {', '.join(original.skipped)}")
