"""TBX 2 (martif) and TBX 3, in the styles that name a field by an attribute (DCA) and by its element (DCT)."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import BinaryIO

from lxml import etree

from dragoman.glossary.concepts import Concept, Field, Term
from dragoman.glossary.tbx_rules import PUBLIC_DIALECTS, TYPED, as_id, conform, fits
from dragoman.glossary.termbase_xml import (
    add_text,
    attributes_of,
    language_from,
    name_of,
    native_of,
    serialised,
    text_of,
    without_namespaces,
)
from dragoman.text.markup import XML_LANG, Element, parse_xml

ROOTS = ("martif", "tbx", "TBX")
ENTRIES = ("termEntry", "conceptEntry", "entry")

_NAMESPACE_3 = "urn:iso:std:iso:30042:ed-2"
_NAMES_IN_3 = {
    "martif": "tbx", "martifHeader": "tbxHeader", "termEntry": "conceptEntry", "langSet": "langSec", "tig": "termSec",
    "refObjectList": "refObjectSec", "termCompList": "termCompSec",
}  # fmt: skip
_NAMES_IN_2 = {new: old for old, new in _NAMES_IN_3.items()}
_LANGUAGES, _TERMS = ("langSet", "langSec"), ("tig", "ntig", "termSec")
_UNTYPED = ("note", "date", "termComp")
_GROUPED = ("descrip", "admin", "termNote", "transac", "termComp")
_LISTS = ("termCompList", "termCompSec")
# The element of each standard field, for those that DCT or another format gives by name alone.
_STANDARD = {
    "descrip": "subjectField definition context",
    "admin": "source customerSubset projectSubset",
    "termNote": "administrativeStatus caseRule dragomanStatus geographicalUsage grammaticalGender partOfSpeech "
    "processStatus termLocation termType usageStatus",
    "transac": "transactionType",
    "transacNote": "responsibility",
    "ref": "crossReference",
    "xref": "externalCrossReference xGraphic",
}
_ELEMENT_OF = {name: element for element, names in _STANDARD.items() for name in names.split()}
_STANDARD_NAMES = {Field(name, "").key: name for name, element in _ELEMENT_OF.items() if element not in ("ref", "xref")}
_EMPTY_FRAME = (
    "<martif><martifHeader><fileDesc><sourceDesc><p>Dragoman</p></sourceDesc></fileDesc></martifHeader></martif>"
)


def read_entry(entry: Element) -> Concept:
    terms: list[Term] = []
    language_fields: dict[str, tuple[Field, ...]] = {}
    for section in (child for child in entry if name_of(child) in _LANGUAGES):
        language = language_from(section.get(XML_LANG) or section.get("lang") or "")
        if fields := _fields(child for child in section if name_of(child) not in _TERMS):
            language_fields[language] = language_fields.get(language, ()) + fields
        for group in (child for child in section if name_of(child) in _TERMS):
            members = [each for child in group for each in (child if name_of(child) == "termGrp" else [child])]
            fields = _fields((each for each in members if name_of(each) != "term"), of_term=True)
            for term in (each for each in members if name_of(each) == "term" and text_of(each)):
                native = native_of("tbx", term, group=group, language=section)
                terms.append(Term(" ".join(text_of(term).split()), language, fields=fields, native=native))
    fields = _fields(child for child in entry if name_of(child) not in _LANGUAGES)
    return Concept(tuple(terms), fields, language_fields, {"tbx": attributes_of(entry)} if entry.attrib else {})


def joined_frames(earlier: str, root: Element) -> str:
    """Return the first file's header, with the back matter of every file, to which entries refer."""
    frame = without_namespaces(root)
    if earlier:
        lists, frame = frame.findall("text/back/*"), parse_xml(earlier.encode()).getroot()
        known = {each.get("id") for each in frame.iterfind("text/back//*[@id]")}
        for added in lists:
            added[:] = [each for each in added if each.get("id") not in known and each.get("id")]
            if len(added):
                _child(_child(frame, "text"), "back").append(added)
    return etree.tostring(frame, encoding="unicode")


def write_tbx(file: BinaryIO, concepts: Sequence[Concept], frame: str, version: int | None = None) -> None:
    """Write TBX in the DCA style, and in the version that the glossary came in unless one is given."""
    root = _root(frame, version, concepts[0].terms[0].language if concepts else "en")
    version = 3 if root.tag == "tbx" else 2
    dialect = root.get("type", "")
    ids = {each.get("id", "") for each in root.iterfind(".//*[@id]")}
    entries = [_entry(concept, version) for concept in concepts]
    _settle_ids(entries, ids)
    if dialect in PUBLIC_DIALECTS and not all(fits(entry, dialect) for entry in entries):
        # A file with other fields than its dialect's is refused by the tools that check.
        widest = "TBX" if version == 2 else "TBX-Dragoman"
        root.set("type", "TBX-Basic" if all(fits(entry, "TBX-Basic") for entry in entries) else widest)
    _child(_child(root, "text"), "body").text = "\n\ufdd0"
    head, _, tail = serialised(root).rpartition("\ufdd0".encode())
    doctype = b'<!DOCTYPE martif SYSTEM "TBXcoreStructV02.dtd">\n' if version == 2 else b""
    file.write(b'<?xml version="1.0" encoding="UTF-8"?>\n' + doctype + head)
    file.writelines(serialised(_in_version(entry, version)) for entry in entries)
    file.write(tail)


