"""Checks that a translation addresses its reader as the brief says, and in the regional variant asked for."""

import tomllib
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

import regex

from dragoman.quality.comparison import Comparison
from dragoman.quality.findings import Finding, Severity
from dragoman.text.words import find_words
from dragoman_messages.message import Message
from dragoman_models.languages import base_language, language_name

_OPPOSITE = {"formal": "informal", "informal": "formal"}
_LATIN_AMERICA = "AR BO CL CO CR CU DO EC GT HN MX NI PA PE PY US UY VE".split()
_LIKE = {"de-LI": "de-CH", "en-AU": "en-GB", "en-IE": "en-GB", "en-NZ": "en-GB"} | {
    f"es-{region}": "es-419" for region in _LATIN_AMERICA
}


def check_formality(comparison: Comparison) -> Iterator[Finding]:
    if not (unwanted := _OPPOSITE.get(comparison.formality)):
        return
    source, target = comparison.source, comparison.target
    if found := address_words(source.prose, target.prose, source.language, target.language).get(unwanted):
        word = found[0].strip()
        code = "formality.address.formal" if unwanted == "formal" else "formality.address.informal"
        message = Message(code, word=word)
        yield Finding.of(message, Severity.WARNING, found.span(), about=word)


def address_words(source: str, target: str, source_language: str, target_language: str) -> dict[str, regex.Match[str]]:
    """Return a translation's first formal and first informal word of address, as far as it has them.

    A word that was copied from the source, such as the command dir or the name du Pont, addresses nobody.
    """
    words: dict[str, regex.Match[str]] = {}
    for form, pattern in _address_patterns(target_language).items():
        in_source = _address_patterns(source_language).get(form)
        for found in pattern.finditer(target):
            is_copied = found[0] in source and any(word.text == found[0] for word in find_words(source))
            if not is_copied or (in_source and in_source.search(source)):
                words[form] = found
                break
    return words


def is_misconjugated(text: str, language: str) -> bool:
    """Tell whether the informal pronoun stands with a verb of another person, as in "tu avez"."""
    pattern = _table().get(base_language(language), {}).get("clash")
    return bool(pattern and regex.search(pattern, text))


def check_variant(comparison: Comparison) -> Iterator[Finding]:
    language = comparison.target.language
    if "-" in language and (pattern := _table()["variants"].get(_LIKE.get(language, language))):
        for found in regex.finditer(rf"\b(?:{pattern})\b", comparison.target.prose):
            message = Message("variant.word", word=found[0], language=language_name(language))
            yield Finding.of(message, Severity.WARNING, found.span(), about=found[0])


def register_example(language: str, formality: str) -> str | None:
    """Return an example sentence in this register. It says the same in every language."""
    example: list[str] | None = _table().get(base_language(language), {}).get("example")
    if not example:
        return None
    formal, informal = example
    return informal if formality == "informal" else formal


@cache
def _address_patterns(language: str) -> dict[str, regex.Pattern[str]]:
    patterns = _table().get(base_language(language), {})
    return {form: regex.compile(patterns[form]) for form in _OPPOSITE if form in patterns}


@cache
def _table() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("register.toml").read_text(encoding="utf-8"))
