"""Which language a text is in."""

from collections.abc import Iterable
from functools import cache
from typing import Any, NamedTuple

_ENOUGH_CHARACTERS = 6000


class Guess(NamedTuple):
    language: str
    confidence: float


def rank_languages(plain: str) -> list[Guess]:
    """The likeliest first."""
    return [Guess(code, float(share)) for code, share in _identifier().rank(plain)]


def sample_of(texts: Iterable[str]) -> str:
    """Enough running text to tell a document's language, taken evenly from all of it."""
    distinct = list(dict.fromkeys(texts))
    step = max(1, sum(min(len(text), 300) for text in distinct) // _ENOUGH_CHARACTERS)
    limit = 300 if step > 1 else _ENOUGH_CHARACTERS
    return " ".join(text[:limit] for text in distinct[::step])


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    identifier = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    # The dialects and creoles with longer codes would claim short texts in their big neighbours.
    identifier.set_languages([code for code in identifier.labels if len(code) == 2])
    return identifier
