"""Running a graph that dragoman_models.onnx_graph wrote: on CUDA where that works, and otherwise on the CPU."""

import os
import runpy
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from dragoman_engines.cuda import load_for_onnx
from dragoman_models.hardware import gpus

_CPU, _CUDA = "CPUExecutionProvider", "CUDAExecutionProvider"
_UINT8, _INT8 = 2, 3  # ONNX's numbers for these types
_ZERO_POINT = 3  # of the weights, among the inputs of DynamicQuantizeMatMul


class OnnxSession:
    """A loaded graph. Each run takes one core, and any number of threads may run at once."""

    def __init__(self, path: Path) -> None:
        self._path = path
        on_gpu = _open_on_gpu(path)
        self.on_gpu = on_gpu is not None
        self._session = on_gpu or _open(path, _CPU)

    def run(self, inputs: Mapping[str, NDArray[Any]]) -> list[NDArray[Any]]:
        """Return the graph's outputs in order. If the GPU fails, as when another model fills it, the CPU takes over."""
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
    if provider == _CPU and _sums_saturate():
        graph = _with_unsigned_weights(graph, options)
    session = onnxruntime.InferenceSession(graph, options, providers=[provider])
    session.disable_fallback()
    return session


@cache
def _sums_saturate() -> bool:
    """Tell whether this processor gets the largest products wrong.

    On x86 without VNNI, ONNX Runtime adds pairs of products of unsigned activations and signed weights in 16 bits,
    which cuts large sums short. Trying it is surer than reading the processor's list of features.
    """
    types = {"values": _UINT8, "weights": _INT8}
    graph = {
        "input": [{"name": name, "type": {"tensor_type": {"elem_type": kind}}} for name, kind in types.items()],
        "node": [{"op_type": "MatMulInteger", "input": list(types), "output": ["sums"]}],
        "output": [{"name": "sums"}],
    }
    model = _model_class()(ir_version=8, opset_import=[{"version": 17}], graph=graph)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(model.SerializeToString(), options, providers=[_CPU])
    values, weights = np.full((32, 32), 255, np.uint8), np.full((32, 32), 127, np.int8)
    (sums,) = session.run(None, {"values": values, "weights": weights})
    return bool((sums != 32 * 255 * 127).any())


def _with_unsigned_weights(serialised: bytes, options: Any) -> bytes:
    """Return the graph to load, and set the session's options so that the runtime shifts its weights by 128.

    Unsigned weights are widened before they are summed. That is slower everywhere, so graphs are stored with signed
    ones, whichever machine made them, and are changed in memory on the processors that need it.
    """
    options.add_session_config_entry("session.x64quantprecision", "1")
    model = _model_class().FromString(serialised)
    for node in model.graph.node:
        # The runtime passes over a layer that has no zero point, and fails on layers that share one.
        if node.op_type == "DynamicQuantizeMatMul":
            node.input[_ZERO_POINT] = f"{node.output[0]}.zero"
            model.graph.initializer.add(name=node.input[_ZERO_POINT], data_type=_INT8, raw_data=bytes(1))
    return bytes(model.SerializeToString())


@cache
def _model_class() -> Any:
    """onnx.ModelProto, without the rest of its package, which takes half a second to import."""
    package: Any = find_spec("onnx")
    return runpy.run_path(str(Path(package.origin).with_name("onnx_ml_pb2.py")))["ModelProto"]
