"""Whether a project is a job of revising the translation that came with its files."""

from dragoman.library.database import Library
from dragoman.library.user_data import IS_REVISION
from dragoman.library.user_data_table import read_value, write_value
from dragoman.projects.changes import Changed, log_change
from dragoman.projects.project import Project
from dragoman.projects.segments import select_in_project


def is_revision(library: Library, project: Project) -> bool:
    return bool(read_value(library.connection, IS_REVISION.name, project.uid))


def set_revision(library: Library, project: Project, is_on: bool) -> Changed:
    with library.transaction() as connection:
        write_value(connection, IS_REVISION.name, is_on, project.uid)
        return log_change(library, project.id, layout=True)


def seems_a_revision(library: Library, project: Project) -> bool:
    """Tell whether the files came fully translated, nobody has worked on them, and nobody has said which job it is."""
    if read_value(library.connection, IS_REVISION.name, project.uid) is not None:
        return False

    def has_any(condition: str) -> bool:
        return bool(select_in_project(library, project.id, "1", f"({condition}) LIMIT 1", table="segments").fetchone())

    return not has_any("s.revision OR status = 'new'") and has_any("status != 'locked'")
