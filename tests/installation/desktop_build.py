"""Tests of the desktop build, which ./run bundle runs on it before packing it.

It is used as on a stranger's machine: from an odd folder, with an empty home, no Python on the path and no network.
"""

import os
import platform
import shutil
import subprocess
import sys
import time
from pathlib import Path

import docx
import pytest

from dragoman_models.gpu_libraries import this_system
from tests import llms
from tests.installation.isolation import INSTALL_GPU_LIBRARIES, without_network
from tests.support import MODELS, ROOT, T5_SMALL, Worded, json_lines

linux = pytest.mark.skipif(sys.platform != "linux", reason="this is for Linux")


def needs(*programs):
    return pytest.mark.skipif(not all(map(shutil.which, programs)), reason=f"this needs {' and '.join(programs)}")


class Machine:
    def __init__(self, folder):
        self.home = folder / "Zoë Müller"
        self.build = self.home / "Meine Programme 译" / Path(os.environ["BUILD"]).name
        shutil.copytree(os.environ["BUILD"], self.build, symlinks=True)
        self.command = self.build / os.environ["BUILD_COMMAND"]
        self.python = next(path for name in ("bin/python3*[0-9]", "python.exe") for path in self.build.rglob(name))
        (tools := folder / "tools").mkdir()
        for name in () if os.name == "nt" else filter(shutil.which, ["dirname", "readlink", "ldd"]):
            (tools / name).symlink_to(shutil.which(name))
        # Another Python's settings must not reach it.
        (tools / "numpy.py").write_text("raise ImportError")
        self.variables = {
            **{name: os.environ[name] for name in ("SYSTEMROOT", "TEMP", "WINDIR") if name in os.environ},
            **dict.fromkeys(["PATH", "PYTHONPATH", "PYTHONHOME"], str(tools)),
            **dict.fromkeys(["HOME", "USERPROFILE"], str(self.home)),
            "DRAGOMAN_HOME": str(self.home / "Bücher"),
            "DRAGOMAN_MODELS": str(self.home / "Modèles"),
            "HF_HUB_OFFLINE": "1",
        }

    def start(self, *command, **variables):
        offline = [shutil.which(word) or word for word in without_network()]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
        return subprocess.Popen([*offline, *command], cwd=self.home, env=self.variables | variables, **pipes)

    def run(self, *command, **variables):
        output, errors = (process := self.start(*command, **variables)).communicate()
        assert not process.returncode, output + errors
        return output

    def dragoman(self, *arguments, **variables):
        return self.run(self.command, *arguments, **variables)


@pytest.fixture(scope="module")
def machine(tmp_path_factory, t5_small):
    """Its models come in a kit, which the build itself makes."""
    folder = tmp_path_factory.mktemp("machine")
    machine = Machine(folder)
    (folder / "de.aff").write_text("SET UTF-8\n")
    (folder / "de.dic").write_text("1\nHaus\n")
    order = "--from", "en", "--to", "de", "--model", T5_SMALL, "--model", llms.gemma()
    machine.dragoman("kit", "build", "models", *order, DRAGOMAN_MODELS=str(MODELS), DICPATH=str(folder))
    machine.dragoman("kit", "install", "models.dragomankit")
    yield machine
    shutil.rmtree(folder)


def test_every_module_imports_and_nothing_comes_from_outside(machine):
    script = """if True:
        import importlib, pkgutil, sys
        for name in "dragoman", "dragoman_engines", "dragoman_messages", "dragoman_models":
            for module in pkgutil.walk_packages(importlib.import_module(name).__path__, name + "."):
                importlib.import_module(module.name)
        print(*sys.path, sep="\\n")"""
    paths = machine.run(machine.python, "-X", "utf8", "-c", script).splitlines()
    assert all(Path(path).resolve().is_relative_to(machine.build.resolve()) for path in paths)
    assert machine.run(machine.python, "-m", "pip", "check").startswith("No broken")


def test_qts_own_texts_can_be_translated(machine):
    script = """if True:
        from PySide6.QtCore import QLibraryInfo, QLocale, QTranslator
        folder = QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)
        print(QTranslator().load(QLocale("de"), "qtbase", "_", folder))"""
    assert machine.run(machine.python, "-c", script).strip() == "True"


def test_it_translates_a_document_with_nmt(machine):
    document = shutil.copy(ROOT / "examples/manual.docx", machine.home / "Handbuch für Zoë.docx")
    machine.dragoman("translate", document, "--to", "de", "--engine", "nmt", "--report", "report.jsonl")
    segments = json_lines((machine.home / "report.jsonl").read_text(encoding="utf-8"))
    assert {segment["origin"] for segment in segments if "risk" in segment} == {"nmt"}
    assert all(segment["target"] for segment in segments)
    assert " die " in " ".join(each.text for each in docx.Document(document.with_suffix(".de.docx")).paragraphs)


def test_it_translates_with_an_llm(machine):
    (machine.home / "note.txt").write_text("The house is small.")
    machine.dragoman("translate", "note.txt", "--from", "en", "--to", "de", "--engine", "llm", "--report", "llm.jsonl")
    (segment,) = json_lines((machine.home / "llm.jsonl").read_text(encoding="utf-8"))
    assert (segment["origin"], segment["target"]) == ("llm", Worded("… klein."))


