"""dragoman project: the commands that draft, check and deliver."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from dragoman.cli.options import ENGINE, PRESET, AsJson, Force, ModelOption, check_output
from dragoman.cli.project.options import Name, OneDocument, document_id, opened, project_job
from dragoman.cli.terminal import counted, notify, one_line, print_json_lines, some_ids
from dragoman.formats.units import Origin
from dragoman.pipeline.job import EngineChoice, Preset
from dragoman.projects.documents import find_document
from dragoman.projects.files import ExportKind
from dragoman.projects.filtering import Filter, segment_ids
from dragoman.projects.segments import rows
from dragoman_messages.errors import DragomanError

if TYPE_CHECKING:
    from dragoman.projects.delivery.problems import Problems

app = typer.Typer()

_KINDS = (
    "delivery is what the client gets; review is a Word table; tmx holds this job alone; "
    "documents gives a package's files one by one."
)


@app.command()
def translate(
    name: Name,
    document: OneDocument = None,
    engine: Annotated[EngineChoice | None, ENGINE] = None,
    model: ModelOption = None,
    preset: Annotated[Preset | None, PRESET] = None,
    redo: Annotated[bool, typer.Option("--redo", help="Also replace drafts that no person has touched.")] = False,
) -> None:
    """Pre-translate the empty segments. Drafts are saved as they come, and a second run goes on from a stop.

    Exits 3 if segments are left empty or with errors.
    """
    from dragoman.operations import delivery
    from dragoman.projects.delivery.problems import Problems

    with project_job(name) as (context, project):
        job = project.job
        job = replace(job, engine=engine or job.engine, preset=preset or job.preset, models=tuple(model or job.models))
        chosen = document_id(context.library, project, document)
        ids = segment_ids(context.library, project.id, Filter(chosen)) if chosen else None
        drafted = delivery.pretranslate(context, project, job, ids=ids, redo=redo)
        # A trial's text is no translation, which the checks would only say of every segment.
        found = Problems([], [], []) if job.engine.is_trial else delivery.check_project(context, project, chosen)
    filled = {origin: number for origin, number in drafted.origins.most_common() if origin is not Origin.NONE}
    details = ", ".join(f"{number:,} {origin}" for origin, number in filled.items())
    details = f" ({details}), {drafted.flagged:,} flagged" if filled else ""
    print(f"{counted(sum(filled.values()), 'segment')} drafted{details}")
    _print_problems(replace(found, unconfirmed=[], warned=[]))
    raise typer.Exit(0 if found.is_fit_to_deliver else 3)


@app.command()
def check(
    name: Name,
    document: OneDocument = None,
    as_json: AsJson = False,
    report: Annotated[
        Path | None, typer.Option("-o", "--report", metavar="FILE.xlsx|FILE.html", help="Save all findings.")
    ] = None,
    force: Force = False,
) -> None:
    """Run every check, and list the segments that are left to look at.

    Exits 3 if any are empty, pseudo-text or in error.
    """
    from dragoman.operations import delivery
    from dragoman.projects.checks.checking import to_look_at
    from dragoman.projects.checks.listing import WantedFindings
    from dragoman.projects.reports.tables import SUFFIXES

    check_output(report, SUFFIXES, force, option="--report")
    with project_job(name) as (context, project):
        chosen = document_id(context.library, project, document)
        if report:
            found = delivery.report_findings(
                context, project, report, WantedFindings(document_id=chosen), replace=force
            )
        else:
            found = delivery.check_project(context, project, chosen)
    with opened(name, writing=False) as (library, project):
        left = set(found.ids)
        in_reading_order = [each for each in segment_ids(library, project.id) if each in left]
        listed = (segment.as_checked() for segment in rows(library, in_reading_order))
        if as_json:
            print_json_lines(segment.record() for segment in listed)
        else:
            for segment in listed:
                state = "empty" if segment.target.is_blank else segment.status
                messages = () if state == "empty" else (one_line(each.message) for each in to_look_at(segment))
                print(segment.id, state, one_line(segment.source), *messages, sep="\t")
    _print_problems(found)
    raise typer.Exit(0 if found.is_fit_to_deliver else 3)


@app.command()
def export(
    name: Name,
    output: Annotated[
        Path | None, typer.Option("-o", "--output", help="A folder or, for a single result, a file's name.")
    ] = None,
    kind: Annotated[ExportKind, typer.Option("--as", help=_KINDS)] = ExportKind.DELIVERY,
    document: OneDocument = None,
    force: Force = False,
    tracked: Annotated[
        bool, typer.Option("--tracked", help="Track your changes to what came in, in Trados, memoQ and Word files.")
    ] = False,
) -> None:
    """Write the translated documents, or the project as XLIFF, a review table or TMX.

    What goes to the client is checked first. Exits 3 if it has segments that are empty, pseudo-text or in error.
    """
    from dragoman.operations import delivery

    with project_job(name) as (context, project):
        documents = [find_document(context.library, project.id, document)] if document else None
        outcomes, found = delivery.export(context, project, output, [kind], documents, replace=force, tracked=tracked)
    if found:
        _print_problems(replace(found, unwritable=[]))
    for outcome in outcomes:
        if isinstance(outcome, DragomanError):
            notify(outcome.message)
        else:
            print(outcome)
    if any(isinstance(outcome, DragomanError) for outcome in outcomes):
        raise typer.Exit(1)
    raise typer.Exit(3 if found and not found.is_fit_to_deliver else 0)


def _print_problems(found: "Problems") -> None:
    for cause in found.unwritable:
        notify(cause)
    for ids, state in (
        (found.empty, "empty"),
        (found.pseudo, "in pseudo-text"),
        (found.unconfirmed, "unconfirmed"),
        (found.warned, "with warnings or misspellings"),
        (found.faulty, "with errors"),
    ):
        if ids:
            notify(f"{counted(len(ids), 'segment')} {state}: {some_ids(ids)}")
