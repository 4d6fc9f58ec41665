"""Where each project's files came from or last went. The folder that was used last may be another client's."""

from pathlib import Path

from dragoman.library.user_data import store, stored
from dragoman.projects.project import Project

_NAME = "project folders"


def folder_of(project: Project) -> Path | None:
    name = stored(_NAME, "", project.uid)
    return Path(name) if name else None


def keep_folder(project: Project, folder: Path) -> None:
    store(_NAME, str(folder.absolute()), project.uid)
