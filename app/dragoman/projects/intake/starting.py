"""From what a client sent, be it files, folders or a package, to a project's documents."""

from collections.abc import Sequence
from pathlib import Path

from dragoman.formats.folders import documents_in
from dragoman.formats.reading import naming, read_file
from dragoman.library.database import Library
from dragoman.pipeline.files.languages import job_languages
from dragoman.projects.documents import ProjectDocument
from dragoman.projects.intake.adding import add_file
from dragoman.projects.intake.packages import add_package, is_package, package_languages
from dragoman.projects.project import Project
from dragoman_messages.errors import DragomanError
from dragoman_messages.progress import Notify, Progress, no_notice, no_progress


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
        name = f"{folder.resolve().name}/{path.relative_to(folder).as_posix()}" if folder else None
        try:
            if is_package(path):
                outcomes += add_package(library, project, path, progress, notify)
            else:
                outcomes.append(add_file(library, project, path, progress, notify, name=name))
        except DragomanError as error:
            outcomes.append(error)
    return outcomes
