import os
import signal
import subprocess
import sys
from dataclasses import replace

import pytest

from dragoman.formats.units import Origin, Status
from dragoman.gui.editor import session
from dragoman.gui.language import sentence
from dragoman.library.backups import back_up
from dragoman.pipeline.job import EngineChoice, Job, Policy
from dragoman.projects.drafts.pretranslation import pretranslate
from dragoman.projects.edits import editing
from dragoman.projects.edits.comments import comments_on
from dragoman.projects.edits.split_merge import merge_with_next
from dragoman.projects.history import history_of
from dragoman.projects.project import save_project
from dragoman_messages.errors import DragomanError
from dragoman_messages.message import Message, verbatim
from tests.projects.jobs import Work, xliff
from tests.support import ROOT


@pytest.mark.parametrize("keys", [["Down"], ["Ctrl+F8"], ["Ctrl+W"], ["Ctrl+Q"], ["Ctrl+E"]])
def test_typing_is_saved_at_once_by_whatever_comes_next(me, keys):
    work = me.open(["One.", "Two."])
    me.type("Eins")
    me.press(*keys)
    assert work.targets == ["Eins", ""]


def test_a_kill_while_typing_loses_under_a_second(me):
    work = Work.start(me.library, me.folder, ["One."])
    command = [sys.executable, "-m", "tests.gui.typist", str(work.project.id)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, cwd=ROOT) as typist:
        # It types ten letters a second, never pausing, and counts them aloud.
        typed = next(count for count in map(int, typist.stdout) if count >= 25)
        typist.kill()
    assert len(work.targets[0]) >= typed - 10
    assert me.library.connection.execute("PRAGMA integrity_check").fetchone() == ("ok",)


def test_a_deleted_translation_stays_deleted_and_work_resumes_where_it_stopped(me):
    work = me.open(xliff(("", "One", "<target>Eins</target>"), ("", "Two", "<target>Zwei</target>")), file="a.xlf")
    me.press("Down", "Ctrl+A", "Del", "Ctrl+W")
    me.window.open_project(work.project.id)
    assert (me.grid.at, me.shown) == (1, "")
    assert "Zwei" not in work.delivered


def test_typing_in_a_filtered_grid_goes_to_the_row_that_is_shown(me):
    work = me.open(["Pump.", "Hose.", "Another pump.", "Another hose."])
    me.press("Ctrl+F")
    me.type("hose")
    me.press("Return")
    me.until(lambda: me.grid.target.hasFocus())
    me.type("Noch ein Schlauch.")
    me.press("Up")
    me.type("Schlauch.")
    me.press("Esc")
    assert work.targets == ["", "Schlauch.", "", "Noch ein Schlauch."]
    assert me.grid.at == 1


def test_drafts_fill_in_around_unsaved_typing_and_never_over_it(me):
    work = me.open(["One.", "Two."], job=Job("en", "de", EngineChoice.COPY))
    me.type("Ei")
    pretranslate(me.library, work.project)
    me.bench.session.catch_up()
    me.type("ns")
    assert (me.shown, me.grid.segments.row_at(1).target.plain) == ("Eins", "Two.")
    me.press("Down")
    assert [(row.target.plain, row.origin) for row in work.rows] == [("Eins", Origin.PERSON), ("Two.", Origin.COPY)]


def test_typing_that_cannot_be_saved_stays_and_keeps_the_window_open(me):
    def full(*_, **__):
        raise DragomanError(verbatim("the disk is full"))

    work = me.open(["One.", "Two."])
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(session, "save_typing", full)
        me.type("Eins")
        me.press("Down", "Up", "Ctrl+Q")
        assert (me.window.isVisible(), me.shown) == (True, "Eins")
        assert "not saved yet" in me.message
        me.press("Ctrl+Shift+S")
        assert work.targets == ["", ""], "the late save would replace the copy"
        assert me.window.open_project(work.project.id) is None
    me.until(lambda: work.targets[0] == "Eins")


def test_typing_in_a_segment_that_another_program_locks_is_quoted(me):
    work = me.open(["One."])
    me.type("Eins")
    work.do(editing.lock)
    me.until(lambda: "You had typed: Eins" in me.message)
    assert work.statuses == [Status.LOCKED]


