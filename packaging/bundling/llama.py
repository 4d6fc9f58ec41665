"""llama-cpp-python, compiled once for every generation of processor. The best that fits is loaded at run time."""

import os
import re
import sys
from pathlib import Path

from bootstrap import LLAMA_OPTIONS, PINS

from bundling.tools import cached, call

_OPTIONS = [
    "-DGGML_NATIVE=OFF",
    "-DGGML_BACKEND_DL=ON",
    "-DGGML_CPU_ALL_VARIANTS=ON",
    # Everything goes into the one folder that llama-cpp-python loads from, and once: a wheel cannot hold links.
    "-DCMAKE_INSTALL_BINDIR=llama_cpp/lib",
    "-DCMAKE_INSTALL_LIBDIR=llama_cpp/lib",
    "-DCMAKE_INSTALL_INCLUDEDIR=llama_cpp/include",
    "-DCMAKE_PLATFORM_NO_VERSIONED_SONAME=ON",
    f"-DCMAKE_INSTALL_RPATH={'@loader_path' if sys.platform == 'darwin' else '$ORIGIN'}",
    # Elsewhere OpenMP's library is not part of the system, or clashes with CTranslate2's.
    f"-DGGML_OPENMP={'ON' if sys.platform == 'linux' else 'OFF'}",
]


def llama_wheel() -> Path:
    (pin,) = re.findall(r"^llama-cpp-python==.*", PINS.read_text(encoding="utf-8"), re.MULTILINE)

    def compile_into(folder: Path) -> None:
        # pip's own cache knows nothing of the options, and would hand back a build for this processor alone.
        wheel = [sys.executable, "-m", "pip", "wheel", "--no-deps", "--no-cache-dir", "--no-binary=llama-cpp-python"]
        jobs = os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL", str(os.cpu_count()))
        options = " ".join([LLAMA_OPTIONS, *_OPTIONS])
        call(*wheel, "--wheel-dir", folder, pin, CMAKE_ARGS=options, CMAKE_BUILD_PARALLEL_LEVEL=jobs)

    return next(cached("llama", (pin, _OPTIONS), compile_into).glob("*.whl"))
