"""Starting a project, giving it files and resources, and ending it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from dragoman.glossary.store import get_glossary
from dragoman.library.database import Library
from dragoman.memory.store import get_memory
from dragoman.operations.context import JobContext
from dragoman.operations.each_language import in_each_language, merged, raise_failures
from dragoman.pipeline.job import Job
from dragoman.pipeline.references import check_glossary, check_memory
from dragoman.projects import purging, resources
from dragoman.projects.documents import ProjectDocument, find_document, list_documents
from dragoman.projects.intake import attaching, file_kinds
from dragoman.projects.intake.file_kinds import FilesPreview, FileUse
from dragoman.projects.intake.outcome import Updated
from dragoman.projects.project import Project, all_languages, create_project
from dragoman.projects.templates import ClientTemplate, client_template
from dragoman_messages.errors import DragomanError
from dragoman_messages.message import Message
from dragoman_models.languages import base_language, language_name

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
    more_jobs: Sequence[Job] = ()  # for further target languages
    # Also take the splitting rules of the client's template, and the memory that it confirms into. The jobs stay as
    # they are given, as the user has seen the template's and may have changed them.
    with_clients_settings: bool = False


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


def targets_for(
    context: JobContext, paths: Sequence[Path], source: str | None, targets: Sequence[str]
) -> tuple[str, list[str]]:
    """Return a new project's source and target languages, as `languages_for` does. A package gives all that it has."""
    from dragoman.projects.intake.starting import package_targets

    documents = [path for path in paths if file_kinds.use_of(path) is FileUse.DOCUMENT]
    stated = package_targets(documents) if documents and len(set(targets)) != 1 else []
    chosen = []
    for tag in targets or stated:
        variants = [each for each in stated if base_language(each) == tag]
        chosen.append(variants[0] if len(variants) == 1 else tag)
    chosen = list(dict.fromkeys(chosen))
    if len(chosen) < 2:
        source, target = languages_for(context, paths, source, next(iter(targets), None))
        return source, [target]
    errors = []
    # The first file may be for only one of the languages.
    for target in chosen:
        try:
            return languages_for(context, paths, source, target)[0], chosen
        except DragomanError as error:
            errors.append(error)
    raise errors[0]


def start_project(context: JobContext, new: NewProject) -> tuple[Project, Added]:
    """Make a project with its files and resources. If it was given files and none is a document, it is taken back.

    One with several target languages is also taken back if it is cut short. Its first language is returned.
    """
    from dragoman.projects.intake.copying import copy_rules

    library, jobs = context.library, [new.job, *new.more_jobs]
    client = new.client if new.with_clients_resources or new.with_clients_settings else ""
    templates = [client_template(library, client, *job.languages) for job in jobs]
    chosen = _memory_id(context, new.written_memory) if new.written_memory else None
    written = [
        chosen or (each.written.id if each.written and new.with_clients_settings else None) for each in templates
    ]
    more = list(zip(jobs, written, strict=True))[1:]
    project = create_project(
        library, new.name, new.job, client=new.client, memory_id=written[0], share=new.share, more_languages=more
    )
    languages = all_languages(library, project.id)
    try:
        for memory in new.memories:
            attach_memory(context, project, memory, share=new.share, for_all=True)
        for glossary in new.glossaries:
            attach_glossary(context, project, glossary, share=new.share, for_all=True)
        if new.rules:
            set_splitting_rules(context, project, new.rules, for_all=True)
        elif new.with_clients_settings and (rules := templates[0].rules):
            for each in languages:
                copy_rules(library, each, rules)
        added = add_files(context, project, new.paths, new.term_workbooks)
        if new.paths and not added.documents:
            *others, last = added.failures or [Message("operations.no-document")]
            for failure in others:
                context.notify(failure)
            raise DragomanError(last)
        for each, template in zip(languages, templates, strict=True):
            # These come last, so that a glossary that came with this job outranks the older ones.
            if new.with_clients_resources:
                attach_clients_resources(library, each, template)
            if new.paths and not list_documents(library, each.id):
                added.failures.append(
                    Message("languages.no-documents", language=language_name(each.job.target_language))
                )
    except BaseException:
        if new.more_jobs or not list_documents(library, project.id):
            for each in reversed(languages):
                purging.discard_project(library, each)
        raise
    return project, added


def attach_clients_resources(library: Library, project: Project, template: ClientTemplate) -> None:
    """Have a project read the template's memories and glossaries, after those that it has."""
    read = {each.id for each in resources.attached_memories(library, project.id)}
    for memory in sorted(template.memories, key=lambda each: each.id):
        if memory.id not in read:
            resources.attach_memory(library, project, memory.id, penalty=memory.penalty)
    attached = {each.id for each in resources.attached_glossaries(library, project.id)}
    for glossary in template.glossaries:
        if glossary.id not in attached:
            resources.attach_glossary(library, project, glossary.id)


