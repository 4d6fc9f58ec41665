"""Marking errors, as a reviewer does. Marks never leave the library but in a scorecard."""

import time
from collections.abc import Callable

from dragoman.library.database import Library
from dragoman.projects.changes import Changed
from dragoman.projects.segments import row
from dragoman.projects.steps import Step, step
from dragoman.quality.mqm import Category, MqmSeverity
from dragoman_messages.errors import DragomanError
from dragoman_messages.message import Message


def add_mark(
    library: Library,
    segment_id: int,
    category: Category,
    severity: MqmSeverity,
    note: str = "",
    *,
    in_source: bool = False,
    wording: str = "",
    start: int = 0,
) -> Changed:
    """Mark the words that stand at this offset of the plain text or, with none, all of that side."""
    with library.transaction():
        segment = row(library, segment_id)
        plain = (segment.source if in_source else segment.target).plain
        if not plain:
            raise DragomanError("projects.nothing-to-mark")
        if not plain.startswith(wording, start):
            raise DragomanError("projects.changed-since-selected")
        start, end = (start, start + len(wording)) if wording else (0, len(plain))
        with step(library, segment.project_id, Message("projects.step.add-mark")) as edit:
            texts = {"segment_id": segment_id, "source": segment.source.plain, "target": segment.target.plain}
            span = {"in_source": in_source, "span_start": start, "span_end": end}
            verdict = {"category": category.key, "severity": severity, "note": note.strip()}
            edit.insert("marks", texts | span | verdict | {"author": edit.author, "created": time.time()})
            edit.segments[segment_id] = None
    return edit.changed


def change_mark(library: Library, mark_id: int, category: Category, severity: MqmSeverity, note: str) -> Changed:
    verdict = {"category": category.key, "severity": severity, "note": note.strip()}
    return _on_mark(
        library, mark_id, Message("projects.step.change-mark"), lambda edit: edit.update("marks", mark_id, **verdict)
    )


def remove_mark(library: Library, mark_id: int) -> Changed:
    return _on_mark(library, mark_id, Message("projects.step.remove-mark"), lambda edit: edit.delete("marks", mark_id))


def segment_of_mark(library: Library, mark_id: int) -> int:
    found = library.connection.execute("SELECT segment_id FROM marks WHERE id = ?", (mark_id,)).fetchone()
    if not found:
        raise DragomanError("projects.no-such-mark", mark_id=mark_id)
    return int(found[0])


def _on_mark(library: Library, mark_id: int, label: Message, act: Callable[[Step], None]) -> Changed:
    with library.transaction():
        segment = row(library, segment_of_mark(library, mark_id))
        with step(library, segment.project_id, label) as edit:
            act(edit)
            edit.segments[segment.id] = None
    return edit.changed
