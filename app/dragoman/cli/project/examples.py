"""dragoman project examples."""

from typing import Annotated

import typer

from dragoman.cli.meaning import example_record, examples_for, print_examples
from dragoman.cli.options import AsJson
from dragoman.cli.project.options import Name, SegmentId, opened
from dragoman.cli.terminal import notify, print_json_lines, progress_display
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
    from dragoman.alignment.aligner import Aligner
    from dragoman.memory.meaning import MeaningSearch
    from dragoman.projects.examples import open_sources

    with opened(name, writing=False) as (library, project), progress_display() as progress:
        source = segment_of(library, project, segment_id).source
        with Aligner(progress, notify) as encoder:
            search = MeaningSearch(open_sources(library, project).by_meaning(), encoder.meanings)
            (found,) = examples_for(search, [source.spaced()], limit, progress)
    if as_json:
        print_json_lines(map(example_record, found))
    else:
        print_examples(found)
