"""Undo and redo as a user asks for them. A step is of one language, but a corrected source is of them all."""

from collections.abc import Callable

from dragoman.library.database import Library
from dragoman.projects import steps
from dragoman.projects.changes import Changed
from dragoman.projects.edits.source_correction import CORRECTION_STEP, pass_on_wording


def undo_step(library: Library, project_id: int) -> Changed:
    return _swap(library, project_id, steps.undo)


def redo_step(library: Library, project_id: int) -> Changed:
    return _swap(library, project_id, steps.redo)


def _swap(library: Library, project_id: int, swap: Callable[[Library, int], Changed]) -> Changed:
    with library.transaction():
        undoable, redoable = steps.next_steps(library, project_id)
        label, changed = undoable if swap is steps.undo else redoable, swap(library, project_id)
        if label and label.code == CORRECTION_STEP:
            pass_on_wording(library, changed.segments)
    return changed
