"""What lets the tests run on Windows as they are written."""

import os
from functools import partialmethod
from pathlib import Path

import pytest

if os.name == "nt":
    # Off screen, Qt does not look for the system's fonts.
    os.environ.setdefault("QT_QPA_FONTDIR", str(Path(os.environ["WINDIR"], "Fonts")))


@pytest.fixture(autouse=True)
def same_inputs_on_windows(monkeypatch):
    """A test's file has the line ends that the test gives it. Commands that it starts use the code page."""
    if os.name == "nt":
        monkeypatch.setattr(Path, "write_text", partialmethod(Path.write_text, newline="\n"))
        monkeypatch.delenv("PYTHONUTF8", raising=False)
