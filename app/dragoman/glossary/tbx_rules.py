"""What the schemas of TBX 2 and 3 allow, and making an entry that came from elsewhere fit them."""

import re

from lxml import etree

from dragoman.text.markup import XML_LANG, Element

TYPED = ("descrip", "descripNote", "admin", "adminNote", "termNote", "transac", "transacNote", "ref", "xref")
_LINKED = {"id", XML_LANG, "target", "datatype", "type"}
_ATTRIBUTES = {
    **dict.fromkeys(TYPED, _LINKED),
    **dict.fromkeys(("note", "termComp", "foreign"), {"id", XML_LANG}),  # noqa: RUF024
    "xref": {"id", "target", "type"},
    "langSet": {"id", XML_LANG},
    "termCompList": {"id", "type"},
    "hi": {"target", XML_LANG, "type"},
}
_CODES = {2: ("bpt", "ept", "ph"), 3: ("sc", "ec", "ph")}
_RICH = ("descrip", "admin", "termNote", "note")
_LINKS = ("note", "ref", "xref")
_ABOUT = ("admin", "adminGrp", "transacGrp", *_LINKS)
_GENERAL = ("descrip", "descripGrp", *_ABOUT)
_OF_TERM = ("term", "termNote", "termNoteGrp", "termCompList")
# What may stand in each group, after the element that a group opens with.
_MEMBERS = {
    "termEntry": (*_GENERAL, "langSet"),
    "langSet": (*_GENERAL, "tig"),
    "tig": (*_OF_TERM, *_GENERAL),
    "descripGrp": ("descripNote", *_ABOUT),
    "termNoteGrp": _ABOUT,
    "termCompList": (*_GENERAL, "termComp", "termCompGrp"),
    "termCompGrp": ("termNote", "termNoteGrp", *_ABOUT),
    "adminGrp": ("adminNote", *_LINKS),
    "transacGrp": ("transacNote", "date", *_LINKS),
}
# The fields of the public dialects, each with the levels where it may stand (entry, language, term) and its values.
_MIN = {
    "subjectField": ("e", ""),
    "customerSubset": ("et", ""),
    "administrativeStatus": ("t", "(preferred|admitted|deprecated|superseded)Term-admn-sts"),
    "partOfSpeech": ("t", "noun|verb|adjective|adverb|other"),
}
_BASIC = _MIN | {
    **dict.fromkeys(("source", "responsibility"), ("elt", "")),
    **dict.fromkeys(("projectSubset", "crossReference", "externalCrossReference"), ("et", "")),
    **dict.fromkeys(("context", "geographicalUsage", "termLocation", "relatedTerm"), ("t", "")),
    **dict.fromkeys(("definition", "xGraphic"), ("el", "")),
    "relatedConcept": ("e", ""),
    "grammaticalGender": ("t", "masculine|feminine|neuter|other"),
    "termType": ("t", "fullForm|acronym|abbreviation|shortForm|variant|phrase"),
    "transactionType": ("elt", "origination|modification"),
}
PUBLIC_DIALECTS = {"TBX-Core": {}, "TBX-Min": _MIN, "TBX-Basic": _BASIC}
_LEVELS = {"termEntry": "e", "langSet": "l", "tig": "t"}


def conform(entry: Element, version: int) -> None:
    """Rewrite what the version does not allow, keeping its text. The elements have the names of TBX 2."""
    if version == 3:
        for each in list(entry.iter("termCompList")):
            parts = " | ".join("".join(map(str, part.itertext())) for part in each.iter("termComp"))
            _become(each, "termNote", each.get("type", "termComponents"))
            each[:], each.text = [], parts
        for each in entry.iter("date"):
            each.text = re.sub(r"^(\d{4})-?(\d\d)-?(\d\d)(?:[T ].*)?$", r"\1-\2-\3", each.text or "")
    _arrange(entry, version)
    for each in list(entry.iter("*")):
        tag = each.tag
        if len(each) and tag not in _MEMBERS:
            inline = ["hi"] if tag == "term" else []
            if tag in _RICH:
                inline = ["hi", "foreign", *_CODES[version]]
            if others := {child.tag for child in each if child.tag not in inline}:
                etree.strip_tags(each, *others)
        if (names := each.keys()) and tag not in _CODES[version]:
            allowed = {XML_LANG} if (tag, version) == ("langSet", 3) else _ATTRIBUTES.get(tag, {"id"})
            for name in set(names) - allowed:
                del each.attrib[name]
    for group in list(entry.iter("tig")):
        about_term = [each for each in group if each.tag in _OF_TERM]
        # These must come first, and in TBX 2 some may stand only in the longer form of a term's group.
        if len(about_term) < len(group):
            group[:] = [*about_term, *(each for each in group if each.tag not in _OF_TERM)]
        if version == 2 and any(each.tag not in ("term", "termNote") for each in about_term):
            group.tag = "ntig"
            group.insert(0, inner := etree.Element("termGrp"))
            inner.extend(sorted(about_term, key=lambda each: each.tag == "termCompList"))


def fits(entry: Element, dialect: str) -> bool:
    """Tell whether the entry has only the fields of that public dialect, at their levels and with their values."""
    for each in entry.iter(*TYPED):
        levels, values = PUBLIC_DIALECTS[dialect].get(each.get("type", ""), ("", ""))
        level = _LEVELS.get(next(each.iterancestors(*_LEVELS, "ntig")).tag, "t")
        if level not in levels or (values and not re.fullmatch(values, each.text or "")):
            return False
    return True


def as_id(name: str) -> str:
    """Turn a name into an XML name, which cannot begin with a digit or hold a space."""
    return re.sub(r"^(?![^\W\d])", "_", re.sub(r"[^\w.-]", "_", name))


def _arrange(group: Element, version: int) -> None:
    """Turn what may not stand in a group into what may: a field of another element, or else a note."""
    members = _MEMBERS[group.tag]
    for child in list(group)[1:] if group.tag.endswith("Grp") else list(group):
        if child.tag in _MEMBERS and child.tag not in members:
            # Its members take its place.
            for each in list(child):
                child.addprevious(each)
            group.remove(child)
            _arrange(group, version)
            return
        if child.tag in _MEMBERS:
            _arrange(child, version)
        elif child.tag not in members or not _is_sound(child, version):
            fitting = (tag for tag in ("descrip", "admin", "adminNote", "transacNote") if tag in members)
            _become(child, next(fitting), child.get("type", child.tag))


def _is_sound(element: Element, version: int) -> bool:
    if element.tag == "xref":
        return bool(re.match("https?://." if version == 3 else ".", element.get("target", "")))
    return version == 2 or element.tag != "date" or bool(re.fullmatch(r"\d{4}-\d\d-\d\d", element.text or ""))


def _become(element: Element, tag: str, kind: str) -> None:
    if element.tag == "xref" and (target := element.attrib.pop("target", "")):
        element.text = f"{element.text or ''} ({target!s})".strip()
    element.tag = tag
    element.set("type", kind)
