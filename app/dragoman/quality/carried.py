"""Checks on what must be carried over as it is: tags, placeholders, codes and symbols."""

from collections import Counter
from collections.abc import Iterator

import regex

from dragoman.quality.comparison import Comparison
from dragoman.quality.findings import Finding, Severity
from dragoman.text.nesting import is_well_nested
from dragoman.text.placeholders import PlaceholderKind, find_codes
from dragoman.text.tagged import TagKind

_ARGUMENT_POSITION = regex.compile(r"(?<=^%)\d+\$")
_SYMBOL = regex.compile(r"[\p{Extended_Pictographic}\p{Regional_Indicator}±≤≥≠]")


def check_tags(comparison: Comparison) -> Iterator[Finding]:
    source, target = comparison.source.text, comparison.target.text
    if not source.tags and not target.tags:
        return
    wanted, found = (Counter(str(tag) for tag in text.tags) for text in (source, target))
    for tag in source.tags:
        if not found[str(tag)] and not (tag.kind is TagKind.CLOSE and not found[str(tag.as_kind(TagKind.OPEN))]):
            severity = Severity.WARNING if tag.kind is TagKind.BREAK else Severity.ERROR
            label = f" ({tag.label})" if tag.label else ""
            yield Finding("tags", severity, f"The tag {tag}{label} is missing", source_span=(tag.offset, tag.offset))
    for tag in {str(tag): tag for tag in target.tags if tag.kind is not TagKind.CLOSE}.values():
        if not wanted[str(tag)]:
            yield Finding("tags", Severity.ERROR, f"The tag {tag} is not in the source", (tag.offset, tag.offset))
        elif found[str(tag)] > wanted[str(tag)]:
            severity = Severity.WARNING if tag.kind in (TagKind.OPEN, TagKind.BREAK) else Severity.ERROR
            yield Finding("tags", severity, f"The tag {tag} is there more than once", (tag.offset, tag.offset))
    if not is_well_nested(target):
        yield Finding("tags", Severity.ERROR, "Tags overlap, or close before they open")


def check_placeholders(comparison: Comparison) -> Iterator[Finding]:
    source, target = comparison.source, comparison.target
    # A translation may reorder printf arguments by numbering them.
    left = Counter(_ARGUMENT_POSITION.sub("", found.text) for found in target.placeholders)
    for wanted in source.placeholders:
        name = _ARGUMENT_POSITION.sub("", wanted.text)
        if left[name]:
            left[name] -= 1
        elif wanted.kind is PlaceholderKind.VARIABLE or wanted.text not in target.text.plain:
            # Translators rightly localise some file names and addresses.
            certain = wanted.kind is PlaceholderKind.VARIABLE or regex.search("://|@", wanted.text)
            severity = Severity.ERROR if certain else Severity.WARNING
            yield Finding("placeholders", severity, f"{wanted.text} is missing or changed", source_span=wanted[:2])
    for found in target.placeholders:
        name = _ARGUMENT_POSITION.sub("", found.text)
        if left[name] and found.kind is PlaceholderKind.VARIABLE:
            left[name] -= 1
            yield Finding("placeholders", Severity.ERROR, f"{found.text} is not in the source", found[:2])


def check_codes(comparison: Comparison) -> Iterator[Finding]:
    target = _run_together(comparison.target.prose)
    for code in find_codes(comparison.source.prose):
        if _run_together(code.text) not in target:
            yield Finding("codes", Severity.WARNING, f"{code.text} is missing or changed", source_span=code[:2])


def check_symbols(comparison: Comparison) -> Iterator[Finding]:
    for symbol in _SYMBOL.finditer(comparison.source.prose):
        if symbol[0] not in comparison.target.prose:
            yield Finding("symbols", Severity.WARNING, f"The symbol {symbol[0]} is missing", source_span=symbol.span())
    for stray in regex.finditer("[▁⁇\ufffd]|@@ |<unk>|</s>|<pad>|<extra_id_", comparison.target.text.plain):
        if stray[0] not in comparison.source.text.plain:
            yield Finding("symbols", Severity.ERROR, f"{stray[0].strip()} is a leftover of the model", stray.span())


def _run_together(text: str) -> str:
    return regex.sub(r"[\s\p{Pd}]", "", text.casefold())
