"""The risk model's speed, beside t5-base and beside unbabel-comet, with every model loaded and every core in use.

All get the same NTREX sentences; the scorers also get t5-base's German drafts of them. The COMET model has the shape
of wmt20-comet-qe-da (XLM-R large) and random weights, and runs in the reference environment with its default batches.
"""

import json
import os
import subprocess
import time
from collections.abc import Iterator

from benchmarks.figures import Figure, show
from benchmarks.flags import risks, sample
from dragoman.alignment.aligner import Aligner
from dragoman_engines.contract import Request
from dragoman_engines.nmt import NmtEngine, nmt_worker, trial_translation
from dragoman_models.catalogue import ENCODER
from dragoman_models.encoder import ensure_encoder
from dragoman_models.installing import ensure
from tests.support import MODELS, REFERENCE_PYTHON, T5_BASE

SENTENCES, FOR_COMET = 160, 48
COMET = """
import json, sys, tempfile, time
from comet.models import ReferencelessRegression
from transformers import XLMRobertaConfig, XLMRobertaTokenizerFast

with tempfile.TemporaryDirectory() as folder:
    XLMRobertaTokenizerFast.from_pretrained(sys.argv[1]).save_pretrained(folder)
    shape = dict(hidden_size=1024, num_hidden_layers=24, num_attention_heads=16, intermediate_size=4096)
    XLMRobertaConfig(vocab_size=250002, max_position_embeddings=514, **shape).save_pretrained(folder)
    model = ReferencelessRegression(pretrained_model=folder, load_pretrained_weights=False)
pairs = [{"src": source, "mt": target} for source, target in json.load(sys.stdin)]
model.predict(pairs[:2], gpus=0, progress_bar=False)
started = time.perf_counter()
model.predict(pairs, gpus=0, progress_bar=False)
print(time.perf_counter() - started)
"""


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
        risks(pairs[:FOR_COMET], aligner)
        shared = time.perf_counter() - loaded
        risks(pairs[FOR_COMET:], aligner)
        scoring = time.perf_counter() - loaded
    yield Figure("Risk model: from no process to the first score", loaded - started, "s")
    yield Figure("Risk model: scoring", len(pairs) / scoring, "pairs/s")
    yield Figure("Risk model: time added to t5-base at beam 2", 100 * scoring / drafting, "%", at_most=15)
    command = [REFERENCE_PYTHON, "-c", COMET, ENCODER]
    done = subprocess.run(command, input=json.dumps(pairs[:FOR_COMET]), capture_output=True, text=True, check=True)
    yield Figure(
        "Risk model: speed against unbabel-comet", float(done.stdout.split()[-1]) / shared, "times", at_least=15
    )


if __name__ == "__main__":
    show(measure())
