"""dragoman project: a project's memories, glossaries and reference files."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from dragoman.cli.options import GlossaryOption, MemoryOption
from dragoman.cli.project.options import Name, opened
from dragoman.cli.terminal import notify, progress_display
from dragoman.library.database import Library
from dragoman.projects import resources
from dragoman.projects.files import Role, files_of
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
    from dragoman.memory.store import get_memory
    from dragoman.projects.intake.attaching import attach_reference_file

    with opened(name) as (library, project):
        if write_tm:
            resources.attach_memory(library, project, get_memory(library, write_tm).id, write=True, share=share)
        attach_named(library, project, tm, glossary, penalty=penalty, share=share)
        for path in reference or ():
            attach_reference_file(library, project, path, notify)
        show_resources(library, project)


@app.command()
def detach(
    name: Name,
    tm: Annotated[list[str] | None, typer.Option(metavar="NAME", help="A memory to stop reading.")] = None,
    glossary: Annotated[list[str] | None, typer.Option(metavar="NAME", help="A glossary to stop using.")] = None,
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
        show_resources(library, project)


def attach_named(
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


def show_resources(library: Library, project: Project) -> None:
    for memory in resources.attached_memories(library, project.id):
        use = "written" if memory.written else "read"
        print(f"Memory: {memory.name} ({use}{f', penalty {memory.penalty}' * bool(memory.penalty)})")
    for glossary in resources.attached_glossaries(library, project.id):
        print(f"Glossary: {glossary.name}")
    for title, role in (("Package", Role.PACKAGE), ("Splitting rules", Role.RULES), ("Reference", Role.REFERENCE)):
        for stored in files_of(library, project.id, role):
            print(f"{title}: {stored.name}")
