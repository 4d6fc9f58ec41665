"""Reading a term's status and case rule from the fields of a termbase. A word not listed here is not guessed."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import lru_cache

from dragoman.glossary.concepts import Case, Concept, Field, Term, TermStatus, field_key
from dragoman.glossary.inflection import fold

# From a termbase's own word to what the user says it means.
StatusMap = Mapping[str, TermStatus]

STANDARD_FIELD = "administrativeStatus"
# Written only where the usual fields cannot give a term's status, as against a note that says otherwise.
OWN_FIELD = "dragomanStatus"
# Marks an entry from a table that did not show which of its terms is the forbidden one.
EITHER_DIRECTION = Field("direction", "either")

# Unlike "obsolete", these cannot describe the thing that a term names, so they count in a note too.
_ORDERS = (
    "donotuse dontuse nottobeused neveruse avoid nichtverwenden nichtbenutzen nepasutiliser àéviter nousar noutilizar "
    "nonusare nietgebruiken nãousar неиспользовать 使用禁止 forbidden verboten interdit prohibido"
)
# None stands for approved, without a word on whether the term is the preferred one.
_WORDS: dict[TermStatus | None, str] = {
    None: "approved standardized standardised legal regulated finalized finalised validated valid consolidatedelement "
    "freigegeben validé approuvé aprobado approvato goedgekeurd",
    TermStatus.PREFERRED: "preferred recommended bevorzugt vorzugsbenennung privilégié préféré preferido preferito",
    TermStatus.ADMITTED: "admitted allowed permitted accepted acceptable erlaubt zulässig zugelassen admis admitido",
    TermStatus.FORBIDDEN: f"{_ORDERS} deprecated superseded obsolete notrecommended notallowed notpermitted disallowed "
    "prohibited banned rejected blocked nonterm blacklisted blacklist blocklist veraltet abgelehnt gesperrt unzulässig "
    "nichterlaubt nichtempfohlen negativbenennung unwort déconseillé proscrit obsolète obsoleto vietato proibido "
    "verboden запрещено 禁止 禁用",
    TermStatus.DO_NOT_TRANSLATE: "donottranslate donttranslate dnt notranslate nontranslatable nottranslatable "
    "untranslatable nottobetranslated nevertranslate donotlocalize donotlocalise keepinenglish leaveinenglish "
    "nichtübersetzen nichtübersetzbar nepastraduire notraducir nontradurre nietvertalen nãotraduzir непереводить "
    "翻訳不要 翻訳しない 不翻译",
    TermStatus.REPLACED: "replaced",
    TermStatus.UNAPPROVED: "unapproved notapproved proposed draft pending candidate unprocessed provisionallyprocessed "
    "starterelement workingelement",
}
_MEANINGS = {word: status for status, words in _WORDS.items() for word in fold(words).split()}
_ORDER_WORDS = frozenset(fold(_ORDERS).split())
_MOST_CAUTIOUS_FIRST = (
    TermStatus.FORBIDDEN, TermStatus.UNKNOWN, TermStatus.UNAPPROVED, TermStatus.REPLACED,
    TermStatus.DO_NOT_TRANSLATE, TermStatus.ADMITTED, TermStatus.PREFERRED,
)  # fmt: skip
_ANSWERS = dict.fromkeys("yes y true 1 x ✓ ✔ ja j oui sí si sì sim wahr vrai verdadero vero waar да".split(), True)
_ANSWERS |= dict.fromkeys("no n false 0 nein non nee não falsch faux falso onwaar нет".split(), False)
# Fields that mean do-not-translate when they say no.
_TRANSLATE_KEYS = (
    "translate translatable translationneeded translationrequired needstranslation tobetranslated localize localise "
    "localizable localisable übersetzen übersetzbar traduire traduisible traducir traducible"
).split()
# Fields that hold a status among other things. memoQ writes CaseSense;HalfPrefix;NonTerm.
_MIXED_KEYS = "usage use terminfo flag flags type termtype usagelabel verwendung gebrauch acceptability".split()
_CASE_KEYS = (
    "caserule case casesensitive casesensitivity casesense matchcase exactcase großkleinschreibung "
    "grosskleinschreibung sensibleàlacasse"
).split()
_NOTE_KEYS = ("note", "notes", "comment", "comments")
_CASES = dict.fromkeys(("exact", "sensitive", "casesensitive", "casesense"), Case.EXACT)
_CASES |= dict.fromkeys(("any", "insensitive", "caseinsensitive", "caseinsense"), Case.ANY)


def status_named(words: str) -> TermStatus | None:
    """Return the status that a heading or a cell names outright."""
    return _MEANINGS.get(_plain(words))


def answer_in(value: str) -> bool | None:
    """Return whether a cell says yes or no, or None if it says neither."""
    return _ANSWERS.get(fold(value))


@lru_cache(maxsize=4096)
def is_status_field(key: str) -> bool:
    """Tell whether a field of this key holds a status, or says yes or no to one."""
    names = ("statut", "estado", "stato", "normativeauthorization", *_TRANSLATE_KEYS)
    return "status" in key or _bare(key) in names or _plain(_bare(key)) in _MEANINGS


def is_about_translating(key: str) -> bool:
    """Tell whether a field of this key says yes or no to translating, which holds for all the terms of an entry."""
    return _bare(key) in _TRANSLATE_KEYS or status_named(_bare(key)) == TermStatus.DO_NOT_TRANSLATE


def is_case_field(key: str) -> bool:
    return _bare(key) in _CASE_KEYS


def statuses_in(field: Field, mapping: StatusMap) -> frozenset[TermStatus | None]:
    """Return what one field says. None stands for approved."""
    if not _may_hold_status(field.name):
        return frozenset()
    if mapping:
        return frozenset(status for _, status in _meanings(field.name, field.value, mapping))
    return _usual_statuses(field.name, field.value)


def states_status(concept: Concept, term: Term) -> bool:
    """Tell whether any field gives the term a status."""
    return any(statuses_in(each, {}) for each in fields_over(concept, term))


def denies_status(concept: Concept, term: Term) -> bool:
    """Tell whether a field says no to the status that the term has, as "Forbidden: no" and "Translate: yes" do."""
    opposites = (
        replace(each, value="no" if answer else "yes")
        for each in fields_over(concept, term)
        if (answer := answer_in(each.value)) is not None
    )
    return any(term.status in statuses_in(each, {}) for each in opposites)


def only_forbids(concept: Concept, language: str) -> bool:
    """Tell whether the entry has terms in that language, and all of them are forbidden."""
    return {term.status for term in concept.terms if term.language == language} == {TermStatus.FORBIDDEN}


def is_either_way(concept: Concept) -> bool:
    """Tell whether the entry forbids its terms as translations of each other, whichever is the source."""
    return concept.value_of(EITHER_DIRECTION.name) == EITHER_DIRECTION.value


def unknown_words(concept: Concept, term: Term) -> set[str]:
    """Return the words in a term's status fields whose meaning is not known."""
    fields = fields_over(concept, term) if term.status == TermStatus.UNKNOWN else ()
    return {
        word for each in fields for word, status in _meanings(each.name, each.value, {}) if status == TermStatus.UNKNOWN
    }


