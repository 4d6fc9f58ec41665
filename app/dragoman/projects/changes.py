"""What an operation changed, and finding out what other processes have changed."""

import json
import time
from collections.abc import Collection
from dataclasses import dataclass

from dragoman.library.database import Library
from dragoman.library.rows import update
from dragoman_messages.errors import DragomanError

_REVISIONS_KEPT = 2000


@dataclass(frozen=True, slots=True)
class Changed:
    revision: int  # the project's change counter afterwards
    segments: tuple[int, ...] = ()  # to read again: the edited ones, then repeats, some perhaps of hidden documents
    layout: bool = False  # segments, documents or the project's settings came, went or changed: read all again


def revision_of(library: Library, project_id: int) -> int:
    """Return the project's change counter."""
    found = library.connection.execute("SELECT revision FROM projects WHERE id = ?", (project_id,)).fetchone()
    if not found:
        raise DragomanError("projects.removed")
    return int(found[0])


def changes_since(library: Library, project_id: int, revision: int) -> Changed:
    """Return what any process has changed after that revision. With nothing new, it is quick enough to poll."""
    latest = revision_of(library, project_id)
    if latest == revision:
        return Changed(latest)
    logged = library.connection.execute(
        "SELECT segments, repeats, layout FROM project_changes WHERE project_id = ? AND revision BETWEEN ? AND ?",
        (project_id, revision + 1, latest),
    ).fetchall()
    segments = [segment for row in logged for segment in json.loads(row[0])]
    repeats = {repeat for row in logged for repeat in json.loads(row[1])}
    layout = len(logged) != latest - revision or any(row[2] for row in logged)
    return _changed(library, latest, segments, repeats, layout)


def log_change(
    library: Library,
    project_id: int,
    segments: Collection[int] = (),
    repeats: Collection[int] = (),
    *,
    layout: bool = False,
) -> Changed:
    """Count a new revision and record what it changed. Every transaction that changes a project ends with this."""
    revision = revision_of(library, project_id) + 1
    execute = library.connection.execute
    update(library, "projects", project_id, {"revision": revision, "changed": time.time()})
    execute(
        "INSERT INTO project_changes VALUES (?, ?, ?, ?, ?)",
        (project_id, revision, json.dumps(list(segments)), json.dumps(list(repeats)), layout),
    )
    execute(
        "DELETE FROM project_changes WHERE project_id = ? AND revision <= ?", (project_id, revision - _REVISIONS_KEPT)
    )
    return _changed(library, revision, segments, repeats, layout)


def _changed(
    library: Library, revision: int, segments: Collection[int], repeats: Collection[int], layout: bool
) -> Changed:
    following = []
    if repeats:
        query = """SELECT json_group_array(id) FROM segments
            WHERE repeat IN (SELECT value FROM json_each(?)) AND touched = 0"""
        (packed,) = library.connection.execute(query, (json.dumps(list(repeats)),)).fetchone()
        following = json.loads(packed)
    return Changed(revision, tuple(dict.fromkeys([*segments, *following])), layout)
