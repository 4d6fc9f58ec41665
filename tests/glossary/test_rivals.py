"""Several entries for one term, in one list, in a list's new version, or in several glossaries."""

import pytest

from dragoman.glossary import store
from dragoman.glossary.concepts import Term
from dragoman.glossary.editing import add_term
from dragoman.glossary.exporting import SUFFIXES, export_glossary
from dragoman.glossary.importing import import_glossary
from dragoman.glossary.matching import Terminology
from dragoman.quality.comparison import Comparison, Side
from dragoman.quality.terms import check_terms
from dragoman.text.tagged import Text

WORDS = ("Stecker", "Kontakt", "Stöpsel", "Ding")


@pytest.fixture
def lists(library, glossary, write):
    """Import tables into one glossary in turn, and return its id and the last report."""

    def run(*tables, into=None, **options):
        into = into or glossary()
        return into, [import_glossary(library, into, write(table), **options) for table in tables][-1]

    return run


@pytest.fixture
def judged(library):
    """The worst finding for each word as the translation of the source."""

    def run(*ids, source="the plug", words=WORDS, language="de"):
        terms = Terminology(library, ids, "en", language)
        pairs = (Comparison(Side(Text(source), "en"), Side(Text(word), language), terminology=terms) for word in words)
        return [min((found.severity.value for found in check_terms(pair)), default="") for pair in pairs]

    return run


@pytest.mark.parametrize("second", ["plug", "Plug"])
def test_two_rows_allow_either_translation_and_no_other(lists, judged, second):
    glossary_id, report = lists(f"en,de\nplug,Stecker\n{second},Kontakt")
    assert judged(glossary_id) == ["", "", "error", "error"]
    assert report.conflicts == ["'plug' has several translations in German, and any one passes: 'Stecker', 'Kontakt'"]


def test_a_row_that_forbids_outweighs_one_that_lists(lists, judged):
    glossary_id, report = lists("en,de,status\nplug,Stöpsel,\nplug,Stecker,\nplug,Stöpsel,forbidden", source="en")
    assert judged(glossary_id) == ["", "error", "error", "error"]
    assert report.conflicts == ["'Stöpsel' is both listed and forbidden for 'plug', and counts as forbidden"]


@pytest.mark.parametrize("new", ["en,de\nplug,Kontakt", "en,de\nPlug,Kontakt", "de,en\nKontakt,plug"])
def test_a_new_list_replaces_a_translation_and_keeps_the_rest(library, lists, judged, imported, tmp_path, new):
    glossary_id, report = lists("en,de,fr,note\nplug,Stecker,fiche,Mains\nlid,Deckel,,", new, source="en")
    assert (report.added, report.updated, report.conflicts) == (0, 1, [])
    assert report.changes == ["plug: 'Stecker' was preferred, and is replaced; 'Kontakt' is new, and preferred"]
    [plug] = store.concepts_with(library, glossary_id, Term("fiche", "fr"))
    assert (plug.value_of("note"), store.size_of(library, glossary_id).concepts) == ("Mains", 2)
    assert judged(glossary_id) == ["warning", "", "error", "error"]
    for suffix in SUFFIXES:
        export_glossary(library, glossary_id, tmp_path / f"out{suffix}")
        assert judged(imported(tmp_path / f"out{suffix}")[0].glossary_id) == ["warning", "", "error", "error"]


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        (["plug,Stecker,,", "plug,Kontakt,,", "plug,Stecker,,"], ["", "warning", "error", "error"]),
        (["plug,Stecker,,", "plug,Stecker,,\nplug,Kontakt,,"], ["", "", "error", "error"]),
        (["plug,Stecker,,", "plug,Kontakt,,\nplug,Ding,,"], ["warning", "", "error", ""]),
        (["plug,Stecker,,\nplug,Ding,,", "plug,Kontakt,,"], ["warning", "", "error", "warning"]),
        (["plug,Stecker,,", "plug,Kontakt,admitted,"], ["", "", "error", "error"]),
        (["plug,Stecker,,", "plug,Stöpsel,forbidden,"], ["", "error", "error", "error"]),
        (["plug,Stecker,,Mains", "plug,Stöpsel,,Bath"], ["", "error", "", "error"]),
        (["plug,Stecker|Stöpsel,|forbidden,", "plug,Stöpsel,,"], ["", "error", "error", "error"]),
        (["plug,Stecker|Stöpsel,|forbidden,", "plug,Stöpsel,preferred,"], ["warning", "error", "", "error"]),
    ],
    ids="back both two-for-one one-for-two admitted ban senses still-forbidden allowed-again".split(),
)
def test_lists_in_turn(library, lists, judged, rows, expected):
    tables = [f"en,de,status,subject\n{each}" for each in rows]
    glossary_id, _ = lists(*tables, source="en")
    assert judged(glossary_id) == expected
    _, again = lists(tables[-1], into=glossary_id, source="en")
    assert (again.added, again.updated) == (0, 0)
    concepts = store.all_concepts(library, glossary_id)
    keys = library.connection.execute("SELECT * FROM term_keys").fetchall()
    assert set(map(tuple, keys)) == {key for concept in concepts for key in store.key_rows(concept)}


