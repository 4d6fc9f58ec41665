"""NVIDIA's libraries, where pip put them."""

import ctypes
import os
from importlib.util import find_spec
from pathlib import Path


def load_cublas() -> None:
    """Load the copy from the extra `cuda`, if it is installed, so that a runtime finds it by name."""
    spec = find_spec("nvidia")
    names = ("cudart64_12.dll", "cublasLt64_12.dll", "cublas64_12.dll")
    if os.name != "nt":
        names = ("libcudart.so.12", "libcublasLt.so.12", "libcublas.so.12")
    for folder in (spec and spec.submodule_search_locations) or ():
        for name in names:
            for path in Path(folder).glob(f"*/*/{name}"):
                ctypes.CDLL(str(path), ctypes.RTLD_GLOBAL)
