"""An index of texts as arrays, which finds every text that may reach a score and few that do not.

Texts are ranked by their number of words, so that those of a fitting length are a slice of each word's list. A text
that scores t% shares t% of the query's words, so it is in the list of one of the rarest (100 - t)%. A signature of its
words then rules out most of those without reading them, and RapidFuzz measures the rest.
"""

import mmap
import zlib
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple, Self

import babel
import numpy as np
from numpy.typing import NDArray
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from dragoman.memory.score import CODES, CONTEXT_SCORE, Coder

Array = NDArray[Any]

# Codes depend on the word pattern, and on the names of months.
_VERSION = zlib.crc32(f"1 {babel.__version__}".encode())
_PLANES = 2  # a signature is this many numbers of 64 bits
_BITS = 64 * _PLANES


class Arrays(NamedTuple):
    stamps: Array  # of the changes covered
    ids: Array  # by rank, as are the next four
    starts: Array  # in codes
    lengths: Array
    checksums: Array  # of the exact text
    signatures: Array  # one plane after the other
    first_ranks: Array  # for each length
    codes: Array
    list_starts: Array  # for each code
    lists: Array  # ranks, in rising order for each code


_TYPES = ("<i8", "<i8", "<i8", "<i4", "<u4", "<u8", "<i8", "<u2", "<i8", "<u4")


def checksum(plain: str) -> int:
    return zlib.crc32(plain.encode(errors="replace"))


class Builder:
    def __init__(self, coder: Coder) -> None:
        self._coder = coder
        self._batches: list[tuple[Array, ...]] = []
        self.size = 0

    def add(self, ids: Sequence[int], texts: Sequence[str]) -> None:
        """The texts are in their comparable form."""
        if not ids:
            return
        coded = list(map(self._coder.codes, texts))
        lengths = np.fromiter(map(len, coded), np.int32, len(ids))
        codes = np.frombuffer("".join(coded).encode("utf-16-le"), "<u2")
        bits, planes = np.uint64(1) << (codes % 64).astype(np.uint64), codes // 64 % _PLANES
        starts = np.cumsum(lengths) - lengths
        signatures = [np.bitwise_or.reduceat(bits * (planes == plane), starts) for plane in range(_PLANES)]
        checksums = np.fromiter(map(checksum, texts), np.uint32, len(ids))
        self._batches.append((codes, lengths, np.array(ids, np.int64), checksums, np.stack(signatures, axis=1)))
        self.size += len(ids)

    def build(self, stamps: Sequence[int] = ()) -> "Postings":
        """It needs at least one text."""
        code_batches, *columns = zip(*self._batches, strict=True)
        lengths, ids, checksums, signatures = map(np.concatenate, columns)
        order = np.argsort(lengths, kind="stable")
        ranks = np.empty(self.size, np.uint64)
        ranks[order] = np.arange(self.size)
        keys = np.empty(int(lengths.sum()), "<u8")
        counts = np.zeros(CODES + 1, np.int64)
        at = done = 0
        for codes, sizes, *_ in self._batches:
            owners = np.repeat(ranks[done : done + len(sizes)], sizes)
            keys[at : at + len(codes)] = codes.astype(np.uint64) << np.uint64(32) | owners
            counts[1:] += np.bincount(codes, minlength=CODES)
            at, done = at + len(codes), done + len(sizes)
        keys.sort()
        lists = keys.astype(np.uint32)
        del keys
        starts, lengths = (np.cumsum(lengths) - lengths)[order], lengths[order]
        by_rank = ids[order], starts, lengths, checksums[order], signatures[order].T.ravel()
        first_ranks = np.searchsorted(lengths, np.arange(lengths[-1] + 2))
        by_code = np.concatenate(code_batches), np.cumsum(counts), lists
        return Postings(Arrays(np.array(stamps, np.int64), *by_rank, first_ranks, *by_code))


