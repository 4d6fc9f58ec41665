"""What a glossary holds: concepts, their terms, and the fields of both."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import lru_cache
from typing import Any, NamedTuple, Self

from dragoman.library.policies import NO_PROVENANCE, Policy, Provenance

# A remark or an optional plural in brackets: "mouse (device)", "file(s)". Not the brackets of "401(k)".
_REMARK = re.compile(r"\s+\([^()]*\)$|（[^（）]*）|(?<=[^\W\d]{3})\((?:e?[ns]|e)\)")
_LONGEST_ACRONYM = 4
_FIELD_SYNONYMS = {
    "subject": "subjectfield subject1 subjectarea domain domains field topic fachgebiet sachgebiet domaine dominio",
    "definition": "def definitions description meaning définition definición definizione definitie beschreibung",
    "note": "notes comment comments remark remarks anmerkung kommentar hinweis remarque commentaire nota notas",
    "context": "example examples kontext beispiel contexte exemple contexto",
    "partofspeech": "pos wordclass wortart",
}
_FIELD_KEYS = {synonym: key for key, synonyms in _FIELD_SYNONYMS.items() for synonym in synonyms.split()}

# Marks in a file an entry that no model may see. Most entries are local, and a field on each would reach every client.
POLICY_FIELD = "dragomanPolicy"
PROVENANCE_MARK = '{"provenance":['  # in the JSON of each entry that has a term with one

# What only the termbase's own format can say, by the element that had it: ids, links and inline markup.
Native = Mapping[str, Mapping[str, str]]


class TermStatus(StrEnum):
    PREFERRED = "preferred"
    ADMITTED = "admitted"
    FORBIDDEN = "forbidden"
    DO_NOT_TRANSLATE = "do-not-translate"
    REPLACED = "replaced"  # preferred until an import brought another; offered, and its use is a warning
    UNAPPROVED = "unapproved"  # offered, never enforced
    UNKNOWN = "unknown"  # the termbase's own word, which the user has yet to map; treated as unapproved


class Case(StrEnum):
    AUTO = "auto"  # capitals count in short acronyms and in do-not-translate terms
    EXACT = "exact"
    ANY = "any"


@dataclass(frozen=True, slots=True)
class Field:
    name: str
    value: str
    fields: tuple["Field", ...] = ()  # about this one, such as a definition's source
    element: str = ""  # its element in TBX, if it came from there
    native: Native = field(default_factory=dict, hash=False)

    @property
    def key(self) -> str:
        return field_key(self.name)


@dataclass(frozen=True, slots=True)
class Term:
    text: str
    language: str
    status: TermStatus = TermStatus.PREFERRED
    case: Case = Case.AUTO
    fields: tuple[Field, ...] = ()
    native: Native = field(default_factory=dict, hash=False)
    provenance: Provenance = field(default=NO_PROVENANCE, compare=False)

    @property
    def wording(self) -> str:
        """What is written in a sentence: the text without a remark in brackets."""
        return _REMARK.sub("", self.text).strip() or self.text

    @property
    def minds_case(self) -> bool:
        """Whether capitals count. Many glossaries capitalise everything, so by default only acronyms and names do."""
        if self.case != Case.AUTO:
            return self.case == Case.EXACT
        is_acronym = len(self.text) <= _LONGEST_ACRONYM and self.text[1:] != self.text[1:].lower()
        return is_acronym or self.status == TermStatus.DO_NOT_TRANSLATE

    @property
    def approved(self) -> bool:
        return self.status in (TermStatus.PREFERRED, TermStatus.ADMITTED, TermStatus.DO_NOT_TRANSLATE)


class Place(NamedTuple):
    """Where a field stands: on the entry, on one of its languages, or on one of its terms."""

    language: str = ""
    term: int | None = None  # an index into the entry's terms
    at: int = 0  # an index into the fields there


@dataclass(frozen=True, slots=True)
class Concept:
    """A glossary's entry: the terms for one thing, in any number of languages."""

    terms: tuple[Term, ...]
    fields: tuple[Field, ...] = ()
    language_fields: Mapping[str, tuple[Field, ...]] = field(default_factory=dict, hash=False)
    native: Native = field(default_factory=dict, hash=False)
    id: int = field(default=0, compare=False)
    glossary_id: int = field(default=0, compare=False)

    @property
    def languages(self) -> list[str]:
        return list(dict.fromkeys([*(term.language for term in self.terms), *self.language_fields]))

    @property
    def subject(self) -> str:
        return self.value_of("subject")

    @property
    def definition(self) -> str:
        return self.value_of("definition")

    def value_of(self, name: str) -> str:
        """Return the first such field's value, on one line."""
        return next((" ".join(each.value.split()) for each in self.fields_named(name).values()), "")

    def fields_named(self, name: str) -> dict[Place, Field]:
        """Return the fields of this name: those of the entry, then those of its languages, then those of its terms."""
        key = field_key(name)
        levels = [
            ("", None, self.fields),
            *((language, None, fields) for language, fields in self.language_fields.items()),
            *((term.language, at, term.fields) for at, term in enumerate(self.terms)),
        ]
        return {
            Place(language, term, at): each
            for language, term, fields in levels
            for at, each in enumerate(fields)
            if each.key == key
        }

    def with_field(self, name: str, value: str) -> Self:
        """Return the entry with the field that `value_of` reads changed, or else with a new one of its own."""
        return self.with_field_at(next(iter(self.fields_named(name)), Place(at=len(self.fields))), name, value)

    def with_field_at(self, place: Place, name: str, value: str) -> Self:
        """Return the entry with the field at that place changed or added. An empty value removes it."""
        language, term, at = place
        if term is not None:
            changed = replace(self.terms[term], fields=_set(self.terms[term].fields, at, name, value))
            return replace(self, terms=(*self.terms[:term], changed, *self.terms[term + 1 :]))
        if language:
            fields = _set(self.language_fields[language], at, name, value)
            return replace(self, language_fields={**self.language_fields, language: fields})
        return replace(self, fields=_set(self.fields, at, name, value))

    def all_fields(self) -> Iterator[Field]:
        for fields in (self.fields, *self.language_fields.values(), *(term.fields for term in self.terms)):
            yield from flattened(fields)


