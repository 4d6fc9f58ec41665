"""The phrases of a source, and what the words of a translation are, whatever their endings."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import regex

from dragoman.glossary.compounds import compound_parts, has_compounds
from dragoman.glossary.extraction.vocabulary import CONTENT, Lexicon, WordKind, negations
from dragoman.glossary.extraction.words import TaggedWord, words_of
from dragoman.glossary.inflection import fold, inflection_of
from dragoman.pipeline.drafts.merging import NEGATION

_MOST_WORDS = 6
_TEXTS_KEPT = 1 << 13
_SHORTEST_PART = 4  # letters of a word that is looked for inside a compound
_RAREST_SMALL = 1.5e-4  # as a share of general text
_LEAST_NATIVE = 0.3  # a word's frequency in the target language, over that in the source's
# A translator who converts these changes the number too, so the new unit is no rendering of the old.
_MEASURE = regex.compile("inch|foot|feet|yard|mile|mph|acre|ounce|pound|lbs?|ton|pint|gallon|dollar|fahrenheit|psi")


class WordRun(NamedTuple):
    """Words in a row, of which the first and the last are full words."""

    start: int
    end: int
    text: str
    key: str  # the same for all its forms
    words: Sequence[TaggedWord]


class PhraseReader:
    """Reads the sources and the translations of one language pair."""

    def __init__(self, languages: tuple[str, str]) -> None:
        self._sources, self._targets = (Lexicon(language, ()) for language in languages)
        self.languages = self._sources.language, self._targets.language
        self.inflection = inflection_of(self._targets.language)
        self.is_source_head_first, self.is_head_first = self._sources.head_first, self._targets.head_first
        self.source_words = lru_cache(_TEXTS_KEPT)(lambda text: _words(text, self._sources))
        self.target_words = lru_cache(_TEXTS_KEPT)(lambda text: _words(text, self._targets))
        self.phrases = lru_cache(_TEXTS_KEPT)(lambda source: list(self._phrases(source)))
        self._whole_key = lru_cache(_TEXTS_KEPT)(lambda target: f" {self.target_key(self.target_words(target))} ")
        self.target_keys = lru_cache(_TEXTS_KEPT)(self._target_keys)
        self.full_keys = lru_cache(None)(lambda source: {w.entry.key for w in self.source_words(source) if is_full(w)})

    def _target_keys(self, target: str) -> list[str]:
        """Return the keys of a translation's full words."""
        return [self.target_key([word]) for word in self.target_words(target) if is_full(word)]

    def head(self, rendering: WordRun) -> TaggedWord:
        """Return the word that gives a rendering its part of speech and its number."""
        return rendering.words[0 if self.is_head_first else -1]

    def is_noun(self, rendering: WordRun) -> bool:
        head = self.head(rendering)
        if self._targets.language == "de":
            return head.text[0].isupper() and not (head.start == 0 and self.inflection.entry(head.text.lower()))
        return head.entry.kind is WordKind.NOUN

    def are_of_one_class(self, one: WordRun, other: WordRun) -> bool:
        """Tell whether two renderings may be the same part of speech. Only the surest signs count."""
        kind = WordKind.NOUN if self._targets.language == "de" else WordKind.VERB
        if kind is WordKind.NOUN and not (one.start and other.start):
            return True  # any word has a capital there
        return self._targets.language == "en" or len({self.head(it).entry.kind is kind for it in (one, other)}) == 1

    def is_known(self, word: TaggedWord) -> bool:
        """Tell whether a word of a translation is in the dictionary, or is made of words that are."""
        targets, language = self._targets, self._targets.language
        # The dictionary has many English words that a model merely copies.
        if targets.frequency(word.text) < _LEAST_NATIVE * self._sources.frequency(word.text):
            return False
        return not self.inflection.has_dictionary or all(
            targets.is_word(part)
            or targets.is_word(part.lower())
            or (has_compounds(language) and compound_parts(part, language))
            for part in word.text.split("-")
        )

    def target_key(self, words: Sequence[TaggedWord]) -> str:
        lemmas = (self._lemma(word) if self.is_head_first or word.text.islower() else None for word in words)
        keys = (lemma or word.entry.key.rstrip("'") for word, lemma in zip(words, lemmas, strict=True))
        return " ".join(map(self.inflection.stem, keys))

    def _lemma(self, word: TaggedWord) -> str | None:
        """Return a word's dictionary form, and for a declined participle that of its verb."""
        lemma = self.inflection.entry(word.text.lower())
        return lemma and fold(self.inflection.entry(lemma) or lemma)

    def is_verb(self, said: WordRun, rendering: WordRun) -> bool:
        """Tell whether a rendering may be a form of a verb, of which the dictionary cannot give another's like."""
        head = self.head(rendering)
        if self._targets.language == "de":
            return head.entry.kind is WordKind.VERB
        is_noun = said.words[0 if self.is_source_head_first else -1].entry.kind is WordKind.NOUN
        return not is_noun and self._targets.is_verb(self._lemma(head) or "")

    def has(self, target: str, key: str) -> bool:
        """Tell whether a translation has a rendering in any form, or in a compound."""
        may_be_part = has_compounds(self._targets.language) and len(key) >= _SHORTEST_PART
        return (key if may_be_part else f" {key} ") in self._whole_key(target)

    def lacks(self, target: str, rendering: str) -> bool:
        """Tell whether a translation has no form of a rendering, or spells it with other hyphens or capitals."""
        return rendering not in target and (
            not self.has(target, self._whole_key(rendering).strip())
            or any(is_respelt(word.text, rendering) for word in self.target_words(target))
        )

    def with_head_apart(self, word: TaggedWord) -> list[TaggedWord]:
        """Return a compound noun as two words, of which the second is the one that gives it its gender."""
        targets, text = self._targets, word.text
        if not has_compounds(targets.language) or word.entry.kind is not WordKind.NOUN:
            return [word]
        ends = (part.start for part in compound_parts(text, targets.language) if part.start and part.end == len(text))
        cut = text.rfind("-") + 1 or min(ends, default=0)
        if not cut or len(text) - cut < _SHORTEST_PART:
            return [word]
        first, last = text[:cut].rstrip("-"), text[cut:]
        last = last[0].upper() + last[1:] if targets.language == "de" else last
        return [
            TaggedWord(word.start, word.start + len(first), first, targets.entry(first)._replace(kind=WordKind.NOUN)),
            TaggedWord(word.start + cut, word.end, last, targets.entry(last)),
        ]

    def _phrases(self, source: str) -> Iterator[WordRun]:
        words = self.source_words(source)
        # Words in a row with capitals are a name, except in a title and in German. No phrase cuts one in two.
        has_names = self._sources.language != "de" and any(len(word.text) > 3 and word.text.islower() for word in words)
        named = {at for at, word in enumerate(words) if has_names and is_full(word) and word.text.istitle()} - {0}
        for first in (at for at, word in enumerate(words) if is_full(word) and not {at - 1, at} <= named):
            for last, word in enumerate(words[first : first + _MOST_WORDS], first):
                if is_sign(word) or _MEASURE.fullmatch(word.entry.key):
                    break
                if is_full(word) and not {last, last + 1} <= named:
                    own = words[first : last + 1]
                    yield run_of(source, own, " ".join(each.entry.key for each in own))