def test_a_new_list_keeps_the_users_choice_among_its_terms(library, lists, judged):
    glossary_id, _ = lists("en,de\nplug,Stecker")
    add_term(library, glossary_id, Term("plug", "en"), Term("Kontakt", "de"))
    _, report = lists("en,de,note\nplug,Stecker,Mains", into=glossary_id)
    assert (report.changes, judged(glossary_id)) == (["plug: its note is new"], ["", "", "error", "error"])


def test_a_new_list_lifts_a_ban_by_saying_no(lists, judged):
    glossary_id, _ = lists(*(f"en,de,Forbidden\nplug,Stecker,{answer}" for answer in ("yes", "no")), source="en")
    assert judged(glossary_id) == ["", "error", "error", "error"]


def test_without_a_direction_rivals_in_the_other_one_are_reported(lists, judged):
    glossary_id, report = lists("de,en\nStecker,plug", "de,en\nKontakt,plug")
    assert (report.added, len(report.conflicts), judged(glossary_id)) == (1, 1, ["", "", "error", "error"])


def test_several_glossaries(lists, judged):
    rows = ("plug,Stöpsel,forbidden", "plug,Stöpsel,", "plug,Stecker,", "plug,Kontakt,")
    ids = [lists(f"en,de,status\n{row}", source="en")[0] for row in rows]
    assert judged(*ids) == ["", "error", "error", "error"]
    assert judged(ids[2], ids[0], words=["Stecker", "Stecker oder Stöpsel"]) == ["", "error"]


def test_a_row_that_cannot_be_enforced_does_not_silence_one_that_can(lists, judged):
    glossary_id, _ = lists("en,en: status,pt-PT,pt-BR\nplug,,ficha,\nplug,draft,,tomada\nplug,,,plugue")
    assert judged(glossary_id, words=["plugue", "ficha", "tomada"], language="pt-BR") == ["", "error", "error"]


def test_a_name_and_a_word_that_differ_in_case(lists, judged):
    glossary_id, report = lists("en,de,status\nplug,Stecker,\nPlug,,DNT")
    assert judged(glossary_id, source="Open Plug", words=["Plug", "Stecker"]) == ["", "error"]
    assert (judged(glossary_id, words=["Plug", "Stecker"]), report.conflicts) == (["error", ""], [])


def test_the_command_lists_changes_and_conflicts(dragoman, write):
    dragoman("glossary", "import", "Acme", write("en,de\nplug,Stecker"))
    said = dragoman("glossary", "import", "Acme", write("en,de\nplug,Kontakt\nlid,Deckel\nlid,Klappe")).stdout
    assert "2 entries added to Acme, 1 updated, 1 in conflict\n  Conflict: 'lid'" in said
    assert "\n  Changed: plug: 'Stecker' was preferred" in said
