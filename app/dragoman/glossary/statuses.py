"""Between the fields of a termbase and a term's status and case rule. A word that is not listed here is not guessed."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import lru_cache

from dragoman.glossary.concepts import Case, Concept, Field, Status, Term, with_field
from dragoman.glossary.inflection import fold

# From a termbase's own word to what the user says it means.
StatusMap = Mapping[str, Status]

STANDARD_FIELD = "administrativeStatus"
_CASE_FIELD = "caseRule"
# None stands for approved, without a word on whether the term is the preferred one.
_WORDS: dict[Status | None, str] = {
    None: "approved standardized standardised legal regulated finalized finalised validated consolidatedelement "
    "freigegeben validé",
    Status.PREFERRED: "preferred recommended bevorzugt vorzugsbenennung privilégié préféré preferido",
    Status.ADMITTED: "admitted allowed permitted accepted acceptable erlaubt zulässig zugelassen admis admitido",
    Status.FORBIDDEN: "forbidden deprecated superseded obsolete notrecommended prohibited banned rejected donotuse "
    "dontuse nonterm blacklisted verboten veraltet abgelehnt interdit déconseillé prohibido",
    Status.DO_NOT_TRANSLATE: "donottranslate donttranslate dnt nontranslatable nottranslatable untranslatable "
    "nichtübersetzen nepastraduire notraducir",
    Status.UNAPPROVED: "unapproved notapproved proposed draft pending candidate unprocessed provisionallyprocessed "
    "starterelement workingelement",
}
_MEANINGS = {word: status for status, words in _WORDS.items() for word in words.split()}
_STANDARD_VALUES = {
    Status.PREFERRED: "preferredTerm-admn-sts",
    Status.ADMITTED: "admittedTerm-admn-sts",
    Status.FORBIDDEN: "deprecatedTerm-admn-sts",
    Status.UNAPPROVED: "proposedTerm-admn-sts",
    Status.DO_NOT_TRANSLATE: "doNotTranslate",
}
_MOST_CAUTIOUS_FIRST = (
    Status.FORBIDDEN, Status.UNKNOWN, Status.UNAPPROVED, Status.DO_NOT_TRANSLATE, Status.ADMITTED, Status.PREFERRED,
)  # fmt: skip
_ANSWERS = dict.fromkeys("yes y true 1 x ✓ ✔ ja oui sí si wahr vrai".split(), True)
_ANSWERS |= dict.fromkeys("no n false 0 nein non falsch faux".split(), False)
_CASES = {"exact": Case.EXACT, "sensitive": Case.EXACT, "any": Case.ANY, "insensitive": Case.ANY, "auto": Case.AUTO}
_CASE_KEYS = ("caserule", "case", "casesensitive", "casesensitivity", "matchcase")


def status_named(words: str) -> Status | None:
    """The status that a heading or a cell names outright."""
    return _MEANINGS.get(_plain(words))


def answer_in(value: str) -> bool | None:
    return _ANSWERS.get(fold(value))


@lru_cache(maxsize=4096)
def is_status_field(key: str) -> bool:
    """Whether a field of this key holds a status, or says yes or no to one."""
    return "status" in key or key in ("statut", "estado", "normativeauthorization") or _plain(key) in _MEANINGS


def is_case_field(key: str) -> bool:
    return key in _CASE_KEYS


def forbids(field: Field) -> bool:
    return any(status == Status.FORBIDDEN for _, status in _meanings(field, {}))


def states_status(concept: Concept, term: Term) -> bool:
    return any(True for each in _fields_over(concept, term) for _ in _meanings(each, {}))


def unknown_words(concept: Concept, term: Term) -> set[str]:
    fields = _fields_over(concept, term) if term.status == Status.UNKNOWN else ()
    return {word for each in fields for word, status in _meanings(each, {}) if status == Status.UNKNOWN}


def read_statuses(concept: Concept, mapping: StatusMap) -> Concept:
    """Set each term's status and case rule from the fields. Without a status, a language's first is preferred."""
    stated = []
    for term in concept.terms:
        fields = _fields_over(concept, term)
        stated.append((term, _status(term, fields, mapping), _case(fields)) if fields else (term, None, Case.AUTO))
    has_preferred = {term.language for term, status, _ in stated if status == Status.PREFERRED}
    terms = []
    for term, status, case in stated:
        if status is None:
            status = Status.ADMITTED if term.language in has_preferred else Status.PREFERRED
            has_preferred.add(term.language)
        terms.append(term if (status, case) == (term.status, term.case) else replace(term, status=status, case=case))
    return concept if tuple(terms) == concept.terms else replace(concept, terms=tuple(terms))


def write_statuses(concept: Concept) -> Concept:
    """The concept with fields that say what its terms' statuses and case rules now are."""
    for _ in concept.terms:
        # Stating one term's status can change what goes without saying for the next.
        pairs = list(zip(concept.terms, read_statuses(concept, {}).terms, strict=True))
        terms = tuple(term if term == read else _stated(concept, term, read) for term, read in pairs)
        if terms == concept.terms:
            break
        concept = replace(concept, terms=terms)
    return concept


