"""dragoman project: a project's memories, glossaries and reference files."""

from pathlib import Path
from typing import Annotated

import typer

from dragoman.cli.opening import opened_library
from dragoman.cli.options import GlossaryOption, MemoryOption
from dragoman.cli.project.each_language import heading_of
from dragoman.cli.project.options import Name, languages_job, opened
from dragoman.glossary.store import get_glossary
from dragoman.library.database import Library
from dragoman.memory.store import get_memory
from dragoman.operations.context import file_or_name
from dragoman.projects import resources
from dragoman.projects.files import FileRole, files_of
from dragoman.projects.project import Project
from dragoman_messages.errors import DragomanError

app = typer.Typer()

WrittenMemory = Annotated[
    str | None, typer.Option("--write-tm", metavar="NAME", help="The client's memory, to confirm into.")
]
Share = Annotated[bool, typer.Option("--share", help="Allow a memory or glossary that serves another client.")]


@app.command()
def attach(
    name: Name,
    tm: MemoryOption = None,
    penalty: Annotated[int, typer.Option(min=0, max=resources.MAX_PENALTY, help="Taken off --tm's scores.")] = 0,
    write_tm: WrittenMemory = None,
    glossary: GlossaryOption = None,
    reference: Annotated[
        list[Path] | None, typer.Option(metavar="FILE", help="To keep; in the target language, also for examples.")
    ] = None,
    share: Share = False,
) -> None:
    """Attach memories, glossaries and reference files. A file is imported for this project alone."""
    from dragoman.operations import projects

    with languages_job(name) as (context, languages):
        first, for_all = languages[0], len(languages) > 1
        for project in languages if write_tm else ():
            memory_id = get_memory(context.library, write_tm or "").id
            resources.attach_memory(context.library, project, memory_id, write=True, share=share)
        for each in tm or ():
            projects.attach_memory(context, first, file_or_name(each), penalty=penalty, share=share, for_all=for_all)
        for each in glossary or ():
            projects.attach_glossary(context, first, file_or_name(each), share=share, for_all=for_all)
        for path in reference or ():
            projects.attach_reference(context, first, path, for_all=for_all)
    with opened_library() as library:
        for project in languages:
            if for_all:
                print(heading_of(project))
            show_resources(library, project)


@app.command()
def detach(
    name: Name,
    tm: Annotated[list[str] | None, typer.Option(metavar="NAME", help="A memory to stop reading.")] = None,
    glossary: Annotated[list[str] | None, typer.Option(metavar="NAME", help="A glossary to stop using.")] = None,
    reference: Annotated[list[str] | None, typer.Option(metavar="NAME", help="Its copy is deleted.")] = None,
) -> None:
    """Stop using memories and glossaries, which stay in the library, and reference files."""
    from dragoman.projects.intake.attaching import remove_reference

    with opened(name) as (library, project):
        for each in reference or ():
            if not (named := [one for one in files_of(library, project.id, FileRole.REFERENCE) if one.name == each]):
                raise DragomanError("cli.no-such-reference", name=each)
            for stored in named:
                remove_reference(library, project, stored.id)
        for each in tm or ():
            resources.detach_memory(library, project, get_memory(library, each).id)
        for each in glossary or ():
            resources.detach_glossary(library, project, get_glossary(library, each).id)
        show_resources(library, project)


def show_resources(library: Library, project: Project) -> None:
    for memory in resources.attached_memories(library, project.id):
        use = "written" if memory.written else "read"
        penalty = f", penalty {memory.penalty}" if memory.penalty else ""
        print(f"Memory: {memory.name} ({use}{penalty})")
    for glossary in resources.attached_glossaries(library, project.id):
        print(f"Glossary: {glossary.name}")
    titles = {FileRole.PACKAGE: "Package", FileRole.RULES: "Splitting rules", FileRole.REFERENCE: "Reference"}
    for role, title in titles.items():
        for stored in files_of(library, project.id, role):
            print(f"{title}: {stored.name}")
