"""Fit the risk for the languages that only LaBSE knows: python -m training.similarity

It learns from samples of MLQE-PE's train splits (CC0) what share of its score a rater took off a draft. Their
post-edits stand for right translations, and cut short, lengthened or mixed up for wrong ones.
It prints the `WEIGHTS` for dragoman_engines/similarity.py.
"""

import random

import numpy as np

from dragoman.alignment.aligner import Aligner
from dragoman_engines.contract import Priority
from dragoman_models.catalogue import LABSE
from dragoman_models.installing import ensure
from tests.support import shared_rows
from training.meaning import fit

PAIRS = ("en-de", "en-zh", "ro-en", "et-en", "ru-en", "ne-en", "si-en")
ROWS = 200
RIGHT, DAMAGED, DETACHED = 0.05, 0.7, 1.0


def examples() -> list[tuple[str, str, float]]:
    found, chance = [], random.Random(0)
    for pair in PAIRS:
        rows = chance.sample(shared_rows(f"mlqe-pe/{pair}.train"), ROWS)
        found += [(row["src"], row["mt"], 1 - row["da"] / 100) for row in rows]
        for row, other in zip(rows[: ROWS // 4], reversed(rows), strict=False):
            edited, half = row["pe"], len(row["pe"]) // 2
            damaged = chance.choice([edited[:half], edited[half:], f"{edited} {other['pe']}"])
            found += [(row["src"], *it) for it in ((edited, RIGHT), (damaged, DAMAGED), (other["pe"], DETACHED))]
    return found


if __name__ == "__main__":
    known = examples()
    with Aligner(similarity=ensure(LABSE)) as labse:
        signs = np.array(list(labse.results("signs", [each[:2] for each in known], Priority.BATCH)))
    print(tuple(fit([{str(at): each for at, each in enumerate(signs.T)}], [each[2] for each in known]).values()))
