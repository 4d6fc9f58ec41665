"""The translations that a project's files came with, which are the base of a revision."""

from dragoman.formats.reading import naming
from dragoman.formats.tracking import received_targets
from dragoman.library.database import Library
from dragoman.projects.documents import list_documents, stored_units
from dragoman.projects.intake.adding import read_again
from dragoman.projects.project import Project
from dragoman.projects.segments import select_in_project
from dragoman.text.tracking import TrackedText
from dragoman_messages.progress import Notify, Progress, no_notice, no_progress


def received(
    library: Library, project: Project, progress: Progress = no_progress, notify: Notify = no_notice
) -> dict[int, TrackedText]:
    """Return the target that each segment came with, if any, by the segment's id. No decision is applied to them."""
    targets: dict[int, TrackedText] = {}
    for document in list_documents(library, project.id):
        if any(unit.fixed for unit in stored_units(library, document.id).values()):
            with naming(document.name):
                current, original = read_again(library, project, document, progress, notify)
                by_address = received_targets(original, project.job.target_language)
            units = stored_units(library, current.id)
            found = select_in_project(library, project.id, "s.id, unit", "d.id = ?", current.id, table="segments")
            targets |= {each: text for each, unit in found if (text := by_address.get(units[unit].address))}
    return targets
