"""The Pythons and systems for which all of Dragoman's libraries are built. Run by any other, it says what is wrong.

An old Python must be able to run it too, so it uses no recent syntax.
"""

import platform
import sys
import sysconfig

PYTHONS = ("3.11", "3.12", "3.13", "3.14")
# The oldest versions that Qt is built for.
GLIBC = {"x86_64": (2, 34), "aarch64": (2, 39)}
MACOS = 14


def system_fault() -> str:
    system, processor = platform.system(), platform.machine()
    if system == "Windows":
        # Windows on Arm emulates x86-64, so what counts is the processor that Python was built for.
        if sysconfig.get_platform() != "win-amd64":
            return "On Windows, Dragoman needs the 64-bit Python for x86-64, also on an Arm processor."
    elif system == "Darwin":
        if processor != "arm64":
            return (
                "Dragoman needs a Mac with Apple silicon, as some of its libraries are no longer built for Intel. "
                "If this Mac has it, this Python is one for Intel: install one for Apple silicon."
            )
        release = platform.mac_ver()[0]
        if int(release.split(".")[0]) < MACOS:
            return f"Dragoman needs macOS {MACOS} or later, and this is {release}."
    elif system == "Linux" and processor in GLIBC and sys.maxsize > 1 << 32:
        library, release = platform.libc_ver()
        if library != "glibc" or tuple(map(int, release.split(".")[:2])) < GLIBC[processor]:
            needed = ".".join(map(str, GLIBC[processor]))
            found = release if library == "glibc" else "another C library"
            return f"Dragoman needs a Linux with glibc {needed} or later, and this one has {found}."
    else:
        return f"Dragoman needs 64-bit Linux, Windows or macOS on x86-64 or Arm, and this is {system} on {processor}."
    return ""


def python_fault() -> str:
    version = ".".join(platform.python_version_tuple()[:2])
    if platform.python_implementation() != "CPython":
        found = platform.python_implementation()
    elif sysconfig.get_config_var("Py_GIL_DISABLED"):
        found = f"the free-threaded build of {version}"
    elif version not in PYTHONS:
        found = version
    else:
        return ""
    return (
        f"Dragoman needs Python {PYTHONS[0]} to {PYTHONS[-1]}, as some of its libraries are built for no other, "
        f"and this is {found}. Install one of those beside it, and run this again."
    )


if __name__ == "__main__":
    sys.exit(system_fault() or python_fault() or 0)
