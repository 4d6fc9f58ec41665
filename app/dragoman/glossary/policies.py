"""Which models may see a glossary's terms, also after they have been through a file."""

from dataclasses import replace

from dragoman.glossary.concepts import Concept
from dragoman.library.database import Library
from dragoman.library.policies import Policy

# Only no-machine is written. Most entries are local, and a field on each would reach every client's termbase.
POLICY_FIELD = "dragomanPolicy"


def open_part(library: Library, concept: Concept, needed: Policy) -> Concept:
    """Return the entry with only those terms that may go to models for which `needed` is the least permission."""
    if needed is Policy.NO_MACHINE:
        return concept
    if concept.value_of(POLICY_FIELD) == Policy.NO_MACHINE:
        return replace(concept, terms=())
    terms = tuple(term for term in concept.terms if term.provenance.allows(library, needed))
    return concept if len(terms) == len(concept.terms) else replace(concept, terms=terms)


def with_policy_field(library: Library, concept: Concept, of_glossary: Policy) -> Concept:
    """Return the entry as a file is to have it: marked, if no model may see it or one of its terms."""
    is_closed = of_glossary is Policy.NO_MACHINE or not all(
        term.provenance.allows(library, Policy.LOCAL) for term in concept.terms
    )
    return concept.with_field(POLICY_FIELD, Policy.NO_MACHINE.value) if is_closed else concept
