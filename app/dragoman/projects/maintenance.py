"""What is done to the library before work that writes: clearing out what nothing can bring back, and backing up."""

import time

from dragoman.library.backups import back_up_if_due
from dragoman.library.database import Library, release_space
from dragoman.library.file import explaining_errors
from dragoman.memory.learnt import erase_orphans
from dragoman.projects.files import FileRole, delete_gradually
from dragoman_messages.errors import DragomanError
from dragoman_messages.message import Message
from dragoman_messages.progress import Notify, no_notice

_IMPORT_SECONDS = 3600  # a package is stored before its documents are
_BEYOND_UNDO = """
    SELECT id FROM documents JOIN files USING (id) WHERE NOT shown AND role = ? AND id NOT IN (
        SELECT row_id FROM steps CROSS JOIN step_rows ON step_id = steps.id AND table_name = 'documents'
        WHERE state != 'expired'
    )
"""
_UNUSED_PACKAGES = """
    SELECT id FROM files WHERE role = ? AND created < ?
    AND id NOT IN (SELECT package_id FROM documents WHERE package_id IS NOT NULL)
"""


def maintain(library: Library, notify: Notify = no_notice) -> None:
    """Delete what undo no longer reaches, and back up if it is due. A failure is a notice, and stops no work."""
    try:
        _delete_unreachable_files(library)
        erase_orphans(library)
        release_space(library)
    except DragomanError as error:
        notify(Message("projects.not-cleared-out", error=error))
    back_up_if_due(library, notify)


def _delete_unreachable_files(library: Library) -> None:
    """Delete removed and replaced documents that undo no longer reaches, and packages that have no document left."""
    execute = library.connection.execute
    with explaining_errors(library.path):
        for (file_id,) in execute(_BEYOND_UNDO, (FileRole.ORIGINAL,)).fetchall():
            delete_gradually(library, file_id)
        for (file_id,) in execute(_UNUSED_PACKAGES, (FileRole.PACKAGE, time.time() - _IMPORT_SECONDS)).fetchall():
            delete_gradually(library, file_id)
