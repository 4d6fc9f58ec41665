import sys
from importlib import import_module

import docx
import pytest
from typer.main import get_group

from dragoman.cli.main import main
from dragoman.cli.project import MODULES
from tests.support import ROOT, json_lines


@pytest.fixture
def project(capsys, monkeypatch, tmp_path):
    """Runs dragoman project in this process, and gives what it printed."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.txt").write_text("Open the door. Tighten the 4 screws now.\n\nOpen the door.\n")

    def run(*arguments, expect=0):
        monkeypatch.setattr(sys, "argv", ["dragoman", "project", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        printed = capsys.readouterr()
        assert (stop.value.code or 0) == expect, printed.err
        return printed

    return run


def test_a_job_from_the_clients_file_to_the_delivery(dragoman, tmp_path):
    dragoman("project", "new", "Manual", "--from", "en", "--to", "de")
    dragoman("project", "add", "manual", ROOT / "examples/manual.docx")
    dragoman("project", "translate", "manual", "--engine", "pseudo")
    (status,) = json_lines(dragoman("project", "status", "manual", "--json").stdout)
    assert status["draft"] == status["segments"] > 10
    done = dragoman("project", "export", "manual", "-o", tmp_path / "out", expect=3)
    assert "in pseudo-text" in done.stderr
    text = "".join(paragraph.text for paragraph in docx.Document(done.stdout.strip()).paragraphs)
    assert "ţĥé" in text
    assert "the " not in text


def test_editing_checking_and_undoing(project, tmp_path):
    project("new", "job", "a.txt", "--from", "en", "--to", "de")
    assert project("edit", "job", 1, "Tür auf.", "--confirm").out.count("Tür auf.") == 2
    assert "4 is missing" in project("edit", "job", 2, "Ziehen Sie jetzt die Schrauben an.").err
    assert "with errors: 2" in project("check", "job", expect=3).err
    project("dismiss", "job", 2)
    project("comment", "job", 2, "Ask")
    project("replace", "job", "jetzt", "nun")
    project("confirm", "job", "--all")
    assert project("check", "job").out == ""
    assert all(part in project("show", "job", 2).out for part in ("Ask", "nun die", "jetzt die"))
    assert project("undo", "job").out == "Undone: Confirm\n"
    assert [each["id"] for each in json_lines(project("segments", "job", "--status", "draft", "--json").out)] == [2, 3]
    project("redo", "job")
    project("merge", "job", 1)
    project("split", "job", 1, "Tighten")
    project("lock", "job", 3)
    assert "locked" in project("edit", "job", 3, "x", expect=1).err
    assert "1 segment empty" in project("export", "job", "-o", "done.txt", expect=3).err
    assert (tmp_path / "done.txt").read_text("utf-8").startswith("Tür auf. Ziehen Sie nun")
    assert "exists already" in project("export", "job", "-o", "done.txt", expect=1).err


def test_settings_resources_and_analysis(project, tmp_path):
    (tmp_path / "tm.csv").write_text("en,de\nOpen the door.,Tür auf.\n", encoding="utf-8")
    project("new", "job", "a.txt", "--from", "en", "--to", "de", "--tm", "tm.csv", "--glossary", "tm.csv")
    project("set", "job", "--client", "Acme", "--policy", "no-machine", "--formality", "formal", "--name", "Door")
    project("attach", "door", "--tm", "job: tm", "--penalty", 2, "--reference", "a.txt")
    project("detach", "door", "--glossary", "job: tm")
    status = project("status", "door").out
    assert all(part in status for part in ("client: Acme", "formality: formal", "penalty 2", "Reference: a.txt"))
    assert "Glossary" not in status
    assert json_lines(project("analyze", "door", "--json").out)[0]["bands"]["95-99"]["words"] == 3
    assert "no machine translation" in project("translate", "door", "--engine", "nmt", expect=1).err
    assert "2 memory" in project("translate", "door", expect=3).out


def test_a_review_is_listed_before_it_is_accepted(project):
    project("new", "job", "a.txt", "--from", "en", "--to", "de")
    path = project("export", "job", "--as", "review").out.strip()
    word = docx.Document(path)
    word.tables[0].cell(1, 2).text = "Tür auf."
    word.save(path)
    assert "+ Tür auf." in project("review", "job", path).out
    assert project("segments", "job", "--find", "tür").out == ""
    told = project("review", "job", path, "--accept-all").err
    assert ("1 change, 1 accepted" in told, "repeats that now differ" in told) == (True, True)
    assert project("segments", "job", "--find", "tür").out.count("\n") == 1
    project("undo", "job")
    assert "1 repeat changed" in project("review", "job", path, "--accept-all", "--repeats").err
    assert project("segments", "job", "--find", "tür").out.count("\n") == 2


def test_a_start_that_fails_leaves_nothing_and_destruction_needs_a_yes(project):
    assert "missing.docx" in project("new", "job", "missing.docx", "--from", "en", "--to", "de", expect=1).err
    project("new", "job", expect=2)
    project("new", "job", "--from", "en", "--to", "de")
    assert "Memory: job (written)" in project("status", "job").out
    assert "already a project" in project("new", "JOB", "--from", "en", "--to", "fr", expect=1).err
    assert "--yes" in project("purge", "job", expect=1).err
    assert "job" in project("list").out
    project("remove", "job", "--yes")
    assert "Memories to purge: job" in project("purge", "job", "--yes").out
    assert project("list", "--json").out == ""


@pytest.mark.parametrize("module", MODULES)
def test_the_help_lists_each_modules_commands(module):
    assert tuple(get_group(import_module(f"dragoman.cli.project.{module}").app).commands) == MODULES[module]
