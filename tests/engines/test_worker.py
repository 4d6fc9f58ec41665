import subprocess
import sys

import psutil
import pytest

from dragoman_engines import worker as worker_module
from dragoman_engines.contract import Priority
from dragoman_engines.worker import Worker, WorkerDiedError
from dragoman_messages.errors import DragomanError
from dragoman_models.installing import ensure_encoder
from tests.support import ROOT

RUNNER = "tests.engines.runner:Runner"


@pytest.fixture
def notices():
    return []


@pytest.fixture
def worker(monkeypatch, notices):
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    with Worker(RUNNER, "loaded", notify=notices.append) as started:
        yield started


def test_results_notices_and_failures_come_back(worker, notices):
    assert worker.call("double", 21) == 42
    assert notices == ["loaded"]
    with pytest.raises(DragomanError, match="ValueError: two lines"):
        worker.call("fail")


def test_an_urgent_call_passes_a_batch_and_closing_cancels_it(worker):
    endless = worker.stream("count")
    assert next(endless) == 1
    assert worker.call("double", 1, priority=Priority.CURRENT) == 2
    endless.close()
    assert worker.call("steps_taken") == worker.call("steps_taken")


@pytest.mark.parametrize("mishap", ["crash", "hang"])
def test_a_worker_that_dies_or_hangs_is_replaced(worker, mishap, monkeypatch):
    assert worker.call("double", 1) == 2
    monkeypatch.setattr(worker_module, "SECONDS_IDLE_WHEN_HUNG", 0.5)
    with pytest.raises(WorkerDiedError):
        worker.call(mishap)
    monkeypatch.setattr(worker_module, "SECONDS_IDLE_WHEN_HUNG", 60)
    assert worker.call("double", 2) == 4


@pytest.fixture
def impatient(worker, monkeypatch):
    assert worker.call("double", 1) == 2
    monkeypatch.setattr(worker_module, "SECONDS_IDLE_WHEN_HUNG", 1)
    monkeypatch.setattr(worker_module, "SECONDS_BUSY_WHEN_HUNG", 0.4)
    monkeypatch.setattr(worker_module, "SECONDS_BUSY_FOR_A_GIGABYTE", 0)
    return worker


@pytest.mark.parametrize("mishap", ["spin", "poll"])
def test_a_worker_that_computes_without_answering_is_ended(impatient, mishap):
    with pytest.raises(WorkerDiedError, match="stopped answering"):
        impatient.call(mishap)


def test_long_work_that_gets_on_is_left_alone(impatient):
    assert len(list(impatient.stream("work", 0.01, 100))) == 100


def test_a_step_that_was_only_slow_gets_longer_the_next_time(impatient):
    with pytest.raises(WorkerDiedError):
        impatient.call("spin")
    assert impatient.call("double", 1) == 2
    assert impatient.call("work", 0.8, 1) == []


def test_a_worker_without_memory_says_so_and_is_replaced(worker):
    with pytest.raises(WorkerDiedError, match="not enough memory"):
        worker.call("exhaust")
    assert worker.call("double", 2) == 4


def test_a_worker_ends_with_a_parent_that_is_killed(monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    script = f"from dragoman_engines.worker import Worker; w = Worker('{RUNNER}', ''); print(w.pid); w.call('hang')"
    with subprocess.Popen([sys.executable, "-u", "-c", script], stdout=subprocess.PIPE) as parent:
        child = psutil.Process(int(parent.stdout.readline()))
        parent.kill()
    while child.is_running() and psutil.wait_procs([child], timeout=0.1)[1]:
        if child.status() == psutil.STATUS_ZOMBIE:
            break
    assert not child.is_running() or child.status() == psutil.STATUS_ZOMBIE


def test_a_reply_that_cannot_be_read_leaves_nobody_waiting(worker):
    with pytest.raises(WorkerDiedError):
        worker.call("fail_oddly")
    assert worker.call("double", 2) == 4


def test_reading_the_encoders_results_loads_no_runtime():
    script = f"""if True:
        import pathlib, sys
        from dragoman_engines.worker import Worker
        with Worker("dragoman_engines.encoder:Encoder", pathlib.Path({str(ensure_encoder())!r})) as worker:
            results = [list(worker.each(method, [("A house.", "Ein Haus.")])) for method in ("judge", "compare")]
        print(len(results), "onnxruntime" in sys.modules)"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).split() == ["2", "False"]
