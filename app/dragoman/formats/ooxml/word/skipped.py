"""Wording of a Word document that is left as it is, and that a translator should know of."""

import re
from collections.abc import Iterable

from dragoman.formats.document import Skipped
from dragoman.formats.elements import is_inside
from dragoman.formats.ooxml.office import count_unoffered
from dragoman.formats.ooxml.word.instructions import classify
from dragoman.formats.ooxml.word.outline import FieldSpan, Outline
from dragoman.text.markup import Element, local, text_of
from dragoman.text.tagged import TagKind
from dragoman.text.words import has_letters

_FROM_OUTSIDE = {"INCLUDETEXT", "INCLUDE", "LINK", "DDE", "DDEAUTO", "DATABASE", "RD", "AUTOTEXT", "GLOSSARY"}
# Their results show data, or follow wording that is offered.
_FOLLOWING = {"MERGEFIELD", "GREETINGLINE", "ADDRESSBLOCK", "REF", "STYLEREF", "SEQ", "PAGE", "INFO"}
_WORD = re.compile(r"[^\W\d_]{3}")
_COPY = "{*}Fallback"  # repeats shapes for older programs
_ELEMENTS = {
    "del": "office.tracked-deletions", "rt": "office.ruby-readings", "control": "office.activex-controls",
    "altChunk": "office.embedded-documents", "subDoc": "office.embedded-documents", "contentPart": "office.handwriting",
}  # fmt: skip


def count_skipped(stories: Iterable[Element], outline: Outline, skipped: Skipped) -> None:
    for story in stories:
        count_unoffered(story, skipped)
        for element in story.iter(*(f"{{*}}{name}" for name in _ELEMENTS)):
            name = local(element.tag)
            if not is_inside(element, _COPY) and (name != "del" or has_letters(text_of(element))):
                skipped.count(_ELEMENTS[name])
    for field in outline.fields.values():
        if field.is_shown and (code := _skipped_code(field, outline)) and not is_inside(field.element, _COPY):
            skipped.count(code)


def _skipped_code(field: FieldSpan, outline: Outline) -> str | None:
    kind, label = classify(field.instruction)
    if field.name in _FROM_OUTSIDE:
        return "office.linked-fields"
    if label == "citation" or field.name == "BIBLIOGRAPHY":
        return "office.citations"
    if label in ("date", "time") or r"\@" in field.instruction:
        return "office.date-formats"
    is_following = field.name in _FOLLOWING or field.source[1] in outline.bookmarks
    is_spelt_out = re.search(r"(?i)\\p\b|(?:card|ord|dollar)text", field.instruction)
    text = field.instruction[field.instruction.find("\\") :] if field.name == "EQ" else field.text
    if kind is TagKind.CONTENT and (is_spelt_out or not is_following) and _WORD.search(text):
        return "office.computed-fields"
    return None