@lru_cache(maxsize=4096)
def field_key(name: str) -> str:
    """Return one name for a field that is spelt in many ways: subject for subjectField and for Domain."""
    key = re.sub(r"^(?:entry|concept|e|t)_|[\W_]+", "", name.casefold())
    return _FIELD_KEYS.get(key, key)


def with_field(fields: tuple[Field, ...], name: str, value: str) -> tuple[Field, ...]:
    """Return the fields with the first of that name set, or added; an empty value removes it."""
    at = next((at for at, each in enumerate(fields) if each.key == field_key(name)), len(fields))
    return _set(fields, at, name, value)


def _set(fields: tuple[Field, ...], at: int, name: str, value: str) -> tuple[Field, ...]:
    changed = replace(fields[at], value=value) if at < len(fields) else Field(name, value)
    return (*fields[:at], *([changed] if value else []), *fields[at + 1 :])


def flattened(fields: Iterable[Field]) -> Iterator[Field]:
    """Yield the fields and those within them, without the record of who changed what when."""
    for each in fields:
        if each.element != "transac":
            yield each
            yield from flattened(each.fields)


def to_json(concept: Concept) -> str:
    terms = [[t.text, t.language, t.status, t.case, _packed(t.fields), t.native] for t in concept.terms]
    for packed, term in zip(terms, concept.terms, strict=True):
        if term.provenance != NO_PROVENANCE:
            packed.append({"provenance": term.provenance})
    languages = {language: _packed(fields) for language, fields in concept.language_fields.items()}
    return _encode([terms, _packed(concept.fields), languages, concept.native])


def from_json(content: str, concept_id: int = 0, glossary_id: int = 0) -> Concept:
    packed_terms, concept_fields, languages, concept_native = json.loads(content)
    terms = tuple(
        Term(text, language, TermStatus(status), Case(case), _unpacked(fields), native, *map(_provenance, more))
        for text, language, status, case, fields, native, *more in packed_terms
    )
    language_fields = {language: _unpacked(fields) for language, fields in languages.items()}
    return Concept(terms, _unpacked(concept_fields), language_fields, concept_native, concept_id, glossary_id)


_encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), check_circular=False).encode


def _provenance(packed: dict[str, Any]) -> Provenance:
    project_id, stated = packed["provenance"]
    return Provenance(project_id, Policy(stated))


def _packed(fields: tuple[Field, ...]) -> list[Any]:
    return [[each.name, each.value, _packed(each.fields), each.element, each.native] for each in fields]


def _unpacked(packed: list[Any]) -> tuple[Field, ...]:
    return tuple(Field(name, value, _unpacked(within), *rest) for name, value, within, *rest in packed)
