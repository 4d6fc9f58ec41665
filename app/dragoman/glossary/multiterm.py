"""The XML that Trados MultiTerm exports."""

import itertools
from collections.abc import Iterable, Mapping, Sequence
from typing import BinaryIO

from lxml import etree

from dragoman.glossary.concepts import Concept, Field, Term
from dragoman.glossary.termbase_xml import add_text, language_from, name_of, native_of, serialised, text_of
from dragoman.text.markup import Element
from dragoman_models.languages import language_name

ROOTS = ("mtf",)
ENTRIES = ("conceptGrp",)


def read_entry(entry: Element) -> Concept:
    terms: list[Term] = []
    language_fields: dict[str, tuple[Field, ...]] = {}
    for section in entry.iterfind("{*}languageGrp"):
        # MultiTerm calls it an index. Two may have the same language, as for terms and their abbreviations.
        index = next(section.iterfind("{*}language"), section)
        language = language_from(index.get("lang", ""), index.get("type", ""))
        if fields := _fields(section):
            language_fields[language] = language_fields.get(language, ()) + fields
        for group in section.iterfind("{*}termGrp"):
            for term in filter(text_of, group.iterfind("{*}term")):
                native = native_of("mtf", term, group=group, index=index)
                terms.append(Term(" ".join(text_of(term).split()), language, fields=_fields(group), native=native))
    number = entry.findtext("{*}concept", "").strip()
    return Concept(tuple(terms), _fields(entry), language_fields, {"mtf": {"number": number}} if number else {})


def write_multiterm(file: BinaryIO, concepts: Sequence[Concept]) -> None:
    own_numbers = [concept.native.get("mtf", {}).get("number", "") for concept in concepts]
    unused = set(filter(None, own_numbers))
    free = itertools.filterfalse(unused.copy().__contains__, map(str, itertools.count(1)))
    indexes: dict[str, Mapping[str, str]] = {}
    for term in (term for concept in concepts for term in concept.terms if "mtf index" in term.native):
        indexes.setdefault(term.language, term.native["mtf index"])
    file.write(b'<?xml version="1.0" encoding="UTF-8"?>\n<mtf>\n')
    for concept, number in zip(concepts, own_numbers, strict=True):
        entry = etree.Element("conceptGrp")
        etree.SubElement(entry, "concept").text = number if number in unused else next(free)
        unused.discard(number)
        _add_fields(entry, concept.fields)
        for language in concept.languages:
            if language not in indexes:
                indexes[language] = {"lang": language.upper(), "type": language_name(language)}
            _add_language(entry, concept, language, indexes[language])
        file.write(serialised(entry))
    file.write(b"</mtf>\n")


def _fields(parent: Element) -> tuple[Field, ...]:
    fields = []
    for child in parent:
        name = name_of(child)
        if name == "system":
            fields.append(Field(child.get("type", name), text_of(child), (), name))
        elif name == "descripGrp" and (descrip := child.find("{*}descrip")) is not None:
            native = native_of("mtf", descrip, group=child)
            fields.append(Field(descrip.get("type", "note"), text_of(descrip), _fields(child), "", native))
        elif name == "transacGrp" and (transac := child.find("{*}transac")) is not None:
            # As TBX has it.
            who = Field("responsibility", text_of(transac), (), "transacNote")
            when = Field("date", child.findtext("{*}date", "").strip(), (), "date")
            details = tuple(each for each in (who, when) if each.value)
            fields.append(Field("transactionType", transac.get("type", ""), details, "transac"))
    return tuple(fields)


def _add_language(entry: Element, concept: Concept, language: str, usual_index: Mapping[str, str]) -> None:
    by_index: dict[tuple[tuple[str, str], ...], list[Term]] = {}
    for term in (term for term in concept.terms if term.language == language):
        index = term.native.get("mtf index", usual_index)
        if language_from(index.get("lang", ""), index.get("type", "")) != language:
            index = usual_index
        by_index.setdefault(tuple(index.items()), []).append(term)
    for at, (attributes, terms) in enumerate((by_index or {tuple(usual_index.items()): []}).items()):
        section = etree.SubElement(entry, "languageGrp")
        etree.SubElement(section, "language", dict(attributes))
        _add_fields(section, () if at else concept.language_fields.get(language, ()))
        for term in terms:
            group = etree.SubElement(section, "termGrp", dict(term.native.get("mtf group", {})))
            add_text(group, "term", "", term.text, "mtf", term.native)
            _add_fields(group, term.fields)


def _add_fields(parent: Element, fields: Iterable[Field]) -> None:
    for field in fields:
        if field.element == "system":
            add_text(parent, "system", field.name, field.value, "mtf", {})
        elif field.element == "transac":
            details = {each.name: each.value for each in field.fields}
            group = etree.SubElement(parent, "transacGrp")
            add_text(group, "transac", field.value, details.get("responsibility", ""), "mtf", {})
            add_text(group, "date", "", details.get("date", ""), "mtf", {})
        else:
            group = etree.SubElement(parent, "descripGrp", dict(field.native.get("mtf group", {})))
            add_text(group, "descrip", field.name, field.value, "mtf", field.native)
            _add_fields(group, field.fields)
