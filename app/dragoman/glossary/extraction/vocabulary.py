"""What a language's dictionary, stop list and word frequencies say of a word."""

import tomllib
from collections import Counter, defaultdict
from collections.abc import Iterable
from enum import Enum, auto
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import regex
import stopwordsiso

from dragoman.glossary.compounds import has_compounds
from dragoman.glossary.inflection import fold, inflection_of
from dragoman.text.frequencies import UNLISTED, word_frequencies
from dragoman_models.languages import base_language

# Frequencies are shares of general text.
_TOO_COMMON_FOR_AN_ACRONYM = 3e-4
_PAST_OF_A_VERB = 0.45  # of the frequency of its present; "filtered" is far rarer than "filter"
_STOP_LIST_CODES = {"bs": "hr", "fil": "tl", "nb": "no", "nn": "no"}
_SHORTEST_HEAD = 4
_RAREST_LEMMA = 12
_UNINFLECTED = ("ja", "km", "ko", "lo", "my", "th", "vi", "zh")
_PLURAL_IN_S = ("ca", "es", "fr", "pt")
WITHOUT_CASES = (*_PLURAL_IN_S, "en", "it", "nl")
_WORDLIKE = regex.compile(r"[\p{L}\d].*\p{L}|\p{L}.|\p{Han}")
# Code, encoded data, and contractions such as "user's" and "don't".
_NO_TERM = regex.compile(r"[_.]|['’](?:s|t|re|ll|ve)?$|^\d+(?:-|\p{Ll}{1,3}$)|(?:\p{Ll}\d*\p{Lu}.*?){3}|^.{64}")

# Only these articles and adjectives tell one gender from both others.
_GENDERED = regex.compile(
    r"\b(?:(?:(?P<es>[Dd]as)|(?P<er>[Ee]inen|[Dd]en|[Dd]iesen)|(?P<e>[Ee]iner?|[Zz]ur))"
    r" (?:\p{Ll}+en? )?|(?:[Kk]e|[Ee])in \p{Ll}+(?:(?P<es>es)|(?P<er>er)) )(?P<noun>\p{Lu}[\w-]+)"
)
_GENDERED_SUFFIX = regex.compile(
    r".{3}(?:(?P<es>chen|ment|ium|tum)|(?P<er>ler|ner|tor|ismus|ling)|(?P<e>ung|eit|ion|tät|ik))$"
)


class WordKind(Enum):
    NOUN = auto()  # or anything else that nothing speaks against
    ADJECTIVE = auto()
    PARTICIPLE = auto()
    VERB = auto()
    DETERMINER = auto()
    LINK = auto()
    BEFORE_VERB = auto()
    SMALL = auto()  # any other function word
    MARK = auto()  # punctuation, a number, code


CONTENT = (WordKind.NOUN, WordKind.ADJECTIVE, WordKind.PARTICIPLE, WordKind.VERB)


class Lexeme(NamedTuple):
    kind: WordKind
    base: str  # as a dictionary lists it, with the word's own capitals
    key: str  # the same for all its forms
    frequency: float


class Genders:
    """The genders of German nouns, which no dictionary of ours has, as far as the texts or their endings tell them."""

    def __init__(self, text: str) -> None:
        self._endings: dict[str, Counter[str]] = defaultdict(Counter)
        for found in _GENDERED.finditer(text):
            self._endings[found["noun"].lower()][_ending(found)] += 1

    def adjective_ending(self, noun: str) -> str | None:
        """Return the ending of an adjective before this noun with no article, going by a compound's last part."""
        noun = noun.lower()
        for head in (noun[start:] for start in range(max(len(noun) - _SHORTEST_HEAD, 0) + 1)):
            if head in self._endings:
                return self._endings[head].most_common(1)[0][0]
        return _ending(found) if (found := _GENDERED_SUFFIX.search(noun)) else None


def _ending(found: regex.Match[str]) -> str:
    return next(ending for ending in ("e", "er", "es") if found[ending])


