"""Words that are easily put for one another, and change the meaning: opposites, modal verbs, periods and numbers."""

from collections import defaultdict
from collections.abc import Iterator
from enum import StrEnum
from functools import cache
from itertools import combinations, permutations, product
from pathlib import Path

from babel.units import format_unit

from dragoman.text.number_words import spellings
from dragoman_models.languages import base_language, locale_of


class Relation(StrEnum):
    OPPOSITE = "opposite"
    OBLIGATION = "obligation"
    QUANTITY = "quantity"
    NEGATION = "negation"


# The closed classes of English grammar, which WordNet leaves out. Any word of a group may be put for any other.
_ENGLISH = {
    Relation.OPPOSITE: "before/after, above/below, over/under, to/from, into/from, and/or, inside/outside, "
    "within/outside, for/against, in favour of/against, until/from, prior/subsequent, including/excluding, "
    "first/last, latest/earliest",
    Relation.OBLIGATION: "must/may/should, shall/may/should, can/must, will/may, must not/need not, "
    "shall not/need not, may not/need not, required/permitted/recommended, mandatory/optional/recommended, "
    "obliged/entitled",
    Relation.QUANTITY: "all/some/most, each/some, every/some, both/one, once/twice, "
    "twice/three times, half/twice, many/few, most/few, always/sometimes, annual/quarterly/monthly, "
    "hourly/daily/weekly/monthly/quarterly/annually, hundred/thousand/million/billion, half/third/quarter, "
    "euro/dollar/pound/franc, euros/dollars/pounds/francs",
    Relation.NEGATION: "with/without, if/unless, always/never, any/no, nothing/something, none/all",
}
# What may be put for one of these, and not the other way round.
_ENGLISH_ONE_WAY = {
    Relation.OBLIGATION: "has to/may/should, have to/may/should, needs to/may/should, need to/may/should, "
    "is to/may, are to/may, not have to/must not, not need to/must not, cannot/need not",
    Relation.QUANTITY: "every other/every",
    Relation.NEGATION: "never/also, no/a, neither/both, nor/and",
}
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


def without_negation(word: str) -> str | None:
    """Return what is left of an English word in small letters without its negation, or None if it has none."""
    word = word.replace("’", "'")
    known = dict.fromkeys(("not", "never", "no", "non"), "") | {"can't": "can", "cannot": "can", "won't": "will"}
    return known.get(word, word[:-3] if word.endswith("n't") else None)


@cache
def _lexicon(language: str) -> dict[str, dict[str, Relation]]:
    found: dict[str, dict[str, Relation]] = defaultdict(dict)
    groups = [(Relation.QUANTITY, group) for group in _quantities(language)]
    if language == "en":
        for line in Path(__file__).with_name("opposites.txt").read_text(encoding="utf-8").splitlines():
            word, *opposites = line.split()
            if word != "#":
                found[word] = dict.fromkeys(opposites, Relation.OPPOSITE)
        groups += [(kind, group.split("/")) for kind, listed in _ENGLISH.items() for group in listed.split(", ")]
        for relation, listed in _ENGLISH_ONE_WAY.items():
            for word, *others in (group.split("/") for group in listed.split(", ")):
                found[word] |= dict.fromkeys(others, relation)
    for relation, group in groups:
        for word, other in permutations(group, 2):
            found[word.lower()][other] = relation
    return found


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
