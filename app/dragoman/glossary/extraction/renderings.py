"""The stretches of translated segments that may stand for a term."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import dropwhile, islice
from typing import NamedTuple

from dragoman.alignment.counterparts import Counterpart
from dragoman.glossary.compounds import compound_parts, has_compounds
from dragoman.glossary.extraction.corpus import CorpusSegment
from dragoman.glossary.extraction.phrases import Key, key_of
from dragoman.glossary.extraction.ranking import PhrasePlace
from dragoman.glossary.extraction.vocabulary import CONTENT, Lexicon, WordKind, negations
from dragoman.glossary.extraction.words import TaggedWord, words_of
from dragoman.text.spans import Span

_NOMINAL = (WordKind.NOUN, WordKind.ADJECTIVE, WordKind.PARTICIPLE)
_NEGATION_REACH = 4  # words


class Rendering(NamedTuple):
    """Words of a translation that may stand for a term."""

    key: Key
    words: Sequence[TaggedWord]

    @property
    def span(self) -> Span:
        return Span(self.words[0].start, self.words[-1].end)


class Targets:
    """The translations as words, each read when it is first needed."""

    def __init__(self, segments: Sequence[CorpusSegment], source_language: str, language: str) -> None:
        self._segments, self._source_language = segments, source_language
        self.vocabulary = Lexicon(language, (segment.target for segment in segments))
        self.words = cache(lambda number: words_of(segments[number].target, self.vocabulary))

    def at(self, place: PhrasePlace, found: Counterpart) -> Rendering | None:
        """Return the whole words that an alignment found, without the verbs and small words that it takes along."""
        words = [word for word in self.words(place.segment) if word.start < found.end and found.start < word.end]
        if len(words) > 2 and (words[0].entry.kind, words[1].entry.kind) == (WordKind.VERB, WordKind.DETERMINER):
            del words[0]
        words = list(dropwhile(lambda word: word.entry.kind not in CONTENT and not self._negates(word, place), words))
        while len(words) > 1 and not self._may_end(words[-1]):
            words.pop()
        if len(words) == 1 and not place.is_alone:
            # Where the term is part of a phrase, its translation may be part of a compound.
            parts = [words[0], *self._parts(words[0])]
            words = [min(parts, key=lambda part: abs(part.start - found.start) + abs(part.end - found.end))]
        is_phrase = words and all(word.entry.kind is not WordKind.MARK for word in words)
        return Rendering(key_of(words), words) if is_phrase else None

    def find(self, place: PhrasePlace, key: Key) -> Iterator[Rendering]:
        """Yield a rendering's uses in a segment. Parts of compounds count only where the term is part of a phrase."""
        words = self.words(place.segment)
        for first, word in enumerate(words):
            if word.entry.key == key[0]:
                stretches = (words[first:after] for after in range(first + len(key), first + 3 * len(key) - 1))
                yield from islice((Rendering(key, each) for each in stretches if key_of(each) == key), 1)
            elif not place.is_alone and len(key) == 1 and key[0][:-1] in word.entry.key:
                parts = (part for part in self._parts(word) if part.end == word.end or not place.is_head)
                yield from (Rendering(key, [part]) for part in parts if part.entry.key == key[0])

    def longer(self, place: PhrasePlace, found: Rendering) -> Iterator[Rendering]:
        """Yield the rendering extended by the next word, on either side."""
        words = self.words(place.segment)
        kinds = CONTENT if self.vocabulary.language == "zh" else _NOMINAL
        if found.words[0] in words:
            first = words.index(found.words[0])
            after = first + len(found.words)
            for way, others in ((-1, words[:first][::-1]), (1, words[after:])):
                added = others[:2] if len(others) > 1 and others[0].entry.kind is WordKind.LINK else others[:1]
                if added and (added[-1].entry.kind in kinds or (way < 0 and self._negates(added[-1], place))):
                    stretch = [*added[::-1], *found.words] if way < 0 else [*found.words, *added]
                    yield Rendering(key_of(stretch), stretch)

    def _parts(self, word: TaggedWord) -> Iterator[TaggedWord]:
        """Yield the words in a compound."""
        vocabulary = self.vocabulary
        for piece in re.finditer("[^-]+", word.text) if has_compounds(vocabulary.language) else ():
            offset = word.start + piece.start()
            if piece[0] != word.text:
                yield TaggedWord(offset, offset + len(piece[0]), piece[0], vocabulary.entry(piece[0]))
            for start, end in compound_parts(piece[0], vocabulary.language):
                text = piece[0][start:end].capitalize() if word.text[0].isupper() else piece[0][start:end]
                # Quell- is Quelle, and Zugriffs- is Zugriff.
                spellings = (text,) if end == len(piece[0]) else (text.removesuffix("s"), text, f"{text}e")
                if known := [each for each in spellings if each in vocabulary.seen or vocabulary.is_word(each)]:
                    text = max(known, key=vocabulary.frequency)
                    yield TaggedWord(offset + start, offset + end, text, vocabulary.entry(text))

    def _negates(self, word: TaggedWord, place: PhrasePlace) -> bool:
        """Tell whether a negation belongs to the term: sans fil for wireless, but not sans délai for delay."""
        if word.text.lower() not in negations(self.vocabulary.language) or not negations(self._source_language):
            return False
        before = re.findall(r"\w+", self._segments[place.segment].source[: place.span.start].lower())
        return negations(self._source_language).isdisjoint(before[-_NEGATION_REACH:])

    def _may_end(self, word: TaggedWord) -> bool:
        if self.vocabulary.head_first:
            return word.entry.kind not in (WordKind.LINK, WordKind.MARK, WordKind.BEFORE_VERB)
        return word.entry.kind is WordKind.NOUN if self.vocabulary.language == "de" else word.entry.kind in CONTENT
