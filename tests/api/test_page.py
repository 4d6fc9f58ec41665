"""The examples of docs/reference/python.md are run as they stand."""

import os
import re
import subprocess
import sys
import tomllib
from pathlib import Path

import dragoman
from tests.docs.client import FILES
from tests.support import ROOT

PAGE = (ROOT / "docs/reference/python.md").read_text("utf-8")
*EXAMPLES, PLUG_IN = re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)


def test_the_examples_run(t5_small, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("manual.docx", "acme.tmx", "terms.xlsx", "job.xlf"):
        FILES[name](tmp_path / name)
    exec("\n".join(EXAMPLES), {})
    for written in ("manual.de.docx", "delivery/manual.de.docx"):
        assert Path(written).stat().st_size


def test_the_example_plug_in_serves_the_api_and_the_commands(tmp_path):
    (tmp_path / "acme_plugins.py").write_text(PLUG_IN, "utf-8")
    groups = tomllib.loads(re.search(r"```toml\n(.*?)```", PAGE, re.DOTALL)[1])["project"]["entry-points"]
    about = tmp_path / "acme_plugins-1.0.dist-info"
    about.mkdir()
    (about / "METADATA").write_text("Metadata-Version: 2.1\nName: acme-plugins\nVersion: 1.0\n")
    lines = [f"[{group}]\n{name} = {row}\n" for group, rows in groups.items() for name, row in rows.items()]
    (about / "entry_points.txt").write_text("".join(lines))
    (tmp_path / "menu.lang").write_text("open=Open the door\n")

    def run(*arguments):
        environment = {**os.environ, "PYTHONPATH": str(tmp_path)}
        return subprocess.check_output([sys.executable, *arguments], cwd=tmp_path, env=environment, text=True)

    assert run("-m", "dragoman", "extract", "menu.lang") == "1\tOpen the door\n"
    program = "import dragoman; print(dragoman.check([('Go!', 'Los!')], source='en', to='de', risk=False))"
    assert "house.exclamation" in run("-c", program)


def test_the_page_names_all_of_the_api():
    assert [name for name in dragoman.__all__ if not re.search(rf"\b{name}\b", PAGE)] == []
