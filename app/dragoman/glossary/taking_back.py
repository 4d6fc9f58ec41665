"""Editing or deleting a glossary's entry in a way that can be taken back. The caller holds what it was."""

from typing import Any, NamedTuple

from dragoman.glossary import store
from dragoman.glossary.concepts import Concept
from dragoman.library.database import Library
from dragoman.library.rows import insert, read_row
from dragoman_messages.errors import DragomanError


class ConceptChange(NamedTuple):
    before: Concept
    after: Concept | None
    row: dict[str, Any]  # as it was stored, with what a later import knows it by


def change_concept(library: Library, shown: Concept, edited: Concept | None) -> ConceptChange:
    """Save an entry as edited or, with None, delete it. It must still be as it was shown."""
    with library.transaction():
        if store.load_concepts(library, [shown.id]) != [shown]:
            raise DragomanError("entries.changed-meanwhile")
        row = read_row(library, "concepts", shown.id) or {}
        if edited:
            store.save_concept(library, shown.glossary_id, edited)
        else:
            store.delete_concepts(library, [shown.id])
        return ConceptChange(shown, next(iter(store.load_concepts(library, [shown.id])), None), row)


def restore_concept(library: Library, change: ConceptChange) -> None:
    """Make the entry what it was, unless it has been changed again or its glossary is gone."""
    before, after, row = change
    with library.transaction():
        now = next(iter(store.load_concepts(library, [before.id], hidden_too=True)), None)
        if now != after or not read_row(library, "glossaries", before.glossary_id):
            raise DragomanError("entries.cannot-restore")
        if not now:
            insert(library, "concepts", row)
        store.save_concept(library, before.glossary_id, before)
