"""Which phrases are terms: those that recur, stand on their own, and are rare in general text."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations
from math import log2, log10
from typing import NamedTuple

from dragoman.glossary.extraction.corpus import Corpus
from dragoman.glossary.extraction.forms import dictionary_form
from dragoman.glossary.extraction.phrases import MOST_WORDS, Key, PhraseUse, phrases_in
from dragoman.glossary.extraction.vocabulary import Lexicon, WordKind
from dragoman.glossary.extraction.words import TaggedWord, words_of
from dragoman.text.spans import Span
from dragoman_messages.message import Message
from dragoman_messages.progress import Progress

# Keyness is by how many powers of ten a word is more frequent than in general text.
_LEAST_KEYNESS, _MOST_KEYNESS = 0.7, 3.0
# In a short text every word is frequent.
_SHORTEST_TEXT = 2500
_PHRASE_BONUS = 1.75
_REPEATED_SEGMENT = 0.2  # what a use weighs in a footer, say, after the first
_FORMS_SEEN = 200


class PhrasePlace(NamedTuple):
    segment: int
    span: Span
    is_alone: bool  # it is not part of a longer phrase there
    is_head: bool  # it is the main noun of any such phrase


class RankedPhrase(NamedTuple):
    text: str
    words: int
    score: float
    uses: int
    places: list[PhrasePlace]  # without those inside a longer term


def ranked_phrases(corpus: Corpus, least_count: int, progress: Progress) -> Iterator[RankedPhrase]:
    """Yield the phrases that may be terms, the likeliest first."""
    vocabulary = Lexicon(corpus.source_language, (segment.source for segment in corpus.segments))
    texts: list[list[TaggedWord]] = []
    firsts: dict[str, int] = {}
    for number, segment in enumerate(corpus.segments):
        if number % 500 == 0:
            progress(Message("glossary.counting-words"), number, len(corpus.segments))
        first = firsts.setdefault(segment.source, number)
        texts.append(texts[first] if first < number else words_of(segment.source, vocabulary))
    phrases = phrases_in(texts, vocabulary)
    for score, uses, free in sorted(_Scorer(texts, set(firsts.values()), phrases, vocabulary).terms(least_count)):
        text = dictionary_form((texts[use.segment][use.first : use.after] for use in free[:_FORMS_SEEN]), vocabulary)
        places = [PhrasePlace(use.segment, _span(texts[use.segment], use), use.is_whole, use.has_head) for use in free]
        yield RankedPhrase(text, free[0].after - free[0].first, -score, len(uses), places)


class _Scorer:
    def __init__(
        self,
        texts: Sequence[Sequence[TaggedWord]],
        distinct: set[int],
        phrases: dict[Key, list[PhraseUse]],
        vocabulary: Lexicon,
    ) -> None:
        self._texts, self._distinct, self._phrases, self._vocabulary = texts, distinct, phrases, vocabulary
        self._size = max(sum(map(len, texts)), _SHORTEST_TEXT)
        self._counts: dict[str, int] = defaultdict(int)
        for words in texts:
            for word in words:
                self._counts[word.entry.key] += 1

    def terms(self, least_count: int) -> Iterator[tuple[float, list[PhraseUse], list[PhraseUse]]]:
        """Yield each term's negated score, its uses, and those of them that are not inside a longer term."""
        taken: set[tuple[int, int, int]] = set()  # every stretch inside a term, by segment, first word and end
        recurring = [key for key, uses in self._phrases.items() if len(uses) >= least_count]
        for key in sorted(recurring, key=len, reverse=True):
            uses = self._phrases[key]
            free = [use for use in uses if use[:3] not in taken]
            if any(use.has_head for use in free) and (score := self._score(key, uses, free, least_count)):
                yield -score, uses, free
                for use in free if len(key) > 1 else ():
                    taken.update((use.segment, *ends) for ends in combinations(range(use.first, use.after + 1), 2))

    def _score(self, key: Key, uses: list[PhraseUse], free: list[PhraseUse], least_count: int) -> float:
        words = self._texts[free[0].segment][free[0].first : free[0].after]
        keyness = [self._keyness(word) for word in words if word.entry.kind is not WordKind.LINK]
        weight = sum(_weight(use) * (1 if use.segment in self._distinct else _REPEATED_SEGMENT) for use in free)
        if len(key) == 1:
            is_term = keyness[0] > _LEAST_KEYNESS and len(words[0].text) > 1
            # A word that many terms are made of is a term itself.
            weight += (len(uses) - len(free)) / 10
            generality = 0.7 if key[0] in self._vocabulary.general else 1
            return _worth(weight, keyness[0]) * generality if is_term else 0
        if len(free) < least_count or len(set(key)) < len(key):
            return 0
        # How often the phrase's rarer part is found in it: "new" goes with any noun.
        cohesion = len(uses) / min(self._count(key[1:]), self._count(key[:-1]))
        is_loose = self._vocabulary.language == "en" and len(words) > len(key)
        if max(keyness) < _LEAST_KEYNESS and cohesion < 0.5:
            return 0
        if (is_loose or len(key) == MOST_WORDS) and (cohesion < 0.5 or len(uses) <= least_count):
            return 0
        worth = _worth(weight, (max(keyness) + sum(keyness) / len(keyness)) / 2) * min(cohesion, 1) ** 0.2
        return float(worth * (1 if is_loose else _PHRASE_BONUS) * 0.85 ** (len(key) - 2))

    def _count(self, key: Key) -> int:
        return self._counts[key[0]] if len(key) == 1 else max(len(self._phrases.get(key, ())), 1)

    def _keyness(self, word: TaggedWord) -> float:
        keyness = log10(self._counts[word.entry.key] / self._size / word.entry.frequency)
        return min(max(keyness, 0), _MOST_KEYNESS)


def _weight(use: PhraseUse) -> float:
    if use.is_whole:
        return 1
    return 0.6 if use.has_head else 0.15


def _worth(weight: float, keyness: float) -> float:
    return log2(1 + weight**2 / 2) * (keyness + 0.7)


def _span(words: Sequence[TaggedWord], use: PhraseUse) -> Span:
    return Span(words[use.first].start, words[use.after - 1].end)
