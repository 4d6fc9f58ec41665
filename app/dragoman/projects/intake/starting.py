"""From what a client sent, be it files, folders or a package, to a project's documents."""

from collections.abc import Sequence
from pathlib import Path

from dragoman.formats.folders import documents_in
from dragoman.formats.reading import naming, read_file, read_table_file
from dragoman.library.database import Library
from dragoman.memory.readers.reading import first_rows
from dragoman.pipeline.files.languages import job_languages, source_language
from dragoman.projects.documents import ProjectDocument
from dragoman.projects.intake.adding import add_file
from dragoman.projects.intake.file_kinds import FilesPreview, FileUse, is_workbook, use_of
from dragoman.projects.intake.packages import add_package, is_package, package_contents, package_languages
from dragoman.projects.project import Project
from dragoman.text.tables import Table
from dragoman_messages.errors import DragomanError
from dragoman_messages.progress import Notify, Progress, no_notice, no_progress
from dragoman_models.languages import base_language

_WORDS_IN_A_TERM = 5


def languages_of(
    paths: Sequence[Path], source: str | None, target: str | None, notify: Notify = no_notice
) -> tuple[str, str]:
    """Return the source and target languages: those that are given, and otherwise the first file's."""
    first, _ = next(iter(documents_in(paths)))
    if is_package(first):
        return package_languages(first, source, target)
    original = read_file(first, target)
    with naming(first):
        return job_languages(original, source, target, notify)


def package_targets(paths: Sequence[Path]) -> list[str]:
    """Return the first file's target languages if it is a package, and otherwise none."""
    first, _ = next(iter(documents_in(paths)))
    return package_contents(first).target_languages if is_package(first) else []


def add_paths(
    library: Library,
    project: Project,
    paths: Sequence[Path],
    progress: Progress = no_progress,
    notify: Notify = no_notice,
) -> list[ProjectDocument | DragomanError]:
    """Add files, folders and packages. Return each document or what kept it out, as one failure stops no other file."""
    outcomes: list[ProjectDocument | DragomanError] = []
    for path, folder in documents_in(paths, notify):
        try:
            outcomes += add_path(library, project, path, folder, progress, notify)
        except DragomanError as error:
            outcomes.append(error)
    return outcomes


def add_path(
    library: Library, project: Project, path: Path, folder: Path | None, progress: Progress, notify: Notify
) -> list[ProjectDocument | DragomanError]:
    """Add one file or package. `folder` is the one that the user gave, if the file was found in it."""
    if is_package(path):
        return add_package(library, project, path, progress, notify)
    name = f"{folder.resolve().name}/{path.relative_to(folder).as_posix()}" if folder else None
    return [add_file(library, project, path, progress, notify, name=name)]


def preview_files(paths: Sequence[Path]) -> FilesPreview:
    """Find the languages of the first document that can be read, and the glossaries that came beside it."""
    documents = [path for path in paths if use_of(path) is FileUse.DOCUMENT]
    glossaries = list(filter(_is_glossary, documents)) if len(documents) > 1 else []
    glossaries = glossaries if glossaries != documents else []
    failures = []
    for path, _ in documents_in([path for path in documents if path not in glossaries]):
        try:
            if is_package(path):
                contents = package_contents(path)
                return FilesPreview(contents.source_language, contents.target_languages, contents.name, glossaries)
            original = read_file(path, None)
            source = source_language(original)
            beside = [path for path in paths if path not in documents or path in glossaries]
            targets = [original.target_language] if original.target_language else []
            return FilesPreview(source, targets, "", glossaries, source and _other_language(beside, source))
        except DragomanError as error:
            failures.append(error)
    raise failures[0] if failures else DragomanError("projects.nothing-to-translate")


def _other_language(paths: Sequence[Path], source: str) -> str | None:
    """Return the other language of memories and glossaries, if they agree. One with a region is preferred."""
    found = [tag for path in paths for tag in _languages_in(path) if base_language(tag) != base_language(source)]
    variants = {tag for tag in found if tag != base_language(tag)} or set(found)
    return variants.pop() if len(variants) == len(set(map(base_language, found))) == 1 else None


def _languages_in(path: Path) -> set[str]:
    try:
        if use_of(path) is FileUse.MEMORY:
            return {tag for pair, _ in first_rows(path) for tag in pair[:2]}
        tables = read_table_file(path) if path.suffix.lower() != ".tbx" else ()
        return {heading.language for table in tables for heading in table.headings() if heading.language}
    except (DragomanError, OSError):
        return set()  # the import will say what is wrong with it


def _is_glossary(path: Path) -> bool:
    try:
        return is_workbook(path) and all(map(_holds_terms, read_table_file(path)))
    except (DragomanError, OSError):
        return False


def _holds_terms(table: Table) -> bool:
    """Tell whether nearly every row has a few words under each of two languages. A sheet to translate has gaps."""
    columns = [at for at, heading in enumerate(table.headings()) if heading.language and not heading.label]
    terms = (sum(0 < len(row.cells[at].split()) <= _WORDS_IN_A_TERM for at in columns) for row in table.rows)
    return sum(count > 1 for count in terms) >= 0.9 * len(table.rows)
