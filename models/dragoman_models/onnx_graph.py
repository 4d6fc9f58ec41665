"""Writing an ONNX graph node by node, with its weights in a file beside it that the runtime maps into memory."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

from dragoman_models.closing import Closing

Array = NDArray[Any]

_RUNTIME = "com.microsoft"
_RUNTIME_OPERATORS = {"DynamicQuantizeMatMul", "Gelu", "MatMulNBits", "MultiHeadAttention"}
_LARGEST_INLINE = 1024  # bytes; shape inference cannot read shapes and axes from a file
_PAGE = 4096
_ROWS_AT_ONCE = 8192


class Graph(Closing):
    """A graph being written, whose values are named by strings. `int8` quantises its tables and linear layers.

    A graph reads one text a run. That is within a tenth of a padded batch's speed on a CPU, and since activations are
    quantised over a whole tensor, it is the only way in which a text's result cannot depend on its neighbours.
    """

    def __init__(self, path: Path, int8: bool) -> None:
        self._path = path
        self._int8 = int8
        self._nodes: list[onnx.NodeProto] = []
        self._inputs: list[onnx.ValueInfoProto] = []
        self._constants: list[TensorProto] = []
        self._weights = path.with_suffix(".weights").open("wb")

    def input(self, name: str, dtype: type, shape: Sequence[int | str]) -> str:
        element = helper.np_dtype_to_tensor_dtype(np.dtype(dtype))
        self._inputs.append(helper.make_tensor_value_info(name, element, shape))
        return name

    def constant(self, value: Array | float | list[int], name: str = "") -> str:
        """Add a constant. Fractions are stored as float32, and Python's integers as int64."""
        array = np.asarray(value)
        array = array.astype(np.float32, copy=False) if array.dtype.kind == "f" else array
        name = f"{name}#{len(self._constants)}"
        if array.nbytes <= _LARGEST_INLINE:
            self._constants.append(numpy_helper.from_array(array, name))
            return name
        self._weights.write(bytes(-self._weights.tell() % _PAGE))
        tensor = TensorProto(name=name, dims=array.shape, data_type=helper.np_dtype_to_tensor_dtype(array.dtype))
        tensor.data_location = TensorProto.EXTERNAL
        place = {"location": Path(self._weights.name).name, "offset": self._weights.tell(), "length": array.nbytes}
        for key, entry in place.items():
            tensor.external_data.add(key=key, value=str(entry))
        self._weights.write(np.ascontiguousarray(array).data)
        self._constants.append(tensor)
        return name

    def node(self, operator: str, *inputs: str, **attributes: Any) -> str:
        output = f"{operator}{len(self._nodes)}"
        domain = _RUNTIME if operator in _RUNTIME_OPERATORS else ""
        self._nodes.append(helper.make_node(operator, inputs, [output], domain=domain, **attributes))
        return output

    def lookup(self, table: Array, indices: str) -> str:
        if not self._int8:
            return self.node("Gather", self.constant(table), indices)
        rows, scales = quantised(table)
        found = self.node("Cast", self.node("Gather", self.constant(rows), indices), to=TensorProto.FLOAT)
        return self.node("Mul", found, self.node("Gather", self.constant(scales), indices))

    def linear(self, values: str, weight: Array, bias: Array, name: str = "", exact: bool = False) -> str:
        """Add a linear layer, never quantised if `exact`. `weight` has a row for each output, as in PyTorch."""
        offset = self.constant(bias, f"{name}.bias")
        name = f"{name}.weight"
        if exact or not self._int8:
            return self.node("Add", self.node("MatMul", values, self.constant(weight.T, name)), offset)
        rows, scales = quantised(weight)
        scale = self.constant(scales[:, 0], f"{name}.scale")
        return self.node("DynamicQuantizeMatMul", values, self.constant(rows.T, name), scale, "", offset)

    def finish(self, outputs: Mapping[str, str]) -> None:
        """Write the graph with these values under these names, and its twin for CUDA, which shares the weights."""
        self._weights.close()
        named = [helper.make_node("Identity", [value], [name]) for name, value in outputs.items()]
        results = [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in outputs]
        versions = [helper.make_opsetid("", 17), helper.make_opsetid(_RUNTIME, 1)]
        for suffix, nodes in (".cuda.onnx", list(self._in_floats())), (".onnx", self._nodes):
            graph = helper.make_graph([*nodes, *named], self._path.stem, self._inputs, results, self._constants)
            model = helper.make_model(graph, opset_imports=versions, ir_version=8)
            self._path.with_suffix(suffix).write_bytes(model.SerializeToString())

    def _in_floats(self) -> Iterator[onnx.NodeProto]:
        """Yield the nodes for CUDA, which lacks the int8 product: the weights are widened once, as the graph loads."""
        for node in self._nodes:
            if node.op_type != "DynamicQuantizeMatMul":
                yield node
                continue
            (values, weight, scale, _, bias), (result,) = node.input, node.output
            yield helper.make_node("Cast", [weight], [f"{result}.wide"], to=TensorProto.FLOAT)
            yield helper.make_node("Mul", [f"{result}.wide", scale], [f"{result}.scaled"])
            yield helper.make_node("MatMul", [values, f"{result}.scaled"], [f"{result}.product"])
            yield helper.make_node("Add", [f"{result}.product", bias], [result])

    def close(self) -> None:
        self._weights.close()


def quantised(matrix: Array) -> tuple[NDArray[np.int8], NDArray[np.float32]]:
    """Return the rows in int8, and a column of their scales."""
    rows = np.empty(matrix.shape, np.int8)
    scales = np.empty((len(matrix), 1), np.float32)
    # In parts, as a table of 250,000 words would need several copies of itself.
    for start in range(0, len(matrix), _ROWS_AT_ONCE):
        part = slice(start, start + _ROWS_AT_ONCE)
        values = matrix[part].astype(np.float32)
        scales[part] = np.maximum(np.abs(values).max(axis=1, keepdims=True), 1e-8) / 127
        rows[part] = np.rint(values / scales[part])
    return rows, scales


def stored_weights(path: Path) -> dict[str, Array]:
    """Return the weights of a finished graph's layers, by name, in float32 and laid out as they were given."""
    tensors = {
        tensor.name.partition("#")[0]: numpy_helper.to_array(tensor, str(path.parent))
        for tensor in onnx.load(path, load_external_data=False).graph.initializer
    }
    return {
        name: (array * tensors.get(f"{name}.scale", np.float32(1))).T
        for name, array in tensors.items()
        if not name.endswith(".scale")
    }
