"""The fields that the delivery of one language and that of all have in common."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from dragoman.formats.table import WORD_PAIR
from dragoman.gui.dialogs import files
from dragoman.gui.dialogs.base import InputError
from dragoman.gui.language import tr
from dragoman.library.database import Library
from dragoman.projects.documents import list_documents
from dragoman.projects.project import Project
from dragoman.projects.review.revision_job import is_revision

_OFTEN_TRACKED = ("SDLXLIFF", "MQXLIFF", "MQXLZ", WORD_PAIR.name)


def offer_tracking(box: QCheckBox, library: Library, languages: Sequence[Project]) -> None:
    """Show the box where changes may have to be tracked, and tick it if every language is a revision job."""
    revising = [is_revision(library, each) for each in languages]
    formats = (document.format for each in languages for document in list_documents(library, each.id))
    box.setChecked(all(revising))
    box.setVisible(any(revising) or any(name in _OFTEN_TRACKED for name in formats))


def browse_for_folder(parent: QWidget, field: QLineEdit) -> None:
    if folder := files.choose_folder(parent, tr("Save the translation in")):
        field.setText(str(folder))


def chosen_folder(parent: QWidget, field: QLineEdit) -> Path:
    """Return the folder in the field, and ask for one if it is empty."""
    if not field.text().strip():
        browse_for_folder(parent, field)
    folder = Path(field.text().strip()).expanduser()
    if not folder.is_absolute():
        raise InputError(tr("Choose the folder to save in"))
    return folder
