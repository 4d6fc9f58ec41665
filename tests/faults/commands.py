"""The real command, in surroundings that a test has spoilt."""

import re
import shlex
import subprocess
import sys

import pytest

from dragoman.library.database import Library

DRAGOMAN = [sys.executable, "-m", "dragoman"]


def allowed(*command):
    """A mark that skips a test where the system lacks or forbids the command."""
    try:
        works = subprocess.run(command, capture_output=True, check=False).returncode == 0
    except FileNotFoundError:
        works = False
    return pytest.mark.skipif(not works, reason=f"{command[0]} does not work here")


def run(line, folder, within=(), **options):
    done = subprocess.run(
        [*within, *DRAGOMAN, *shlex.split(line)],
        cwd=folder,
        capture_output=True,
        encoding="utf-8",
        check=False,
        **options,
    )
    assert "Traceback" not in done.stderr, done.stderr
    assert not re.search(r"dragoman\S+: EncodingWarning", done.stderr), done.stderr
    return done


def refusal(line, folder, within=(), **options):
    """The line with which it fails."""
    done = run(line, folder, within, **options)
    assert done.returncode == 1, (line, done.stdout, done.stderr)
    return done.stderr.splitlines()[-1]


def success(line, folder, within=(), **options):
    done = run(line, folder, within, **options)
    assert done.returncode in (0, 3), (line, done.stderr)
    return done.stdout


def assert_kept(work):
    with Library() as work.library:
        assert work.library.connection.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        assert work.targets[0] == "Bleibt erhalten"
