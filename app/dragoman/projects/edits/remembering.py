"""What confirming gives to the project's memory."""

import json
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from dragoman.library.database import Library
from dragoman.library.settings import author
from dragoman.memory.confirmations import Confirmation, forget_segments, remember
from dragoman.memory.entries import Context, Pair
from dragoman.projects.project import get_project
from dragoman.projects.resources import written_memory
from dragoman.projects.segments import neighbours_sql, repeat_of
from dragoman.projects.steps import Step
from dragoman.text.storage import unpack_text
from dragoman.text.tagged import Text

_GIFTS = f"""
SELECT d.project_id, coalesce(first_id, s.id), remembered, author, s.source, s.source_tags,
    coalesce({neighbours_sql("source", after=False)}, ''), coalesce({neighbours_sql("source", after=True)}, ''), key
FROM segments AS s
CROSS JOIN documents AS d ON d.id = s.document_id AND d.shown
CROSS JOIN units AS u ON u.document_id = s.document_id AND u.number = s.unit
"""


class _Place(NamedTuple):
    source: Text
    context: Context


class _Gift(NamedTuple):
    project_id: int
    segment_id: int
    target: Text | None
    author: str
    place: _Place


def remember_segments(edit: Step, ids: Sequence[int]) -> None:
    """The step has just confirmed them."""
    edit.library.connection.executemany(
        "UPDATE segments SET remembered = json_array(target, target_tags) WHERE id = ?", [(each,) for each in ids]
    )
    bring_memory_in_line(edit.library, edit.project_id, ids)


def bring_memory_in_line(library: Library, project_id: int, ids: Sequence[int]) -> None:
    """Make the memory hold what these segments say that they gave it, which undo and redo also change."""
    project = get_project(library, project_id)
    memory_id = written_memory(library, project)
    gifts = _gifts(library, "s.id IN (SELECT value FROM json_each(?))", json.dumps(list(ids)))
    if withdrawn := [gift for gift in gifts if gift.target is None]:
        forget_segments(library, project_id, [gift.segment_id for gift in withdrawn])
        gifts = [*_displaced(library, memory_id, project_id, {gift.place for gift in withdrawn}), *gifts]
    pair = Pair(project.job.source_language, project.job.target_language)
    for giver, given in groupby(gifts, lambda gift: gift.project_id):
        confirmations = [
            Confirmation(place.source, target, place.context, name or author(), segment_id)
            for _, segment_id, target, name, place in given
            if target is not None
        ]
        if confirmations:
            remember(library, memory_id, pair, giver, confirmations)


def _displaced(library: Library, memory_id: int, project_id: int, places: set[_Place]) -> list[_Gift]:
    """The entries that the withdrawn ones replaced: the same source in the same context, confirmed elsewhere."""
    job = get_project(library, project_id).job
    writers = library.connection.execute(
        "SELECT id FROM projects JOIN project_memories ON project_id = id WHERE memory_id = ? AND written "
        "AND json_extract(job, '$.source_language') = ? AND json_extract(job, '$.target_language') = ?",
        (memory_id, job.source_language, job.target_language),
    ).fetchall()
    repeats = list({repeat_of(writer, place.source, place.context.key) for place in places for (writer,) in writers})
    condition = "repeat IN (SELECT value FROM json_each(?)) AND touched = 1 AND remembered IS NOT NULL ORDER BY edited"
    latest = {gift.place: gift for gift in _gifts(library, condition, json.dumps(repeats)) if gift.place in places}
    return list(latest.values())


def _gifts(library: Library, condition: str, value: str) -> list[_Gift]:
    found = library.connection.execute(f"{_GIFTS} WHERE {condition}", (value,))
    return [
        _Gift(
            project,
            segment,
            target and unpack_text(*json.loads(target)),
            name,
            _Place(unpack_text(plain, tags), Context(*rest)),
        )
        for project, segment, target, name, plain, tags, *rest in found
    ]
