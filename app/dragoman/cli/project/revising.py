"""dragoman project: revising a translation, its tracked changes, and comparing states."""

from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated

import typer

from dragoman.cli.options import AsJson, Force, check_output
from dragoman.cli.project.options import Name, OneDocument, project_job
from dragoman.cli.terminal import notify, one_line, print_json_lines, print_table
from dragoman.projects.documents import find_document, list_documents
from dragoman.projects.filtering import Filter, segment_ids
from dragoman.projects.review.decisions import decide, decisions_of
from dragoman.projects.review.revision_job import set_revision
from dragoman.text.tracking import changes_in, decided
from dragoman_messages.errors import DragomanError

app = typer.Typer()


@app.command()
def revise(
    name: Name,
    translation: Annotated[
        Path | None, typer.Argument(metavar="[TRANSLATION]", help="A Word file that translates a Word document.")
    ] = None,
    document: OneDocument = None,
    off: Annotated[bool, typer.Option("--off", help="Make it a translation job again.")] = False,
) -> None:
    """Make the project a job of revising the translation that came with its files, or in a second Word file."""
    from dragoman.operations import revising

    with project_job(name) as (context, project):
        if translation:
            library = context.library
            sources = [each for each in list_documents(library, project.id) if each.format == "DOCX"]
            sources = [each for each in sources if each.name != translation.name] or sources
            if not document and len(sources) != 1:
                raise DragomanError("revising.which-document" if sources else "revising.not-two-word-files")
            chosen = find_document(library, project.id, document) if document else sources[0]
            print(revising.add_translation(context, project, chosen, translation).name)
        set_revision(context.library, project, not off)


@app.command()
def changes(
    name: Name,
    accept: Annotated[list[str] | None, typer.Option(metavar="ID", help="Accept this change. Repeatable.")] = None,
    reject: Annotated[list[str] | None, typer.Option(metavar="ID", help="Reject this change. Repeatable.")] = None,
    as_json: AsJson = False,
) -> None:
    """List the tracked changes that the files came with and that are undecided, and accept or reject them."""
    from dragoman.operations import revising

    with project_job(name) as (context, project):
        library, received = context.library, revising.read_received(context, project)
        # A change is named by its segment and its place there, which a decision on another leaves as it is.
        known = {
            f"{segment_id}.{at}": (segment_id, change, text)
            for segment_id, target in received.items()
            for at, (change, text) in enumerate(changes_in(target).items(), 1)
        }
        wanted = dict.fromkeys(accept or (), True) | dict.fromkeys(reject or (), False)
        if unknown := sorted(wanted.keys() - known.keys()):
            raise DragomanError("revising.no-such-change", ids=unknown)
        for key, is_accepted in wanted.items():
            segment_id, change, _ = known[key]
            decide(library, segment_id, received[segment_id], change.key, accept=is_accepted)
        undecided = set()
        for document in list_documents(library, project.id):
            decisions = decisions_of(library, document)
            for segment_id in received.keys() & segment_ids(library, project.id, Filter(document.id)):
                undecided |= {(segment_id, change) for change in changes_in(decided(received[segment_id], decisions))}
    records = [
        {
            "id": key,
            "segment": segment_id,
            "kind": "deletion" if change.is_deletion else "insertion",
            "author": change.author,
            "time": change.time and datetime.fromtimestamp(change.time, UTC).isoformat(),
            "text": str(text),
        }
        for key, (segment_id, change, text) in known.items()
        if (segment_id, change) in undecided
    ]
    if as_json:
        print_json_lines(records)
    elif records:
        lines = ([one_line(str(each[field])) for field in ("id", "kind", "author", "text")] for each in records)
        print_table(("Change", "Kind", "Author", "Text"), lines)


@app.command()
def states(
    name: Name,
    keep: Annotated[str | None, typer.Option(metavar="NAME", help="Keep the present state under this name.")] = None,
) -> None:
    """List the states of the project that can be compared. Each delivery keeps one."""
    from dragoman.operations import revising
    from dragoman.projects.review.states import list_states

    with project_job(name, writing=keep is not None) as (context, project):
        if keep is not None:
            revising.keep_state(context, project, keep)
        found = list_states(context.library, project)
    times = (f"{datetime.fromtimestamp(each.created):%Y-%m-%d %H:%M}" if each.created else "" for each in found)
    print_table(("State", "Kept"), zip((one_line(each.name) for each in found), times, strict=True))


@app.command()
def compare(
    name: Name,
    earlier: Annotated[str, typer.Argument(metavar="[FROM]", help="As project states shows it.")] = "received",
    later: Annotated[str, typer.Argument(metavar="[TO]")] = "now",
    output: Annotated[
        Path | None, typer.Option("-o", "--output", metavar="FILE.html|FILE.xlsx", help="Save the report.")
    ] = None,
    as_json: AsJson = False,
    force: Force = False,
) -> None:
    """List the segments that differ between two states of the project."""
    from dragoman.operations import revising
    from dragoman.projects.reports.tables import SUFFIXES
    from dragoman.projects.review.comparing import changed_cell

    check_output(output, SUFFIXES, force)
    with project_job(name) as (context, project):
        found = revising.compare_states(context, project, earlier, later)
        if output:
            revising.save_comparison(context, project, found, output, replace=force)
    if as_json:
        print_json_lines(each.record() for each in found.differences)
    elif not output:
        for each in found.differences:
            print(each.after.number, *(one_line(str(changed_cell(it))) for it in (each.source, each.target)), sep="\t")
    notify(found.summary)
