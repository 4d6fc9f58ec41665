"""What is changed as a translator types: quotation marks, apostrophes, and the words of their AutoCorrect list.

Each function takes the text up to the cursor, which ends with the character just typed, and returns what it becomes.
"""

from collections.abc import Mapping

import regex

from dragoman.text.placeholders import find_variables
from dragoman.text.typography import marks_spaced_in, quotation_marks
from dragoman_models.languages import base_language

SOFTWARE_FORMATS = ("PO", "POT", "JSON", "Xcode string catalogue")

_APOSTROPHE, _NO_BREAK = "’", "\u00a0"
_SINGLE_MARKS = {"„“": "‚‘", "„”": "‚’", "””": "’’", "»«": "›‹", "「」": "『』"}  # by the double ones
_BEFORE_OPENING = regex.compile(r"[\s(\[{/–—¿¡：，、（]")
# Between backticks, in a tag or in braces, in an address or a path, or right after = or the bracket of a call.
_IN_CODE = regex.compile(
    r"^[^`]*+(?:`[^`]*+`[^`]*+)*+`[^`]*+$|<[a-zA-Z][^<>]*+$|\{[^{}]*+$|(?:://|\\)\S*$|(?:=|\w\().$"
)
_CODE_WITH_QUOTES = regex.compile(r"""[=\\{]\s?["']|\w\(["']|["']\s?[=}]|":\s?["\d\[{]""")
_OPENED_STRAIGHT = regex.compile(r'(?<![^\s(\[=])"[^"]*+$')
_ELIDED = {"nl": regex.compile(r"‘(?=[stnkmr][ -]$)"), "en": regex.compile(r"‘(?=(?:\d\ds|em|til|tis) $)")}
_WORD_CHARACTER = regex.compile(r"[\w'’]")


def is_code(source: str) -> bool:
    """Tell whether a source is a software string or quotes code, so that its straight marks may be syntax."""
    return bool(_CODE_WITH_QUOTES.search(source) or find_variables(source))


def with_typographic_marks(typed: str, language: str) -> str:
    """Turn a straight quotation mark or apostrophe into the language's own. A language with none listed keeps them."""
    pairs = quotation_marks(language)
    if not pairs or not typed:
        return typed
    double, before, last = pairs[0], typed[:-1], typed[-1]
    is_swiss = double == "«»" and base_language(language) == "de"
    single = "‹›" if is_swiss else _SINGLE_MARKS.get(double, "‘’")
    if last in "\"'":
        # A mark that was left straight, or made straight again, gets a straight partner.
        is_straight = last == '"' and _OPENED_STRAIGHT.search(before)
        mark = last if is_straight or _IN_CODE.search(typed) else _mark_for(before, last, double, single, language)
        if mark == "»" and mark in marks_spaced_in(language):
            return before.rstrip(" " + _NO_BREAK) + _NO_BREAK + mark
        return before + mark + (_NO_BREAK if mark == "«" and mark in marks_spaced_in(language) else "")
    if last.isalpha() and before[-1:] == single[1] and before[-2:-1].isalpha() and single[1] in "‘›‹":
        return before[:-1] + _APOSTROPHE + last  # what seemed to close a quotation is inside a word
    if last in marks_spaced_in(language) and last != "«" and before.endswith(" ") and not _IN_CODE.search(typed):
        return before[:-1] + _NO_BREAK + last
    if typed.endswith(f"«{_NO_BREAK} "):
        return before
    elided = _ELIDED.get(base_language(language))
    return elided.sub(_APOSTROPHE, typed) if elided else typed


def autocorrected(typed: str, entries: Mapping[str, str]) -> str:
    """Replace what stands before a space or a mark, if the list has it. An entry in small letters follows capitals."""
    before, last = typed[:-1], typed[-1:]
    if not entries or _WORD_CHARACTER.match(last) or _IN_CODE.search(typed):
        return typed
    for size in sorted({len(entry) for entry in entries if 0 < len(entry) <= len(before)}, reverse=True):
        head, found = before[:-size], before[-size:]
        if found[0].isalnum() and (head[-1:].isalnum() or regex.search(r"\w[.@/_]$", head[-2:])):
            continue
        if found in entries:
            return head + entries[found] + last
        if (new := entries.get(found.lower())) and found[0].isupper():
            return head + (new.upper() if size > 1 and found.isupper() else new[0].upper() + new[1:]) + last
    return typed


def _mark_for(before: str, straight: str, double: str, single: str, language: str) -> str:
    opening, closing = list(double if straight == '"' else single)
    previous = before[-1:]
    is_open = before.rfind(opening) > before.rfind(closing) if opening != closing else before.count(opening) % 2 == 1
    if straight == "'" and opening != closing:
        # An apostrophe inside a word may look like the closing mark, and closes nothing.
        is_open = opening in regex.split(rf"{closing}(?!\w)", before)[-1]
    if is_open and (not previous.isspace() or closing in marks_spaced_in(language)):
        return closing
    if not previous or _BEFORE_OPENING.match(previous) or (previous in (double[0], single[0]) and previous != closing):
        return opening
    if previous.isdigit() and (straight == '"' or base_language(language) in ("de", "fr", "it")):
        return straight  # inches, minutes, or the Swiss separator of thousands
    if base_language(language) in ("ja", "zh") and not (previous.isascii() and straight == "'"):
        return opening
    if straight == "'":
        return _APOSTROPHE
    is_after_elision = previous == _APOSTROPHE and base_language(language) in ("fr", "it", "ca")
    return opening if is_after_elision else closing
