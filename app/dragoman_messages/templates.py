"""Filling values into the templates of messages and of the window's own texts."""

from collections.abc import Callable, Mapping
from string import Formatter

# Gives the index of the plural form that a number takes in some language.
PluralRule = Callable[[float], int]


def english_plural(number: float) -> int:
    return 0 if number == 1 else 1


def fill(template: str, values: Mapping[str, object], plural: PluralRule = english_plural) -> str:
    """Fill in a template as `str.format` does, with two additions.

    `{count:# file|# files}` chooses the plural form for a number, and puts the number where `#` is.
    A list is joined with commas, or with the separator that is given: `{names: and }`.
    """
    parts = []
    for literal, name, form, _ in Formatter().parse(template):
        parts.append(literal)
        if name:
            parts.append(_formatted(values[name], form or "", plural))
    return "".join(parts)


def _formatted(value: object, form: str, plural: PluralRule) -> str:
    if isinstance(value, list | tuple):
        return (form or ", ").join(map(str, value))
    if "|" in form and isinstance(value, int | float):
        forms = form.split("|")
        return forms[min(plural(value), len(forms) - 1)].replace("#", f"{value:,}")
    return format(value, form)