def _settle_ids(entries: Sequence[Element], ids: set[str]) -> None:
    """Make the ids unique, as entries may come from several files, and drop the links to deleted entries."""
    for number, entry in enumerate(entries, 1):
        for each in (entry, *entry.iterfind(".//*[@id]")):
            name = as_id(each.get("id", ""))
            while name in ids:
                name = f"{name}-{number}"
            each.set("id", name)
            ids.add(name)
    for each in (each for entry in entries for each in entry.iterfind(".//*[@target]") if each.tag != "xref"):
        if (target := as_id(each.get("target", ""))) in ids:
            each.set("target", target)
        else:
            del each.attrib["target"]


def _fields(elements: Iterable[Element], *, of_term: bool = False) -> tuple[Field, ...]:
    return tuple(filter(None, (_field(each, of_term=of_term) for each in elements)))


def _field(element: Element, *, of_term: bool, group: Element | None = None) -> Field | None:
    name = name_of(element)
    if name in _LISTS:
        return Field(element.get("type", ""), "", _fields(element), _LISTS[0])
    if name.endswith("Grp") and len(element):
        head = _field(element[0], of_term=of_term, group=element)
        return head and replace(head, fields=_fields(list(element)[1:]))
    value, native = text_of(element), native_of("tbx", element, group=group)
    if not value and not native and group is None:
        return None
    if name in TYPED or name in _UNTYPED:
        return Field(element.get("type", name), value, (), name, native)
    return Field(name, value, (), _ELEMENT_OF.get(name, "termNote" if of_term else "descrip"), native)


def _root(frame: str, version: int | None, language: str) -> Element:
    root = parse_xml((frame or _EMPTY_FRAME).encode()).getroot()
    imported = 3 if root.tag == "tbx" else 2
    version = version or imported
    if not root.xpath("martifHeader | tbxHeader"):
        root.insert(0, parse_xml(_EMPTY_FRAME.encode()).getroot()[0])
    root.tag = "martif"
    dialect = root.get("type") if version == imported else None
    attributes = {"type": dialect or ("TBX" if version == 2 else "TBX-Basic"), XML_LANG: root.get(XML_LANG, language)}
    root.attrib.clear()
    for name, value in (attributes | ({"style": "dca", "xmlns": _NAMESPACE_3} if version == 3 else {})).items():
        root.set(name, value)
    _child(root, "text")[:] = [etree.Element("body"), *root.findall("text/back")]
    return _in_version(root, version)


def _entry(concept: Concept, version: int) -> Element:
    entry = etree.Element("termEntry", {"id": f"c{concept.id}", **concept.native.get("tbx", {})})
    _add_fields(entry, concept.fields)
    by_language = {tag: [term for term in concept.terms if term.language == tag] for tag in concept.languages}
    # A language's section needs a term, so the fields of one that has none go on the entry.
    for language in (language for language, terms in by_language.items() if not terms):
        start = len(entry)
        _add_fields(entry, concept.language_fields[language])
        for each in list(entry)[start:]:
            (each[0] if each.tag.endswith("Grp") else each).set(XML_LANG, language)
    for language, terms in by_language.items():
        if terms:
            section = etree.SubElement(
                entry, "langSet", {XML_LANG: language, **terms[0].native.get("tbx language", {})}
            )
            _add_fields(section, concept.language_fields.get(language, ()))
            for term in terms:
                group = etree.SubElement(section, "tig", dict(term.native.get("tbx group", {})))
                add_text(group, "term", "", term.text, "tbx", term.native)
                _add_fields(group, term.fields, of_term=True)
    conform(entry, version)
    return entry


def _add_fields(parent: Element, fields: Iterable[Field], *, of_term: bool = False) -> None:
    for field in fields:
        element, kind = _element_for(field, parent, of_term=of_term)
        if element in _LISTS:
            _add_fields(etree.SubElement(parent, element, type=kind), field.fields)
            continue
        holder = parent
        if element in _GROUPED and (field.fields or element == "transac" or "tbx group" in field.native):
            holder = etree.SubElement(parent, f"{element}Grp", dict(field.native.get("tbx group", {})))
        add_text(holder, element, "" if kind == element else kind, field.value, "tbx", field.native)
        _add_fields(holder, field.fields)


def _element_for(field: Field, parent: Element, *, of_term: bool) -> tuple[str, str]:
    if field.element in (*TYPED, *_UNTYPED, *_LISTS):
        return field.element, field.name
    if field.key == "note" and not field.fields:
        return "note", "note"
    name = _STANDARD_NAMES.get(field.key, field.name)
    element = _ELEMENT_OF.get(name, "descrip")
    if parent.tag.endswith("Grp"):
        return "admin", name
    return element if element == "admin" or (element == "termNote" and of_term) else "descrip", name


def _in_version(element: Element, version: int) -> Element:
    names = _NAMES_IN_3 if version == 3 else _NAMES_IN_2
    for each in element.iter(*names):
        each.tag = names[each.tag]
    return element


def _child(parent: Element, name: str) -> Element:
    child = parent.find(name)
    return etree.SubElement(parent, name) if child is None else child
