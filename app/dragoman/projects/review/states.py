"""The states of a project: as it came, as it was drafted, delivered or kept, and as it is now."""

import json
import time
from collections.abc import Mapping
from typing import Any, NamedTuple

from dragoman.library.database import Library
from dragoman.library.names import same_name, tidy_name
from dragoman.library.rows import delete, insert, read_row
from dragoman.projects.numbering import Numbering
from dragoman.projects.project import Project
from dragoman.projects.review.received import received
from dragoman.projects.segments import select_in_project
from dragoman.text.storage import unpack_text
from dragoman.text.tagged import Text
from dragoman.text.tracking import as_accepted
from dragoman_messages.errors import DragomanError

RECEIVED, DRAFTED, NOW = "received", "drafted", "now"

_DELIVERIES_KEPT = 20
_DELIVERY = "delivery "


class ProjectState(NamedTuple):
    name: str
    id: int = 0  # only of one that is stored
    created: float | None = None
    is_delivery: bool = False


class SegmentState(NamedTuple):
    document: str
    number: str
    source: str
    target: Text


def list_states(library: Library, project: Project) -> list[ProjectState]:
    """Return the states in the order of time."""
    query = "SELECT name, id, created, is_delivery FROM states WHERE project_id = ? ORDER BY id"
    stored = [ProjectState(*columns) for columns in library.connection.execute(query, (project.id,))]
    return [ProjectState(RECEIVED), ProjectState(DRAFTED), *stored, ProjectState(NOW)]


def find_state(library: Library, project: Project, name: str) -> ProjectState:
    states = list_states(library, project)
    if found := next((state for state in states if same_name(state.name, name)), None):
        return found
    raise DragomanError("revising.no-such-state", name=name, names=[state.name for state in states])


def keep_state(library: Library, project: Project, name: str) -> None:
    """Store the segments as they are now, under a name of the user's."""
    if not tidy_name(name):
        raise DragomanError("revising.state-name-needed")
    packed = _packed(library, project)
    with library.transaction():
        if any(same_name(state.name, name) for state in list_states(library, project)):
            raise DragomanError("revising.state-name-taken", name=name)
        _store(library, project, tidy_name(name), packed, is_delivery=False)


def keep_delivered_state(library: Library, project: Project) -> None:
    """Store the segments as a numbered delivery, unless the last delivery had the same."""
    packed = _packed(library, project)
    with library.transaction(background=True):
        states = list_states(library, project)
        deliveries = [state for state in states if state.is_delivery]
        if deliveries and (read_row(library, "states", deliveries[-1].id) or {})["segments"] == packed:
            return
        numbers = (state.name.casefold().removeprefix(_DELIVERY) for state in states)
        number = max((int(each) for each in numbers if each.isdecimal() and len(each) < 9), default=0) + 1
        _store(library, project, f"{_DELIVERY}{number}", packed, is_delivery=True)
        for old in deliveries[: 1 - _DELIVERIES_KEPT]:
            delete(library, "states", old.id)


def segments_in(library: Library, project: Project, state: ProjectState) -> dict[int, SegmentState]:
    """Return a state's segments in reading order, by the ids that they had in their documents' first versions."""
    if state.id:
        stored = json.loads((read_row(library, "states", state.id) or {"segments": "[]"})["segments"])
        return {
            first: SegmentState(name, number, source, unpack_text(*target))
            for first, name, number, source, *target in stored
        }
    targets: Mapping[int, Text] | None = None
    if state.name != NOW:
        targets = {each: as_accepted(text) for each, text in received(library, project).items()}
    if state.name == DRAFTED:
        query = """SELECT segment_id, r.target, r.target_tags FROM drafts AS r JOIN segments AS s ON s.id = segment_id
            JOIN documents AS d ON d.id = document_id WHERE project_id = ? AND shown"""
        found = library.connection.execute(query, (project.id,))
        targets = {**(targets or {}), **{each: unpack_text(*target) for each, *target in found}}
    return {
        first: SegmentState(
            name, number, source, unpack_text(*target) if targets is None else targets.get(each, Text())
        )
        for each, (first, name, number, source, *target) in _present(library, project).items()
    }


def _present(library: Library, project: Project) -> dict[int, list[Any]]:
    """Return the segments by their ids, each as a stored state lists it."""
    columns = "s.id, (SELECT coalesce(first_id, id) FROM segments WHERE id = s.id), d.name, source, target, target_tags"
    with library.snapshot():
        found = select_in_project(library, project.id, columns, "1 ORDER BY position, unit, span_start").fetchall()
        numbering = Numbering(library, project.id, [each for each, *_ in found])
    return {each: [first, name, numbering.number_of(each), *texts] for each, first, name, *texts in found}


def _packed(library: Library, project: Project) -> str:
    return json.dumps(list(_present(library, project).values()), ensure_ascii=False, separators=(",", ":"))


def _store(library: Library, project: Project, name: str, packed: str, *, is_delivery: bool) -> None:
    values = {"project_id": project.id, "name": name, "is_delivery": is_delivery, "created": time.time()}
    insert(library, "states", values | {"segments": packed})
