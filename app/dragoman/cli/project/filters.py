"""dragoman project filters."""

from typing import Annotated

import typer

from dragoman.cli.project.options import Name, opened
from dragoman.projects.saved_filters import delete_filter, saved_filters

app = typer.Typer()


@app.command()
def filters(
    name: Name, delete: Annotated[str | None, typer.Option(metavar="NAME", help="Delete this one.")] = None
) -> None:
    """List the saved filters, which project segments --saved uses."""
    with opened(name, writing=delete is not None) as (_, project):
        if delete is not None:
            delete_filter(project, delete)
        for each in saved_filters(project):
            print(each)
