import pytest

import dragoman as api
from dragoman.formats.units import Status
from dragoman.projects.corrected_sources import parse_with_tags, source_in_file
from dragoman.projects.edits import editing
from dragoman.projects.edits.source_correction import correct_source
from dragoman.projects.edits.split_merge import merge_with_next, split_segment
from dragoman.projects.edits.undoing import redo_step, undo_step
from dragoman.projects.intake.adding import update_file
from dragoman.projects.project import find_languages
from dragoman.projects.steps import redo, undo
from dragoman_messages.errors import DragomanError
from tests.projects.jobs import Work, xliff

SLIP, RIGHT = "Open teh vlave.", "Open the valve."


def correct(work, at, typed):
    row = work.rows[at]
    return correct_source(work.library, row.id, typed and parse_with_tags(typed, row.source))


def test_the_memory_gets_the_corrected_source_and_undo_takes_all_back(start):
    work = start([SLIP, "Wait.", SLIP])
    work.confirm(0, "Ventil öffnen.")
    before = work.rows
    correct(work, 2, RIGHT)
    assert work.sources == [RIGHT, "Wait.", RIGHT]
    assert (work.targets, work.statuses[0]) == (["Ventil öffnen.", "", "Ventil öffnen."], Status.DRAFT)
    assert work.remembered == []
    undo(work.library, work.project.id)
    assert (work.rows, work.remembered) == (before, [(SLIP, "Ventil öffnen.")])
    redo(work.library, work.project.id)
    work.confirm(0, "Das Ventil öffnen.")
    assert (work.remembered, work.targets[2]) == ([(RIGHT, "Das Ventil öffnen.")], "Das Ventil öffnen.")
    assert work.delivered == "Das Ventil öffnen.\n\nWait.\n\nDas Ventil öffnen.\n"


def test_it_becomes_a_repeat_of_the_right_sentence_and_can_part_from_it_again(start):
    work = start([RIGHT, SLIP, SLIP])
    work.confirm(0, "Ventil öffnen.")
    work.do(editing.lock, 2)
    correct(work, 1, RIGHT)
    assert (work.sources, work.rows[1].repeat) == ([RIGHT, RIGHT, SLIP], work.rows[0].repeat)
    correct(work, 1, None)
    assert (work.sources, work.statuses[0]) == ([RIGHT, SLIP, SLIP], Status.CONFIRMED)


def test_a_bilingual_files_source_goes_back_as_it_came(start):
    source = 'Open <g id="1">teh</g> vlave.'
    work = start(xliff(("", source, "")), file="a.xlf")
    correct(work, 0, "Please open <1>the</1> valve.")
    work.confirm(0, "<1>Das</1> Ventil öffnen.")
    assert f"<source>{source}</source>" in work.delivered
    assert '<g id="1">Das</g> Ventil öffnen.' in work.delivered
    assert work.sources == ["Please open <1>the</1> valve."]


@pytest.mark.parametrize(
    "typed", ["Open the %s.", "Open <1>the</1> valve.", "Open </1>the<1> %s.", "<1>a</1>\n%s", " "]
)
def test_what_the_translation_must_carry_over_cannot_be_changed(start, typed):
    work = start(xliff(("", 'Open <g id="1">teh</g> %s.', "")), file="a.xlf")
    with pytest.raises(DragomanError, match=r"Only the words|empty"):
        correct(work, 0, typed)


def test_splitting_and_merging_keep_the_corrections(start):
    work = start("<p>Opn <b>teh</b> vlave and wiat. Then clse it.</p>", file="a.html")
    correct(work, 0, "Now open <1>the</1> valve and wait.")
    correct(work, 1, "Then close it.")
    split_segment(work.library, work.ids[0], len("Now open the valve "))
    assert work.sources == ["Now open <1>the</1> valve", "and wait.", "Then close it."]
    assert [source_in_file(work.library, row).plain for row in work.rows[:2]] == ["Opn teh vlave", "and wiat."]
    merge_with_next(work.library, work.ids[1])
    merge_with_next(work.library, work.ids[0])
    assert work.sources == ["Now open <1>the</1> valve and wait. Then close it."]
    work.confirm(0, "<1>Das</1> Ventil öffnen.")
    assert "<p><b>Das</b> Ventil öffnen.</p>" in work.delivered


@pytest.mark.parametrize("sent", [SLIP, RIGHT, f"Look first. {SLIP}"])
def test_a_new_version_keeps_the_work_whether_or_not_the_client_has_corrected_it_too(start, sent):
    work = start(["The first step is easy.", SLIP, "The last step is hard."])
    correct(work, 1, RIGHT)
    work.confirm(1, "Ventil öffnen.")
    new = work.file("a.txt", ["New.", "The first step is easy.", sent, "The last step is hard."])
    assert update_file(work.library, work.project, work.document, new).changed == 0
    assert (work.sources[-2], work.statuses[-2]) == (RIGHT, Status.CONFIRMED)
    assert work.remembered == [(RIGHT, "Ventil öffnen.")]
    assert "Ventil öffnen.\n\nThe last" in work.delivered


def test_a_new_version_that_says_something_else_is_not_given_the_correction(start):
    work = start(["The first step is easy.", SLIP])
    correct(work, 1, RIGHT)
    work.confirm(1, "Ventil öffnen.")
    update_file(work.library, work.project, work.document, work.file("a.txt", [work.sources[0], "Shut teh vlave."]))
    assert (work.sources[1], work.targets[1]) == ("Shut teh vlave.", "")


def test_the_command_corrects_and_restores(start, dragoman):
    work = start([SLIP])
    assert dragoman("project", "correct-source", "job", work.ids[0], RIGHT).stdout == "1 segment changed\n"
    assert work.sources == [RIGHT]
    dragoman("project", "correct-source", "job", work.ids[0], "--restore")
    assert work.sources == [SLIP]


def test_a_correction_reaches_every_language_however_it_is_cut_and_so_does_its_undo(library, tmp_path):
    (path := tmp_path / "a.html").write_text("<p>Opn <b>it</b>, then clse it. Wait.</p><p>Stop.</p>")
    api.create_project("job", path, source="en", to=["de", "fr", "it", "es"])
    german, *others = works = [Work(library, each, tmp_path) for each in find_languages(library, "job")]
    french, italian, spanish = others
    french.confirm(0, "Ouvrez<1>-le</1>.")
    split_segment(library, italian.ids[0], len("Opn it, "))
    merge_with_next(library, spanish.ids[0])
    before = [work.sources for work in works]
    right = "Open <1>it</1>, then close it."
    correct_source(library, german.ids[0], german.rows[0].parse(right))
    after = [work.sources for work in works]
    assert [each[:-1] for each in after[1:]] == [
        [right, "Wait."],
        ["Open <1>it</1>,", "then close it.", "Wait."],
        [f"{right} Wait."],
    ]
    assert (french.statuses[0], french.remembered) == ("draft", [])
    undo_step(library, german.project.id)
    assert [work.sources for work in works] == before
    redo_step(library, german.project.id)
    assert [work.sources for work in works] == after
    correct_source(library, italian.ids[1], None)
    assert german.sources[0] == "Open <1>it</1>, then clse it."
