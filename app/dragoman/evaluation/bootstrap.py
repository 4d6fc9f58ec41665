"""How much a score owes to the choice of segments: the bootstrap, with the same resamples for every system."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

RESAMPLES = 1000
_SEED = 12345
_DRAWS_AT_ONCE = 2_000_000


def resampled_scores(counts: Floats, score: Callable[[list[float]], float]) -> Floats:
    """From counts by segment and system, return each system's score on all segments and then on each resample."""
    size, systems, _ = counts.shape
    flat, random = counts.reshape(size, -1), np.random.default_rng(_SEED)
    sums, step = [flat.sum(axis=0, keepdims=True)], 1 + _DRAWS_AT_ONCE // size
    for start in range(0, RESAMPLES, step):
        draws = random.integers(size, size=(min(step, RESAMPLES - start), size))
        sums.append(np.array([np.bincount(drawn, minlength=size) for drawn in draws], np.float64) @ flat)
    by_system = np.concatenate(sums).reshape(1 + RESAMPLES, systems, -1).swapaxes(0, 1)
    return np.array([list(map(score, samples)) for samples in by_system.tolist()])


def interval(scores: Floats) -> tuple[float, float]:
    """Return the 95% confidence interval. A resample with no score, such as one without a term, is left out."""
    ordered = np.sort(scores[1:][~np.isnan(scores[1:])])
    tail = len(ordered) // 40
    return float(ordered[tail]), float(ordered[-1 - tail])


def paired_p(one: Floats, other: Floats) -> float:
    """Return the two-sided p: twice the share of resamples in which the difference vanishes or turns round."""
    differences = (one - other)[1:]
    differences = differences[~np.isnan(differences)]
    against = min(np.count_nonzero(differences <= 0), np.count_nonzero(differences >= 0))
    return min(1.0, 2 * (int(against) + 1) / (len(differences) + 1))
