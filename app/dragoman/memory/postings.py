"""An index of texts as arrays, which finds every text that may reach a score and few that do not.

A key is a word with its count: the second "the" of a text has another key than the first. Texts are ranked by their
length, so that those of a fitting length are a slice of each key's list. A text that scores t% has t% of the query's
keys, so it is in the list of one of the rarest (100 - t)%. A signature of its keys bounds how many of the common ones
it has, which rules out most texts without reading them, and RapidFuzz measures the rest.
"""

import mmap
import zlib
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple, Self

import babel
import numpy as np
from numpy.typing import NDArray
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from dragoman.memory.score import CONTEXT_SCORE, VALUE_CODE, WordCoder, checksum

Array = NDArray[Any]

# Codes depend on the word pattern, and on the names of months.
_VERSION = zlib.crc32(f"3 {babel.__version__}".encode())
_PLANES = 4  # a signature is this many numbers of 64 bits
_BITS = 64 * _PLANES
_KEYS = 1 << 16
_CHUNK = 1 << 19  # words that are sorted at a time
_RARE = 5000  # a word that is in more texts than this leads to none in particular
_GAP = 0xFFFF  # no word's code


class PostingArrays(NamedTuple):
    stamps: Array  # of the changes covered
    ids: Array  # by rank, as are the next five
    starts: Array  # in codes
    lengths: Array
    checksums: Array  # of the exact text
    neighbours: Array  # a signature of the pairs of codes that stand side by side
    signatures: Array  # one plane after the other
    first_ranks: Array  # for each length
    codes: Array
    list_starts: Array  # for each key, and for concordance each value's own code
    lists: Array  # ranks, in rising order within a list


_TYPES = ("<i8", "<i8", "<i8", "<i4", "<u4", "<u8", "<u8", "<i8", "<u2", "<i8", "<u4")
_COLUMN_TYPES = ("<u2", "<u2", "<i4", "<i8", "<u4", *["<u8"] * (1 + _PLANES))


class PostingsBuilder:
    def __init__(self, coder: WordCoder) -> None:
        self._coder = coder
        self._columns = [bytearray() for _ in _COLUMN_TYPES]
        self.size = 0

    def add(self, ids: Sequence[int], texts: Sequence[str]) -> None:
        """Add texts, which must be in their comparable form."""
        if not ids:
            return
        coded = list(map(self._coder.codes, texts))
        lengths = np.fromiter(map(len, coded), np.int32, len(ids))
        codes = _array("".join(coded))
        keys = _keys(codes, np.repeat(np.arange(len(ids), dtype=np.int32), lengths))
        bits, planes = np.uint64(1) << (keys % 64).astype(np.uint64), keys // 64 % _PLANES
        starts = np.cumsum(lengths) - lengths
        signatures = [np.bitwise_or.reduceat(bits * (planes == plane), starts) for plane in range(_PLANES)]
        neighbours = np.bitwise_or.reduceat(np.append(_neighbour_bits(codes), np.uint64(0)), starts)
        checksums = np.fromiter(map(checksum, texts), np.uint32, len(ids))
        batch = codes, keys, lengths, np.array(ids, np.int64), checksums, neighbours, *signatures
        for column, array in zip(self._columns, batch, strict=True):
            column += array.tobytes()
        self.size += len(ids)

    def build(self, stamps: Sequence[int] = ()) -> "Postings":
        """Return the index of the texts so far, of which there must be at least one."""
        codes, keys, lengths, ids, checksums, neighbours, *signatures = map(np.frombuffer, self._columns, _COLUMN_TYPES)
        order = np.argsort(lengths, kind="stable")
        starts, lengths = (np.cumsum(lengths) - lengths)[order], lengths[order]
        lists = _lists(codes, keys, starts, lengths)
        planes = np.empty((_PLANES, self.size), np.uint64)
        for plane, signature in zip(planes, signatures, strict=True):
            plane[:] = signature[order]
        by_rank = ids[order], starts, lengths, checksums[order], neighbours[order], planes.ravel()
        first_ranks = np.searchsorted(lengths, np.arange(lengths[-1] + 2))
        return Postings(PostingArrays(np.array(stamps, np.int64), *by_rank, first_ranks, codes.copy(), *lists))


def _array(codes: str) -> Array:
    return np.frombuffer(codes.encode("utf-16-le"), "<u2")


