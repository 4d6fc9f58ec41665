"""What a table or a termbase says of a term: on which term it lands, and that it lasts through an export."""

import itertools

import pytest
from lxml import etree

from dragoman.glossary import editing, store
from dragoman.glossary.concepts import Case, TermStatus
from dragoman.glossary.exporting import SUFFIXES, export_glossary
from dragoman.glossary.importing import import_glossary
from dragoman.glossary.matching import Terminology
from dragoman_messages.errors import DragomanError
from dragoman_messages.message import Front, word
from tests.glossary.tbx_grammar import assert_valid
from tests.glossary.test_termbases import FILES, TBX_2
from tests.support import json_lines

JOB = {"source": "en", "target": "de"}


def verdict(library, concepts, text, source="en", target="de"):
    """The terms that are enforced for a source, and those that are forbidden."""
    [hit] = Terminology(library, [concepts[0].glossary_id], source, target).find(text)
    return [term.text for term in hit.accepted if hit.enforced], [term.text for term in hit.forbidden]


def termbase(entry="", term=""):
    return (
        f'<martif type="TBX"><text><body><termEntry>{entry}<langSet xml:lang="en"><tig><term>Rain Dial</term>{term}'
        "</tig></langSet></termEntry></body></text></martif>"
    )


@pytest.fixture
def through_every_format(library, imported, tmp_path):
    """The concepts, and then those that each export gives when it is imported again."""

    def again(concepts):
        yield concepts
        for suffix in SUFFIXES:
            export_glossary(library, concepts[0].glossary_id, tmp_path / f"out{suffix}", replace=True)
            yield imported(tmp_path / f"out{suffix}")

    return again


@pytest.mark.parametrize("order", list(itertools.permutations(range(3))))
@pytest.mark.parametrize("said", ["Status,forbidden", "Forbidden,yes", "Usage,deprecated", "Note,Do not use"])
def test_a_status_is_about_the_jobs_target_in_any_order_of_columns(library, imported, write, order, said):
    columns = [("English", "plug"), ("German", "Stöpsel"), said.split(",")]
    table = "\n".join(",".join(columns[at][line] for at in order) for line in (0, 1))
    concepts = imported(write(table), **JOB)
    assert {term.text: term.status for term in concepts[0].terms} == {"plug": "preferred", "Stöpsel": "forbidden"}
    assert verdict(library, concepts, "plug") == ([], ["Stöpsel"])
    assert verdict(library, concepts, "Stöpsel", "de", "en") == ([], [])


@pytest.mark.parametrize("job", [{}, JOB, {"source": "de", "target": "en"}])
def test_the_rows_show_the_side_whatever_the_job(library, imported, write, job):
    concepts = imported(write("de,en,Status\nStecker,plug,preferred\nStöpsel,plug,forbidden"), **job)
    assert verdict(library, concepts, "plug") == (["Stecker"], ["Stöpsel"])
    assert verdict(library, concepts, "Stecker", "de", "en") == (["plug"], [])
    assert verdict(library, concepts, "Stöpsel", "de", "en") == ([], [])


def test_where_nothing_shows_the_side_the_pair_is_forbidden_both_ways(library, glossary, write, through_every_format):
    path, glossary_id, notices = write("de,en,Status\nStöpsel,plug,forbidden"), glossary(), []
    import_glossary(library, glossary_id, path, notify=notices.append)
    assert "--from and --to" in word(notices[0], Front.TERMINAL)
    for concepts in through_every_format(list(store.all_concepts(library, glossary_id))):
        assert verdict(library, concepts, "plug") == ([], ["Stöpsel"])
        assert verdict(library, concepts, "Stöpsel", "de", "en") == ([], ["plug"])
    for job in (JOB, {}):
        import_glossary(library, glossary_id, path, **job)
        [concept] = store.all_concepts(library, glossary_id)
        assert ([term.status for term in concept.terms], concept.fields) == (["forbidden", "preferred"], ())


