"""Marking errors, as a reviewer does. Marks never leave the library but in a scorecard."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from dragoman.library.database import Library
from dragoman.projects.changes import Changed
from dragoman.projects.steps import Step, segment_step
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
    with segment_step(library, segment_id, Message("projects.step.add-mark")) as (edit, segment):
        plain = (segment.source if in_source else segment.target).plain
        if not plain:
            raise DragomanError("projects.nothing-to-mark")
        if not plain.startswith(wording, start):
            raise DragomanError("projects.changed-since-selected")
        start, end = (start, start + len(wording)) if wording else (0, len(plain))
        texts = {"segment_id": segment_id, "source": segment.source.plain, "target": segment.target.plain}
        span = {"in_source": in_source, "span_start": start, "span_end": end}
        verdict = {"category": category.key, "severity": severity, "note": note.strip()}
        edit.insert("marks", texts | span | verdict | {"author": edit.author, "created": time.time()})
        edit.report(segment_id)
    return edit.changed


def change_mark(library: Library, mark_id: int, category: Category, severity: MqmSeverity, note: str) -> Changed:
    with _mark_step(library, mark_id, Message("projects.step.change-mark")) as edit:
        edit.update("marks", mark_id, category=category.key, severity=severity, note=note.strip())
    return edit.changed


def remove_mark(library: Library, mark_id: int) -> Changed:
    with _mark_step(library, mark_id, Message("projects.step.remove-mark")) as edit:
        edit.delete("marks", mark_id)
    return edit.changed


def segment_of_mark(library: Library, mark_id: int) -> int:
    found = library.connection.execute("SELECT segment_id FROM marks WHERE id = ?", (mark_id,)).fetchone()
    if not found:
        raise DragomanError("projects.no-such-mark", mark_id=mark_id)
    return int(found[0])


@contextmanager
def _mark_step(library: Library, mark_id: int, label: Message) -> Iterator[Step]:
    with library.transaction(), segment_step(library, segment_of_mark(library, mark_id), label) as (edit, segment):
        yield edit
        edit.report(segment.id)
