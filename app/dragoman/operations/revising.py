"""Revising the translation that came with a file, and comparing a project's states."""

from pathlib import Path
from typing import TYPE_CHECKING

from dragoman.operations.context import JobContext
from dragoman.projects.documents import ProjectDocument
from dragoman.projects.project import Project
from dragoman.projects.review import states
from dragoman.projects.review.received import received
from dragoman.projects.review.revision_job import set_revision
from dragoman.text.tracking import TrackedText

if TYPE_CHECKING:
    from dragoman.projects.review.comparing import StateComparison


def read_received(context: JobContext, project: Project) -> dict[int, TrackedText]:
    """Read the targets that the files came with, and their tracked changes, by the segments' ids."""
    return received(context.library, project, context.progress, context.notify)


def add_translation(context: JobContext, project: Project, document: ProjectDocument, path: Path) -> ProjectDocument:
    """Give a Word document the translation that was made of it elsewhere, and make the project a revision job."""
    from dragoman.projects.review import word_pairs

    paired = word_pairs.add_translation(context.library, project, document, path, context.progress, context.notify)
    set_revision(context.library, project, True)
    return paired


def keep_state(context: JobContext, project: Project, name: str) -> None:
    states.keep_state(context.library, project, name)


def compare_states(context: JobContext, project: Project, earlier: str, later: str) -> "StateComparison":
    """List the segments that differ between the states of these names."""
    from dragoman.projects.review import comparing

    library = context.library
    return comparing.compare_states(
        library, project, *(states.find_state(library, project, it) for it in (earlier, later))
    )


def save_comparison(
    context: JobContext, project: Project, comparison: "StateComparison", path: Path, *, replace: bool = False
) -> None:
    """Save a comparison as a page or a workbook."""
    from dragoman.projects.reports.tables import save_report
    from dragoman.projects.review.comparing import comparison_report

    save_report(comparison_report(project, comparison), path, replace=replace)
