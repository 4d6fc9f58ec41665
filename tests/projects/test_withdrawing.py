"""A wording that the translator has taken back is gone from the memory and from the repeats."""

import pytest

from dragoman.pipeline.job import EngineChoice, Job
from dragoman.pipeline.pseudo import pseudo
from dragoman.projects.documents import remove_document
from dragoman.projects.drafts.pretranslation import pretranslate
from dragoman.projects.edits import editing
from dragoman.projects.edits.editing import Propagation
from dragoman.projects.edits.replacing import replace_all
from dragoman.projects.edits.split_merge import merge_with_next, split_segment
from dragoman.projects.filtering import Search
from dragoman.projects.intake.adding import add_file, update_file
from dragoman.projects.intake.attaching import attach_memory_file
from dragoman.projects.purging import remove_project
from dragoman.projects.resources import attached_memories
from dragoman.projects.steps import redo, undo
from dragoman.text.tagged import Text

MEMORY_ONLY = Job("en", "de", EngineChoice.NONE)
OPEN, WAIT, AUF = "Open the door now.", "Wait here.", "Tür jetzt auf."
WITHDRAWALS = {
    "type": lambda work: work.type(0, "Tor jetzt öffnen."),
    "clear": lambda work: work.do(editing.clear_targets, 0),
    "copy source": lambda work: work.do(editing.copy_source, 0),
    "unconfirm": lambda work: work.do(editing.unconfirm, 0),
    "replace": lambda work: replace_all(work.library, work.project.id, Search("Tür"), "Tor", work.ids[:1]),
    "split": lambda work: split_segment(work.library, work.ids[0], 9),
    "merge": lambda work: merge_with_next(work.library, work.ids[0]),
}


@pytest.mark.parametrize("action", WITHDRAWALS)
def test_whatever_changes_a_confirmed_segment_withdraws_its_wording(start, library, action):
    work = start([f"{OPEN} {WAIT}", OPEN], job=MEMORY_ONLY)
    work.confirm(0, AUF)
    WITHDRAWALS[action](work)
    assert (work.remembered, work.targets[-1]) == ([], "")
    undo(library, work.project.id)
    assert (work.remembered, work.targets[-1]) == ([(OPEN, AUF)], AUF)
    redo(library, work.project.id)
    pretranslate(library, work.project)
    assert (work.targets[-1], "confirmed" in work.statuses) == ("", False)


def test_a_segment_that_is_merged_away_leaves_the_memory(start, library):
    work = start([f"{WAIT} {OPEN}"])
    work.confirm(1, AUF)
    merge_with_next(library, work.ids[0])
    assert work.remembered == []
    undo(library, work.project.id)
    assert work.remembered == [(OPEN, AUF)]


def test_repeats_fall_back_on_the_translation_that_still_stands(start):
    work = start([OPEN, WAIT, OPEN, "Go.", OPEN])
    work.confirm(0, AUF)
    work.confirm(2, "Tor auf.")
    work.do(editing.clear_targets, 2)
    assert work.targets[::2] == [AUF, "", AUF]


def test_repeats_keep_their_wording_when_its_segment_is_made_an_exception(start):
    work = start([OPEN, WAIT, OPEN])
    work.confirm(0, AUF)
    work.type(0, "")
    work.type(0, "Tor auf.")
    work.confirm(0, propagation=Propagation.NONE)
    assert work.targets[::2] == ["Tor auf.", AUF]


def test_a_match_that_the_project_gave_itself_goes_with_its_wording(start, library):
    work = start([OPEN], job=MEMORY_ONLY)
    work.confirm(0, AUF)
    add_file(library, work.project, work.file("b.txt", [OPEN]))
    pretranslate(library, work.project)
    assert work.statuses == ["confirmed", "confirmed"]
    work.confirm(0, "Tor auf.")
    assert work.targets == ["Tor auf.", "Tor auf."]


def test_a_twin_that_a_new_version_dropped_does_not_bring_the_old_wording_back(start, library):
    work = start([OPEN, WAIT, OPEN, "Go on."], job=MEMORY_ONLY)
    work.confirm(0, AUF)
    work.confirm(2)
    update_file(library, work.project, work.document, work.file("a.txt", [OPEN, WAIT, "Go on."]))
    work.confirm(0, "Tor auf.")
    add_file(library, work.project, work.file("b.txt", [WAIT, OPEN, "Go on."]))
    pretranslate(library, work.project)
    assert (work.targets[4], work.remembered) == ("Tor auf.", [(OPEN, "Tor auf.")])


