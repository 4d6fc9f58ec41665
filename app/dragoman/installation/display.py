"""Whether there is a display for the window, and what to try if Qt cannot start."""

import os
import re
import shutil
import sys
from importlib.util import find_spec
from pathlib import Path

from dragoman_messages.message import Message, verbatim


def has_display() -> bool:
    return sys.platform != "linux" or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")))


def starting_advice() -> Message:
    """Say what to try when Qt cannot start."""
    code = "installation.check-display" if sys.platform == "linux" else "installation.reinstall"
    return library_advice() or Message(code)


def library_advice() -> Message:
    """Say which of the system's libraries to install for Qt. The message is empty if none is missing."""
    if not (missing := _missing_libraries()):
        return verbatim("")
    packages = list(dict.fromkeys(map(_debian_package, missing)))
    return Message("installation.window-needs", libraries=missing, packages=packages)


def _missing_libraries() -> list[str]:
    import subprocess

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
