"""What the editor adds to the edits in projects/edits, which every front shares: typing, and an edit as a job."""

from collections.abc import Callable
from typing import NamedTuple

from dragoman.library.database import Library
from dragoman.operations.context import JobContext
from dragoman.projects.changes import Changed
from dragoman.projects.edits.editing import save_target
from dragoman.projects.steps import latest_step, undo
from dragoman.text.tagged import Text


class TypingStep(NamedTuple):
    """The step to undo that holds what is being typed in a segment."""

    segment_id: int
    step_id: int | None


def save_typing(
    library: Library, project_id: int, segment_id: int, target: Text, step: TypingStep | None
) -> TypingStep | None:
    """Save typing, as part of `step` if nobody has taken another since. Return the step that more typing joins."""
    with library.transaction():
        joining = step == (segment_id, latest_step(library, project_id))
        if save_target(library, segment_id, target, joining=joining).segments:
            return TypingStep(segment_id, latest_step(library, project_id))
    return step


def undo_typing(library: Library, project_id: int, segment_id: int, step: TypingStep | None) -> None:
    """Undo the saved typing in a segment, unless somebody has taken another step since."""
    with library.transaction():
        if step == (segment_id, latest_step(library, project_id)):
            undo(library, project_id)


def run_edit(context: JobContext, edit: Callable[[Library], Changed]) -> Changed:
    """Run as a job an edit that the window would run itself, were it small."""
    return edit(context.library)
