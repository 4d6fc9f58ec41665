"""Whether the window can open, and which of the system's libraries Qt lacks if not."""

import os
import re
import sys
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path

from dragoman.installation.diagnosis import Diagnosis, State
from dragoman_messages.errors import DragomanError


def has_display() -> bool:
    return sys.platform != "linux" or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")))


def check_window(subject: str) -> Iterator[Diagnosis]:
    from dragoman_engines.worker import Worker

    if not has_display():
        yield Diagnosis(subject, State.NOTE, "there is no display here, so only commands work", library_advice())
        return
    try:
        # Qt ends the process in which it cannot start.
        with Worker("dragoman.gui.probe:Probe") as worker:
            version, system, fonts = worker.call("describe")
    except DragomanError:
        yield Diagnosis(subject, State.FAULT, "Qt cannot start", starting_advice())
        return
    if fonts:
        yield Diagnosis(subject, State.OK, f"Qt {version} on {system}")
    else:
        yield Diagnosis(subject, State.FAULT, "Qt finds no font", "Install some, such as Noto's.")


def starting_advice() -> str:
    elsewhere = "Check that DISPLAY or WAYLAND_DISPLAY names a running display, and that QT_QPA_PLATFORM is not set."
    return library_advice() or (elsewhere if sys.platform == "linux" else "Install Dragoman again.")


def library_advice() -> str:
    if not (missing := _missing_libraries()):
        return ""
    packages = " ".join(dict.fromkeys(map(_debian_package, missing)))
    return f"The window needs {', '.join(missing)}. On Debian and Ubuntu: sudo apt-get install {packages}"


def _missing_libraries() -> list[str]:
    import shutil
    import subprocess

    spec = find_spec("PySide6")
    if sys.platform != "linux" or not spec or not spec.origin or not shutil.which("ldd"):
        return []
    name = "wayland" if os.environ.get("WAYLAND_DISPLAY") else "xcb"
    plugins = Path(spec.origin).parent.glob(f"Qt/plugins/platforms/libq{name}*.so")
    listing = subprocess.run(["ldd", *plugins], capture_output=True, errors="replace", check=False).stdout
    return sorted(set(re.findall(r"(\S+) => not found", listing)))


def _debian_package(library: str) -> str:
    """By Debian's rule for naming them, which GLib alone breaks."""
    name, _, number = library.lower().partition(".so.")
    return "libglib2.0-0" if name in ("libglib-2.0", "libgthread-2.0") else name + "-" * name[-1].isdigit() + number
