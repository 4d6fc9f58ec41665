"""Whether one word is a form of another. Stems find the candidates, and a dictionary of lemmas judges them."""

import unicodedata
from collections.abc import Mapping
from enum import IntEnum
from functools import cache, cached_property, lru_cache
from os.path import commonprefix

import regex
import Stemmer

from dragoman_models.unpacked import lemmas

# Stored keys depend on the stemmers and on this package. Raise the number when a term's key changes.
KEY_VERSION = f"1 {Stemmer.version()}"

_CACHED_WORDS = 1 << 16
_STEMMER_CODES = {"bs": "sr", "hr": "sr", "nb": "no", "nn": "no"}
_DICTIONARY_CODES = {"bs": "hbs", "fil": "tl", "hr": "hbs", "no": "nb", "sr": "hbs"}
# Soft hyphens and the like, the dot that İ leaves in lower case, and the optional vowels of Arabic and Hebrew.
_UNWRITTEN = regex.compile(r"[\p{Cf}\u0307\u0591-\u05bd\u05c1\u05c2\u0640\u064b-\u0652]")
_LOOK_ALIKES = str.maketrans("ıёأإآşţ“”„«»", 'iеاااșț"""""')
# Articles and prepositions that change with the next word.
_CONTRACTIONS = {
    "fr": {"d": "de", "du": "de", "des": "de", "l": "le", "la": "le", "les": "le", "au": "à", "aux": "à"},
}


class Closeness(IntEnum):
    """How a stretch of text stands to a term."""

    NONE = 0
    RELATED = 1  # the same stem, but perhaps another word
    PART = 2  # inside a compound
    INFLECTED = 3
    SAME = 4


def fold(text: str) -> str:
    """Remove the differences of case, width and encoding that do not make another word."""
    if text.isascii():
        return text.lower()
    return _UNWRITTEN.sub("", unicodedata.normalize("NFKC", text).casefold()).translate(_LOOK_ALIKES)


class Inflection:
    """The word forms of one language."""

    def __init__(self, language: str) -> None:
        self.language, self.dictionary_code = language, _DICTIONARY_CODES.get(language, language)
        try:
            self._stemmer = Stemmer.Stemmer(_STEMMER_CODES.get(language, language), 0)
        except KeyError:
            self._stemmer = None
        self._contractions = _CONTRACTIONS.get(language, {})
        self.entry = lru_cache(_CACHED_WORDS)(self._entry)
        self.stem = lru_cache(_CACHED_WORDS)(self._stem)
        self.stems = lru_cache(_CACHED_WORDS)(self._stems)
        self.closeness = lru_cache(_CACHED_WORDS)(self._closeness)

    @property
    def has_dictionary(self) -> bool:
        return bool(self._dictionary)

    def lemmas_of(self, word: str) -> set[str]:
        """Return the word's lemma in small letters, and the verb behind a participle. An unknown word has none."""
        lemma = self._entry_of(word)
        return {each.lower() for each in (lemma, lemma and self.entry(lemma)) if each}

    def _closeness(self, word: str, term_word: str) -> Closeness:
        if self.stem(term_word) not in self.stems(word):
            return Closeness.NONE
        form, wanted = fold(word), fold(term_word)
        if form == wanted:
            return Closeness.SAME
        lemma, wanted_lemma = self._lemma(word), self._lemma(term_word)
        if wanted in (lemma, self._second_lemma(word)) or wanted in self._contractions or form in self._contractions:
            return Closeness.INFLECTED
        # The dictionary has one lemma for each form: Type for Typen, and not Typ as well.
        if self.language == "de" and len(wanted) > 2 and term_word.istitle() and form == f"{wanted}en":
            return Closeness.INFLECTED
        # A term may drop a plural or an agreement, but not what made it another word: "building" is not "build".
        shared = len(commonprefix([form, wanted]))  # noqa: RUF071
        dropped = min(len(wanted) - shared, len(wanted) - len(self.stem(term_word)))
        is_light = wanted[shared:] in ("", "s", "es", "ies", "y") if self.language == "en" else dropped <= 2
        if lemma and wanted_lemma:
            if lemma == wanted_lemma:
                return Closeness.INFLECTED if is_light else Closeness.RELATED
            return Closeness.RELATED if is_light and len(form) - shared <= 2 and shared > 3 else Closeness.NONE
        if not is_light or (len(wanted) < 3 and not term_word.isupper()):
            return Closeness.NONE
        return Closeness.INFLECTED if len(form) - shared <= 3 else Closeness.RELATED

    def _stem(self, word: str) -> str:
        # Turkish endings depend on whether an i has its dot.
        form = self._lower(word) if self.language == "tr" else fold(word)
        if form in self._contractions:
            return self._contractions[form]
        if self.language == "ar" and len(form) > 4:
            form = form.removeprefix("ال")
        return fold((self._stemmer.stemWord(form) if self._stemmer else self._lemma(word)) or form)

    def _stems(self, word: str) -> frozenset[str]:
        """Return the stems of the terms that the word could be a form of."""
        # Loanwords and acronyms take an s that many stemmers do not know.
        forms = (word, self._entry_of(word), self._second_lemma(word), word.removesuffix("s"))
        return frozenset(self.stem(form) for form in forms if form)

    def _lemma(self, word: str) -> str:
        return fold(self._entry_of(word))

    def _second_lemma(self, word: str) -> str:
        """Return the verb behind a participle that is declined."""
        lemma = self._entry_of(word)
        return fold(self.entry(lemma) or "") if lemma and self.language != "en" else ""

    def _entry_of(self, word: str) -> str:
        """Return the lemma, in whatever case the word is written; empty if the dictionary lacks it."""
        lower = self._lower(word)
        # Only German tells words apart by a capital: Buchen is a form of Buche, and buchen a verb.
        spellings = (lower, lower.capitalize())
        if self.language == "de" and word[:1].isupper():
            spellings = spellings[::-1]
        return next(filter(None, map(self.entry, spellings)), "")

    def _lower(self, word: str) -> str:
        if not word.isascii():
            word = unicodedata.normalize("NFKC", word)
        if self.language == "tr":
            word = word.replace("I", "ı")
        return word.lower() if word.isascii() else _UNWRITTEN.sub("", word.lower())

    def _entry(self, spelling: str) -> str | None:
        """Return the lemma of exactly that spelling."""
        return self._dictionary.get(spelling)

    @cached_property
    def _dictionary(self) -> Mapping[str, str]:
        return lemmas(self.dictionary_code)


@cache
def inflection_of(base_language: str) -> Inflection:
    return Inflection(base_language)
