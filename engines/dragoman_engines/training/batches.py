"""Pairs of token sequences, packed into batches of one fixed shape, as JAX compiles anew for each shape."""

from typing import Any, NamedTuple

import numpy as np

ROW_TOKENS = 128  # of a row's targets, and so the most that one pair may have


class TokenPair(NamedTuple):
    source: list[int]
    target: list[int]  # from the token that the decoder starts with, to the end token


class Rows(NamedTuple):
    """One side of a batch. A row holds several sentences, one after another."""

    tokens: Any
    sentences: Any  # a number for each token's sentence; padding has 0
    positions: Any  # in the sentence


class Batch(NamedTuple):
    source: Rows
    target: Rows
    labels: Any  # the token that follows each of the target's


def take_batch(waiting: list[TokenPair], rows: int, source_tokens: int) -> Batch:
    """Take from the list the first pairs that fit into a batch."""
    source, target = (Rows(*np.zeros((3, rows, size), np.int32)) for size in (source_tokens, ROW_TOKENS))
    labels = np.zeros_like(target.tokens)
    for row in range(rows):
        source_end = target_end = 0
        for sentence, pair in enumerate(list(waiting), 1):
            if fits(pair, source_tokens - source_end, ROW_TOKENS - target_end):
                waiting.remove(pair)
                labels[row, target_end : target_end + len(pair.target) - 1] = pair.target[1:]
                source_end = _put(source, row, source_end, pair.source, sentence)
                target_end = _put(target, row, target_end, pair.target[:-1], sentence)
    return Batch(source, target, labels)


def fits(pair: TokenPair, source_room: int, target_room: int) -> bool:
    return len(pair.source) <= source_room and len(pair.target) - 1 <= target_room


def _put(rows: Rows, row: int, start: int, tokens: list[int], sentence: int) -> int:
    end = start + len(tokens)
    for array, values in zip(rows, (tokens, sentence, range(len(tokens))), strict=True):
        array[row, start:end] = values
    return end
