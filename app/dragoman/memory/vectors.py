"""Vectors on disk: added a few at a time, and searched without being read into memory.

One file has a row for each text: the signs of its vector, its id and stamp, and a checksum of all rows so far. A search
compares the signs, and then reads the few best vectors, a byte to a number, from the other file.
"""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np

from dragoman.memory.index_files import discard
from dragoman.memory.postings import Array

WIDTH = 384  # the encoder's
# Indexes of another edition are made anew. Those of the first are inexact if the processor lacked VNNI.
EDITION = 2

_SIGNS = WIDTH // 64
_ID, _STAMP, _CHECKSUM, _ROW = range(_SIGNS, _SIGNS + 4)
_VERSION = 1
_SHORTLIST = 400
_CHUNK = 1 << 13  # rows that stay in the processor's cache while they are compared


class VectorKey(NamedTuple):
    id: int
    stamp: int


class Vectors:
    """The two files of an index.

    Writers must take turns. Files are mapped only during a call and never shrink, so that any process may write or
    delete them meanwhile.
    """

    def __init__(self, stem: Path) -> None:
        self.paths = self._rows, self._vectors = [stem.with_name(f"{stem.name}-{part}.index") for part in "ab"]
        self.size = 0
        self.last: VectorKey | None = None
        self._checksum = _VERSION

    def refresh(self) -> None:
        """Take in the rows that are sound. What a crash or a bad disk spoilt is written over by the next `add`."""
        self._checked_rows()

    def add(self, places: Sequence[VectorKey], vectors: Array) -> None:
        """Add vectors after the rows that the last `refresh` found."""
        numbers = np.rint(vectors * (127 / np.abs(vectors).max(axis=1, keepdims=True))).astype(np.int8)
        rows = np.zeros((len(places), _ROW), "<u8")
        rows[:, :_SIGNS], rows[:, _ID:_CHECKSUM] = _signs(numbers), np.array(places, np.int64).view(np.uint64)
        rows[:, _CHECKSUM] = _checksums(rows, self._checksum)
        self._rows.parent.mkdir(exist_ok=True)
        for path, array in ((self._vectors, numbers), (self._rows, rows)):
            path.touch()
            with path.open("r+b") as file:
                file.seek(self.size * array[0].nbytes)
                file.write(array.data)
        self.refresh()

    def nearest(self, vector: Array) -> list[tuple[float, VectorKey]]:
        """Return the cosine and key of some hundreds of the nearest vectors, the best first."""
        rows, stored = self._checked_rows(), _mapped(self._vectors, "i1", WIDTH)
        if not 0 < len(rows) <= len(stored):
            return []
        chosen = _shortlist(rows, _signs(vector[None])[0])
        rows, numbers = rows[chosen], stored[chosen]
        if (_signs(numbers) != rows[:, :_SIGNS]).any():
            del stored
            self.clear()
            return []
        floats = numbers.astype(np.float32)
        cosines = floats @ vector / np.linalg.norm(floats, axis=1)
        order = np.argsort(-cosines, kind="stable")
        places = rows[order, _ID:_CHECKSUM].view(np.int64).tolist()
        return list(zip(cosines[order].tolist(), map(VectorKey._make, places), strict=True))

    def clear(self) -> None:
        for path in self.paths:
            discard(path)
        self.size, self.last, self._checksum = 0, None, _VERSION

    def _checked_rows(self) -> Array:
        rows = _mapped(self._rows, "<u8", _ROW)[: len(_mapped(self._vectors, "i1", WIDTH))]
        if self.size > len(rows) or (self.size and rows[self.size - 1, _CHECKSUM] != self._checksum):
            self.size, self._checksum = 0, _VERSION
        while len(chunk := rows[self.size : self.size + _CHUNK]):
            sound = int(np.append(_checksums(chunk, self._checksum) == chunk[:, _CHECKSUM], False).argmin())
            if not sound:
                break
            self.size, self._checksum = self.size + sound, int(chunk[sound - 1, _CHECKSUM])
        self.last = VectorKey(*rows[self.size - 1, _ID:_CHECKSUM].view(np.int64).tolist()) if self.size else None
        return rows[: self.size]


def _mapped(path: Path, kind: str, width: int) -> Array:
    with suppress(OSError, ValueError):
        count = path.stat().st_size // (width * np.dtype(kind).itemsize)
        return np.asarray(np.memmap(path, kind, "r", shape=(count, width)))
    return np.empty((0, width), kind)


def _signs(vectors: Array) -> Array:
    return np.packbits(vectors > 0, axis=1).view("<u8")


def _checksums(rows: Array, before: int) -> Array:
    sums: Array = rows[:, :_CHECKSUM].sum(axis=1).cumsum() + np.uint64(before)
    return sums


def _shortlist(rows: Array, signs: Array) -> Array:
    if len(rows) <= _SHORTLIST:
        return np.arange(len(rows))
    distances = np.zeros(len(rows), np.uint16)
    for start in range(0, len(rows), _CHUNK):
        for column, wanted in zip(rows[start : start + _CHUNK].T, signs, strict=False):
            distances[start : start + _CHUNK] += np.bitwise_count(column ^ wanted)
    near = np.flatnonzero(distances <= np.partition(distances, _SHORTLIST)[_SHORTLIST])
    return near[distances[near].argsort(kind="stable")[:_SHORTLIST]]
