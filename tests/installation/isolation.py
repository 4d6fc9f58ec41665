"""Running a command as on a machine with no network."""

import subprocess
from contextlib import suppress
from functools import cache


@cache
def without_network():
    """The start of such a command. Nothing, where the system lends no namespace."""
    for start in (["unshare", "--net"], ["unshare", "--map-root-user", "--net"]):
        with suppress(OSError, subprocess.CalledProcessError):
            subprocess.run([*start, "true"], check=True, capture_output=True)
            return start
    return []
