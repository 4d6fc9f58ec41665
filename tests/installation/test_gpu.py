import _ctypes
import re
import shutil
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import parse_wheel_filename

from dragoman_engines.runtime_checks import RuntimeChecks
from dragoman_engines.worker import Worker
from dragoman_messages.errors import DragomanError
from dragoman_messages.message import Front, word
from dragoman_models import gpu_libraries
from tests.installation.conftest import NVIDIA, write_wheel

pytestmark = pytest.mark.skipif(gpu_libraries.this_system() != "linux", reason="the stand-ins are for x86-64 Linux")


LLAMA = ["llama_cpp/lib/libggml-cuda.so", "llama_cpp_python.libs/libgomp.so"]


def libraries_in(models):
    return {path.name for path in models.glob("gpu/**/lib*.so*")}


def test_one_step_brings_nvidias_libraries_and_a_failure_keeps_them(models, wheels, dragoman):
    notices = []
    gpu_libraries.install(notify=notices.append)
    expected = {library for libraries in NVIDIA.values() for library in libraries}
    assert libraries_in(models) == expected
    assert {path.suffix for path in models.glob("gpu/**/*")} & {".h", ".whl", ".txt"} == {".txt"}
    assert "dragoman gpu add" in word(notices[0], Front.TERMINAL)
    shutil.rmtree(wheels[0])
    with pytest.raises(DragomanError, match=r"could not be downloaded: No matching distribution.*install a kit"):
        gpu_libraries.install()
    assert libraries_in(models) == expected
    dragoman("gpu", "remove")
    assert not (models / "gpu").exists()


def test_a_download_that_is_not_nvidias_file_is_refused(models, wheels):
    write_wheel(wheels[0], "nvidia_cufft_cu12", "9.1", "manylinux_2_27_x86_64", ["nvidia/cufft/lib/libother.so"])
    with pytest.raises(DragomanError, match=r"nvidia_cufft_cu12.* not the file that NVIDIA published"):
        gpu_libraries.install()
    assert not list(models.rglob("*.so*"))


@pytest.mark.parametrize("system", gpu_libraries.OperatingSystem)
def test_the_checksums_cover_the_extra_cuda(system):
    trusted = gpu_libraries.trusted_wheels(system)
    versions = dict(parse_wheel_filename(name)[:2] for name in trusted)
    wanted = [Requirement(line) for line in metadata.requires("dragoman") if line.startswith("nvidia")]
    assert {each.name for each in wanted if versions[each.name] in each.specifier} == {each.name for each in wanted}
    assert all(re.fullmatch("[0-9a-f]{64}", checksum) for checksum in trusted.values())


def test_llamas_cuda_build_is_added_by_the_user_and_outlasts_an_install(models, wheels, dragoman, tmp_path):
    for version, files in ("0.3.36", ["llama_cpp/lib/libold.so", *LLAMA]), ("0.3.38", LLAMA):
        dragoman("gpu", "add", write_wheel(tmp_path, "llama_cpp_python", version, "linux_x86_64", files))
    assert libraries_in(models) == {"libggml-cuda.so", "libgomp.so"}
    notices = []
    gpu_libraries.install(notify=notices.append)
    assert ({"libggml-cuda.so", "libcudnn.so.9"} <= libraries_in(models), notices) == (True, [])


@pytest.mark.parametrize(
    ("version", "library"), [("0.3.38", "libggml-cpu.so"), ("0.3.38", "ggml-cuda.dll"), ("0.2.90", "libggml-cuda.so")]
)
def test_another_build_of_llama_or_half_a_download_is_refused(models, tmp_path, version, library):
    wheel = write_wheel(tmp_path, "llama_cpp_python", version, "any", [f"llama_cpp/lib/{library}"])
    with pytest.raises(DragomanError, match="no CUDA build"):
        gpu_libraries.add_llama(wheel)
    wheel.write_bytes(wheel.read_bytes()[:200])
    with pytest.raises(DragomanError, match="incomplete"):
        gpu_libraries.add_llama(wheel)
    assert not (models / "gpu").exists()


@pytest.mark.skipif(not hasattr(_ctypes, "__file__"), reason="there is no small library to stand in for NVIDIA's")
def test_llamas_cuda_build_is_taken_only_when_it_loads(models, card):
    for name in (name for libraries in NVIDIA.values() for name in libraries):
        (folder := models / "gpu/nvidia/all/lib").mkdir(parents=True, exist_ok=True)
        shutil.copyfile(_ctypes.__file__, folder / name)
    build = shutil.copytree(Path(find_spec("llama_cpp").origin).parent, models / "gpu/llama_cpp")
    (build / "__init__.py").write_text('from .llama_cpp import *\n__version__ = "cuda-build"')

    def account(runtime):
        with Worker(RuntimeChecks) as worker:
            return worker.call(runtime)

    assert account("ctranslate2").lacks == []
    shutil.copyfile(_ctypes.__file__, build / "lib/libggml-cuda.so")
    assert account("llama").build.startswith("cuda-build")
    (build / "lib/libggml-cuda.so").write_bytes(b"needs a driver")
    assert account("llama").build.startswith("0.")
