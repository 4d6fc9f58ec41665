"""Comparing drafts: how far they agree, and whether an example, a term or a forced beginning has spoilt one.

A model that has passed its probe may still stop early after any of these. Making the plain draft of every sentence as
well would double the work, so it is made only where the steered one gives cause.
"""

from collections import Counter
from dataclasses import replace

import regex

from dragoman.pipeline.drafts.attempts import Attempt, Translator
from dragoman.pipeline.rounds import Work
from dragoman.quality.comparison import Side
from dragoman.quality.completeness import size_of
from dragoman.text.tagged import Text
from dragoman_engines.contract import SentencePair

# Shares of the expected length, between which a draft gives no cause for a second look.
_USUAL = 0.85, 1.5
# Shares of the plain draft's length, between which another wording may say the same.
_SHORTEST, _LONGEST = 0.83, 1.45
_ALLOWANCE = 12  # letters that are added to both lengths, as those of short texts vary far more
_CLAUSE_END = regex.compile(r"[,;:،؛]\s|[，；：、]|\s[-–—]\s|—")
_ENDS_A_SENTENCE = regex.compile(r"[\p{Sentence_Terminal}:：…][\s\p{Pe}\p{Pf}\p{Pi}\"']*$")


def priming_failed(
    translator: Translator, source: str, draft: Attempt, match: SentencePair | None = None
) -> Work[bool]:
    """Tell whether a primed draft is empty, cut short or padded. One plain beam is enough to compare it with."""
    if not is_suspect(translator, source, draft, match):
        return False
    if not draft.text:
        return True
    (plain,) = yield from translator.attempt(source, replace(translator.template, source=source, beam=1))
    return is_cut_or_padded(source, draft, plain, match)


def is_suspect(translator: Translator, source: str, draft: Attempt, match: SentencePair | None = None) -> bool:
    """Tell whether a draft is worth comparing with the plain one. A match shows how long the client's wording is."""
    if not translator.is_reliable_unprimed:
        return False
    if draft.is_useless:
        return True
    share = _size(draft.text) / _expected_size(source, match)
    pattern = match.target if match else source
    lacks_a_clause = share < 1 and len(_CLAUSE_END.findall(draft.text)) < len(_CLAUSE_END.findall(pattern))
    return not _USUAL[0] <= share <= _USUAL[1] or lacks_a_clause or _breaks_off(draft.text, pattern)


def is_cut_short(text: str, plain: str, spared: float = 0) -> bool:
    """Tell whether a text lacks part of what the plain draft says. `spared` letters may rightly be missing."""
    size, whole = _size(text), _size(plain)
    return size + spared < _SHORTEST * whole or (size < whole and _breaks_off(text, plain))


def is_cut_or_padded(source: str, draft: Attempt, plain: Attempt, match: SentencePair | None = None) -> bool:
    """Tell whether a draft is useless, cut short or padded, beside a plain draft that is none of these."""
    if draft.is_useless or plain.is_useless:
        return draft.is_useless > plain.is_useless
    size, own, expected = _size(draft.text), _size(plain.text), _expected_size(source, match)
    if size > own:
        return size > _LONGEST * own and size > _USUAL[1] * expected
    # It is rightly shorter where the client words things more briefly, or the plain draft is padded.
    is_as_brief = match and size >= _USUAL[0] * expected and not _breaks_off(draft.text, match.target)
    return is_cut_short(draft.text, plain.text) and not is_as_brief and own <= _USUAL[1] * _size(source)


def is_worse(source: str, draft: Attempt, plain: Attempt) -> bool:
    """Tell whether a primed draft has more faults than the plain one, or as many and a suspect length."""
    return draft.badness > plain.badness or (draft.badness == plain.badness and is_cut_or_padded(source, draft, plain))


def character_grams(text: str) -> Counter[str]:
    """Count a text's runs of four characters. Every candidate meets every other, so each is counted just once."""
    return Counter(text[at : at + 4] for at in range(len(text)))


def agreement(candidate: Counter[str], other: Counter[str]) -> float:
    """Return how far two texts agree, from 0 to 1. Recall outweighs precision, so that an omission does not pay."""
    return 5 * (candidate & other).total() / (4 * other.total() + candidate.total() or 1)


def _breaks_off(text: str, pattern: str) -> bool:
    return bool(_ENDS_A_SENTENCE.search(pattern)) and not _ENDS_A_SENTENCE.search(text)


def _expected_size(source: str, match: SentencePair | None) -> float:
    return _size(source) * (_size(match.target) / _size(match.source) if match else 1)


def _size(plain: str) -> float:
    return size_of(Side(Text(plain), "")) + _ALLOWANCE
