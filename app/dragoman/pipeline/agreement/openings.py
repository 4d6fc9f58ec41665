"""The determiner and adjectives that open a noun phrase, and how they read with a noun of each gender."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import product

import regex

from dragoman.pipeline.agreement.grammar import Determiner, Grammar, grammar_of

_MOST_ADJECTIVES = 3
_LAST_WORD = regex.compile(r"(?r)(?<![\w-])\p{L}[\p{L}-]* $")
_WORD_END = regex.compile("[ '’]")
_ENDING = regex.compile(r"(?<=..)e[mnrs]?$")


@dataclass(frozen=True)
class PhraseOpening:
    """What stands before a noun and agrees with it."""

    grammar: Grammar
    start: int
    text: str  # as written, up to the noun
    determiners: tuple[Determiner, ...]  # each row that the determiner may be from
    adjectives: tuple[str, ...]
    between: str = ""  # an adverb or a phrase that belongs to the first adjective

    def in_gender(self, gender: int, noun: str, *, plural: bool) -> list[str]:
        """Return each way to write it before this noun. There are several if its case is not known."""
        rows = [row for row in self.determiners if row.is_plural == plural]
        return list(dict.fromkeys(text for row in rows for text in self.in_row(row, gender, noun)))

    def genders(self, noun: str, *, plural: bool) -> set[int]:
        """Return the genders for which it is right as it stands."""
        return {at for at in range(len(self.grammar.genders)) if self.text in self.in_gender(at, noun, plural=plural)}

    def in_row(self, row: Determiner, gender: int, noun: str) -> list[str]:
        """Return it with this row's determiner, in each spelling that the noun allows, the likeliest first."""
        adjectives = [self._adjective(word, row, gender) for word in self.adjectives]
        words = [word for word in (row.forms[gender], self.between, *adjectives) if word]
        return list(map(self._joined, product(*map(self.grammar.before, words, [*words[1:], noun]))))

    def _joined(self, words: Sequence[str]) -> str:
        text = "".join(word if word.endswith("'") else f"{word} " for word in words)
        text = text.replace("'", "’") if "’" in self.text else text
        if self.text[1:].isupper():
            return text.upper()
        return text[:1].upper() + text[1:] if self.text[:1].isupper() else text

    def _adjective(self, word: str, row: Determiner, gender: int) -> str:
        if not row.endings:
            return _adjectives(self.grammar)[word][gender]
        return _ENDING.sub(row.endings[gender], word)


def opening_of(before: str, grammar: Grammar, own: int = 0) -> PhraseOpening | None:
    """Find the opening at the end of the text before a noun. Its last `own` words are the term's own adjectives."""
    starts = [len(before)]
    while len(starts) <= _MOST_ADJECTIVES and (word := _LAST_WORD.search(before, 0, starts[-1])):
        starts.append(word.start())
    found: list[PhraseOpening] = []
    for start in starts[own:]:
        words = before[start:].split()
        # A capital inside a sentence is that of a noun or a name.
        if words and not before[:start].rstrip("(„“«\"' ")[-1:].isalnum():
            words[0] = words[0][0].lower() + words[0][1:]
        found += _openings(before, start, words, grammar, own)
    return min(found, key=lambda opening: opening.start, default=None)


def openings_before(term: str, before: str, replaced: str, language: str) -> list[str]:
    """Return the text before a term that replaces some words, with its determiner in each gender.

    The determiner may be the first of the words that are replaced.
    """
    if not (grammar := grammar_of(language)):
        return [before]
    cuts = [found.end() for found in _WORD_END.finditer(replaced)][:2]
    for cut in (*reversed(cuts), 0):
        text = before + replaced[:cut]
        opening = opening_of(text, grammar)
        if opening and not (cut and (opening.adjectives or opening.start > len(before))):
            ways = (opening.in_row(row, at, term) for row in opening.determiners for at in range(len(row.forms)))
            return list(dict.fromkeys(text[: opening.start] + way for each in ways for way in each))
    return [before]


def _openings(before: str, start: int, words: Sequence[str], grammar: Grammar, own: int) -> Iterator[PhraseOpening]:
    """Yield the readings in which these words, from `start` on, are the adjectives."""
    between = grammar.between.search(before, 0, start) if len(words) > own else None
    for end in (start, *([between.start()] if between else ())):
        if written := _determiner_pattern(grammar).search(before, 0, end):
            rows = _determiners(grammar)[written[0].strip().lower().replace("’", "'")]
            if fitting := _governing(rows, words, grammar, own):
                at = written.start()
                yield PhraseOpening(grammar, at, before[at:], fitting, tuple(words), before[end:start].strip())
            return
    if words and grammar.bare.search(before, 0, start):
        fitting = _governing(_determiners(grammar).get("", ()), words, grammar, own)
        if fitting and all(_is_adjective(word, grammar) for word in words):
            yield PhraseOpening(grammar, start, before[start:], fitting, tuple(words))


def _governing(
    rows: Sequence[tuple[Determiner, int]], words: Sequence[str], grammar: Grammar, own: int
) -> tuple[Determiner, ...]:
    """Return the rows whose determiner these adjectives can follow. A term's own may still be as it lists them."""

    def follow(row: Determiner, gender: int) -> bool:
        if not row.endings:
            return all(word in _adjectives(grammar) for word in words)
        endings = [found[0] for word in words if word[0].islower() and (found := _ENDING.search(word))]
        return len(endings) == len(words) and set(endings[: len(words) - own]) <= {row.endings[gender]}

    return tuple(dict.fromkeys(row for row, gender in rows if follow(row, gender)))


def _is_adjective(word: str, grammar: Grammar) -> bool:
    """Tell whether a word is a declined adjective, and not an article or an infinitive that ends like one."""
    if word in _adjectives(grammar):
        return True
    entry = grammar.inflection.entry
    return word not in _determiners(grammar) and entry(word) != word and entry(_ENDING.sub("em", word)) is not None


@cache
def _determiners(grammar: Grammar) -> dict[str, list[tuple[Determiner, int]]]:
    """Return the rows and genders of each way in which a determiner is written."""
    found: dict[str, list[tuple[Determiner, int]]] = {}
    for row in grammar.determiners:
        for gender, form in enumerate(row.forms):
            for spelling in grammar.spellings(form):
                found.setdefault(spelling, []).append((row, gender))
    return found


@cache
def _determiner_pattern(grammar: Grammar) -> regex.Pattern[str]:
    forms = sorted(filter(None, _determiners(grammar)), key=len, reverse=True)
    written = (form.replace("'", "['’]") if form.endswith("'") else f"{form} " for form in forms)
    return regex.compile(rf"(?ir)(?<![\w-])(?:{'|'.join(written)})$")


@cache
def _adjectives(grammar: Grammar) -> dict[str, tuple[str, ...]]:
    return {spelling: row for row in grammar.adjectives for form in row for spelling in grammar.spellings(form)}
