"""How well a verdict agrees with professional raters, with t5-base installed, which reads only English to German.

The verdicts are those of `check`. benchmarks/risk.py has the risk model alone. WMT22 and a seeded sample of Google's
TED talks: Spearman with MQM. The talks are flagged as a machine's drafts. A marked span is right if it overlaps one of
the raters' in the target; recall is of their major errors there. Critical errors and hallucinations: area under the ROC
curve. MLQE-PE: Pearson with the z-scores. The weights in the risk were chosen with these sets in view.
"""

import os
import tempfile
from collections.abc import Iterator
from statistics import mean
from unittest.mock import patch

import numpy as np

from benchmarks.figures import Figure, show
from benchmarks.flags import sample
from benchmarks.risk import area_under_curve, pearson, ranks
from dragoman.operations.context import JobContext
from dragoman.operations.files import Checking, check_pairs
from dragoman.quality.calibration import DRAFT_THRESHOLD
from dragoman_engines.trial import trial_translation
from dragoman_models.installing import ensure, ensure_encoder
from tests.support import MODELS, T5_BASE, shared_rows

RISK_MODEL_ALONE = {"en-de": 0.418, "en-zh": 0.385, "ro-en": 0.836, "et-en": 0.716, "ru-en": 0.633}


def judged(rows, pair="en-de"):
    """The risks, and the target spans that the two models mark."""
    checked = check_pairs(JobContext(), [(row["src"], row["mt"]) for row in rows], tuple(pair.split("-")), Checking())
    by_models = ([it for it in each.draft.findings if it.check in ("meaning", "risk")] for each in checked)
    spans = [[finding.target_span for finding in findings if finding.target_span] for findings in by_models]
    return np.array([each.draft.risk or 0 for each in checked]), spans


def spearman(risks, rows):
    return pearson(ranks(risks), ranks([-row["score"] for row in rows]))


def overlaps(span, others):
    return any(span[0] < end and start < span[1] for start, end in others)


def raters_spans(row, severity=None):
    spans = (span for span in row["spans"] if span["start"] is not None and severity in (None, span["severity"]))
    return [(span["start"], span["end"]) for span in spans]


def measure() -> Iterator[Figure]:
    os.environ |= {"DRAGOMAN_MODELS": str(MODELS), "DRAGOMAN_HOME": tempfile.mkdtemp()}
    ensure_encoder()
    ensure(T5_BASE, trial_translation)
    rows = shared_rows("wmt22-qe/en-de.dev")
    yield Figure("WMT22 MQM, Spearman", spearman(judged(rows)[0], rows), at_least=0.5)
    rows = sample("google-mqm/ted.en-de.train", 500)
    with patch("dragoman.quality.calibration.TRANSLATOR_THRESHOLD", DRAFT_THRESHOLD):
        risks, spans = judged(rows)
    yield Figure("TED MQM, Spearman", spearman(risks, rows))
    right = [overlaps(span, raters_spans(row)) for row, own in zip(rows, spans, strict=True) for span in own]
    found = [overlaps(span, own) for row, own in zip(rows, spans, strict=True) for span in raters_spans(row, "major")]
    yield Figure(f"  precision of {len(right)} spans", 100 * mean(right), "%")
    yield Figure(f"  recall of {len(found)} major errors", 100 * mean(found), "%")
    rows = shared_rows("wmt21-critical/en-de.dev")
    critical = [row["critical"] for row in rows]
    yield Figure("Critical errors, AUROC", area_under_curve(judged(rows)[0], critical), at_least=0.8)
    for pair, alone in RISK_MODEL_ALONE.items():
        rows = shared_rows(f"mlqe-pe/{pair}.dev")
        found = pearson(judged(rows, pair)[0], [-row["score"] for row in rows])
        yield Figure(f"MLQE-PE {pair}, Pearson", found, at_least=alone)
    rows = shared_rows("hallucinations/de-en.dev")
    found = area_under_curve(judged(rows, "de-en")[0], [row["hallucination"] for row in rows])
    yield Figure("Hallucinations, AUROC", found, at_least=0.935)


if __name__ == "__main__":
    show(measure())
