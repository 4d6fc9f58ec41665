"""Checking this machine, and setting it up: the GPU's libraries, kits, and the desktop's menu."""

from pathlib import Path
from typing import TYPE_CHECKING

from dragoman.installation.diagnosis import Diagnosis
from dragoman.operations.context import JobContext
from dragoman_messages.errors import DragomanError
from dragoman_messages.message import Message

if TYPE_CHECKING:
    from dragoman.installation.kit import KitOrder, KitPart


def examine_machine(context: JobContext) -> list[Diagnosis]:
    """Try each runtime, and check the library, folders and models. Nothing is changed."""
    from dragoman.installation.doctor import examine

    return examine(context.progress)


def install_gpu_libraries(context: JobContext) -> None:
    """Download and check NVIDIA's libraries."""
    from dragoman_models import gpu_libraries, hardware

    if not hardware.gpus():
        context.notify(Message("installation.no-card-yet"))
    context.notify(Message("models.downloading-gpu-libraries"))
    gpu_libraries.install(context.progress, context.notify)


def add_gpu_wheel(context: JobContext, wheel: Path) -> None:
    """Install a CUDA build of llama-cpp-python."""
    from dragoman_models import gpu_libraries

    gpu_libraries.add_llama(wheel, context.progress)


def build_kit(context: JobContext, order: "KitOrder", path: Path, *, force: bool = False) -> list["KitPart"]:
    """Write a kit for a machine with no network, and return its parts."""
    from dragoman.installation import packing

    return packing.build_kit(order, path, context.progress, context.notify, force=force)


def install_kit(context: JobContext, path: Path, checksum: str = "") -> list["KitPart"]:
    """Check a kit, against its SHA-256 too if that is given, and return the parts that were installed."""
    from dragoman.installation import unpacking
    from dragoman_models.installed import sha256

    if checksum and sha256(path) != checksum.lower():
        raise DragomanError(Message("installation.other-kit").about(path))
    return unpacking.install_kit(path, context.progress, context.notify)