def test_the_doctor_finds_all_three_runtimes_and_qt_working(machine):
    lines = json_lines(machine.dragoman("doctor", "--json", QT_QPA_PLATFORM="offscreen" * (sys.platform == "linux")))
    assert [line["subject"] for line in lines if "tried with" in line["summary"]] == [
        "CTranslate2", "llama.cpp", "ONNX Runtime",
    ]  # fmt: skip
    assert lines[-1]["summary"].startswith("Qt 6")


@linux
@needs("Xvfb", "xdotool")
def test_the_window_opens_a_file_on_a_real_x_server(machine):
    server = subprocess.Popen(["Xvfb", "-displayfd", "1", "-screen", "0", "1440x900x24"], stdout=subprocess.PIPE)
    display = {"DISPLAY": f":{int(server.stdout.readline())}"}
    window = machine.start(machine.command, ROOT / "examples/manual.docx", **display)
    try:
        search = [shutil.which("xdotool"), "search", "--onlyvisible", "--name", "New project"]
        while subprocess.run(search, env=display, capture_output=True, check=False).returncode:
            assert window.poll() is None, window.stderr.read()
            time.sleep(0.3)
        mapped = Path(f"/proc/{window.pid}/maps").read_text(encoding="utf-8").splitlines()
        own = [line for line in mapped if any(name in line for name in ("libQt6", "libxcb-cursor", "libqsvg"))]
        assert any("libqsvg" in line for line in own)
        assert all(str(machine.build) in line for line in own)
    finally:
        window.kill()
        server.terminate()
        window.communicate()
        server.communicate()


@linux
def test_it_takes_its_place_on_the_desktop(machine):
    machine.dragoman("desktop", "install")
    assert f'Exec="{machine.command}" %F' in (machine.home / ".local/share/applications/dragoman.desktop").read_text()
    assert machine.run(machine.home / ".local/bin/dragoman", "--version").startswith("dragoman")
    machine.dragoman("desktop", "uninstall")
    assert not list((machine.home / ".local").rglob("dragoman*"))


@pytest.mark.skipif(not this_system(), reason="CUDA is not for this system")
def test_its_own_pip_installs_the_gpus_libraries(machine, wheels, tmp_path):
    settings = {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": str(wheels[0]), "DRAGOMAN_MODELS": str(tmp_path)}
    machine.run(machine.python, "-c", INSTALL_GPU_LIBRARIES, wheels[1], **settings)
    assert (tmp_path / "gpu/nvidia/cublas").is_dir()


def test_licences_come_with_it_and_unused_libraries_do_not(machine):
    licences = next(machine.build.rglob("licences/README.txt")).parent
    assert (licences / "pyside6_essentials/LGPL-3.0.txt").is_file()
    assert (licences / "simplemma/other terms/ODbL-1.0.txt").is_file()
    assert not list(machine.build.rglob("la.plzma"))
    assert "MIT" in next((licences / "llama_cpp_python").rglob("LICENSE*")).read_text()
    assert not [path for path in machine.build.rglob("*") if "libreadline" in path.name or "Qt6Quick" in path.name]


# An emulator does not follow into a worker, so the runners are called in its own process.
RUNNERS = """if True:
    import numpy, llama_cpp
    from dragoman_engines.contract import Request
    from dragoman_engines.llm import llama
    from dragoman_engines.nmt.runner import NmtRunner
    from dragoman_engines.runtime_checks import RuntimeChecks
    from dragoman_models.catalogue import ModelKind
    from dragoman_models.installed import installed_models

    (nmt,), (llm,), (encoder,) = map(installed_models, [ModelKind.NMT, ModelKind.LLM, ModelKind.ENCODER])
    RuntimeChecks(print).onnx(encoder.folder / "words.onnx")
    answers = NmtRunner([nmt], print).translate(nmt, [Request("The house.", "en", "de")], 1.0)
    print(next(filter(None, answers))[0][1][0].text)
    model = llama.LlamaModel(llm.gguf)
    context, tokens = llama.LlamaContext(model, 512, 1, 1, on_gpu=False), [model.bos, *model.tokens("one two three")]
    context.decode([llama.BatchRow(0, at, token, True) for at, token in enumerate(tokens)])
    print(model.text([int(context.logits(len(tokens) - 1).argmax())]).strip())
    print(*{line.split("/")[-1].strip() for line in open("/proc/self/maps", encoding="utf-8") if "ggml-cpu" in line})
"""


@linux
@needs("qemu-x86_64")
@pytest.mark.skipif(platform.machine() != "x86_64", reason="the processors are x86-64 ones")
@pytest.mark.parametrize(("processor", "variant"), [("Nehalem", "sse42"), ("Haswell", "haswell")])
def test_each_runtime_computes_on_an_old_processor(machine, processor, variant):
    output = machine.run(shutil.which("qemu-x86_64"), "-cpu", processor, machine.python, "-c", RUNNERS)
    assert output.splitlines() == ["Das Haus.", "four", f"libggml-cpu-{variant}.so"]
