"""The core structure of TBX 2 and 3 (ISO 30042) as DTDs, and the rules of their schemas that a DTD cannot state."""

import io
import re
from functools import cache

from lxml import etree

ABOUT = "admin|adminGrp|transacGrp|note|ref|xref"
GENERAL = f"(descrip|descripGrp|{ABOUT})*"
ID, LANG, TYPE = "id ID #IMPLIED", "xml:lang CDATA #IMPLIED", "type CDATA #REQUIRED"
LINKED = f"{ID} {LANG} {TYPE} target IDREF #IMPLIED datatype CDATA #IMPLIED"
PLAIN = "(#PCDATA)"
STATUSES = "(preferred|admitted|deprecated|superseded|standardized|legal|regulated)Term-admn-sts"
BASIC = (
    "subjectField customerSubset administrativeStatus partOfSpeech source projectSubset context definition xGraphic "
    "geographicalUsage grammaticalGender termLocation termType transactionType responsibility externalCrossReference"
).split()
FIELDS = {"TBX-Core": [], "TBX-Min": BASIC[:4], "TBX-Basic": BASIC}


def elements(version):
    """Each line has the names of some elements, their content and their attributes."""
    rich = f"(#PCDATA|hi|foreign|{'bpt|ept' if version == 2 else 'sc|ec'}|ph)*"
    header, entry, objects = (
        ("martifHeader", "termEntry", "refObjectList")
        if version == 2
        else ("tbxHeader", "conceptEntry", "refObjectSec")
    )
    yield from [
        (header, "(fileDesc, encodingDesc?, revisionDesc?)", ID),
        ("fileDesc", "(titleStmt?, publicationStmt?, sourceDesc+)", ID),
        ("titleStmt", "(title, note*)", f"{ID} {LANG}"),
        ("publicationStmt sourceDesc encodingDesc change", "(p+)", f"{ID} {LANG}"),
        ("revisionDesc", "(change+)", f"{ID} {LANG}"),
        ("p item", rich, f"{ID} {LANG} type CDATA #IMPLIED"),
        ("text", "(body, back?)", ID),
        ("body", f"({entry}+)", ID),
        ("back", f"({objects}*)", ID),
        (objects, "(refObject+)", f"{ID} {TYPE}"),
        ("refObject", "(item+)", ID),
        ("term", "(#PCDATA|hi)*", ID),
        ("descrip admin termNote", rich, LINKED),
        ("descripNote adminNote transac transacNote ref", PLAIN, LINKED),
        ("note foreign", rich, f"{ID} {LANG}"),
        ("title date", PLAIN, f"{ID} {LANG}"),
        ("xref", PLAIN, f"{ID} {TYPE} target CDATA #REQUIRED"),
        ("hi", PLAIN, f"{LANG} type CDATA #IMPLIED target IDREF #IMPLIED"),
        ("descripGrp", f"(descrip, (descripNote|{ABOUT})*)", ID),
        ("adminGrp", "(admin, (adminNote|note|ref|xref)*)", ID),
        ("termNoteGrp", f"(termNote, ({ABOUT})*)", ID),
        ("transacGrp", "(transac, (transacNote|date|note|ref|xref)*)", ID),
    ]
    if version == 2:
        yield from [
            ("martif", "(martifHeader, text)", f"{TYPE} xml:lang CDATA #REQUIRED"),
            ("termEntry", f"({GENERAL}, langSet+)", ID),
            ("langSet", f"({GENERAL}, (tig|ntig)+)", f"{ID} xml:lang CDATA #REQUIRED"),
            ("tig", f"(term, termNote*, {GENERAL})", ID),
            ("ntig", f"(termGrp, {GENERAL})", ID),
            ("termGrp", "(term, (termNote|termNoteGrp)*, termCompList*)", ID),
            ("termCompList", f"({GENERAL}, termComp+)", f"{ID} {TYPE}"),
            ("termComp bpt ept ph", PLAIN, f"{ID} {LANG}"),
        ]
    else:
        yield from [
            (
                "tbx",
                "(tbxHeader, text)",
                f"{TYPE} xml:lang CDATA #REQUIRED style (dca) #REQUIRED xmlns CDATA #REQUIRED",
            ),
            ("conceptEntry", f"({GENERAL}, langSec+)", "id ID #REQUIRED"),
            ("langSec", f"({GENERAL}, termSec+)", "xml:lang CDATA #REQUIRED"),
            ("termSec", f"(term, (termNote|termNoteGrp)*, {GENERAL})", ID),
        ]


@cache
def grammar(version):
    declarations = (
        f"<!ELEMENT {name} {content}><!ATTLIST {name} {attributes}>"
        for names, content, attributes in elements(version)
        for name in names.split()
    )
    return etree.DTD(io.StringIO("".join(declarations)))


def assert_valid(path):
    root = etree.parse(path).getroot()
    version = 2 if root.tag == "martif" else 3
    assert grammar(version).validate(root), grammar(version).error_log
    fields = [each for each in root.iterfind("{*}text/{*}body//*[@type]") if etree.QName(each).localname != "hi"]
    assert all(re.fullmatch(STATUSES, each.text) for each in fields if each.get("type") == "administrativeStatus")
    if root.get("type") in FIELDS:
        assert {each.get("type") for each in fields} <= set(FIELDS[root.get("type")])
    if version == 3:
        assert root.get("type").startswith("TBX-")
        assert all(re.fullmatch(r"\d{4}-\d\d-\d\d", each.text) for each in root.iter("{*}date"))
        assert all(re.match("https?://.", each.get("target")) for each in root.iter("{*}xref"))
