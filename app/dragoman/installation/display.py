"""Whether the window can open, and which of the system's libraries Qt lacks if not."""

import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path

from dragoman.installation.diagnosis import Diagnosis, Health
from dragoman_messages.errors import DragomanError
from dragoman_messages.message import Message, verbatim


def has_display() -> bool:
    return sys.platform != "linux" or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")))


def check_window(subject: Message) -> Iterator[Diagnosis]:
    from dragoman_engines.worker import Worker  # late, as the window imports this module before its first paint

    if not has_display():
        yield Diagnosis(subject, Health.NOTE, Message("installation.no-display"), library_advice())
        return
    try:
        # Qt ends the process in which it cannot start.
        with Worker("dragoman.gui.probe:Probe") as worker:
            version, system, fonts = worker.call("describe")
    except DragomanError:
        yield Diagnosis(subject, Health.FAULT, Message("installation.qt-fails"), starting_advice())
        return
    if fonts:
        yield Diagnosis(subject, Health.OK, Message("installation.qt", version=version, system=system))
    else:
        yield Diagnosis(subject, Health.FAULT, Message("installation.no-font"), Message("installation.install-fonts"))


def starting_advice() -> Message:
    """Say what to try when Qt cannot start."""
    return library_advice() or Message(
        "installation.check-display" if sys.platform == "linux" else "installation.reinstall"
    )


def library_advice() -> Message:
    """Say which of the system's libraries to install for Qt. The message is empty if none is missing."""
    if not (missing := _missing_libraries()):
        return verbatim("")
    packages = list(dict.fromkeys(map(_debian_package, missing)))
    return Message("installation.window-needs", libraries=missing, packages=packages)


def _missing_libraries() -> list[str]:
    spec = find_spec("PySide6")
    if sys.platform != "linux" or not spec or not spec.origin or not shutil.which("ldd"):
        return []
    name = "wayland" if os.environ.get("WAYLAND_DISPLAY") else "xcb"
    plugins = Path(spec.origin).parent.glob(f"Qt/plugins/platforms/libq{name}*.so")
    listing = subprocess.run(["ldd", *plugins], capture_output=True, errors="replace", check=False).stdout
    return sorted(set(re.findall(r"(\S+) => not found", listing)))


def _debian_package(library: str) -> str:
    """Name a library's package by Debian's rule, which GLib alone breaks."""
    name, _, number = library.lower().partition(".so.")
    if name in ("libglib-2.0", "libgthread-2.0"):
        return "libglib2.0-0"
    return f"{name}-{number}" if name[-1].isdigit() else name + number
