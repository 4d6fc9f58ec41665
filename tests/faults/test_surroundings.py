"""Commands whose standard streams are closed, and commands that run out of memory."""

import errno
import os
import subprocess
import sys
from pathlib import Path

import pytest

from dragoman.cli import main
from dragoman_messages.errors import DragomanError, message_of
from dragoman_messages.message import Message, verbatim
from tests.faults.commands import DRAGOMAN

on_posix = pytest.mark.skipif(os.name == "nt", reason="The shell closes the streams")


def run(folder, line, redirections="", **options):
    return subprocess.run(["sh", "-c", f'"$@" {redirections}', "sh", *DRAGOMAN, *line.split()], cwd=folder, **options)


@on_posix
@pytest.mark.parametrize("redirections", ["2>&-", "<&- >&- 2>&-", "broken"])
def test_a_command_does_its_work_when_nobody_listens(tmp_path, redirections):
    (tmp_path / "a.txt").write_text("Open the door.")
    reading, writing = os.pipe()
    os.close(reading)
    options = {"stdout": writing, "stderr": writing} if redirections == "broken" else {"redirections": redirections}
    lines = [
        "project new job a.txt --from en --to de",
        "project edit job 1 Öffnen. --confirm",
        "project export job",
        "extract missing.txt",
    ]
    assert [run(tmp_path, line, **options).returncode for line in lines] == [0, 0, 0, 1]
    os.close(writing)
    assert (tmp_path / "a.de.txt").read_text(encoding="utf-8") == "Öffnen."


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="It needs a full device")
def test_results_that_cannot_be_written_are_a_failure(tmp_path):
    result = run(tmp_path, "--help", ">/dev/full", stderr=subprocess.PIPE)
    assert (result.returncode, result.stderr) == (1, b"the disk is full\n")


def caused_by(cause):
    error = DragomanError(verbatim("the model is damaged"))
    error.__cause__ = cause
    return error


@pytest.mark.parametrize(
    "error",
    [
        MemoryError(),
        OSError(errno.ENOMEM, "Cannot allocate memory"),
        ImportError("libm.so: failed to map segment from shared object"),
        RuntimeError("can't start new thread"),
        caused_by(RuntimeError("std::bad_alloc")),
    ],
)
def test_a_lack_of_memory_is_one_line(error, monkeypatch, capsys):
    def fail(arguments):
        raise error

    monkeypatch.setattr(main, "_run", fail)
    monkeypatch.setattr(sys, "argv", ["dragoman"])
    with pytest.raises(SystemExit, match="1"):
        main.main()
    assert capsys.readouterr().err == Message("system.out-of-memory") + "\n"


def test_a_document_about_memory_is_no_lack_of_it():
    assert message_of(caused_by(ValueError("bad string 'Out of memory'"))) == "the model is damaged"
