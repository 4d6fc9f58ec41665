"""Each page's examples are run as they stand, in order, in a folder of its own."""

import io
import re
import shlex
import subprocess
import sys
from itertools import pairwise
from pathlib import Path

import pytest

from dragoman.cli.main import main
from dragoman.pipeline.server import store_server
from dragoman_models.installing import ensure_encoder
from tests import llms
from tests.docs.client import FILES, GIVEN
from tests.docs.pages import PAGES, SCRIPT_COMMANDS, arguments_of, command_of, commands
from tests.models.conftest import hub, models  # noqa: F401
from tests.support import CACHE, ROOT

# By how they begin. They are only parsed.
NOT_RUN = {
    "test": "it is what runs this",
    "bundle": "it compiles llama.cpp, and tests its own result",
    "gpu install": "it needs a card, and downloads 2 GB",
    "gpu add": "it needs a CUDA build of llama-cpp-python",
    "kit build office": "it downloads an LLM and the GPU's libraries",
    "models install tencent/": "it downloads over 1 GB; a small LLM is added in its place",
    "models install Unbabel/": "it downloads over 2 GB",
    "models install sentence-transformers/LaBSE": "it downloads 1.9 GB; tests/quality/test_labse.py installs it",
    "quality scorer wmt20": "it needs that download",
}
FILE_NAME = re.compile(r"[\w./-]+\.[a-z]{2,}")
# The window is closed as soon as it is open.
BRIEF_WINDOW = """
from PySide6.QtCore import QTimer
from dragoman.cli.main import main
from dragoman.gui import application as module
def briefly(application, open_window=module.open_window):
    window = open_window(application)
    QTimer.singleShot(0, lambda: (print(window.isVisible()), window.leave()))
    return window
module.open_window = briefly
main()
"""


class Consenting(io.StringIO):
    def isatty(self):
        return True


@pytest.fixture
def real_models(t5_small):
    """Fetched while the network and the user's folders are still the real ones."""
    llms.gemma()
    return [t5_small.folder, ensure_encoder()]


@pytest.fixture
def terminal(real_models, hub, models, llm, tmp_path, monkeypatch, capsys):  # noqa: F811
    """Runs a line in this process. The Hub refuses everything, and any server is the one on loopback."""
    models.mkdir()
    for folder in real_models:
        (models / folder.name).symlink_to(folder)
    store_server(None)
    llm.says = lambda prompt: "Das Wasser darf nicht wärmer als 35 °C sein."
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("XDG_CACHE_HOME", str(CACHE.parent))
    for name in ("XDG_DATA_HOME", "XDG_CONFIG_HOME"):
        monkeypatch.delenv(name, raising=False)
    for name in ("gc.set_threshold", "signal.signal"):
        monkeypatch.setattr(name, lambda *arguments: None)

    def here(argument):
        if argument.startswith("/"):
            Path(argument[1:]).parent.mkdir(parents=True, exist_ok=True)
        return llm.address if "://" in argument else argument.removeprefix("/")

    def run(line):
        arguments = list(map(here, arguments_of(line)))
        outputs = [name for before, name in pairwise(arguments) if before in ("-o", "--report")]
        outputs += arguments[3:4] if arguments[1:2] == ["export"] and arguments[0] != "project" else []
        for name in (FILES.keys() & arguments) - set(outputs):
            if not Path(name).exists():
                FILES[name](Path(name).absolute())
        if not (words := command_of(arguments)):
            assert subprocess.check_output([sys.executable, "-c", BRIEF_WINDOW, *arguments], text=True) == "True\n"
            return
        monkeypatch.setattr("sys.argv", ["dragoman", *arguments])
        monkeypatch.setattr("sys.stdin", Consenting("y\n" * 100))
        with pytest.raises(SystemExit) as end:
            main()
        said = capsys.readouterr()
        # Small models make errors, and finding those is the work of some commands.
        statuses = (0, 3) if re.search(r"\b3 if", commands()[words].help) else (0,)
        assert end.value.code in statuses, f"{line}\n{said.err}"
        assert words[-1] != "translate" or "left empty" not in said.err, f"{line}\n{said.err}"
        promised = [*outputs, *filter(FILE_NAME.fullmatch, [*arguments, *re.findall(r"# writes (\S+)", line)])]
        if words in (("translate",), ("project", "export")):
            assert said.out, line
            promised += said.out.splitlines()
        assert [name for name in promised if not Path(name).exists()] == [], line

    return run


def is_run(example):
    return not shlex.join(arguments_of(example)).startswith(tuple(NOT_RUN))


@pytest.mark.skipif(sys.platform != "linux", reason="the examples use Linux's paths, links and desktop")
@pytest.mark.parametrize("name", [name for name, page in PAGES.items() if page.examples])
def test_the_examples_run(name, terminal):
    for line in GIVEN.get(name, ()):
        terminal(f"dragoman {line}")
    for example in filter(is_run, PAGES[name].examples):
        terminal(example)


def test_those_that_are_not_run_are_well_formed():
    left = [arguments_of(example) for page in PAGES.values() for example in page.examples if not is_run(example)]
    script = "".join(
        (ROOT / "packaging" / name).read_text("utf-8") for name in ("bootstrap.py", "bundling/__main__.py")
    )
    for arguments in left:
        if arguments[0] in SCRIPT_COMMANDS:
            assert all(f'"{word}"' in script for word in arguments), arguments
        else:
            words = command_of(arguments)
            commands()[words].make_context("dragoman", arguments[len(words) :])
    assert [start for start in NOT_RUN if not any(shlex.join(each).startswith(start) for each in left)] == []
