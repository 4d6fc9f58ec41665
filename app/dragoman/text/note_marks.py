"""Marks of notes and citations that are plain characters, as in 1998.[1], and no part of the word or number before."""

import regex

from dragoman.text.placeholders import without_placeholders
from dragoman.text.tagged import Tag, Text

_NUMBERS = r"\d{1,3}(?:[,–-]\s?\d{1,3}){0,20}"
_CITATIONS = rf"(?:\[(?:{_NUMBERS}|[a-z])\])+"
_AFTER_STOP = r"(?<=[.,;:!?。，)\"”’])"
# A shorter word may be a unit with its power.
_AFTER_WORD = r"(?<=[\p{L}\p{M}]{3})"
_TYPED = regex.compile(rf"{_AFTER_STOP}{_CITATIONS}|(?:{_AFTER_STOP}|{_AFTER_WORD})[¹²³⁰⁴-⁹]+(?!\w)")
_TAGGED = regex.compile(rf"(?<=\S){_CITATIONS}")
_RAISED = regex.compile(rf"{_TAGGED.pattern}|(?:{_AFTER_STOP}|{_AFTER_WORD}|(?<=[\d%]))(?:{_NUMBERS}|[*†‡]+)")


def note_mark_offsets(text: Text) -> set[int]:
    """Return the offset of every character of the text's note marks."""
    marks = [
        (_RAISED if is_raised(opening) else _TAGGED).fullmatch(text.plain, opening.offset, closing.offset)
        for opening, closing in text.pairs()
    ]
    if _TYPED.search(text.plain):
        marks += _TYPED.finditer(without_placeholders(text.plain))
    return {offset for mark in marks if mark for offset in range(*mark.span())}


def is_raised(tag: Tag) -> bool:
    """Tell whether a tag makes a superscript."""
    return "superscript" in tag.label.lower() or tag.label == "sup"
