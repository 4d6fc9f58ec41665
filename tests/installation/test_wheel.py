"""Both installs borrow the dependencies of the environment that runs the tests. The desktop build has its own."""

import os
import subprocess
import sys
import sysconfig
import venv
import zipfile
from pathlib import Path

import docx
import pytest

from dragoman_models.gpu_libraries import this_system
from tests.installation.isolation import INSTALL_GPU_LIBRARIES
from tests.support import ROOT, T5_SMALL

pytestmark = pytest.mark.skipif(not (ROOT / ".git").exists(), reason="this is not a git checkout")
PIP = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]


def install_and_translate(requirement, folder):
    venv.create(folder / "environment", symlinks=os.name != "nt")
    paths = sysconfig.get_paths("venv", {"base": folder / "environment", "platbase": folder / "environment"})
    python = Path(paths["scripts"], "python.exe" if os.name == "nt" else "python")
    subprocess.run([*PIP, "--python", python, "install", "--no-deps", "--no-compile", requirement], check=True)
    # A folder that is named in this way has its own .pth files ignored, and so the checkout stays out of reach.
    Path(paths["purelib"], "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    place = subprocess.check_output([python, "-c", "import dragoman; print(dragoman.__file__)"], cwd=folder, text=True)
    assert place.startswith(paths["purelib"])
    document = docx.Document()
    document.add_paragraph("The house is ").add_run("small").bold = True
    document.save(folder / "note.docx")
    command = [python.with_name("dragoman"), "translate", "note.docx", "--from", "en", "--to", "de"]
    subprocess.run([*command, "--model", T5_SMALL], cwd=folder, check=True)
    runs = docx.Document(folder / "note.de.docx").paragraphs[0].runs
    assert [(run.text, bool(run.bold)) for run in runs][:2] == [("Das Haus ist ", False), ("klein", True)]
    return python


def test_a_wheel_holds_every_file_and_translates_from_elsewhere(t5_small, tmp_path, request):
    subprocess.run([*PIP, "wheel", "--no-deps", "--wheel-dir", tmp_path, ROOT], check=True)
    (wheel,) = tmp_path.glob("*.whl")
    tracked = subprocess.check_output(["git", "ls-files", "app", "engines", "models"], cwd=ROOT, text=True).split()
    assert {name.partition("/")[2] for name in tracked} <= set(zipfile.ZipFile(wheel).namelist())
    python = install_and_translate(wheel, tmp_path)
    if this_system():
        # Only now, as these hide the real index from pip.
        (_, checksums), models = map(request.getfixturevalue, ["wheels", "models"])
        subprocess.run([python, "-c", INSTALL_GPU_LIBRARIES, checksums], cwd=tmp_path, check=True)
        assert (models / "gpu/nvidia/cublas").is_dir()


def test_an_install_from_a_git_address_translates_from_elsewhere(t5_small, tmp_path):
    install_and_translate(f"git+{ROOT.as_uri()}", tmp_path)
