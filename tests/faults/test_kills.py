"""Two hundred kills at random moments: forty in each kind of work. After each, the library is looked over."""

import gzip
import multiprocessing
import random
import shutil
import sqlite3
import sys
import time
from contextlib import closing, contextmanager, suppress

import pytest
from lxml import etree

from dragoman.formats.units import Status
from dragoman.glossary.store import all_concepts, list_glossaries
from dragoman.library.backups import list_backups
from dragoman.library.database import FILE_NAME, Library
from dragoman.library.migrations import newest_version
from dragoman.memory.search import Memories
from dragoman.memory.store import browse, list_memories
from dragoman.pipeline.pseudo import pseudo
from dragoman.projects.filtering import segment_ids
from dragoman.projects.project import find_project, list_projects
from dragoman.text.tagged import Text
from tests.faults import victim
from tests.library.freeze import FROZEN
from tests.memory.helpers import many
from tests.projects.jobs import Work

KILLS = 40
SIZE = 60  # segments, memory entries and terms

# A fork of a process that has imported everything starts at once, so the kills fall in the work and not before it.
processes = multiprocessing.get_context("spawn" if sys.platform == "win32" else "forkserver")
processes.set_forkserver_preload(
    ["pytest", *(name for name in sys.modules if name.startswith("dragoman") and ".gui" not in name)]
)


@pytest.fixture
def job(tmp_path):
    with Library(tmp_path / "home") as library:
        job = Work.start(library, tmp_path, [f"Check the line {word(number)}" for number in range(SIZE)])
    job.file("memory.tmx", many(SIZE))
    job.file("terms.csv", "en,de\n" + "".join(f"{word(number)},{word(-number)}\n" for number in range(SIZE)))
    return job


def word(number):
    return "".join(random.Random(number).choices("abcdefghijklmnop", k=8))


@contextmanager
def running(task, folder, turn):
    """Yields a way to wait for a report, and the list that holds all reports once the process has been killed."""
    ours, theirs = processes.Pipe(duplex=False)
    process, reports = processes.Process(target=victim.work, args=(task, folder, turn, theirs)), []

    def wait_for(wanted):
        while wanted not in reports:
            reports.append(ours.recv())
        return time.monotonic()

    process.start()
    theirs.close()
    try:
        yield wait_for, reports
        assert process.is_alive()
    finally:
        process.kill()
        process.join()
    with ours, suppress(EOFError, OSError):
        while True:
            reports.append(ours.recv())


def acknowledged(reports):
    return {report[0]: report[1:] for report in reports if isinstance(report, tuple)}


def assert_sound(job, edits):
    """An edit in flight may have been saved too, but then whole: in its segment and in the memory."""
    connection = job.library.connection
    assert connection.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
    assert connection.execute("PRAGMA foreign_key_check").fetchall() == []
    rows, remembered = {row.id: row for row in job.rows}, job.remembered
    for segment_id, (edit, is_confirmed) in edits.items():
        stored = tuple(map(int, rows[segment_id].target.plain.split()))
        assert stored > edit or (stored, rows[segment_id].status is Status.CONFIRMED) == (edit, is_confirmed)
    for row in rows.values():
        assert row.status is not Status.CONFIRMED or row.target.plain in [Text.parse(t).plain for _, t in remembered]


def imports_are_whole_or_unseen(job):
    library = job.library

    def latest(items):
        return [item.id for item in sorted(items, key=lambda item: item.id) if item.name[0].isdigit()][-3:]

    for memory_id in latest(list_memories(library)):
        found = Memories(library, [(memory_id, 0)], "en", "de").search(Text("Check the pump p7 and valve v7 now"))
        best = [match.target.plain for match in found[:1]]
        assert (len(browse(library, memory_id)), best) in ((0, []), (SIZE, ["Pumpe p7 prüfen"]))
    assert {len(list(all_concepts(library, each))) for each in latest(list_glossaries(library))} <= {0, SIZE}
    assert {len(segment_ids(library, each)) for each in latest(list_projects(library))} <= {0, SIZE}


def drafts_are_whole(job):
    assert all(row.target in (Text(), pseudo(row.source)) for row in job.rows[victim.EDITED :])


def files_are_whole(job):
    """What one kill left unfinished is cleared by the next export."""
    delivered, xliff = sorted((job.folder / "out").glob("[!.]*"))
    assert len(delivered.read_text(encoding="utf-8").split("\n\n")) == SIZE
    assert len(etree.parse(xliff).findall(".//{*}source")) == SIZE
    assert len(list((job.folder / "out").glob(".*"))) <= 1


@pytest.mark.parametrize(
    ("task", "look_over"),
    [
        (victim.edit, drafts_are_whole),
        (victim.import_files, imports_are_whole_or_unseen),
        (victim.draft, drafts_are_whole),
        (victim.export, files_are_whole),
    ],
)
def test_forty_kills_lose_no_acknowledged_edit(job, task, look_over):
    chance, edits = random.Random(0), {}
    with running(task, job.folder, 0) as (wait_for, _):
        began = wait_for("begun")
        one_round = wait_for("done") - began
    for turn in range(1, KILLS + 1):
        with running(task, job.folder, turn) as (wait_for, reports):
            wait_for("begun")
            time.sleep(chance.uniform(0, 1.2 * one_round + 0.02))
        edits |= acknowledged(reports)
        with Library(job.folder / "home") as job.library:
            assert_sound(job, edits)
            look_over(job)
    assert edits


def test_forty_kills_in_an_upgrade_leave_the_old_library_or_the_new(tmp_path):
    home, chance = tmp_path / "home", random.Random(0)

    def old_library():
        shutil.rmtree(home, ignore_errors=True)
        home.mkdir()
        (home / FILE_NAME).write_bytes(gzip.decompress((FROZEN / "1.sqlite.gz").read_bytes()))

    def contents(path):
        with closing(sqlite3.connect(path)) as connection:
            return connection.execute("PRAGMA user_version").fetchone()[0], *connection.iterdump()

    old_library()
    old = contents(home / FILE_NAME)
    Library(home).close()
    new = contents(home / FILE_NAME)
    assert (old[0], new[0]) == (1, newest_version())

    kills, longest = 0, 0.1
    while kills < KILLS:
        old_library()
        with running(victim.edit, tmp_path, 1) as (wait_for, reports):
            wait_for("begun")
            time.sleep(chance.uniform(0, longest))
        # The waits settle around the upgrade's own length, and a kill that came after it does not count.
        longest *= 0.7 if "open" in reports else 1.1
        if "open" not in reports:
            kills += 1
            assert contents(home / FILE_NAME) in (old, new)
            assert all(contents(backup.path) == old for backup in list_backups(home))
        with Library(home) as library:
            assert_sound(Work(library, find_project(library, "job"), tmp_path), acknowledged(reports))
            assert "open" in reports or contents(home / FILE_NAME) == new
