import os
import random
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from dragoman.library.database import Library
from dragoman.projects.documents import list_documents
from dragoman.projects.intake.adding import add_file
from dragoman.projects.purging import plan_project_purge, purge
from dragoman_messages.errors import DragomanError
from tests.projects.jobs import Work

EDITOR = [sys.executable, str(Path(__file__).with_name("editor_process.py"))]
UPKEEP = [sys.executable, str(Path(__file__).with_name("upkeep_process.py"))]


@pytest.fixture
def work(tmp_path):
    with Library() as library:
        return Work.start(library, tmp_path, [f"Line number {number}" for number in range(30)])


def assert_nothing_lost(work, output):
    """The edit in flight may have been saved too, but then whole: in its segment and in the memory."""
    lines = [line.split() for line in output.split("\n")[:-1]]
    acknowledged = {int(segment_id): (name, int(number)) for segment_id, name, number in lines}
    assert acknowledged
    with Library() as work.library:
        assert work.library.connection.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        targets = {row.id: row.target.plain.split() for row in work.rows}
        for segment_id, (name, number) in acknowledged.items():
            assert targets[segment_id][0] == name
            assert int(targets[segment_id][1]) >= number
        assert work.remembered == sorted(pair for pair in zip(work.sources, work.targets, strict=True) if pair[1])


def test_acknowledged_edits_of_two_processes_survive_being_killed(work):
    chance = random.Random(5)
    for turn in range(5):
        editors = [
            subprocess.Popen([*EDITOR, f"turn{turn}", str(share), "2"], stdout=subprocess.PIPE, text=True)
            for share in range(2)
        ]
        output = "".join(editor.stdout.readline() for editor in editors)
        for editor in editors:
            time.sleep(chance.uniform(0, 0.15))
            editor.kill()
        for editor in editors:
            with editor:
                rest = editor.stdout.read()
                output += rest[: rest.rfind("\n") + 1]
        assert_nothing_lost(work, output)


def test_dying_in_a_backup_restore_or_purge_loses_nothing_and_the_purge_can_be_finished(work, home, tmp_path):
    with Library() as work.library:
        work.confirm(0, "Zeile null")
        Work.start(work.library, tmp_path, ["The zyxquor merger"], name="secret").confirm(0, "Die zyxquor Fusion")
    before = shutil.copytree(home, tmp_path / "before")

    def run(fatal):
        shutil.rmtree(home)
        shutil.copytree(before, home)
        return subprocess.run([*UPKEEP, str(fatal)], capture_output=True, text=True, check=False)

    total, chance = int(run(0).stdout), random.Random(5)
    for start in range(0, total - total // 6, total // 6):
        assert run(start + chance.randrange(1, total // 6)).returncode == 9
        with Library() as work.library:
            assert work.library.connection.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
            assert work.remembered == [("Line number 0", "Zeile null")]
            assert purge(work.library, plan_project_purge(work.library, "secret")) == []
        assert [path for path in home.rglob("*") if path.is_file() and b"zyxquor" in path.read_bytes()] == []


@pytest.mark.skipif(os.name == "nt", reason="there is no limit on a file's size to set")
def test_acknowledged_edits_survive_a_disk_that_takes_no_more(work):
    for turn, limit in enumerate(random.Random(5).sample(range(300_000, 1_500_000), 3)):
        done = subprocess.run(
            [*EDITOR, f"turn{turn}", "0", "1", str(limit)], capture_output=True, text=True, check=False
        )
        assert "the disk may be full" in done.stderr
        assert "Traceback" not in done.stderr
        assert_nothing_lost(work, done.stdout)


def test_work_goes_on_once_a_full_disk_has_room_again(work):
    with Library() as work.library:
        work.confirm(0, "Kept")
        work.library.connection.execute("PRAGMA max_page_count=1")
        with pytest.raises(DragomanError, match="disk is full"):
            work.confirm(1, "Long " * 50_000)
        with pytest.raises(DragomanError, match="disk is full"):
            add_file(work.library, work.project, work.file("b.txt", ["Long " * 50_000]))
        work.library.connection.execute("PRAGMA max_page_count=1000000")
        work.confirm(2, "Also kept")
        assert work.targets[:3] == ["Kept", "", "Also kept"]
        assert (len(work.remembered), len(list_documents(work.library, work.project.id))) == (2, 1)


def test_a_killed_import_shows_nothing_and_can_be_repeated(work):
    path = work.file("big.txt", [f"Sentence number {number}" for number in range(3000)])
    command = [sys.executable, "-m", "dragoman", "project", "add", "job", str(path)]
    with Library() as work.library, subprocess.Popen(command, stdout=subprocess.DEVNULL) as importer:
        connection = work.library.connection
        while importer.poll() is None:
            # With the lock held, the import cannot finish between the look and the kill.
            with work.library.transaction():
                if connection.execute("SELECT count(*) > 30 FROM segments").fetchone()[0]:
                    importer.kill()
            time.sleep(0.002)
        if len(work.ids) == 30:
            add_file(work.library, work.project, path)
        assert len(work.ids) == 3030


def test_many_may_create_the_library_at_once(tmp_path):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda _: Library(tmp_path).close(), range(8)))
    with Library(tmp_path) as library:
        assert library.connection.execute("SELECT count(*) FROM projects").fetchone() == (0,)
