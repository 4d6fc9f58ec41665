"""A later release reads a stored file otherwise. The earlier one is played by storing other units for the file."""

from dataclasses import replace

import pytest

from dragoman.formats.reading import read_bytes
from dragoman.formats.textual.json_dialects import JsonDialect
from dragoman.formats.units import Unit
from dragoman.pipeline.job import Job
from dragoman.projects.delivery.exporting import export_project
from dragoman.projects.edits import comments
from dragoman.projects.edits.editing import Propagation
from dragoman.projects.files import ExportKind
from dragoman.projects.intake import adding
from dragoman.projects.intake.rereading import reads_as_stored
from dragoman.projects.intake.retagging import retagged
from dragoman.projects.project import create_project
from dragoman.text.tagged import Text
from tests.projects.jobs import Work, xliff


@pytest.fixture
def stored(library, tmp_path, monkeypatch):
    def store(name, content, sources, targets):
        original = read_bytes(name, content.encode())
        units = [Unit(str(at), Text.parse(it)) if isinstance(it, str) else it for at, it in enumerate(sources, 1)]
        work = Work(library, create_project(library, "job", Job("en", "de")), tmp_path)
        with monkeypatch.context() as patch:
            patch.setattr(adding, "dry_run", lambda *_: None)
            adding.add_original(library, work.project, replace(original, units=units))
        for at, target in enumerate(targets):
            if target:
                work.confirm(at, target, propagation=Propagation.NONE)
        return work

    return store


def read_again(work):
    notices = []
    document, original = adding.read_again(work.library, work.project, work.document, notify=notices.append)
    assert reads_as_stored(work.library, work.project, document, original)
    return notices


def test_a_unit_that_is_now_several_has_its_translation_divided(stored, library):
    lines = ["the file could not be opened", "the disk is full", "the name is too long"]
    target = "Datei nicht zu öffnen, Datenträger voll, Name ist zu lang"
    work = stored("a.txt", "\n\n".join(["Errors", *lines]), ["Errors", " ".join(lines)], ["Fehler", target])
    comments.add_comment(library, work.ids[1], "Three messages?")
    read_again(work)
    assert work.delivered == "Fehler\n\nDatei nicht zu öffnen,\n\nDatenträger voll,\n\nName ist zu lang"
    assert [(row.status, row.comments) for row in work.rows] == [("confirmed", 0), ("draft", 1), *[("draft", 0)] * 2]


def test_a_translation_is_divided_at_the_line_break_that_now_ends_a_unit(stored):
    work = stored("a.txt", "Name\n\nDate of birth", ["Name<1/>Date of birth"], ["Vor- und Nachname<1/>Geboren"])
    read_again(work)
    assert work.targets == ["Vor- und Nachname", "Geboren"]


def test_units_that_are_now_one_keep_their_segments(stored):
    work = stored("a.txt", "Open the lid and add oil. Wait.", ["Open the lid", "and add oil.", "Wait."], "ABC")
    read_again(work)
    assert (work.delivered, work.statuses) == ("A B C", ["confirmed"] * 3)


def test_where_the_file_sets_the_bounds_translations_are_joined(stored):
    work = stored("a.xlf", xliff(("", "Open it. Wait.", "")), ["Open it.", "Wait."], ["Öffnen.", "Warten."])
    read_again(work)
    assert work.targets == ["Öffnen. Warten."]


def test_text_that_is_now_a_tag_stays_confirmed_and_in_the_memory(stored):
    work = stored("a.html", "<p>From <img src=a> to <img src=b></p>", ["From %s to <1/>"], ["Bis <1/> ab %s"])
    read_again(work)
    assert (work.delivered, work.statuses) == ("<p>Bis <img src=b> ab <img src=a></p>", ["confirmed"])
    assert work.remembered == [("From <1/> to <2/>", "Bis <2/> ab <1/>")]


