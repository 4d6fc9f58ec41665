"""Guessing which two phrases have changed places, so that the wrong one does something to the other."""

import re
from collections.abc import Iterator, Sequence
from itertools import combinations

from dragoman.quality.meaning.evidence import SURPRISING, PairEvidence, SideEvidence
from dragoman.quality.meaning.lexicon import AUXILIARIES, DETERMINERS, GRAMMAR_WORDS, LONGEST_PHRASE
from dragoman.quality.meaning.rewording import Guess, Rewording, capitalised
from dragoman.text.stretches import spliced

_COMMON = 6.5  # the rarity below which a word is likely to be an article, a preposition or the like
_MUCH_ALIKE = 0.5
_FARTHEST = 10  # words
_MOST_PAIRS = 2
_PARTICIPLE = re.compile(r"[a-z]{2,}[^e]ed")
_BEFORE_VERBS = AUXILIARIES | {"be", "been", "not"}


def exchanges(evidence: PairEvidence, side: SideEvidence) -> Iterator[Rewording]:
    """Exchange the likeliest pairs, as single words and as phrases. Such words are alike, and come as a surprise."""
    words = [word.text.lower() for word in side.words]
    is_full = [
        word[0].isdigit() or (word not in GRAMMAR_WORDS and rarity > _COMMON)
        for word, rarity in zip(words, side.rarity, strict=True)
    ]
    starts = [at for at in range(len(words)) if is_full[at] and _begins_phrase(words, is_full, at)]
    # The article before a noun is often the first sign of it.
    places = {at: evidence.surprise_at(side, [at])[1] for at in starts}
    surprises = {at: evidence.surprise[max(place - 1, 0) : place + 1].max() for at, place in places.items()}
    ranked = []
    for one, other in combinations(starts, 2):
        surprise, alike = max(surprises[one], surprises[other]), side.alike[one, other]
        is_crossed = side.links[one].argmax() > side.links[other].argmax()
        # The alignment takes words that are much alike to be in order, whether they are or not.
        may_have_moved = alike > (0 if is_crossed else _MUCH_ALIKE) and words[one].isalpha() == words[other].isalpha()
        if surprise >= SURPRISING and may_have_moved and 1 < other - one <= _FARTHEST:
            ranked.append((min(surprise, 8) / 8 + is_crossed + 3 * alike, one, other))
    for _, one, other in sorted(ranked, reverse=True)[:_MOST_PAIRS]:
        alone = range(one, one + 1), range(other, other + 1)
        for first, second in dict.fromkeys([alone, (_phrase(side, is_full, one), _phrase(side, is_full, other))]):
            early, late = side.wording(first), side.wording(second)
            if first.stop < second.start and early.lower() != late.lower():
                if not one:
                    early, late = early[:1].lower() + early[1:], capitalised(late)
                reworded = spliced(side.text, [(*side.span(first), late), (*side.span(second), early)])
                yield Rewording(Guess.EXCHANGED, side, first, reworded, others=second)


def _begins_phrase(words: Sequence[str], is_full: Sequence[bool], at: int) -> bool:
    """Tell whether a full word may begin a noun phrase. A verb follows an auxiliary, or stands before an article."""
    if words[at][0].isdigit():
        return True
    # A participle with no noun after it, as in "have it replaced by".
    if _PARTICIPLE.fullmatch(words[at]) and not any(is_full[at + 1 : at + 2]) and words[at - 1] not in DETERMINERS:
        return False
    follows = at > 0 and (is_full[at - 1] or words[at - 1] in _BEFORE_VERBS)
    return not follows and DETERMINERS.isdisjoint(words[at + 1 : at + 2])


def _phrase(side: SideEvidence, is_full: Sequence[bool], start: int) -> range:
    """Return the full words from here on, but for a last one that has an object and so is a verb."""
    words, end = side.words, start + 1
    while end < min(len(words), start + LONGEST_PHRASE) and is_full[end]:
        is_verb = end + 1 < len(words) and words[end + 1].text.lower() in DETERMINERS
        if is_verb or side.text[words[end - 1].end : words[end].start] not in (" ", "-"):
            break
        end += 1
    return range(start, end)
