"""The trial translation that ends an install. A wrong vocabulary or badly tied weights load well and write nonsense."""

import re
import tomllib
from collections.abc import Callable
from functools import cache
from pathlib import Path

from dragoman_messages.message import Message
from dragoman_models.installed import InstalledModel
from dragoman_models.languages import base_language, same_language

# The model, a sentence, its language and the language wanted; it returns the translation.
Trial = Callable[[InstalledModel, str, str, str], str]

_NUMBER = "25"
_LEAST_LIKENESS = 55  # out of 100. Unrelated sentences of one language score about 40.
# In Chinese, Japanese and Korean, two sound wordings may share little more than the words for small and house.
_SMALL_HOUSE = {"ja": "小.*家", "ko": "작.*집", "zh": "小.*[房屋]"}


def trial_languages(model: InstalledModel) -> tuple[str, str]:
    """Choose a source and another target language of the model's, of those that have a trial sentence if any do."""

    def choose(offered: tuple[str, ...], besides: str = "") -> str:
        others = [tag for tag in offered or _sentences() if not (besides and same_language(tag, besides))]
        known = (tag for language in _sentences() for tag in others if same_language(tag, language))
        return next(known, (others or offered)[0])

    source = choose(model.sources)
    return source, choose(model.targets, besides=source)


def trial_fault(model: InstalledModel, trial: Trial) -> Message | None:
    """Return what is wrong with the model's translation of a known sentence, if anything."""
    from rapidfuzz.fuzz import ratio

    source, target = trial_languages(model)
    sentence, expected = _sentence_in(source), _sentence_in(target)
    if not sentence:
        # Without a sentence in its language, a model can still show that it carries a name and a number over.
        sentence = expected = f"Maria: {_NUMBER}."
    written = trial(model, sentence, source, target)
    if expected:
        likeness = ratio(written, expected)
        pattern = _SMALL_HOUSE.get(base_language(target))
        has_the_words = bool(pattern and re.search(pattern, written)) and len(written) < 2 * len(expected)
        sound = (likeness >= _LEAST_LIKENESS or has_the_words) and likeness >= ratio(written, sentence)
    else:
        sound = written != sentence and len(sentence) / 5 < len(written) < len(sentence) * 3
    if sound:
        return None
    return Message("models.trial-fault", sentence=sentence, written=" ".join(written.split())[:80])


def _sentence_in(tag: str) -> str:
    return next((text for language, text in _sentences().items() if same_language(tag, language)), "")


@cache
def _sentences() -> dict[str, str]:
    return tomllib.loads(Path(__file__).with_name("trial.toml").read_text(encoding="utf-8"))
