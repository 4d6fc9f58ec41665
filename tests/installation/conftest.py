import os
import zipfile

import pytest

from dragoman_models import gpu_libraries
from dragoman_models.installed import sha256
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
    if os.name == "nt":
        pytest.skip("the stand-in for nvidia-smi is a shell script")
    (tool := tmp_path / "driver/nvidia-smi").parent.mkdir()
    tool.write_text("#!/bin/sh\necho '0, GPU-a1, Test card, 8192, 4096'")
    tool.chmod(0o755)
    monkeypatch.setenv("PATH", str(tool.parent), prepend=":")
    monkeypatch.delenv("CUDA_VISIBLE_DEVICES", raising=False)


@pytest.fixture
def wheels(tmp_path, monkeypatch):
    """Small stand-ins for NVIDIA's wheels, in a folder that is all that pip can see, and a list of their checksums."""
    index, lines = tmp_path / "index", []
    for system, platform in ("linux", "manylinux_2_27_x86_64"), ("windows", "win_amd64"):
        lines.append(f"[{system}]")
        for name, libraries in NVIDIA.items():
            files = [*(f"nvidia/{name}/lib/{library}" for library in libraries), f"nvidia/{name}/include/{name}.h"]
            path = write_wheel(index, f"nvidia_{name}_cu12", "9.1", platform, files)
            lines.append(f'"{path.name}" = "{sha256(path)}"')
    (checksums := tmp_path / "checksums.toml").write_text("\n".join(lines))
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(index))
    monkeypatch.setattr(gpu_libraries, "_CHECKSUMS", checksums)
    monkeypatch.setattr(gpu_libraries, "ROOM", 0)
    return index, checksums


def write_wheel(folder, name, version, platform, files):
    folder.mkdir(exist_ok=True)
    with zipfile.ZipFile(path := folder / f"{name}-{version}-py3-none-{platform}.whl", "w") as wheel:
        for file in files:
            wheel.writestr(file, platform)
        about = f"{name}-{version}.dist-info"
        wheel.writestr(f"{about}/METADATA", f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n")
        wheel.writestr(f"{about}/WHEEL", f"Wheel-Version: 1.0\nRoot-Is-Purelib: false\nTag: py3-none-{platform}\n")
        wheel.writestr(f"{about}/RECORD", "")
        wheel.writestr(f"{about}/licenses/License.txt", "Terms")
    return path
