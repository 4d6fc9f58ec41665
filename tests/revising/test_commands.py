"""A revision, and comparing its states, on the command line."""

from dragoman.operations import revising
from dragoman.projects.edits.split_merge import split_segment
from dragoman.projects.review import states
from tests.revising.reviser import spelt_targets
from tests.revising.test_bilingual import TRADOS
from tests.support import json_lines


def test_a_revision_from_the_changes_that_came_to_the_report(start, dragoman, tmp_path):
    work = start(TRADOS, file="a.sdlxliff")
    second = work.ids[1]
    (left,) = json_lines(dragoman("project", "changes", "job", "--accept", f"{second}.1", "--json").stdout)
    time = "2019-05-04T20:51:15+00:00"
    assert list(left.values()) == [f"{second}.2", second, "insertion", "Una", time, "jeden Monat gut"]
    work.confirm(2, "Viel <b>Freude</b>.")
    dragoman("project", "export", "job", "--tracked", "-o", tmp_path / "out.sdlxliff", expect=None)
    wanted = ["Reinige es<9> [+jeden Monat gut+].", "Viel [-Spaß-][+<b>Freude</b>+]."]
    assert spelt_targets((tmp_path / "out.sdlxliff").read_bytes())[1:] == wanted
    work.type(2, "Später.")
    dragoman("project", "compare", "job", "received", "delivery 1", "-o", tmp_path / "changes.html")
    assert "Viel <del>Spaß</del><ins>&lt;b&gt;Freude&lt;/b&gt;</ins>." in (tmp_path / "changes.html").read_text("utf-8")


def test_any_two_states_are_compared(start, context):
    work = start(["Open the valve and wait.", "Stop."])

    def compared(*names):
        found = revising.compare_states(context, work.project, *names)
        return [tuple(each.record().values())[1:] for each in found.differences]

    work.stand(["Öffne das Ventil und warte.", "Halt."])
    work.confirm(1, "Stopp.")
    revising.keep_state(context, work.project, "Monday")
    for _ in range(2):
        states.keep_delivered_state(work.library, work.project)
    split_segment(work.library, work.ids[0], len("Open the valve "))
    names = [state.name for state in states.list_states(work.library, work.project)]
    assert names == ["received", "drafted", "Monday", "delivery 1", "now"]
    assert compared("monday", "delivery 1") == []
    assert compared("received", "Monday")[1] == ("2", "Stop.", "Stop.", "", "Stopp.")
    assert [each[:3] for each in compared("Monday", "now")] == [
        ("1", "Open the valve and wait.", "Open the valve"),
        ("1a", "", "and wait."),
    ]
    assert compared("drafted", "now")[-1] == ("2", "Stop.", "Stop.", "Halt.", "Stopp.")


def test_a_trados_segment_is_split_by_command(start, dragoman):
    work = start(TRADOS, file="a.sdlxliff")
    assert "and wait." in dragoman("project", "split", "job", work.ids[0], "and").stdout
    assert work.sources[:2] == ["Press <1>Start</1>", "and wait."]
