import hashlib
import json
import sqlite3
from contextlib import closing
from datetime import UTC, datetime, timedelta

import pytest

from dragoman.library import backups, migrations, preferences
from dragoman.library.database import Library
from dragoman.library.preferences import author
from dragoman.memory.store import create_memory, list_memories
from dragoman.pipeline.job import Job
from dragoman.projects.project import create_project
from dragoman.projects.reports.scorecard import keep_pass_mark, pass_mark_of
from dragoman_messages.errors import DragomanError
from tests.projects.jobs import Work


def contents(folder):
    return {path.name: hashlib.sha256(path.read_bytes()).hexdigest() for path in folder.iterdir() if path.is_file()}


def memory_names(folder=None, *name):
    with Library(folder, *name) as library:
        return [memory.name for memory in list_memories(library)]


@pytest.mark.parametrize(
    ("change", "cause"),
    [("PRAGMA user_version=99", "newer Dragoman"), ("PRAGMA application_id=7", "not a Dragoman library")],
)
def test_a_newer_or_foreign_file_is_refused_untouched(home, change, cause):
    with Library() as library:
        library.connection.executescript(f"{change}; PRAGMA journal_mode=DELETE")
    before = contents(home)
    with pytest.raises(DragomanError, match=cause):
        Library()
    assert contents(home) == before


def test_a_migration_keeps_everything_and_backs_up_first(home, tmp_path, monkeypatch):
    with Library() as library:
        work = Work.start(library, tmp_path, ["One", "Two"])
        work.confirm(0, "Eins")

    def rebuild(database):
        database["projects"].add_column("due", str)
        database["projects"].transform(column_order=["id", "due"])

    monkeypatch.setattr(migrations, "MIGRATIONS", [*migrations.MIGRATIONS, rebuild])
    with Library() as work.library:
        assert work.library.connection.execute("SELECT due, name FROM projects").fetchall() == [(None, "job")]
        assert (work.targets, work.remembered) == (["Eins", ""], [("One", "Eins")])
    Library().close()
    assert [backup.occasion for backup in backups.list_backups(home)] == ["before-upgrade"]


def test_a_failed_migration_changes_nothing(home, monkeypatch):
    with Library() as library:
        create_memory(library, "Kept")

    def fail(database):
        database["memories"].delete_where()
        database["added"].insert({"id": 1})
        raise ValueError("halfway")

    with monkeypatch.context() as patch:
        patch.setattr(migrations, "MIGRATIONS", [*migrations.MIGRATIONS, fail])
        with pytest.raises(ValueError, match="halfway"):
            Library()
    assert memory_names() == ["Kept"]


def test_backups_come_when_due_and_rotate(home):
    with Library() as library:
        backups.back_up_if_due(library)
        assert backups.list_backups(home) == []
        create_memory(library, "Some")
        manual = backups.back_up(library).rename(home / "backups/20000101-000000-000000-manual.sqlite")
        for hours in range(12, 24 * 20, 12):
            made = datetime.now(UTC) - timedelta(hours=hours)
            (home / f"backups/{made:%Y%m%d-%H%M%S-%f}-automatic.sqlite").touch()
        backups.back_up_if_due(library)
        backups.back_up_if_due(library)
    newest, *older, oldest = backups.list_backups(home)
    assert memory_names(newest.path.parent, newest.path.name) == ["Some"]
    assert oldest.path == manual
    assert len({backup.made.astimezone().date() for backup in (newest, *older)}) == backups.KEPT_DAYS
    assert len(older) < backups.KEPT_DAYS + backups.KEPT_LATEST


def test_a_restore_can_itself_be_taken_back(home):
    with Library() as library:
        create_memory(library, "Early")
        backup = backups.back_up(library)
        create_memory(library, "Late")
        with pytest.raises(DragomanError, match="in use"):
            backups.restore(home, backup)
    aside = backups.restore(home, backup)
    assert memory_names() == ["Early"]
    backups.restore(home, aside)
    assert memory_names() == ["Early", "Late"]


@pytest.mark.parametrize("fault", ["empty", "text", "cut", "newer"])
def test_a_bad_backup_changes_nothing(home, tmp_path, fault):
    with Library() as library:
        create_memory(library, "Kept")
        backups.copy_library(library, bad := tmp_path / "bad.sqlite")
    if fault == "newer":
        with closing(sqlite3.connect(bad)) as connection:
            connection.execute("PRAGMA user_version=99")
    else:
        bad.write_bytes({"empty": b"", "text": b"hello" * 99, "cut": bad.read_bytes()[:20_000]}[fault])
    with pytest.raises(DragomanError, match=r"bad\.sqlite"):
        backups.restore(home, bad)
    assert memory_names() == ["Kept"]


def test_the_commands_rescue_a_damaged_library(home, dragoman):
    with Library() as library:
        create_memory(library, "Kept")
    made = dragoman("library", "backup").stdout.strip()
    assert made in dragoman("library", "list").stdout
    (home / "library.sqlite").write_bytes(b"ruined" * 5000)
    assert "library restore" in dragoman("project", "list", expect=1).stderr
    assert ".damaged" in dragoman("library", "restore").stderr
    assert memory_names() == ["Kept"]


def test_settings_keep_their_types_and_each_other(home):
    preferences.AUTHOR.set("Zoë")
    preferences.TEXT_SIZE.set("large")
    assert (author(), preferences.TEXT_SIZE.get()) == ("Zoë", 11)
    preferences.TEXT_SIZE.set(None)
    assert json.loads((home / "settings.json").read_bytes()) == {"author": "Zoë"}
    (home / "settings.json").write_text("{oops")
    with pytest.raises(DragomanError, match=r"settings\.json"):
        author()


def test_a_number_is_the_same_with_decimals_or_without(home):
    (home / "settings.json").write_text(json.dumps({"text size": 14.0, "minimum match": True}))
    assert (repr(preferences.TEXT_SIZE.get()), preferences.MINIMUM_MATCH.get()) == ("14", 60)
    with Library() as library:
        project = create_project(library, "job", Job("en", "de"))
    keep_pass_mark(project, 95)
    assert repr(pass_mark_of(project)) == "95.0"


def test_an_impatient_writer_is_told_that_the_library_is_busy():
    with Library() as holder, Library() as window, holder.transaction():
        window.patience = 0.01
        with pytest.raises(DragomanError, match="busy"), window.transaction():
            pass
