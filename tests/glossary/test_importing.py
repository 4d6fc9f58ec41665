import subprocess
import sys

import pytest

from dragoman.glossary import store
from dragoman.glossary.concepts import Term, TermStatus
from dragoman.glossary.editing import add_term
from dragoman.glossary.importing import import_glossary
from dragoman.glossary.matching import Terminology
from dragoman.library.database import Library
from dragoman_messages.errors import Cancelled
from tests.support import json_lines

FIRST = "en,de,status,note\nscreen,Schirm,preferred,old\ndoor,Tür,,\n"
LARGE = FIRST.replace("preferred", "forbidden") + "".join(f"word{at},Wort{at},,\n" for at in range(3000))


def stored(library):
    return [library.connection.execute(f"SELECT * FROM {table}").fetchall() for table in ("concepts", "term_keys")]


@pytest.fixture
def filled(library, glossary, write):
    glossary_id = glossary()
    import_glossary(library, glossary_id, write(FIRST, "first.csv"))
    return glossary_id


def test_importing_twice_adds_nothing_and_keeps_edits(library, filled, write):
    add_term(library, filled, Term("screen", "en"), Term("Bildschirm", "de"))
    before = stored(library)
    report = import_glossary(library, filled, write(FIRST))
    assert (report.added, report.updated, report.known) == (0, 0, 2)
    assert stored(library) == before


def test_a_new_version_updates_entries_and_keeps_what_it_does_not_mention(library, filled, write):
    report = import_glossary(library, filled, write("en,de,status\nscreen,Schirm,forbidden\ndoor,Tür,\nkey,Taste,"))
    assert (report.added, report.updated, report.known) == (1, 1, 1)
    [screen] = store.concepts_with(library, filled, Term("screen", "en"))
    assert (screen.terms[1].status, screen.value_of("note")) == (TermStatus.FORBIDDEN, "old")
    assert len(stored(library)[0]) == 3


def test_rows_that_differ_only_in_a_note_are_both_kept(imported, write):
    assert len(imported(write("en,de,note\nkey,Taste,a\nkey,Taste,b\nkey,Taste,a"))) == 2


def test_replacing_drops_the_earlier_entries(library, filled, write):
    import_glossary(library, filled, write("en,de\ndoor,Tür\nkey,Taste"), replacing=True)
    assert [concept.terms[0].text for concept in store.all_concepts(library, filled)] == ["door", "key"]
    assert [len(rows) for rows in stored(library)] == [2, 4]


def test_an_import_shows_only_when_whole_and_lets_others_write(library, filled, glossary, write, home):
    elsewhere, seen = glossary(), []
    with Library(home) as other:
        terms = Terminology(other, [filled], "en", "de")

        def look(task, done, total):
            add_term(other, elsewhere, Term(f"term {len(seen)}", "en"), None)
            seen.append((store.size_of(other, filled).concepts, [hit.enforced for hit in terms.find("screen word7")]))

        import_glossary(library, filled, write(LARGE), look)
        assert len(seen) > 5
        assert all(each == (2, [True]) for each in seen)
        assert [hit.enforced for hit in terms.find("screen word7")] == [False, True]


def test_a_cancelled_import_leaves_nothing(library, filled, write):
    def cancel(task, done, total):
        if task.startswith("Indexing") and done:
            raise Cancelled

    before = stored(library)
    with pytest.raises(Cancelled):
        import_glossary(library, filled, write(LARGE), cancel)
    assert stored(library) == before


def test_a_killed_import_is_unseen_and_is_cleared_by_the_next(library, filled, write):
    script = """
import os, pathlib, sys
from dragoman.glossary.importing import import_glossary
from dragoman.library.database import Library
die = lambda task, done, total: task.startswith("Indexing") and done and os._exit(9)
import_glossary(Library(), 1, pathlib.Path(sys.argv[1]), die)
"""
    before = stored(library)
    assert subprocess.run([sys.executable, "-c", script, write(LARGE)], check=False).returncode == 9
    assert store.size_of(library, filled).concepts == 2 < len(stored(library)[0])
    import_glossary(library, filled, write(FIRST))
    assert stored(library) == before


def test_an_import_into_another_glossary_neither_waits_nor_clears_one_under_way(library, filled, write):
    elsewhere = store.create_glossary(library, "Elsewhere").id
    reports = []
    with Library() as other:

        def import_meanwhile(task, done, total):
            if task.startswith("Indexing") and not reports:
                reports.append(import_glossary(other, elsewhere, write(FIRST)))

        added = import_glossary(library, filled, write(LARGE), import_meanwhile).added
    assert reports[0].added == store.size_of(library, elsewhere).concepts == 2
    assert store.size_of(library, filled).concepts == 2 + added > 1000


def test_the_commands(dragoman, write, tmp_path):
    def run(*arguments, **options):
        return dragoman("glossary", *arguments, **options)

    path = write("screen;Bildschirm;gold\ndoor;Tür;approved\n")
    assert "--columns" in run("import", "Acme", path, expect=1).stderr
    assert run("list", "--json").stdout == ""
    assert "'gold'" in run("import", "Acme", path, "--columns", "en,de,status").stderr
    assert "Every status is known" in run("statuses", "acme", "--status", "gold=preferred").stdout
    run("add", "Acme", "screen", "Schirm", "--from", "en", "--to", "de", "--status", "forbidden")
    run("edit", "Acme", "1", "--term", "de=Bildschirm", "--text", "Monitor", "--field", "gender=m")
    run("remove", "Acme", "2")
    [hit] = json_lines(run("lookup", "Acme", "Doors and screens", "--from", "en", "--to", "de", "--json").stdout)
    assert (hit["text"], hit["accepted"], hit["forbidden"]) == ("screens", ["Monitor"], ["Schirm"])
    run("export", "Acme", tmp_path / "out.tbx")
    assert "--force" in run("export", "Acme", tmp_path / "out.tbx", expect=1).stderr
    run("import", "Copy", tmp_path / "out.tbx")
    run("delete", "Acme", "--yes")
    assert json_lines(run("list", "--json").stdout) == [
        {"name": "Copy", "entries": 1, "terms": 3, "languages": ["de", "en"]}
    ]
    assert "gender: m" in run("show", "Copy", "monitor").stdout