def _stated(concept: Concept, term: Term, read: Term) -> Term:
    fields = term.fields if term.case == read.case else with_field(term.fields, _CASE_FIELD, term.case)
    if term.status not in (read.status, Status.UNKNOWN):
        fields = tuple(filter(None, (_agreeing(each, term.status) for each in fields)))
        term = replace(term, fields=fields)
        if _status(term, _fields_over(concept, term), {}) != term.status:
            fields = with_field(fields, STANDARD_FIELD, _STANDARD_VALUES[term.status])
    return replace(term, fields=fields)


def _agreeing(field: Field, status: Status) -> Field | None:
    """A field that contradicts the status is corrected, so that it misleads nobody who reads the file."""
    if all(meaning in (status, Status.UNKNOWN, None) for _, meaning in _meanings(field, {})):
        return field
    if "status" not in field.key or field.key in ("processstatus", "elementworkingstatus"):
        return field if field.key == "note" else None
    return replace(field, value=_STANDARD_VALUES[status] if field.name == STANDARD_FIELD else status.value)


def _fields_over(concept: Concept, term: Term) -> tuple[Field, ...]:
    return (*term.fields, *concept.language_fields.get(term.language, ()), *concept.fields)


def _status(term: Term, fields: Iterable[Field], mapping: StatusMap) -> Status | None:
    standard = {status for each in term.fields if each.name == STANDARD_FIELD for _, status in _meanings(each, mapping)}
    found = standard or {status for each in fields for _, status in _meanings(each, mapping)}
    return next((status for status in _MOST_CAUTIOUS_FIRST if status in found), None)


def _meanings(field: Field, mapping: StatusMap) -> Iterator[tuple[str, Status | None]]:
    key, answer = field.key, answer_in(field.value)
    if key in ("translate", "translatable") and answer is False:
        yield field.value, Status.DO_NOT_TRANSLATE
    elif answer is not None and _plain(key) in _MEANINGS:
        meaning = _MEANINGS[_plain(key)]
        if answer or meaning is None:
            yield field.value, meaning if answer else Status.UNAPPROVED
    elif is_status_field(key):
        mapped = {_plain(word) or word: status for word, status in mapping.items()}
        for word in filter(None, map(str.strip, field.value.split("|"))):
            yield word, mapped.get(_plain(word) or word) or _MEANINGS.get(_plain(word), Status.UNKNOWN)
    elif key in ("usage", "terminfo"):
        # These hold other things too. memoQ writes CaseSense;HalfPrefix;NonTerm.
        yield from ((word, status) for word in field.value.split(";") if (status := status_named(word)))
    elif key == "note" and len(field.value) < 30 and status_named(field.value) == Status.DO_NOT_TRANSLATE:
        yield field.value, Status.DO_NOT_TRANSLATE


def _case(fields: Iterable[Field]) -> Case:
    for each in fields:
        if is_case_field(each.key) and (answer_in(each.value) or each.value.casefold() in _CASES):
            return _CASES.get(each.value.casefold(), Case.EXACT)
        if each.key == "terminfo" and (rule := re.search(r"\bCase(Sense|Insense)\b", each.value)):
            return Case.EXACT if rule[1] == "Sense" else Case.ANY
    return Case.AUTO


@lru_cache(maxsize=4096)
def _plain(words: str) -> str:
    return re.sub(r"(?<!non)terms?(?:admnsts)?$", "", re.sub(r"[\W_]+", "", fold(words)))
