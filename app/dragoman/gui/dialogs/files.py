"""The system's file dialogs, opening in the folder that was used last."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from PySide6.QtCore import QDir, QSettings
from PySide6.QtWidgets import QFileDialog, QWidget

from dragoman.formats.saving import free_name
from dragoman.formats.table import all_formats
from dragoman.gui.language import tr
from dragoman.library import preferences
from dragoman.projects.files import safe_name

MEMORY_KINDS = tr("Memories (*.tmx *.sdltm *.txt *.csv *.tsv *.xlsx *.xlf *.xliff *.sdlxliff *.mqxliff *.po)")
GLOSSARY_KINDS = tr("Glossaries (*.tbx *.xml *.csv *.tsv *.txt *.xlsx *.xls *.ods)")
_ANY = tr("All files (*)")


def last_folder() -> Path:
    return Path(preferences.LAST_FOLDER.get() or QDir.homePath())


def note_folder(folder: Path) -> None:
    preferences.LAST_FOLDER.set(str(folder.absolute()))


@contextmanager
def _leaving_no_history() -> Iterator[None]:
    """Take back the folders that a dialog notes in Qt's own settings. They may name a client, and outlast a purge."""
    settings = QSettings(QSettings.Scope.UserScope, "QtProject")
    before = {key: settings.value(key) for key in ("FileDialog/history", "FileDialog/lastVisited")}
    try:
        yield
    finally:
        for key, value in before.items():
            if value is None:
                settings.remove(key)
            else:
                settings.setValue(key, value)
        settings.sync()


@_leaving_no_history()
def choose_documents(parent: QWidget) -> list[Path]:
    patterns = " ".join(f"*{extension}" for row in all_formats() for extension in row.extensions)
    patterns += " *.tmx *.sdltm *.tbx *.csv *.tsv"
    kinds = tr("Documents, memories and glossaries ({patterns})", patterns=patterns) + f";;{_ANY}"
    title, options = tr("Files to translate"), QFileDialog.Option.HideNameFilterDetails
    names, _ = QFileDialog.getOpenFileNames(parent, title, str(last_folder()), kinds, options=options)
    return _noted(names)


@_leaving_no_history()
def choose_file(parent: QWidget, title: str, kinds: str = "") -> Path | None:
    name, _ = QFileDialog.getOpenFileName(parent, title, str(last_folder()), f"{kinds};;{_ANY}" if kinds else _ANY)
    return _noted([name])[0] if name else None


@_leaving_no_history()
def choose_files(parent: QWidget, title: str) -> list[Path]:
    names, _ = QFileDialog.getOpenFileNames(parent, title, str(last_folder()), _ANY)
    return _noted(names)


@_leaving_no_history()
def choose_folder(parent: QWidget, title: str) -> Path | None:
    name = QFileDialog.getExistingDirectory(parent, title, str(last_folder()))
    return Path(name) if name else None


@_leaving_no_history()
def choose_new_file(parent: QWidget, title: str, name: str, kinds: str) -> Path | None:
    """Ask where to save. If the file exists, the user has agreed to replace it."""
    chosen, kind = QFileDialog.getSaveFileName(parent, title, str(last_folder() / safe_name(name)), kinds)
    if not chosen:
        return None
    (path,) = _noted([chosen])
    return path if path.suffix else free_name(path.with_suffix(kind.rpartition("*")[2].rstrip(")")))


def _noted(names: list[str]) -> list[Path]:
    """Return the names as paths, and remember their folder."""
    if names:
        note_folder(Path(names[-1]).parent)
    return list(map(Path, names))
