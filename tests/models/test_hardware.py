import os

import pytest

from dragoman_models import hardware

pytestmark = pytest.mark.skipif(os.name == "nt", reason="control groups and shell scripts")


@pytest.fixture
def system(tmp_path, monkeypatch):
    """Eight threads on four cores, with whichever other system files a test adds."""

    def make(files):
        siblings = {
            f"sys/devices/system/cpu/cpu{n}/topology/thread_siblings_list": f"{n % 4},{n % 4 + 4}" for n in range(8)
        }
        for name, text in (siblings | files).items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(f"{text}\n")

    monkeypatch.setattr(hardware, "_SYSTEM", tmp_path)
    return make


@pytest.mark.parametrize(
    ("allowed", "files", "cores"),
    [
        (range(8), {}, 4),
        ([0, 4, 1], {}, 2),
        (range(8), {"proc/self/cgroup": "0::/a/b", "sys/fs/cgroup/a/b/cpu.max": "max 100000"}, 4),
        (range(8), {"proc/self/cgroup": "0::/a/b", "sys/fs/cgroup/a/cpu.max": "150000 100000"}, 2),
        (range(8), {"sys/fs/cgroup/cpu/cpu.cfs_quota_us": 50000, "sys/fs/cgroup/cpu/cpu.cfs_period_us": 100000}, 1),
        (range(8), {"sys/fs/cgroup/cpu/cpu.cfs_quota_us": -1, "sys/fs/cgroup/cpu/cpu.cfs_period_us": 100000}, 4),
    ],
)
def test_cores(system, monkeypatch, allowed, files, cores):
    system(files)
    monkeypatch.setattr(os, "sched_getaffinity", lambda pid: set(allowed), raising=False)
    assert hardware.cores.__wrapped__() == cores


def test_memory_is_the_containers(system):
    system({"proc/self/cgroup": "0::/", "sys/fs/cgroup/memory.max": 1 << 29})
    assert hardware.memory() == 1 << 29


@pytest.mark.parametrize(
    ("visible", "names"), [("0,1", ["Small", "Large"]), ("GPU-b", ["Large"]), ("", []), ("-1", [])]
)
def test_gpus(tmp_path, monkeypatch, visible, names):
    (tmp_path / "nvidia-smi").write_text(
        "#!/bin/sh\necho '0, GPU-a1, Small, 8192, 100'\necho '1, GPU-b2, Large, 24576, 100'"
    )
    (tmp_path / "nvidia-smi").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", visible)
    assert [(gpu.name, gpu.free) for gpu in hardware.gpus()] == [(name, 100 << 20) for name in names]