def read_statuses(concept: Concept, mapping: StatusMap) -> Concept:
    """Set each term's status and case rule from the fields. Without a status, a language's first is preferred."""
    stated = []
    for term in concept.terms:
        fields = fields_over(concept, term)
        stated.append((term, status_of(term, fields, mapping), case_of(fields)) if fields else (term, None, Case.AUTO))
    has_preferred = {term.language for term, status, _ in stated if status == TermStatus.PREFERRED}
    terms = []
    for term, status, case in stated:
        if status is None:
            status = TermStatus.ADMITTED if term.language in has_preferred else TermStatus.PREFERRED
            has_preferred.add(term.language)
        terms.append(term if (status, case) == (term.status, term.case) else replace(term, status=status, case=case))
    return concept if tuple(terms) == concept.terms else replace(concept, terms=tuple(terms))


def fields_over(concept: Concept, term: Term) -> tuple[Field, ...]:
    """Return the term's own fields, then its language's, then its entry's."""
    return (*term.fields, *concept.language_fields.get(term.language, ()), *concept.fields)


def status_of(term: Term, fields: Iterable[Field], mapping: StatusMap) -> TermStatus | None:
    """Return the status that the fields over a term give it, if any."""

    def said_by(name: str) -> set[TermStatus | None]:
        return {status for each in term.fields if each.name == name for status in statuses_in(each, mapping)}

    found = {status for each in fields for status in statuses_in(each, mapping)}
    if len(found) > 1:
        standard = said_by(STANDARD_FIELD)
        if TermStatus.FORBIDDEN not in standard and (own := said_by(OWN_FIELD)):
            found = own
        elif standard:
            # The standard field has no word for these two, so it does not contradict them.
            found = standard | (found & {TermStatus.DO_NOT_TRANSLATE, TermStatus.REPLACED})
    return next((status for status in _MOST_CAUTIOUS_FIRST if status in found), None)


