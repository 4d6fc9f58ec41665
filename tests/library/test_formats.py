"""A library of every format version opens whole. See freeze.py for where they come from."""

import gzip
import re
import sqlite3
from contextlib import closing

import pytest

from dragoman.library import backups
from dragoman.library.database import FILE_NAME, Library
from dragoman.library.migrations import newest_version
from dragoman.projects.delivery.problems import problems
from dragoman.projects.edits.comments import comments_on
from dragoman.projects.history import first_draft, history_of
from dragoman.projects.intake.adding import add_file
from dragoman.projects.project import find_project
from dragoman.projects.purging import plan_client_purge, purge
from dragoman.projects.reports.effort import measure_effort
from dragoman.projects.resources import open_memories, open_terminology
from dragoman.projects.steps import undo
from dragoman.text.tagged import Text
from tests.library.freeze import FROZEN, JOB
from tests.projects.jobs import Work


def frozen(version):
    return gzip.decompress((FROZEN / f"{version}.sqlite.gz").read_bytes())


def layout(library):
    """Every statement of the schema, less its comments, spaces and quotation marks."""
    found = library.connection.execute("SELECT name, coalesce(sql, '') FROM sqlite_master")
    return {name: re.sub(r'--.*|\s|"', "", statement) for name, statement in found}


@pytest.mark.parametrize("version", range(1, newest_version() + 1))
def test_a_library_of_each_format_opens_whole(home, tmp_path, version):
    (home / FILE_NAME).write_bytes(frozen(version))
    with Library() as library, Library(tmp_path) as new:
        assert layout(library) == layout(new), "a changed schema needs a migration, or freeze.py if it is unreleased"
        work = Work(library, find_project(library, "job"), tmp_path)
        assert (work.project.job, work.project.client) == (JOB, "Acme")
        assert work.delivered.endswith("<p><b>Ventil</b> öffnen. Wait here.</p><p><i>Ventil</i> öffnen.</p>")
        first = work.rows[0]
        assert comments_on(library, first.id)[0].text == "Which one?"
        assert history_of(library, first.id)[0].target == first_draft(library, first.id).target == first.source
        marks = [(mark.category.key, mark.severity, mark.wording, mark.note) for mark in first.marks]
        assert marks == [("untranslated", "major", "valve", "Why?")] * (version >= 2)
        origins = measure_effort(library, work.project)[0].origins
        assert {origin: edits.word_edits for origin, edits in origins.items()} == {"copy": 3}
        memories = open_memories(library, work.project)
        assert memories.search(first.source, before="", after="Wait here.")[0].score == 101
        assert memories.search(Text("Go home."))[0].score == 98
        assert open_terminology(library, work.project).find("two valves")[0].preferred.text == "Ventil"
        undo(library, work.project.id)
        assert (work.targets, work.remembered) == (work.sources, [])
        # Stored digests must still be those that are computed now.
        work.confirm(2, "<1>Ventil</1> auf.")
        assert work.targets[0] == "<1>Ventil</1> auf."


@pytest.mark.parametrize("version", range(1, newest_version()))
def test_an_upgrade_keeps_every_value_and_a_backup(home, tmp_path, version):
    for folder in (home, tmp_path):
        (folder / FILE_NAME).write_bytes(frozen(version))
    with Library() as library, closing(sqlite3.connect(tmp_path / FILE_NAME)) as old:
        for (table,) in old.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall():
            # That one only told when the segments had last been checked.
            names = old.execute("SELECT name FROM pragma_table_info(?) WHERE name != 'checked_against'", (table,))
            columns = ", ".join(name for (name,) in names)
            before = old.execute(f"SELECT {columns} FROM {table}")
            assert set(library.connection.execute(f"SELECT {columns} FROM {table}")) == set(before), table
        assert library.connection.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
    (backup,) = backups.list_backups(home)
    with closing(sqlite3.connect(backup.path)) as kept:
        assert (backup.occasion, kept.execute("PRAGMA user_version").fetchone()) == ("before-upgrade", (version,))


@pytest.mark.parametrize("version", range(1, newest_version()))
def test_a_backup_of_an_earlier_format_is_restored_and_purged(home, tmp_path, version):
    Library().close()
    backups.backup_folder(home).mkdir()
    backup = backups.backup_folder(home) / "20260101-000000-000000-manual.sqlite"
    backup.write_bytes(frozen(version))
    backups.restore(home, backup)
    with Library() as library:
        assert Work(library, find_project(library, "job"), tmp_path).targets[0] == "<1>Ventil</1> öffnen."
        assert purge(library, plan_client_purge(library, "Acme")) == []
    assert not [path.name for path in home.rglob("*") if path.is_file() and b"Ventil" in path.read_bytes()]


def test_what_was_dismissed_by_its_wording_stays_dismissed(home, tmp_path):
    """0.2.0 made this library: a faulty translation of each kind, with every finding dismissed, one step each."""
    (home / FILE_NAME).write_bytes(frozen("2-dismissed"))
    with Library() as library:
        work = Work(library, find_project(library, "job"), tmp_path)
        stored = {finding.code for row in work.rows for finding in row.dismissed}
        assert len(stored) > 35
        assert not [
            code for code in stored if code.endswith(".other") and code not in ("language.other", "script.other")
        ]
        problems(library, work.project)
        assert {finding.check for row in work.rows for finding in row.findings} <= {"meaning", "risk", "spelling"}
        undo(library, work.project.id)
        assert [finding.code for finding in work.rows[-1].findings] == ["numbers.missing"]


def test_repeats_of_a_withdrawn_wording_keep_it_and_pass_it_on_no_further(home, tmp_path):
    (home / FILE_NAME).write_bytes(frozen(2))
    with closing(sqlite3.connect(home / FILE_NAME)) as old, old:
        old.execute("UPDATE segments SET status = 'draft' WHERE touched")
    with Library() as library:
        work = Work(library, find_project(library, "job"), tmp_path)
        add_file(library, work.project, work.file("b.html", "<p>Open the <b>valve</b>.</p>"))
        assert work.targets[2:] == ["<1>Ventil</1> öffnen.", ""]
