"""The weights by which evidence is added up. training/meaning.py fits them."""

import json
from collections.abc import Mapping
from functools import cache
from pathlib import Path

import numpy as np

from dragoman.alignment.links import Floats

PATH = Path(__file__).with_name("weights.json")
BIAS = "bias"

Features = Mapping[str, "float | Floats"]


@cache
def weights() -> dict[str, dict[str, float]]:
    """Return the weights of each logistic model, by the names of its features."""
    return dict(json.loads(PATH.read_text(encoding="utf-8")))


def logit(model: str, features: Features) -> Floats:
    """Return a model's log-odds. Features that are arrays give an array."""
    known = weights()[model]
    return np.asarray(known[BIAS] + sum(known[name] * value for name, value in features.items()))
