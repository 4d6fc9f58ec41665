"""Accepting and rejecting the tracked changes that came with a file. The file is changed only when it is delivered."""

from dragoman.library.database import Library
from dragoman.projects.changes import Changed
from dragoman.projects.documents import ProjectDocument, list_documents
from dragoman.projects.edits.editing import editable
from dragoman.projects.steps import segment_step
from dragoman.text.tracking import TrackedText, as_accepted, changes_in, decided, with_edits
from dragoman_messages.errors import DragomanError
from dragoman_messages.message import Message


def decisions_of(library: Library, document: ProjectDocument) -> dict[str, bool]:
    """Return whether each change that has been decided on was accepted, by its key."""
    query = "SELECT change, accepted FROM decisions WHERE project_id = ? AND document = ?"
    found = library.connection.execute(query, (document.project_id, document.name))
    return {key: bool(accepted) for key, accepted in found}


def decide(library: Library, segment_id: int, received: TrackedText, key: str, *, accept: bool) -> Changed:
    """Accept or reject one change of the target that a segment came with. Edits that were made since stay."""
    label = Message("revising.step.accept" if accept else "revising.step.reject")
    with segment_step(library, segment_id, label) as (edit, segment):
        editable(segment)
        document = next(each for each in list_documents(library, segment.project_id) if each.id == segment.document_id)
        base = decided(received, decisions_of(library, document))
        content = next((text for change, text in changes_in(base).items() if change.key == key), None)
        if content is None:
            raise DragomanError("revising.already-decided")
        if not accept:
            # Such tags are numbered by their order in the file, which rejecting one would change.
            if not {tag.number for tag in content.tags} <= {tag.number for tag in segment.source.tags}:
                raise DragomanError("revising.tag-not-in-source")
            target = as_accepted(decided(with_edits(base, segment.target), {key: False}))
            if target != segment.target:
                edit.write(segment, target)
        values = {"project_id": segment.project_id, "document": document.name, "change": key, "accepted": accept}
        edit.insert("decisions", values)
        edit.report(segment_id)
    return edit.changed
