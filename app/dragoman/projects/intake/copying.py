"""Giving a project's new target language what the other languages have: documents, rules and resources."""

from collections.abc import Sequence

from dragoman.formats.document import SeveralLanguagesError
from dragoman.formats.paired_files import source_file
from dragoman.formats.reading import naming, read_stored
from dragoman.formats.unfinished import scratch_folder
from dragoman.glossary.store import has_language
from dragoman.library.database import Library
from dragoman.memory.store import has_languages
from dragoman.projects import resources
from dragoman.projects.documents import ProjectDocument, list_documents
from dragoman.projects.files import FileRole, StoredFile, file_bytes, files_of, give_role, safe_name, store_file
from dragoman.projects.intake.adding import add_original
from dragoman.projects.intake.attaching import attach_reference
from dragoman.projects.intake.packages import add_package, package_contents
from dragoman.projects.intake.routing import is_for, is_meant
from dragoman.projects.languages import name_of
from dragoman.projects.project import Project
from dragoman_messages.errors import DragomanError
from dragoman_messages.progress import Notify, Progress

Outcomes = list[ProjectDocument | DragomanError]


def copy_rules(library: Library, project: Project, rules: StoredFile) -> None:
    """Give a project that has no documents yet the splitting rules of another."""
    file_id = store_file(library, project.id, rules.name, file_bytes(library, rules.id))
    with library.transaction():
        give_role(library, file_id, FileRole.RULES)


def copy_documents(library: Library, model: Project, project: Project, progress: Progress, notify: Notify) -> Outcomes:
    """Add the originals of another language's documents, and none of their translations."""
    for rules in files_of(library, model.id, FileRole.RULES):
        copy_rules(library, project, rules)
    packages = {each.id: each for each in files_of(library, model.id, FileRole.PACKAGE)}
    documents, outcomes = list_documents(library, model.id), Outcomes()
    for document in documents:
        if not document.package:
            outcomes += _copy_document(library, document, project, progress, notify)
    # The oldest goes first, so that a later package brings the new versions of its files.
    for file_id in sorted({each.package.file_id for each in documents if each.package}):
        outcomes += _copy_package(library, packages[file_id], project, progress, notify)
    return outcomes


def share_resources(library: Library, others: Sequence[Project], project: Project) -> None:
    """Attach what the other languages read and has this language too, and the reference files that they all have."""
    for other in others:
        own = [each.id for each in resources.attached_memories(library, project.id)]
        for memory in resources.attached_memories(library, other.id):
            if memory.id not in own and has_languages(library, memory.id, project.job.languages):
                resources.attach_memory(library, project, memory.id, penalty=memory.penalty)
        own = [each.id for each in resources.attached_glossaries(library, project.id)]
        for glossary in resources.attached_glossaries(library, other.id):
            if glossary.id not in own and has_language(library, glossary.id, project.job.target_language):
                resources.attach_glossary(library, project, glossary.id)
    references = [files_of(library, other.id, FileRole.REFERENCE) for other in others]
    for stored in references[0]:
        if all(stored.name in (each.name for each in files) for files in references):
            attach_reference(library, project, stored.name, file_bytes(library, stored.id))


def _copy_document(
    library: Library, document: ProjectDocument, project: Project, progress: Progress, notify: Notify
) -> Outcomes:
    name, data = source_file(document.name, file_bytes(library, document.id))
    try:
        with naming(name):
            original = read_stored(name, data, project.job.target_language)
            if is_for(project, original):
                return [add_original(library, project, original, progress, notify, name=name)]
    except SeveralLanguagesError:
        pass
    except DragomanError as error:
        if error.code != "languages.unnamed":
            return [error]
    return [DragomanError("languages.not-copied", document=document.name, language=name_of(project))]


def _copy_package(
    library: Library, stored: StoredFile, project: Project, progress: Progress, notify: Notify
) -> Outcomes:
    with scratch_folder() as folder:
        path = folder / safe_name(stored.name)
        path.write_bytes(file_bytes(library, stored.id))
        if is_meant(project, package_contents(path).target_languages):
            return add_package(library, project, path, progress, notify, updating=True)
    return [DragomanError("languages.not-copied", document=stored.name, language=name_of(project))]
