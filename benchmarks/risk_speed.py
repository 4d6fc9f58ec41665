"""What the risk model adds to a t5-base run, with both models loaded and every core in use.

t5-base drafts a seeded sample of NTREX into German, and the risk model scores those drafts. benchmarks/comet.py
compares its speed with unbabel-comet's.
"""

import os
import time
from collections.abc import Iterator

from benchmarks.figures import Figure, show
from benchmarks.flags import risks, sample
from dragoman.alignment.aligner import Aligner
from dragoman_engines.contract import Request
from dragoman_engines.nmt.engine import NmtEngine, nmt_worker
from dragoman_engines.trial import trial_translation
from dragoman_models.installing import ensure, ensure_encoder
from tests.support import MODELS, T5_BASE

SENTENCES = 160


def measure() -> Iterator[Figure]:
    os.environ.setdefault("DRAGOMAN_MODELS", str(MODELS))
    sources = [row["src"] for row in sample("ntrex/en-de.dev", SENTENCES)]
    model = ensure(T5_BASE, trial_translation)
    ensure_encoder()
    with nmt_worker([model]) as worker:
        engine = NmtEngine(worker, model)
        list(engine.translate([Request("Good morning.", "en", "de")]))
        started = time.perf_counter()
        drafted = dict(engine.translate([Request(source, "en", "de", beam=2) for source in sources]))
        drafting = time.perf_counter() - started
    pairs = [(source, drafted[at][0].text) for at, source in enumerate(sources)]
    with Aligner() as aligner:
        started = time.perf_counter()
        risks([("Good morning.", "Guten Morgen.")], aligner)
        loaded = time.perf_counter()
        risks(pairs, aligner)
        scoring = time.perf_counter() - loaded
    yield Figure("Risk model: from no process to the first score", loaded - started, "s")
    yield Figure("Risk model: scoring", len(pairs) / scoring, "pairs/s")
    yield Figure("Risk model: time added to t5-base at beam 2", 100 * scoring / drafting, "%", at_most=15)


if __name__ == "__main__":
    show(measure())
