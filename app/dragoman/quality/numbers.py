"""Whether a translation has its source's numbers, however it writes them."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from functools import cache
from typing import TYPE_CHECKING

import regex

from dragoman.quality.comparison import Comparison, Side
from dragoman.quality.findings import Finding, Severity
from dragoman.text.numbers import Number, NumberKind, find_numbers, written_in
from dragoman_models.languages import base_language, locale_of

if TYPE_CHECKING:
    from unicode_rbnf import RbnfEngine

# Powers of ten, by how the word for them begins. The first that fits counts.
_SCALES = {
    12: r"trill|兆|조|万亿|трлн|трилл|تريل",
    9: r"bill?i|bill[oó]n|bilh|mil+i?j?ar|mil\smillones|mrd|mds?\b|mld|bn\b"
    r"|млрд|ми?лл?[иь]?[ая]рд|مليار|מיליארד|十[亿億]",
    8: r"[亿億억]",
    7: r"千[万萬]|천만|crore",
    6: r"mil+[ih]?[jy]?[oóõã]|mio|mln|m\b|млн|м[иі]лл?[иь]?й?он|مليون|ملاي|מיליון|百[万萬]|백만",
    5: r"lakh",
    4: r"[万萬만]",
    3: r"thousand|tausend|mil(?:le|a)?\b|mii\b|k\b|тыс|тис|ألف|آلاف|אלף|[千천]",
}
_SCALE = regex.compile(
    rf"[\s-]?(?:de\s)?(?:{'|'.join(f'(?P<e{power}>{words})' for power, words in _SCALES.items())})", regex.IGNORECASE
)
# Where a billion is a million millions.
_LONG_SCALE = {"cs", "da", "de", "es", "fi", "fr", "hu", "it", "nb", "nl", "no", "pl", "sk", "sv"}
_IMPERIAL = regex.compile(r"\b(?:feet|foot|ft|inch|inches|miles?|mph|yards?|acres?|pounds?|lbs?|oz|gallons?)\b|°F")
_HALF_DAY = regex.compile(r"(?:[:.]\d\d)?\s?(?:[ap]\.?\s?m\b|o['’]clock|[点时時])", regex.IGNORECASE)
_ON_THE_HOUR = regex.compile(r"(?<=\d[:.h])00")
_ROMAN = ["", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX"]


@dataclass
class NumberMatching:
    pairs: list[tuple[Number, Number]]  # the same digits, whether or not the separators are right
    missing: list[Number]
    added: list[Number]


def match_numbers(comparison: Comparison) -> NumberMatching:
    source, target = comparison.source, comparison.target
    wanted = find_numbers(source.prose, source.language, comparison.clause_numbers)
    matching = NumberMatching([], wanted, find_numbers(target.prose, target.language))
    tests: list[Callable[[Number, Number], bool]] = [
        lambda one, other: is_kept(one, other, target.language),
        lambda one, other: one.digits == other.digits,
    ]
    for test in tests:
        for number in list(matching.missing):
            alike = (other for other in matching.added if test(number, other))
            if found := next((other for other in alike if _same_scale(number, source, other, target)), None):
                matching.pairs.append((number, found))
                matching.missing.remove(number)
                matching.added.remove(found)
    return matching


def is_kept(source: Number, target: Number, target_language: str) -> bool:
    """Whether a reader of the target language reads the source's number."""
    if source.kind is NumberKind.CODE:
        return source.text == target.text
    if source.kind is NumberKind.UNSURE and source.text == target.text:
        return True
    if target.kind is NumberKind.CODE:
        return written_in(source, target_language) == target.text
    return source.value == target.value


def check_numbers(comparison: Comparison) -> Iterator[Finding]:
    source, target = comparison.source, comparison.target
    matching = match_numbers(comparison)
    for number, found in matching.pairs:
        if not is_kept(number, found, target.language):
            right = written_in(number, target.language)
            misread = NumberKind.CODE not in (number.kind, found.kind)
            message = f"{number.text} should be written {right}" + (f": {found.text} is another value" * misread)
            yield Finding("numbers", Severity.ERROR if misread else Severity.WARNING, message, found[:2], number[:2])
    kept = {number.digits for number, _ in matching.pairs}
    for number in matching.missing:
        if not _is_reworded(number, source, matching.added, target):
            # A translator may well say once what the source says twice, or turn miles into kilometres.
            excused = _IMPERIAL.search(source.prose, number.end) and not _IMPERIAL.search(target.prose)
            excused = excused if matching.added else number.digits in kept
            severity = Severity.WARNING if excused else Severity.ERROR
            yield Finding("numbers", severity, f"The number {number.text} is missing", source_span=number[:2])
    for number in matching.added:
        if not _is_reworded(number, target, matching.missing, source):
            yield Finding("numbers", Severity.WARNING, f"The number {number.text} is not in the source", number[:2])


