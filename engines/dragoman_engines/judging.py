"""Running the risk model on an encoded source and its translation. training/network.py is its twin."""

from collections.abc import Iterator

import numpy as np

from dragoman_engines.encoded_text import END, START, STOPS, EncodedText, Floats, Judgement, unit
from dragoman_engines.onnx_session import OnnxSession

_SHARPNESS = 20
# The model was trained on sentences, so a longer text is judged in parts.
_LONGEST_PART = 110  # pieces
_AT_STOPS = 6


def judge_pair(session: OnnxSession, source: EncodedText, target: EncodedText) -> Judgement:
    """Run the risk model on a source and its translation, in parts if they are long."""
    verdicts, omitted, wrong = [], [], []
    for one, other in _parts(source, target):
        inputs = {"states": np.r_[one.states, other.states][None], "evidence": _evidence(one, other)[None]}
        verdict, marks = (output[0] for output in session.run(inputs))
        verdicts.append(verdict)
        omitted.append(marks[1 : len(one.states) - 1, 1])
        wrong.append(marks[len(one.states) + 1 : -1, 0])
    worst = max(verdicts, key=lambda verdict: verdict[0])
    # The worst of many parts looks bad by chance alone, and the mean would hide one that is.
    risk = float(worst[0] + np.mean(verdicts, axis=0)[0]) / 2
    spans = source.pieces.spans, target.pieces.spans
    return Judgement(risk, worst[1:], spans[0], np.concatenate(omitted), spans[1], np.concatenate(wrong))


def _parts(source: EncodedText, target: EncodedText) -> Iterator[tuple[EncodedText, EncodedText]]:
    sizes = np.array([len(source.pieces.tokens), len(target.pieces.tokens)])
    start = np.zeros(2, int)
    while (left := sizes - start).max() > _LONGEST_PART:
        ends = start + np.ceil(left * _LONGEST_PART / left.max()).astype(int)
        cut = start + _cut(source.part(start[0], ends[0]), target.part(start[1], ends[1])) if left.all() else ends
        yield source.part(start[0], cut[0]), target.part(start[1], cut[1])
        start = cut
    yield source.part(start[0], sizes[0]), target.part(start[1], sizes[1])


def _cut(source: EncodedText, target: EncodedText) -> tuple[int, int]:
    """Return after how many pieces to cut each text: where fewest best matches cross, at sentence ends if possible."""
    cosines = unit(source.states[1:-1]) @ unit(target.states[1:-1]).T
    links = (cosines == cosines.max(axis=0)) & (cosines == cosines.max(axis=1, keepdims=True))
    within = links.cumsum(axis=0).cumsum(axis=1)
    crossing = within[:, -1:] + within[-1] - 2 * within
    stops = np.outer(*(np.isin(text.pieces.tokens, STOPS) for text in (source, target)))
    scores = _AT_STOPS * stops - crossing
    # Neither too short a part, nor a cut so late that what follows it cannot be seen.
    rows, columns = (slice(size // 4, size - size // 8) for size in scores.shape)
    row, column = np.unravel_index(scores[rows, columns].argmax(), scores[rows, columns].shape)
    return int(rows.start + row + 1), int(columns.start + column + 1)


def _evidence(source: EncodedText, target: EncodedText) -> Floats:
    """Return, for each token of both texts, how it compares with those of the other that are most like it."""
    width = source.states.shape[1]
    vectors = [unit(text.states) * width**0.5 for text in (source, target)]
    tokens = [np.r_[START, text.pieces.tokens, END] for text in (source, target)]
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
