"""Loading the build of llama.cpp that suits this machine."""

import ctypes
import os
import sys
from importlib import import_module
from typing import Any

from dragoman_engines.cuda import load_cublas
from dragoman_messages.errors import DragomanError
from dragoman_models.folders import gpu_folder
from dragoman_models.hardware import gpus


def load_llama() -> Any:
    """Import llama-cpp-python's plain bindings, from the CUDA build if that works."""
    if _cuda_build_works():
        sys.path.insert(0, str(gpu_folder()))
    api = import_module("llama_cpp.llama_cpp")
    ggml = import_module("llama_cpp._ggml")
    # The desktop build has a library for each generation of processor. Left to itself, llama.cpp would look for them
    # beside Python and in the current folder, which may be a client's.
    if not ggml.libggml.ggml_backend_reg_count():
        ggml.libggml.ggml_backend_load_all_from_path(os.fsencode(ggml.libggml_base_path))
    if not ggml.libggml.ggml_backend_reg_count():
        raise DragomanError("engines.llama-other-processor", folder=ggml.libggml_base_path)
    return api


def _cuda_build_works() -> bool:
    """Tell whether the CUDA build loads. It needs NVIDIA's driver even for that, and is slower on a CPU."""
    library = min(gpu_folder().glob("llama_cpp/lib/*ggml-cuda*"), default=None)
    if not library or not gpus() or load_cublas():
        return False
    try:
        ctypes.CDLL(str(library))
    except OSError:
        return False
    return True