def _string(codes: Array) -> str:
    return codes.tobytes().decode("utf-16-le")


def _keys(codes: Array, owners: Array | None = None) -> Array:
    """Return the key of each code. `owners` says which text each code is of, where there are several."""
    words = np.maximum(codes, VALUE_CODE)
    order = words.argsort(kind="stable")
    words, steps = words[order], np.arange(len(words))
    is_first = words[1:] != words[:-1]
    if owners is not None:
        is_first |= np.diff(owners[order]) != 0
    firsts = steps.copy()
    firsts[1:] *= is_first
    keys = np.empty_like(words)
    keys[order] = VALUE_CODE + (words + (steps - np.maximum.accumulate(firsts)) * 7919) % (_KEYS - VALUE_CODE)
    return keys


def _neighbour_bits(codes: Array) -> Array:
    bits: Array = np.uint64(1) << ((codes[:-1] * 31 + (codes[1:] >> 3)) % 64).astype(np.uint64)
    return bits


def _places(starts: Array, lengths: Array) -> Array:
    """Return the places of these stretches, one after the other."""
    ends = lengths.cumsum()
    places: Array = (starts - ends + lengths).repeat(lengths) + np.arange(ends[-1])
    return places


def _lists(codes: Array, keys: Array, starts: Array, lengths: Array) -> tuple[Array, Array]:
    """Return each key's list of texts, by a counting sort in chunks; sorting at once takes five times the memory."""
    counts = np.zeros(_KEYS, np.int64)
    for at in range(0, len(codes), _CHUNK):
        counts += np.bincount(keys[at : at + _CHUNK], minlength=_KEYS)
        counts[:VALUE_CODE] += np.bincount(codes[at : at + _CHUNK], minlength=VALUE_CODE)[:VALUE_CODE]
    list_starts = np.concatenate([[0], counts.cumsum()])
    lists, free = np.empty(list_starts[-1], np.uint32), list_starts[:-1].copy()
    cuts = np.unique(np.searchsorted(lengths.cumsum(), np.arange(_CHUNK, len(codes), _CHUNK)))
    for ranks in np.split(np.arange(len(lengths), dtype=np.uint32), cuts[cuts > 0]):
        places, owners = _places(starts[ranks], lengths[ranks]), ranks.repeat(lengths[ranks])
        is_value = (words := codes[places]) < VALUE_CODE
        listed, owners = np.concatenate([keys[places], words[is_value]]), np.concatenate([owners, owners[is_value]])
        counts = np.bincount(listed, minlength=_KEYS)
        lists[_places(free, counts)] = owners[listed.argsort(kind="stable")]
        free += counts
    return list_starts, lists


