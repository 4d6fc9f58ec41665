"""Messages that choose between wordings, as ICU's {count, plural, one {# file} other {# files}} does.

Java's choice, Fluent's selectors and MediaWiki's PLURAL and GENDER do the same.
"""

import re
from dataclasses import dataclass, field
from functools import cache

from dragoman_models.languages import locale_of

CHOICE = re.compile(r"\{\s*(\w+)\s*,\s*(plural|selectordinal|select)\s*,\s*(?:offset:\s*\d+\s*)?")
BRANCH = re.compile(r"([^\s{}]+)\s*\{")
PLURAL_FORMS = ("zero", "one", "two", "few", "many", "other")

_LIMIT = r"\s*-?[\d.∞]+\s*[#<≤]"
_VARIANT = r"\s*\*?\[[\w.-]+\] ?"
# For each syntax: what begins a choice and its first branch, what lies between two branches, and what ends it.
_SYNTAXES = {
    "icu": (CHOICE.pattern + BRANCH.pattern, r"\}\s*(=?[\w-]+)\s*\{", r"\}\s*\}"),
    "java": (rf"\{{\d+\s*,\s*choice\s*,{_LIMIT}", rf"\|{_LIMIT}", r"\}"),
    "fluent": (rf"\{{\s*[$\w(-][^{{}}\n]{{0,80}}?->{_VARIANT}", _VARIANT, r"\s*\}"),
    "wiki": (r"\{\{(?i:plural|gender):[^{}|]{0,40}\|(?:\d+=)?", r"\|(?:\d+=)?", r"\}\}"),
}
_OPENING = re.compile("|".join(f"(?P<{name}>{opening})" for name, (opening, _, _) in _SYNTAXES.items()))
_BETWEEN = {name: re.compile(between) for name, (_, between, _) in _SYNTAXES.items()}
_ENDING = {name: re.compile(ending) for name, (_, _, ending) in _SYNTAXES.items()}
_SIGN = re.compile(r"[{}|#]|\*?\[")


@dataclass
class MessageChoice:
    start: int
    syntax: str
    argument: str = ""  # this and the rest are known for ICU alone
    kind: str = ""
    branches: list[str] = field(default_factory=list)


@dataclass
class MessageChoices:
    """The choices of one message."""

    found: list[MessageChoice] = field(default_factory=list)
    syntax: list[tuple[int, int]] = field(default_factory=list)  # the stretches around and between the branches
    counts: list[int] = field(default_factory=list)  # where a # stands for the number
    is_well_formed: bool = True


def read_choices(plain: str) -> MessageChoices:
    choices = MessageChoices()
    if "{" not in plain or not _OPENING.search(plain):
        return choices
    stack: list[MessageChoice | None] = []  # None for the braces of a variable
    position = 0
    while sign := _SIGN.search(plain, position):
        at, position = sign.span()
        current = stack[-1] if stack else None
        if plain[at - 1 : at + 2] in ("'{'", "'}'", "'#'"):
            continue
        if syntax := _OPENING.match(plain, at):
            stack.append(choice := MessageChoice(at, syntax.lastgroup or ""))
            choices.found.append(choice)
            if choice.syntax == "icu":
                choice.argument, choice.kind, choice.branches = syntax[2], syntax[3], [syntax[4]]
        elif current and (syntax := _BETWEEN[current.syntax].match(plain, at)):
            current.branches += syntax.groups()
        elif current and (syntax := _ENDING[current.syntax].match(plain, at)):
            stack.pop()
        elif sign[0] == "{":
            stack.append(None)
        elif sign[0] == "}":
            choices.is_well_formed &= bool(stack) and stack.pop() is None
        elif sign[0] == "|" and current and current.syntax == "java":
            choices.is_well_formed = False
        elif sign[0] == "#" and current and any(each and each.kind not in ("", "select") for each in stack[-20:]):
            choices.counts.append(at)
        if syntax:
            choices.syntax.append(syntax.span())
            position = syntax.end()
    choices.is_well_formed &= not stack
    return choices


def choice_syntax(plain: str) -> list[tuple[int, int]]:
    """Return the stretches around and between the branches."""
    return read_choices(plain).syntax if "{" in plain else []


@cache
def counts_by_form(language: str, ordinal: bool = False) -> dict[str, list[int]]:
    """Return the plural forms that whole numbers of everyday size take in a language, each with those numbers."""
    locale = locale_of(language)
    counts: dict[str, list[int]] = {}
    for count in range(200):
        counts.setdefault((locale.ordinal_form if ordinal else locale.plural_form)(count), []).append(count)
    return counts


def all_plural_forms(language: str, ordinal: bool = False) -> list[str]:
    """Return a language's plural forms, including those for fractions and millions."""
    locale = locale_of(language)
    tags = (locale.ordinal_form if ordinal else locale.plural_form).tags
    return [form for form in PLURAL_FORMS if form in tags or form == "other"]


def one_is_for_more(language: str) -> bool:
    """Tell whether the form for 1 serves other numbers too, as Russian's does for 21."""
    return max(counts_by_form(language).get("one", [1])) > 1
