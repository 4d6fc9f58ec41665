"""Accepting and rejecting the tracked changes that came with a file. The file is changed only when it is delivered."""

from dragoman.library.database import Library
from dragoman.projects.changes import Changed
from dragoman.projects.documents import ProjectDocument
from dragoman.projects.edits.editing import editable
from dragoman.projects.steps import segment_step
from dragoman.text.tracking import TrackedText, after_rejecting, changes_in, decided, decided_together
from dragoman_messages.errors import DragomanError
from dragoman_messages.message import Message


def decisions_of(library: Library, document: ProjectDocument) -> dict[str, bool]:
    """Return whether each change that has been decided on was accepted, by its key."""
    query = "SELECT change, accepted FROM decisions JOIN segments AS s ON s.id = segment_id WHERE document_id = ?"
    return {key: bool(accepted) for key, accepted in library.connection.execute(query, (document.id,))}


def decide(library: Library, segment_id: int, received: TrackedText, key: str, *, accept: bool) -> Changed:
    """Accept or reject a change of the target that a segment came with, or the replacement that it is part of.

    Edits that were made since stay. Deciding the same again changes nothing.
    """
    label = Message("revising.step.accept" if accept else "revising.step.reject")
    with segment_step(library, segment_id, label) as (edit, segment):
        editable(segment)
        query = "SELECT change, accepted FROM decisions WHERE segment_id = ?"
        earlier = {each: bool(accepted) for each, accepted in library.connection.execute(query, (segment_id,))}
        base = decided(received, earlier)
        changes = next((group for group in decided_together(base) if key in (each.key for each in group)), [])
        if not changes and earlier.get(key) is not accept:
            raise DragomanError("revising.already-decided")
        if changes and not accept:
            contents = changes_in(base)
            # Such tags are numbered by their order in the file, which rejecting one would change.
            numbers = {tag.number for change in changes for tag in contents[change].tags}
            if not numbers <= {tag.number for tag in segment.source.tags}:
                raise DragomanError("revising.tag-not-in-source")
            if (target := after_rejecting(base, segment.target, changes)) != segment.target:
                edit.write(segment, target)
        for change in changes:
            edit.insert("decisions", {"segment_id": segment_id, "change": change.key, "accepted": accept})
            edit.report(segment_id)
    return edit.changed
