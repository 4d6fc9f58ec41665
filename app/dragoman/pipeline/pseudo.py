"""Pseudo-translation, which shows at a glance what a real translation would leave untouched."""

from dragoman.text.choices import choice_syntax
from dragoman.text.placeholders import Placeholder, PlaceholderKind, find_placeholders
from dragoman.text.pseudo_letters import accented
from dragoman.text.tagged import Part, Text


def pseudo(source: Text) -> Text:
    """Give every letter an accented look-alike, or a dot below. What a program reads stays as it is."""
    read = [found[:2] for found in find_placeholders(source.plain) if _is_read(found)]
    kept = {offset for start, end in (*read, *choice_syntax(source.plain)) for offset in range(start, end)}
    letters = [letter if offset in kept else accented(letter) for offset, letter in enumerate(source.plain)]
    parts: list[Part] = []
    position = 0
    for tag in source.tags:
        parts += ["".join(letters[position : tag.offset]), tag]
        position = tag.offset
    return Text.of([*parts, "".join(letters[position:])])


def _is_read(placeholder: Placeholder) -> bool:
    """Tell whether a program reads the placeholder. An address or a path may have a variable inside it."""
    is_syntax = placeholder.kind in (PlaceholderKind.VARIABLE, PlaceholderKind.MARKUP)
    return is_syntax or any(sign in placeholder.text for sign in "%{")
