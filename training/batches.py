"""Examples as tensors, and the stream of batches that the model is trained on."""

import math
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from pathlib import Path
from random import Random

import numpy as np
import torch
from sentencepiece import SentencePieceProcessor
from torch import Tensor
from torch.utils.data import IterableDataset, get_worker_info

from training.corpus import FAULTS, Corpus, Example, Side
from training.injection import Injector

LONGEST = 126  # pieces
LABELS = ("rating", "edit_rate", "surprise", "critical", "severity")
_POOLED = 8  # batches, sorted by length together
_SPOILT_COPIES = 2
_REVERSED = 0.2
_CORRECTED = 0.3


class Batcher:
    def __init__(self, vocabulary: Path) -> None:
        self._processor = SentencePieceProcessor(model_proto=vocabulary.read_bytes())

    def _pieces(self, side: Side) -> tuple[list[int], np.ndarray]:
        """The tokens, and the index of the word in which each ends."""
        found = self._processor.encode("".join(side.words), out_type="offset_mapping")
        ends = [end for _, end in found["offsets"][:LONGEST]]
        words = np.searchsorted(list(accumulate(map(len, side.words))), ends)
        return [0, *(token + 1 if token else 3 for token in found["ids"][:LONGEST]), 2], words

    def __call__(self, examples: Sequence[Example]) -> dict[str, Tensor]:
        """Labels that are not known are NaN, or -1 where they are whole numbers."""
        sides = [side for example in examples for side in (example.source, example.target)]
        pieces = [self._pieces(side) for side in sides]
        shape = len(sides), -(-max(len(tokens) for tokens, _ in pieces) // 8) * 8
        arrays = {
            name: np.full(shape, fill) for name, fill in {"tokens": 1, "words": -1, "wrong": 0, "omitted": 0}.items()
        }
        for row, (side, (tokens, words)) in enumerate(zip(sides, pieces, strict=True)):
            arrays["tokens"][row, : len(tokens)] = tokens
            arrays["words"][row, 1 : len(tokens) - 1] = words
            for name in "wrong", "omitted":
                if marked := getattr(side, name):
                    arrays[name][row, 1 : len(tokens) - 1] = [word in marked for word in words.tolist()]
        batch = {name: torch.from_numpy(array).unflatten(0, (-1, 2)) for name, array in arrays.items()}
        for name in LABELS:
            values = [getattr(example, name) for example in examples]
            batch[name] = torch.tensor([math.nan if value is None else float(value) for value in values])
        batch["fault"] = torch.tensor([FAULTS.index(example.fault) if example.fault else -1 for example in examples])
        # A spoilt copy follows the right translation that it was made from, and a draft may follow its correction.
        corrected = [False, *(draft.corrected is right for right, draft in pairwise(examples))]
        batch["is_worse"] = (batch["severity"] > 0) | torch.tensor(corrected)
        batch["original"] = torch.where(batch["severity"] == 0, torch.arange(len(examples)), 0).cummax(0).values
        return batch


class Stream(IterableDataset):
    """Endless batches, each with about so many rated drafts, critical-error rows and families of injected errors."""

    def __init__(self, corpus: Corpus, batcher: Batcher, sizes: tuple[int, int, int], seed: int) -> None:
        self._corpus, self._batcher, self._sizes, self._seed = corpus, batcher, sizes, seed

    def __iter__(self) -> Iterator[dict[str, Tensor]]:
        worker = get_worker_info()
        random = Random(f"{self._seed} {worker.id}")
        injector = Injector(self._corpus.right, random)
        rated, critical = (
            _endless(examples[worker.id :: worker.num_workers], random)
            for examples in (self._corpus.rated, self._corpus.critical)
        )
        while True:
            groups = [_varied(next(rated), random) for _ in range(self._sizes[0] * _POOLED)]
            groups += [[next(critical)] for _ in range(self._sizes[1] * _POOLED)]
            groups += [injector.family(_SPOILT_COPIES) for _ in range(self._sizes[2] * _POOLED)]
            groups.sort(key=lambda group: max(len(group[0].source.words), len(group[0].target.words)))
            size = sum(self._sizes)
            for start in random.sample(range(0, len(groups), size), _POOLED):
                yield self._batcher([example for group in groups[start : start + size] for example in group])


def _varied(draft: Example, random: Random) -> list[Example]:
    chance = random.random()
    if chance < _REVERSED:
        return [draft.reversed()]
    return [draft.corrected, draft] if draft.corrected and chance > 1 - _CORRECTED else [draft]


def _endless(examples: list[Example], random: Random) -> Iterator[Example]:
    while True:
        yield from random.sample(examples, len(examples))
