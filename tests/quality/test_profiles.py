"""A client's profile of checks."""

from dataclasses import replace
from functools import partial

import pytest

from dragoman.formats.units import Origin, Status
from dragoman.library.backups import back_up, backup_files
from dragoman.library.database import Library
from dragoman.library.preferences import read_settings
from dragoman.library.user_data_table import return_to_settings
from dragoman.pipeline.job import EngineChoice, Job
from dragoman.projects import purging, steps
from dragoman.projects.checks import checking
from dragoman.projects.checks.profiles import change_profile, read_profile
from dragoman.projects.delivery.problems import problems
from dragoman.projects.drafts.pretranslation import pretranslate
from dragoman.projects.filtering import Filter, segment_ids
from dragoman.projects.project import save_project
from dragoman.projects.resources import attached_memories
from dragoman.quality.findings import Finding, Severity
from dragoman.quality.profiles import CheckLevel
from dragoman.quality.verdict import Verdict
from dragoman_messages.errors import DragomanError
from tests.projects.jobs import Work
from tests.support import json_lines

OFF, ERROR = CheckLevel.OFF, CheckLevel.ERROR
PAIRS = {"Add 5 kg of salt.": "Gib 50 kg Salz dazu.", "The pump is running.": "Die Pumpe  läuft."}


@pytest.fixture(autouse=True)
def no_risk_model(monkeypatch, tmp_path):
    monkeypatch.setenv("DRAGOMAN_MODELS", str(tmp_path / "models"))


@pytest.fixture
def library():
    with Library() as opened:
        yield opened


@pytest.fixture
def start(library, tmp_path):
    def start(name="job", **options):
        work = Work.start(library, tmp_path, list(PAIRS), name=name, **options)
        for at, target in enumerate(PAIRS.values()):
            work.type(at, target)
        checking.check_segments(library, work.project, work.ids)
        return work

    return start


def flags(work):
    filtered = segment_ids(work.library, work.project.id, Filter(flagged=True))
    assert filtered == [row.id for row in work.rows if row.flagged]
    assert filtered == [row.id for row in work.rows if Verdict(row.findings).flagged]
    return [row.flagged for row in work.rows]


def test_it_holds_for_the_clients_present_and_later_projects_and_no_others(start, library):
    one, two, other, nobodys = start("1", client="Acme"), start("2", client="Acme"), start("3", client="Bolt"), start()
    change_profile(library, one.project, {"numbers": OFF, "spacing": ERROR})
    assert flags(one) == flags(two) == flags(start("4", client="ACME")) == [False, True]
    assert flags(other) == flags(nobodys) == [True, False]
    assert problems(library, two.project).faulty == two.ids[1:]
    save_project(library, replace(other.project, client="acme"))
    assert flags(other) == [False, True]


def test_a_project_with_no_client_has_its_own(start, library):
    one, other = start("1"), start("2")
    change_profile(library, one.project, {"numbers": CheckLevel.NOTE})
    assert (flags(one), flags(other)) == ([False, False], [True, False])
    assert problems(library, one.project).is_fit_to_deliver


@pytest.mark.parametrize("code", ["risk.high", "match.unmet"])
def test_what_a_model_found_comes_back_when_its_check_is_on_again(start, library, code):
    work, check = start(client="Acme"), code.partition(".")[0]
    doubt = Finding(code, Severity.WARNING, "Doubtful", from_drafting=check == "match")
    checking.record_verdicts(library, work.project.id, [(work.rows[1], Verdict((doubt,), 0.9))])
    change_profile(library, "Acme", {check: OFF})
    checking.check_segments(library, work.project, work.ids)
    assert flags(work) == [True, False]
    change_profile(library, "Acme", {}, reset=True)
    assert (flags(work), doubt in work.rows[1].findings) == ([True, True], True)


def test_undo_brings_back_no_flag_of_an_earlier_profile(start, library):
    work = start()
    work.type(0, "Anders.")
    change_profile(library, work.project, {"numbers": OFF})
    steps.undo(library, work.project.id)
    assert (work.targets[0], flags(work)) == ("Gib 50 kg Salz dazu.", [False, False])


def test_it_decides_which_drafts_are_flagged_and_which_context_matches_are_confirmed(start, library, tmp_path):
    earlier = start(client="Acme")
    earlier.confirm(0)
    earlier.confirm(1)
    change_profile(library, "Acme", {"spacing": ERROR, "numbers": OFF})
    options = {"memory_id": attached_memories(library, earlier.project.id)[0].id, "client": "Acme"}
    work = Work.start(library, tmp_path, list(PAIRS), name="new", job=Job("en", "de", EngineChoice.NONE), **options)
    drafted = pretranslate(library, work.project)
    assert (drafted.origins[Origin.MEMORY], drafted.flagged, flags(work)) == (2, 1, [False, True])
    assert work.statuses == [Status.CONFIRMED, Status.DRAFT]


def test_what_cannot_be_dismissed_cannot_be_turned_off_or_down(start, library):
    change = partial(change_profile, library, start().project)
    for check in ("empty", "pseudo", "file"):
        for level in (OFF, CheckLevel.NOTE):
            with pytest.raises(DragomanError, match="always on"):
                change({"quotes": OFF, check: level})
    assert change({}).levels == {}


@pytest.mark.parametrize("is_all_that_is_left", [False, True])
def test_it_goes_with_a_purge_of_the_client_from_the_backups_too(start, library, is_all_that_is_left):
    start(client="Zebulon"), start("other", client="Bolt")
    for client in ("Zebulon", "Bolt"):
        change_profile(library, client, {"quotes": OFF})
    back_up(library)
    if is_all_that_is_left:
        purging.purge(library, purging.plan_project_purge(library, "job"))
    purging.purge(library, purging.plan_client_purge(library, "zebulon"))
    for path in (library.path, *backup_files(library.folder)):
        assert b"zebulon" not in path.read_bytes().lower()
        assert b"check profile.bolt" in path.read_bytes()
    assert read_profile(library, "Bolt").levels == {"quotes": OFF}


def test_going_back_to_an_earlier_release_puts_no_clients_name_into_the_settings(start, library):
    change_profile(library, start(client="Zebulon").project, {"quotes": OFF})
    return_to_settings(library.connection)
    assert "zebulon" not in str(read_settings())


def test_the_command_sets_it_and_both_checks_heed_it(start, dragoman):
    start(client="Acme")
    shown = dragoman("quality", "profile", "job", "numbers=off", "Spacing=Note").stdout
    assert [line.split()[:2] for line in shown.splitlines() if " off " in line] == [["numbers", "off"]]
    segments = json_lines(dragoman("quality", "check", "job", "--json").stdout)
    found = [(it["check"], it["severity"]) for each in segments for it in each["findings"]]
    assert found == [("spacing", "note")]
    dragoman("project", "check", "job")
    dragoman("quality", "profile", "--client", "acme", "--reset")
    dragoman("project", "check", "job", expect=3)
    assert "no check 'quote'" in dragoman("quality", "profile", "job", "quote=off", expect=1).stderr
    assert "CHECK=LEVEL" in dragoman("quality", "profile", "job", "quotes", expect=2).stderr
    assert "no client" in dragoman("quality", "profile", "--client", "Acne", "quotes=off", expect=1).stderr