def type_slowly(me, *pieces):
    for piece in pieces:
        me.type(piece)
        me.until(lambda: me.work.targets[me.grid.at] == me.shown)


def test_typing_that_is_saved_many_times_is_one_step_and_no_history(me):
    work = me.open(["One.", "Two."])
    type_slowly(me, "Ei", "n", "s")
    assert not history_of(me.library, work.ids[0])
    me.press("Ctrl+Z")
    assert (me.shown, work.targets[0]) == ("", "")
    type_slowly(me, "Ei", "ns")
    me.press("Down", "Ctrl+Z")
    assert work.targets == ["", ""]


def test_undoing_typing_takes_back_nothing_else(me):
    work = me.open(["One.", "Two."])
    type_slowly(me, "Eins")
    work.confirm(1, "Zwei.")
    me.press("Ctrl+Z")
    assert work.targets == ["", "Zwei."]
    type_slowly(me, "Eins")
    me.press("Ctrl+=", "End")
    type_slowly(me, " mehr")
    me.press("Ctrl+Z")
    assert (me.shown, work.targets[0]) == ("Eins", "Eins")


def test_a_comment_whose_segment_has_gone_is_quoted_and_holds_up_no_other(me):
    work = me.open(["Open it. Close it."])
    me.press("Down", "Ctrl+M")
    me.type("Which one?")
    merge_with_next(me.library, work.ids[0])
    me.until(lambda: "You had typed: Which one?" in me.message)
    me.press("Ctrl+M")
    me.type("Both?")
    me.press("Return")
    assert [comment.text for comment in comments_on(me.library, work.ids[0])] == ["Both?"]


def test_a_policy_that_another_program_changes_stops_the_drafting(me):
    work = me.open(["One."], job=Job("en", "de", EngineChoice.PSEUDO))
    me.bench.project.start_drafting([])
    (job,) = me.window.background.running
    save_project(me.library, replace(work.project, job=replace(work.project.job, policy=Policy.NO_MACHINE)))
    me.bench.session.catch_up()
    assert job.is_stopping


def test_a_job_can_be_stopped_and_one_that_dies_is_a_message(me):
    me.open([f"Line {number}." for number in range(3000)], job=Job("en", "de", EngineChoice.PSEUDO))
    me.press("F5", "Return", "Ctrl+.")
    me.rest()
    assert "" in me.work.targets
    me.press("F5", "Return")
    os.kill(me.window.background.running[0].worker.pid, signal.SIGTERM)
    me.until(lambda: "stopped unexpectedly" in me.message)
    me.press("F5", "Return")
    me.type("Mine")
    me.rest()
    assert "" not in me.work.targets
    assert me.work.targets[0] == "Mine"


def test_a_file_that_cannot_be_read_is_a_message_and_leaves_no_project(me):
    (path := me.folder / "broken.docx").write_bytes(b"PK\3\4 and no more")
    me.drop(path)
    me.until(lambda: "broken.docx" in me.message)
    me.dialog.source.choose("en")
    me.type("German")
    me.click("Start")
    me.rest()
    assert "broken.docx" in me.message
    assert me.library.connection.execute("SELECT count(*) FROM projects").fetchone() == (0,)


@pytest.mark.parametrize(
    ("message", "shown"),
    [
        (Message("operations.target-detected", language="German"), "The translations look like German."),
        (Message("system.disk-full").about("a.docx"), "a.docx: the disk is full."),
        ("run it with --force", "Run it with --force."),
    ],
)
def test_a_message_is_a_sentence_in_the_windows_own_wording(message, shown):
    assert sentence(message) == shown


def test_a_damaged_library_is_a_message_and_is_restored_in_the_window(me, home):
    Work.start(me.library, me.folder, ["One."])
    back_up(me.library)
    me.rest()
    me.library.close()
    me.window.background.close()
    (home / "library.sqlite").write_bytes(b"not a database" * 1000)
    me.window.start.refresh()
    me.until(lambda: "is damaged; bring back a backup under Library > Backups" in me.message)
    me.command("backups")
    me.click("Restore…")
    me.click("Restore")
    me.until(lambda: me.window.start.entries)
