"""Where a term stands as the main noun of a phrase."""

from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple, Self

import regex

from dragoman.glossary.compounds import compound_parts, has_compounds
from dragoman.glossary.concepts import Term
from dragoman.glossary.inflection import fold
from dragoman.glossary.occurrences import find_term
from dragoman.glossary.word_classes import is_noun
from dragoman.pipeline.agreement.grammar import Grammar
from dragoman.pipeline.agreement.openings import PhraseOpening, opening_of
from dragoman.text.frequencies import word_frequencies

_SHORTEST_HEAD, _LONGEST_SIMPLE_WORD = 3, 8
_WORD = regex.compile(r"[\w\u00ad]+(?:[-‐‑][\w\u00ad]+)*")
# In German, the pronouns of address have a capital too.
_GOES_ON = regex.compile(r"[-‐‑/]| (?!(?:Sie|Ihnen|Du|Di(?:r|ch)|Euch|(?:Ihr|Dein|Eue?r)(?:e[mnrs]?)?)\b)\p{Lu}")


class NounPhrase(NamedTuple):
    """A term in a sentence, with the words before it that agree with it."""

    opening: PhraseOpening
    noun: str  # the term's main noun as it is written, with any compound that it ends
    listed: str  # the same as the glossary lists it
    end: int  # of the whole term

    @property
    def noun_start(self) -> int:
        return self.opening.start + len(self.opening.text)

    @property
    def is_as_listed(self) -> bool:
        return fold(self.noun) == fold(self.listed)

    @property
    def is_misspelt(self) -> bool:
        """Whether a model has given the noun a form that it cannot have there: "la trocarte"."""
        noun, listed, inflection = fold(self.noun), fold(self.listed), self.opening.grammar.inflection
        if (
            noun.startswith(listed)
            and self.is_another_word
            and self.opening.grammar.plural.fullmatch(noun[len(listed) :])
        ):
            return True  # a plural after a singular's determiner
        if noun == listed or not inflection.has_dictionary or inflection.entry(self.noun) or inflection.entry(noun):
            return False
        # A term that is listed in the plural is shorter in the singular.
        is_cut = listed.startswith(noun) and not listed.endswith(("s", "x")) and not self.is_listed_in_plural
        return is_cut or (noun.startswith(listed) and self.is_another_word)

    @property
    def is_another_word(self) -> bool:
        """Whether the noun only belongs to the term's family, as a feminine does, or is in the wrong number."""
        may_be_plural = any(row.is_plural for row in self.opening.determiners)
        is_plural = may_be_plural and self.opening.grammar.plural.search(self.noun)
        return not (self.is_as_listed or self._is_inflected or is_plural)

    def in_plural(self, text: str) -> tuple[str, Self]:
        """Give the term its plural where it was copied as listed, and its words need only an s: "les ajutage"."""
        grammar, start = self.opening.grammar, self.noun_start
        if not self.is_as_listed or not all(row.is_plural for row in self.opening.determiners):
            return text, self
        written = text[start : self.end].split(" ")
        words = list(takewhile(lambda word: regex.split("['’]", word)[0] not in grammar.links, written))
        singulars = [word for word in words if not grammar.plural.search(word)]
        if self.noun not in singulars or not all(_takes_an_s(word, grammar) for word in singulars):
            return text, self
        plural = " ".join([*(word + "s" * (word in singulars) for word in words), *written[len(words) :]])
        return text[:start] + plural + text[self.end :], self._replace(noun=f"{self.noun}s", end=start + len(plural))

    def with_noun(self, noun: str, text: str) -> tuple[str, Self]:
        """Return the text and the phrase with the noun in another spelling."""
        start, end = self.noun_start, self.end + len(noun) - len(self.noun)
        return text[:start] + noun + text[start + len(self.noun) :], self._replace(noun=noun, end=end)

    @property
    def _is_inflected(self) -> bool:
        return bool(self.opening.grammar.cases.fullmatch(fold(self.noun).removeprefix(fold(self.listed))))

    @property
    def is_listed_in_plural(self) -> bool:
        grammar = self.opening.grammar
        head = last_of_compound(self.listed, grammar)
        return grammar.inflection.entry(head) is not None and not is_dictionary_form(head, grammar)


def _takes_an_s(word: str, grammar: Grammar) -> bool:
    return word.isalpha() and word.islower() and bool(grammar.plural_in_s.search(word))


def main_noun(term: Term, grammar: Grammar) -> tuple[int, str]:
    """Return how many words stand before the one that gives a term its gender, and that word."""
    words = _WORD.findall(term.wording) or [""]
    if grammar.capitals:
        at = next((at for at, word in enumerate(words) if word[:1].isupper()), 0)
        while words[at + 1 :] and words[at + 1][0].isupper():
            at += 1
    elif grammar.head_first:
        adjectives = {form for row in grammar.adjectives for form in row}
        at = next((at for at, word in enumerate(words) if word.lower() not in adjectives), 0)
    else:
        at = len(words) - 1
    return at, words[at]


def is_dictionary_form(noun: str, grammar: Grammar) -> bool:
    """Tell whether a noun is a singular. The dictionary has one lemma for each form: Tüll for Tülle, but not Tüllen."""
    return any(grammar.inflection.entry(noun + ending) == noun for ending in ("", "s", "n"))


def last_of_compound(noun: str, grammar: Grammar) -> str:
    """Return the last word of a compound, whose gender it has: Rad for Laufrad. A model knows that one better."""
    language, entry = grammar.inflection.language, grammar.inflection.entry
    if not has_compounds(language):
        return noun
    frequencies = word_frequencies(language)
    cased = str.capitalize if grammar.capitals else str.lower
    whole = noun = noun.rpartition("-")[2]
    while noun.casefold() not in frequencies and (noun == whole or len(noun) > _LONGEST_SIMPLE_WORD):
        parts = (cased(noun[start:]) for start, end in compound_parts(noun, language) if end == len(noun))
        if not (heads := [part for part in parts if len(part) >= _SHORTEST_HEAD and entry(part)]):
            break
        noun = max(heads, key=len)
    return noun


def phrases_of(term: Term, text: str, grammar: Grammar) -> Iterator[NounPhrase]:
    """Yield each phrase of a text that has the term as its main noun, and a determiner or an adjective before it."""
    own, listed = main_noun(term, grammar)
    if len(grammar.genders) > 1 and (is_noun(term) is False or any(listed in row for row in grammar.adjectives)):
        return
    if grammar.capitals and not listed[:1].isupper():
        return
    size = len(_WORD.findall(term.wording))
    for start, end in dict.fromkeys(found.span for found in find_term(term, text)):
        words = [word for word in _WORD.finditer(text) if word.end() > start and word.start() < end]
        if len(words) != size:
            continue
        noun = words[own]
        if grammar.head_first:
            is_main = words[0].start() == start
        else:  # A word before another noun only says what kind that is.
            is_main = words[-1].end() == end and not _GOES_ON.match(text, noun.end())
        if is_main and (opening := opening_of(text[: noun.start()], grammar, own)):
            # What a compound has before the term stays.
            lead = text[noun.start() : start]
            is_inside = bool(lead) and not lead.endswith("-")
            yield NounPhrase(opening, noun[0], lead + (listed.lower() if is_inside else listed), end)
