"""Undo and redo."""

import json
from typing import Any

from dragoman.library.database import Library
from dragoman.library.rows import delete, insert, named_rows, read_row, unpack_message, update
from dragoman.projects.changes import Changed, log_change
from dragoman.projects.memory_sync import follow_versions, give_to_memory, withdraw_from_memory
from dragoman.projects.steps import pack_row
from dragoman_messages.errors import DragomanError
from dragoman_messages.message import Message


def next_steps(library: Library, project_id: int) -> tuple[Message | None, Message | None]:
    """Return the names of the steps that undo and redo would take."""
    undoable, redoable = (_next(library, project_id, undone) for undone in (False, True))
    return unpack_message(undoable["label"]) if undoable else None, unpack_message(
        redoable["label"]
    ) if redoable else None


def latest_step(library: Library, project_id: int) -> int | None:
    """Return the id of the step that undo would take."""
    found = _next(library, project_id, undone=False)
    return found["id"] if found else None


def next_size(library: Library, project_id: int, *, undone: bool) -> int:
    """Return how many segments undo would change or, with `undone`, redo."""
    found = _next(library, project_id, undone)
    return len(json.loads(found["segments"])) if found else 0


def undo(library: Library, project_id: int) -> Changed:
    """Take back the latest step, with what it gave to the memory and to repeats."""
    return _swap(library, project_id, undone=False)


def redo(library: Library, project_id: int) -> Changed:
    return _swap(library, project_id, undone=True)


def _next(library: Library, project_id: int, undone: bool) -> dict[str, Any] | None:
    """Return the step that undo would take or, with `undone`, redo."""
    state, order = ("undone", "ASC") if undone else ("done", "DESC")
    query = f"SELECT * FROM steps WHERE project_id = ? AND state = ? ORDER BY id {order} LIMIT 1"
    return next(named_rows(library.connection.execute(query, (project_id, state))), None)


def _swap(library: Library, project_id: int, *, undone: bool) -> Changed:
    """Exchange the rows that a step has kept with those that are there now."""
    with library.transaction() as connection:
        found = _next(library, project_id, undone)
        if not found:
            raise DragomanError("projects.nothing-to-redo" if undone else "projects.nothing-to-undo")
        step_id, segments, repeats = found["id"], json.loads(found["segments"]), json.loads(found["repeats"])
        connection.execute("PRAGMA defer_foreign_keys=ON")
        kept = connection.execute(
            "SELECT rowid, table_name, row_id, content FROM step_rows WHERE step_id = ? "
            # Deletions come last, as they cascade. The rest retrace the step, forwards or backwards.
            f"ORDER BY content IS NULL, rowid {'ASC' if undone else 'DESC'}",
            (step_id,),
        ).fetchall()
        present = [read_row(library, table, row_id) for _, table, row_id, _ in kept]
        withdrawn: list[dict[str, Any]] = []
        restored, hidden, shown = list[int](), list[int](), list[int]()
        for (place, table, row_id, content), now in zip(kept, present, strict=True):
            then = json.loads(content) if content else None
            _put(library, table, row_id, now, then)
            update(library, "step_rows", place, {"content": pack_row(now)})
            if table == "segments" and (now or {}).get("remembered") != (then or {}).get("remembered"):
                restored.append(row_id)
                if now and now["remembered"]:
                    withdrawn.append(now)
            elif table == "documents" and now and then and now["shown"] != then["shown"]:
                (shown if then["shown"] else hidden).append(row_id)
        withdraw_from_memory(library, project_id, withdrawn)
        give_to_memory(library, project_id, restored)
        follow_versions(library, project_id, hidden, shown)
        update(library, "steps", step_id, {"state": "done" if undone else "undone", "typed_in": None})
        return log_change(library, project_id, segments, repeats, layout=bool(found["layout"]))


def _put(library: Library, table: str, row_id: int, now: dict[str, Any] | None, then: dict[str, Any] | None) -> None:
    """Make a row that is `now` what it was `then`. None stands for a row that does not exist."""
    if table == "documents" and then and then["shown"]:
        query = "SELECT 1 FROM documents WHERE project_id = :project_id AND name = :name AND shown"
        if library.connection.execute(query, then).fetchone():
            raise DragomanError("projects.document-in-the-way", name=then["name"])
    if then is None:
        delete(library, table, row_id)
    elif now is None:
        insert(library, table, then)
    else:
        update(library, table, row_id, {name: value for name, value in then.items() if value != now[name]} or then)
