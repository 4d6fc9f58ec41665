"""Running a command as on a machine with no network."""

import subprocess
from contextlib import suppress
from functools import cache

# What `dragoman gpu install` does, with the list of checksums that is given in place of its own.
INSTALL_GPU_LIBRARIES = """
import pathlib, sys
from dragoman_models import gpu_libraries
assert gpu_libraries.trusted_wheels("linux")
gpu_libraries._CHECKSUMS, gpu_libraries.ROOM = pathlib.Path(sys.argv[1]), 0
gpu_libraries.install()
"""


@cache
def without_network():
    """The start of such a command. Nothing, where the system lends no namespace."""
    for start in (["unshare", "--net"], ["unshare", "--map-root-user", "--net"]):
        with suppress(OSError, subprocess.CalledProcessError):
            subprocess.run([*start, "true"], check=True, capture_output=True)
            return start
    return []
