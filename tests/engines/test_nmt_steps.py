"""Stepping rests on how CTranslate2 treats its first free token, which a new version of it might change."""

import json
from concurrent.futures import ThreadPoolExecutor

import ctranslate2
import pytest

from dragoman_engines.nmt.steps import StepDecoder
from dragoman_models.tokenising import Tokeniser
from tests.models.test_conversion import converted, references

__all__ = ["references"]


@pytest.mark.parametrize("name", ["marian", "marian-unshared", "m2m100", "t5"])
def test_each_step_has_the_odds_that_transformers_gives(references, tmp_path, name):
    expected = json.loads((references / name / "expected.json").read_text())
    tokeniser = Tokeniser(converted(references / name, tmp_path))
    translator = ctranslate2.Translator(str(tmp_path), compute_type="float32", intra_threads=1)
    source = tuple(tokeniser.source(expected["source"], "en", "de"))
    target = (*tokeniser.prefix("de"), *tokeniser.pieces(expected["target"]), "</s>")
    wanted = pytest.approx(expected["scores"][1:], abs=2e-3)
    with ThreadPoolExecutor(1) as threads:
        # Forwards, the odds of the forced token's rivals are known; backwards, they are not.
        for order in (range(1, len(target)), range(len(target) - 1, 0, -1)):
            steps, found = StepDecoder(lambda: translator, tokeniser, threads, blurs=name == "t5"), {}
            for at in order:
                steps.odds(source, target[:at])
                list(steps.catch_up(source, target[:at]))
                found[at] = steps.odds(source, target[:at])[tokeniser.number_of(target[at])]
            steps.rest()
            assert [found[at] for at in sorted(found)] == wanted
