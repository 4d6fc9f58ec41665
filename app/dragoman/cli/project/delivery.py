"""dragoman project: the commands that draft, count, check and deliver."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from dragoman.cli.analyze import AsJson, Force, Rate, SaveRates, Sheet, check_sheet, chosen_rates, show_analyses
from dragoman.cli.project.options import Name, OneDocument, counted, document_id, one_line, opened, some_ids
from dragoman.cli.terminal import notify, print_json_lines, progress_display
from dragoman.formats.units import Origin
from dragoman.pipeline.job import Engine, Policy, Preset
from dragoman.projects.checks.checking import Problems, problems
from dragoman.projects.delivery.exporting import Kind, export_project
from dragoman.projects.documents import find_document
from dragoman.projects.filtering import Filter, segment_ids
from dragoman.projects.segments import rows
from dragoman_models.errors import DragomanError

if TYPE_CHECKING:
    from dragoman.projects.review.reviewing import Change

app = typer.Typer(add_completion=False)


@app.command()
def translate(
    name: Name,
    document: OneDocument = None,
    engine: Annotated[Engine | None, typer.Option(help="none uses the memories alone.")] = None,
    model: Annotated[list[str] | None, typer.Option(metavar="ID|PATH", help="Installed if need be.")] = None,
    preset: Preset | None = None,
    redo: Annotated[bool, typer.Option("--redo", help="Also replace drafts that no person has touched.")] = False,
) -> None:
    """Pre-translate the empty segments. Drafts are saved as they come, and a second run goes on from a stop.

    Exits 3 if segments are left empty or with errors.
    """
    from dragoman.projects.drafts.pretranslation import pretranslate

    with opened(name) as (library, project), progress_display() as progress:
        job = project.job
        job = replace(job, engine=engine or job.engine, preset=preset or job.preset, models=tuple(model or job.models))
        if job.policy is Policy.NO_MACHINE and job.engine in (Engine.NMT, Engine.LLM):
            raise DragomanError(f"the policy of the project '{project.name}' allows no machine translation")
        chosen = document_id(library, project, document)
        ids = segment_ids(library, project.id, Filter(chosen)) if chosen else None
        drafted = pretranslate(library, project, progress, notify, ids=ids, job=job, redo=redo)
        found = problems(library, project, chosen, progress)
    filled = {origin: number for origin, number in drafted.origins.most_common() if origin is not Origin.NONE}
    details = ", ".join(f"{number:,} {origin}" for origin, number in filled.items())
    details = f" ({details}), {drafted.flagged:,} flagged" if filled else ""
    print(f"{counted(sum(filled.values()), 'segment')} drafted{details}")
    _tell_of(replace(found, unconfirmed=[]))
    raise typer.Exit(3 if found.empty or found.faulty else 0)


@app.command()
def analyze(
    name: Name,
    rate: Rate = None,
    save_rates: SaveRates = False,
    output: Sheet = None,
    as_json: AsJson = False,
    force: Force = False,
) -> None:
    """Count the project's words by match band, against its memories as they are now."""
    from dragoman.projects.reports.analysis import analyse_project

    rates = chosen_rates(rate, save_rates)
    check_sheet(output, force)
    with opened(name, writing=False) as (library, project), progress_display() as progress:
        analyses = analyse_project(library, project, progress)
    show_analyses(analyses, rates, output, as_json, force)


@app.command()
def check(name: Name, document: OneDocument = None, as_json: AsJson = False) -> None:
    """List the empty, unconfirmed and faulty segments. Exits 3 if any are empty or faulty."""
    with opened(name) as (library, project):
        with progress_display() as progress:
            found = problems(library, project, document_id(library, project, document), progress)
        listed = rows(library, sorted({*found.empty, *found.unconfirmed, *found.faulty}))
        if as_json:
            print_json_lines(segment.record() for segment in listed)
        else:
            for segment in listed:
                state = "empty" if segment.target.is_blank else segment.status
                errors = (finding.message for finding in segment.findings if finding.is_error)
                print(segment.id, state, one_line(segment.source), *errors, sep="\t")
    _tell_of(found)
    raise typer.Exit(3 if found.empty or found.faulty else 0)


@app.command()
def export(
    name: Name,
    output: Annotated[
        Path | None, typer.Option("-o", "--output", help="A folder or, for a single result, a file's name.")
    ] = None,
    kind: Annotated[
        Kind, typer.Option("--as", help="review is a two-column Word table; tmx holds this job alone.")
    ] = Kind.DELIVERY,
    document: OneDocument = None,
    force: Force = False,
) -> None:
    """Write the translated documents, or the project as XLIFF, a review table or TMX."""
    with opened(name) as (library, project), progress_display() as progress:
        chosen = find_document(library, project.id, document) if document else None
        if kind in (Kind.DELIVERY, Kind.DOCUMENTS):
            _tell_of(problems(library, project, chosen.id if chosen else None, progress))
        documents = [chosen] if chosen else None
        outcomes = export_project(library, project, output, progress, kind=kind, documents=documents, replace=force)
    for outcome in outcomes:
        (notify if isinstance(outcome, DragomanError) else print)(str(outcome))
    raise typer.Exit(any(isinstance(outcome, DragomanError) for outcome in outcomes))


@app.command()
def review(
    name: Name,
    file: Annotated[Path, typer.Argument(help="A review table or an XLIFF file that the project sent out.")],
    accept: Annotated[
        list[int] | None, typer.Option(metavar="ID", help="Accept this segment's change, even in a conflict.")
    ] = None,
    accept_all: Annotated[bool, typer.Option("--accept-all", help="Accept all changes but the conflicts.")] = False,
    as_json: AsJson = False,
) -> None:
    """List the changes in a file that has come back, tracked or not, and accept them."""
    from dragoman.projects.review import reviewing

    with opened(name) as (library, project):
        returned = reviewing.read_returned(library, project, file)
        if unknown := sorted(set(accept or ()) - {change.segment.id for change in returned.changes}):
            raise DragomanError(f"{file}: it has no change to segment {some_ids(unknown)}")
        chosen = {
            change.segment.id: change
            for change in returned.changes
            if change.segment.id in (accept or ()) or (accept_all and not change.conflict)
        }
        reviewing.accept(library, project.id, chosen.values())
    if as_json:
        print_json_lines(change.record() | {"accepted": change.segment.id in chosen} for change in returned.changes)
    else:
        for change in returned.changes:
            _show_change(change)
    for line in returned.unusable:
        notify(f"{file}: not used, as {one_line(line)}")
    advice = "; take the others with --accept ID or --accept-all" * (len(chosen) < len(returned.changes))
    notify(f"{counted(len(returned.changes), 'change')}, {len(chosen):,} accepted{advice}")


def _show_change(change: "Change") -> None:
    segment = change.segment
    print(f"{segment.id}\t{one_line(segment.source)}")
    if change.target is not None:
        print(f"\t- {one_line(segment.target)}\n\t+ {one_line(change.target)}")
    elif change.finished:
        print(f"\tconfirmed: {one_line(segment.target)}")
    if change.conflict:
        print("\tconflict: you too have changed it since it was sent")
    for text, author in change.comments:
        print(f"\t{author or 'comment'}: {one_line(text)}")


def _tell_of(found: Problems) -> None:
    for ids, state in ((found.empty, "empty"), (found.unconfirmed, "unconfirmed"), (found.faulty, "with errors")):
        if ids:
            notify(f"{counted(len(ids), 'segment')} {state}: {some_ids(ids)}")
