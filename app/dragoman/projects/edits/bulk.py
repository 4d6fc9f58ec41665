"""One edit of many segments, made a batch at a time so that typing in a window can be saved in between."""

import json
import time
from collections.abc import Callable, Sequence

from dragoman.library.database import GAP_SECONDS, Library
from dragoman.projects.changes import Changed, revision_of
from dragoman.projects.segments import Row, rows
from dragoman.projects.steps import Step, step
from dragoman_messages.errors import DragomanError
from dragoman_messages.message import Message

BATCH_SIZE = 500


def edit_in_batches(
    library: Library, project_id: int, ids: Sequence[int], label: Message, act: Callable[[Step, list[Row]], None]
) -> Changed:
    """Call `act` on the segments batch by batch. It is one step to undo, unless another edit comes in between."""
    batches = _batches(library, project_id, ids)
    changed: list[int] = []
    earlier = None
    for batch in batches:
        if batch is not batches[0]:
            time.sleep(GAP_SECONDS)
        with step(library, project_id, label) as edit:
            if earlier:
                edit.go_on_from(earlier)
            act(edit, list(rows(library, batch)))
        if edit.changed.segments:
            earlier = edit
            changed += edit.changed.segments
    return Changed(edit.changed.revision if batches else revision_of(library, project_id), tuple(changed))


def _batches(library: Library, project_id: int, ids: Sequence[int]) -> list[list[int]]:
    """Divide the segments into batches. Repeats stay together, as confirming one changes what the others show."""
    query = """
        SELECT s.id, repeat, project_id FROM json_each(?) AS wanted
        CROSS JOIN segments AS s ON s.id = wanted.value CROSS JOIN documents AS d ON d.id = s.document_id
    """
    found = library.connection.execute(query, (json.dumps(list(dict.fromkeys(ids))),)).fetchall()
    batches: list[list[int]] = []
    batch_of: dict[int, list[int]] = {}
    for segment_id, repeat, owner in found:
        if owner != project_id:
            raise DragomanError("projects.other-projects-segment", segment_id=segment_id)
        if repeat not in batch_of:
            if not batches or len(batches[-1]) >= BATCH_SIZE:
                batches.append([])
            batch_of[repeat] = batches[-1]
        batch_of[repeat].append(segment_id)
    return batches
