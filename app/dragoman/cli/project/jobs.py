"""dragoman project: starting a job, setting it up, and ending it."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import typer

from dragoman.cli import options
from dragoman.cli.opening import job_context, opened_library
from dragoman.cli.project.languages import Targets, Template, print_added, remove_language, tell_of_template
from dragoman.cli.project.options import Name, chosen_language, languages_job
from dragoman.cli.project.resources import Share, WrittenMemory
from dragoman.cli.terminal import make_sure, notify, one_line
from dragoman.operations import projects
from dragoman.operations.context import file_or_name, lasting_model_name
from dragoman.pipeline.job import EngineChoice, Formality, Job, Policy, Preset, TranslationBrief
from dragoman.projects import purging
from dragoman.projects.intake.outcome import NotAVersionError
from dragoman.projects.project import save_project
from dragoman.projects.templates import client_template, with_omissions
from dragoman_messages.errors import DragomanError
from dragoman_models.languages import language_name

app = typer.Typer()

Files = Annotated[list[Path], typer.Argument(metavar="FILE...", help="Files, folders or a Trados package.")]
Models = Annotated[list[str] | None, typer.Option("--model", metavar="ID|PATH", help="'auto' lets Dragoman choose.")]


@app.command()
def new(
    name: Name,
    files: Annotated[
        list[Path] | None, typer.Argument(metavar="[FILE]...", help="Files, folders or a Trados package.")
    ] = None,
    targets: Targets = None,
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
    policy: Annotated[Policy | None, options.POLICY] = None,
    template: Template = False,
) -> None:
    """Start a project. Languages that are not given are taken from the first file."""
    if not (files or (source and targets)):
        raise typer.BadParameter("give both --from and --to, or a file to take them from")
    if template and not client.strip():
        raise typer.BadParameter("it goes with --client", param_hint="--template")
    with job_context() as context:
        source, targets = projects.targets_for(context, files or (), source, targets or ())
        templates = [client_template(context.library, client, source, each) for each in targets if client]
    tell_of_template(client, templates, is_taken=template)
    jobs = [each.job for each in templates] if template else [Job(source, each) for each in targets]
    job, *more_jobs = (with_omissions(replace(each, policy=policy or each.policy), leave_out or None) for each in jobs)
    wanted = projects.NewProject(
        name,
        job,
        files or (),
        client,
        memories=[file_or_name(each) for each in tm or ()],
        glossaries=[file_or_name(each) for each in glossary or ()],
        written_memory=write_tm,
        share=share,
        rules=rules,
        more_jobs=more_jobs,
        with_clients_resources=template,
        with_clients_settings=template,
    )
    with job_context(writing=True) as context:
        project, added = projects.start_project(context, wanted)
    print_added(added)
    print(f"{project.name}: {source} to {', '.join(targets)}")
    if not files:
        notify("It has no documents yet. Add them with dragoman project add.")


@app.command()
def add(name: Name, files: Files) -> None:
    """Add documents. Each is given a trial delivery, and what is skipped in it is named."""
    with languages_job(name) as (context, languages):
        added = projects.add_files(context, languages[0], files, for_all=len(languages) > 1)
    print_added(added)


@app.command()
def update(
    name: Name,
    file: Annotated[Path, typer.Argument(help="The new version.")],
    document: Annotated[str | None, typer.Option(metavar="NAME", help="If the file's name has changed.")] = None,
    force: Annotated[bool, typer.Option("--force", help="Even if it seems to be no version of the document.")] = False,
) -> None:
    """Replace a document by its new version, keeping the work on what has not changed."""
    from dragoman.operations.languages import update_document

    with languages_job(name) as (context, languages):
        try:
            outcome = update_document(context, languages, file, document, force=force)
        except NotAVersionError as error:
            raise DragomanError("cli.not-a-version", cause=error) from error
    added, has_lost = projects.Added(failures=outcome.failures), False
    for tag, done in outcome.done.items():
        if isinstance(done, projects.Added):
            added.documents += done.documents
            added.failures += [each.about(language_name(tag)) if languages[1:] else each for each in done.failures]
            continue
        suffix = f" ({tag})" if languages[0].has_several_languages else ""
        print(f"{done.document.name}{suffix}: {done.counts}", flush=True)
        for lost in done.lost:
            notify(one_line(lost.message))
        has_lost |= bool(done.lost)
    if has_lost:
        where = ", in the language that --to names" if languages[0].has_several_languages else ""
        notify(f"project undo brings the earlier version back, with this work{where}")
    print_added(added)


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
    with languages_job(name) as (context, languages):
        models = tuple(lasting_model_name(each) for each in model if each != "auto") if model else None
        if rules or built_in_rules:
            projects.set_splitting_rules(context, languages[0], rules, for_all=len(languages) > 1)
        for project in languages:
            brief: TranslationBrief = replace(
                project.job.brief, **_given(formality=formality, audience=audience, style=style)
            )
            job = replace(project.job, **_given(policy=policy, engine=engine, preset=preset, models=models))
            job = replace(job, brief=brief, **_given(correct_source=correct_source))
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
    from dragoman.operations.languages import remove_documents

    with languages_job(name) as (context, languages):
        project = languages[0]
        if document:
            remove_documents(context.library, languages, document)
        elif chosen_language.get():
            remove_language(context, project, yes)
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


def _given(**values: object) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value is not None}