class Lexicon:
    """The words of some texts. A form that could belong to several words belongs to one that the texts have."""

    def __init__(self, language: str, texts: Iterable[str]) -> None:
        self.language = language = base_language(language)
        whole = "\n".join(texts)
        self.seen = Counter(regex.findall(r"\w+(?:-\w+)*", whole))
        self.genders = Genders(whole if language == "de" else "")
        self._inflection = inflection_of(language)
        grammar = _grammars().get(language, {})
        self.head_first: bool = grammar.get("head_first", False)
        self._conjugation: dict[str, str] = grammar.get("conjugation", {})
        self._adjective, self._participle, self._adverb = (
            regex.compile(grammar.get(name, "(?!)")) for name in ("adjectives", "participles", "adverbs")
        )
        self.plurals = grammar.get("plurals", "").split()
        stop_words = set(map(fold, stopwordsiso.stopwords(_STOP_LIST_CODES.get(language, language))))
        self.general = frozenset(fold(grammar.get("nouns", "")).split())
        self._kinds = dict.fromkeys(stop_words - self.general, WordKind.SMALL)
        listed = {"small": WordKind.SMALL, "before_verbs": WordKind.BEFORE_VERB, "determiners": WordKind.DETERMINER}
        for name, kind in (listed | {"links": WordKind.LINK}).items():
            self._kinds |= dict.fromkeys(fold(grammar.get(name, "")).split(), kind)
        self._frequencies = word_frequencies(language)
        self.entry = lru_cache(1 << 17)(self._entry)

    def frequency(self, word: str) -> float:
        return self._frequencies.get(word.casefold(), UNLISTED)

    def is_word(self, spelling: str) -> bool:
        return self._inflection.entry(spelling) is not None

    def _entry(self, word: str) -> Lexeme:
        form, frequency = fold(word).replace("’", "'"), self.frequency(word)
        is_acronym = len(word) > 1 and word.isupper() and len(word) < 4 and frequency < _TOO_COMMON_FOR_AN_ACRONYM
        if form in self._kinds and not is_acronym:
            return Lexeme(self._kinds[form], word, form, frequency)
        if not _WORDLIKE.match(word) or _NO_TERM.search(word):
            return Lexeme(WordKind.MARK, word, form, frequency)
        if self._adverb.search(word.lower()):
            return Lexeme(WordKind.SMALL, word, form, frequency)
        base = self._base(word)
        kind = self._kind(word, word.lower(), base.lower())
        if kind is WordKind.PARTICIPLE and self.language == "de":
            base = regex.sub("e[mnrs]?$", "", word)
        return Lexeme(kind, base, fold(base).replace("-", ""), max(frequency, self.frequency(base)))

    def _kind(self, word: str, form: str, base: str) -> WordKind:
        if self.language == "de":
            return self._german_kind(word, form)
        if self._participle.search(form):
            return WordKind.PARTICIPLE
        if form not in self.plurals and (self._adjective.search(form) or self._adjective.search(base)):
            return WordKind.ADJECTIVE
        if self.language == "en":
            past = max(
                self.frequency(each) for each in (f"{base.rstrip('e')}ed", f"{base[:-1]}ied", f"{base}{base[-1]}ed")
            )
            return WordKind.VERB if past > max(_PAST_OF_A_VERB * self.frequency(base), 10 * UNLISTED) else WordKind.NOUN
        return WordKind.VERB if self.is_verb(self._lemma(word)) else WordKind.NOUN

    def _german_kind(self, word: str, form: str) -> WordKind:
        """Return a German word's kind. Declined adjectives count as participles, as neither is a main noun."""
        lemma = self._lemma(form)
        is_verb = lemma.endswith(("en", "ern", "eln")) and self._inflection.entry(f"{lemma}es") != lemma
        is_declined = regex.search("(?:[^ie]t|nd)e[mnrs]?$", form) or (regex.search("e[mnrs]?$", form) and not is_verb)
        if word.islower():
            return WordKind.PARTICIPLE if is_declined else WordKind.VERB
        # A label or a sentence may begin with an adjective.
        is_adjective = is_declined and lemma and word.istitle() and not self.is_word(word) and form in self.seen
        return WordKind.PARTICIPLE if is_adjective or regex.search("...ische[mnrs]?$", form) else WordKind.NOUN

    def _base(self, word: str) -> str:
        """Return a noun's or adjective's dictionary form. "Building" does not become "build", nor "Daten" "Datum"."""
        before, hyphen, last = word.rpartition("-")
        if hyphen and not self.head_first:
            return before + hyphen + self._base(last)
        if regex.fullmatch(r"\p{Lu}{2,}s?", word):
            return word.removesuffix("s")
        if word.lower() in self.plurals or (self.language == "en" and not word.endswith("s")):
            return word
        if not (lemma := self._lemma(word)):
            lemma = self._base_of_unknown(word)
        elif self.language == "de" and word.endswith("e") and self._inflection.entry(f"{word}n") == word:
            return word  # Pumpe has a plural of its own, so it is not that of Pump
        elif self.language == "de" and word[0].isupper():
            # The dictionary has one lemma for each form: Type for Typen, and not Typ as well.
            shorter = (word.removesuffix(ending) for ending in ("n", "en", "e", "s", "es"))
            forms = [lemma, *(form for form in shorter if lemma != word and self._inflection.entry(form) == form)]
            lemma = max(forms, key=lambda form: (form in self.seen, self.frequency(form) * (3 if form == lemma else 1)))
            if lemma == word and word.endswith("s") and word[:-1] in self.seen and not self.is_word(f"{word}es"):
                lemma = word[:-1]
        elif self.language in _PLURAL_IN_S and not word.endswith(("s", "x")):
            return word
        elif self.language in _PLURAL_IN_S and self._is_plural_in_s(word.lower(), lemma):
            lemma = word[:-1]  # in its own gender
        elif self.language in _PLURAL_IN_S and len(lemma) > len(word):
            return word  # encours is not encourir
        elif self.is_verb(lemma) or (self.language == "en" and word.endswith("ings")):
            # A noun may look like a form of a verb.
            lemma = word[:-1] if word.endswith("s") and self.is_word(word[:-1].lower()) else word
        # The dictionary has gaps and old spellings, and for Arabic and Hebrew often gives a verb.
        is_doubtful = self.frequency(lemma) * _RAREST_LEMMA < self.frequency(word) or self.language in ("ar", "he")
        if fold(lemma) == fold(word) or (is_doubtful and lemma not in self.seen):
            return word
        return _cased_like(word, lemma)

    def _is_plural_in_s(self, form: str, lemma: str) -> bool:
        """Tell whether dropping the s gives the singular: jointe for jointes, but not funcione for funciones."""
        singular = self._lemma(form[:-1])
        is_regular = form.endswith("s" if self.language == "fr" else ("as", "os"))
        return singular == lemma or (is_regular and lemma != form and bool(singular))

    def _base_of_unknown(self, word: str) -> str:
        """Guess the base of a word that the dictionary lacks, from a compound's last part or from the texts."""
        if word.endswith("ies") and f"{word[:-3]}y" in self.seen:  # a loan from English
            return f"{word[:-3]}y"
        if has_compounds(self.language):
            for cut in range(3, len(word) - _SHORTEST_HEAD + 1):
                head = word[cut:].capitalize() if word[0].isupper() and self.language == "de" else word[cut:]
                if self.is_word(head) and (cut > _SHORTEST_HEAD or self._lemma(word[:cut])):
                    return word[:cut] + self._base(head).lower()
        if not self._inflection.has_dictionary and self.language not in _UNINFLECTED:
            stems = (word[:-cut] for cut in (2, 1) if len(word) - cut >= _SHORTEST_HEAD)
            return next((stem for stem in stems if stem in self.seen), word)
        is_plural = not self.seen.keys().isdisjoint((word[:-1], word[:-1].lower())) or (
            word.islower() and (self.language == "en" or self.head_first)
        )
        return word[:-1] if is_plural and regex.search("[aeiouy].*[^siu]s$", word) else word

    def _lemma(self, word: str) -> str:
        spellings = (word, word.lower()) if self.language == "de" else (word.lower(),)
        return next(filter(None, map(self._inflection.entry, spellings)), "")

    @property
    def knows_verbs(self) -> bool:
        return bool(self._conjugation)

    def is_verb(self, lemma: str) -> bool:
        """Tell whether a dictionary form is a verb's, in the languages whose verbs are known."""
        forms = (lemma[: -len(old)] + new for old, new in self._conjugation.items() if lemma.endswith(old))
        return any(self._inflection.entry(form) == lemma for form in forms)


@cache
def negations(language: str) -> frozenset[str]:
    return frozenset(_grammars().get(base_language(language), {}).get("negations", "").split())


def _cased_like(word: str, base: str) -> str:
    if word.lower().startswith(base.lower()):
        return word[: len(base)]
    if word.isupper():
        return base.upper()
    return word[0] + base[1:] if fold(word[0]) == fold(base[0]) else base


@cache
def _grammars() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("grammar.toml").read_text(encoding="utf-8"))
