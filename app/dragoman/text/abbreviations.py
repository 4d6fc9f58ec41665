"""What a language's abbreviations say about the full stop after them."""

import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

_SHARED_LISTS = {"nb": "no", "nn": "no", "gsw": "de", "lb": "de", "gl": "es", "ca": "es", "be": "ru", "ms": "id"}


@dataclass(frozen=True)
class Abbreviations:
    """The classes of abbreviations.toml, which explains them."""

    leading: frozenset[str]
    numbering: frozenset[str]
    trailing: frozenset[str]
    openers: frozenset[str]
    ordinals: bool
    clients: frozenset[str] = frozenset()  # a client's own, which end no sentence whatever follows


def is_listed(word: str, words: frozenset[str]) -> bool:
    return word in words or word.lower() in words


def has_own_lists(language: str) -> bool:
    return language in _tables()


@cache
def abbreviations_of(language: str) -> Abbreviations:
    """Return a language's lists, or else the English ones, as texts quote English more than any other."""
    tables = _tables()
    own = tables.get(_SHARED_LISTS.get(language, language), tables["en"])
    leading, numbering, trailing, openers = (
        frozenset(f"{tables['all'].get(kind, '')} {own.get(kind, '')}".split())
        for kind in ("leading", "numbering", "trailing", "openers")
    )
    return Abbreviations(leading, numbering, trailing, openers, own.get("ordinals", False))


@cache
def _tables() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
