"""Whole commands, timed and weighed."""

import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from typing import NamedTuple

import psutil

from tests.support import MODELS


class Run(NamedTuple):
    seconds: float
    megabytes: float  # the peak of the resident sizes of the process and its workers, added up
    output: str


def run(command: list[object], allowed: tuple[int, ...] = (0,), **environment: str) -> Run:
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        started, peak = time.perf_counter(), 0
        process = psutil.Popen(list(map(str, command)), stdout=output, stderr=errors, env=os.environ | environment)
        while process.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, sum(one.memory_info().rss for one in (process, *process.children(recursive=True))))
            with suppress(psutil.TimeoutExpired):
                process.wait(0.1)
        seconds = time.perf_counter() - started
        output.seek(0)
        errors.seek(0)
        if process.returncode not in allowed:
            raise subprocess.SubprocessError(errors.read())
        return Run(seconds, peak / 1e6, output.read())


def dragoman(*arguments: object) -> Run:
    """With an empty library. Segments left with errors do not count as a failure."""
    with tempfile.TemporaryDirectory() as home:
        command = [sys.executable, "-m", "dragoman", *arguments]
        return run(command, (0, 3), DRAGOMAN_HOME=home, DRAGOMAN_MODELS=str(MODELS))