def case_of(fields: Iterable[Field]) -> Case:
    """Return the case rule that the first field to speak of one gives."""
    for each in fields:
        if is_case_field(each.key):
            return Case.EXACT if answer_in(each.value) else _CASES.get(_plain(each.value), Case.AUTO)
        if each.key in _MIXED_KEYS or (each.key == "note" and len(each.value) < 20):
            words = [word for word in map(_plain, re.split("[;,|]", each.value)) if word.startswith("case")]
            if rule := next(filter(None, map(_CASES.get, words)), None):
                return rule
    return Case.AUTO


@lru_cache(maxsize=4096)
def _may_hold_status(name: str) -> bool:
    key = field_key(name)
    return is_status_field(key) or key in _MIXED_KEYS or key.endswith(_NOTE_KEYS)


@lru_cache(maxsize=4096)
def _usual_statuses(name: str, value: str) -> frozenset[TermStatus | None]:
    return frozenset(status for _, status in _meanings(name, value, {}))


def _meanings(name: str, value: str, mapping: StatusMap) -> Iterator[tuple[str, TermStatus | None]]:
    """Yield each word of a field that says something of a status, with what it says."""
    key = field_key(name)
    if is_status_field(key):
        yield from _meanings_of_status(_bare(key), value, mapping)
    elif key in _MIXED_KEYS:
        yield from ((word, status) for word in re.split("[;,|]", value) if (status := status_named(word)))
    elif key.endswith(_NOTE_KEYS):
        # "Do not use. Write Ordner" is about this term, and "Do not use: Mappe" about another.
        opening = re.split(r"[.;!(]|\s[-–—]\s", value[:40])[0]
        if status_named(opening) == TermStatus.DO_NOT_TRANSLATE or _plain(opening) in _ORDER_WORDS:
            yield opening, status_named(opening)


def _meanings_of_status(key: str, value: str, mapping: StatusMap) -> Iterator[tuple[str, TermStatus | None]]:
    answer = answer_in(value)
    if key in _TRANSLATE_KEYS:
        if answer is False or status_named(value) == TermStatus.DO_NOT_TRANSLATE:
            yield value, TermStatus.DO_NOT_TRANSLATE
    elif answer is not None and _plain(key) in _MEANINGS:
        meaning = _MEANINGS[_plain(key)]
        if answer or meaning is None:
            yield value, meaning if answer else TermStatus.UNAPPROVED
    else:
        mapped = {_plain(word) or word: status for word, status in mapping.items()}
        for word in filter(None, map(str.strip, value.split("|"))):
            yield word, mapped.get(_plain(word) or word) or _MEANINGS.get(_plain(word), TermStatus.UNKNOWN)


@lru_cache(maxsize=4096)
def _bare(key: str) -> str:
    """Remove the prefixes of is_forbidden and x-translatable."""
    return re.sub(r"^(?:is|x)(?=.{3})", "", key)


@lru_cache(maxsize=4096)
def _plain(words: str) -> str:
    return re.sub(r"(?<!non)terms?(?:admnsts)?$", "", re.sub(r"[\W_]+", "", fold(words)))
