"""Starting a project, giving it files and resources, and ending it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from dragoman.glossary.store import get_glossary
from dragoman.memory.store import get_memory
from dragoman.operations.context import JobContext
from dragoman.pipeline.job import Job
from dragoman.pipeline.references import check_glossary, check_memory
from dragoman.projects import purging, resources
from dragoman.projects.documents import ProjectDocument, find_document, list_documents
from dragoman.projects.intake import attaching, file_kinds
from dragoman.projects.intake.file_kinds import FilesPreview, FileUse
from dragoman.projects.intake.outcome import Updated
from dragoman.projects.project import Project, create_project
from dragoman_messages.errors import DragomanError
from dragoman_messages.message import Message

# A memory or a glossary: a file to import for the project, or the name or the id of one in the library.
Resource = Path | str | int


@dataclass(frozen=True)
class NewProject:
    name: str
    job: Job
    paths: Sequence[Path] = ()  # as for `add_files`
    client: str = ""
    term_workbooks: Sequence[Path] = ()  # as for `add_files`
    memories: Sequence[Resource] = ()
    glossaries: Sequence[Resource] = ()
    written_memory: str | int | None = None  # with none, the project gets a memory of its own
    with_clients_resources: bool = False  # also read the memories and glossaries of the client's earlier projects
    share: bool = False  # allow a memory or a glossary that serves another client
    rules: Path | None = None


@dataclass
class Added:
    """What became of some files. One file's failure never stops the others."""

    documents: list[ProjectDocument] = field(default_factory=list)
    failures: list[Message] = field(default_factory=list)

    def record(self, outcomes: Sequence[ProjectDocument | DragomanError]) -> "Added":
        self.documents += [outcome for outcome in outcomes if isinstance(outcome, ProjectDocument)]
        self.failures += [outcome.message for outcome in outcomes if isinstance(outcome, DragomanError)]
        return self


def preview_files(context: JobContext, paths: Sequence[Path]) -> FilesPreview:
    """Return what some files suggest for a new project: its name, its languages, and which of them list terms."""
    from dragoman.projects.intake import starting

    return starting.preview_files(paths)


def languages_for(
    context: JobContext, paths: Sequence[Path], source: str | None, target: str | None
) -> tuple[str, str]:
    """Return a new project's two languages: those that are given, and otherwise the first document's."""
    if source and target:
        return source, target
    from dragoman.projects.intake.starting import languages_of

    documents = [path for path in paths if file_kinds.use_of(path) is FileUse.DOCUMENT]
    return languages_of(documents or paths, source, target, context.notify)


def start_project(context: JobContext, new: NewProject) -> tuple[Project, Added]:
    """Make a project with its files and resources. If it was given files and none is a document, it is taken back."""
    library = context.library
    clients_memories, clients_glossaries = (
        resources.clients_resources(library, new.client, new.job) if new.with_clients_resources else ({}, [])
    )
    written = _memory_id(context, new.written_memory) if new.written_memory else None
    project = create_project(library, new.name, new.job, client=new.client, memory_id=written, share=new.share)
    try:
        for memory in new.memories:
            attach_memory(context, project, memory, share=new.share)
        for glossary in new.glossaries:
            attach_glossary(context, project, glossary, share=new.share)
        if new.rules:
            set_splitting_rules(context, project, new.rules)
        added = add_files(context, project, new.paths, new.term_workbooks)
        if new.paths and not added.documents:
            *others, last = added.failures or [Message("operations.no-document")]
            for failure in others:
                context.notify(failure)
            raise DragomanError(last)
        # These come last, so that a glossary that came with this job outranks the older ones.
        for memory_id in sorted(clients_memories.keys() - {written}):
            resources.attach_memory(library, project, memory_id, penalty=clients_memories[memory_id])
        attached = {glossary.id for glossary in resources.attached_glossaries(library, project.id)}
        for glossary_id in clients_glossaries:
            if glossary_id not in attached:
                resources.attach_glossary(library, project, glossary_id)
    except BaseException:
        if not list_documents(library, project.id):
            purging.discard_project(library, project)
        raise
    return project, added


