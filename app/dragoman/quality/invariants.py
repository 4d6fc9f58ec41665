"""Checks on what must be carried over as it is: tags, placeholders, codes and symbols."""

import html
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

import regex

from dragoman.quality.comparison import Comparison, reading_entities
from dragoman.quality.findings import Finding, Severity
from dragoman.quality.variables import check_variables
from dragoman.text.emphasis import without_added
from dragoman.text.nesting import is_well_nested
from dragoman.text.note_marks import is_raised
from dragoman.text.placeholders import Placeholder, PlaceholderKind, find_codes
from dragoman.text.tagged import Tag, TagKind, Text
from dragoman_messages.message import Message

_SYMBOL = regex.compile(r"[\p{Extended_Pictographic}\p{Regional_Indicator}±≤≥≠]")
_LEFTOVER = regex.compile("[▁⁇\ufffd]|@@ |<unk>|</s>|<pad>|<extra_id_")


def check_tags(comparison: Comparison) -> Iterator[Finding]:
    source, target = comparison.source.text, comparison.target.text
    if not source.tags and not target.tags:
        return
    wanted, found = (Counter(str(tag) for tag in text.tags) for text in (source, target))
    for tag in source.tags:
        if not found[str(tag)] and not (tag.kind is TagKind.CLOSE and not found[str(tag.as_kind(TagKind.OPEN))]):
            severity = Severity.WARNING if tag.kind is TagKind.BREAK else Severity.ERROR
            message = Message("tags.missing.labelled" if tag.label else "tags.missing", tag=str(tag), label=tag.label)
            yield Finding.of(message, severity, source_span=(tag.offset, tag.offset), about=str(tag))
    for tag in {str(tag): tag for tag in without_added(target).tags if tag.kind is not TagKind.CLOSE}.values():
        if not wanted[str(tag)]:
            yield _at_tag(Message("tags.surplus", tag=str(tag)), Severity.ERROR, tag)
        elif found[str(tag)] > wanted[str(tag)]:
            severity = Severity.WARNING if tag.kind in (TagKind.OPEN, TagKind.BREAK) else Severity.ERROR
            yield _at_tag(Message("tags.doubled", tag=str(tag)), severity, tag)
    if not is_well_nested(target) and is_well_nested(source):
        yield Finding.of(Message("tags.nesting"), Severity.ERROR)
    empty = {tag.number for tag in _around_nothing(source)}
    for tag in _around_nothing(without_added(target)):
        # The raised ending of 21st has no counterpart in most languages.
        if tag.number not in empty and found[str(tag)] == 1 and not is_raised(tag):
            yield _at_tag(Message("tags.hollow", tag=str(tag)), Severity.WARNING, tag)


def check_placeholders(comparison: Comparison) -> Iterator[Finding]:
    yield from check_variables(comparison)
    source, target = comparison.source, comparison.target
    left = Counter(found.text for found in target.placeholders)
    for wanted in source.placeholders:
        if left[wanted.text]:
            left[wanted.text] -= 1
        elif wanted.kind is not PlaceholderKind.VARIABLE and not _occurs_in(wanted, target.text.plain):
            severity = Severity.ERROR if _is_vital(wanted, source.text.plain) else Severity.WARNING
            message = Message("placeholders.missing", text=wanted.text)
            yield Finding.of(message, severity, None, wanted[:2], wanted.text)
    for found in target.placeholders:
        if left[found.text] and found.kind is PlaceholderKind.ADDRESS and not _occurs_in(found, source.text.plain):
            message = Message("placeholders.added", text=found.text)
            yield Finding.of(message, Severity.WARNING, found[:2], None, found.text)


@reading_entities
def check_codes(comparison: Comparison) -> Iterator[Finding]:
    codes = find_codes(comparison.source.prose)
    target = _run_together(comparison.target.prose) if codes else ""
    for code in codes:
        if _run_together(code.text) not in target:
            yield Finding.of(Message("codes.missing", text=code.text), Severity.WARNING, None, code[:2], code.text)


@reading_entities
def check_symbols(comparison: Comparison) -> Iterator[Finding]:
    for symbol in _SYMBOL.finditer(comparison.source.prose):
        if symbol[0] not in comparison.target.prose:
            message = Message("symbols.missing", symbol=symbol[0])
            yield Finding.of(message, Severity.WARNING, None, symbol.span(), symbol[0])
    for stray in _LEFTOVER.finditer(comparison.target.text.plain):
        if stray[0] in comparison.source.text.plain:
            continue
        if stray[0] == "\ufffd":
            yield Finding.of(Message("symbols.unwritten"), Severity.ERROR, stray.span(), None, stray[0])
        else:
            message = Message("symbols.leftover", text=stray[0].strip())
            yield Finding.of(message, Severity.ERROR, stray.span(), None, stray[0].strip())


def _at_tag(message: Message, severity: Severity, tag: Tag) -> Finding:
    return Finding.of(message, severity, (tag.offset, tag.offset), about=str(tag))


def _around_nothing(text: Text) -> Iterator[Tag]:
    for one, two in pairwise(text.tags):
        is_pair = one.kind is TagKind.OPEN and two.kind is TagKind.CLOSE and one.number == two.number
        if is_pair and not text.plain[one.offset : two.offset].strip():
            yield one


def _occurs_in(placeholder: Placeholder, plain: str) -> bool:
    """Tell whether a text has the placeholder, even with words right after it, as Japanese writes them."""
    if placeholder.text.startswith("&") and (character := html.unescape(placeholder.text)) not in '&<>"':
        return character in html.unescape(plain)  # &copy; is ©
    not_continued = r"(?![/.]?[A-Za-z0-9])" if placeholder.text[-1].isalnum() else ""
    return regex.search(regex.escape(placeholder.text) + not_continued, plain) is not None


def _is_vital(placeholder: Placeholder, source: str) -> bool:
    """Tell whether losing a placeholder is an error. Translators rightly localise some file names, sites and keys."""
    if placeholder.kind is PlaceholderKind.MARKUP:
        name = regex.match(r"[<\[]/?([\w:.-]+)", placeholder.text)
        return bool(name and (f"/{name[1]}" in source or regex.search("[=/_]", placeholder.text)))
    return regex.search("://|@", placeholder.text) is not None


def _run_together(text: str) -> str:
    return regex.sub(r"[\s\p{Pd}]", "", text.casefold())