def _is_reworded(number: Number, side: Side, unmatched: list[Number], other: Side) -> bool:
    """Whether the other side says it another way: in words, on another scale or clock, or as a date."""
    if _is_rescaled(number, side, unmatched, other) or _ON_THE_HOUR.match(side.prose, number.start):
        return True
    there = {part for found in unmatched if _same_scale(number, side, found, other) for part in _parts(found)}
    parts = _parts(number)
    if number.kind is NumberKind.QUANTITY and number.fraction and not _HALF_DAY.match(side.prose, number.end):
        return set(parts) <= there and len(unmatched) > 1
    clock = _HALF_DAY.search(side.prose) or _HALF_DAY.search(other.prose)
    return all(
        part in there
        or (len(parts) > 1 and part == 0)
        or (clock and part <= 24 and there & {part + 12, part - 12})
        or any(_is_short_year(part, found) or _is_short_year(found, part) for found in there)
        or _is_in_words(part, other)
        for part in parts
    )


def _parts(number: Number) -> list[int]:
    pieces = [number.whole] if number.grouped and not number.fraction else regex.findall(r"\d+", number.text)
    return [int(piece[:100]) for piece in pieces]


def _is_short_year(short: int, year: int) -> bool:
    return 1800 <= year < 2100 and short in (year % 100, year // 100 + 1 if year % 10 == 0 else None)


def _power(number: Number, side: Side) -> int:
    """The power of ten of the word after the number: 6 for million, 4 for 万."""
    if not (scale := _SCALE.match(side.prose, number.end)):
        return 0
    long_billion = base_language(side.language) in _LONG_SCALE and "bil" in scale[0].lower()
    return 12 if long_billion else int((scale.lastgroup or "")[1:])


def _same_scale(number: Number, side: Side, found: Number, other: Side) -> bool:
    """A scale word that we do not know, or an m that means metres, must not raise an alarm."""
    powers = {_power(number, side), _power(found, other)}
    return len(powers) == 1 or (0 in powers and not powers & {4, 8})


def _is_rescaled(number: Number, side: Side, unmatched: list[Number], other: Side) -> bool:
    here = find_numbers(side.prose, side.language)
    return bool(_amounts(number, here, side) & {n for found in unmatched for n in _amounts(found, unmatched, other)})


def _amounts(number: Number, neighbours: list[Number], side: Side) -> set[Decimal]:
    """What the number may come to: alone, with a later one's scale (2 to 3 million), or as part of a sum (1万2500)."""
    if number.kind is NumberKind.CODE:
        return set()
    own = _power(number, side)
    powers = {own} if own else {_power(found, side) for found in neighbours if found.start >= number.start}
    terms: list[Number] = []
    for found in neighbours:
        if terms and (found.start - terms[-1].end > 2 or not _power(terms[-1], side)):
            if terms[-1].start >= number.start:
                break
            terms = []
        terms.append(found)
    total = sum((term.value.scaleb(_power(term, side)) for term in terms), Decimal())
    return {total, *(number.value.scaleb(power) for power in powers)}


def _is_in_words(value: int, side: Side) -> bool:
    prose = _loosely(side.prose)
    if 0 < value < 40 and regex.search(rf"\b{'X' * (value // 10)}{_ROMAN[value % 10]}(?:e|ème|-lea)?\b", side.prose):
        return value != 1 or base_language(side.language) != "en"
    return any(form in prose for form in _spellings(value, side.language))


@cache
def _spellings(value: int, language: str) -> set[str]:
    forms: set[str] = set()
    if 1 <= value <= 12:
        forms |= {names["wide"][value] for names in locale_of(language).months.values()}
    if (speller := _speller(base_language(language))) and value < 10**12:
        from unicode_rbnf import FormatPurpose

        for purpose in (FormatPurpose.CARDINAL, FormatPurpose.ORDINAL):
            with suppress(Exception):  # some languages have no rules for ordinals, or none that reach this far
                forms.update(speller.format_number(value, purpose).text_by_ruleset.values())
    # Without its last letter a long form matches its inflections too.
    return {form[:-1] if len(form) > 4 else form for form in map(_loosely, forms) if form and not form[0].isdigit()}


@cache
def _speller(language: str) -> "RbnfEngine | None":
    from unicode_rbnf import RbnfEngine

    language = {"nb": "no"}.get(language, language)
    return RbnfEngine.for_language(language) if language in RbnfEngine.get_supported_languages() else None


def _loosely(text: str) -> str:
    return regex.sub(r"[\s\u00ad-]", "", text.casefold())
