"""An entry that a glossary has already, arriving again with something new to say."""

from dataclasses import replace

from dragoman.glossary.concepts import Case, Concept, Field, Status, Term
from dragoman.glossary.statuses import is_case_field, is_status_field, states_status


def updated(old: Concept, new: Concept) -> Concept | None:
    """The old concept with what the new one states; None if that is nothing. Both have the same terms."""
    pairs = [(term, _counterpart(term, old, new)) for term in old.terms]
    terms = tuple(replace(term, status=_status(term, other, new), case=_case(term, other)) for term, other in pairs)
    if terms == old.terms and _statements(new) <= _statements(old):
        return None
    return replace(
        old,
        terms=tuple(
            replace(t, fields=_joined(t.fields, other.fields)) for t, (_, other) in zip(terms, pairs, strict=True)
        ),
        fields=_joined(old.fields, new.fields),
        language_fields={
            language: _joined(old.language_fields.get(language, ()), new.language_fields.get(language, ()))
            for language in {**old.language_fields, **new.language_fields}
        },
        native={**new.native, **old.native},
    )


def _counterpart(term: Term, old: Concept, new: Concept) -> Term:
    # A concept may list one spelling twice, as a noun and as a verb.
    twins, others = (
        [t for t in each.terms if (t.language, t.text) == (term.language, term.text)] for each in (old, new)
    )
    return next(other for twin, other in zip(twins, others, strict=True) if twin is term)


def _status(term: Term, other: Term, new: Concept) -> Status:
    return other.status if other.status != Status.UNKNOWN and states_status(new, other) else term.status


def _case(term: Term, other: Term) -> Case:
    return term.case if other.case == Case.AUTO else other.case


def _statements(concept: Concept) -> set[tuple[str, ...]]:
    fields = (each for each in concept.all_fields() if not is_status_field(each.key) and not is_case_field(each.key))
    return {(each.key, *each.value.split()) for each in fields if each.value}


def _joined(old: tuple[Field, ...], new: tuple[Field, ...]) -> tuple[Field, ...]:
    restated = {each.key for each in new}
    return (*(each for each in old if each.key not in restated), *new)
