import zipfile

import pytest

from dragoman_models import gpu_libraries
from tests.models.conftest import hub, models  # noqa: F401

NVIDIA = {
    "cublas": ["libcublas.so.12", "libcublasLt.so.12"],
    "cuda_runtime": ["libcudart.so.12"],
    "cudnn": ["libcudnn.so.9"],
    "cufft": ["libcufft.so.11"],
    "curand": ["libcurand.so.10"],
}


@pytest.fixture
def card(tmp_path, monkeypatch):
    """NVIDIA's tool, telling of a card that is not there."""
    (tool := tmp_path / "driver/nvidia-smi").parent.mkdir()
    tool.write_text("#!/bin/sh\necho '0, GPU-a1, Test card, 8192, 4096'")
    tool.chmod(0o755)
    monkeypatch.setenv("PATH", str(tool.parent), prepend=":")
    monkeypatch.delenv("CUDA_VISIBLE_DEVICES", raising=False)


@pytest.fixture
def wheels(tmp_path, monkeypatch):
    """Small stand-ins for the GPU's wheels, in folders that are all that pip can see."""
    index, releases = tmp_path / "index", tmp_path / "releases"
    for platform in ("manylinux_2_27_x86_64", "win_amd64"):
        for name, libraries in NVIDIA.items():
            files = [*(f"nvidia/{name}/lib/{library}" for library in libraries), f"nvidia/{name}/include/{name}.h"]
            _wheel(index, f"nvidia_{name}_cu12", "9.1", platform, files)
        _wheel(releases, "llama_cpp_python", "0.3.36", platform, ["llama_cpp/lib/libggml-cuda.so"])
    _wheel(index, "diskcache", "5.6", "any", ["diskcache/__init__.py"])
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(index))
    monkeypatch.setattr(gpu_libraries, "_LLAMA_RELEASES", [str(releases)])
    monkeypatch.setattr(gpu_libraries, "_ROOM", 0)
    return index, releases


def _wheel(folder, name, version, platform, files):
    folder.mkdir(exist_ok=True)
    with zipfile.ZipFile(folder / f"{name}-{version}-py3-none-{platform}.whl", "w") as wheel:
        for file in files:
            wheel.writestr(file, platform)
        about = f"{name}-{version}.dist-info"
        wheel.writestr(f"{about}/METADATA", f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n")
        wheel.writestr(f"{about}/WHEEL", f"Wheel-Version: 1.0\nRoot-Is-Purelib: false\nTag: py3-none-{platform}\n")
        wheel.writestr(f"{about}/RECORD", "")
