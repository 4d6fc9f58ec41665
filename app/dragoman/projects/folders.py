"""Where each project's files came from or last went. The folder that was used last may be another client's."""

from pathlib import Path

from dragoman.library.user_data import PROJECT_FOLDER
from dragoman.projects.project import Project


def folder_of(project: Project) -> Path | None:
    name = PROJECT_FOLDER.get(project.uid)
    return Path(name) if name else None


def keep_folder(project: Project, folder: Path) -> None:
    PROJECT_FOLDER.set(str(folder.absolute()), project.uid)
