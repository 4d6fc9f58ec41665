"""dragoman project correct-source."""

from typing import Annotated

import typer

from dragoman.cli.project.options import Name, SegmentId, opened
from dragoman.cli.terminal import counted
from dragoman.operations.segments import segment_of
from dragoman.projects.corrected_sources import parse_with_tags
from dragoman.projects.edits.source_correction import correct_source

app = typer.Typer()


@app.command("correct-source")
def correct(
    name: Name,
    segment_id: SegmentId,
    source: Annotated[str | None, typer.Argument(help="With tags written as <1>, </1> and <2/>.")] = None,
    restore: Annotated[bool, typer.Option("--restore", help="Go back to the file's wording.")] = False,
) -> None:
    """Correct a slip in a source and in its repeats. The client's file keeps its own source."""
    if restore == (source is not None):
        raise typer.BadParameter("give either a SOURCE or --restore")
    with opened(name) as (library, project):
        segment = segment_of(library, project, segment_id)
        changed = correct_source(
            library, segment.id, None if source is None else parse_with_tags(source, segment.source)
        )
    print(f"{counted(len(changed.segments), 'segment')} changed")
