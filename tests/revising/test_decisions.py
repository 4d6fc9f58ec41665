"""Decisions on the changes that came with a file, and work that is carried through splits and merges."""

import pytest

from dragoman.projects.documents import remove_document
from dragoman.projects.edits import recutting
from dragoman.projects.intake.adding import add_file, update_file
from dragoman.projects.review.marking import add_mark
from dragoman.quality.mqm import CATEGORIES, MqmSeverity
from dragoman_messages.errors import DragomanError
from tests.revising.reviser import ME, spelt_targets
from tests.revising.test_bilingual import INCOMING, TRADOS, settle, tracked

BY_TOM_ALONE = TRADOS.replace("Una", "Tom")


@pytest.fixture
def work(start):
    return start(BY_TOM_ALONE, file="a.sdlxliff")


def update(work, name, content=BY_TOM_ALONE):
    update_file(work.library, work.project, work.document, work.file(name, content), force=True)


@pytest.mark.parametrize(("accept", "settled"), [(True, "jeden Monat gut"), (False, "oft")])
def test_a_replacement_is_one_decision_and_follows_a_version_of_another_name(work, accept, settled):
    settle(work, 1, 1, accept=accept)
    settle(work, 1, 0, accept=accept)
    update(work, "b.sdlxliff")
    assert work.targets[1] == f"Reinige es<1/> {settled}."
    assert spelt_targets(tracked(work))[1] == f"Reinige es<9> {settled}."


@pytest.mark.parametrize(
    ("typed", "left"),
    [("täglich", "täglich"), ("jeden Tag gut", "jeden Tag gut"), ("jeden Monat gut aus", "oft aus"), ("jeden", "oft")],
)
def test_rejecting_a_replacement_keeps_what_was_typed_over_it(work, typed, left):
    work.type(1, f"Reinige es<1/> {typed}.")
    settle(work, 1, 0, accept=False)
    assert work.targets[1] == f"Reinige es<1/> {left}."
    assert spelt_targets(tracked(work), ME.name)[1] == "Reinige es<9> oft."


def test_decisions_go_where_the_files_target_comes_back(work):
    settle(work, 1, 0, accept=False)
    recutting.merge(work.library, work.ids[0])
    update(work, "a.sdlxliff")
    assert spelt_targets(tracked(work))[1] == INCOMING
    settle(work, 1, 0, accept=False)
    remove_document(work.library, work.document)
    add_file(work.library, work.project, work.file("a.sdlxliff", BY_TOM_ALONE))
    assert spelt_targets(tracked(work))[1] == INCOMING


def test_a_split_keeps_an_edited_targets_tags_and_gives_each_part_its_marks(work):
    work.type(0, "Drück <1>Start</1> und warte.")
    for wording, start in (("Press", 0), ("wait", 16)):
        category, severity = CATEGORIES["untranslated"], MqmSeverity.MAJOR
        add_mark(work.library, work.ids[0], category, severity, "", wording=wording, start=start, in_source=True)
    recutting.split(work.library, work.ids[0], len("Press "))
    assert work.targets[:2] == ["Drück <1>Start</1> und warte.", ""]
    assert [[mark.wording for mark in row.marks if mark.span_in(row.source.plain)] for row in work.rows[:2]] == [
        ["Press"],
        ["wait"],
    ]
    assert spelt_targets(tracked(work))[0] == "[-Drücke-][+Drück+] <8>Start</> und warte."
    assert 'und warte.</mrk><mrk mtype="seg" mid="1_x0020_b"/> <mrk' in work.delivered
    recutting.merge(work.library, work.ids[1])
    assert 'und warte.</mrk> <mrk mtype="seg" mid="1_x0020_b">Reinige' in work.delivered


def test_a_split_before_a_rejected_tag_is_refused(start):
    content = BY_TOM_ALONE.replace('es<x id="9"/>', "es").replace(">oft<", '><x id="9"/>oft<')
    work = start(content, file="a.sdlxliff")
    settle(work, 1, 0, accept=False)
    with pytest.raises(DragomanError, match="only after that tag"):
        recutting.split(work.library, work.ids[1], len("Clean "))
    recutting.split(work.library, work.ids[1], len("Clean it well "))
    assert spelt_targets(tracked(work))[1] == "Reinige es <9>oft."


def test_a_merge_keeps_tags_that_only_the_translation_has(start):
    work = start(TRADOS.replace("und warte", 'und <g id="5">warte</g>'), file="a.sdlxliff")
    work.type(0, "Drück <1>Start</1> und <2>warte</2>.")
    recutting.merge(work.library, work.ids[0])
    assert work.targets[0] == "Drück <1>Start</1> und <3>warte</3>. Reinige es<2/> jeden Monat gut."
    assert spelt_targets(tracked(work))[0] == f"[-Drücke-][+Drück+] <8>Start</> und <5>warte</>. {INCOMING}"
