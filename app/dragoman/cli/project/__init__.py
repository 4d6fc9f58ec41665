"""dragoman project: starting a job, setting it up, and ending it."""

import sys
from collections.abc import Sequence
from dataclasses import asdict, replace
from datetime import datetime
from pathlib import Path
from typing import Annotated, Any

import typer

from dragoman.cli.analyze import AsJson
from dragoman.cli.options import RulesOption
from dragoman.cli.project import delivery, editing, examples, fixing, review
from dragoman.cli.project.options import Name, counted, opened
from dragoman.cli.terminal import language_option, notify, print_json_lines, print_table, progress_display
from dragoman.formats.units import Status
from dragoman.library.backups import back_up_if_due
from dragoman.library.database import Library
from dragoman.pipeline.job import Brief, Engine, Formality, Job, Policy, Preset
from dragoman.projects import resources
from dragoman.projects.documents import Document, Tally, find_document, list_documents, remove_document, tally
from dragoman.projects.files import Role, files_of
from dragoman.projects.project import Project, create_project, list_projects, save_project
from dragoman_models.errors import DragomanError

app = typer.Typer(add_completion=False, no_args_is_help=True, help="Keep a job in the library.")

Files = Annotated[list[Path], typer.Argument(metavar="FILE...", help="Files, folders or a Trados package.")]
Memories = Annotated[list[str] | None, typer.Option("--tm", metavar="FILE|NAME", help="A memory to read.")]
WrittenMemory = Annotated[
    str | None, typer.Option("--write-tm", metavar="NAME", help="The client's memory, to confirm into.")
]
Glossaries = Annotated[list[str] | None, typer.Option("--glossary", metavar="FILE|NAME", help="The first one wins.")]
Share = Annotated[bool, typer.Option("--share", help="Allow a memory or glossary that serves another client.")]
Models = Annotated[list[str] | None, typer.Option("--model", metavar="ID|PATH", help="'auto' lets Dragoman choose.")]


@app.command()
def new(
    name: Name,
    files: Annotated[list[Path] | None, typer.Argument(metavar="[FILE]...", help="As for add.")] = None,
    target: Annotated[str | None, typer.Option("--to", parser=language_option, metavar="LANG")] = None,
    source: Annotated[str | None, typer.Option("--from", parser=language_option, metavar="LANG")] = None,
    client: str = "",
    tm: Memories = None,
    write_tm: WrittenMemory = None,
    glossary: Glossaries = None,
    share: Share = False,
    rules: RulesOption = None,
    policy: Annotated[Policy, typer.Option(help="What machine translation the client allows.")] = Policy.LOCAL,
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
    with Library() as library:
        back_up_if_due(library, notify)
        memory_id = get_memory(library, write_tm).id if write_tm else None
        job = Job(source, target, policy=policy)
        project = create_project(library, name, job, client=client, memory_id=memory_id, share=share)
        try:
            _attach(library, project, tm, glossary, share=share)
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
    file: Path,
    document: Annotated[str | None, typer.Option(metavar="NAME", help="If the file's name has changed.")] = None,
) -> None:
    """Replace a document by its new version, keeping the work on what has not changed."""
    from dragoman.projects.intake.adding import update_file
    from dragoman.projects.intake.packages import add_package, is_package

    with opened(name) as (library, project), progress_display() as progress:
        if is_package(file):
            _tell_of_added(library, add_package(library, project, file, progress, notify, updating=True))
            return
        documents = list_documents(library, project.id)
        is_plain = len(documents) == 1 and not document
        old = documents[0] if is_plain else find_document(library, project.id, document or file.name)
        done = update_file(library, project, old, file, progress, notify)
    print(f"{done.document.name}: {done.kept} kept, {done.changed} changed, {done.added} new, {done.removed} removed")


