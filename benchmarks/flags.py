"""What the risk model flags: by default, and when the translator chooses the share of serious faults to miss.

Default: t5-base drafts of a seeded sample of NTREX, and the human translations of NTREX and of markup-tags. The two
default thresholds were chosen on these figures. Only the risk model flags here; rule checks are measured apart.

Replay: MLQE-PE's dev drafts. A draft is seriously wrong if its published HTER is 0.3 or more. In each of 200 seeded
replays, 200 drafts are picked for close reading, their edits set the threshold, and the other 800 are flagged by it.
"Shipped" sets the threshold with no such sample. As in a verdict, the engine's log-probabilities play no part.
"""

import json
import os
import random
from collections.abc import Iterator

import numpy as np

from benchmarks.figures import Figure, show
from benchmarks.tags import parse
from dragoman.alignment.aligner import Aligner
from dragoman.quality import calibration
from dragoman.quality.risk import assess
from dragoman.text.tagged import Text
from dragoman_engines.contract import Request
from dragoman_engines.nmt.engine import NmtEngine, nmt_worker
from dragoman_engines.trial import trial_translation
from dragoman_models.installing import ensure
from tests.support import CACHE, MODELS, T5_BASE, shared_rows

PAIRS = ("en-de", "en-zh", "ro-en", "et-en", "ru-en")
MISSED = (0.1, 0.2, 0.3, 0.5)
REPLAYS, REVIEWED = 200, 200


def risks(pairs: list[tuple[str, str]], aligner: Aligner) -> np.ndarray:
    return np.array([risk.value for risk in assess([tuple(map(Text, pair)) for pair in pairs], aligner)])


def sample(name: str, size: int) -> list[dict]:
    return random.Random(name).sample(shared_rows(name), size)


def drafts(language: str) -> list[tuple[str, str, float]]:
    """Sources, their drafts and the drafts' log-probabilities."""
    path = CACHE / f"flags-drafts-{language}.json"
    if not path.exists():
        sources = [row["src"] for row in sample(f"ntrex/en-{language}.dev", 150)]
        model = ensure(T5_BASE, trial_translation)
        with nmt_worker([model]) as worker:
            found = NmtEngine(worker, model).translate([Request(source, "en", language, beam=2) for source in sources])
            path.write_text(json.dumps([(sources[at], best.text, best.log_probability) for at, (best, *_) in found]))
    return json.loads(path.read_text())


def by_default(aligner: Aligner) -> Iterator[Figure]:
    for language in "de", "fr", "ro":
        found = risks([row[:2] for row in drafts(language)], aligner)
        share = (found >= calibration.default_threshold(by_machine=True)).mean()
        yield Figure(f"Flagged by default: t5-base drafts, en-{language}", 100 * share, "%")
    sets = [f"ntrex/en-{language}" for language in ("de", "fr", "ro", "zh", "ja", "ru", "ar", "he")]
    for name in *sets, "markup-tags/eurlex.en-de", "markup-tags/eurlex.en-fr":
        pairs = [(parse(row["src"]).plain, parse(row["ref"]).plain) for row in sample(f"{name}.dev", 200)]
        found = risks(pairs, aligner)
        for by_machine, label in (False, "human translation"), (True, "the same, if taken for drafts"):
            share = (found >= calibration.default_threshold(by_machine)).mean()
            yield Figure(f"Flagged by default: {name}, {label}", 100 * share, "%")


def replayed(pair: str, aligner: Aligner) -> Iterator[Figure]:
    rows = shared_rows(f"mlqe-pe/{pair}.dev")
    found = risks([(row["src"], row["mt"]) for row in rows], aligner)
    serious = np.array([row["hter"] >= calibration.SERIOUS_FROM for row in rows])
    yield Figure(f"Replay {pair}: seriously wrong drafts", 100 * serious.mean(), "%")
    for missed in MISSED:
        outcomes = []
        for seed in range(REPLAYS):
            read = calibration.sample_to_review(range(len(rows)), REVIEWED, seed)
            reviews = [calibration.ReviewedDraft(found[at], rows[at]["hter"]) for at in read]
            flagged = np.delete(found >= calibration.threshold_for(missed, *pair.split("-"), reviews), read)
            outcomes.append((1 - flagged[np.delete(serious, read)].mean(), flagged.mean()))
        misses, costs = 100 * np.array(outcomes).T
        shipped = 100 * (found[serious] < calibration.threshold_for(missed, *pair.split("-"))).mean()
        name = f"Replay {pair}, {missed:.0%} chosen:"
        yield Figure(
            f"{name} mean missed {misses.mean():.1f}%, off by", abs(misses.mean() - 100 * missed), "points", at_most=3
        )
        yield Figure(f"{name} standard deviation between replays", misses.std(), "points")
        yield Figure(f"{name} flagged", costs.mean(), "%")
        yield Figure(f"{name} missed with the shipped calibration alone", shipped, "%")
    lengths = np.array([len(row["src"]) for row in rows])
    for share in 0.1, 0.2:
        recall, by_length = (
            serious[np.argsort(-by)[: round(share * len(rows))]].sum() / serious.sum() for by in (found, lengths)
        )
        yield Figure(
            f"Replay {pair}: recall at {share:.0%} flagged (random {share:.0%}, length {by_length:.0%})",
            100 * recall,
            "%",
        )


def measure() -> Iterator[Figure]:
    os.environ.setdefault("DRAGOMAN_MODELS", str(MODELS))
    with Aligner() as aligner:
        yield from by_default(aligner)
        for pair in PAIRS:
            yield from replayed(pair, aligner)


if __name__ == "__main__":
    show(measure())
