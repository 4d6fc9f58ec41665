"""Risk in the languages that only LaBSE knows, beside the built-in model, which Dragoman does not use for them.

The texts are up to 60 of Django's messages of six words or more in each language, by its volunteer translators (BSD).
Each also has its last third cut off, and is exchanged for another message. Nothing was fitted on these languages.
"""

import io
import os
import subprocess
import sys
import zipfile
from collections.abc import Iterator

import numpy as np
from babel.messages.pofile import read_po

from benchmarks.figures import Figure, show
from benchmarks.flags import risks
from benchmarks.risk import area_under_curve
from dragoman.alignment.aligner import Aligner
from dragoman.quality.calibration import DRAFT_THRESHOLD, TRANSLATOR_THRESHOLD_WITH_LABSE
from dragoman_models.catalogue import LABSE
from dragoman_models.installing import ensure
from tests.support import CACHE, MODELS

LANGUAGES = "af az be bn cy eo eu ga is kk km ml sw ta te".split()
VERSION = "5.2.20"


def messages(language):
    if not (wheel := CACHE / f"django-{VERSION}-py3-none-any.whl").exists():
        subprocess.run([sys.executable, "-m", "pip", "download", "-q", "--no-deps", f"django=={VERSION}", "-d", CACHE])
    with zipfile.ZipFile(wheel) as files:
        names = [name for name in files.namelist() if f"/locale/{language}/" in name and name.endswith(".po")]
        pairs = [(it.id, it.string) for name in names for it in read_po(io.BytesIO(files.read(name)))]
    return [(one, other) for one, other in pairs if isinstance(one, str) and len(one.split()) > 5 and other][:60]


def measure() -> Iterator[Figure]:
    os.environ.setdefault("DRAGOMAN_MODELS", str(MODELS))
    sets = [messages(language) for language in LANGUAGES]
    right = [pair for pairs in sets for pair in pairs]
    faulty = {
        "cut short": [(source, target[: len(target) * 2 // 3].rsplit(maxsplit=1)[0]) for source, target in right],
        "exchanged": [(pair[0], pairs[at - len(pairs) // 2][1]) for pairs in sets for at, pair in enumerate(pairs)],
    }
    for name, model in ("LaBSE", ensure(LABSE)), ("Built-in", None):
        with Aligner(similarity=model) as aligner:
            found = {kind: risks(pairs, aligner) for kind, pairs in {"right": right, **faulty}.items()}
        for kind, values in found.items():
            for threshold, whose in (DRAFT_THRESHOLD, "drafts"), (TRANSLATOR_THRESHOLD_WITH_LABSE, "a person's"):
                share = 100 * (values >= threshold).mean()
                yield Figure(f"{name}: {len(values)} {kind}, flagged as {whose}", share, "%")
            if kind in faulty:
                labels = [False] * len(right) + [True] * len(values)
                yield Figure("  AUROC", area_under_curve(np.r_[found["right"], values], labels))


if __name__ == "__main__":
    show(measure())
