"""Reading a checkpoint's tensors one at a time, without PyTorch and without running any code that it holds."""

import json
import math
import pickle
import struct
import zipfile
from collections import OrderedDict
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import IO, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from dragoman_messages.errors import DragomanError

Weights = NDArray[np.float32]

_BFLOAT16 = "<u2"  # numpy has none, so it is read as its bits
_SAFETENSORS_TYPES = {
    "F64": "<f8", "F32": "<f4", "F16": "<f2", "BF16": _BFLOAT16, "I64": "<i8", "I32": "<i4", "U8": "u1", "BOOL": "u1",
}  # fmt: skip
_STORAGE_TYPES = {
    "DoubleStorage": "<f8", "FloatStorage": "<f4", "HalfStorage": "<f2", "BFloat16Storage": _BFLOAT16,
    "LongStorage": "<i8", "IntStorage": "<i4", "ByteStorage": "u1", "BoolStorage": "u1",
}  # fmt: skip
_DAMAGE = (
    ValueError, KeyError, TypeError, IndexError, AttributeError, EOFError, OverflowError, MemoryError,
    struct.error, pickle.UnpicklingError, zipfile.BadZipFile,
)  # fmt: skip


class _Storage(NamedTuple):
    key: str
    dtype: str
    length: int


class _View(NamedTuple):
    storage: _Storage
    offset: int
    shape: tuple[int, ...]
    strides: tuple[int, ...]


class _Tensor(NamedTuple):
    path: Path
    start: int  # of its storage in the file
    view: _View


class Checkpoint(Mapping[str, Weights]):
    """The tensors of a Hugging Face folder or of one file. Each look-up reads a new float32 array from disk."""

    def __init__(self, path: Path) -> None:
        patterns = ("model.safetensors", "model-*.safetensors", "pytorch_model.bin", "pytorch_model-*.bin")
        found = (sorted(path.glob(pattern)) for pattern in patterns)
        files = [path] if path.is_file() else next((matches for matches in found if matches), [])
        if not files:
            raise DragomanError("models.no-weights")
        self.settings: dict[str, Any] = {}  # those of a checkpoint that Lightning saved
        self._tensors = {name: tensor for file in files for name, tensor in _index(file, self.settings).items()}

    def shape(self, name: str) -> tuple[int, ...]:
        return self._tensors[name].view.shape

    def __getitem__(self, name: str) -> Weights:
        path, start, view = self._tensors[name]
        dtype = np.dtype(view.storage.dtype)
        values = np.fromfile(path, dtype, _extent(view), offset=start + view.offset * dtype.itemsize)
        values = np.lib.stride_tricks.as_strided(values, view.shape, [step * dtype.itemsize for step in view.strides])
        if view.storage.dtype == _BFLOAT16:
            values = (values.astype(np.uint32) << 16).view(np.float32)
        return np.asarray(values, np.float32, order="C")

    def __contains__(self, name: object) -> bool:
        return name in self._tensors

    def __iter__(self) -> Iterator[str]:
        return iter(self._tensors)

    def __len__(self) -> int:
        return len(self._tensors)


def _index(path: Path, settings: dict[str, Any]) -> dict[str, _Tensor]:
    try:
        with path.open("rb") as file:
            head = file.read(64)
            if head.startswith(b"version https://git-lfs"):
                raise DragomanError("models.lfs-pointer", name=path.name)
            file.seek(0)
            if path.suffix == ".safetensors":
                views, starts = _safetensors(file)
            else:
                views, starts = (_zipped if head.startswith(b"PK") else _legacy)(file, settings)
        tensors = {name: _Tensor(path, starts[view.storage.key], view) for name, view in views.items()}
        size = path.stat().st_size
        for _, start, view in tensors.values():
            end = start + view.storage.length * np.dtype(view.storage.dtype).itemsize
            within = max(view.offset + _extent(view), math.prod(view.shape)) <= view.storage.length and end <= size
            if not within or min(start, view.offset, *view.shape, *view.strides) < 0:
                raise ValueError("a tensor lies outside the file")
    except _DAMAGE as error:
        raise DragomanError("models.weights-damaged", name=path.name) from error
    return tensors


def _extent(view: _View) -> int:
    last = sum((length - 1) * step for length, step in zip(view.shape, view.strides, strict=True))
    return last + 1 if all(view.shape) else 0


def _safetensors(file: IO[bytes]) -> tuple[dict[str, _View], dict[str, int]]:
    # The safetensors package maps the whole file, which counts as the process's memory, and gives numpy no bfloat16.
    (length,) = struct.unpack("<Q", file.read(8))
    header = json.loads(file.read(min(length, 100 << 20)))
    header.pop("__metadata__", None)
    views = {}
    for name, tensor in header.items():
        shape = tuple(tensor["shape"])
        strides = tuple(math.prod(shape[axis + 1 :]) for axis in range(len(shape)))
        views[name] = _View(_Storage(name, _SAFETENSORS_TYPES[tensor["dtype"]], math.prod(shape)), 0, shape, strides)
    return views, {name: 8 + length + tensor["data_offsets"][0] for name, tensor in header.items()}


def _zipped(file: IO[bytes], settings: dict[str, Any]) -> tuple[dict[str, _View], dict[str, int]]:
    archive = zipfile.ZipFile(file)
    [index] = [name for name in archive.namelist() if name.endswith("/data.pkl")]
    views, starts = _views(_Unpickler(archive.open(index)).load(), settings), {}
    for key in {view.storage.key for view in views.values()}:
        member = archive.getinfo(f"{index.removesuffix('.pkl')}/{key}")
        if member.compress_type != zipfile.ZIP_STORED:
            raise ValueError("PyTorch does not compress")
        file.seek(member.header_offset + 26)
        starts[key] = member.header_offset + 30 + sum(struct.unpack("<HH", file.read(4)))
    return views, starts


def _legacy(file: IO[bytes], settings: dict[str, Any]) -> tuple[dict[str, _View], dict[str, int]]:
    *_, state, keys = (_Unpickler(file).load() for _ in range(5))
    views, starts, position = _views(state, settings), {}, file.tell()
    storages = {view.storage.key: view.storage for view in views.values()}
    for key in keys:
        starts[key] = position + 8
        position = starts[key] + storages[key].length * np.dtype(storages[key].dtype).itemsize
    return views, starts


def _views(state: Mapping[str, Any], settings: dict[str, Any]) -> dict[str, _View]:
    settings.update(state.get("hyper_parameters", {}))
    return {name: value for name, value in state.get("state_dict", state).items() if isinstance(value, _View)}


class _Inert(dict[Any, Any]):
    """In place of any class of Lightning's. It holds what it is given, and does nothing."""


class _Unpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        if (module, name) == ("collections", "OrderedDict"):
            return OrderedDict
        if (module, name) == ("torch._utils", "_rebuild_tensor_v2"):
            return lambda storage, offset, shape, strides, *_: _View(storage, offset, tuple(shape), tuple(strides))
        if (module, name) == ("torch._utils", "_rebuild_parameter"):
            return lambda view, *_: view
        if module == "torch" and name in _STORAGE_TYPES:
            return _STORAGE_TYPES[name]
        if module.partition(".")[0] in ("lightning", "lightning_fabric", "pytorch_lightning"):
            return _Inert
        raise DragomanError("models.checkpoint-runs-code", name=f"{module}.{name}")

    def persistent_load(self, identity: Any) -> _Storage:
        _, dtype, key, _, length, *_ = identity
        return _Storage(key, dtype, length)
