"""Checks that other packages add, from real package folders on the path."""

import os
import subprocess
import sys

import pytest

from tests.projects.jobs import xliff
from tests.support import json_lines

HEAD = """
from dragoman.quality.checks import Check
from dragoman.quality.findings import Finding, Severity
"""
HOUSE_STYLE = f"""{HEAD}
def run(comparison):
    if "Hahn" in comparison.target.words:
        yield Finding("house.tap", Severity.WARNING, "We say Ventil", about="Hahn")

ROW = Check("house", "A word is against the house style.", run, warnings_flag=True)
"""


@pytest.fixture
def install(tmp_path, monkeypatch):
    def package(source):
        metadata = tmp_path / "site" / "house_checks-1.0.dist-info"
        metadata.mkdir(parents=True)
        (metadata / "METADATA").write_text("Metadata-Version: 2.1\nName: house-checks\nVersion: 1.0\n")
        (metadata / "entry_points.txt").write_text("[dragoman.checks]\nhouse = house_checks:ROW\n")
        (metadata.parent / "house_checks.py").write_text(source)
        monkeypatch.setenv("PYTHONPATH", str(metadata.parent), prepend=os.pathsep)

    return package


@pytest.fixture
def job(tmp_path):
    pairs = ("Open the valve.", "Öffnen Sie den Hahn."), ("Close the lid.", "Schließen Sie den Deckel.")
    units = [("", source, f"<target>{target}</target>") for source, target in pairs]
    (tmp_path / "job.xlf").write_text(xliff(*units), encoding="utf-8")
    return tmp_path / "job.xlf"


def found_by_it(record):
    return [(each["code"], each["message"]) for each in record["findings"] if each["check"] == "house"]


def test_it_is_listed_and_checks_files_and_projects(dragoman, install, job):
    install(HOUSE_STYLE)
    assert "against the house style" in dragoman("quality", "checks").stdout
    dragoman("project", "new", "Taps", job)
    for command in ("check", job, "--no-risk"), ("quality", "check", "Taps"):
        first, second = json_lines(dragoman(*command, "--json").stdout)
        assert (found_by_it(first), first["flagged"]) == ([("house.tap", "We say Ventil")], True)
        assert not found_by_it(second)


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("import a_module_that_is_not_there", "ModuleNotFoundError"),
        ("ROW = 'house'", "it is no Check"),
        (HOUSE_STYLE.replace('Check("house"', 'Check("numbers"'), "'numbers' is taken"),
    ],
    ids=["import", "type", "name"],
)
def test_one_that_cannot_be_loaded_is_named_once_and_the_others_run(dragoman, install, job, source, cause):
    install(source)
    done = dragoman("check", job, "--no-risk", "--json")
    assert (done.stderr.count("house (house_checks:ROW)"), cause in done.stderr) == (1, True)
    assert [record["flagged"] for record in json_lines(done.stdout)] == [False, False]


@pytest.mark.parametrize(
    ("result", "cause"),
    [("1 / 0", "ZeroDivisionError"), ("[Finding('file.bad', Severity.ERROR, 'No')]", "must begin with 'house.'")],
)
def test_one_that_fails_on_a_segment_says_so_there(dragoman, install, job, result, cause):
    install(f"{HEAD}\nROW = Check('house', 'Fails.', lambda comparison: {result})")
    ((code, message),) = found_by_it(json_lines(dragoman("check", job, "--no-risk", "--json").stdout)[0])
    assert (code, "house (house_checks:ROW)" in message, cause in message) == ("house.unchecked", True, True)


def test_reading_the_table_loads_no_plug_in_and_no_rule(install):
    install(HOUSE_STYLE)
    program = "import sys, dragoman.quality.verdict; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout.split()
    assert "dragoman.quality.checks" in loaded
    assert not {"house_checks", "dragoman.quality.numbers"}.intersection(loaded)
