import subprocess
import sys

import pytest

from dragoman.cli.main import COMMANDS

HEAVY = ("numpy", "sacrebleu", "PySide6", "sqlite_utils", "ctranslate2", "onnxruntime", "huggingface_hub")


@pytest.mark.parametrize("name", COMMANDS)
def test_help_imports_nothing_heavy(name):
    command = [sys.executable, "-X", "importtime", "-m", "dragoman", name, "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert f"Usage: dragoman {name}" in done.stdout
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "typer" in imported
    assert not imported.intersection(HEAVY)
