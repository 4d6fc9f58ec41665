"""Running the risk model on the readings of a source and its translation. training/network.py is its twin."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dragoman_engines.onnx_session import Session
from dragoman_engines.pieces import END, START
from dragoman_engines.readings import Floats, Reading, unit

_SHARPNESS = 20
# The model was trained on sentences, so a longer text is judged in parts of about so many pieces.
_PART = 128
_ALIGNED_AROUND = 6


class Judgement(NamedTuple):
    risk: float
    faults: Floats  # how likely each is: mistranslation, omission, addition, detached
    source_spans: NDArray[np.int32]
    omitted: Floats  # for each piece of the source, from 0 to 1
    target_spans: NDArray[np.int32]
    wrong: Floats  # for each piece of the target


def judged(session: Session, source: Reading, target: Reading) -> Judgement:
    verdicts, omitted, wrong = [], [], []
    for one, other in _parts(source, target):
        inputs = {"states": np.r_[one.states, other.states][None], "evidence": _evidence(one, other)[None]}
        verdict, marks = (output[0] for output in session.run(inputs))
        verdicts.append(verdict)
        omitted.append(marks[1 : len(one.states) - 1, 1])
        wrong.append(marks[len(one.states) + 1 : -1, 0])
    worst = max(verdicts, key=lambda verdict: verdict[0])
    spans = source.pieces.spans, target.pieces.spans
    return Judgement(float(worst[0]), worst[1:], spans[0], np.concatenate(omitted), spans[1], np.concatenate(wrong))


def _parts(source: Reading, target: Reading) -> Iterator[tuple[Reading, Reading]]:
    """The source in equal parts, and the target cut where the pieces around each cut have their best matches."""
    sizes = len(source.pieces.tokens), len(target.pieces.tokens)
    count = 1 + min(sizes) // _PART if max(sizes) < 4 * _PART else 1 + max(sizes) // _PART
    cuts = [(0, 0)]
    for part in range(1, count):
        here, there = (size * part // count for size in sizes)
        if min(sizes) >= _PART:
            near = np.arange(max(there - _PART // 2, cuts[-1][1]), min(there + _PART // 2, sizes[1]))
            around = source.states[1:-1][max(here - _ALIGNED_AROUND, 0) : here + _ALIGNED_AROUND]
            there = int(np.median(near[(unit(around) @ unit(target.states[1:-1][near]).T).argmax(axis=1)]))
        cuts.append((here, there))
    for first, last in pairwise([*cuts, sizes]):
        yield source.part(first[0], last[0]), target.part(first[1], last[1])


def _evidence(source: Reading, target: Reading) -> Floats:
    """For each token of both texts, how it compares with those of the other that are most like it."""
    width = source.states.shape[1]
    vectors = [unit(reading.states) * width**0.5 for reading in (source, target)]
    tokens = [np.r_[START, reading.pieces.tokens, END] for reading in (source, target)]
    table = vectors[0] @ vectors[1].T / width
    cosines, same = (table, table.T), tokens[0][:, None] == tokens[1]
    attention = [
        weights / weights.sum(axis=1, keepdims=True) for weights in (np.exp(_SHARPNESS * side) for side in cosines)
    ]
    rows = []
    for own, other in (0, 1), (1, 0):
        matched = attention[own] @ vectors[other]
        scalars = [
            4 * cosines[own].max(axis=1) - 3,
            attention[other].sum(axis=0).clip(max=2) - 1,
            2 * (attention[own] * attention[other].T).sum(axis=1) - 1,
            same.any(axis=other),
            np.full(len(matched), 2 * own - 1),
        ]
        rows.append(np.hstack([vectors[own] - matched, vectors[own] * matched, 4 * np.array(scalars, np.float32).T]))
    return np.concatenate(rows)
