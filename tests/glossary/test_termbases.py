from collections import Counter
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

from dragoman.glossary import editing, store
from dragoman.glossary.concepts import Case, Concept, Field, Term, TermStatus
from dragoman.glossary.exporting import SUFFIXES, export_glossary
from dragoman.glossary.importing import import_glossary
from dragoman_messages.errors import DragomanError
from tests.glossary.tbx_grammar import assert_valid
from tests.support import shared_files

TBX_2 = """<?xml version="1.0"?><!DOCTYPE martif SYSTEM "absent.dtd">
<martif type="TBX" xml:lang="en"><martifHeader><fileDesc><sourceDesc><p>Acme</p></sourceDesc></fileDesc></martifHeader>
<text><body><termEntry id="e1"><descrip type="subjectField">Hardware</descrip>
<xref type="xGraphic" target="screen.png">A picture</xref>
<langSet xml:lang="en" id="l1">
  <descripGrp><descrip type="definition">Shows <hi type="italics">it</hi></descrip>
    <admin type="source">Us</admin></descripGrp>
  <tig id="g1"><term id="t1">screen</term></tig></langSet>
<langSet xml:lang="de">
  <ntig><termGrp><term>Schirm</term><termNote type="administrativeStatus">supersededTerm-admn-sts</termNote>
    <termCompList type="syllabification"><termComp>Schirm</termComp></termCompList></termGrp>
    <transacGrp><transac type="transactionType">origination</transac>
      <transacNote type="responsibility" target="p1">reviser</transacNote><date>2020-01-01</date></transacGrp></ntig>
  <tig><term>Bildschirm</term><note>Always</note></tig><tig><term>Monitor</term></tig></langSet>
</termEntry></body><back><refObjectList type="respPerson"><refObject id="p1"><item type="fn">reviser</item></refObject>
</refObjectList></back></text></martif>"""
TBX_3 = """<tbx xmlns="urn:iso:std:iso:30042:ed-2" xmlns:min="http://www.tbxinfo.net/ns/min" style="dct"
type="TBX-Basic" xmlns:basic="http://www.tbxinfo.net/ns/basic"><text><body><conceptEntry id="e1">
<min:subjectField>Hardware</min:subjectField>
<langSec xml:lang="en"><basic:definition>Shows it</basic:definition>
<termSec><term>screen</term></termSec></langSec>
<langSec xml:lang="de"><termSec><term>Schirm</term>
<min:administrativeStatus>deprecatedTerm-admn-sts</min:administrativeStatus>
</termSec><termSec><term>Bildschirm</term></termSec><termSec><term>Monitor</term></termSec></langSec>
</conceptEntry></body></text></tbx>"""
MULTITERM = """<?xml version="1.0" encoding="UTF-16"?><mtf><conceptGrp><concept>7</concept>
<system type="entryClass">1</system>
<transacGrp><transac type="origination">reviser</transac><date>2020-01-01T10:00:00</date></transacGrp>
<descripGrp><descrip type="Subject">Hardware</descrip></descripGrp>
<languageGrp><language lang="EN" type="English"/><termGrp><term>screen</term>
  <descripGrp><descrip type="Definition">Shows <xref Tlink="English:picture">it</xref></descrip>
    <descripGrp><descrip type="Source">Us</descrip></descripGrp></descripGrp></termGrp></languageGrp>
<languageGrp><language lang="DE" type="Deutsch"/>
  <termGrp><term>Schirm</term><descripGrp><descrip type="Status">obsolete</descrip></descripGrp></termGrp>
  <termGrp><term>Bildschirm</term></termGrp></languageGrp>
<languageGrp><language lang="DE" type="Kurzform"/><termGrp><term>Monitor</term></termGrp></languageGrp>
</conceptGrp></mtf>"""
FILES = {"2.tbx": TBX_2.encode(), "3.tbx": TBX_3.encode(), "multiterm.xml": MULTITERM.encode("utf-16")}


def ratings(concepts):
    return [sorted((term.language, term.text, term.status, term.case) for term in each.terms) for each in concepts]


def contents(path):
    """Every text and attribute value of a file but the languages, read without the product."""
    root = etree.parse(path).getroot()
    filled = [each for each in root.iterdescendants("*") if "".join(each.itertext()).strip()]
    values = [value for each in filled for name, value in each.items() if not name.endswith("lang")]
    return Counter(word for text in (*root.xpath("//text()"), *values) for word in text.split())


@pytest.mark.parametrize("name", FILES)
def test_each_dialect_gives_the_same_concept(imported, write, name):
    [concept] = imported(write(FILES[name], name))
    assert [(term.text, term.status) for term in concept.terms] == [
        ("screen", TermStatus.PREFERRED),
        ("Schirm", TermStatus.FORBIDDEN),
        ("Bildschirm", TermStatus.PREFERRED),
        ("Monitor", TermStatus.ADMITTED),
    ]
    assert (concept.subject, concept.definition) == ("Hardware", "Shows it")


@pytest.mark.parametrize("name", FILES)
def test_a_round_trip_loses_nothing(library, imported, write, tmp_path, name):
    path, out = write(FILES[name], name), tmp_path / f"out-{name}"
    concepts = imported(path)
    export_glossary(library, concepts[0].glossary_id, out)
    assert imported(out) == concepts
    assert not contents(path) - contents(out)
    assert etree.parse(out).getroot().tag == etree.parse(path).getroot().tag


