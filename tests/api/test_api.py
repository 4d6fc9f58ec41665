import json
import subprocess
import sys

import pytest

import dragoman as api
from tests.memory.helpers import tmx, unit
from tests.support import ROOT


@pytest.fixture
def letter(tmp_path):
    path = tmp_path / "letter.txt"
    path.write_text("Open the valve.\n\nWait 5 minutes.\n", "utf-8")
    return path


def test_importing_it_loads_nothing_else():
    program = "import sys, dragoman; print([name for name in sys.modules if name.startswith('dragoman')])"
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "['dragoman']\n"


def test_every_name_is_there_and_typed():
    assert all(getattr(api, name).__name__ == name for name in api.__all__)
    assert (ROOT / "app/dragoman/py.typed").exists()
    with pytest.raises(AttributeError):
        api.no_such_name  # noqa: B018


@pytest.mark.parametrize(
    "text", ["", " \n", "One.  Two.\r\n\r\n\tThree\n", '{"a": "b c"}', "<?xml version='1.0'?><xliff/>", "Größe 😀"]
)
def test_text_is_plain_text_and_keeps_its_layout(text):
    assert api.translate(text, source="en", to="de", engine="copy").text == text


def test_work_with_no_project_stores_nothing(home, letter):
    written = api.translate_file(letter, to="de", source="en", engine="pseudo")
    assert written.path.name == "letter.de.txt"
    assert "Open" not in written.path.read_text("utf-8")
    assert not (home / "library.sqlite").exists()


def test_text_that_is_left_untranslated_is_an_error():
    result = api.translate("Open the valve.", source="en", to="de", policy="no-machine")
    assert (result.text, result.has_errors) == ("Open the valve.", True)


def test_it_gives_the_verdict_of_the_command(dragoman, tmp_path):
    pairs = [("Wait 5 minutes.", "Warten Sie 6 Minuten."), ("Open (the valve).", "Öffnen Sie (das Ventil.")]
    path = tmp_path / "pairs.po"
    path.write_text("".join(f'msgid "{source}"\nmsgstr "{target}"\n\n' for source, target in pairs), "utf-8")
    printed = dragoman("check", path, "--from", "en", "--to", "de", "--no-risk", "--json", expect=3).stdout
    expected = [[finding["code"] for finding in json.loads(line)["findings"]] for line in printed.splitlines()]
    languages = {"source": "en", "to": "de", "risk": False}
    for segments in api.check(pairs, **languages), api.check_file(path, **languages).segments:
        assert [[finding.code for finding in segment.findings] for segment in segments] == expected
    assert all(expected)


def test_mistaken_arguments_are_refused(letter, tmp_path):
    with pytest.raises(TypeError, match="polcy"):
        api.translate("Open it.", to="de", polcy="no-machine")
    for options in {"policy": "none"}, {"source": "Klingonese"}, {"source": "de"}:
        with pytest.raises(api.DragomanError) as failure:
            api.translate("Open it.", **{"source": "en", "to": "de", **options})
        assert failure.value.code
    for path in tmp_path, tmp_path / "absent.txt":
        with pytest.raises(api.DragomanError, match=path.name):
            api.translate_file(path, to="de", engine="copy")
    with pytest.raises(api.DragomanError):
        api.translate_file(letter, letter, to="de", engine="pseudo")
    assert letter.read_text("utf-8").startswith("Open the valve.")


def test_a_project_is_the_one_that_the_commands_see(dragoman, letter, tmp_path):
    project = api.create_project("Letter", letter, source="en", to="de", client="Acme", policy="no-machine")
    first, second = project.segments()
    assert project.edit(second.id, "Warten Sie 6 Minuten.").flagged
    with pytest.raises(api.DragomanError, match="2 segments are") as failure:
        project.export(tmp_path / "early")
    assert failure.value.code == "operations.not-fit-to-deliver"
    project.edit(first.id, "Öffnen Sie das Ventil.", confirm=True)
    dragoman("project", "edit", "Letter", second.id, "Warten Sie 5 Minuten.")
    project.confirm([second.id])
    (written,) = project.export(tmp_path / "done")
    assert written.read_text("utf-8") == "Öffnen Sie das Ventil.\n\nWarten Sie 5 Minuten.\n"
    assert api.search_memory("Letter", "Open the valve.")[0].target == "Öffnen Sie das Ventil."


def test_a_handle_never_reaches_another_project(dragoman, letter):
    old = api.create_project("Letter", letter, source="en", to="de")
    other = api.create_project("Other", letter, source="en", to="de")
    with pytest.raises(api.DragomanError, match="not in the project"):
        old.edit(other.segments()[0].id, "Falsch.")
    dragoman("project", "remove", "Letter", "--yes")
    api.create_project("Letter", letter, source="en", to="de")
    with pytest.raises(api.DragomanError, match="removed"):
        old.segments()


def test_a_memory_among_a_new_projects_files_is_attached_as_in_the_window(dragoman, letter, tmp_path):
    memory = tmp_path / "client.tmx"
    memory.write_text(tmx(unit("Open the valve.", "Ventil öffnen.")), "utf-8")
    dragoman("project", "new", "Letter", memory, letter, "--from", "en", "--to", "de")
    assert "Memory: Letter: client" in dragoman("project", "status", "Letter").stdout
