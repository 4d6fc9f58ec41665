"""dragoman project: starting a job, setting it up, and ending it."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import typer

from dragoman.cli import options
from dragoman.cli.opening import job_context, opened_library
from dragoman.cli.project.options import Name, project_job
from dragoman.cli.project.resources import Share, WrittenMemory
from dragoman.cli.terminal import counted, make_sure, notify, one_line
from dragoman.formats.leaving_out import checked_omissions
from dragoman.operations import projects
from dragoman.operations.context import file_or_name, lasting_model_name
from dragoman.pipeline.job import EngineChoice, Formality, Job, Policy, Preset, TranslationBrief
from dragoman.projects import purging
from dragoman.projects.documents import find_document, remove_document, tally
from dragoman.projects.intake.outcome import NotAVersionError
from dragoman.projects.project import save_project
from dragoman_messages.errors import DragomanError

app = typer.Typer()

Files = Annotated[list[Path], typer.Argument(metavar="FILE...", help="Files, folders or a Trados package.")]
Models = Annotated[list[str] | None, typer.Option("--model", metavar="ID|PATH", help="'auto' lets Dragoman choose.")]


@app.command()
def new(
    name: Name,
    files: Annotated[
        list[Path] | None, typer.Argument(metavar="[FILE]...", help="Files, folders or a Trados package.")
    ] = None,
    target: options.ToOption = None,
    source: options.FromOption = None,
    client: Annotated[str, typer.Option(help="Whose job it is. Clients' memories are kept apart.")] = "",
    tm: options.MemoryOption = None,
    write_tm: WrittenMemory = None,
    glossary: options.GlossaryOption = None,
    share: Share = False,
    rules: options.RulesOption = None,
    leave_out: Annotated[
        list[str] | None,
        typer.Option(
            metavar="WHAT", help="notes, comments, alt-text, hidden-slides, style:NAME or column:B. Repeatable."
        ),
    ] = None,
    policy: Annotated[Policy, options.POLICY] = Policy.LOCAL,
) -> None:
    """Start a project. Languages that are not given are taken from the first file."""
    if not (files or (source and target)):
        raise typer.BadParameter("give both --from and --to, or a file to take them from")
    with job_context() as context:
        source, target = projects.languages_for(context, files or (), source, target)
    wanted = projects.NewProject(
        name,
        Job(source, target, policy=policy, leave_out=checked_omissions(leave_out or ())),
        files or (),
        client,
        memories=[file_or_name(each) for each in tm or ()],
        glossaries=[file_or_name(each) for each in glossary or ()],
        written_memory=write_tm,
        share=share,
        rules=rules,
    )
    with job_context(writing=True) as context:
        project, added = projects.start_project(context, wanted)
    _print_added(added)
    print(f"{project.name}: {source} to {target}")
    if not files:
        notify("It has no documents yet. Add them with dragoman project add.")


@app.command()
def add(name: Name, files: Files) -> None:
    """Add documents. Each is given a trial delivery, and what is skipped in it is named."""
    with project_job(name) as (context, project):
        added = projects.add_files(context, project, files)
    _print_added(added)


@app.command()
def update(
    name: Name,
    file: Annotated[Path, typer.Argument(help="The new version.")],
    document: Annotated[str | None, typer.Option(metavar="NAME", help="If the file's name has changed.")] = None,
    force: Annotated[bool, typer.Option("--force", help="Even if it seems to be no version of the document.")] = False,
) -> None:
    """Replace a document by its new version, keeping the work on what has not changed."""
    with project_job(name) as (context, project):
        old = find_document(context.library, project.id, document) if document else None
        try:
            done = projects.update_document(context, project, file, old, force=force)
        except NotAVersionError as error:
            raise DragomanError("cli.not-a-version", cause=error) from error
    if isinstance(done, projects.Added):
        _print_added(done)
        return
    print(f"{done.document.name}: {done.counts}")
    for lost in done.lost:
        notify(one_line(lost.message))
    if done.lost:
        notify("project undo brings the earlier version back, with this work")


@app.command("set")
def set_(
    name: Name,
    new_name: Annotated[str | None, typer.Option("--name", help="A new name.")] = None,
    client: Annotated[str | None, typer.Option(help="Whose job it is.")] = None,
    policy: Annotated[Policy | None, options.POLICY] = None,
    engine: Annotated[EngineChoice | None, options.ENGINE] = None,
    preset: Annotated[Preset | None, options.PRESET] = None,
    model: Models = None,
    formality: Annotated[Formality | None, options.FORMALITY] = None,
    audience: Annotated[str | None, typer.Option(help="Who will read it, for an LLM.")] = None,
    style: Annotated[str | None, typer.Option(help="Notes on style, for an LLM.")] = None,
    correct_source: Annotated[
        bool | None, typer.Option(help="Have an LLM correct typos in what the models read.")
    ] = None,
    rules: options.RulesOption = None,
    built_in_rules: Annotated[bool, typer.Option("--built-in-rules", help="Drop the client's rules.")] = False,
) -> None:
    """Change a project's name, client, policy, engine, brief or splitting rules."""
    with project_job(name) as (context, project):
        if rules or built_in_rules:
            projects.set_splitting_rules(context, project, rules)
        models = tuple(lasting_model_name(each) for each in model if each != "auto") if model else None
        brief: TranslationBrief = replace(
            project.job.brief, **_given(formality=formality, audience=audience, style=style)
        )
        job = replace(project.job, brief=brief, **_given(policy=policy, engine=engine, preset=preset, models=models))
        job = replace(job, **_given(correct_source=correct_source))
        save_project(context.library, replace(project, job=job, **_given(name=new_name, client=client)))


