"""Where a term stands in a text, in whatever form."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

import regex

from dragoman.glossary.compounds import compound_parts, has_compounds, verb_particles
from dragoman.glossary.concepts import Case, Concept, Term, TermStatus
from dragoman.glossary.inflection import Closeness, fold, inflection_of
from dragoman.glossary.unspaced import UNSPACED_LETTER, uninflected, word_edges
from dragoman.text.spans import Span
from dragoman_models.languages import base_language

_HYPHENS, _SOFT_HYPHEN = "-‐‑–", "\u00ad"
# Words, single characters of unspaced scripts, and symbols. Spaces, hyphens and apostrophes only separate.
_TOKEN = regex.compile(
    rf"\p{{Hangul}}[\u1160-\u11ff]*|{UNSPACED_LETTER}[\p{{M}}ﾞﾟ]*"
    rf"|[[\p{{L}}\p{{N}}]--{UNSPACED_LETTER}][[\p{{L}}\p{{M}}\p{{N}}\u00ad\u200c\u200d]--{UNSPACED_LETTER}]*"
    rf"|[^\s\p{{Cf}}'’ʼ・{regex.escape(_HYPHENS)}]",
    regex.VERSION1,
)
_HYPHEN_IN_WORD = regex.compile(rf"(?<=\w)[{_HYPHENS}](?=\w)")
# Conjunctions, prepositions and the article, which are written together with the next word.
_PROCLITICS = {"ar": regex.compile("[وف]?(?:[بك]?ال|لل|[بكل])?"), "he": regex.compile("ו?ש?[בכלמ]?ה?")}
_CLAUSE_ENDS = frozenset([*".,;:!?()", "und", "oder", "en", "of"])
_LONGEST_CLAUSE = 40


class Occurrence(NamedTuple):
    span: Span
    closeness: Closeness
    as_written: bool  # it begins with the very characters of the term, capitals and hyphens included


class TokenReading(NamedTuple):
    """One way to read the text at a token, as one word."""

    word: str
    start: int
    end: int
    after: int  # the token that follows
    closeness: Closeness = Closeness.SAME  # the best that a match with it can be


@lru_cache(maxsize=1 << 14)
def spellings(text: str, language: str) -> tuple[tuple[str, ...], ...]:
    """Return the words of a term: as written, without a remark, and with its hyphens closed up."""
    wording = Term(text, language).wording
    texts = dict.fromkeys((text, uninflected(wording, language), _HYPHEN_IN_WORD.sub("", wording)))
    return tuple(dict.fromkeys(words for each in texts if (words := tuple(_TOKEN.findall(each)))))


def term_keys(term: Term) -> set[str]:
    """Return the keys under which a term is stored: the stems of each of its spellings."""
    language = base_language(term.language)
    stem = inflection_of(language).stem
    return {" ".join(map(stem, words)) for words in spellings(term.text, language)}


def concept_keys(concept: Concept) -> list[tuple[str, str]]:
    """Return the language and key of each term of a concept."""
    return [(base_language(term.language), key) for term in concept.terms for key in term_keys(term)]


def find_term(term: Term, plain: str, language: str | None = None) -> list[Occurrence]:
    """Return each place where the text has the term, in any inflection or inside a compound."""
    passage = tokenise(plain, base_language(language or term.language))
    return [found for at in passage.beginnings(term) for found in passage.occurrences(term, at)]


class TokenisedText:
    """A text cut into tokens, each with its readings."""

    def __init__(self, plain: str, language: str) -> None:
        self.plain, self.language = plain, language
        self.inflection = inflection_of(language)
        tokens = [TokenReading(found[0], *found.span(), at) for at, found in enumerate(_TOKEN.finditer(plain), 1)]
        self.readings = [[token] for token in tokens]
        for reading, at in (*self._closed_up(tokens), *self._rejoined_verbs(tokens), *self._without_proclitics(tokens)):
            self.readings[at].append(reading)

    def beginnings(self, term: Term) -> list[int]:
        """Return the only tokens in which the term can begin."""
        found: set[int] = set()
        for first, *others in spellings(term.text, self.language):
            found.update(self._by_stem.get(self.inflection.stem(first), ()))
            if not others and has_compounds(self.language):
                root = _root(first)
                found.update(at for at, word in enumerate(self._bare_words) if root in word)
        return sorted(found)

    def parts(self, at: int) -> list[TokenReading]:
        """Return the words inside the token, if it is a compound."""
        if not has_compounds(self.language):
            return []
        written, offset, _, after, _ = self.readings[at][0]
        word = written.replace(_SOFT_HYPHEN, "")
        places = [place for place, letter in enumerate(written, offset) if letter != _SOFT_HYPHEN]
        return [
            TokenReading(word[start:end], places[start], places[end - 1] + 1, after, Closeness.PART)
            for start, end in compound_parts(word, self.language)
        ]

    def occurrences(self, term: Term, at: int) -> list[Occurrence]:
        """Return the occurrences of a term that begin in this token."""
        found: dict[int, Occurrence] = {}
        for variant, words in enumerate(spellings(term.text, self.language)):
            for start, end, closeness in self._follow(term, words, at):
                end, at_edges = word_edges(self.plain, start, end, term, self.language)
                closeness = min(closeness, at_edges, Closeness.INFLECTED if variant else Closeness.SAME)
                occurrence = Occurrence(Span(start, end), closeness, self._has_as_written(term.text, start))
                if closeness and (start not in found or self._rank(occurrence) > self._rank(found[start])):
                    found[start] = occurrence
        return list(found.values())

    @cached_property
    def _by_stem(self) -> dict[str, list[int]]:
        tokens = defaultdict(list)
        for at, readings in enumerate(self.readings):
            for reading in readings:
                for stem in self.inflection.stems(reading.word):
                    tokens[stem].append(at)
        return tokens

    @cached_property
    def _bare_words(self) -> list[str]:
        return [_bare(readings[0].word) for readings in self.readings]

    def _follow(self, term: Term, words: Sequence[str], at: int) -> Iterator[tuple[int, int, Closeness]]:
        paths = {(-1, -1, at): Closeness.SAME}
        for word in words:
            longer: dict[tuple[int, int, int], Closeness] = {}
            for (start, _, position), so_far in paths.items():
                for reading, closeness in self._matches(term, word, position, alone=len(words) == 1):
                    path = (reading.start if start < 0 else start, reading.end, reading.after)
                    longer[path] = max(longer.get(path, Closeness.NONE), min(so_far, closeness))
            if not (paths := longer):
                return
        yield from ((start, end, closeness) for (start, end, _), closeness in paths.items())

    def _matches(self, term: Term, word: str, at: int, *, alone: bool) -> list[tuple[TokenReading, Closeness]]:
        if at >= len(self.readings):
            return []
        matches = [(each, self._closeness(term, word, each)) for each in self.readings[at]]
        if alone and not matches[0][1] and _root(word) in _bare(matches[0][0].word):
            parts = ((each, self._closeness(term, word, each)) for each in self.parts(at))
            matches += [(each, closeness) for each, closeness in parts if closeness == Closeness.PART]
        return [match for match in matches if match[1]]

    def _closeness(self, term: Term, word: str, reading: TokenReading) -> Closeness:
        closeness = self.inflection.closeness(reading.word, word)
        if not closeness or not _case_agrees(term, word, reading.word):
            return Closeness.NONE
        if term.status == TermStatus.DO_NOT_TRANSLATE and not fold(reading.word).startswith(fold(word)):
            return Closeness.NONE
        return min(closeness, reading.closeness)

    def _has_as_written(self, text: str, start: int) -> bool:
        if self.plain.startswith(text, start):
            return True
        opens_sentence = self.plain[max(start - 3, 0) : start].rstrip()[-1:] in ".!?:"
        return opens_sentence and self.plain.startswith(text[0].upper() + text[1:], start)

    def _rank(self, occurrence: Occurrence) -> tuple[int, int]:
        # An ending belongs to the last part of a compound, but a link to none.
        end = occurrence.span.end
        return occurrence.closeness, -end if self.plain[end : end + 1].isalpha() else end

    def _closed_up(self, tokens: list[TokenReading]) -> Iterator[tuple[TokenReading, int]]:
        """Yield hyphenated words as one word: e-mail as email."""
        for at, first in enumerate(tokens):
            joined = first
            for token in tokens[at + 1 : at + 4]:
                if token.start != joined.end + 1 or self.plain[joined.end] not in _HYPHENS:
                    break
                joined = TokenReading(
                    joined.word + token.word, first.start, token.end, token.after, Closeness.INFLECTED
                )
                yield joined, at

    def _rejoined_verbs(self, tokens: list[TokenReading]) -> Iterator[tuple[TokenReading, int]]:
        """Yield verbs joined with their particles: the first word of "Schalten Sie es ein" as einschalten."""
        particles = verb_particles(self.language)
        for end, particle in enumerate(tokens):
            if particle.word in particles and (end + 1 == len(tokens) or tokens[end + 1].word in _CLAUSE_ENDS):
                for at in range(end - 1, max(end - _LONGEST_CLAUSE, 0) - 1, -1):
                    if tokens[at].word in ".;!?":
                        break
                    verb = particle.word + tokens[at].word.lower()
                    if self.inflection.entry(verb):
                        yield tokens[at]._replace(word=verb, closeness=Closeness.INFLECTED), at

    def _without_proclitics(self, tokens: list[TokenReading]) -> Iterator[tuple[TokenReading, int]]:
        if proclitics := _PROCLITICS.get(self.language):
            for at, token in enumerate(tokens):
                word = fold(token.word)
                for cut in range(1, min(len(word) - 2, 5)):
                    if proclitics.fullmatch(word[:cut]):
                        yield token._replace(word=word[cut:], closeness=Closeness.INFLECTED), at


@lru_cache(maxsize=64)
def tokenise(plain: str, language: str) -> TokenisedText:
    return TokenisedText(plain, language)


def _case_agrees(term: Term, term_word: str, word: str) -> bool:
    if term.case == Case.ANY:
        return True
    term_word, word = (unicodedata.normalize("NFKC", each) for each in (term_word, word))
    letters = zip(term_word, word, strict=False)
    if term.case == Case.EXACT:
        return all(wanted.isupper() == found.isupper() for wanted, found in letters)
    return not term.minds_case or not any(wanted.isupper() and found.islower() for wanted, found in letters)


def _root(word: str) -> str:
    """Return the letters that a compound with this word has. Splitting is slow, so they are looked for first."""
    return _bare(word)[: max(3, len(word) - 2)]


@lru_cache(maxsize=1 << 14)
def _bare(word: str) -> str:
    return unicodedata.normalize("NFD", fold(word)).encode("ascii", "ignore").decode()
