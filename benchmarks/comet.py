"""Imported COMET and the built-in risk model, beside unbabel-comet on the same pairs and all cores.

The Hub's COMET checkpoints need not be at hand: speed does not depend on what the weights are. One checkpoint is the
pretrained XLM-R base with a random head, and is also imported; the other is random throughout, of XLM-R large's size,
and reads source and translation as one sequence, as CometKiwi does. The pairs are the first of ntrex en-de. Loading is
not timed on either side. unbabel-comet runs with its defaults, which sort the pairs and pad batches of 16.
"""

import json
import statistics
import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import pytest

from benchmarks.figures import Figure, show
from dragoman.alignment.aligner import Aligner
from dragoman.quality.risk import assess
from dragoman.text.tagged import Text
from dragoman_engines.comet import CometRunner
from dragoman_messages.progress import no_progress
from dragoman_models.comet_conversion import convert
from tests.support import CACHE, MODELS, REFERENCE_PYTHON, ROOT, shared_rows

PAIRS = 64
FOLDER = CACHE / "comet"
KIWI = {"class": "UnifiedMetric", "settings": {"input_segments": ["mt", "src"], "layer_norm": False}}
LARGE = {"hidden_size": 1024, "num_hidden_layers": 24, "num_attention_heads": 16, "intermediate_size": 4096}
RECIPES = {
    "referenceless": {"class": "ReferencelessRegression", "settings": {}},
    "kiwi": KIWI,
    "large": KIWI | {"encoder": LARGE | {"model_type": "xlm-roberta"}},
}


def reference(pairs, name):
    FOLDER.mkdir(parents=True, exist_ok=True)
    order = FOLDER / "order.json"
    order.write_text(json.dumps({"pairs": pairs, "models": {name: RECIPES[name]}}))
    script = ROOT / "tests/quality/comet_reference.py"
    subprocess.run([REFERENCE_PYTHON, script, order], check=True, capture_output=True)
    return json.loads((FOLDER / "results.json").read_bytes())[name]


def imported(pairs, name, int8):
    """The scores, and the seconds that they took."""
    with tempfile.TemporaryDirectory() as folder:
        convert(FOLDER / name, Path(folder), no_progress, int8)
        runner = CometRunner(Path(folder))
        began = time.perf_counter()
        scores = [score for batch in runner.estimate(pairs) for score, _, _ in batch]
        return scores, time.perf_counter() - began


def built_in(pairs):
    with pytest.MonkeyPatch.context() as patch, Aligner() as aligner:
        patch.setenv("DRAGOMAN_MODELS", str(MODELS))
        list(assess([(Text("Load it."), Text("Laden."))], aligner))
        began = time.perf_counter()
        list(assess([(Text(source), Text(target)) for source, target in pairs], aligner))
        return time.perf_counter() - began


def measure() -> Iterator[Figure]:
    pairs = [(row["src"], row["ref"]) for row in shared_rows("ntrex/en-de.dev")[:PAIRS]]
    for name in "referenceless", "kiwi":
        theirs = reference(pairs, name)
        exact, _ = imported(pairs, name, int8=False)
        gap = max(abs(one - other) for one, other in zip(exact, theirs["scores"], strict=True))
        yield Figure(f"COMET {name}, float32: largest difference from unbabel-comet", gap, at_most=0.001)
        scores, seconds = imported(pairs, name, int8=True)
        agreement = statistics.correlation(scores, theirs["scores"])
        yield Figure(f"COMET {name}, as installed in 8 bits: Pearson with it", agreement)
        yield Figure(f"COMET {name}, as installed: times as fast", theirs["seconds"] / seconds, "x", at_least=2)
    ratio = reference(pairs, "large")["seconds"] / built_in(pairs)
    yield Figure("Built-in risk model: times as fast as unbabel-comet on XLM-R large", ratio, "x", at_least=15)


if __name__ == "__main__":
    show(measure())
