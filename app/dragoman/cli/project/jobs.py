"""dragoman project: starting a job, setting it up, and ending it."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import typer

from dragoman.cli.opening import opened_library
from dragoman.cli.options import (
    ENGINE,
    FORMALITY,
    POLICY,
    PRESET,
    FromOption,
    GlossaryOption,
    MemoryOption,
    RulesOption,
    ToOption,
    Yes,
)
from dragoman.cli.project.options import Name, opened
from dragoman.cli.project.resources import Share, WrittenMemory, attach_named
from dragoman.cli.terminal import counted, make_sure, notify, one_line, progress_display
from dragoman.library.database import Library
from dragoman.pipeline.job import Brief, Engine, Formality, Job, Policy, Preset
from dragoman.projects.documents import Document, find_document, list_documents, remove_document, tally
from dragoman.projects.project import Project, create_project, save_project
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
    target: ToOption = None,
    source: FromOption = None,
    client: Annotated[str, typer.Option(help="Whose job it is. Clients' memories are kept apart.")] = "",
    tm: MemoryOption = None,
    write_tm: WrittenMemory = None,
    glossary: GlossaryOption = None,
    share: Share = False,
    rules: RulesOption = None,
    policy: Annotated[Policy, POLICY] = Policy.LOCAL,
) -> None:
    """Start a project. Languages that are not given are taken from the first file."""
    from dragoman.memory.store import get_memory
    from dragoman.projects.intake.attaching import set_splitting_rules
    from dragoman.projects.intake.starting import languages_of
    from dragoman.projects.purging import discard_project

    if not (source and target):
        if not files:
            raise typer.BadParameter("give both --from and --to, or a file to take them from")
        source, target = languages_of(files, source, target, notify)
    with opened_library(writing=True) as library:
        memory_id = get_memory(library, write_tm).id if write_tm else None
        job = Job(source, target, policy=policy)
        project = create_project(library, name, job, client=client, memory_id=memory_id, share=share)
        try:
            attach_named(library, project, tm, glossary, share=share)
            if rules:
                set_splitting_rules(library, project, rules)
            _add(library, project, files or ())
        except BaseException:
            if not list_documents(library, project.id):
                discard_project(library, project)
            raise
        print(f"{project.name}: {source} to {target}")
    if not files:
        notify("It has no documents yet. Add them with dragoman project add.")


@app.command()
def add(name: Name, files: Files) -> None:
    """Add documents. Each is given a trial delivery, and what is skipped in it is named."""
    with opened(name) as (library, project):
        _add(library, project, files)


@app.command()
def update(
    name: Name,
    file: Annotated[Path, typer.Argument(help="The new version.")],
    document: Annotated[str | None, typer.Option(metavar="NAME", help="If the file's name has changed.")] = None,
    force: Annotated[bool, typer.Option("--force", help="Even if it seems to be no version of the document.")] = False,
) -> None:
    """Replace a document by its new version, keeping the work on what has not changed."""
    from dragoman.projects.intake.adding import update_file
    from dragoman.projects.intake.packages import add_package, is_package
    from dragoman.projects.intake.refusing import NotAVersionError

    with opened(name) as (library, project), progress_display() as progress:
        if is_package(file):
            _tell_of_added(library, add_package(library, project, file, progress, notify, updating=True))
            return
        documents = list_documents(library, project.id)
        is_plain = len(documents) == 1 and not document
        old = documents[0] if is_plain else find_document(library, project.id, document or file.name)
        try:
            done = update_file(library, project, old, file, progress, notify, force=force)
        except NotAVersionError as error:
            raise DragomanError(f"{error}. To replace the document by it all the same, add --force") from error
    print(f"{done.document.name}: {done.counts}")
    for lost in done.lost:
        notify(one_line(str(lost)))
    if done.lost:
        notify("project undo brings the earlier version back, with this work")


@app.command("set")
def set_(
    name: Name,
    new_name: Annotated[str | None, typer.Option("--name", help="A new name.")] = None,
    client: Annotated[str | None, typer.Option(help="Whose job it is.")] = None,
    policy: Annotated[Policy | None, POLICY] = None,
    engine: Annotated[Engine | None, ENGINE] = None,
    preset: Annotated[Preset | None, PRESET] = None,
    model: Models = None,
    formality: Annotated[Formality | None, FORMALITY] = None,
    audience: Annotated[str | None, typer.Option(help="Who will read it, for an LLM.")] = None,
    style: Annotated[str | None, typer.Option(help="Notes on style, for an LLM.")] = None,
    correct_source: Annotated[
        bool | None, typer.Option(help="Have an LLM correct typos in what the models read.")
    ] = None,
    rules: RulesOption = None,
    built_in_rules: Annotated[bool, typer.Option("--built-in-rules", help="Drop the client's rules.")] = False,
) -> None:
    """Change a project's name, client, policy, engine, brief or splitting rules."""
    with opened(name) as (library, project):
        if rules or built_in_rules:
            from dragoman.projects.intake.attaching import set_splitting_rules

            for begun in set_splitting_rules(library, project, rules):
                notify(f"{begun.name}: it has been worked on, and keeps its segments")
        models = tuple(_lasting(each) for each in model if each != "auto") if model else None
        brief: Brief = replace(project.job.brief, **_given(formality=formality, audience=audience, style=style))
        job = replace(project.job, brief=brief, **_given(policy=policy, engine=engine, preset=preset, models=models))
        job = replace(job, **_given(correct_source=correct_source))
        save_project(library, replace(project, job=job, **_given(name=new_name, client=client)))


