"""Backups whatever the clock says, what they hold, the room they take, and the way back to an earlier release."""

import json
import random
import sqlite3
from contextlib import closing
from datetime import datetime, timedelta

import pytest

from dragoman.library import backups
from dragoman.library.database import FILE_NAME, Library
from dragoman.library.policies import Policy, glossary_policy
from dragoman.library.preferences import read_settings
from dragoman.library.user_data import LAST_SEGMENT, PRICE
from dragoman.memory.store import browse, create_memory, list_memories, read_entries
from dragoman.projects import steps
from dragoman.projects.checks.sampling import sampled_ids
from dragoman.projects.documents import remove_document
from dragoman.projects.intake.adding import update_file
from dragoman.projects.intake.attaching import attach_reference
from dragoman.projects.maintenance import maintain
from dragoman.projects.project import find_project, folder_of
from dragoman.projects.purging import remove_project
from dragoman.projects.reports.bands import Band, saved_rates
from dragoman.projects.reports.scorecard import pass_mark_of
from dragoman.projects.steps import undo
from dragoman.quality.flagging import BUILT_IN, reviews
from dragoman.quality.patterns import saved_patterns
from dragoman.quality.spelling import forget_words, learn_words, personal_words
from tests.library.test_formats import frozen
from tests.projects.jobs import Work


def old_library(home, version, *statements):
    """Put a library of an earlier format in place, and return its project's uid."""
    (home / FILE_NAME).write_bytes(frozen(version))
    with closing(sqlite3.connect(home / FILE_NAME, isolation_level=None)) as connection:
        (uid,) = connection.execute("SELECT uid FROM projects").fetchone()
        connection.executescript(";".join(["PRAGMA foreign_keys=ON", *statements]))
    return uid


def test_the_order_of_backups_does_not_hang_on_the_clock(home, monkeypatch):
    class Clock(datetime):
        @classmethod
        def now(cls, zone):
            return datetime(2030, 1, 1, 12, tzinfo=zone) + timedelta(days=day)

    monkeypatch.setattr(backups, "datetime", Clock)
    with Library() as library:
        for day in (1, 2, 3, 4, 5, 6, -400, -399, -700):
            create_memory(library, f"Day {day}")
            backups.back_up_if_due(library)
            backups.back_up_if_due(library)
    assert [(each.made - Clock(2030, 1, 1, tzinfo=each.made.tzinfo)).days for each in backups.list_backups(home)] == [
        *(-700, -399, -400, 6, 5)
    ]
    backups.restore(home, backups.latest_backup(home))
    with Library() as library:
        assert len(list_memories(library)) == 9


def test_a_word_list_is_in_the_backup(home):
    assert (personal_words("de"), (home / FILE_NAME).exists()) == ([], False)
    learn_words("de", ["Wasserwerk"])
    with Library() as library:
        backup = backups.back_up(library)
    forget_words("de", ["Wasserwerk"])
    backups.restore(home, backup)
    assert (personal_words("de"), read_settings()) == (["Wasserwerk"], {})


@pytest.mark.parametrize(("version", "release"), [(1, "0.1.0"), (2, "0.2.0")])
def test_the_data_in_old_settings_moves_into_the_library_and_back(home, tmp_path, dragoman, version, release):
    uid = old_library(home, version)
    preferences = {"author": "Zoë", "scorer": BUILT_IN, "missed_share": 0.1}
    settings = preferences | {
        "words.de": ["Wasserwerk"],
        "patterns": [{"message": "No tabs", "target": "\\t"}],
        "rates": {"new": 90},
        "places": {uid: 2},
        f"sample.{BUILT_IN}.{uid}": {"1": 0.4},
        f"reviews.{BUILT_IN}.en-de": {f"{uid[:8]} 1": [0.4, 0.5]},
    }
    if version == 2:
        settings |= {"price": "0,12 €", f"pass mark.{uid}": 97.5, "project folders": {uid: str(tmp_path)}}
    (home / "settings.json").write_text(json.dumps(settings | {"pass mark.removed": 90.0}))

    assert (personal_words("de"), saved_patterns()[0].message, saved_rates()[Band.NEW]) == (
        ["Wasserwerk"],
        "No tabs",
        90,
    )
    with Library() as library:
        project = find_project(library, "job")
        backups.back_up(library)
    assert (sampled_ids(project), LAST_SEGMENT.get(uid)) == ({1}, 2)
    assert list(reviews(("en", "de"), BUILT_IN).values()) == [(0.4, 0.5)]
    if version == 2:
        assert (PRICE.get(), pass_mark_of(project), folder_of(project)) == ("0,12 €", 97.5, tmp_path)
    assert read_settings() == preferences

    dragoman("library", "restore", "--release", release)
    assert read_settings() == settings
    with closing(sqlite3.connect(home / FILE_NAME)) as connection:
        assert connection.execute("PRAGMA user_version").fetchone() == (version,)


