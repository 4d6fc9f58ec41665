"""Memories, glossaries, references and splitting rules that come with a job as files."""

from pathlib import Path

from dragoman.formats.reading import file_data, naming
from dragoman.library.database import Library
from dragoman.library.names import same_name
from dragoman.memory.index_files import discard_references
from dragoman.memory.store import delete_memory
from dragoman.pipeline.references import check_memory
from dragoman.projects.changes import Changed, log_change
from dragoman.projects.documents import ProjectDocument, list_documents
from dragoman.projects.files import FileRole, delete_file, file_bytes, files_of, give_role, storable, store_file
from dragoman.projects.owners import new_memory
from dragoman.projects.project import Project
from dragoman.projects.resources import (
    attach_glossary,
    attach_memory,
    attached_glossaries,
    attached_memories,
    own_glossary,
)
from dragoman_messages.progress import Notify, Progress, no_notice, no_progress


def attach_memory_file(
    library: Library,
    project: Project,
    path: Path,
    progress: Progress = no_progress,
    notify: Notify = no_notice,
    *,
    penalty: int = 0,
    for_all: bool = False,
) -> int:
    """Import a file as a memory that the project reads, and that is purged with it. A new version joins the old.

    `for_all` says that the project's other target languages are to read it too.
    """
    from dragoman.memory.importing import import_memory

    name = _name_for(project, path, for_all=for_all)
    read = (each for each in attached_memories(library, project.id) if each.penalty == penalty and not each.written)
    earlier = next((each.id for each in read if _came_from(each.name, project, path)), None)
    memory_id = earlier or new_memory(library, project.id, name)
    try:
        source, target = project.job.languages
        # A client's next job may be into another of the file's languages.
        import_memory(
            library, memory_id, path, progress, notify, source_language=source, target_language=target,
            other_targets=bool(project.client) or for_all,
        )  # fmt: skip
        check_memory(library, memory_id, path.name, (source, target), notify)
        attach_memory(library, project, memory_id, penalty=penalty)
    except BaseException:
        if not earlier:
            delete_memory(library, memory_id)
        raise
    return memory_id


def attach_glossary_file(
    library: Library,
    project: Project,
    path: Path,
    progress: Progress = no_progress,
    notify: Notify = no_notice,
    *,
    for_all: bool = False,
) -> int:
    """Import a file as a glossary that is purged with the project. A new version updates the old one."""
    from dragoman.glossary.importing import import_glossary
    from dragoman.glossary.store import delete_glossary

    attached = attached_glossaries(library, project.id)
    earlier = next((each.id for each in attached if _came_from(each.name, project, path)), None)
    glossary_id = earlier or own_glossary(library, project, _name_for(project, path, for_all=for_all))
    try:
        source, target = project.job.languages
        import_glossary(library, glossary_id, path, progress, notify, source=source, target=target)
        if not earlier:
            attach_glossary(library, project, glossary_id)
    except BaseException:
        if not earlier:
            delete_glossary(library, glossary_id)
        raise
    return glossary_id


def _name_for(project: Project, path: Path, *, for_all: bool) -> str:
    return f"{project.name if for_all else project.label}: {storable(path.stem)}"


def _came_from(name: str, project: Project, path: Path) -> bool:
    """Tell by its name whether a memory or a glossary was imported from an earlier version of a file."""
    return any(same_name(name, _name_for(project, path, for_all=for_all)) for for_all in (True, False))


def attach_reference(library: Library, project: Project, name: str, data: bytes) -> None:
    """Keep a file to look at, such as a style guide, with the project."""
    namesakes = (each for each in files_of(library, project.id, FileRole.REFERENCE) if each.name == storable(name))
    if any(file_bytes(library, each.id) == data for each in namesakes):
        return
    file_id = store_file(library, project.id, name, data)
    with library.transaction():
        give_role(library, file_id, FileRole.REFERENCE)
        log_change(library, project.id, layout=True)


def attach_reference_file(library: Library, project: Project, path: Path, notify: Notify = no_notice) -> None:
    """Keep a file with the project as a reference, with a notice if it can give no examples."""
    from dragoman.projects.examples import searchable

    with naming(path):
        data = file_data(path)
    attach_reference(library, project, path.name, data)
    searchable(path.name, data, project.job.target_language, notify)


def remove_reference(library: Library, project: Project, file_id: int) -> Changed:
    with library.transaction():
        delete_file(library, file_id, FileRole.REFERENCE)
        discard_references(library, project.uid, file_id)
        return log_change(library, project.id, layout=True)


def set_splitting_rules(
    library: Library, project: Project, path: Path | None, progress: Progress = no_progress
) -> list[ProjectDocument]:
    """Split by an SRX file or a list of abbreviations from now on, or with None by the built-in rules.

    Documents that nobody has worked on are split again. The others keep their segments, and are returned.
    """
    from dragoman.projects.delivery.translations import original_of
    from dragoman.projects.intake.adding import update_original
    from dragoman.text.splitting_rules import MAX_BYTES, parse_rules

    file_id = None
    if path:
        with naming(path):
            data = file_data(path, MAX_BYTES)
            parse_rules(data)("", project.job.source_language)
        file_id = store_file(library, project.id, path.name, data)
    with library.transaction():
        for earlier in files_of(library, project.id, FileRole.RULES):
            delete_file(library, earlier.id, FileRole.RULES)
        if file_id:
            give_role(library, file_id, FileRole.RULES)
        log_change(library, project.id, layout=True)
    begun = []
    for document in list_documents(library, project.id):
        query = "SELECT 1 FROM segments WHERE document_id = ? AND revision AND author != ''"
        if library.connection.execute(query, (document.id,)).fetchone():
            begun.append(document)
            continue
        original = original_of(library, project, document)
        if not all(unit.fixed for unit in original.units):
            update_original(library, project, document, original, progress, keep_bounds=False)
    return begun
