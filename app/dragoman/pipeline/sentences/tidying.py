"""Mending what models get wrong by habit: repeats, the form of numbers, their units, and a sentence's end."""

from collections.abc import Collection, Iterable
from dataclasses import replace
from itertools import takewhile

import regex

from dragoman.quality.comparison import Comparison, Side
from dragoman.quality.numbers import match_numbers
from dragoman.text.measures import UNIT_SYMBOL
from dragoman.text.numbers import NumberKind, find_numbers, written_in
from dragoman.text.spans import Spans
from dragoman.text.tagged import Part, Tag, TagKind, Text
from dragoman_engines.contract import Candidate, Request

_HEADING_NUMBER = regex.compile(r"(\d{1,2})\.([1-9]\d?)(?=\.?$|\.?\s+\p{Lu})")
_NO_BREAK = ("\u00a0", "\u202f")
_LAST_ORDINAL = regex.compile(r"\d(?:st|nd|rd|th|er|e|º|ª)$")  # whose ending is a stop in German
_ADDED_STOP = regex.compile(r"(?:\w{5}|\d)[.。]$")
_SHORT = 40  # characters
# One phrase, twice or more. Without a space between, it may be a single word, as in "anak-anak" or "谢谢".
_REPEATED = regex.compile(
    r"(?i)(\w.*?)(?:\p{P}*\s[\s\p{P}]*\1|(?<=[\p{Han}\p{Katakana}\p{Hiragana}]{2})\p{P}?\1)+(\p{P}*)"
)


def without_repeats(request: Request, candidate: Candidate) -> Candidate:
    """Return the candidate with "Speichern Speichern" for "Save" cut down to one."""
    if len(request.source) > _SHORT or not (found := _REPEATED.fullmatch(candidate.text)):
        return candidate
    # A source of two parts, such as "Quit / Exit", may rightly come out as the same word twice.
    if regex.search(r"\w\s*[^\w\s'’-]+\s*\w|\s-\s", request.source) or _REPEATED.fullmatch(request.source):
        return candidate
    text = found[1] + found[2]
    return replace(candidate, text=text) if text.startswith(request.prefix.rstrip()) else candidate


def tidied(comparison: Comparison) -> str:
    """Return the target's plain text with its numbers, units and ending mended."""
    source, target = comparison.source.text.plain, comparison.target.text.plain
    for wanted, found in sorted(match_numbers(comparison).pairs, key=lambda pair: -pair[1].start):
        unsure = wanted.kind is NumberKind.UNSURE and found.text == wanted.text
        right = wanted.text if unsure else written_in(wanted, comparison.target.language)
        # Another script's digits are the model's choice.
        if not found.text[0].isascii() and wanted.text[0].isascii():
            right = found.text
        rest = _with_unit_of(source[wanted.end :], target[found.end :])
        if source[wanted.end : wanted.end + 1] in _NO_BREAK and rest.startswith(" "):
            rest = source[wanted.end] + rest[1:]
        before = target[: found.start]
        if source[wanted.start - 1 : wanted.start] in _NO_BREAK and before.endswith(" "):
            before = before[:-1] + source[wanted.start - 1]
        target = before + right + rest
    if source[-1:].isalnum() and _ADDED_STOP.search(target) and not _LAST_ORDINAL.search(source):
        target = target[:-1]
    # Models that learnt from tokenised text set a closing quotation mark apart.
    if source.endswith('"') and not source.endswith(' "') and target.endswith(' "'):
        target = target[:-2] + '"'
    if comparison.target.language in ("de-CH", "de-LI") and "ß" not in source:
        target = target.replace("ß", "ss")
    return target.replace("...", "…") if "…" in source and "..." not in source else target


def _with_unit_of(source: str, target: str) -> str:
    """Give the text after a number the source's unit. A model may put MB/s for Mbit/s, or kg for lb."""
    wanted, found = (UNIT_SYMBOL.match(side, int(side[:1].isspace())) for side in (source, target))
    return target[: found.start()] + wanted[0] + target[found.end() :] if wanted and found else target


def with_margins(source: Text, target: Text) -> Text:
    """Give the target the spaces that the source has at its ends, which in a software string may matter."""
    if source.plain == source.plain.strip():
        return target
    atoms = Spans(source).atoms
    opened = _with_margin(atoms, Spans(target).atoms)
    return Text.of(_with_margin(atoms[::-1], opened[::-1])[::-1])


def _with_margin(source: list[Part], target: list[Part]) -> list[Part]:
    """Open the target with the source's spaces. They keep their places among tags if the target has the same."""
    wanted, found = (list(takewhile(_is_marginal, side)) for side in (source, target))
    if [str(part) for part in wanted if isinstance(part, Tag)] == [str(one) for one in found if isinstance(one, Tag)]:
        return wanted + target[len(found) :]
    return [*takewhile(lambda part: isinstance(part, str), wanted), *target]


def _is_marginal(part: Part) -> bool:
    return part.isspace() if isinstance(part, str) else part.kind is not TagKind.CONTENT


def localised(source: Side, target_language: str, clause_numbers: Collection[str]) -> Text:
    """Return a text that has nothing to translate with its quantities in the target's format."""
    text = source.text
    for number in reversed(find_numbers(source.prose, source.language, clause_numbers)):
        if number.kind is NumberKind.QUANTITY:
            text = text.replaced(number.start, number.end, written_in(number, target_language))
    return text


def clause_numbers_of(sources: Iterable[str]) -> frozenset[str]:
    """Return numbers such as 3.2 that open segments and count up from 3.1. A column of prices does not."""
    last: dict[str, int] = {}
    found: set[str] = set()
    for plain in sources:
        if (number := _HEADING_NUMBER.match(plain)) and last.get(number[1], 0) == int(number[2]) - 1:
            last[number[1]] = int(number[2])
            found.add(number[0])
    return frozenset(found) if max(last.values(), default=0) > 1 else frozenset()
