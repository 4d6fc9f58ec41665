"""JAX, which learning needs and translating does not. Like the GPU's libraries, it lies among the models.

Unlike PyTorch's, its ordinary build is the one for processors on every system, and CUDA is an addition to that.
"""

import platform
import shutil
import sys
import tomllib
import zipfile
import zlib
from pathlib import Path

from dragoman_messages.errors import DragomanError
from dragoman_messages.message import Message
from dragoman_messages.progress import Notify, Progress, no_notice, no_progress
from dragoman_models import hardware
from dragoman_models.catalogue import readable_size
from dragoman_models.folders import models_folder
from dragoman_models.gpu_libraries import OperatingSystem, this_system
from dragoman_models.installed import workspace
from dragoman_models.wheels import DownloadWording, check_wheels, download_wheels

NAME = "training"
TRAINING_WHEELS = f"{NAME}/wheels"  # where a kit puts them, in the models folder

_CHECKSUMS = Path(__file__).with_suffix(".toml")
_PYTHONS = ("3.11", "3.12", "3.13", "3.14")
_THIS_PYTHON = f"{sys.version_info.major}.{sys.version_info.minor}"
_BYTES, _BYTES_WITH_GPU = 130_000_000, 3_800_000_000
_GROWTH = 3  # of the wheels, with what they unpack to
_WORDING = DownloadWording(
    "learning.finding-libraries", "learning.checking-libraries", "learning.download-failed", "learning.not-the-file"
)


def trusted_wheels(system: OperatingSystem | None, python: str, with_gpu: bool) -> dict[str, str]:
    """Return the SHA-256 of each wheel, by its file's name. With no system, they are for this machine."""
    tables = tomllib.loads(_CHECKSUMS.read_text(encoding="utf-8"))
    system = system or this_system()
    others = "macosx" if platform.system() == "Darwin" else "aarch64"
    mark = {OperatingSystem.LINUX: "_x86_64", OperatingSystem.WINDOWS: "win_amd64", None: others}[system]
    return {
        name: checksum
        for name, checksum in (tables["processor"] | (tables["gpu"] if with_gpu else {})).items()
        if name.endswith("-any.whl") or (mark in name and ("-py3-" in name or f"-cp{python.replace('.', '')}-" in name))
    }


def download_size() -> int:
    """Return about how many bytes `ensure` would download."""
    wheels, is_from_kit = _wanted()
    if is_from_kit or _folder_of(wheels).exists():
        return 0
    return _BYTES_WITH_GPU if any("cuda" in name for name in wheels) else _BYTES


def ensure(progress: Progress = no_progress, notify: Notify = no_notice) -> Path:
    """Return the folder to import JAX from. The first time, it is unpacked from a kit's wheels, or else downloaded."""
    wheels, is_from_kit = _wanted()
    if (folder := _folder_of(wheels)).exists():
        return folder
    with workspace(NAME, progress) as space:
        if folder.exists():  # another process was at it meanwhile
            return folder
        if is_from_kit:
            check_wheels(wheels, packed := models_folder() / TRAINING_WHEELS, _WORDING, progress)
        else:
            if shutil.disk_usage(packed := space.staging).free < (room := _GROWTH * download_size()):
                raise DragomanError("learning.no-room", folder=models_folder(), size=readable_size(room))
            notify(Message("learning.downloading", size=readable_size(download_size())))
            download_wheels(wheels, packed, _WORDING, progress)
        for done, name in enumerate(wheels):
            progress(Message("learning.unpacking-libraries"), done, len(wheels))
            _unpack(packed / name, space.staging / "unpacked")
        for outdated in folder.parent.glob(f"{sys.implementation.cache_tag}-*"):
            shutil.rmtree(outdated, ignore_errors=True)
        folder.parent.mkdir(exist_ok=True)
        return (space.staging / "unpacked").rename(folder)


def download_for_kit(system: OperatingSystem | None, with_gpu: bool, folder: Path, progress: Progress) -> list[str]:
    """Put the wheels for every Python into a folder, as the other machine's is not known, and return their names."""
    for python in _PYTHONS:
        download_wheels(trusted_wheels(system, python, with_gpu), folder, _WORDING, progress, python)
    return sorted({name for python in _PYTHONS for name in trusted_wheels(system, python, with_gpu)})


def _wanted() -> tuple[dict[str, str], bool]:
    """Return the wheels for this machine, and whether a kit has brought them. Those for CUDA need a card."""
    choices = [trusted_wheels(None, _THIS_PYTHON, with_gpu) for with_gpu in (bool(hardware.gpus()), False)]
    brought = {path.name for path in (models_folder() / TRAINING_WHEELS).glob("*.whl")}
    return next(((wheels, True) for wheels in choices if wheels.keys() <= brought), (choices[0], False))


def _folder_of(wheels: dict[str, str]) -> Path:
    return models_folder() / NAME / f"{sys.implementation.cache_tag}-{zlib.crc32(' '.join(wheels).encode()):08x}"


def _unpack(path: Path, folder: Path) -> None:
    with zipfile.ZipFile(path) as wheel:
        for member in wheel.infolist():
            if "/include/" not in member.filename and "/tests/" not in member.filename:
                unpacked = Path(wheel.extract(member, folder))
                if "/bin/" in member.filename:  # JAX runs NVIDIA's compiler
                    unpacked.chmod(0o755)
