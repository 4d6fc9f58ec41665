"""One language's table of the words that agree with a noun."""

import tomllib
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import product
from operator import ne
from pathlib import Path
from typing import Any, NamedTuple

import regex

from dragoman.glossary.inflection import inflection_of
from dragoman.text.frequencies import UNLISTED, word_frequencies
from dragoman_models.languages import base_language

Forms = tuple[str, ...]  # one for each gender
_LONGEST_SMALL_WORD = 3
_RAREST_FORM = 200
_NEVER = "(?!)"


class Determiner(NamedTuple):
    forms: Forms
    endings: Forms  # of the adjectives after it; empty where it does not govern them
    is_plural: bool


class Grammar:
    """A language's part of languages.toml, which explains the names. A gender is an index into `genders`."""

    def __init__(self, language: str, table: dict[str, Any]) -> None:
        self.inflection = inflection_of(language)
        self._lists = {name: words.split() for name, words in table.get("lists", {}).items()}
        self.genders: list[str] = table["genders"].split()
        self.head_first: bool = table.get("head_first", False)
        self.capitals: bool = table.get("capitals", False)
        self.links: list[str] = table.get("links", "").split()
        self.genitives: list[str] = table.get("genitives", "").split()
        self.models, self.frames, self.adjectives, self.pronouns, self._suffixes = (
            list(map(_forms, self._expanded(table.get(name, ()))))
            for name in ("models", "frames", "adjectives", "pronouns", "suffixes")
        )
        self.determiners = [
            Determiner(_forms(forms), _forms(endings), name == "plurals")
            for name in ("determiners", "plurals")
            for forms, _, endings in (row.partition("|") for row in self._expanded(table.get(name, ())))
        ]
        self.relative, self.plural, self.cases, self.plural_in_s, self._unsure = (
            self._pattern(table.get(name, _NEVER)) for name in ("relative", "plural", "cases", "plural_in_s", "unsure")
        )
        self.same_plural = self._pattern(table.get("same_plural", self.plural.pattern))
        self.between = self._pattern(rf"(?r)(?<![\w-])(?:{table.get('between', _NEVER)})$")
        self.bare = self._pattern(table.get("bare", ""))
        self.sure, self.likely = (list(map(self._pattern, table.get(name, ()))) for name in ("sure", "likely"))
        self._elisions = [
            (regex.compile(f"(?i){rule['before']}"), dict(map(_pair, self._expanded(rule["forms"].split()))))
            for rule in table.get("elisions", ())
        ]

    def with_lookalikes(self, rows: Sequence[Determiner]) -> list[Determiner]:
        """Add the cases that differ from these in one gender only. A model that meant "das" may need "den"."""
        similar = (
            other
            for row, other in product(rows, self.determiners)
            if len(row.forms) > 2 and all(row.forms) and sum(map(ne, row.forms, other.forms)) == 1
        )
        return list(dict.fromkeys([*rows, *similar]))

    def spellings(self, form: str) -> list[str]:
        """Return a form as it may be written before any word: le and l'."""
        return [form, *(changed[form] for _, changed in self._elisions if form in changed)]

    def before(self, form: str, word: str) -> list[str]:
        """Return how a form is written before this word. Where that is in doubt, the likeliest way comes first."""
        changed = next((changed for pattern, changed in self._elisions if pattern.match(word)), {})
        return [changed.get(form, form), *(self.spellings(form) if self._unsure.match(word) else ())]

    def adjective_in(self, gender: int, word: str) -> str | None:
        """Return what a word would be in this gender, if it may be an adjective or a participle of another."""
        shares = word_frequencies(self.inflection.language)
        for row, plural in product(self._suffixes, ("", "s")):
            for ending in (form + plural for form in row if form != row[gender] and word.endswith(form + plural)):
                changed = word.removesuffix(ending) + row[gender] + plural
                is_word = self.inflection.entry(word) and self.inflection.entry(changed)
                # A common word whose other form is unheard of is no adjective: sous, and soues.
                is_used = shares.get(changed, UNLISTED) * _RAREST_FORM > shares.get(word, 0)
                if is_word and is_used and (all(row) or len(word) > _LONGEST_SMALL_WORD):
                    return changed
        return None

    def _expanded(self, rows: Iterable[str]) -> Iterator[str]:
        for row in rows:
            name = next((name for name in self._lists if f"{{{name}}}" in row), None)
            yield from (row.replace(f"{{{name}}}", word) for word in self._lists[name]) if name else [row]

    def _pattern(self, pattern: str) -> regex.Pattern[str]:
        for name, words in self._lists.items():
            pattern = pattern.replace(f"{{{name}}}", "|".join(words))
        return regex.compile(pattern)


def grammar_of(language: str) -> Grammar | None:
    """Return a language's table, or None if it has none."""
    return _grammar(base_language(language))


@cache
def _grammar(language: str) -> Grammar | None:
    tables = tomllib.loads(Path(__file__).with_name("languages.toml").read_text(encoding="utf-8"))
    return Grammar(language, tables[language]) if language in tables else None


def _forms(row: str) -> Forms:
    return tuple("" if form == "-" else form.replace("_", " ") for form in row.split())


def _pair(rule: str) -> tuple[str, str]:
    plain, _, changed = rule.replace("_", " ").partition(":")
    return plain, changed
