"""The concordance that people ask for, which also finds a phrase's words in other forms."""

from functools import partial
from typing import TYPE_CHECKING

from dragoman.glossary.word_forms import forms_of

if TYPE_CHECKING:
    from dragoman.memory.concordance import ConcordanceHit
    from dragoman.memory.search import Memories

_OPENING, _CLOSING = '"“„«', '"”“»'


def find_phrase(memories: "Memories", phrase: str, *, in_target: bool, limit: int) -> "list[ConcordanceHit]":
    """Return the entries with the phrase as it was typed, and then those with other forms, unless it is in quotes."""
    phrase = phrase.strip()
    if len(phrase) > 2 and phrase[0] in _OPENING and phrase[-1] in _CLOSING:
        return memories.concordance(phrase[1:-1], in_target=in_target, limit=limit)
    forms = partial(forms_of, language=memories.languages[in_target])
    return memories.concordance(phrase, in_target=in_target, limit=limit, forms_of=forms)