def test_words_that_an_earlier_release_adds_later_join_those_in_the_library(home):
    for words in (["Pumpe", "Wasserwerk"], ["Ventil", "Pumpe"]):
        (home / "settings.json").write_text(json.dumps({"words.de": words}))
        Library().close()
    assert personal_words("de") == ["Pumpe", "Wasserwerk", "Ventil"]


def test_what_an_upgrade_takes_from_the_settings_is_backed_up_at_once(home):
    old_library(home, 2)
    (home / "settings.json").write_text(json.dumps({"words.de": ["Wasserwerk"]}))
    with Library() as library:
        backups.back_up_if_due(library)
    (home / FILE_NAME).write_bytes(b"ruined" * 5000)
    backups.restore(home, backups.latest_backup(home))
    assert personal_words("de") == ["Wasserwerk"]


def test_a_backup_is_restored_over_a_library_of_a_later_release(home):
    with Library() as library:
        backup = backups.back_up(library)
        library.connection.execute("PRAGMA user_version=99")
    assert backups.restore(home, backup).exists()
    Library().close()


@pytest.mark.parametrize("version", [1, 2])
@pytest.mark.parametrize("since", ["nothing", "reused", "removed"])
def test_an_upgrade_gives_old_text_the_policy_of_its_project(home, version, since):
    strict = "UPDATE projects SET job = json_set(job, '$.policy', 'no-machine')"
    old_library(home, version, strict)
    backups.backup_folder(home).mkdir()
    (home / FILE_NAME).rename(backups.backup_folder(home) / "20260101-000000-000000-automatic.sqlite")
    later = {
        "nothing": [],
        "reused": ["UPDATE owners SET project_uid = NULL"],
        "removed": ["INSERT INTO former_projects SELECT id, uid, name, client FROM projects", "DELETE FROM projects"],
    }
    old_library(home, version, strict, *later[since])
    with Library() as library:
        entries = [
            entry for each in list_memories(library) for entry in read_entries(library, browse(library, each.id))
        ]
        assert [*(entry.policy for entry in entries), glossary_policy(library, 1)] == [Policy.NO_MACHINE] * 3


@pytest.mark.parametrize("is_upgraded", [False, True])
def test_a_removed_project_takes_no_room_in_the_library_or_in_new_backups(home, tmp_path, is_upgraded):
    if is_upgraded:
        old_library(home, 2)
    with Library() as library:
        work = Work.start(library, tmp_path, ["One"], name="large")
        attach_reference(library, work.project, "film.mp4", random.Random(0).randbytes(8_000_000))
        remove_project(library, work.project)
        assert backups.back_up(library).stat().st_size < 1_000_000
    assert library.path.stat().st_size < 1_000_000


def test_a_replaced_or_removed_document_goes_once_undo_no_longer_reaches_it(tmp_path, monkeypatch):
    monkeypatch.setattr(steps, "STEPS_KEPT", 2)

    def documents():
        maintain(library)
        return library.connection.execute("SELECT count(*) FROM files").fetchone()[0]

    with Library() as library:
        work = Work.start(library, tmp_path, ["One", "Two"])
        work.confirm(0, "Eins")
        update_file(library, work.project, work.document, work.file("a.txt", ["One", "Two", "Three"]))
        remove_document(library, work.document)
        assert documents() == 2
        undo(library, work.project.id)
        work.confirm(1, "Zwei")
        assert documents() == 2
        work.confirm(2, "Drei")
        assert (documents(), work.targets, len(work.remembered)) == (1, ["Eins", "Zwei", "Drei"], 3)
