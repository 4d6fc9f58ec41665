"""How phrases were translated. A few segments of each are aligned, and the rest are searched for what that found."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import dropwhile, islice
from typing import NamedTuple

from dragoman.alignment.aligner import Aligner
from dragoman.alignment.counterparts import Counterpart, target_span
from dragoman.glossary.compounds import compound_parts, has_compounds
from dragoman.glossary.extraction.corpus import Corpus, Segment
from dragoman.glossary.extraction.forms import dictionary_form
from dragoman.glossary.extraction.phrases import Key, key_of
from dragoman.glossary.extraction.ranking import Phrase, Place
from dragoman.glossary.extraction.vocabulary import CONTENT, Kind, Vocabulary
from dragoman.glossary.extraction.words import Word, words_of
from dragoman.text.spans import Span
from dragoman_models.progress import Progress

_PART_OF_A_PHRASE = 0.3  # what a use weighs where the term is part of a longer phrase
_LEAST_CONFIDENCE = 0.3
_FAITHFULNESS = 0.3


class Example(NamedTuple):
    segment: Segment
    source_span: Span
    target_span: Span | None = None

    def record(self) -> dict[str, object]:
        return {"source": self.segment.source, "target": self.segment.target}


class Translation(NamedTuple):
    text: str
    uses: int
    examples: list[Example]
    confidence: float  # that of its best alignment, from 0 to 1

    @property
    def segment_ids(self) -> list[int]:
        return sorted({example.segment.id for example in self.examples})


class _Rendering(NamedTuple):
    key: Key
    words: Sequence[Word]

    @property
    def span(self) -> Span:
        return Span(self.words[0].start, self.words[-1].end)


def translations_of(
    phrases: Sequence[Phrase], corpus: Corpus, aligner: Aligner, rounds: Sequence[int], progress: Progress
) -> list[list[Translation]]:
    """For each phrase, the usual one first. A round aligns so many of its uses that nothing yet accounts for."""
    if not corpus.target_language or not corpus.is_translated:
        return [[] for _ in phrases]
    targets = _Targets(corpus.segments, corpus.target_language)
    searches = [_Search(phrase, corpus.segments, targets) for phrase in phrases]
    for number, most in enumerate(rounds):
        waiting: dict[int, list[tuple[_Search, Place]]] = defaultdict(list)
        for search in searches:
            for place in search.unexplained(most):
                waiting[place.segment].append((search, place))
        alignments = aligner.align([corpus.segments[at][:2] for at in waiting])
        for done, (alignment, asked) in enumerate(zip(alignments, waiting.values(), strict=True)):
            progress("Looking for other translations" if number else "Aligning terms", done, len(waiting))
            for search, place in asked:
                search.learn(place, target_span(alignment, *place.span))
    return [search.translations() for search in searches]


class _Targets:
    """The translations as words, each read when it is first needed."""

    def __init__(self, segments: Sequence[Segment], language: str) -> None:
        self.vocabulary = Vocabulary(language, (segment.target for segment in segments))
        self.words = cache(lambda number: words_of(segments[number].target, self.vocabulary))

    def at(self, place: Place, found: Counterpart) -> _Rendering | None:
        """The whole words there, without the verbs and small words that an alignment takes along."""
        words = [word for word in self.words(place.segment) if word.start < found.end and found.start < word.end]
        if len(words) > 2 and (words[0].entry.kind, words[1].entry.kind) == (Kind.VERB, Kind.DETERMINER):
            del words[0]
        words = list(dropwhile(lambda word: word.entry.kind not in CONTENT, words))
        while len(words) > 1 and not self._may_end(words[-1]):
            words.pop()
        if len(words) == 1 and not place.is_alone:
            # Where the term is part of a phrase, its translation may be part of a compound.
            parts = [words[0], *self.parts(words[0])]
            words = [min(parts, key=lambda part: abs(part.start - found.start) + abs(part.end - found.end))]
        is_phrase = words and all(word.entry.kind is not Kind.MARK for word in words)
        return _Rendering(key_of(words), words) if is_phrase else None

    def find(self, number: int, key: Key) -> Iterator[_Rendering]:
        words = self.words(number)
        for first, word in enumerate(words):
            if word.entry.key == key[0]:
                stretches = (words[first:after] for after in range(first + len(key), first + 2 * len(key)))
                yield from islice((_Rendering(key, each) for each in stretches if key_of(each) == key), 1)
            elif len(key) == 1 and key[0][:-1] in word.entry.key:
                yield from (_Rendering(key, [part]) for part in self.parts(word) if part.entry.key == key[0])

    def parts(self, word: Word) -> Iterator[Word]:
        """The words in a compound."""
        vocabulary = self.vocabulary
        for piece in re.finditer("[^-]+", word.text) if has_compounds(vocabulary.language) else ():
            offset = word.start + piece.start()
            if piece[0] != word.text:
                yield Word(offset, offset + len(piece[0]), piece[0], vocabulary.entry(piece[0]))
            for start, end in compound_parts(piece[0], vocabulary.language):
                text = piece[0][start:end].capitalize() if word.text[0].isupper() else piece[0][start:end]
                # Quell- is Quelle, and Zugriffs- is Zugriff.
                spellings = (text,) if end == len(piece[0]) else (text.removesuffix("s"), text, f"{text}e")
                if known := [each for each in spellings if each in vocabulary.seen or vocabulary.is_word(each)]:
                    text = max(known, key=vocabulary.frequency)
                    yield Word(offset + start, offset + end, text, vocabulary.entry(text))

    def _may_end(self, word: Word) -> bool:
        if self.vocabulary.head_first:
            return word.entry.kind not in (Kind.LINK, Kind.MARK, Kind.BEFORE_VERB)
        return word.entry.kind is Kind.NOUN if self.vocabulary.language == "de" else word.entry.kind in CONTENT


class _Search:
    """For the translations of one phrase."""

    def __init__(self, phrase: Phrase, segments: Sequence[Segment], targets: _Targets) -> None:
        self._segments, self._targets = segments, targets
        # A short segment aligns quickly and well.
        places = (place for place in phrase.places if segments[place.segment].target)
        self._places = sorted(places, key=lambda place: (not place.is_alone, len(segments[place.segment].source)))
        self._aligned: dict[Place, _Rendering | None] = {}
        self._votes: dict[Key, float] = defaultdict(float)
        self._confidence: dict[Key, float] = defaultdict(float)

    def unexplained(self, most: int) -> list[Place]:
        chosen: dict[tuple[str, str], Place] = {}
        for place in self._places:
            if len(chosen) == most:
                break
            if place not in self._aligned and not self._rendering(place):
                chosen.setdefault(self._segments[place.segment][:2], place)
        return list(chosen.values())

    def learn(self, place: Place, found: Counterpart | None) -> None:
        is_usable = found and found.confidence >= _LEAST_CONFIDENCE
        self._aligned[place] = rendering = self._targets.at(place, found) if found and is_usable else None
        if found and rendering:
            weight = found.confidence * (1 if place.is_alone else _PART_OF_A_PHRASE)
            self._votes[rendering.key] += weight * self._faithfulness(len(self._places), [rendering])
            self._confidence[rendering.key] = max(self._confidence[rendering.key], found.confidence)

    def translations(self) -> list[Translation]:
        uses: dict[Key, list[tuple[Place, _Rendering]]] = defaultdict(list)
        for place in self._places:
            if rendering := self._rendering(place):
                uses[rendering.key].append((place, rendering))
        best_first = sorted(uses, key=lambda key: self._merit(uses[key]) * self._confidence[key], reverse=True)
        return [self._translation(uses[key], self._confidence[key]) for key in best_first]

    def _merit(self, uses: list[tuple[Place, _Rendering]]) -> float:
        weight = sum(1 if place.is_alone else _PART_OF_A_PHRASE for place, _ in uses)
        return weight * self._faithfulness(len(uses), [found for _, found in uses])

    def _faithfulness(self, count: int, renderings: list[_Rendering]) -> float:
        """A word that also translates other terms says less of this one."""
        seen = self._targets.vocabulary.seen
        spellings = {min((word.text for word in found.words), key=seen.__getitem__) for found in renderings}
        return float((count / max(sum(seen[spelling] for spelling in spellings), count)) ** _FAITHFULNESS)

    def _rendering(self, place: Place) -> _Rendering | None:
        """The likeliest that the segment has. Where it was aligned, only one at that spot."""
        found = [each for key in self._votes for each in self._targets.find(place.segment, key)]
        # Where the term stands alone, a compound says more than its part does: Zeitplan is not Plan.
        starts = {word.start: word.end for word in self._targets.words(place.segment)}
        found = [each for each in found if not place.is_alone or starts.get(each.span.start, -1) == each.words[0].end]
        if aligned := self._aligned.get(place):
            start, end = aligned.span
            found = [aligned, *(each for each in found if each.span.start < end and start < each.span.end)]
        return max(found, key=lambda each: (self._votes[each.key], len(each.key)), default=None)

    def _translation(self, uses: list[tuple[Place, _Rendering]], confidence: float) -> Translation:
        examples = [Example(self._segments[place.segment], place.span, found.span) for place, found in uses]
        text = dictionary_form((found.words for _, found in uses), self._targets.vocabulary)
        return Translation(text, len(examples), examples, confidence)
