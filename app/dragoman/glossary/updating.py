"""An entry that a glossary has already, arriving again with something new to say."""

from collections.abc import Iterator
from dataclasses import replace

from dragoman.glossary.concepts import Case, Concept, Field, Term, TermStatus, with_field
from dragoman.glossary.statuses import (
    EITHER_DIRECTION,
    denies_status,
    fields_over,
    is_case_field,
    is_either_way,
    is_status_field,
    states_status,
)
from dragoman_messages.message import Message

_STATUS_CODES = {
    TermStatus.PREFERRED: "glossary.status-preferred",
    TermStatus.ADMITTED: "glossary.status-admitted",
    TermStatus.FORBIDDEN: "glossary.status-forbidden",
    TermStatus.DO_NOT_TRANSLATE: "glossary.status-do-not-translate",
    TermStatus.REPLACED: "glossary.status-replaced",
    TermStatus.UNAPPROVED: "glossary.status-unapproved",
    TermStatus.UNKNOWN: "glossary.status-unknown",
}


def updated(old: Concept, new: Concept) -> Concept | None:
    """Return the old concept with the terms, statuses and fields of the new one, or None if nothing is new."""
    if is_either_way(new) and not is_either_way(old) and any(term.status == TermStatus.FORBIDDEN for term in old.terms):
        new = _without_statuses(new)
    elif is_either_way(old) and not is_either_way(new) and any(states_status(new, term) for term in new.terms):
        return _joined(_without_statuses(old), new)
    joined = _joined(old, new)
    return None if _ratings(joined) == _ratings(old) and _statements(new) <= _statements(old) else joined


def differences(old: Concept, new: Concept) -> Iterator[Message]:
    """Yield what has changed in an entry. The new one begins with the old one's terms."""
    for at, term in enumerate(new.terms):
        before = old.terms[at] if at < len(old.terms) else None
        if before is None:
            yield Message("glossary.term-new", term=term.text, status=Message(_STATUS_CODES[term.status]))
        elif before.status != term.status:
            was, now = Message(_STATUS_CODES[before.status]), Message(_STATUS_CODES[term.status])
            yield Message("glossary.status-changed", term=term.text, old=was, new=now)
        elif before.case != term.case:
            yield Message("glossary.case-changed", term=term.text, rule=term.case)
    lost, gained = _statements(old) - _statements(new), _statements(new) - _statements(old)
    for key, name in {each.key: each.name for each in new.all_fields()}.items():
        if any(each == key for each, _ in gained):
            earlier = [f"'{value}'" for each, value in sorted(lost) if each == key]
            yield Message("glossary.field-changed" if earlier else "glossary.field-new", field=name, old=earlier)


def _joined(old: Concept, new: Concept) -> Concept:
    unmatched, terms = list(new.terms), []
    for term in old.terms:
        # A concept may list one spelling twice, as a noun and as a verb.
        other = next((each for each in unmatched if (each.language, each.text) == (term.language, term.text)), None)
        if other:
            unmatched.remove(other)
            is_case_stated = other.case != Case.AUTO or any(is_case_field(each.key) for each in fields_over(new, other))
            case = other.case if is_case_stated else term.case
            term = replace(term, status=_status(term, other, new), case=case, fields=_fields(term.fields, other.fields))
        terms.append(term)
    return replace(
        old,
        terms=(*terms, *unmatched),
        fields=_fields(old.fields, new.fields),
        language_fields={
            language: _fields(old.language_fields.get(language, ()), new.language_fields.get(language, ()))
            for language in {**old.language_fields, **new.language_fields}
        },
        native={**new.native, **old.native},
    )


def _status(term: Term, other: Term, new: Concept) -> TermStatus:
    if other.status == TermStatus.UNKNOWN:
        return term.status
    is_lifted = term.status == TermStatus.REPLACED or denies_status(new, replace(other, status=term.status))
    return other.status if is_lifted or states_status(new, other) else term.status


def _without_statuses(concept: Concept) -> Concept:
    """Drop the ban that a table stated without saying which of the terms it was about."""
    terms = (
        Term(term.text, term.language, case=term.case, provenance=term.provenance)
        if term.status == TermStatus.FORBIDDEN
        else term
        for term in concept.terms
    )
    return replace(concept, terms=tuple(terms), fields=with_field(concept.fields, EITHER_DIRECTION.name, ""))


def _ratings(concept: Concept) -> list[tuple[TermStatus, Case]]:
    return [(term.status, term.case) for term in concept.terms]


def _statements(concept: Concept) -> set[tuple[str, str]]:
    fields = (each for each in concept.all_fields() if not is_status_field(each.key) and not is_case_field(each.key))
    return {(each.key, " ".join(each.value.split())) for each in fields if each.value}


def _fields(old: tuple[Field, ...], new: tuple[Field, ...]) -> tuple[Field, ...]:
    restated = {each.key for each in new}
    return (*(each for each in old if each.key not in restated), *new)
