"""dragoman project examples."""

from typing import Annotated

import typer

from dragoman.cli.meaning import example_record, print_examples
from dragoman.cli.options import AsJson
from dragoman.cli.project.options import Name, SegmentId, project_job
from dragoman.cli.terminal import print_json_lines
from dragoman.operations.memories import find_project_examples
from dragoman.operations.segments import segment_of

app = typer.Typer()


@app.command()
def examples(
    name: Name,
    segment_id: SegmentId,
    limit: Annotated[int, typer.Option(min=1, help="The most to show.")] = 5,
    as_json: AsJson = False,
) -> None:
    """Show what the project's memories and reference files have that is near a segment in meaning."""
    with project_job(name, writing=False) as (context, project):
        found = find_project_examples(context, project, segment_of(context.library, project, segment_id).source, limit)
    if as_json:
        print_json_lines(map(example_record, found))
    else:
        print_examples(found)
