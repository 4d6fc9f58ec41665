"""Taking a project's terms out of the glossaries that stay when it is purged."""

from collections.abc import Collection
from dataclasses import replace

from dragoman.glossary import store
from dragoman.glossary.concepts import Concept
from dragoman.library.database import Library


def concepts_from(library: Library, project_ids: Collection[int]) -> list[Concept]:
    """Return the entries that have a term which was taken from the text of one of these projects."""
    marked = store.concepts_with_provenance(library)
    return [each for each in marked if any(term.provenance.project_id in project_ids for term in each.terms)]


def forget_terms(library: Library, project_ids: Collection[int]) -> bool:
    """Delete the terms that were taken from these projects, and return whether there were any."""
    with library.transaction():
        concepts = concepts_from(library, project_ids)
        for concept in concepts:
            # Keys that other stemmers made could not be found again to be deleted.
            store.refresh_keys(library, concept.glossary_id)
            others = tuple(term for term in concept.terms if term.provenance.project_id not in project_ids)
            if others and store.load_concepts(library, [concept.id]):
                store.save_concept(library, concept.glossary_id, replace(concept, terms=others))
            else:
                store.delete_concepts(library, [concept.id])
    return bool(concepts)
