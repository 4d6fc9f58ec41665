"""CTranslate2's model.bin as arrays. The library writes such files from a specification, but cannot read one back."""

import math
import struct
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO, Self

import numpy as np
from numpy.typing import NDArray

from dragoman_models.checkpoints import Weights

_FIRST_VERSION = 4  # of the files that state each variable's type
_TYPES = [np.dtype(name) for name in ("<f4", "i1", "<i2", "<i4", "<f2")]  # by their numbers in the file


def to_int8(matrix: Weights) -> tuple[NDArray[np.int8], Weights]:
    """Return a matrix in int8, with a scale for each row. The matrix is overwritten."""
    largest = np.maximum(matrix.max(axis=1), -matrix.min(axis=1))
    scale = (127 / np.where(largest < 1e-30, 127, largest)).astype(np.float32)
    matrix *= scale[:, None]
    return np.rint(matrix, out=matrix).astype(np.int8), scale


@dataclass
class ModelFile:
    """A model's variables by name. Those that were read are mapped from the file, and take no memory."""

    heading: bytes  # the versions of the format and of the architecture
    variables: dict[str, NDArray[Any]]
    aliases: dict[str, str]  # further names of variables

    @classmethod
    def read(cls, path: Path) -> Self:
        """Raise ValueError or IndexError for a format that is not known."""
        data = np.memmap(path, np.uint8, "r")
        variables = {}
        with path.open("rb") as file:
            if _number(file, "I") < _FIRST_VERSION:
                raise ValueError("The file is of an early format.")
            _name(file), _number(file, "I")
            heading = data[: file.tell()].tobytes()
            for _ in range(_number(file, "I")):
                name, shape = _name(file), [_number(file, "I") for _ in range(_number(file, "B"))]
                kind, size = _TYPES[_number(file, "B")], _number(file, "I")
                variables[name] = np.frombuffer(data, kind, math.prod(shape), file.tell()).reshape(shape)
                file.seek(size, 1)
            aliases = {_name(file): _name(file) for _ in range(_number(file, "I"))}
        return cls(heading, variables, aliases)

    def __getitem__(self, name: str) -> Weights:
        """Return a copy of a variable as floats, with any quantisation undone."""
        values = self.variables[name].astype(np.float32)
        if (scale := self.variables.get(f"{name}_scale")) is not None:
            values /= scale[..., None]
        return values

    def set_matrix(self, name: str, matrix: Weights) -> None:
        self.variables[name], self.variables[f"{name}_scale"] = to_int8(matrix)

    def write(self, path: Path) -> None:
        with path.open("wb") as file:
            file.write(self.heading + struct.pack("<I", len(self.variables)))
            for name, values in self.variables.items():
                form = values.ndim, *values.shape, _TYPES.index(values.dtype), values.nbytes
                file.write(_packed(name) + struct.pack(f"<B{values.ndim}IBI", *form) + values.tobytes())
            file.write(struct.pack("<I", len(self.aliases)))
            file.writelines(_packed(alias) + _packed(name) for alias, name in self.aliases.items())


def _number(file: BinaryIO, code: str) -> int:
    return int.from_bytes(file.read(struct.calcsize(code)), "little")


def _name(file: BinaryIO) -> str:
    return file.read(_number(file, "H"))[:-1].decode()


def _packed(name: str) -> bytes:
    return struct.pack("<H", len(name.encode()) + 1) + name.encode() + b"\0"
