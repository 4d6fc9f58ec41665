"""Words that are easily put for one another, and change the meaning: opposites, modal verbs, periods and numbers."""

import tomllib
from collections import defaultdict
from collections.abc import Iterator
from enum import StrEnum
from functools import cache
from itertools import combinations, permutations, product
from pathlib import Path
from typing import Any

import regex
from babel.units import format_unit

from dragoman.text.number_words import spellings
from dragoman.text.stretches import Stretch, overlaps
from dragoman_models.languages import base_language, locale_of


class Relation(StrEnum):
    OPPOSITE = "opposite"
    OBLIGATION = "obligation"
    QUANTITY = "quantity"
    NEGATION = "negation"


AUXILIARIES = frozenset(
    "am are is was were has have had do does did must shall may should will would can could".split()
)
DETERMINERS = frozenset("a an the this that these those its their his her your our my any all each every no".split())
GRAMMAR_WORDS = (AUXILIARIES | DETERMINERS).union(
    "about after against as at before between by during for from in into of on onto over per through to under until "
    "upon via with within without and but or if when where while which who how than then not also always never only "
    "be been being i we you he she it they me us him them".split()
)
NEGATORS = frozenset(("not", "no", "never", "nothing", "none", "neither", "nor"))
LONGEST_PHRASE = 3  # words
_UNITS = (
    ("duration", "second minute hour day week month year"),
    ("length", "millimeter centimeter meter kilometer"),
    ("length", "inch foot yard mile"),
    ("mass", "microgram milligram gram kilogram"),
    ("volume", "milliliter liter"),
    ("volume", "teaspoon tablespoon"),
)
_NUMBERS = (*range(1, 21), *range(30, 100, 10))


def confusable_with(word: str, language: str) -> dict[str, Relation]:
    """Return what may wrongly stand for a word or a short phrase, in its own language."""
    return _lexicon(base_language(language)).get(word.lower(), {})


def negations_in(text: str, language: str) -> Iterator[tuple[int, int, str]]:
    """Yield the start and end of each negation, and what would stand there without it."""
    taken: list[Stretch] = []
    for pattern, rest in _grammars().get(base_language(language), {}).get("negations", ()):
        for found in regex.finditer(pattern, text, regex.IGNORECASE):
            if not any(overlaps(found.span(), span) for span in taken):
                taken.append(found.span())
                yield *found.span(), found.expand(rest).strip()


@cache
def _lexicon(language: str) -> dict[str, dict[str, Relation]]:
    found: dict[str, dict[str, Relation]] = defaultdict(dict)
    if language == "en":
        for line in Path(__file__).with_name("opposites.txt").read_text(encoding="utf-8").splitlines():
            word, *opposites = line.split()
            if word != "#":
                found[word] = dict.fromkeys(opposites, Relation.OPPOSITE)
    grammar = _grammars().get(language, {})
    for relation, (word, *others) in _groups(grammar.get("one_way", {})):
        found[word] |= dict.fromkeys(others, relation)
    for relation, group in *((Relation.QUANTITY, group) for group in _quantities(language)), *_groups(grammar):
        for word, other in permutations(group, 2):
            found[word.lower()][other] = relation
    return found


@cache
def _grammars() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("grammar.toml").read_text(encoding="utf-8"))


def _groups(table: dict[str, Any]) -> Iterator[tuple[Relation, list[str]]]:
    for relation in Relation:
        yield from ((relation, group.strip().split("/")) for group in table.get(relation, "").split(",") if group)


def _quantities(language: str) -> Iterator[list[str]]:
    """Yield CLDR's names for the weekdays, the months, the units and the small numbers."""
    locale = locale_of(language)
    for names in locale.days, locale.months:
        yield list(names["format"]["wide"].values())
    spelt = [locale, locale_of("en-GB")] if language == "en" else [locale]
    for count, its, (measure, units) in product((1, 2), spelt, _UNITS):
        named = (format_unit(count, f"{measure}-{unit}", "long", locale=its) for unit in units.split())
        yield list(dict.fromkeys(name.replace(str(count), "").strip() for name in named))
    for purpose in "CARDINAL", "ORDINAL":
        words = {number: forms[0] for number in _NUMBERS if (forms := spellings(number, language, purpose))}
        for one, other in combinations(words, 2):
            if other - one <= 2 or other in (2 * one, one + 10, 10 * one, 10 * (one - 10)):
                yield [words[one], words[other]]
