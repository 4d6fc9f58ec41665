import _ctypes
import shutil
from importlib.util import find_spec
from pathlib import Path

import pytest

from dragoman_engines.worker import Worker
from dragoman_models import gpu_libraries
from dragoman_models.errors import DragomanError
from tests.installation.conftest import NVIDIA

pytestmark = pytest.mark.skipif(gpu_libraries.this_system() != "linux", reason="the stand-ins are for x86-64 Linux")


def test_one_step_brings_the_libraries_of_all_three_runtimes_and_a_failure_keeps_them(models, wheels, dragoman):
    gpu_libraries.install()
    expected = {"libggml-cuda.so", *(library for libraries in NVIDIA.values() for library in libraries)}
    assert {path.name for path in models.glob("gpu/**/lib*.so*")} == expected
    assert not list(models.glob("gpu/**/*.h"))
    shutil.rmtree(wheels[0])
    with pytest.raises(DragomanError, match=r"could not be downloaded: No matching distribution.*install a kit"):
        gpu_libraries.install()
    assert {path.name for path in models.glob("gpu/**/lib*.so*")} == expected
    dragoman("gpu", "remove")
    assert not (models / "gpu").exists()


def test_without_llamas_cuda_build_the_rest_is_installed_and_the_user_is_told(models, wheels):
    shutil.rmtree(wheels[1])
    notices = []
    gpu_libraries.install(notify=notices.append)
    assert (models / "gpu/nvidia/cublas").is_dir()
    assert "LLMs stay on the CPU" in notices[0]


@pytest.mark.skipif(not hasattr(_ctypes, "__file__"), reason="there is no small library to stand in for NVIDIA's")
def test_llamas_cuda_build_is_taken_only_when_it_loads(models, card):
    for name in (name for libraries in NVIDIA.values() for name in libraries):
        (folder := models / "gpu/nvidia/all/lib").mkdir(parents=True, exist_ok=True)
        shutil.copyfile(_ctypes.__file__, folder / name)
    build = shutil.copytree(Path(find_spec("llama_cpp").origin).parent, models / "gpu/llama_cpp")
    (build / "__init__.py").write_text('from .llama_cpp import *\n__version__ = "cuda-build"')

    def account(runtime):
        with Worker("dragoman_engines.probes:Probes") as worker:
            return worker.call(runtime)

    assert account("ctranslate2").lacks == []
    shutil.copyfile(_ctypes.__file__, build / "lib/libggml-cuda.so")
    assert account("llama").build.startswith("cuda-build")
    (build / "lib/libggml-cuda.so").write_bytes(b"needs a driver")
    assert account("llama").build.startswith("0.")
