"""Guessing what may be wrong in a translation. This only chooses what the NMT model is asked, and most guesses fail.

Where one of the texts is English, that is the one that is reworded, as the lexicon knows most about it.
Negations are taken out of both.
"""

import math
from collections.abc import Iterator
from itertools import groupby, product

import numpy as np

from dragoman.quality.meaning.evidence import SURPRISING, PairEvidence, SideEvidence
from dragoman.quality.meaning.exchanges import exchanges
from dragoman.quality.meaning.lexicon import AUXILIARIES, LONGEST_PHRASE, confusable_with, negations_in
from dragoman.quality.meaning.rewording import Guess, Rewording, replaced, without
from dragoman.text.frequencies import RAREST_LISTED, word_frequencies
from dragoman.text.stretches import overlaps
from dragoman.text.words import has_letters
from dragoman_models.languages import base_language

# Log-odds, which about half of all right translations reach with some word.
_MISSING_FROM, _INVENTED_FROM = -5.0, -3.5
_REACHES = (1.5, 3.5)  # by how much a neighbour's log-odds may be lower, in a narrow run and in a wide one
_WEAKLY_LINKED = 0.7
_RAREST_NEGATOR = 10.5


def guesses(evidence: PairEvidence, languages: tuple[str, str]) -> list[Rewording]:
    """Return the guesses that are worth asking the model about."""
    source_language, target_language = map(base_language, languages)
    is_into_english = target_language == "en" and source_language != "en"
    side, language = (evidence.target, "en") if is_into_english else (evidence.source, source_language)
    found = [*_unmatched(evidence.source, Guess.OMITTED, _MISSING_FROM)]
    found += _without_negations(evidence.source, source_language)
    found += _without_negations(evidence.target, target_language)
    if language == "en":
        found += _with_negations(evidence, side)
    if evidence.surprise.max() >= SURPRISING:
        found += _unmatched(evidence.target, Guess.ADDED, _INVENTED_FROM)
        found += [*_confusions(evidence, side, language), *exchanges(evidence, side)]
    return found


def _unmatched(side: SideEvidence, guess: Guess, least: float) -> Iterator[Rewording]:
    """Take out a narrow and a wide run around the word that is likeliest to have no counterpart."""
    runs, worst = [], int(side.unmatched.argmax())
    # Any short rest of a target is likelier than the whole.
    longest = len(side.words) - 1 if side.is_source else 0.6 * len(side.words)
    for reach in _REACHES if side.unmatched[worst] >= least else ():
        is_near = side.unmatched >= side.unmatched[worst] - reach
        run = next(run for _, group in groupby(range(len(is_near)), is_near.item) if worst in (run := [*group]))
        # Numbers are left to the rule checks.
        if run not in runs and len(run) <= longest and has_letters(side.wording(run)):
            runs.append(run)
            yield Rewording(guess, side, run, without(side, run))


def _confusions(evidence: PairEvidence, side: SideEvidence, language: str) -> Iterator[Rewording]:
    """Put another word of the lexicon for each one whose translation is a surprise, or cannot be found."""
    for first, count in product(range(len(side.words)), range(1, LONGEST_PHRASE + 1)):
        words = range(first, first + count)
        if words.stop > len(side.words) or not (others := confusable_with(side.wording(words), language)):
            continue
        is_lost = side.features["linked"][words].min() < _WEAKLY_LINKED or side.unmatched[words].max() > _MISSING_FROM
        if evidence.surprise_at(side, words)[0] >= SURPRISING or (side.is_source and is_lost):
            for other, relation in others.items():
                rarer = max(_commonness(side.wording(words), language) - _commonness(other, language), 0)
                yield Rewording(Guess.CONFUSED, side, words, replaced(side, words, other), other, relation, rarer=rarer)


def _commonness(phrase: str, language: str) -> float:
    return math.log10(word_frequencies(language).get(phrase.casefold().split()[0], RAREST_LISTED))


def _without_negations(side: SideEvidence, language: str) -> Iterator[Rewording]:
    """Take out each negation of a text."""
    for start, end, rest in negations_in(side.text, language):
        words = [at for at, word in enumerate(side.words) if overlaps(word, (start, end))]
        if 0 < len(words) < len(side.words):
            first, last = side.span(words)
            rest = side.text[first:start] + rest + side.text[end:last]
            yield Rewording(Guess.NEGATION, side, words, replaced(side, words, rest) if rest else without(side, words))


def _with_negations(evidence: PairEvidence, english: SideEvidence) -> Iterator[Rewording]:
    """Put a negation into the English text where the other has a short word too many. That needs no list of them."""
    words = [word.text.lower() for word in english.words]
    other = evidence.target if english.is_source else evidence.source
    may_negate = other.rarity < _RAREST_NEGATOR
    if english.is_source:
        may_negate &= evidence.surprise >= SURPRISING
    odds = np.where(may_negate, other.unmatched, -np.inf)
    if odds.max() < (_INVENTED_FROM if english.is_source else _MISSING_FROM):
        return
    negator = int(odds.argmax())
    neighbours = other.links[max(negator - 1, 0) : negator + 3].argmax(axis=1)
    after_verbs = [at + 1 for at, word in enumerate(words[:-1]) if word in AUXILIARIES and words[at + 1] != "not"]
    places = dict.fromkeys(sorted(after_verbs, key=lambda at: abs(neighbours - at).min())[:2], "not") or {0: "do not"}
    for at, negation in ({int(neighbours[-2:][0]): "not"} | places).items():
        word = english.words[at].text if at else words[0]
        yield Rewording(Guess.NEGATION, english, [at], replaced(english, [at], f"{negation} {word}"), negation)