@pytest.mark.parametrize("path", shared_files("tbx/*", "multiterm/*", "glossary/*"))
def test_real_files(library, imported, tmp_path, path):
    concepts = imported(path, source="en", target="cs")
    glossary_id = concepts[0].glossary_id
    is_termbase = path.parent.name != "glossary"
    if is_termbase:
        texts = {" ".join("".join(term.itertext()).split()) for term in etree.parse(path).iter("{*}term")}
        assert {term.text for concept in concepts for term in concept.terms} == texts - {""}
    for suffix in (".tbx", ".xml", ".csv"):
        out = tmp_path / f"out{suffix}"
        export_glossary(library, glossary_id, out)
        assert ratings(imported(out)) == ratings(concepts)
        assert import_glossary(library, glossary_id, out).known == len(concepts)
        if is_termbase and suffix == path.suffix:
            # One file repeats entries, which are stored once.
            lost = contents(path) - contents(out) if path.stem != "rws_Glossary1" else {}
            assert not lost
    for version in (2, 3):
        export_glossary(library, glossary_id, tmp_path / f"{version}.tbx", tbx_version=version)
        assert_valid(tmp_path / f"{version}.tbx")


def test_edits_reach_the_file_in_the_termbases_own_fields(library, imported, write, tmp_path):
    [concept] = imported(write(FILES["multiterm.xml"], "terms.xml"))
    concept = editing.with_term(concept, Term("Schirm", "de", TermStatus.ADMITTED)).with_field("subject", "Screens")
    store.save_concept(library, concept.glossary_id, concept)
    export_glossary(library, concept.glossary_id, tmp_path / "out.xml")
    fields = {each.get("type"): each.text for each in etree.parse(tmp_path / "out.xml").iter("descrip")}
    assert fields == {"Subject": "Screens", "Status": "admitted", "Definition": "Shows ", "Source": "Us"}


def test_two_files_with_the_same_ids_export_as_valid_tbx(library, glossary, write, tmp_path):
    glossary_id = glossary()
    for text in (TBX_2, TBX_2.replace("screen", "display").replace("p1", "p2")):
        import_glossary(library, glossary_id, write(text, "terms.tbx"))
    export_glossary(library, glossary_id, tmp_path / "out.tbx", tbx_version=3)
    tree = etree.parse(tmp_path / "out.tbx")
    assert_valid(tmp_path / "out.tbx")
    assert {"p1", "p2"} <= set(tree.xpath("//@id"))
    assert len(tree.findall(".//{urn:iso:std:iso:30042:ed-2}conceptEntry")) == 2


def test_unknown_statuses_wait_for_the_user(library, imported, write):
    path = write(TBX_2.replace("supersededTerm-admn-sts", "Gold"), "terms.tbx")
    [concept] = imported(path)
    assert concept.terms[1].status == TermStatus.UNKNOWN
    assert editing.unknown_statuses(library, concept.glossary_id) == {"Gold": 1}
    assert editing.map_statuses(library, concept.glossary_id, {"gold": TermStatus.FORBIDDEN}) == 1
    assert store.load_concepts(library, [concept.id])[0].terms[1].status == TermStatus.FORBIDDEN
    assert imported(path, statuses={"GOLD": TermStatus.ADMITTED})[0].terms[1].status == TermStatus.ADMITTED


@pytest.mark.parametrize(
    ("content", "name", "cause"),
    [
        (TBX_2[:-30], "cut.tbx", "not well-formed XML"),
        ("<tmx><body/></tmx>", "memory.xml", "root 'tmx'"),
        ("", "empty.tbx", "empty"),
        ("x", "terms.sdltb", "export it there"),
        (b"PK\3\4 broken", "terms.xlsx", "damaged"),
        ('<!DOCTYPE mtf [<!ENTITY e SYSTEM "secret.txt">]><mtf>&e;</mtf>', "entity.xml", "not well-formed XML"),
    ],
)
def test_a_bad_file_is_named_with_the_cause(imported, write, content, name, cause):
    with pytest.raises(DragomanError, match=f"{name}: .*{cause}"):
        imported(write(content, name))


STATEMENTS = (
    "Status=deprecated|Status=gold|forbidden=yes|Translation needed=No|note=Do not translate|note=Do not use"
    "|Usage=obsolete|administrativeStatus=doNotTranslate|administrativeStatus=preferredTerm-admn-sts"
    "|processStatus=unprocessed|Case sensitive=yes|Term_Info=CaseInsense;NonTerm|Synonym=other"
)
FIELDS = st.lists(st.sampled_from([Field(*each.split("=")) for each in STATEMENTS.split("|")]), max_size=2).map(tuple)
TERMS = st.builds(
    Term,
    st.text("aÄ=|'\"<&,;語\\", min_size=1, max_size=5),
    st.sampled_from(["en", "de-CH"]),
    st.sampled_from([status for status in TermStatus if status != TermStatus.UNKNOWN]),
    st.sampled_from(Case),
    FIELDS,
)


@given(terms=st.lists(TERMS, min_size=1, max_size=4), fields=FIELDS, suffix=st.sampled_from(list(SUFFIXES)))
def test_statuses_and_case_rules_survive_every_format(library, glossary, imported, tmp_path, terms, fields, suffix):
    terms = (Term("one", "fr"), *(replace(term, text=f"{term.text}{at}") for at, term in enumerate(terms)))
    concept = Concept(terms, fields)
    export_glossary(library, glossary(concept), tmp_path / f"out{suffix}", replace=True)
    assert ratings(imported(tmp_path / f"out{suffix}")) == ratings([concept])
    if suffix == ".tbx":
        assert_valid(tmp_path / "out.tbx")
