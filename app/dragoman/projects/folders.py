"""Where each project's files came from or last went. The folder that was used last may be another client's."""

from collections.abc import Container
from pathlib import Path

from dragoman.library.settings import set_setting, setting
from dragoman.projects.project import Project

_SETTING = "project folders"


def folder_of(project: Project) -> Path | None:
    name = _folders().get(project.uid)
    return Path(name) if name else None


def keep_folder(project: Project, folder: Path) -> None:
    set_setting(_SETTING, _folders() | {project.uid: str(folder.absolute())})


def forget_folders(uids: Container[str]) -> None:
    """A folder's name may be the client's, and so may that in which the file dialogs open."""
    folders = _folders()
    if (kept := {uid: name for uid, name in folders.items() if uid not in uids}) != folders:
        set_setting(_SETTING, kept)
        set_setting("folder", None)


def _folders() -> dict[str, str]:
    return setting(_SETTING, dict[str, str]())