@app.command()
def remove(
    name: Name,
    document: Annotated[
        str | None, typer.Option(metavar="NAME", help="Only this document; undo brings it back.")
    ] = None,
    yes: Yes = False,
) -> None:
    """Remove a project, and keep its memories and glossaries."""
    from dragoman.projects.purging import remove_project

    with opened(name) as (library, project):
        if document:
            remove_document(library, find_document(library, project.id, document))
        else:
            make_sure(f"Remove the project '{project.name}', with its documents and their translations?", yes)
            remove_project(library, project)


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
    yes: Yes = False,
) -> None:
    """Erase a project or a client from the library, its indexes and its backups."""
    from dragoman.projects import purging

    if not (name or client):
        raise typer.BadParameter("name a project or a --client")
    with opened_library() as library:
        plan = (
            purging.plan_project_purge(library, name, client)
            if name
            else purging.plan_client_purge(library, client or "")
        )
        plan = plan.with_attached() if with_attached else plan
        for line in plan.summary("Kept, but for --with-attached"):
            print(line, flush=True)
        make_sure("Erase them for good, from the backups too?", yes)
        with progress_display() as progress:
            unclean = purging.purge(library, plan, progress)
    if unclean:
        raise DragomanError(f"purged, but for backups that cannot be opened; delete {', '.join(map(str, unclean))}")


def _add(library: Library, project: Project, paths: Sequence[Path]) -> None:
    from dragoman.projects.intake.starting import add_paths

    with progress_display() as progress:
        outcomes = add_paths(library, project, paths, progress, notify)
    _tell_of_added(library, outcomes)


def _tell_of_added(library: Library, outcomes: Sequence[Document | DragomanError]) -> None:
    for outcome in outcomes:
        if isinstance(outcome, DragomanError):
            notify(outcome.message)
        else:
            counts = tally(library, outcome.project_id, outcome.id)
            segments, words = counted(counts.segments.total(), "segment"), counted(counts.words.total(), "word")
            print(f"{outcome.name}: {segments}, {words}")
    if any(isinstance(outcome, DragomanError) for outcome in outcomes):
        raise typer.Exit(1)


def _given(**values: object) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value is not None}


def _lasting(model: str) -> str:
    """A path must still lead to the model from another folder."""
    return str(Path(model).resolve()) if Path(model).exists() else model
