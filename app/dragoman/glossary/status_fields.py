"""Putting the statuses and case rules of an entry's terms into fields, as other tools and a later import read them."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import chain

from dragoman.glossary.concepts import Concept, Field, Term, TermStatus, with_field
from dragoman.glossary.statuses import (
    OWN_FIELD,
    STANDARD_FIELD,
    case_of,
    fields_over,
    is_case_field,
    is_status_field,
    read_statuses,
    states_status,
    status_of,
    statuses_in,
)

# TBX allows no other values in its standard field. What they cannot say is said by a second field.
_STANDARD_VALUES = {
    TermStatus.PREFERRED: "preferredTerm-admn-sts",
    TermStatus.ADMITTED: "admittedTerm-admn-sts",
    TermStatus.REPLACED: "admittedTerm-admn-sts",
    TermStatus.FORBIDDEN: "deprecatedTerm-admn-sts",
}
_SECOND_FIELDS = {
    TermStatus.DO_NOT_TRANSLATE: Field("Translation needed", "No"),
    TermStatus.UNAPPROVED: Field("processStatus", "provisionallyProcessed"),
    TermStatus.REPLACED: Field("usageStatus", TermStatus.REPLACED),
}
_WORKFLOW_KEYS = ("processstatus", "elementworkingstatus")


def write_statuses(concept: Concept, *, standard: bool = False) -> Concept:
    """Return the concept with fields that say what its terms' statuses and case rules now are.

    With `standard`, a status that only the termbase's own fields give is also put into the field that TBX has for it.
    """
    concept = _with_shared_fields_corrected(concept)
    if standard and any(unusual := [_is_unusually_stated(concept, term) for term in concept.terms]):
        rated = zip(concept.terms, unusual, strict=True)
        terms = (_stated(concept, term, standard) if is_unusual else term for term, is_unusual in rated)
        concept = replace(concept, terms=tuple(terms))
    for _ in concept.terms:
        # Stating one term's status can change what goes without saying for the next.
        if (as_read := read_statuses(concept, {}).terms) == concept.terms:
            break
        pairs = zip(concept.terms, as_read, strict=True)
        concept = replace(
            concept, terms=tuple(term if term == read else _stated(concept, term, standard) for term, read in pairs)
        )
    return concept


def _is_unusually_stated(concept: Concept, term: Term) -> bool:
    if own := [each for each in term.fields if each.name == STANDARD_FIELD]:
        return not all(each.value.endswith("-admn-sts") and each.value != "proposedTerm-admn-sts" for each in own)
    return states_status(concept, term)


def _with_shared_fields_corrected(concept: Concept) -> Concept:
    """Drop the status fields of the entry and its languages that no longer hold for any of their terms."""
    shared = chain(concept.fields, *concept.language_fields.values())
    is_untranslatable = {term.status for term in concept.terms} == {TermStatus.DO_NOT_TRANSLATE}
    if not is_untranslatable and not any(is_status_field(each.key) for each in shared):
        return concept

    def still_true(fields: tuple[Field, ...], terms: Iterable[Term]) -> tuple[Field, ...]:
        statuses = {term.status for term in terms}
        return tuple(each for each in fields if not statuses or any(_agreeing(each, one) == each for one in statuses))

    languages = {
        language: still_true(fields, (term for term in concept.terms if term.language == language))
        for language, fields in concept.language_fields.items()
    }
    fields, flag = still_true(concept.fields, concept.terms), _SECOND_FIELDS[TermStatus.DO_NOT_TRANSLATE]
    # Other tools look for this flag on the entry.
    if is_untranslatable:
        fields = with_field(fields, flag.name, flag.value)
    return replace(concept, fields=fields, language_fields=languages)


def _stated(concept: Concept, term: Term, standard: bool) -> Term:
    """Return the term with fields that give its status and case rule, whatever the other terms have."""
    fields = term.fields
    if case_of(fields_over(concept, term)) != term.case:
        fields = (Field("caseRule", term.case), *(each for each in fields if not is_case_field(each.key)))
    if term.status == TermStatus.UNKNOWN:
        return replace(term, fields=fields)
    fields = tuple(filter(None, (_agreeing(each, term.status) for each in fields if each.name != OWN_FIELD)))
    term = replace(term, fields=fields)
    if not standard and status_of(term, fields_over(concept, term), {}) == term.status:
        return term
    if term.status in (TermStatus.PREFERRED, TermStatus.ADMITTED, TermStatus.FORBIDDEN):
        # The standard field takes the place of a table's plain Status.
        plain = [each for each in fields if each.key == "status" and not (each.element or each.fields)]
        fields = tuple(each for each in fields if each not in plain or statuses_in(each, {}) != {term.status})
    if not any(each.name == STANDARD_FIELD and _is_standard(each, term.status) for each in fields):
        fields = with_field(fields, STANDARD_FIELD, _STANDARD_VALUES.get(term.status, ""))
    term = replace(term, fields=fields)
    second = _SECOND_FIELDS.get(term.status)
    if second and not any(each.key == second.key and _says(each, term.status) for each in fields_over(concept, term)):
        term = replace(term, fields=with_field(term.fields, second.name, second.value))
    if status_of(term, fields_over(concept, term), {}) != term.status:
        term = replace(term, fields=(*term.fields, Field(OWN_FIELD, term.status)))
    return term


def _says(field: Field, status: TermStatus) -> bool:
    return status in statuses_in(field, {})


def _is_standard(field: Field, status: TermStatus) -> bool:
    return status in _STANDARD_VALUES and field.value.endswith("-admn-sts") and _says(field, status)


def _agreeing(field: Field, status: TermStatus) -> Field | None:
    """Return the field, corrected if it contradicts the status, or None if it must be dropped. A note stays."""
    compatible = {status, TermStatus.UNKNOWN, None}
    if status == TermStatus.DO_NOT_TRANSLATE:
        compatible |= {TermStatus.PREFERRED, TermStatus.ADMITTED}
    if statuses_in(field, {}) <= compatible or not is_status_field(field.key):
        return field
    if "status" not in field.key or field.key in _WORKFLOW_KEYS or field.name == STANDARD_FIELD:
        return None
    return replace(field, value=status.value)