def _masks(keys: Iterable[int]) -> Array:
    """Return the signature of these keys."""
    return np.frombuffer(sum({1 << key % _BITS for key in keys}).to_bytes(_BITS // 8, "little"), "<u8")


class Postings:
    def __init__(self, arrays: PostingArrays) -> None:
        self.arrays = arrays
        self.size = len(arrays.ids)
        self._planes = arrays.signatures.reshape(_PLANES, -1)
        # A memoryview gives single numbers and slices several times as fast as an array.
        self._lists, self._list_starts = arrays.lists.data, arrays.list_starts.data
        self._first_ranks = arrays.first_ranks.data

    def save(self, path: Path) -> None:
        """Write a checksum, the version and the arrays' sizes, then the arrays, each padded to 8 bytes."""
        temporary = path.with_suffix(".part")
        header = np.array([_VERSION, *map(len, self.arrays)], "<u8")
        total = 0
        path.parent.mkdir(exist_ok=True)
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
        """Map a saved index, or return None if the file is gone, damaged or of another version."""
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
            return cls(PostingArrays(*arrays))
        except (OSError, ValueError):
            return None

    def near(self, query: str, exact: int, minimum: int) -> Array:
        """Two rows: the best possible score, and the id, of each text that may reach the minimum.

        `query` is a string of codes, and `exact` the checksum of its text.
        """
        codes = _array(query)
        keys = _keys(codes).tolist()
        if minimum == 100:
            rarest = self._rarest(keys, query)
            ranks = self.arrays.lists[self._list_starts[rarest] : self._list_starts[rarest + 1]]
            # A text is in a value's list as often as it has the value.
            ranks = np.unique(ranks.compress(self.arrays.checksums.take(ranks) == exact))
        else:
            ranks = self._sharing_enough(keys, minimum)
        if not len(ranks):
            return np.empty((2, 0), np.int64)
        strings = [_string(np.maximum(codes, VALUE_CODE))], self._strings(ranks)
        distances = process.cdist(*strings, scorer=Levenshtein.distance, dtype=np.int64)[0]
        lengths = np.maximum(self.arrays.lengths.take(ranks), len(codes))
        bounds = 100 * (lengths - distances) // lengths
        bounds[bounds == 100] = np.where(self.arrays.checksums.take(ranks[bounds == 100]) == exact, CONTEXT_SCORE, 99)
        return np.compress(bounds >= minimum, [bounds, self.arrays.ids.take(ranks)], axis=1)

    def containing(self, phrase: str) -> Iterator[tuple[int, int]]:
        """Yield the length and id of each text that has these codes in a row, the shortest first."""
        codes, arrays = list(map(ord, phrase)), self.arrays
        keys = _keys(_array(phrase)).tolist()
        rarest = self._rarest(keys, phrase)
        start, end, step = self._list_starts[rarest], self._list_starts[rarest + 1], 512
        masks = np.bitwise_or.reduce(_neighbour_bits(_array(phrase))), *_masks(key for key in keys if key != rarest)
        planes = [(plane, mask) for plane, mask in zip((arrays.neighbours, *self._planes), masks, strict=True) if mask]
        while start < end:
            ranks = arrays.lists[start : min(start + step, end)]
            start, step = start + step, min(step * 2, 1 << 13)
            for plane, mask in planes:
                ranks = ranks.compress(plane.take(ranks) & mask == mask)
            if len(ranks):
                lengths = arrays.lengths.take(ranks)
                words = arrays.codes.take(_places(arrays.starts.take(ranks), lengths))
                places = (words[: max(0, len(words) - len(codes) + 1)] == codes[0]).nonzero()[0]
                for distance, code in enumerate(codes[1:], 1):
                    places = places.compress(words.take(places + distance) == code)
                ends = lengths.cumsum()
                holders = ends.searchsorted(places, "right")
                holders = holders.compress(places + len(codes) <= ends.take(holders))
                yield from zip(
                    lengths.take(holders).tolist(), arrays.ids.take(ranks.take(holders)).tolist(), strict=True
                )

    def containing_forms(self, forms: Sequence[str], but: str) -> list[Iterator[tuple[int, int]]]:
        """Find the texts that have, in a row, one of each of these strings of codes, but not just the codes `but`.

        Return their lengths and ids, the shortest first, in one iterator for each code of the rarest word.
        """
        lists = [[self._rarest(_keys(_array(code)).tolist(), code) for code in codes] for codes in forms]
        rarest = min(range(len(forms)), key=lambda at: sum(map(self._list_size, lists[at])))
        masks = [
            _masks(_keys(_array(code)).item() for code in codes) for codes in (*forms[:rarest], *forms[rarest + 1 :])
        ]
        wanted = np.zeros((len(forms), _KEYS), bool)
        for is_form, codes in zip(wanted, forms, strict=True):
            is_form[_array(codes)] = True
        leads = zip(forms[rarest], lists[rarest], strict=True)
        return [
            self._with_forms(key, rarest, ord(code), wanted, masks, _array(but))
            for code, key in leads
            if self._list_size(key) and code != but
        ]

    def _with_forms(
        self, key: int, lead: int, code: int, wanted: Array, masks: list[Array], but: Array
    ) -> Iterator[tuple[int, int]]:
        """Go through a key's list, for the phrases that have this code as their word number `lead`."""
        arrays, start, end, step = self.arrays, self._list_starts[key], self._list_starts[key + 1], 512
        while start < end:
            ranks = arrays.lists[start : min(start + step, end)]
            start, step = start + step, min(step * 2, 1 << 13)
            for mask in masks:
                planes = [plane.take(ranks) & bits for plane, bits in zip(self._planes, mask, strict=True) if bits]
                ranks = ranks.compress(np.bitwise_or.reduce(planes) != 0)
            if not len(ranks):
                continue
            lengths = arrays.lengths.take(ranks)
            words, ends = arrays.codes.take(_places(arrays.starts.take(ranks), lengths)), lengths.cumsum()
            places = (words == code).nonzero()[0]
            holders = ends.searchsorted(places, "right")
            places -= lead
            fits = (places >= (ends - lengths).take(holders)) & (places + len(wanted) <= ends.take(holders))
            phrases = words.take(places.compress(fits)[:, None] + np.arange(len(wanted)))
            is_found = wanted[np.arange(len(wanted)), phrases].all(axis=1) & (phrases != but).any(axis=1)
            holders = holders.compress(fits).compress(is_found)
            yield from zip(lengths.take(holders).tolist(), arrays.ids.take(ranks.take(holders)).tolist(), strict=True)

    def sharing_rare_words(self, query: str, count: int) -> list[tuple[float, int]]:
        """Return the weight and id of the texts with most of these codes. Rare ones and short texts count most."""
        keys = np.unique(_keys(_array(query))).astype(np.intp)
        starts = self.arrays.list_starts[keys]
        sizes = self.arrays.list_starts[keys + 1] - starts
        weights, is_rare = np.log1p(self.size / np.maximum(sizes, 1)), (sizes > 0) & (sizes <= _RARE)
        if not is_rare.any():
            return []
        ranks, owners = np.unique(self.arrays.lists[_places(starts[is_rare], sizes[is_rare])], return_inverse=True)
        shares = np.bincount(owners, weights[is_rare].repeat(sizes[is_rare])) / weights.sum()
        shares /= np.sqrt(self.arrays.lengths[ranks] + len(keys))
        best = np.argsort(-shares, kind="stable")[:count]
        return list(zip(shares[best].tolist(), self.arrays.ids[ranks[best]].tolist(), strict=True))

    def _rarest(self, keys: list[int], codes: str) -> int:
        """Return the shortest list that has every text with all of these codes."""
        return min(keys + [code for code in map(ord, codes) if code < VALUE_CODE], key=self._list_size)

    def _list_size(self, key: int) -> int:
        return self._list_starts[key + 1] - self._list_starts[key]

    def _sharing_enough(self, keys: list[int], minimum: int) -> Array:
        """Return the ranks of the texts that may have the share of these keys that the minimum asks for."""
        lists, list_starts, first_ranks = self._lists, self._list_starts, self._first_ranks
        needed, longest = -(-len(keys) * minimum // 100), len(first_ranks) - 1
        lowest, highest = (first_ranks[min(length, longest)] for length in (needed, len(keys) * 100 // minimum + 1))
        keys.sort(key=self._list_size)
        # With one list more than is needed a text must be in two of them, which few are.
        extra = min(needed - 1, 1 + len(keys) // 20)
        rare, common = keys[: len(keys) - needed + 1 + extra], keys[len(keys) - needed + 1 + extra :]
        slices = []
        for key in rare:
            start = bisect_left(lists, lowest, list_starts[key], end := list_starts[key + 1])
            slices.append(lists[start : bisect_left(lists, highest, start, end)])
        hits = np.frombuffer(bytearray().join(slices), "<u4")
        hits.sort()
        if extra:
            hits = hits[extra:][hits[extra:] == hits[:-extra]]
        if not len(hits):
            return hits
        edges = np.concatenate([[-1], (hits[1:] != hits[:-1]).nonzero()[0], [len(hits) - 1]])
        ranks, shared = hits.take(edges[1:]).astype(np.intp), edges[1:] - edges[:-1] + (extra + len(common))
        for plane, mask in zip(self._planes, _masks(common), strict=True):
            if mask:
                shared -= np.bitwise_count(mask & ~plane.take(ranks))
                kept = (shared >= needed).nonzero()[0]
                ranks, shared = ranks.take(kept), shared.take(kept)
        return np.compress(shared * 100 >= self.arrays.lengths.take(ranks) * minimum, ranks)

    def _strings(self, ranks: Array) -> list[str]:
        """Return the texts' codes, with all values alike."""
        lengths = self.arrays.lengths.take(ranks) + 1
        places = _places(self.arrays.starts.take(ranks), lengths)
        codes = np.maximum(self.arrays.codes.take(places, mode="clip"), VALUE_CODE)
        codes[lengths.cumsum() - 1] = _GAP
        return _string(codes[:-1]).split(chr(_GAP))
