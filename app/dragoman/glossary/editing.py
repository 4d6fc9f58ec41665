"""Changing a glossary's entries: adding and editing terms, mapping statuses, and purging a project's terms."""

from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import replace
from typing import NamedTuple

from dragoman.glossary import store
from dragoman.glossary.concepts import Case, Concept, Field, Place, Term, TermStatus, field_key
from dragoman.glossary.inflection import fold
from dragoman.glossary.statuses import StatusMap, read_statuses, unknown_words
from dragoman.library.database import Library
from dragoman.library.names import tidy_name
from dragoman.library.policies import Provenance
from dragoman_models.languages import same_language


class TermEdit(NamedTuple):
    """A change to the term with this language and text, which is added if the entry lacks it. None changes nothing."""

    language: str
    text: str
    new_text: str | None = None  # An empty text removes the term.
    status: TermStatus | None = None
    case: Case | None = None


def add_term(library: Library, glossary_id: int, source: Term, target: Term | None, *fields: Field) -> Concept:
    """Add a term and its translation. They join the entry that has the term, if just one does in that subject."""
    subject = Concept((), fields).subject
    with library.transaction():
        known = [each for each in store.concepts_with(library, glossary_id, source) if subject in ("", each.subject)]
        concept = known[0] if len(known) == 1 else Concept((source,))
        for field in fields:
            concept = with_edited_field(concept, field.name, field.value)
        if source != Term(source.text, source.language):
            concept = with_term(concept, source)
        return store.save_concept(library, glossary_id, with_term(concept, target) if target else concept)


def accept_terms(
    library: Library,
    glossary_id: int,
    pairs: Iterable[tuple[str, str, Provenance]],
    source_language: str,
    target_language: str | None,
    status: TermStatus = TermStatus.PREFERRED,
) -> int:
    """Add terms without overruling what the glossary says of them, and return how many entries are new or changed.

    Examples stay out, as a glossary may serve other clients and outlive the project.
    """
    count = 0
    for text, translation, provenance in pairs:
        with library.transaction(background=True):
            source = Term(text, source_language, TermStatus.PREFERRED if translation else status, provenance=provenance)
            known = store.concepts_with(library, glossary_id, source)
            concept = known[0] if known else Concept((source,))
            if translation and target_language:
                theirs = [t for each in known for t in each.terms if same_language(t.language, target_language)]
                if all(fold(term.text) != fold(tidy_name(translation)) for term in theirs):
                    is_second = status is TermStatus.PREFERRED and any(term.approved for term in theirs)
                    rank = TermStatus.ADMITTED if is_second else status
                    concept = with_term(concept, Term(translation, target_language, rank, provenance=provenance))
            if concept not in known:
                store.save_concept(library, glossary_id, concept)
                count += 1
    return count


def with_term(concept: Concept, new: Term) -> Concept:
    """Return the entry with a term added, or rated anew. A new preferred term makes the old one admitted."""
    same = _same_term(concept, new)

    def changed(term: Term) -> Term:
        if term is same:
            return replace(term, status=new.status, case=new.case)
        is_displaced = term.language == new.language and term.status == new.status == TermStatus.PREFERRED
        return replace(term, status=TermStatus.ADMITTED) if is_displaced else term

    return replace(concept, terms=(*map(changed, concept.terms), *([] if same else [new])))


def with_edited_term(concept: Concept, edit: TermEdit) -> tuple[Concept, int]:
    """Return the entry with one term changed or added, and that term's index."""
    wanted = Term(edit.text, edit.language, TermStatus.ADMITTED)
    old = _same_term(concept, wanted) or wanted
    new = replace(old, status=edit.status or old.status, case=edit.case or old.case)
    terms = list(with_term(concept, new).terms)
    at = terms.index(new)
    terms[at] = new if edit.new_text is None else replace(new, text=edit.new_text)
    return replace(concept, terms=tuple(terms)), at


def with_edited_field(concept: Concept, name: str, value: str, term: int | None = None) -> Concept:
    """Return the entry with one of its fields, or of the term at that index, changed or else added.

    A termbase may keep an entry's definition on a language or a term. A note there is not the entry's note.
    """
    places, is_note = concept.fields_named(name), field_key(name) == "note"
    if term is None:
        own = Place(at=len(concept.fields))
        fitting = [place for place in places if not (is_note and place.language)]
    else:
        own = Place(concept.terms[term].language, term, len(concept.terms[term].fields))
        fitting = [place for place in places if place.term == term]
        fitting += [place for place in places if place[:2] == (own.language, None) and not is_note]
    edited = concept.with_field_at(next(iter(fitting), own), name, value)
    # A field such as status or "Translation needed" takes effect as it would in an import.
    readings = zip(edited.terms, read_statuses(concept, {}).terms, read_statuses(edited, {}).terms, strict=True)
    terms = (
        replace(
            each,
            status=each.status if before.status == after.status else after.status,
            case=each.case if before.case == after.case else after.case,
        )
        for each, before, after in readings
    )
    return replace(edited, terms=tuple(terms))


def _same_term(concept: Concept, wanted: Term) -> Term | None:
    spelling = wanted.language, tidy_name(wanted.text)
    return next((term for term in concept.terms if (term.language, tidy_name(term.text)) == spelling), None)


def unknown_statuses(library: Library, glossary_id: int) -> Counter[str]:
    """Return the words that wait to be mapped, and how many terms have each."""
    concepts = store.concepts_with_unknown_status(library, glossary_id)
    return Counter(word for concept in concepts for term in concept.terms for word in unknown_words(concept, term))


def map_statuses(library: Library, glossary_id: int, mapping: StatusMap) -> int:
    """Say what a termbase's own statuses mean. Returns the number of terms that now have a known one."""
    count = 0
    for concept_id in [concept.id for concept in store.concepts_with_unknown_status(library, glossary_id)]:
        with library.transaction(background=True):
            for concept in store.load_concepts(library, [concept_id]):
                pairs = list(zip(concept.terms, read_statuses(concept, mapping).terms, strict=True))
                mapped = {term: read.status for term, read in pairs if term.status == TermStatus.UNKNOWN != read.status}
                if mapped:
                    terms = tuple(replace(term, status=mapped.get(term, term.status)) for term in concept.terms)
                    store.save_concept(library, glossary_id, replace(concept, terms=terms))
                    count += len(mapped)
    return count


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
