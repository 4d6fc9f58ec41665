"""NVIDIA's libraries: those of `dragoman gpu install`, or else of the extra `cuda`, or else the system's."""

import ctypes
import os
import sys
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path

from dragoman_models.folders import gpu_folder

# Each comes after those that it needs.
if sys.platform == "win32":
    _CUBLAS = ("cudart64_12.dll", "cublasLt64_12.dll", "cublas64_12.dll")
    _MORE_FOR_ONNX = ("cufft64_11.dll", "cudnn64_9.dll")
else:
    _CUBLAS = ("libcudart.so.12", "libcublasLt.so.12", "libcublas.so.12")
    _MORE_FOR_ONNX = ("libcurand.so.10", "libcufft.so.11", "libcudnn.so.9")


def load_cublas() -> list[str]:
    """Load cuBLAS, so that CTranslate2 and llama.cpp find it by name. Return the libraries that did not load."""
    return _load(_CUBLAS)


def load_for_onnx() -> list[str]:
    """Load what ONNX Runtime needs for CUDA. Return the libraries that did not load."""
    return _load(_CUBLAS + _MORE_FOR_ONNX)


def _load(names: Sequence[str]) -> list[str]:
    spec = find_spec("nvidia")
    folders = [gpu_folder() / "nvidia", *map(Path, (spec and spec.submodule_search_locations) or ())]
    missing = []
    for name in names:
        path = next((path for folder in folders for path in folder.glob(f"*/*/{name}")), None)
        if path and sys.platform == "win32":
            # cuDNN loads its other parts from there.
            os.environ["PATH"] = f"{path.parent}{os.pathsep}{os.environ['PATH']}"
        try:
            ctypes.CDLL(str(path or name), ctypes.RTLD_GLOBAL)
        except OSError:
            missing.append(name)
    return missing
