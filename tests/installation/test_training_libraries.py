import re
import shutil
from itertools import product

import pytest
from packaging.utils import parse_wheel_filename

from dragoman.installation import packing
from dragoman.installation.kit import KitOrder
from dragoman.installation.unpacking import install_kit
from dragoman_messages.errors import DragomanError
from dragoman_messages.progress import no_notice, no_progress
from dragoman_models import gpu_libraries, training_libraries
from dragoman_models.installed import sha256
from tests.installation.conftest import write_wheel

on_linux = pytest.mark.skipif(gpu_libraries.this_system() != "linux", reason="the stand-ins are for x86-64 Linux")
LINUX = "manylinux_2_27_x86_64"


@pytest.fixture
def index(models, tmp_path, monkeypatch):
    """Small stand-ins for the wheels, in a folder that is all that pip can see."""
    folder, lines = tmp_path / "index", []
    tables = {"processor": [("jax", "any"), ("jaxlib", LINUX), ("jaxlib", "win_amd64")], "gpu": [("jax_cuda12", LINUX)]}
    for table, wheels in tables.items():
        paths = [write_wheel(folder, name, "1.0", platform, [f"{name}/__init__.py"]) for name, platform in wheels]
        lines += f"[{table}]", *(f'"{path.name}" = "{sha256(path)}"' for path in paths)
    (checksums := tmp_path / "checksums.toml").write_text("\n".join(lines))
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(folder))
    monkeypatch.setattr(training_libraries, "_CHECKSUMS", checksums)
    monkeypatch.setattr(training_libraries, "_GROWTH", 0)
    return folder


def packages(folder):
    return {path.parent.name for path in folder.glob("*/__init__.py")}


def kit_for_learning(tmp_path, monkeypatch, **fields):
    monkeypatch.setattr(packing, "_models", lambda *_: [])
    order = KitOrder(["en"], [], 8 << 30, wants_learning=True, **fields)
    packing.build_kit(order, path := tmp_path / "a.dragomankit", no_progress, no_notice)
    return path


@on_linux
def test_they_are_fetched_once_and_without_cuda_where_there_is_no_card(index, monkeypatch):
    monkeypatch.setattr("dragoman_models.hardware.gpus", list)
    assert training_libraries.download_size()
    folder = training_libraries.ensure()
    assert packages(folder) == {"jax", "jaxlib"}
    shutil.rmtree(index)
    assert (training_libraries.ensure(), training_libraries.download_size()) == (folder, 0)


@on_linux
def test_a_card_gets_cuda(index, card):
    assert packages(training_libraries.ensure()) == {"jax", "jaxlib", "jax_cuda12"}


@on_linux
def test_a_changed_download_is_refused(index, models):
    write_wheel(index, "jaxlib", "1.0", LINUX, ["other/__init__.py"])
    with pytest.raises(DragomanError, match="not the file that its makers published"):
        training_libraries.ensure()
    assert not list(models.rglob("*.py"))


@on_linux
def test_a_kit_brings_them_and_they_are_checked_before_use(index, models, tmp_path, monkeypatch):
    kit = kit_for_learning(tmp_path, monkeypatch)
    shutil.rmtree(index)
    with pytest.raises(DragomanError, match="install a kit"):
        training_libraries.ensure()
    install_kit(kit)
    assert training_libraries.download_size() == 0
    write_wheel(models / training_libraries.TRAINING_WHEELS, "jax", "1.0", "any", ["other/__init__.py"])
    with pytest.raises(DragomanError, match="not the file"):
        training_libraries.ensure()
    install_kit(kit)
    assert packages(training_libraries.ensure()) == {"jax", "jaxlib"}


@pytest.mark.parametrize(("system", "python"), list(product(["linux", "windows", "Darwin", "Arm"], ["3.11", "3.14"])))
def test_each_system_and_python_has_one_wheel_of_each_library(system, python, monkeypatch):
    monkeypatch.setattr(training_libraries, "this_system", lambda: system if system.islower() else None)
    monkeypatch.setattr("platform.system", lambda: system)
    wheels = training_libraries.trusted_wheels(None, python, with_gpu=system != "linux")
    names = sorted(parse_wheel_filename(name)[0] for name in wheels)
    assert names == ["absl-py", "jax", "jaxlib", "ml-dtypes", "opt-einsum", "optax", "scipy"]
    assert all(re.fullmatch("[0-9a-f]{64}", checksum) for checksum in wheels.values())
