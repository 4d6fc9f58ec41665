"""Checks on what must be carried over as it is: tags, placeholders, codes and symbols."""

import html
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

import regex

from dragoman.quality.comparison import Comparison
from dragoman.quality.entities import reading_entities
from dragoman.quality.findings import Finding, Severity
from dragoman.quality.variables import check_variables
from dragoman.text.nesting import is_well_nested
from dragoman.text.note_marks import is_raised
from dragoman.text.placeholders import Placeholder, PlaceholderKind, find_codes
from dragoman.text.tagged import Tag, TagKind, Text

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
            label = f" ({tag.label})" if tag.label else ""
            message, place = f"The tag {tag}{label} is missing", (tag.offset, tag.offset)
            yield Finding("tags.missing", severity, message, source_span=place, about=str(tag))
    for tag in {str(tag): tag for tag in target.tags if tag.kind is not TagKind.CLOSE}.values():
        if not wanted[str(tag)]:
            yield _of_tag("surplus", Severity.ERROR, tag, "is not in the source")
        elif found[str(tag)] > wanted[str(tag)]:
            severity = Severity.WARNING if tag.kind in (TagKind.OPEN, TagKind.BREAK) else Severity.ERROR
            yield _of_tag("doubled", severity, tag, "is there more than once")
    if not is_well_nested(target) and is_well_nested(source):
        yield Finding("tags.nesting", Severity.ERROR, "Tags overlap, or close before they open")
    hollow = {tag.number for tag in _around_nothing(source)}
    for tag in _around_nothing(target):
        # The raised ending of 21st has no counterpart in most languages.
        if tag.number not in hollow and found[str(tag)] == 1 and not is_raised(tag):
            yield _of_tag("hollow", Severity.WARNING, tag, "encloses no text")


def check_placeholders(comparison: Comparison) -> Iterator[Finding]:
    yield from check_variables(comparison)
    source, target = comparison.source, comparison.target
    left = Counter(found.text for found in target.placeholders)
    for wanted in source.placeholders:
        if left[wanted.text]:
            left[wanted.text] -= 1
        elif wanted.kind is not PlaceholderKind.VARIABLE and not _stands_in(wanted, target.text.plain):
            severity = Severity.ERROR if _is_vital(wanted, source.text.plain) else Severity.WARNING
            message = f"{wanted.text} is missing or changed"
            yield Finding("placeholders.missing", severity, message, None, wanted[:2], wanted.text)
    for found in target.placeholders:
        if left[found.text] and found.kind is PlaceholderKind.ADDRESS and not _stands_in(found, source.text.plain):
            message = f"{found.text} is not in the source"
            yield Finding("placeholders.added", Severity.WARNING, message, found[:2], None, found.text)


@reading_entities
def check_codes(comparison: Comparison) -> Iterator[Finding]:
    codes = find_codes(comparison.source.prose)
    target = _run_together(comparison.target.prose) if codes else ""
    for code in codes:
        if _run_together(code.text) not in target:
            message = f"{code.text} is missing or changed"
            yield Finding("codes.missing", Severity.WARNING, message, None, code[:2], code.text)


@reading_entities
def check_symbols(comparison: Comparison) -> Iterator[Finding]:
    for symbol in _SYMBOL.finditer(comparison.source.prose):
        if symbol[0] not in comparison.target.prose:
            message = f"The symbol {symbol[0]} is missing"
            yield Finding("symbols.missing", Severity.WARNING, message, None, symbol.span(), symbol[0])
    for stray in _LEFTOVER.finditer(comparison.target.text.plain):
        if stray[0] in comparison.source.text.plain:
            continue
        if stray[0] == "\ufffd":
            message = "A character is missing at \ufffd, as the model cannot write it"
            yield Finding("symbols.unwritten", Severity.ERROR, message, stray.span(), None, stray[0])
        else:
            message = f"{stray[0].strip()} is a leftover of the model"
            yield Finding("symbols.leftover", Severity.ERROR, message, stray.span(), None, stray[0].strip())


def _of_tag(kind: str, severity: Severity, tag: Tag, fault: str) -> Finding:
    return Finding(f"tags.{kind}", severity, f"The tag {tag} {fault}", (tag.offset, tag.offset), about=str(tag))


def _around_nothing(text: Text) -> Iterator[Tag]:
    for one, two in pairwise(text.tags):
        is_pair = one.kind is TagKind.OPEN and two.kind is TagKind.CLOSE and one.number == two.number
        if is_pair and not text.plain[one.offset : two.offset].strip():
            yield one


def _stands_in(placeholder: Placeholder, plain: str) -> bool:
    """As in Japanese, where words follow an address without a space, but not as the start of a longer one."""
    if placeholder.text.startswith("&") and (character := html.unescape(placeholder.text)) not in '&<>"':
        return character in html.unescape(plain)  # &copy; is ©
    is_open = placeholder.text[-1].isalnum()
    return regex.search(regex.escape(placeholder.text) + r"(?![/.]?[A-Za-z0-9])" * is_open, plain) is not None


def _is_vital(placeholder: Placeholder, source: str) -> bool:
    """Translators rightly localise some file names and sites, and keys such as <Enter>."""
    if placeholder.kind is PlaceholderKind.MARKUP:
        name = regex.match(r"[<\[]/?([\w:.-]+)", placeholder.text)
        return bool(name and (f"/{name[1]}" in source or regex.search("[=/_]", placeholder.text)))
    return regex.search("://|@", placeholder.text) is not None


def _run_together(text: str) -> str:
    return regex.sub(r"[\s\p{Pd}]", "", text.casefold())