def add_files(
    context: JobContext,
    project: Project,
    paths: Sequence[Path],
    term_workbooks: Sequence[Path] = (),
    *,
    for_all: bool = True,
) -> Added:
    """Add documents, folders and packages, and attach the memory and glossary files among the paths.

    `term_workbooks` are those of the paths that are glossaries, although their names make them documents.
    With `for_all`, a file goes to each of the project's target languages that it is for.
    """
    from dragoman.formats.folders import documents_in

    added, languages = Added(), _languages_of(context, project, for_all)
    for path in paths:
        use = FileUse.GLOSSARY if path in term_workbooks else file_kinds.use_of(path)
        try:
            if use is FileUse.DOCUMENT:
                for file, folder in documents_in([path], context.notify):
                    _add_document(context, languages, file, folder, added)
            elif use is FileUse.MEMORY:
                attach_memory(context, project, path, for_all=for_all)
            else:
                attach_glossary(context, project, path, for_all=for_all)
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
    context: JobContext,
    project: Project,
    memory: Resource,
    *,
    penalty: int = 0,
    share: bool = False,
    for_all: bool = False,
) -> None:
    """Let the project read a memory, with `for_all` in every language. A file is imported for this project alone."""
    library, languages = context.library, _languages_of(context, project, for_all)
    if isinstance(memory, Path):
        _check_names_its_languages(memory, languages)
        reporting, is_shared = (context.progress, context.notify), len(languages) > 1
        memory_id = attaching.attach_memory_file(
            library, project, memory, *reporting, penalty=penalty, for_all=is_shared
        )
        languages, name = [each for each in languages if each.id != project.id], memory.name
    else:
        memory_id, name = _memory_id(context, memory), str(memory)
    for each in languages:
        resources.attach_memory(library, each, memory_id, penalty=penalty, share=share)
        if not isinstance(memory, int):
            check_memory(library, memory_id, name, each.job.languages, context.notify)


def attach_glossary(
    context: JobContext, project: Project, glossary: Resource, *, share: bool = False, for_all: bool = False
) -> None:
    """Let the project use a glossary, with `for_all` in every language. A file is imported for this project alone."""
    library, languages = context.library, _languages_of(context, project, for_all)
    if isinstance(glossary, Path):
        _check_names_its_languages(glossary, languages)
        reporting = context.progress, context.notify
        glossary_id = attaching.attach_glossary_file(library, project, glossary, *reporting, for_all=len(languages) > 1)
    else:
        glossary_id = get_glossary(library, glossary).id if isinstance(glossary, str) else glossary
    for each in languages:
        # A new version of a file keeps the rank of the earlier one.
        is_attached = any(attached.id == glossary_id for attached in resources.attached_glossaries(library, each.id))
        if not (isinstance(glossary, Path) and is_attached):
            resources.attach_glossary(library, each, glossary_id, share=share)
        if not isinstance(glossary, int):
            check_glossary(library, glossary_id, str(glossary), each.job.languages, context.notify)


def attach_reference(context: JobContext, project: Project, path: Path, *, for_all: bool = False) -> None:
    """Keep a file with the project, with `for_all` in every language. One in the target language gives examples."""

    def attach(each: Project) -> None:
        attaching.attach_reference_file(context.library, each, path, context.notify)

    _in_each(context, _languages_of(context, project, for_all), attach)


def set_splitting_rules(context: JobContext, project: Project, path: Path | None, *, for_all: bool = False) -> None:
    """Split the documents again by a client's rules, or with None by the built-in ones."""

    def split(each: Project) -> None:
        for begun in attaching.set_splitting_rules(context.library, each, path, context.progress):
            context.notify(Message("operations.keeps-its-segments").about(begun.name))

    _in_each(context, _languages_of(context, project, for_all), split)


def remove_project(context: JobContext, project: Project) -> None:
    """Delete a project, in all its languages, and keep its memories and glossaries."""
    purging.remove_project(context.library, project)


def purge(context: JobContext, plan: purging.PurgePlan) -> None:
    """Erase what the plan names from the library, its indexes and its backups."""
    if unclean := purging.purge(context.library, plan, context.progress):
        raise DragomanError("operations.backups-not-purged", paths=unclean)


def _memory_id(context: JobContext, memory: str | int) -> int:
    return get_memory(context.library, memory).id if isinstance(memory, str) else memory


def _languages_of(context: JobContext, project: Project, for_all: bool) -> list[Project]:
    languages = all_languages(context.library, project.id) if for_all else []
    return languages if len(languages) > 1 else [project]


def _in_each(context: JobContext, languages: Sequence[Project], operation: Callable[[Project], None]) -> None:
    raise_failures(context, in_each_language(context, languages, operation, merging_notices=True).failures)


def _check_names_its_languages(path: Path, languages: Sequence[Project]) -> None:
    if len(languages) > 1:
        from dragoman.projects.intake.routing import check_names_its_languages

        check_names_its_languages(path, languages)


def _add_document(
    context: JobContext, languages: Sequence[Project], path: Path, folder: Path | None, added: Added
) -> None:
    """Add one file or package to the languages that it is for, and record what became of it."""
    from dragoman.projects.intake.routing import languages_taking
    from dragoman.projects.intake.starting import add_path

    def add(project: Project) -> Added:
        try:
            return Added().record(add_path(context.library, project, path, folder, context.progress, context.notify))
        except DragomanError as error:
            return Added().record([error])

    try:
        outcome = in_each_language(context, languages_taking(path, languages), add, merging_notices=True)
    except DragomanError as error:
        added.record([error])
        return
    added.documents += [document for each in outcome.done.values() for document in each.documents]
    failures = {tag: each.failures for tag, each in outcome.done.items()}
    if len(failures) > 1 and any(each.documents for each in outcome.done.values()):
        # Adding a file again is the way to give it to the languages that lack it.
        failures = {tag: [it for it in own if it.code != "projects.document-exists"] for tag, own in failures.items()}
    added.failures += merged(failures | {tag: [error.message] for tag, error in outcome.errors.items()})
