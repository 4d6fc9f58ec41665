"""dragoman library."""

from pathlib import Path
from typing import Annotated

import typer

from dragoman.cli.options import Force
from dragoman.cli.terminal import notify, print_table
from dragoman.library import backups
from dragoman.library.file import FILE_NAME
from dragoman.operations import library as operations
from dragoman.operations.context import JobContext
from dragoman_models.folders import home_folder

app = typer.Typer(add_completion=False, no_args_is_help=True)


@app.command()
def backup(
    file: Annotated[Path | None, typer.Argument(help="Put it here instead, where no purge will reach it.")] = None,
    force: Force = False,
) -> None:
    """Make a backup now. It is kept until you delete it."""
    with JobContext() as context:
        if file:
            operations.copy_library(context, file, replace=force)
        print(file or operations.back_up(context))


@app.command("list")
def list_backups() -> None:
    """List the backups, the newest first."""
    notify(f"Library: {home_folder() / FILE_NAME}")
    rows = []
    for each in backups.list_backups(home_folder()):
        megabytes = round(each.path.stat().st_size / 1e6, 1)
        rows.append((f"{each.made.astimezone():%Y-%m-%d %H:%M}", each.occasion, megabytes, each.path))
    print_table(("Made", "Occasion", "MB", "File"), rows)


@app.command()
def restore(
    file: Annotated[Path | None, typer.Argument(help="By default, the newest backup.")] = None,
    release: Annotated[
        str | None, typer.Option(metavar="VERSION", help="Take the newest backup that this earlier release can open.")
    ] = None,
) -> None:
    """Replace the library by a backup. What it holds now is backed up first."""
    if file and release:
        raise typer.BadParameter("name either a file or a --release")
    with JobContext() as context:
        restored = operations.restore(context, file, release=release)
    print(f"Restored {restored.backup}")
    if restored.put_aside:
        notify(f"What the library held until now is in {restored.put_aside}")
    if release:
        notify(f"Go on with Dragoman {release}. This release would upgrade the library again.")