@app.command("set")
def set_(
    name: Name,
    new_name: Annotated[str | None, typer.Option("--name")] = None,
    client: str | None = None,
    policy: Policy | None = None,
    engine: Engine | None = None,
    preset: Preset | None = None,
    model: Models = None,
    formality: Formality | None = None,
    audience: str | None = None,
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
def attach(
    name: Name,
    tm: Memories = None,
    penalty: Annotated[int, typer.Option(min=0, max=resources.MAX_PENALTY, help="Taken off --tm's scores.")] = 0,
    write_tm: WrittenMemory = None,
    glossary: Glossaries = None,
    reference: Annotated[
        list[Path] | None, typer.Option(metavar="FILE", help="To keep; in the target language, also for examples.")
    ] = None,
    share: Share = False,
) -> None:
    """Attach memories, glossaries and reference files. A file is imported for this project alone."""
    from dragoman.memory.store import get_memory
    from dragoman.projects.intake.attaching import attach_reference_file

    with opened(name) as (library, project):
        if write_tm:
            resources.attach_memory(library, project, get_memory(library, write_tm).id, write=True, share=share)
        _attach(library, project, tm, glossary, penalty=penalty, share=share)
        for path in reference or ():
            attach_reference_file(library, project, path, notify)
        _show_resources(library, project)


@app.command()
def detach(
    name: Name,
    tm: Annotated[list[str] | None, typer.Option(metavar="NAME")] = None,
    glossary: Annotated[list[str] | None, typer.Option(metavar="NAME")] = None,
    reference: Annotated[list[str] | None, typer.Option(metavar="NAME", help="Its copy is deleted.")] = None,
) -> None:
    """Stop using memories and glossaries, which stay in the library, and reference files."""
    from dragoman.glossary.store import get_glossary
    from dragoman.memory.store import get_memory
    from dragoman.projects.intake.attaching import remove_reference

    with opened(name) as (library, project):
        for each in reference or ():
            if not (named := [one for one in files_of(library, project.id, Role.REFERENCE) if one.name == each]):
                raise DragomanError(f"the project has no reference file called '{each}'")
            for stored in named:
                remove_reference(library, project, stored.id)
        for each in tm or ():
            resources.detach_memory(library, project, get_memory(library, each).id)
        for each in glossary or ():
            resources.detach_glossary(library, project, get_glossary(library, each).id)
        _show_resources(library, project)


@app.command("list")
def list_(as_json: AsJson = False) -> None:
    """List the projects, the latest first."""
    with Library() as library:
        tallies = [(project, tally(library, project.id)) for project in list_projects(library)]
    if as_json:
        print_json_lines(_described(project) | _figures(counts) for project, counts in tallies)
    elif not tallies:
        notify("There are no projects yet. Start one with dragoman project new.")
    else:
        print_table(
            ("Project", "Client", "From", "To", "Words", "Done %", "Changed"),
            [
                (
                    *(project.name, project.client, project.job.source_language, project.job.target_language),
                    *(counts.words.total(), int(100 * counts.share_finished)),
                    f"{datetime.fromtimestamp(project.changed):%Y-%m-%d %H:%M}",
                )
                for project, counts in tallies
            ],
        )


@app.command()
def status(name: Name, as_json: AsJson = False) -> None:
    """Show a project's settings, and how far each document has come."""
    with opened(name, writing=False) as (library, project):
        tallies = [(each, tally(library, project.id, each.id)) for each in list_documents(library, project.id)]
        if as_json:
            print_json_lines(
                {"document": each.name, **_figures(counts), "warnings": each.warnings} for each, counts in tallies
            )
            return
        job = project.job
        print(f"{project.name}: {job.source_language} to {job.target_language}")
        settings = {"client": project.client, "policy": job.policy, "engine": job.engine, "preset": job.preset}
        settings |= {"models": ", ".join(job.models), **asdict(job.brief)}
        settings |= {"typos in the source": "corrected" * job.correct_source}
        print("; ".join(f"{setting}: {value}" for setting, value in settings.items() if value))
        _show_resources(library, project)
        if project.instructions:
            print(f"Instructions: {project.instructions}")
    print()
    print_table(
        ("Document", "Segments", *map(str.capitalize, Status), "Flagged", "Words", "Done %"),
        [
            (
                *(each.name, counts.segments.total(), *(counts.segments[status] for status in Status)),
                *(counts.flagged, counts.words.total(), int(100 * counts.share_finished)),
            )
            for each, counts in tallies
        ],
    )
    for each, _ in tallies:
        for warning in each.warnings:
            notify(f"{each.name}: {warning}")


@app.command()
def remove(
    name: Name,
    document: Annotated[
        str | None, typer.Option(metavar="NAME", help="Only this document; undo brings it back.")
    ] = None,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask.")] = False,
) -> None:
    """Remove a project, and keep its memories and glossaries."""
    from dragoman.projects.purging import remove_project

    with opened(name) as (library, project):
        if document:
            remove_document(library, find_document(library, project.id, document))
        else:
            _make_sure(f"Remove the project '{project.name}', with its documents and their translations?", yes)
            remove_project(library, project)


@app.command()
def purge(
    name: Annotated[str | None, typer.Argument(metavar="[PROJECT]")] = None,
    client: Annotated[str | None, typer.Option(help="All of this client's projects, memories and glossaries.")] = None,
    with_attached: Annotated[
        bool, typer.Option("--with-attached", help="Also the memories and glossaries that nothing else uses.")
    ] = False,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask.")] = False,
) -> None:
    """Erase a project or a client from the library, its indexes and its backups."""
    from dragoman.projects import purging

    if bool(name) == bool(client):
        raise typer.BadParameter("name either a project or a --client")
    with Library() as library:
        plan = purging.plan_project_purge(library, name) if name else purging.plan_client_purge(library, client or "")
        plan = plan.with_attached() if with_attached else plan
        for title, names in (
            ("Projects to purge", plan.projects.values()),
            ("Memories to purge", plan.memories.values()),
            ("Glossaries to purge", plan.glossaries.values()),
            ("Kept, but for --with-attached", [*plan.other_memories.values(), *plan.other_glossaries.values()]),
        ):
            if names:
                print(f"{title}: {', '.join(names)}", flush=True)
        _make_sure("Erase them for good, from the backups too?", yes)
        with progress_display() as progress:
            unclean = purging.purge(library, plan, progress)
    if unclean:
        raise DragomanError(f"purged, but for backups that cannot be opened; delete {', '.join(map(str, unclean))}")


app.add_typer(delivery.app)
app.add_typer(editing.app)
app.add_typer(fixing.app)
app.add_typer(examples.app)
app.add_typer(review.app)


def _add(library: Library, project: Project, paths: Sequence[Path]) -> None:
    from dragoman.projects.intake.starting import add_paths

    with progress_display() as progress:
        outcomes = add_paths(library, project, paths, progress, notify)
    _tell_of_added(library, outcomes)


def _tell_of_added(library: Library, outcomes: Sequence[Document | DragomanError]) -> None:
    for outcome in outcomes:
        if isinstance(outcome, DragomanError):
            notify(str(outcome))
        else:
            counts = tally(library, outcome.project_id, outcome.id)
            segments, words = counted(counts.segments.total(), "segment"), counted(counts.words.total(), "word")
            print(f"{outcome.name}: {segments}, {words}")
    if any(isinstance(outcome, DragomanError) for outcome in outcomes):
        raise typer.Exit(1)


def _attach(
    library: Library,
    project: Project,
    memories: Sequence[str] | None,
    glossaries: Sequence[str] | None,
    *,
    penalty: int = 0,
    share: bool,
) -> None:
    from dragoman.glossary.store import get_glossary
    from dragoman.memory.store import get_memory
    from dragoman.pipeline.references import check_glossary, check_memory
    from dragoman.projects.intake.attaching import attach_glossary_file, attach_memory_file

    languages = project.job.source_language, project.job.target_language
    with progress_display() as progress:
        for each in memories or ():
            if Path(each).is_file():
                attach_memory_file(library, project, Path(each), progress, notify, penalty=penalty)
            else:
                memory_id = get_memory(library, each).id
                resources.attach_memory(library, project, memory_id, penalty=penalty, share=share)
                check_memory(library, memory_id, each, languages, notify)
        for each in glossaries or ():
            if Path(each).is_file():
                glossary_id = attach_glossary_file(library, project, Path(each), progress, notify)
            else:
                glossary_id = get_glossary(library, each).id
                resources.attach_glossary(library, project, glossary_id, share=share)
            check_glossary(library, glossary_id, each, languages, notify)


def _show_resources(library: Library, project: Project) -> None:
    for memory in resources.attached_memories(library, project.id):
        use = "written" if memory.written else "read"
        print(f"Memory: {memory.name} ({use}{f', penalty {memory.penalty}' * bool(memory.penalty)})")
    for glossary in resources.attached_glossaries(library, project.id):
        print(f"Glossary: {glossary.name}")
    for title, role in (("Package", Role.PACKAGE), ("Splitting rules", Role.RULES), ("Reference", Role.REFERENCE)):
        for stored in files_of(library, project.id, role):
            print(f"{title}: {stored.name}")


def _described(project: Project) -> dict[str, object]:
    return {"name": project.name, "client": project.client, **asdict(project.job)}


def _figures(counts: Tally) -> dict[str, object]:
    totals = {"segments": counts.segments.total(), "words": counts.words.total(), "flagged": counts.flagged}
    return {**totals, **{status: counts.segments[status] for status in Status}}


def _given(**values: object) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value is not None}


def _lasting(model: str) -> str:
    """A path must still lead to the model from another folder."""
    return str(Path(model).resolve()) if Path(model).exists() else model


def _make_sure(question: str, yes: bool) -> None:
    if yes:
        return
    if not sys.stdin.isatty():
        raise DragomanError("nothing was changed; this cannot be undone, so say --yes to go ahead")
    typer.confirm(question, abort=True, err=True)