def test_a_unit_that_is_now_withheld_gives_its_translation_to_no_other(stored):
    sources = ["Total", "Total cost", "Yes", "Note", "Yes", "The hidden code of the part"]
    work = stored("a.txt", "Total cost\n\nNote\n\nYes\n\nThe end of it all", sources, "ABCDEF")
    notices = read_again(work)
    assert work.targets == ["B", "D", "E", ""]
    assert [notice[-2] for notice in notices if "has gone" in notice] == ["A", "C", "F"]


def test_text_that_was_decoded_wrongly_keeps_its_translation(stored):
    work = stored("a.txt", "Привет\n\nGröße der Datei", ["Ð¿Ñ€Ð¸Ð²ÐµÑ‚", "GrÃ¶ÃŸe der Datei"], ["Hallo", "Umfang"])
    read_again(work)
    assert (work.targets, work.statuses) == (["Hallo", "Umfang"], ["draft"] * 2)


def test_the_translators_correction_of_a_reviewed_target_stays(stored):
    content = xliff(("", "One", '<target state="signed-off">Ein</target>'))
    (unit,) = read_bytes("a.xlf", content.encode()).units
    work = stored("a.xlf", content, [replace(unit, address="earlier")], ["Eins"])
    read_again(work)
    assert work.targets == ["Eins"]


def test_an_update_tells_the_clients_changes_from_those_of_the_reading(stored):
    work = stored("a.html", "<p>Hello <img src=a>!</p>", ["Hello %s!"], ["Hallo %s!"])
    path = work.file("a.html", "<p>Hello <img src=a>!</p><p>Bye</p>")
    adding.update_file(work.library, work.project, work.document, path)
    assert (work.targets, work.statuses[0]) == (["Hallo <1/>!", ""], "confirmed")


@pytest.mark.parametrize(
    ("old", "new", "target", "fitted", "is_sure"),
    [
        ("Hi [[a b]], <1>go</1>", "Hi <1/>, <2>go</2>", "<1>Los</1>, [[a b]]", "<2>Los</2>, <1/>", True),
        ("%a% and %b%", "<1/> and <2/>", "%b% und %a%", "<2/> und <1/>", True),
        ("Save <1/> now", "Save 5% now", "Jetzt <1/> sparen", "Jetzt 5% sparen", True),
        ("Use <1>Big Red</1> here", "Use <1/> here", "Hier <1>Big Red</1> nehmen", "Hier <1/> nehmen", True),
        ("See Table 2", "See <1>Table 2</1>", "Siehe Tabelle 2", "Siehe Tabelle 2", False),
        ("Ask Acme today", "Ask <1>Acme</1> today", "Heute Acme fragen", "Heute <1>Acme</1> fragen", True),
        ("Mail %to% now", "Mail <1/> now", "An %an% senden", "An %an% senden", False),
        ("A <1>b</1> <2>c</2>", "A b <1>c</1>", "<2>C</2> <1>B</1>", "<1>C</1> B", True),
    ],
)
def test_a_translation_takes_the_new_tags(old, new, target, fitted, is_sure):
    result, sure = retagged(Text.parse(target), Text.parse(old), Text.parse(new))
    assert (str(result), sure) == (fitted, is_sure)


def test_a_draft_that_a_repeat_has_kept_is_no_other_reading(start, library):
    work = start(["Wait.", "Go.", "Wait."])
    work.confirm(0, "Warten.")
    work.confirm(0, "Moment.", propagation=Propagation.NONE)
    ids = work.ids
    assert work.delivered == "Moment.\n\nGo.\n\nWarten.\n"
    assert work.ids == ids


def test_a_file_that_is_now_refused_still_gives_up_its_translations(library, tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(JsonDialect, "refuse_if_unsafe", lambda _: None)
        both = '{"en": {"a": "Open the tin"}, "fr": {"a": "Ouvrir la boîte"}}'
        work = Work.start(library, tmp_path, both, file="a.json")
    work.confirm(0, "Dose öffnen")
    (refusal,) = export_project(library, work.project, tmp_path / "out").outcomes
    assert "export the project as XLIFF" in str(refusal)
    (path,) = export_project(library, work.project, tmp_path / "out", kind=ExportKind.XLIFF).outcomes
    assert "Dose öffnen" in path.read_text(encoding="utf-8")