@app.command()
def remove(
    name: Name,
    document: Annotated[
        str | None, typer.Option(metavar="NAME", help="Only this document; undo brings it back.")
    ] = None,
    yes: options.Yes = False,
) -> None:
    """Remove a project, and keep its memories and glossaries."""
    with project_job(name) as (context, project):
        if document:
            remove_document(context.library, find_document(context.library, project.id, document))
        else:
            make_sure(f"Remove the project '{project.name}', with its documents and their translations?", yes)
            projects.remove_project(context, project)


@app.command()
def purge(
    name: Annotated[
        str | None, typer.Argument(metavar="[PROJECT]", help="Its name, or the ID that a purge shows.")
    ] = None,
    client: Annotated[
        str | None, typer.Option(help="Alone, all that is this client's. With PROJECT, whose it is.")
    ] = None,
    with_attached: Annotated[
        bool, typer.Option("--with-attached", help="Also the memories and glossaries that nothing else uses.")
    ] = False,
    yes: options.Yes = False,
) -> None:
    """Erase a project or a client from the library, its indexes and its backups."""
    if not (name or client):
        raise typer.BadParameter("name a project or a --client")
    with opened_library() as library:
        if name:
            plan = purging.plan_project_purge(library, name, client)
        else:
            plan = purging.plan_client_purge(library, client or "")
        plan = plan.with_attached() if with_attached else plan
        for line in plan.summary("Kept, but for --with-attached"):
            print(line, flush=True)
    make_sure("Erase them for good, from the backups too?", yes)
    with job_context() as context:
        projects.purge(context, plan)


def _print_added(added: projects.Added) -> None:
    """Print each new document's size, and exit 1 if a file was refused."""
    with opened_library() as library:
        for document in added.documents:
            counts = tally(library, document.project_id, document.id)
            segments, words = counted(counts.segments.total(), "segment"), counted(counts.words.total(), "word")
            print(f"{document.name}: {segments}, {words}")
    for failure in added.failures:
        notify(failure)
    if added.failures:
        raise typer.Exit(1)


def _given(**values: object) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value is not None}
