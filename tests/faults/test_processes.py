"""Workers that die or freeze in the middle of a real job, a job that is ended, and two instances at once."""

import os
import signal
import subprocess
import threading
import time
from contextlib import suppress

import psutil
import pytest

from dragoman.library.database import Library
from dragoman.pipeline.job import Job
from dragoman.projects.drafts.pretranslation import pretranslate
from dragoman_engines import worker
from tests.faults.commands import DRAGOMAN, assert_kept, success
from tests.projects.jobs import Work
from tests.support import T5_SMALL

THINGS = ["house", "garden", "door", "window", "table", "street", "book", "car"]
PAGE = "".join(f"<p>The <b>{one}</b> is beside the {other}.</p>" for one in THINGS for other in THINGS[:3])


@pytest.mark.parametrize("mishap", [psutil.Process.kill, psutil.Process.suspend])
def test_a_job_is_finished_although_all_its_workers_die_or_freeze(tmp_path, t5_small, monkeypatch, mishap):
    monkeypatch.setattr(worker, "SECONDS_IDLE_WHEN_HUNG", 2)
    struck, stream = set(), worker.Worker.stream

    def struck_at_its_first_call(self, method, *arguments, **options):
        if self not in struck:
            struck.add(self)
            threading.Timer(0.01, mishap, [psutil.Process(self.pid)]).start()
        return stream(self, method, *arguments, **options)

    monkeypatch.setattr(worker.Worker, "stream", struck_at_its_first_call)
    notices = []
    with Library() as library:
        work = Work.start(library, tmp_path, PAGE, file="a.html", job=Job("en", "de", models=(T5_SMALL,)))
        pretranslate(library, work.project, notify=notices.append)
        assert (len(struck) >= 2, notices) == (True, [])
        assert "<1>Haus</1>" in work.targets[1]
        assert all(row.target.tags and row.risk is not None for row in work.rows)


@pytest.mark.skipif(os.name == "nt", reason="Windows ends a process without asking")
@pytest.mark.parametrize("ending", ["SIGINT", "SIGTERM", "SIGHUP", "SIGKILL"])
def test_an_ended_job_leaves_no_worker_and_no_copy_of_the_clients_memory(work, t5_small, tmp_path_factory, ending):
    scratch = tmp_path_factory.mktemp("scratch")
    options = {"env": os.environ | {"TMPDIR": str(scratch)}}
    work.file("b.html", PAGE)
    line = ["translate", "b.html", "--to", "de", "--model", T5_SMALL, "--tm", "memory.tmx"]
    with subprocess.Popen(
        [*DRAGOMAN, *line],
        cwd=work.folder,
        # A test run in the background has these ignored, and would hand that on.
        preexec_fn=lambda: [signal.signal(each, signal.SIG_DFL) for each in (signal.SIGINT, signal.SIGHUP)],
        **options,
    ) as job:
        while not (any(scratch.glob("*/*.sqlite")) and (workers := psutil.Process(job.pid).children())):
            assert job.poll() is None
            time.sleep(0.01)
        job.send_signal(getattr(signal, ending))
    for each in workers:
        with suppress(psutil.NoSuchProcess):
            while each.status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.01)
    if ending == "SIGKILL":
        success("analyze a.txt --to de --tm memory.tmx", work.folder, **options)
    assert list(scratch.glob("*/*.sqlite")) == []
    assert not list(work.folder.glob("b.de*")) + list(work.folder.glob(".*"))


def test_two_instances_do_the_same_work_at_once_and_nothing_is_doubled(work):
    lines = [
        "tm import old memory.tmx",
        "glossary import terms terms.csv",
        "project translate job --engine pseudo",
        "library backup",
        "translate a.txt --to de --engine copy",
    ]
    for line in lines:
        twins = [
            subprocess.Popen([*DRAGOMAN, *line.split()], cwd=work.folder, stderr=subprocess.PIPE, encoding="utf-8")
            for _ in range(2)
        ]
        said = [twin.communicate()[1] for twin in twins]
        assert {twin.returncode for twin in twins} <= {0, 3}, said
    assert_kept(work)
    with Library() as work.library:
        counts = [f"SELECT count(*) FROM {table}" for table in ("concepts", "drafts")]
        assert [work.library.connection.execute(query).fetchone()[0] for query in counts] == [2, 39]
    assert "1500" in success("tm list", work.folder)
    assert len(list(work.folder.glob("a.de*.txt"))) == 2
