"""How often words occur in general text."""

from collections.abc import Mapping

from dragoman_models.languages import base_language

_CODES = {"bs": "sh", "hr": "sh", "nn": "nb", "no": "nb", "sr": "sh"}
RAREST_LISTED = 1e-6


def word_frequencies(language: str) -> Mapping[str, float]:
    """Return each case-folded word's share of general text. It is empty for a language that wordfreq lacks."""
    import wordfreq

    code = _CODES.get(base_language(language), base_language(language))
    return wordfreq.get_frequency_dict(code, "small") if code in wordfreq.available_languages("small") else {}
