"""Keeping int8 products exact on x86 processors without VNNI.

There, ONNX Runtime adds pairs of products of unsigned activations and signed weights in 16 bits, which cuts large sums
short. With unsigned weights it widens them first. That is slower everywhere, so graphs are stored with signed weights,
whichever machine made them, and are changed in memory on the processors that need it.
"""

import runpy
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime

_UINT8, _INT8 = 2, 3  # ONNX's numbers for these types
_ZERO_POINT = 3  # of the weights, among the inputs of DynamicQuantizeMatMul


@cache
def sums_saturate() -> bool:
    """Tell whether this processor gets the largest products wrong.

    Trying it is surer than reading its list of features.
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
    session = onnxruntime.InferenceSession(model.SerializeToString(), options, providers=["CPUExecutionProvider"])
    values, weights = np.full((32, 32), 255, np.uint8), np.full((32, 32), 127, np.int8)
    (sums,) = session.run(None, {"values": values, "weights": weights})
    return bool((sums != 32 * 255 * 127).any())


def with_unsigned_weights(serialised: bytes, options: Any) -> bytes:
    """Return the graph to load, and set the session's options so that the runtime shifts its weights by 128."""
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
