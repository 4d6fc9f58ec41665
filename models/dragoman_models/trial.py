"""The trial translation that ends an install. A wrong vocabulary or badly tied weights load well and write nonsense."""

import tomllib
from collections.abc import Callable
from pathlib import Path

from dragoman_models.installed import InstalledModel
from dragoman_models.languages import same_language

# The model, a sentence, its language and the language wanted; it returns the translation.
Trial = Callable[[InstalledModel, str, str, str], str]

_NUMBER = "25"
_LEAST_LIKENESS = 55  # out of 100. Unrelated sentences of one language score about 40.


def nonsense(model: InstalledModel, trial: Trial) -> str:
    """What is wrong with the model's translation of a known sentence, if anything."""
    from rapidfuzz.fuzz import ratio

    sentences = tomllib.loads(Path(__file__).with_name("trial.toml").read_text(encoding="utf-8"))

    def choose(offered: tuple[str, ...], besides: str = "") -> tuple[str, str]:
        others = [tag for tag in offered or sentences if not (besides and same_language(tag, besides))]
        known = ((tag, text) for language, text in sentences.items() for tag in others if same_language(tag, language))
        return next(known, ((others or offered)[0], ""))

    source, sentence = choose(model.sources)
    target, expected = choose(model.targets, besides=source)
    if not sentence:
        # Without a sentence in its language, a model can still show that it carries a name and a number over.
        sentence = expected = f"Maria: {_NUMBER}."
    written = trial(model, sentence, source, target)
    if expected:
        likeness = ratio(written, expected)
        sound = likeness >= _LEAST_LIKENESS and likeness >= ratio(written, sentence)
    else:
        sound = written != sentence and len(sentence) / 5 < len(written) < len(sentence) * 3
    return "" if sound else f'it translated "{sentence}" as "{" ".join(written.split())[:80]}"'
