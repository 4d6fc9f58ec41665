"""dragoman glossary."""

import typer

from dragoman.cli.glossary import entries, extraction, glossaries

app = typer.Typer(add_completion=False, no_args_is_help=True)
for part in (glossaries, entries, extraction):
    app.add_typer(part.app)