@pytest.mark.parametrize("way", ["remove", "update"])
def test_repeats_keep_a_translation_that_leaves_with_its_document_until_it_is_corrected(start, library, way):
    work = start(["Go on.", OPEN])
    add_file(library, work.project, work.file("b.txt", [WAIT, OPEN]))
    work.confirm(1, AUF)
    if way == "remove":
        remove_document(library, work.document)
    else:
        update_file(library, work.project, work.document, work.file("a.txt", ["Go on."]))
    assert (work.targets[-1], work.remembered) == (AUF, [(OPEN, AUF)])
    work.confirm(-1, "Tor auf.")
    assert work.remembered == [(OPEN, "Tor auf.")]


def test_the_entry_of_a_finished_job_comes_back_when_its_replacement_is_withdrawn(start, library):
    first = start([OPEN], client="Acme")
    first.confirm(0, AUF)
    memory_id = attached_memories(library, first.project.id)[0].id
    remove_project(library, first.project)
    second = start([OPEN], name="next", memory_id=memory_id, job=MEMORY_ONLY)
    second.confirm(0, "Tor auf.")
    assert second.remembered == [(OPEN, "Tor auf.")]
    second.do(editing.clear_targets)
    pretranslate(library, second.project)
    assert second.targets == [AUF]
    second.do(editing.clear_targets)
    pretranslate(library, second.project)
    assert second.statuses == ["draft"], "a context match that a person has cleared is not confirmed for them"


def test_a_draft_that_repeats_had_kept_stays_away_once_it_is_overruled(start, library):
    work = start([OPEN])
    add_file(library, work.project, work.file("b.txt", [OPEN, WAIT, OPEN]))
    work.confirm(0, AUF)
    remove_document(library, work.document)
    work.confirm(0, "Tor jetzt öffnen.")
    work.do(editing.clear_targets, 0)
    assert work.targets == ["", "", ""]
    undo(library, work.project.id)
    undo(library, work.project.id)
    assert work.targets == [AUF, "", AUF]


@pytest.fixture
def torques(start, library):
    work = start(["Tighten to 25 Nm. Wait here.", "Tighten to 30 Nm.", "Tighten to 35 Nm."], job=MEMORY_ONLY)
    work.confirm(0, "Tür auf 25 Nm anziehen.")
    pretranslate(library, work.project)
    assert work.targets[2:] == ["Tür auf 30 Nm anziehen.", "Tür auf 35 Nm anziehen."]
    return work


@pytest.mark.parametrize("action", WITHDRAWALS)
def test_a_draft_with_other_numbers_loses_a_withdrawn_wording(torques, library, action):
    before = torques.targets
    WITHDRAWALS[action](torques)
    assert torques.targets[-2:] == ["", ""]
    undo(library, torques.project.id)
    assert torques.targets == before


@pytest.mark.parametrize("typed_first", [False, True])
def test_a_draft_with_other_numbers_follows_a_correction(torques, typed_first):
    torques.type(3, "Meine 35 Nm.")
    if typed_first:
        torques.type(0, "Mit 25 Nm")
    torques.confirm(0, "Mit 25 Nm festziehen.")
    assert (torques.targets[2:], torques.statuses[2]) == (["Mit 30 Nm festziehen.", "Meine 35 Nm."], "draft")


def test_a_draft_with_other_numbers_keeps_a_wording_that_still_stands(torques):
    torques.confirm(2)
    torques.do(editing.clear_targets, 0)
    assert torques.targets[3] == "Tür auf 35 Nm anziehen."


def test_pseudo_text_never_enters_the_memory(start, library):
    work = start([OPEN, "A", WAIT, OPEN], job=Job("en", "de", EngineChoice.PSEUDO))
    pretranslate(library, work.project)
    work.type(2, f"{work.targets[2]} Bitte.")
    work.do(editing.confirm_segments)
    undo(library, work.project.id)
    redo(library, work.project.id)
    assert (set(work.statuses), work.remembered) == ({"confirmed"}, [])
    work.confirm(0, AUF)
    assert work.remembered == [(OPEN, AUF)]


def test_pseudo_text_in_a_file_is_no_match(start, library):
    work, trial = start([OPEN], job=MEMORY_ONLY), pseudo(Text(OPEN)).plain
    attach_memory_file(library, work.project, work.file("old.csv", f"en,de\n{OPEN},{trial}\n"))
    pretranslate(library, work.project)
    assert work.targets == [""]