class Postings:
    def __init__(self, arrays: Arrays) -> None:
        self.arrays = arrays
        self.size = len(arrays.ids)
        self._planes = arrays.signatures.reshape(_PLANES, -1)
        # A memoryview gives single numbers and slices several times as fast as an array.
        self._lists, self._list_starts = arrays.lists.data, arrays.list_starts.data
        self._first_ranks, self._codes = arrays.first_ranks.data, arrays.codes.data

    def save(self, path: Path) -> None:
        """A checksum, the version and the arrays' sizes, then the arrays, each filled up to a multiple of 8 bytes."""
        temporary = path.with_suffix(".part")
        header = np.array([_VERSION, *map(len, self.arrays)], "<u8")
        total = 0
        try:
            with temporary.open("xb") as file:
                file.seek(8)
                for array in (header, *self.arrays):
                    data = array.view(np.uint8)
                    whole = len(data) // 8 * 8
                    for piece in (data[:whole], np.pad(data[whole:], (0, -len(data) % 8))):
                        total += int(piece.view("<u8").sum())
                        file.write(piece.data)
                file.seek(0)
                file.write((total % 2**64).to_bytes(8, "little"))
            temporary.replace(path)
        finally:
            temporary.unlink(missing_ok=True)

    @classmethod
    def load(cls, path: Path) -> Self | None:
        """None if the file is gone, damaged or of another version."""
        try:
            with path.open("rb") as file:
                data = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
            numbers = np.frombuffer(data, "<u8")
            total, version, *sizes = numbers[: 2 + len(_TYPES)].tolist()
            if version != _VERSION or total != int(numbers[1:].sum()):
                return None
            arrays, offset = [], 8 * (2 + len(_TYPES))
            for kind, size in zip(_TYPES, sizes, strict=True):
                arrays.append(np.frombuffer(data, kind, size, offset))
                offset += -(-arrays[-1].nbytes // 8) * 8
            return cls(Arrays(*arrays))
        except (OSError, ValueError):
            return None

    def near(self, query: str, exact: int, minimum: int) -> list[tuple[int, int]]:
        """The best possible score and the id of each text that may reach the minimum.

        `query` is a string of codes, and `exact` the checksum of its text.
        """
        ranks = self._sharing_enough(query, minimum)
        if not len(ranks):
            return []
        found = process.extract(
            query,
            self._strings(ranks),
            scorer=Levenshtein.normalized_similarity,
            score_cutoff=minimum / 100 - 1e-5,
            limit=None,
        )
        ids, checksums = self.arrays.ids, self.arrays.checksums
        bounds = []
        for _, similarity, at in found:
            bound = int(100 * similarity + 1e-7)
            if bound == 100:
                bound = CONTEXT_SCORE if checksums[ranks[at]] == exact else 99
            bounds.append((bound, int(ids[ranks[at]])))
        return bounds

    def containing(self, phrase: str) -> Iterator[tuple[int, int]]:
        """The length and id of each text that has these codes in a row, the shortest first."""
        codes = set(map(ord, phrase))
        rarest = min(codes, key=lambda code: self._list_starts[code + 1] - self._list_starts[code])
        start, end, step = self._list_starts[rarest], self._list_starts[rarest + 1], 512
        signature = sum({1 << code % _BITS for code in codes})
        while start < end:
            ranks = self.arrays.lists[start : min(start + step, end)]
            start, step = start + step, min(step * 2, 1 << 15)
            for number, plane in enumerate(self._planes):
                mask = np.uint64(signature >> 64 * number & 2**64 - 1)
                ranks = ranks[plane.take(ranks) & mask == mask]
            for at in range(0, len(ranks), 128):
                some = ranks[at : at + 128]
                for entry_id, text in zip(self.arrays.ids.take(some).tolist(), self._strings(some), strict=True):
                    if phrase in text:
                        yield len(text), entry_id

    def _sharing_enough(self, query: str, minimum: int) -> Array:
        lists, list_starts, first_ranks = self._lists, self._list_starts, self._first_ranks
        length, longest = len(query), len(first_ranks) - 1
        needed = -(-length * minimum // 100)
        lowest = first_ranks[min(needed, longest)]
        rarest_first = sorted((list_starts[code + 1] - list_starts[code], code) for code in map(ord, query))
        slices, sizes, masks, spare = [], [], [], []
        signature = 0
        # A text is judged in the list of the rarest word that it shares, so it lacks all the rarer ones.
        for at in range(length - 1, -1, -1):
            size, code = rarest_first[at]
            signature |= 1 << code % _BITS
            left = length - at
            if size and left >= needed and not (at and rarest_first[at - 1][1] == code):
                end = list_starts[code + 1]
                start = bisect_left(lists, lowest, end - size, end)
                end = bisect_left(lists, first_ranks[min(left * 100 // minimum + 1, longest)], start, end)
                slices.append(lists[start:end])
                sizes.append(end - start)
                masks.append(signature.to_bytes(_BITS // 8, "little"))
                spare.append(left)
        ranks = np.frombuffer(b"".join(slices), "<u4").astype(np.intp)
        if not len(ranks):
            return ranks
        mask_planes = np.frombuffer(b"".join(masks), "<u8").reshape(-1, _PLANES).T
        origins = np.repeat(np.arange(len(sizes)), sizes)
        shared = np.repeat(np.array(spare, np.int32), sizes)
        for plane, mask in zip(self._planes, mask_planes, strict=True):
            shared -= np.bitwise_count(mask.take(origins) & ~plane.take(ranks))
            kept = np.flatnonzero(shared >= needed)
            ranks, origins, shared = ranks.take(kept), origins.take(kept), shared.take(kept)
        ranks = ranks[shared * 100 >= self.arrays.lengths.take(ranks) * minimum]
        ranks.sort()
        return ranks[np.diff(ranks, prepend=-1) > 0]

    def _strings(self, ranks: Array) -> list[str]:
        starts = self.arrays.starts.take(ranks)
        spans = zip(starts.tolist(), (starts + self.arrays.lengths.take(ranks)).tolist(), strict=True)
        return [str(self._codes[start:end], "utf-16-le") for start, end in spans]
