import os
import shutil
import sys

import pytest

from dragoman.installation import display, doctor, runtimes
from dragoman.installation.diagnosis import Health
from dragoman.library.database import Library
from dragoman_engines import cuda
from dragoman_messages.message import Front, word
from dragoman_models import installing
from dragoman_models.installed import DESCRIPTION, folder_name
from tests import llms
from tests.projects.jobs import Work
from tests.support import json_lines


def in_terminal(message):
    return word(message, Front.TERMINAL)


@pytest.fixture
def faults(monkeypatch):
    """By their subjects, with the runtimes and the window left untried."""
    for name in "check_nmt", "check_llm", "check_onnx", "check_window":
        monkeypatch.setattr(runtimes, name, lambda subject: ())
    return lambda: {each.subject: each.line(in_terminal) for each in doctor.examine() if each.state != "ok"}


def test_on_a_new_machine_each_runtime_runs_and_nothing_is_made(dragoman, home, models):
    report = {line["subject"]: line for line in json_lines(dragoman("doctor", "--json").stdout)}
    for runtime in ("CTranslate2", "llama.cpp", "ONNX Runtime"):
        assert report[runtime]["device"] in ("cpu", "gpu")
        assert "no model to try" in report[runtime]["summary"]
    assert "offscreen" in report["Window"]["summary"]
    assert not list(home.iterdir())
    assert not models.exists()


def test_installed_models_are_really_run(t5_small, models):
    installing.add(llms.mamba(), lambda *_: "")
    (llm,) = runtimes.check_llm("llama.cpp")
    assert (llm.state, "tried with local/random-mamba" in llm.summary) == (Health.OK, True)
    # Its size is as it was, and it seems checked, so only running it shows this.
    folder = shutil.copytree(t5_small.folder, models / folder_name(t5_small.id))
    with (folder / "model.bin").open("r+b") as file:
        file.write(bytes(range(255, 0, -1)))
    (folder / DESCRIPTION).touch()
    (nmt,) = runtimes.check_nmt("CTranslate2")
    assert (nmt.state, in_terminal(nmt.remedy)) == (
        Health.FAULT,
        f"Repair it with: dragoman models install {t5_small.id}",
    )


def test_broken_runtimes_are_told_of_and_do_not_stop_the_report(dragoman, models, tmp_path):
    (tmp_path / "ctranslate2.py").write_text("import os; os.kill(os.getpid(), 9)")
    (tmp_path / "numpy.py").write_text("raise ImportError('libopenblas.so: cannot open shared object file')")
    broken = os.environ | {"PYTHONPATH": str(tmp_path), "QT_QPA_PLATFORM": "none-such"}
    lines = dragoman("doctor", expect=1, env=broken).stdout.splitlines()
    found = {line[7:21].strip(): line[21:] for line in lines if line.startswith("FAULT")}
    assert list(found) == ["CTranslate2", "llama.cpp", "ONNX Runtime", "Window"]
    assert "crashes" in found["CTranslate2"]
    assert "libopenblas.so" in found["ONNX Runtime"]
    assert dragoman(expect=1, env=os.environ | {"QT_QPA_PLATFORM": "none-such"}).stderr.startswith("The window cannot")


@pytest.mark.skipif(sys.platform != "linux" or not cuda.load_cublas(), reason="CUDA 12 is installed here")
def test_a_card_without_its_libraries_is_given_the_one_step(card, models):
    for check in runtimes.check_nmt, runtimes.check_onnx:
        (diagnosis,) = check("Runtime")
        assert (diagnosis.state, diagnosis.device) == (Health.NOTE, "cpu")
        assert "libcublas.so.12" in diagnosis.remedy
        assert diagnosis.offers_gpu
        assert in_terminal(diagnosis.remedy).endswith("dragoman gpu install")


def test_a_damaged_library_and_settings_are_found_and_not_quoted(faults, home, models, tmp_path):
    with Library() as library:
        Work.start(library, tmp_path, "The merger is secret.")
    assert "Library" not in faults()
    with (home / "library.sqlite").open("r+b") as file:
        file.seek(3 * 4096)
        file.write(b"The merger is secret." * 2000)
    (home / "settings.json").write_text("The merger is secret.")
    found = faults()
    assert "dragoman library restore" in found["Library"]
    assert "correct it or delete it" in found["Settings"]
    assert "merger" not in str(found)


def test_a_changed_model_an_unusable_folder_and_a_full_disk_are_found(faults, models, tmp_path, monkeypatch):
    model = installing.add(shutil.copy(llms.mamba(), tmp_path / "mine.gguf"), lambda *_: "")
    with model.gguf.open("r+b") as file:
        file.write(b"X")
    monkeypatch.setenv("DRAGOMAN_HOME", str(model.gguf / "home"))
    monkeypatch.setattr(doctor, "_LITTLE_ROOM", 1 << 60)
    report = [each.line(in_terminal) for each in doctor.examine() if each.state is Health.FAULT]
    assert any("local/mine is damaged" in line and "dragoman models add" in line for line in report)
    assert "cannot be written to" in faults()["Home folder"]
    assert "Make room" in faults()["Models folder"]


def test_missing_libraries_are_named_as_debian_packages(monkeypatch):
    missing = ["libEGL.so.1", "libdbus-1.so.3", "libgthread-2.0.so.0", "libxcb-cursor.so.0", "libxkbcommon-x11.so.0"]
    monkeypatch.setattr(display, "_missing_libraries", lambda: missing)
    assert display.library_advice().endswith("libegl1 libdbus-1-3 libglib2.0-0 libxcb-cursor0 libxkbcommon-x11-0")
