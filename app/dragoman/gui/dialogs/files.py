"""The system's file dialogs, opening in the folder that was used last."""

from pathlib import Path

from PySide6.QtCore import QDir
from PySide6.QtWidgets import QFileDialog, QWidget

from dragoman.gui.background.jobs import Jobs
from dragoman.gui.background.tasks import Call
from dragoman.gui.messages import banner_of
from dragoman.library import preferences

_ANY = "All files (*)"


def last_folder() -> Path:
    return Path(preferences.LAST_FOLDER.get() or QDir.homePath())


def note_folder(folder: Path) -> None:
    preferences.LAST_FOLDER.set(str(folder.absolute()))


def choose_documents(parent: QWidget) -> list[Path]:
    from dragoman.formats.table import FORMATS

    patterns = " ".join(f"*{extension}" for row in FORMATS for extension in row.extensions)
    kinds = f"Documents, memories and glossaries ({patterns} *.tmx *.sdltm *.tbx *.csv *.tsv);;{_ANY}"
    options = QFileDialog.Option.HideNameFilterDetails
    names, _ = QFileDialog.getOpenFileNames(parent, "Files to translate", str(last_folder()), kinds, options=options)
    return [path for name in names if (path := _noted(name))]


def choose_file(parent: QWidget, title: str, kinds: str = "") -> Path | None:
    kinds = ";;".join(filter(None, [kinds, _ANY]))
    return _noted(QFileDialog.getOpenFileName(parent, title, str(last_folder()), kinds)[0])


def choose_files(parent: QWidget, title: str) -> list[Path]:
    names, _ = QFileDialog.getOpenFileNames(parent, title, str(last_folder()), _ANY)
    return [path for name in names if (path := _noted(name))]


def choose_folder(parent: QWidget, title: str) -> Path | None:
    name = QFileDialog.getExistingDirectory(parent, title, str(last_folder()))
    return Path(name) if name else None


def choose_new_file(parent: QWidget, title: str, name: str, kinds: str) -> Path | None:
    """The dialog has asked before it gives the name of a file that exists."""
    from dragoman.formats.saving import free_name
    from dragoman.projects.files import safe_name

    chosen, kind = QFileDialog.getSaveFileName(parent, title, str(last_folder() / safe_name(name)), kinds)
    path = _noted(chosen)
    return path if not path or path.suffix else free_name(path.with_suffix(kind.rpartition("*")[2].rstrip(")")))


def save_as(parent: QWidget, jobs: Jobs, title: str, name: str, kinds: str, task: Call) -> None:
    """For an operation that takes `path` and `replace`."""
    if path := choose_new_file(parent, title, name, kinds):
        saving = task.given(path=path, replace=True)
        jobs.start(parent, "Saving", saving, lambda _: banner_of(parent).say(f"Saved {path}", brief=True))


def _noted(name: str) -> Path | None:
    if name:
        note_folder(Path(name).parent)
    return Path(name) if name else None