@pytest.mark.parametrize(
    "table",
    [
        "de,en,Forbidden terms\nStecker,plug,Stöpsel",
        "Do not use,de,en\nStöpsel,Stecker,plug",
        "Status,en,Status,de\npreferred,plug,forbidden,Stöpsel\n,plug,,Stecker",
        "en,de,Status,Status2\nplug,Stöpsel,preferred,forbidden\nplug,Stecker,,",
        "de,en,Source status,Target status\nStöpsel,plug,preferred,forbidden\nStecker,plug,,",
        "de,fr,en,Status\nStöpsel,fiche,plug,forbidden\nStecker,fiche,plug,preferred",
        "Term [de],Status [de],Term [en],Status [en]\nStöpsel,not recommended,plug,\nStecker,,plug,",
    ],
)
def test_other_columns_about_one_side(library, imported, write, table, through_every_format):
    for concepts in through_every_format(imported(write(table), **JOB)):
        assert verdict(library, concepts, "plug") == (["Stecker"], ["Stöpsel"])
        if ",fr," in table:
            assert verdict(library, concepts, "plug", "en", "fr") == (["fiche"], [])


def test_the_words_show_the_language_of_synonyms(library, imported, write):
    concepts = imported(write("en,de,Synonyms\nplug,Stecker,connector"))
    assert verdict(library, concepts, "connector") == (["Stecker"], [])


def test_a_note_about_something_else_forbids_nothing(library, imported, write):
    table = "en,de,Note\nplug,Stecker,Do not use: Stöpsel\nfax,Fax,Obsolete\nlid,Deckel,Do not translate as Kappe"
    assert {term.status for concept in imported(write(table), **JOB) for term in concept.terms} == {"preferred"}


PREFERRED = '<termNote type="administrativeStatus">preferredTerm-admn-sts</termNote>'


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.tbx", termbase('<descrip type="Translation needed">No</descrip>')),
        ("a.tbx", termbase('<descrip type="Translation needed">No</descrip>', PREFERRED)),
        ("a.tbx", termbase('<descrip type="translatable">false</descrip>')),
        ("a.tbx", termbase(term='<termNote type="x-doNotTranslate">true</termNote>')),
        ("a.tbx", termbase(term='<termNote type="usageNote">Do not translate. A product.</termNote>')),
        ("a.tbx", termbase(term='<termNote type="administrativeStatus">doNotTranslate</termNote>')),
        ("a.csv", "en,de,Translation needed\nRain Dial,,no"),
        ("a.csv", "Translatable,de,en\nFALSE,,Rain Dial"),
        ("a.csv", "term;description;casesensitive;translatable;forbidden;de\nRain Dial;A product;no;no;no;"),
        ("a.csv", "de,en,Status\n,Rain Dial,nicht übersetzen"),
    ],
)
def test_do_not_translate(library, imported, write, tmp_path, through_every_format, name, content):
    for concepts in through_every_format(imported(write(content, name), **JOB)):
        assert verdict(library, concepts, "Turn the Rain Dial.") == (["Rain Dial"], [])
    assert_valid(tmp_path / "out.tbx")
    assert etree.parse(tmp_path / "out.tbx").xpath("//termEntry/descrip[@type='Translation needed']/text()") == ["No"]


@pytest.mark.parametrize(
    ("kind", "value", "status", "case"),
    [
        ("forbidden", "true", TermStatus.FORBIDDEN, Case.AUTO),
        ("is_forbidden", "false", TermStatus.PREFERRED, Case.AUTO),
        ("usageStatus", "notRecommended", TermStatus.FORBIDDEN, Case.AUTO),
        ("normativeAuthorization", "deprecatedTerm", TermStatus.FORBIDDEN, Case.AUTO),
        ("Verwendung", "Nicht verwenden", TermStatus.FORBIDDEN, Case.AUTO),
        ("Translation needed", "Yes", TermStatus.PREFERRED, Case.AUTO),
        ("caseSensitive", "true", TermStatus.PREFERRED, Case.EXACT),
        ("CaseSense", "CaseInsense", TermStatus.PREFERRED, Case.ANY),
    ],
)
def test_other_tools_fields(imported, write, through_every_format, kind, value, status, case):
    path = write(termbase(term=f'<termNote type="{kind}">{value}</termNote>'), "a.tbx")
    for [concept] in through_every_format(imported(path)):
        assert (concept.terms[0].status, concept.terms[0].case) == (status, case)


