"""Places and real models that tests and benchmarks share."""

import gzip
import json
import os
import re
from pathlib import Path

import pytest
from platformdirs import user_cache_path

ROOT = Path(__file__).parent.parent
SHARED = ROOT.parent / "shared"
CACHE = user_cache_path("dragoman-tests", appauthor=False)
MODELS = CACHE / "models"
REFERENCE_PYTHON = ROOT / ".venv-reference" / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
T5_SMALL = "google-t5/t5-small"
T5_BASE = "google-t5/t5-base"

needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="the folder of real files, ../shared, is absent")


class Worded:
    """Equal to any text that has these words, and at each … whatever a model chose, short of a tag or a line end.

    Which of two good wordings a model picks differs from one processor to the next.
    """

    __hash__ = None

    def __init__(self, words):
        self._words = words

    def __eq__(self, text):
        return bool(re.fullmatch("[^<>\n]*".join(map(re.escape, self._words.split("…"))), text))

    def __repr__(self):
        return f"Worded({self._words!r})"


def reference_python():
    """The Python that has PyTorch, Transformers and COMET. The test is skipped without it."""
    if not REFERENCE_PYTHON.exists():
        pytest.skip("the reference environment is absent; ./run test makes it with Python 3.11 or 3.12")
    return REFERENCE_PYTHON


def shared_files(*patterns):
    """Test parameters for the real files that match, or one skipped test where there are none."""
    paths = sorted(path for pattern in patterns for path in (SHARED / "files").glob(pattern))
    return [pytest.param(path, id=path.name) for path in paths] or [pytest.param(None, marks=needs_shared)]


def shared_rows(name):
    """The rows of a set in ../shared/data, such as ntrex/en-de.dev, whether or not it is compressed."""
    path = SHARED / "data" / f"{name}.jsonl"
    data = path.read_bytes() if path.exists() else gzip.decompress(path.with_suffix(".jsonl.gz").read_bytes())
    return [json.loads(line) for line in data.splitlines()]


def json_lines(output):
    return [json.loads(line) for line in output.split("\n") if line]
