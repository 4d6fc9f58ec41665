"""Running a graph that dragoman_models.onnx_graph wrote: on CUDA where that works, and otherwise on the CPU."""

import os
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import onnxruntime
from numpy.typing import NDArray

from dragoman_engines.cuda import load_for_onnx
from dragoman_engines.saturation import sums_saturate, with_unsigned_weights
from dragoman_models.hardware import gpus

_CPU, _CUDA = "CPUExecutionProvider", "CUDAExecutionProvider"


class OnnxSession:
    """A loaded graph. Each run takes one core, and any number of threads may run at once."""

    def __init__(self, path: Path) -> None:
        self._path = path
        on_gpu = _open_on_gpu(path)
        self.on_gpu = on_gpu is not None
        self._session = on_gpu or _open(path, _CPU)

    def run(self, inputs: Mapping[str, NDArray[Any]]) -> list[NDArray[Any]]:
        """Return the outputs, in the graph's order.

        If the GPU fails, as when another model fills it, the CPU takes over.
        """
        if self.on_gpu:
            with suppress(Exception):
                return list(self._session.run(None, inputs))
            self._session, self.on_gpu = _open(self._path, _CPU), False
        return list(self._session.run(None, inputs))


def _open_on_gpu(path: Path) -> Any:
    # ONNX Runtime's errors share no base but Exception.
    with suppress(Exception):
        # Where CUDA's libraries are missing it carries on with the CPU, for which the other graph is far quicker.
        if _has_cuda() and _CUDA in (session := _open(path.with_suffix(".cuda.onnx"), _CUDA)).get_providers():
            return session
    return None


@cache
def _has_cuda() -> bool:
    if _CUDA not in onnxruntime.get_available_providers() or not gpus():
        return False
    if load_for_onnx():
        onnxruntime.preload_dlls()  # it knows of other places, and of other versions of CUDA
    return True


def _open(path: Path, provider: str) -> Any:
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    # Every text has its own length, so a plan of memory for each shape would only pile up.
    options.enable_mem_pattern = False
    # A path that is given as text is taken for UTF-8, which it is not under a legacy code page.
    options.add_session_config_entry("session.model_external_initializers_file_folder_path", os.fsencode(path.parent))
    graph = path.read_bytes()
    if provider == _CPU and sums_saturate():
        graph = with_unsigned_weights(graph, options)
    session = onnxruntime.InferenceSession(graph, options, providers=[provider])
    session.disable_fallback()
    return session