@pytest.mark.parametrize("version", [2, 3])
def test_tbx_has_a_tables_statuses_in_its_standard_field(library, imported, write, tmp_path, version):
    concepts = imported(write("en,de,Status\nplug,Stecker,preferred\nplug,Stöpsel,forbidden\nplug,Kontakt,admitted"))
    export_glossary(library, concepts[0].glossary_id, tmp_path / "out.tbx", tbx_version=version)
    assert_valid(tmp_path / "out.tbx")
    notes = etree.parse(tmp_path / "out.tbx").iterfind(".//{*}termNote[@type='administrativeStatus']")
    assert {note.getparent()[0].text: note.text for note in notes} == {
        "Stecker": "preferredTerm-admn-sts",
        "Stöpsel": "deprecatedTerm-admn-sts",
        "Kontakt": "admittedTerm-admn-sts",
    }


@pytest.mark.parametrize("version", [2, 3])
def test_a_careless_termbase_is_exported_as_a_valid_one(library, imported, write, tmp_path, version):
    text = (
        TBX_2.replace('id="e1"', 'id="1" status="new"')
        .replace('target="p1"', 'target="gone"')
        .replace("2020-01-01", "May 2020")
        .replace("</termEntry>", '<langSet xml:lang="fr"><note>À venir</note></langSet></termEntry>')
        .replace("<note>Always", "<note><b>Always</b>")
    )
    [concept] = imported(write(text, "a.tbx"))
    export_glossary(library, concept.glossary_id, tmp_path / "out.tbx", tbx_version=version)
    assert_valid(tmp_path / "out.tbx")
    written = (tmp_path / "out.tbx").read_text(encoding="utf-8")
    assert all(each in written for each in ("May 2020", "À venir", "Always", "screen.png"))


def test_a_dialect_is_named_only_while_the_file_keeps_to_it(library, imported, write, tmp_path):
    [concept] = imported(write(FILES["3.tbx"], "a.tbx"))
    for dialect, edited in (("TBX-Basic", concept), ("TBX-Dragoman", concept.with_field("Buyer", "Acme"))):
        store.save_concept(library, concept.glossary_id, edited)
        export_glossary(library, concept.glossary_id, tmp_path / "out.tbx", replace=True)
        assert etree.parse(tmp_path / "out.tbx").getroot().get("type") == dialect


def test_an_empty_glossary_is_no_tbx(library, glossary, tmp_path):
    with pytest.raises(DragomanError, match="at least one entry"):
        export_glossary(library, glossary(), tmp_path / "out.tbx")


@pytest.mark.parametrize("name", FILES)
def test_a_field_is_edited_where_it_stands(imported, write, name):
    [concept] = imported(write(FILES[name], name))
    [(place, before)] = concept.fields_named("definition").items()
    for term in (None, 0):
        [(after_place, after)] = (
            editing.with_edited_field(concept, "definition", "New", term).fields_named("def").items()
        )
        assert (after_place, after.value, after.fields) == (place, "New", before.fields)
        assert not editing.with_edited_field(concept, "definition", "", term).definition


def test_a_status_field_that_is_typed_takes_effect(dragoman):
    dragoman("glossary", "add", "Acme", "plug", "Stöpsel", "--from", "en", "--to", "de")
    dragoman("glossary", "edit", "Acme", "1", "--term", "de=Stöpsel", "--field", "status=deprecated")
    [entry] = json_lines(dragoman("glossary", "show", "Acme", "--json").stdout)
    assert [term["status"] for term in entry["terms"]] == ["preferred", "forbidden"]
