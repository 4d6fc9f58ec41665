"""What this process may use of the machine, which in a container is less than the machine has."""

import math
import os
import platform
import shutil
import subprocess
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

import psutil

from dragoman_messages.errors import DragomanError
from dragoman_models.folders import gpu_folder

_SYSTEM = Path("/")


class Gpu(NamedTuple):
    name: str
    memory: int  # bytes
    free: int


@cache
def cores() -> int:
    """Count the usable physical cores. Two threads on one core's arithmetic units run no faster than one."""
    physical = psutil.cpu_count(logical=False) or os.cpu_count() or 1
    if hasattr(os, "sched_getaffinity"):
        topology = _SYSTEM / "sys/devices/system/cpu"
        allowed = os.sched_getaffinity(0)
        physical = len({_read(topology / f"cpu{cpu}/topology/thread_siblings_list") or cpu for cpu in allowed})
    quotas = [text.split() for text in _limits("cpu.max")]
    quotas += map(list, zip(_limits("cpu.cfs_quota_us", "cpu"), _limits("cpu.cfs_period_us", "cpu"), strict=False))
    return min([physical, *(math.ceil(int(quota) / int(period)) for quota, period in quotas if quota.isdigit())])


def memory() -> int:
    """Return the bytes of main memory."""
    limits = _limits("memory.max") + _limits("memory.limit_in_bytes", "memory")
    return min([psutil.virtual_memory().total, *(int(limit) for limit in limits if limit.isdigit())])


def gpus() -> list[Gpu]:
    """Return the NVIDIA cards that CUDA would show, in its order, with the memory that is free just now."""
    program = shutil.which("nvidia-smi")
    if not program:
        return []
    command = [program, "--query-gpu=index,uuid,name,memory.total,memory.free", "--format=csv,noheader,nounits"]
    hidden_window = getattr(subprocess, "CREATE_NO_WINDOW", 0)
    try:
        listing = subprocess.check_output(command, text=True, timeout=10, creationflags=hidden_window)
    except (OSError, subprocess.SubprocessError):
        return []
    rows = [row for line in listing.splitlines() if len(row := line.split(", ")) == 5 and (row[3] + row[4]).isdigit()]
    if (visible := os.environ.get("CUDA_VISIBLE_DEVICES")) is not None:
        names = [name.strip() for name in visible.split(",") if name.strip()]
        rows = [row for name in names for row in rows if row[0] == name or row[1].startswith(name)]
    return [Gpu(name, int(total) << 20, int(free) << 20) for _, _, name, total, free in rows]


def metal_memory() -> int:
    """Return the bytes that an LLM may take on Apple silicon's GPU, and 0 on any other machine.

    That GPU shares the main memory, of which macOS grants it two thirds or more. It is not among gpus(), as only
    llama.cpp can use it.
    """
    return memory() * 2 // 3 if (platform.system(), platform.machine()) == ("Darwin", "arm64") else 0


def graphics_memory(*, free: bool = False) -> int:
    """Return the bytes for an LLM on the GPUs of either kind: in all, or free just now."""
    return metal_memory() + sum(gpu.free if free else gpu.memory for gpu in gpus())


def can_run_llms() -> bool:
    return find_spec("llama_cpp") is not None or ((gpu_folder() / "llama_cpp").is_dir() and bool(gpus()))


def require_llama() -> None:
    if not can_run_llms():
        raise DragomanError("models.llama-absent")


def _limits(name: str, controller: str = "") -> list[str]:
    """Return a setting of the process's control group and of those above it, each of which binds."""
    memberships = [line.split(":", 2) for line in _read(_SYSTEM / "proc/self/cgroup").splitlines()]
    group = next((Path(path.lstrip("/")) for _, kinds, path in memberships if controller in kinds.split(",")), Path())
    folders = [_SYSTEM / "sys/fs/cgroup" / controller / folder for folder in (group, *group.parents)]
    return [text for folder in folders if (text := _read(folder / name))]


def _read(path: Path) -> str:
    with suppress(OSError):
        return path.read_text(encoding="utf-8").strip()
    return ""
