"""One edit of many segments, made a lot at a time so that typing in a window can be saved in between."""

import json
import time
from collections.abc import Callable, Sequence

from dragoman.library.database import GAP_SECONDS, Library
from dragoman.projects.changes import Changed, revision_of
from dragoman.projects.segments import Row, rows
from dragoman.projects.steps import Step, step
from dragoman_messages.errors import DragomanError
from dragoman_messages.message import Message

LOT_SIZE = 500


def edit_in_lots(
    library: Library, project_id: int, ids: Sequence[int], label: Message, act: Callable[[Step, list[Row]], None]
) -> Changed:
    """It is one step to undo, unless another edit comes between two lots."""
    lots = _lots(library, project_id, ids)
    changed: list[int] = []
    earlier = None
    for lot in lots:
        if lot is not lots[0]:
            time.sleep(GAP_SECONDS)
        with step(library, project_id, label) as edit:
            if earlier:
                edit.go_on_from(earlier)
            act(edit, list(rows(library, lot)))
        if edit.changed.segments:
            earlier = edit
            changed += edit.changed.segments
    return Changed(edit.changed.revision if lots else revision_of(library, project_id), tuple(changed))


def _lots(library: Library, project_id: int, ids: Sequence[int]) -> list[list[int]]:
    """Repeats stay together, or confirming one would change what the others show before their turn came."""
    query = """
        SELECT s.id, repeat, project_id FROM json_each(?) AS wanted
        CROSS JOIN segments AS s ON s.id = wanted.value CROSS JOIN documents AS d ON d.id = s.document_id
    """
    found = library.connection.execute(query, (json.dumps(list(dict.fromkeys(ids))),)).fetchall()
    lots: list[list[int]] = []
    lot_of: dict[int, list[int]] = {}
    for segment_id, repeat, owner in found:
        if owner != project_id:
            raise DragomanError("projects.other-projects-segment", segment_id=segment_id)
        if repeat not in lot_of:
            if not lots or len(lots[-1]) >= LOT_SIZE:
                lots.append([])
            lot_of[repeat] = lots[-1]
        lot_of[repeat].append(segment_id)
    return lots
