"""What the three runtimes need on an NVIDIA card, all for CUDA 12.

It lies among the models and not in Python's environment, so that one step serves every kind of install, and a kit too.
"""

import os
import re
import shutil
import subprocess
import sys
from enum import StrEnum
from importlib import metadata
from pathlib import Path

from dragoman_models.errors import DragomanError
from dragoman_models.folders import gpu_folder
from dragoman_models.installed import workspace
from dragoman_models.progress import Notify, Progress, no_notice, no_progress

TERMS = "over 2 GB, under NVIDIA's own licence"

# Its makers publish a CUDA build with most releases, and pip takes the newest that it finds.
_LLAMA_RELEASES = [
    f"https://github.com/abetlen/llama-cpp-python/releases/expanded_assets/v{version}-cu124"
    for version in ("0.3.38", "0.3.36")
]
_ROOM = 8_000_000_000  # the downloads, and what they unpack to


class System(StrEnum):
    """Those that CUDA runs on, with an x86-64 processor."""

    LINUX = "linux"
    WINDOWS = "windows"


_PLATFORMS = {
    System.LINUX: ["linux_x86_64", "manylinux2014_x86_64", *(f"manylinux_2_{glibc}_x86_64" for glibc in range(17, 36))],
    System.WINDOWS: ["win_amd64"],
}


def this_system() -> System | None:
    import platform

    name = platform.system().lower()
    return System(name) if name in tuple(System) and platform.machine().lower() in ("x86_64", "amd64") else None


def install(progress: Progress = no_progress, notify: Notify = no_notice) -> None:
    """They replace those of an earlier install only when all are there."""
    if not (system := this_system()):
        raise DragomanError(
            "NVIDIA's libraries are for Linux and Windows on x86-64. On a Mac, LLMs use Metal as it is."
        )
    with workspace(gpu_folder().name, progress) as space:
        download(system, space.staging, progress, notify)
        space.clear()
        space.staging.rename(space.destination)


def remove() -> None:
    if not gpu_folder().exists():
        raise DragomanError("The GPU's libraries are not installed.")
    with workspace(gpu_folder().name) as space:
        space.clear()


def download(system: System, folder: Path, progress: Progress, notify: Notify) -> None:
    """Into an empty folder. Without llama.cpp's CUDA build, the other two runtimes still gain."""
    if shutil.disk_usage(folder).free < _ROOM:
        raise DragomanError(f"The disk of {folder.parents[1]} lacks the 8 GB that setting up the GPU takes.")
    # llama-cpp-python imports diskcache, which is there only if the extra llm is.
    if cause := _pip(system, folder, [*_extra("cuda"), "diskcache"], progress):
        raise DragomanError(f"NVIDIA's libraries could not be downloaded: {cause}. With no network, install a kit.")
    links = [f"--find-links={address}" for address in _LLAMA_RELEASES]
    _pip(system, folder, ["--no-deps", "--no-index", *links, *_extra("llm")], progress)
    if not any(folder.glob("llama_cpp/lib/*ggml-cuda*")):
        shutil.rmtree(folder / "llama_cpp", ignore_errors=True)
        notify("No CUDA 12 build of llama-cpp-python could be downloaded from GitHub, so LLMs stay on the CPU.")
    # What only a compiler needs.
    for unused in [*folder.glob("nvidia/*/include"), *folder.glob("include"), *folder.glob("lib"), *folder.glob("bin")]:
        shutil.rmtree(unused)


def _extra(name: str) -> list[str]:
    requirements = [line.partition(";") for line in metadata.requires("dragoman") or ()]
    return [wanted for wanted, _, marker in requirements if re.search(f"extra == .{name}.", marker)]


def _pip(system: System, folder: Path, arguments: list[str], progress: Progress) -> str:
    """Why it failed, if it did."""
    command = [sys.executable, "-P", "-m", "pip", "install", "--target", str(folder), "--only-binary=:all:"]
    command += ["--disable-pip-version-check", "--no-input", "--no-compile", "--retries=2", "--progress-bar=raw"]
    command += [f"--platform={platform}" for platform in _PLATFORMS[system]]
    # The usual temporary folder may be in memory, and too small.
    (temporary := folder / ".temporary").mkdir()
    task, cause = "Looking for the GPU's libraries", "pip gave no reason"
    progress(task, 0, 0)
    with subprocess.Popen(
        [*command, *arguments],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        errors="replace",
        env=os.environ | {"TMPDIR": str(temporary)},
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    ) as pip:
        try:
            for line in pip.stdout or ():
                if wheel := re.match(r"\s*Downloading (\w+)-", line):
                    task = f"Downloading {wheel[1]}"
                elif share := re.match(r"Progress (\d+) of (\d+)", line):
                    progress(task, int(share[1]), int(share[2]))
                elif line.startswith("Installing"):
                    progress("Unpacking the GPU's libraries", 0, 0)
                elif line.strip():
                    cause = line.removeprefix("ERROR: ").strip().rstrip(".")
        except BaseException:
            pip.kill()
            raise
    shutil.rmtree(temporary, ignore_errors=True)
    return cause if pip.returncode else ""