def _words(text: str, lexicon: Lexicon) -> list[TaggedWord]:
    """Return a text's words. Stop lists have many that a translator may well correct, such as "keys" and "whereas"."""

    def promoted(word: TaggedWord) -> TaggedWord:
        entry = word.entry
        if entry.kind is not WordKind.SMALL or entry.frequency > _RAREST_SMALL or len(word.text) < _SHORTEST_PART:
            return word
        if not word.text.isalpha() or is_negation(word, lexicon.language):
            return word
        singular = lexicon.entry(word.text.removesuffix("s"))
        return word._replace(entry=singular if singular.kind in CONTENT else entry._replace(kind=WordKind.ADJECTIVE))

    return list(map(promoted, words_of(text, lexicon)))


def is_full(word: TaggedWord) -> bool:
    return word.entry.kind in CONTENT


def is_respelt(one: str, other: str) -> bool:
    return one.replace("-", "").casefold() == other.replace("-", "").casefold() and one[1:] != other[1:]


def is_sign(word: TaggedWord) -> bool:
    """Tell whether a word is punctuation, a number or code, which never changes with a rendering."""
    return word.entry.kind is WordKind.MARK


def is_negation(word: TaggedWord, language: str) -> bool:
    return word.text.lower() in negations(language) or bool(NEGATION.fullmatch(word.text))


def run_of(text: str, words: Sequence[TaggedWord], key: str) -> WordRun:
    start, end = words[0].start, words[-1].end
    return WordRun(start, end, text[start:end], key, words)
