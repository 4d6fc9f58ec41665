"""dragoman translate."""

from pathlib import Path
from typing import Annotated

import typer

from dragoman.cli.terminal import language_option, notify, progress_display
from dragoman.pipeline.job import Brief, Engine, Formality, Job, Preset

app = typer.Typer(add_completion=False)


@app.command()
def translate(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="Files, or folders, whose tree is kept.")],
    target: Annotated[
        str | None,
        typer.Option("--to", parser=language_option, metavar="LANG", help="Not needed for a bilingual file."),
    ] = None,
    source: Annotated[
        str | None,
        typer.Option("--from", parser=language_option, metavar="LANG", help="By default, the file's, or detected."),
    ] = None,
    output: Annotated[
        Path | None, typer.Option("-o", "--output", help="A file for one input, and a folder for several.")
    ] = None,
    engine: Annotated[Engine, typer.Option(help="none uses the memory alone.")] = Engine.AUTO,
    model: Annotated[list[str] | None, typer.Option(metavar="ID|PATH", help="Installed if need be.")] = None,
    preset: Preset = Preset.BALANCED,
    force: Annotated[bool, typer.Option("--force", help="Replace existing files.")] = False,
) -> None:
    """Translate documents, keeping their formatting."""
    from dragoman.pipeline.files import Order, translate_files
    from dragoman.pipeline.pipeline import Pipeline

    with progress_display() as progress:
        order = Order(files, source, target, output, force, engine not in (Engine.COPY, Engine.PSEUDO))
        for r in translate_files(
            order,
            lambda s, t: Pipeline(Job(s, t, engine, preset, tuple(model or ())), None, None, progress, notify),
            notify,
        ):
            if isinstance(r, Exception):
                notify(str(r))
                continue
            for row in r.rows:
                print(
                    row.source,
                    "\n   ",
                    row.target,
                    *[f"\n      !{f.severity} {f.message}" for f in row.draft.findings] if row.draft else [],
                )
