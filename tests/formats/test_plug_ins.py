"""Formats that other packages add, from real package folders on the path."""

import os
import sys
from pathlib import Path

import pytest

from dragoman.formats.folders import documents_in
from dragoman.formats.reading import read_bytes, read_file
from dragoman.formats.table import FORMATS, all_formats, format_plug_ins
from dragoman_messages.errors import DragomanError

EXAMPLE = Path(__file__).with_name("plug_in")
STRINGS = "menu.open=Open the door\nmenu.close=Close the window\n"


@pytest.fixture(autouse=True)
def example_installed(monkeypatch):
    monkeypatch.syspath_prepend(EXAMPLE)
    monkeypatch.setenv("PYTHONPATH", str(EXAMPLE), prepend=os.pathsep)
    format_plug_ins.cache_clear()
    yield
    format_plug_ins.cache_clear()
    sys.modules.pop("other_format", None)


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Install a second plug-in, whose row is this expression."""

    def run(row):
        about = tmp_path / "site" / "other_format-1.0.dist-info"
        about.mkdir(parents=True)
        (about / "METADATA").write_text("Metadata-Version: 2.1\nName: other-format\nVersion: 1.0\n")
        (about / "entry_points.txt").write_text("[dragoman.formats]\nother = other_format:FORMAT\n")
        (about.parent / "other_format.py").write_text(f"from lang_files import Format, LangFile\nFORMAT = {row}\n")
        monkeypatch.syspath_prepend(about.parent)

    return run


def test_a_folder_of_its_files_is_translated(dragoman, tmp_path):
    (tmp_path / "game").mkdir()
    (tmp_path / "game" / "menu.lang").write_text(STRINGS, newline="")
    dragoman("translate", tmp_path / "game", "--from", "en", "--to", "de", "--engine", "pseudo", "-o", tmp_path / "out")
    [result] = (tmp_path / "out").rglob("*.lang")
    units = read_file(result).units
    assert [unit.key for unit in units] == ["menu.open", "menu.close"]
    assert not any(unit.source.plain.isascii() for unit in units)


def test_its_file_goes_through_a_project(dragoman, tmp_path):
    (tmp_path / "menu.lang").write_text(STRINGS, newline="")
    dragoman("project", "new", "Game", tmp_path / "menu.lang", "--from", "en", "--to", "de")
    dragoman("project", "translate", "Game", "--engine", "copy")
    dragoman("project", "export", "Game", "-o", tmp_path / "out", expect=None)
    assert (tmp_path / "out" / "menu.de.lang").read_text() == STRINGS


def test_built_in_files_are_found_and_opened_without_looking_for_plug_ins(tmp_path):
    (tmp_path / "notes.txt").write_text("Open the door.")
    assert [read_file(path).format.name for path, _ in documents_in([tmp_path])] == ["TXT"]
    assert format_plug_ins.cache_info().misses == 0


def test_built_in_formats_come_first(install):
    install('Format("Greedy", (".txt",), LangFile, lambda data: True)')
    assert [row.name for row in all_formats()][len(FORMATS) :] == ["Game strings", "Greedy"]
    assert read_bytes("a.txt", STRINGS.encode()).format.name == "TXT"
    assert read_bytes("a.dat", b'{"title": "Open the door"}').format.name == "JSON"


def test_a_plug_in_gets_the_files_that_it_names_and_recognises_though_they_are_json(install):
    install('Format("Quiz", (".quiz",), LangFile, lambda data: b"questions" in data)')
    assert read_bytes("a.quiz", b'{"questions": ["Why?"]}').format.name == "Quiz"


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("1 / 0", "division by zero"),
        ("LangFile", "it is not a Format"),
        ('Format("DOCX", (".other",), LangFile)', "another format is called DOCX"),
        ('Format("Other", ("other",), LangFile)', "begin with a dot"),
    ],
)
def test_a_broken_plug_in_is_named_and_the_others_work(install, tmp_path, row, cause):
    install(row)
    with pytest.raises(DragomanError, match=f"not supported.*plug-in 'other'.*{cause}"):
        read_bytes("a.other", b"words")
    (tmp_path / "a.lang").write_text(STRINGS)
    notices = []
    assert tmp_path / "a.lang" in dict(documents_in([tmp_path], notices.append))
    assert notices[0].code == "formats.plug-in-broken"


@pytest.mark.parametrize("parts", ["lambda data: 1 / 0", "LangFile, lambda data: 1 / 0"])
def test_a_plug_in_that_fails_on_a_file_is_named(install, parts):
    install(f'Format("Faulty", (".faulty",), {parts})')
    with pytest.raises(DragomanError, match="the plug-in for the format Faulty failed: ZeroDivisionError"):
        read_bytes("a.faulty", b"words")
