import shutil
import subprocess
import sys
import time

import pytest

from dragoman.installation import desktop

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="other systems have installers")
needs_a_desktop = pytest.mark.skipif(
    not all(map(shutil.which, ["xdg-mime", "update-mime-database", "desktop-file-validate", "gio"])),
    reason="a desktop's tools are not installed",
)


@pytest.fixture
def user(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    for name in ("XDG_DATA_HOME", "XDG_CONFIG_HOME", "XDG_CURRENT_DESKTOP"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr(desktop, "suffixes", lambda: [".sdlxliff", ".txt"])
    return tmp_path / ".local"


def test_every_kind_of_file_that_the_window_takes_is_associated():
    assert {".docx", ".sdlppx", ".tmx", ".tbx", ".dragomankit"} <= set(desktop.suffixes())


def test_install_and_uninstall(user):
    desktop.install(print)
    assert subprocess.check_output([user / "bin/dragoman", "--version"]).startswith(b"dragoman")
    assert "application/x-dragoman-sdlxliff;" in (user / "share/applications/dragoman.desktop").read_text()
    assert (user / "share/icons/hicolor/scalable/apps/dragoman.svg").read_text().startswith("<svg")
    desktop.uninstall()
    assert not list(user.rglob("*dragoman*"))


def test_another_programs_command_is_left_alone(user):
    (user / "bin").mkdir(parents=True)
    (user / "bin/dragoman").write_text("another")
    desktop.install((notices := []).append)
    desktop.uninstall()
    assert ((user / "bin/dragoman").read_text(), len(notices)) == ("another", 1)


@needs_a_desktop
def test_the_desktop_starts_it_from_an_odd_folder_and_keeps_its_own_defaults(user, tmp_path, monkeypatch):
    (command := tmp_path / 'Büro $HOME "neu"/dragoman').parent.mkdir()
    command.write_text(f'#!/bin/sh\necho "$1" > {tmp_path}/part && mv {tmp_path}/part {tmp_path}/opened')
    command.chmod(0o755)
    monkeypatch.setattr(desktop, "_command", lambda: command)
    (system := tmp_path / "system/applications").mkdir(parents=True)
    (system / "editor.desktop").write_text(
        "[Desktop Entry]\nType=Application\nName=E\nExec=true\nMimeType=text/plain;\n"
    )
    subprocess.run(["update-desktop-database", system], check=True)
    monkeypatch.setenv("XDG_DATA_DIRS", f"{system.parent}:/usr/share")
    desktop.install(print)
    entry = user / "share/applications/dragoman.desktop"
    assert not subprocess.check_output(["desktop-file-validate", entry])
    assert desktop._default_for("text/plain") == "editor.desktop"
    (job := tmp_path / "a job.sdlxliff").write_text('<?xml version="1.0"?><xliff/>')
    subprocess.run(["gio", "open", job], check=True)
    for _ in range(200):
        time.sleep(0.05 * (not (tmp_path / "opened").exists()))
    assert (tmp_path / "opened").read_text() == f"{job}\n"