def add_files(
    context: JobContext, project: Project, paths: Sequence[Path], term_workbooks: Sequence[Path] = ()
) -> Added:
    """Add documents, folders and packages, and attach the memory and glossary files among the paths.

    `term_workbooks` are those of the paths that are glossaries, although their names make them documents.
    """
    from dragoman.projects.intake.starting import add_paths

    added = Added()
    for path in paths:
        use = FileUse.GLOSSARY if path in term_workbooks else file_kinds.use_of(path)
        try:
            if use is FileUse.DOCUMENT:
                added.record(add_paths(context.library, project, [path], context.progress, context.notify))
            elif use is FileUse.MEMORY:
                attach_memory(context, project, path)
            else:
                attach_glossary(context, project, path)
        except DragomanError as error:
            added.record([error])
    return added


def update_document(
    context: JobContext, project: Project, path: Path, document: ProjectDocument | None = None, *, force: bool = False
) -> Updated | Added:
    """Replace a document by its new version, keeping the work on it. A package replaces its files, and gives `Added`.

    With no document given, it is the project's only one, or the one of the file's name. A file that seems to be no
    version of it raises NotAVersionError, unless `force` is set.
    """
    from dragoman.projects.intake.adding import update_file
    from dragoman.projects.intake.packages import add_package, is_package

    library, progress, notify = context.library, context.progress, context.notify
    if is_package(path):
        return Added().record(add_package(library, project, path, progress, notify, updating=True))
    if not document:
        documents = list_documents(library, project.id)
        document = documents[0] if len(documents) == 1 else find_document(library, project.id, path.name)
    return update_file(library, project, document, path, progress, notify, force=force)


def attach_memory(
    context: JobContext, project: Project, memory: Resource, *, penalty: int = 0, share: bool = False
) -> None:
    """Let the project read a memory. A file is imported for this project alone."""
    library = context.library
    if isinstance(memory, Path):
        attaching.attach_memory_file(library, project, memory, context.progress, context.notify, penalty=penalty)
        return
    memory_id = _memory_id(context, memory)
    resources.attach_memory(library, project, memory_id, penalty=penalty, share=share)
    if isinstance(memory, str):
        check_memory(library, memory_id, memory, _languages(project), context.notify)


def attach_glossary(context: JobContext, project: Project, glossary: Resource, *, share: bool = False) -> None:
    """Let the project use a glossary. A file is imported for this project alone."""
    library = context.library
    if isinstance(glossary, Path):
        glossary_id = attaching.attach_glossary_file(library, project, glossary, context.progress, context.notify)
    else:
        glossary_id = get_glossary(library, glossary).id if isinstance(glossary, str) else glossary
        resources.attach_glossary(library, project, glossary_id, share=share)
    if not isinstance(glossary, int):
        check_glossary(library, glossary_id, str(glossary), _languages(project), context.notify)


def attach_reference(context: JobContext, project: Project, path: Path) -> None:
    """Keep a file with the project. One in the target language also gives examples."""
    attaching.attach_reference_file(context.library, project, path, context.notify)


def set_splitting_rules(context: JobContext, project: Project, path: Path | None) -> None:
    """Split the documents again by a client's rules, or with None by the built-in ones."""
    for begun in attaching.set_splitting_rules(context.library, project, path, context.progress):
        context.notify(Message("operations.keeps-its-segments").about(begun.name))


def remove_project(context: JobContext, project: Project) -> None:
    """Delete a project, and keep its memories and glossaries."""
    purging.remove_project(context.library, project)


def purge(context: JobContext, plan: purging.PurgePlan) -> None:
    """Erase what the plan names from the library, its indexes and its backups."""
    if unclean := purging.purge(context.library, plan, context.progress):
        raise DragomanError("operations.backups-not-purged", paths=unclean)


def _memory_id(context: JobContext, memory: str | int) -> int:
    return get_memory(context.library, memory).id if isinstance(memory, str) else memory


def _languages(project: Project) -> tuple[str, str]:
    return project.job.source_language, project.job.target_language
